package browsertest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/browsertest"
)

// Places in the orchard's paper.
const (
	firstSentence  = `.matter > .prose p:has(a.xref)`
	firstNumber    = firstSentence + ` a[data-key="mean.early"]`
	secondNumber   = `.matter > .prose p a[data-key="mean.late"]`
	lastSentence   = `figure.chart ~ p:has(a[data-key])`
	secondCell     = `figure.table td + td a[data-key="mean.late"]`
	secondClaim    = `.claim ~ .claim[data-claim="rose"]`
	lineOfTheStudy = `.listing li[id$="L6"]`
	lineOfMean     = `.listing li[id$="L15"]`
)

// TestBrowsers starts each browser once. All take the journeys, and Chromium takes the rest as well.
func TestBrowsers(t *testing.T) {
	t.Run("Chromium", func(t *testing.T) {
		t.Parallel()
		browser := browsertest.Start(t)
		for name, test := range map[string]func(*testing.T, *browsertest.Browser){
			"journeys": testJourneys, "panel": testThePanel, "studies": testTheStudies, "text stays text": testTextStaysText,
			"accessibility": testAccessibility, "theme": testTheThemeIsRemembered, "preview": testThePreviewKeepsTheParagraph,
		} {
			t.Run(name, func(t *testing.T) { test(t, browser) })
		}
	})
	for _, engine := range []browsertest.Engine{browsertest.Firefox, browsertest.WebKit} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			testJourneys(t, browsertest.Launch(t, engine))
		})
	}
}

// testJourneys runs each journey on the folder and on offline.html.
func testJourneys(t *testing.T, browser *browsertest.Browser) {
	paper := orchard(t, orchardLedger(), nil)
	changed := orchardLedger()
	changed.Values["param.trim"].Default = new(trace.Number(10))
	whatIf := orchard(t, changed, nil)
	report := orchard(t, orchardLedger(), map[string]string{"paper.md": "---\ntitle: Findings\nlayout: page\n---\nApples rose to {{ mean.late }} grams.\n"})
	both := func(s *built) []place { return []place{s.onDisk(), s.alone(t)} }

	const on, off = browsertest.RunsScripts, browsertest.BlocksScripts
	for _, j := range []struct {
		name    string
		scripts browsertest.Scripts
		places  []place
		run     func(reader, place)
	}{
		{"Back and reload", on, both(paper), goAwayAndComeBack},
		{"copied links", on, both(paper), copyLinks},
		{"keyboard and search", on, both(paper), useTheKeyboard},
		{"print a what-if", on, both(whatIf), printAWhatIf},
		{"print a report", on, []place{report.alone(t)}, printAReport},
		{"follow links without scripts", off, both(paper), followPlainLinks},
		{"print a what-if without scripts", off, both(whatIf), printAWhatIf},
		{"print a report without scripts", off, []place{report.alone(t)}, printAReport},
	} {
		for _, p := range j.places {
			t.Run(j.name+", "+p.name, func(t *testing.T) { j.run(reader{browser.TabThat(t, j.scripts), t}, p) })
		}
	}
}

func goAwayAndComeBack(r reader, p place) {
	r.settle(p.at("paper.html", ""))
	atFirst := r.goesTo(firstNumber)
	r.Click(firstSentence + " a.cite")
	r.sees(".references li")
	r.Back()
	atFirst()
	r.Click(firstSentence + ` a[href*="notes.html"]`)
	r.Wait(visible("h1") + `?.textContent === "Notes on the scales" && scrollY === 0`)
	r.Back()
	atFirst()

	// The panel narrows the page, and moves nothing that the reader is looking at.
	r.Click(firstNumber)
	r.panelShows("mean.early")
	atFirst()
	r.Click(".sheet .passage:last-child a")
	r.sees(lastSentence)
	r.Back()
	r.sees(firstNumber)
	atFirst()

	r.Click(secondNumber)
	r.sees(secondNumber)
	r.Click(".sheet a.where")
	r.sees(lineOfTheStudy)
	r.Back()
	r.panelShows("mean.late")
	r.sees(secondNumber)
	r.Back()
	r.panelShows("mean.early")
	r.Exec("scrollBy(0, 40)")
	r.Click(`.sheet .route a[data-entry="file.early"]`)
	r.panelShows("file.early")
	r.expect(visible(firstNumber)+`.matches(".opened")`, "the highlight left the number")

	// The reader may read on with the panel open, and stays there when it closes.
	r.Point(secondCell)
	r.Type(browsertest.Escape)
	r.panelCloses()
	r.Wait(`(top => top > 0 && top < innerHeight)(` + topOf(secondCell) + ")")
	atCell := r.goesTo(secondCell)
	r.Wait(`history.state.place.marks.every(({id, top}) => Math.abs(document.getElementById(id).getBoundingClientRect().top - top) < 1)`)
	r.Reload()
	r.settled()
	atCell()
}

func copyLinks(r reader, p place) {
	reopen := func() {
		r.tb.Helper()
		r.settle(r.text(visible(".sheet .permalink") + ".href"))
	}
	r.settle(p.at("paper.html", ""))
	for _, c := range []struct{ click, key, highlighted string }{
		{secondCell, "mean.late", secondCell},
		{secondClaim + " .claim-mark", "rose", secondClaim},
	} {
		r.Click(c.click)
		r.panelShows(c.key)
		reopen()
		r.panelShows(c.key)
		r.sees(c.highlighted)
	}
	r.inOrder(r.Text(".sheet"), "“weight went up”", "The claim holds")

	r.Exec(`const list = ` + visible("figure.chart select") + `; list.value = "south"; list.dispatchEvent(new Event("change", {bubbles: true}))`)
	r.Type(browsertest.Escape)
	r.panelCloses()
	r.Point("figure.chart figcaption")
	// The chart takes the panel's room only a frame after it comes into view.
	plot := visible("figure.chart [_echarts_instance_]")
	r.Wait(`(e => echarts.getInstanceByDom(e).getWidth() === e.clientWidth)(` + plot + `)`)
	r.Point("figure.chart figcaption")
	at := browsertest.Eval[[2]float64](r.Tab, `(e => {
		e.scrollIntoView({block: "center"});
		const chart = echarts.getInstanceByDom(e), last = chart.getOption().series.flatMap(s => s.data).findLast(d => d.record >= 0);
		const [x, y] = chart.convertToPixel({gridIndex: 0}, last.value), box = e.getBoundingClientRect();
		return [box.left + x, box.top + y];
	})(`+plot+`)`)
	r.ClickAt(at[0], at[1])
	r.panelShows("rows.south.late")
	reopen()
	r.sees(`figure.chart[data-point="rows.south.late"]`)
	r.Wait(visible("figure.chart select") + `.value === "south"`)

	// A function lists the values that it computes.
	r.Click(`.sheet a.where[href$="L15"]`)
	r.Click(lineOfMean + " summary")
	r.Click(lineOfMean + " a[data-line]")
	r.Click(`.sheet a[data-entry="mean.late"]`)
	r.panelShows("mean.late")
	reopen()
	r.panelShows("mean.late")
	r.sees(lineOfMean + " a[data-line]")
}

func useTheKeyboard(r reader, p place) {
	r.Resize(1280, 600)
	r.settle(p.at("paper.html", ""))
	atFirst := r.goesTo(firstNumber)
	r.Exec(visible(firstNumber) + ".focus()")
	r.Type(browsertest.Enter)
	r.panelShows("mean.early")
	r.Type(strings.Repeat(browsertest.PageDown, 4))
	r.Wait(`document.querySelector(".sheet-body").scrollTop > 300`)
	atFirst()
	r.Type(browsertest.BackTabulator)
	r.expect(`document.activeElement.matches(".sheet .passage:last-child a")`, "Shift+Tab does not go to the panel's last link")
	r.Type(browsertest.Tabulator)
	r.expect(`document.activeElement.matches(".sheet .permalink")`, "Tab does not come round to the first")
	r.Type(browsertest.Escape)
	r.panelCloses()
	r.expect("document.activeElement === "+visible(firstNumber), "focus did not return")
	atFirst()

	r.Type(browsertest.Tabulator)
	r.Wait(visible(".preview") + `?.textContent.includes("Fisher")`)
	r.Type(browsertest.Escape)
	r.expect(`document.querySelector(".preview").hidden`, "Escape leaves the preview open")

	r.find("151.3")
	r.Type(browsertest.Enter)
	r.panelShows("mean.late")
	r.find("checked each morning")
	r.Type(browsertest.ArrowDown + browsertest.Enter)
	r.sees(".prose p:has(.math math)")
}

func followPlainLinks(r reader, p place) {
	r.Open(p.at("index.html", ""))
	r.Click(`.prose a[href$="paper.html"]`)
	inView := func(selector string) string {
		return `[...document.querySelectorAll(` + quoted(selector) + `)].filter(e => (box => box.bottom > 0 && box.top < innerHeight)(e.getBoundingClientRect()))`
	}
	r.Wait(inView(".abstract") + ".length && " + inView("h1") + ".length === 1")
	r.expect(visible(".chart-view :is(svg, img)")+" && !"+visible(".search-button"), "the figure is missing, or dead buttons show")
	// On any page, Chromium's first Back within a document goes to the fragment, wherever the reader was.
	r.Click(firstSentence + " a.cite")
	r.Wait(inView(".references :target") + ".length")
	r.Back()
	r.Wait(inView(".abstract, "+firstSentence) + ".length")

	atLast := r.goesTo(lastSentence)
	r.Click(lastSentence + " a[data-key]")
	r.inOrder(r.Text(lineOfTheStudy+":target"), "evaluate(ripe)")
	r.Wait(inView(":target") + ".length")
	r.Back()
	atLast()
	if p.single {
		const download = `[id="paper.html"] .colophon a[href$="results.json"]`
		atDownload := r.goesTo(download)
		r.Click(download)
		r.inOrder(r.Text(".stand-in"), "Downloads are compressed")
		r.Click(".stand-in a")
		r.Wait("!" + visible(".stand-in"))
		atDownload()
	}
	r.Click(`.masthead a[href$="values.html"]`)
	r.Wait(inView(".without-script") + ".length")
	r.inOrder(r.Text(".without-script"), "needs JavaScript")
}

// print returns the sheets of a page, and all their text.
func (r reader) print(address string) ([]browsertest.Sheet, string) {
	r.tb.Helper()
	r.Open(address)
	r.Wait(`document.fonts.status === "loaded" && !document.querySelector("[aria-busy=true]")`)
	sheets := r.Sheets()
	return sheets, browsertest.TextOf(sheets)
}

// isStamped looks for red ink in the margin of a sheet, since WebKit prints the stamp as a picture.
func isStamped(sheet browsertest.Sheet) bool {
	size, red := sheet.Margin.Bounds().Size(), 0
	for y := range size.Y {
		for x := range size.X {
			if r, g, b, _ := sheet.Margin.At(x, y).RGBA(); r > max(g, b)+0x1400 {
				red++
			}
		}
	}
	return red > 50
}

func (r reader) lacks(text string, phrases ...string) {
	r.tb.Helper()
	for _, phrase := range phrases {
		if strings.Contains(squeeze(text), squeeze(phrase)) {
			r.tb.Errorf("%q should not be there", phrase)
		}
	}
}

func printAWhatIf(r reader, p place) {
	sheets, whole := r.print(p.at("paper.html", ""))
	if len(sheets) < 4 {
		r.tb.Errorf("the paper takes only %d sheets", len(sheets))
	}
	for i, sheet := range sheets {
		if !isStamped(sheet) {
			r.tb.Errorf("sheet %d of %d passes for the authors' result", i+1, len(sheets))
		}
	}
	// Firefox prints the sans-serif font as outlines, so only the serif text can be read back.
	r.inOrder(whole, "param.trim", "Apples grew heavier", "The second sentence gives 151.3", "The last sentence")
	if r.text("document.documentElement.className") == "js" {
		r.lacks(whole, "Download", "Notes on the scales")
	}
}

func printAReport(r reader, p place) {
	sheets, whole := r.print(p.at("paper.html", ""))
	if slices.ContainsFunc(sheets, isStamped) {
		r.tb.Error("a sound report is stamped")
	}
	r.inOrder(whole, "An orchard", "Notes on the scales", "Apples rose to 151.3", "Inputs", "ab12ab12")
	r.lacks(whole, "func Mean", "What-if", "Licences", "compressed")
}
