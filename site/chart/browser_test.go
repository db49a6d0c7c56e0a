package chart

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/site/browsertest"
	"github.com/driftpress/driftpress/static"
)

const notice = "What-if build: param.alarm was changed, once."

// galleryPage writes some exhibits of the gallery, or all, as one page, and returns its address.
func galleryPage(t *testing.T, ids ...string) string {
	t.Helper()
	page, err := os.ReadFile("testdata/page.html")
	if err != nil {
		t.Fatal(err)
	}
	var exhibits strings.Builder
	for _, f := range gallery(t) {
		if ids == nil || slices.Contains(ids, f.Name) {
			exhibits.WriteString(render(t, build(t, string(f.Data)).Exhibit, notice).html)
		}
	}
	path := filepath.Join(t.TempDir(), "index.html")
	if err := os.WriteFile(path, []byte(strings.Replace(string(page), "<!-- exhibits -->", exhibits.String(), 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(filepath.Join(filepath.Dir(path), "static"), static.FS); err != nil {
		t.Fatal(err)
	}
	return browsertest.FileURL(path)
}

// A reader has the gallery open.
type reader struct {
	*browsertest.Tab
	t *testing.T
}

func read(t *testing.T, browser *browsertest.Browser, ids ...string) reader {
	t.Helper()
	r := reader{browser.Tab(t), t}
	r.Open(galleryPage(t, ids...))
	r.Wait(`window.heightsBefore && [...document.querySelectorAll(".chart-live")].every((plot) => plot.querySelector("svg"))`)
	return r
}

func (r reader) expect(what, expression, want string) {
	r.t.Helper()
	if got := browsertest.Eval[string](r.Tab, "String("+expression+")"); got != want {
		r.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// at returns the place of a pair of values in a figure's first plot.
func (r reader) at(id string, x, y float64) (left, top float64) {
	r.t.Helper()
	place := browsertest.Eval[[2]float64](r.Tab, fmt.Sprintf("where(%q, %v, %v)", id, x, y))
	return place[0], place[1]
}

func (r reader) choose(id string, keys ...string) {
	r.t.Helper()
	for i, key := range keys {
		r.Exec(fmt.Sprintf(`const s = document.querySelectorAll("#%s select")[%d]; s.value = %q; s.dispatchEvent(new Event("change"))`, id, i, key))
	}
}

func value(key string) float64 {
	x, _ := ledger().Values[key].Value.Number()
	return x
}

func TestInBrowsers(t *testing.T) {
	for engine, tests := range map[browsertest.Engine][]func(*testing.T, *browsertest.Browser){
		browsertest.Chromium: {testOnScreen, testPrinting},
		browsertest.Firefox:  {testColours, testPrinting},
		browsertest.WebKit:   {testColours},
	} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			browser := browsertest.Launch(t, engine)
			for _, test := range tests {
				test(t, browser)
			}
		})
	}
}

func testOnScreen(t *testing.T, browser *browsertest.Browser) {
	t.Run("charts take their room, open the value near a pointer, and never crowd their labels", func(t *testing.T) {
		r := read(t, browser)
		r.expect("the figures' heights", "heights()", browsertest.Eval[string](r.Tab, "heightsBefore"))
		r.expect("labels that collide", `collisions(".chart-live svg")`, "")

		for _, c := range []struct {
			id           string
			x, y         float64
			key, tooltip string
		}{
			{"fig-drift", 1.7, value("auc.2005-2006"), "auc.2005-2006", "0.774 to 0.810"},
			{"fig-months", 60.5, value("ratio.2020-01"), "ratio.2020-01", "All · 2020-01"},
			{"fig-blocks", 0.36, value("ece.white.2003-2004.q1"), "ece.white.2003-2004", "Quartiles"},
			{"fig-forest", 1.42, 0.68, "model.t0.adjusted", "1.18 to 1.70"},
			{"fig-stacks", 0.5, 0.027, "ece.black.2003-2004", "Non-Hispanic Black · 2003-2004"},
			{"fig-stacks", 8.5, value("floor.2021-2023"), "floor.2021-2023", "Floor"},
			{"fig-survival", 30, value("km.female.30.surv"), "km.female.30.surv", "Women · Day 30"},
			{"fig-validation", 0.11, -0.08, "risk.4.n", "10.0% to 12.5%"},
			{"fig-funnel", value("ward.w3.size"), value("ward.w3.oe"), "ward.w3.oe", "Ward 4"},
			{"fig-hostile", 4.5, value("odd.h4"), "odd.h4", hostileLabels[0] + " · {a|b}"},
		} {
			r.HoverAt(r.at(c.id, c.x, c.y))
			if got := r.Text("#" + c.id + " .chart-tooltip"); !strings.Contains(got, c.tooltip) {
				t.Errorf("the tooltip of %s reads %q", c.id, got)
			}
			r.ClickAt(r.at(c.id, c.x, c.y))
			r.expect("a click in "+c.id, "opened.splice(0)", c.key)
		}

		r.Exec(`document.documentElement.dataset.theme = "dark"`)
		r.expect("the dark colour", `getComputedStyle(document.querySelector("#fig-drift .chart-live path[stroke-width='2']")).stroke`, "rgb(96, 177, 255)")
		r.Phone()
		r.Wait(`[...document.querySelectorAll(".chart-live")].every((e) => echarts.getInstanceByDom(e).getWidth() === e.clientWidth && e.clientWidth < 375)`)
		r.expect("the page's width", "document.documentElement.scrollWidth", "375")
		r.expect("labels that collide on a phone", `collisions(".chart-live svg")`, "")

		// Without ECharts the static pictures show.
		r.Exec(`window.echarts = undefined; driftpress.figures.draw()`)
		r.Resize(1280, 900)
		r.Wait(browsertest.Visible("#fig-drift .chart-view > svg"))
		r.expect("labels that collide", `collisions(".chart-view > svg")`, "")
	})

	t.Run("attributes address a view and a point", func(t *testing.T) {
		r := read(t, browser, "fig-curves")
		const figure = `document.querySelector("#fig-curves")`
		r.choose("fig-curves", "2003-2004", "male")
		r.expect("the view's name", figure+".dataset.view", "2003-2004.male")
		r.expect("the chosen table", `[...document.querySelectorAll("#fig-curves .chart-data :not([hidden]) > table caption")].map((c) => c.textContent)`, "Men, 2003-2004")
		r.Exec(`Object.assign(` + figure + `.dataset, {view: "2005-2006.old", point: "curve.old.2005-2006.2.observed"}); driftpress.figures.draw()`)
		r.expect("the lists", `[...`+figure+`.querySelectorAll("select")].map((s) => s.value)`, "2005-2006,old")
		r.expect("the ring", `echarts.getInstanceByDom(`+figure+`.querySelector(".chart-live")).getOption().series.at(-1).data.map((d) => d.value[1])`,
			fmt.Sprintf("%.9g", value("curve.old.2005-2006.2.observed")))
	})

	t.Run("a wide table on a phone says that it scrolls, and keeps the focus in view", func(t *testing.T) {
		r := read(t, browser, "tbl-wide", "tbl-verdicts")
		const hint = `getComputedStyle(document.querySelector("#tbl-verdicts .exhibit-tools"), "::before").content.includes("scrolls")`
		r.expect("the hint on a wide screen", hint, "false")
		r.Phone()
		r.Wait(hint)
		r.expect("the minor column", browsertest.Visible("#tbl-verdicts .minor"), "undefined")
		r.expect("the verdict", `uncovered(document.querySelector("#tbl-verdicts .fails a"))`, "true")
		for _, id := range []string{"tbl-wide", "tbl-verdicts"} {
			r.Exec(`document.querySelector("#` + id + ` .exhibit-scroll").focus()`)
			for _, key := range slices.Concat(slices.Repeat([]string{browsertest.Tabulator}, 12), slices.Repeat([]string{browsertest.BackTabulator}, 11)) {
				r.Type(key)
				r.expect("the focus in "+id, "uncovered(document.activeElement) || document.activeElement.outerHTML", "true")
			}
		}
	})

	t.Run("downloads hold what is shown", func(t *testing.T) {
		r := read(t, browser, "fig-hostile", "fig-dodged")
		r.choose("fig-hostile", "h2")
		all := records(t, render(t, sample(t, "fig-hostile").Exhibit, notice).all)
		got := records(t, string(r.Download(`#fig-hostile [data-suffix=".csv"]`, "fig-hostile.h2.csv")))
		if want := slices.Concat(all[:1], all[13:19]); !reflect.DeepEqual(got, want) {
			t.Errorf("the CSV is\n%q, want\n%q", got, want)
		}
		b := sample(t, "fig-hostile")
		b.svg = regexp.MustCompile(`clip-path="[^"]*"`).ReplaceAllString(string(r.Download(`#fig-hostile [data-suffix=".svg"]`, "fig-hostile.h2.svg")), "")
		if b.checkSound(t); !strings.Contains(b.svg, notice) {
			t.Error("the SVG lacks the notice")
		}

		r.Exec(`document.querySelector("#fig-dodged .chart-legend button").focus()`)
		r.Type(browsertest.Enter)
		r.expect("the button", `document.activeElement.ariaPressed`, "false")
		for _, suffix := range []string{".csv", ".svg"} {
			file := string(r.Download(`#fig-dodged [data-suffix="`+suffix+`"]`, "fig-dodged"+suffix))
			if strings.Contains(file, "Non-Hispanic white") || strings.Contains(file, onWhite[seriesColour(1)]) || !strings.Contains(file, "Mexican American") {
				t.Errorf("%s holds the wrong series", suffix)
			}
		}
		r.expect("the hidden series on screen", `document.querySelector('#fig-dodged .chart-live [fill="var(--series-1)"]')`, "null")
	})
}

// Drawings name their colours by variables, which each engine must resolve.
func testColours(t *testing.T, browser *browsertest.Browser) {
	t.Run("draws in the theme", func(t *testing.T) {
		r := read(t, browser, "fig-drift")
		for _, drawing := range []string{".chart-live", ".chart-view", ".chart-legend"} {
			r.expect(drawing, `getComputedStyle(document.querySelector("#fig-drift `+drawing+` path[stroke-width='2']")).stroke`, "rgb(0, 88, 159)")
		}
		r.ClickAt(r.at("fig-drift", 1.5, value("auc.2005-2006")))
		r.expect("a click", "opened", "auc.2005-2006")
	})
}

func testPrinting(t *testing.T, browser *browsertest.Browser) {
	t.Run("prints what is shown", func(t *testing.T) {
		r := read(t, browser, "fig-curves", "fig-dodged", "fig-months", "fig-forest")
		r.choose("fig-curves", "2003-2004", "male")
		r.Click("#fig-dodged .chart-legend button")
		printed := strings.ReplaceAll(browsertest.TextOf(r.Sheets()), " ", "") // a PDF keeps spaces only by chance
		for text, want := range map[string]bool{
			"Men, 2003-2004": true, "80%": true, "Predicted risk": true, "2021-2023": true, "2016-01": true,
			"1.42 (1.18–1.70)": true, "Mexican American": true, "Non-Hispanic white": false,
		} {
			if strings.Contains(printed, strings.ReplaceAll(text, " ", "")) != want {
				t.Errorf("printing %q should be %v:\n%s", text, want, printed)
			}
		}
	})
}
