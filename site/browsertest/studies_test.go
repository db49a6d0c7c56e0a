package browsertest_test

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/driftpress/driftpress/site/browsertest"
	"github.com/driftpress/driftpress/site/internal/quote"
)

// followed is a value that the drift paper quotes in its text.
const followed = "policy.2017-2018.never"

// testTheStudies reads the project's own site, which was not made for these tests.
func testTheStudies(t *testing.T, browser *browsertest.Browser) {
	s := studies(t)

	t.Run("every figure is drawn, and nothing scrolls sideways on a phone", func(t *testing.T) {
		r, p := reader{browser.Tab(t), t}, s.alone(t)
		r.Phone()
		r.Open(p.at("index.html", ""))
		charts := 0.0
		for _, page := range []string{
			"index.html", "drift.html", "subgroups.html", "further.html", "reproduction.html",
			"values.html", "inputs.html", "source/index.html", quote.SourcePage(s.ledger.Values[followed].Source.File),
		} {
			r.turnTo(p, page)
			charts += r.number(`document.querySelectorAll(".current figure.chart").length`)
			if got, want := r.number(`document.querySelectorAll(".current a[data-key]").length`), bytes.Count(s.files[page], []byte("<a data-key")); int(got) < want {
				t.Errorf("%s has %v traced values, want %d", page, got, want)
			}
			r.expect(`!document.querySelector(".temml-error, merror")`, page+" has maths that cannot be typeset")
			r.expect(`[...document.querySelectorAll('.xref:not([href*="sec-"])')].every(a => a.getClientRects().length < 2)`, page+" breaks a label such as Table 3")
			r.Exec(`document.querySelectorAll(".current details").forEach(d => d.open = true); driftpress.open(` + quoted(followed) + `)`)
			r.expect(`document.documentElement.scrollWidth <= 375`, page+" is wider than a phone")
			if boxes := r.text(`[...document.querySelectorAll(":is(.current, .sheet) *:not(svg *, table *, math *)")]
				.filter(e => /auto|scroll/.test(getComputedStyle(e).overflowX) && e.scrollWidth > e.clientWidth + 1 && !e.querySelector("table"))
				.map(e => e.className + ": " + e.textContent.slice(0, 60)).join("\n")`); boxes != "" {
				t.Errorf("on %s, these scroll sideways:\n%s", page, boxes)
			}
		}
		if charts < 8 {
			t.Errorf("saw only %v figures", charts)
		}
		r.expect(`document.querySelectorAll(".page").values().filter(page => page.checkVisibility()).toArray().length === 1`, "more than one page shows")
	})

	t.Run("the home page's chart is on a laptop's first screen", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		r.Resize(1366, 768)
		r.settle(s.onDisk().at("index.html", ""))
		r.expect(visible("figure.chart [_echarts_instance_]")+".getBoundingClientRect().bottom <= innerHeight", "the chart is cut off")
	})

	t.Run("the search puts first what was asked for, and each stop of a short route feeds the next", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		r.settle(s.onDisk().at("drift.html", ""))
		r.find("")
		for query, want := range map[string]string{
			"0.057": followed, "0.0569": followed, "{{ " + followed + " }}": followed, "3.6×": "drift.ece.growth", "3.6x": "drift.ece.growth",
			"6.5%": "param.hba1c", "4,554": "2017-2018", "ece.go": "analysis/stats/ece.go", "GHB_J.xpt": "file.GHB_J",
			s.ledger.Values["file.DEMO_J"].File.SHA256[:12]: "file.DEMO_J", "isotonic regression": "isotonic regression", "Vergouwe": "Vergouwe",
		} {
			r.paste(query)
			r.inOrder(r.Text(".finder-results a"), want)
		}

		routes := browsertest.Eval[map[string][]string](r.Tab, `Object.fromEntries([...driftpress.loaded.quotedIn.keys()].filter((_, i) => i % 10 === 0).map(key =>
			[key, [...driftpress.route(driftpress.loaded, driftpress.loaded.entry(key))?.querySelectorAll(".route > li") ?? []].map(stop => stop.querySelector(":scope > a")?.dataset.entry ?? "")]))`)
		for key, stops := range routes {
			for i := 1; i < len(stops); i++ {
				next := stops[i]
				if i == len(stops)-1 {
					next = key
				}
				if len(stops) > 10 || stops[i-1] != "" && next != "" && !slices.Contains(s.ledger.Values[next].Inputs, stops[i-1]) {
					t.Errorf("the route of %s is %q", key, stops)
				}
			}
		}
		if len(routes) < 300 {
			t.Errorf("saw only %d routes", len(routes))
		}
	})

	t.Run("without scripts, offline.html has every paper and each number's line", func(t *testing.T) {
		r := reader{browser.TabThat(t, browsertest.BlocksScripts), t}
		r.Open(s.alone(t).at("further.html", ""))
		const number = `[id="further.html"] .matter > .prose h2 ~ p a[data-key]`
		atNumber := r.goesTo(number)
		r.Click(number)
		r.inOrder(r.Text(":has(> :target)"), "is compressed")
		atNumber()
		r.Click(".stand-in a")
		r.Wait("!" + visible(".stand-in"))
		atNumber()
		r.expect(`[...document.querySelectorAll("[data-packed]")].every(page => /^(source|values|licences)/.test(page.id))`, "a paper is packed")
		r.expect(`[...document.querySelectorAll("a[data-key], .claim-mark")].every(a => document.getElementById(a.hash.slice(1))?.textContent)`, "a number leads to no line")
	})

	t.Run("the Reproduction page shows what fails, and keeps its heads and verdicts in view", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		r.Open(s.onDisk().at("reproduction.html", ""))
		coloured := browsertest.Eval[map[string]int](r.Tab, `[...document.querySelectorAll('td:last-child a[data-key^="statement."]')]
			.filter(a => getComputedStyle(a).color !== getComputedStyle(a.closest("td")).color)
			.reduce((counts, a) => ({...counts, [a.textContent]: (counts[a.textContent] ?? 0) + 1}), {})`)
		if want := map[string]int{"does not follow": 5}; !maps.Equal(coloured, want) {
			t.Errorf("the verdicts that stand out are %v, want %v", coloured, want)
		}
		r.Point("figure.table tbody:nth-of-type(3) th")
		r.expect("Math.abs("+topOf("figure.table:has(tbody:nth-of-type(3)) thead")+") < 2", "the head has scrolled away")
		r.Phone()
		r.Wait(`(cell => cell.getBoundingClientRect().right <= 375 && cell.checkVisibility())(document.querySelector("#tbl-printed .passes"))`)
	})

	t.Run("a paper prints whole from a dark, narrow window with the panel open", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		r.Phone()
		r.Scheme("dark")
		_, printed := r.print(s.onDisk().at("drift.html", "key="+followed))
		wants := browsertest.Eval[[]string](r.Tab, `[...document.querySelectorAll("h1, .exhibit-label")].map(e => e.textContent)`)
		r.inOrder(printed, slices.Concat([]string{"Not recomputed"}, wants, []string{"References"})...)
		r.lacks(printed, "Copy link", "Made with driftpress")
	})
}

// testAccessibility audits the orchard, which has each kind of page and mark, and the studies' home page.
func testAccessibility(t *testing.T, browser *browsertest.Browser) {
	file := os.Getenv("DRIFTPRESS_TEST_AXE")
	if file == "" {
		t.Skip("DRIFTPRESS_TEST_AXE does not name axe-core's axe.min.js")
	}
	axe, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	r, s := reader{browser.Tab(t), t}, orchard(t, withScript(orchardLedger()), nil)
	audit := func(what, scope string) {
		t.Helper()
		// Only colours differ between the themes.
		for _, run := range [][2]string{{"light", ""}, {"dark", `runOnly: ["color-contrast", "link-in-text-block"]`}} {
			r.Scheme(run[0])
			if faults := r.text(`axe.run(` + quoted(scope) + `, {preload: false, resultTypes: ["violations"], ` + run[1] + `}).then(({violations}) => violations
				.filter(v => v.impact === "serious" || v.impact === "critical")
				.map(v => v.id + " ×" + v.nodes.length + ": " + v.nodes[0].html.slice(0, 200) + "\n" + v.nodes[0].failureSummary).join("\n"))`); faults != "" {
				t.Errorf("%s, %s:\n%s", what, run[0], faults)
			}
		}
	}
	open := func(address string) {
		r.settle(address)
		r.Exec(string(axe))
		audit(address, "html")
	}
	open(studies(t).onDisk().at("index.html", ""))
	open(studies(t).onDisk().at("drift.html", ""))
	for _, page := range []string{"values.html", "inputs.html", "source/index.html", "source/main.go.html#L6"} {
		open(s.onDisk().at(page, ""))
	}
	r.Phone()
	open(s.alone(t).at("paper.html", ""))
	for _, key := range []string{"rose", "mean.late", "n"} {
		r.Exec(`driftpress.open(` + quoted(key) + `)`)
		audit("the panel of "+key, ".sheet")
	}
	r.find("151.3")
	audit("the search", ".finder")
}

func testTheThemeIsRemembered(t *testing.T, browser *browsertest.Browser) {
	p := orchard(t, orchardLedger(), nil).served(t) // before the tab, so that it outlasts it
	r := reader{browser.Tab(t), t}
	const paper = `getComputedStyle(document.body).backgroundColor`
	r.Scheme("dark")
	r.Open(p.at("inputs.html", ""))
	dark := r.text(paper)
	r.Click(`[data-action="theme"]`)
	light := r.text(paper)
	r.Open(p.at("licences.html", ""))
	if next := r.text(paper); light == dark || next != light {
		t.Errorf("the page was %s, then %s, and the next page %s", dark, light, next)
	}
}
