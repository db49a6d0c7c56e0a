package browsertest_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
	"github.com/driftpress/driftpress/site/browsertest"
)

// withScript adds to the orchard what an R script records, and a long chain of bare steps.
func withScript(l *trace.Ledger) *trace.Ledger {
	at := func(line int) trace.Position { return trace.Position{File: "analysis.R", Line: line} }
	l.Notices = []string{"Counts are exact."}
	l.Software = []trace.Software{{Name: "survey", Version: "4.4"}}
	l.Values["n"] = &trace.Entry{
		Value: trace.Number(4554), Label: "Ripe apples", Source: at(5), Inputs: []string{"file.early"},
		Account: trace.Account{Statements: []trace.Span{{Position: at(1), Last: 1}, {Position: at(3), Last: 4}}},
	}
	l.Values["price"] = &trace.Entry{Value: trace.Number(0.413), Label: "Price", Source: at(6), Account: trace.Account{Stated: true}}
	l.Values["plot"] = &trace.Entry{
		Kind: trace.KindPlot, Value: trace.Text("ef56"), Label: "Scatter", Source: at(5), Inputs: []string{"file.early"},
		Image: &trace.Image{Type: "image/png", Data: []byte("pixels")},
	}
	for i, before := 1, "file.late"; i <= 30; i++ {
		key := fmt.Sprint("step.", i)
		l.Values[key] = &trace.Entry{Kind: trace.KindStep, Label: fmt.Sprintf("Stage %d.", i), Source: line(5), Inputs: []string{before}}
		before = key
	}
	return l
}

func testThePanel(t *testing.T, browser *browsertest.Browser) {
	s := orchard(t, withScript(orchardLedger()), nil)

	t.Run("says what a reviewer needs, in order", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		r.settle(s.onDisk().at("paper.html", ""))
		for key, want := range map[string][]string{
			"mean.late": {
				"Mean weight, 2021-2023", "151.3", "The mean weight.", "151.31", "9,254 apples picked", "4,554 ripe", "averaged",
				"evaluate(ripe)", "shared code", "derive(Mean, rows)", "Mean is the sum over the count", "func Mean", "Rests on 1 file and 1 parameter", "Quoted in",
			},
			"rose": {
				"The claim holds", "151.3 (2021-2023) is above 140.2", "mean.late", "mean.early", "2 other inputs",
				"the one through “Mean weight, 2021-2023”", "apples picked", "4,554 ripe", "averaged = 151.3", "and the like for 1 other",
			},
			"soared":     {"not by much", "The claim holds", "is false", "mean.early", "mean.late"},
			"file.early": {"9,254 rows", "ab12ab12", "GRAMS", "Weight on the packing scale"},
			"price":      {"Stated value", "0.413", "Stated, not computed"},
			"plot":       {"Plot", "Scatter", "ef56", "Harvest"},
			"step.30":    {"apples picked", "Stage 2.", "23 more steps", "Stage 26.", "Stage 30."},
		} {
			r.Exec("driftpress.open(" + quoted(key) + ")")
			r.panelShows(key)
			r.inOrder(r.Text(".sheet"), want...)
			r.lacks(r.Text(".sheet"), "undefined", "null", "false,")
		}
		r.Click("a.cited")
		r.Wait(visible(".sheet-kind") + `.textContent === "Cited number"`)
		r.inOrder(r.Text(".sheet"), "from the literature", "12%", "not computed", "Fisher")
		r.settle(s.onDisk().at("inputs.html", ""))
		r.inOrder(r.Text(".notice"), "Counts are exact.")
		r.inOrder(r.Text("main"), "Stated values", "0.413", "Columns used: GRAMS", "Weight on the packing scale", "survey 4.4")
	})

	t.Run("gives a script's value its statements and then its files, and no route", func(t *testing.T) {
		r, ledger := reader{browser.Tab(t), t}, withScript(orchardLedger())
		ledger.Analysis, ledger.Values["n"].Phrase = "scripts", "counted"
		r.settle(orchard(t, ledger, nil).onDisk().at("index.html", "key=n"))
		r.panelShows("n")
		r.inOrder(r.Text(".sheet"), "4,554", `record("n"`, "Inferred", "read.csv", "subset(apples,", "RIPE)", "had read", "Harvest", "ab12ab12")
		r.lacks(r.Text(".sheet"), "route", "unused")
	})

	t.Run("offline.html gives back its downloads", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		r.Open(s.alone(t).at("paper.html", ""))
		csv := r.text(visible(`figure.table a[href$=".csv"]`) + `.getAttribute("href").replace("#file:", "")`)
		for _, file := range []string{csv, site.ResultsFile} {
			if !bytes.Equal(r.Download(`a[href$="`+file+`"]`, path.Base(file)), s.files[file]) {
				t.Errorf("the download of %s differs from the file", file)
			}
		}
	})

	t.Run("the Values filter takes what a reader copies, and outlasts Back", func(t *testing.T) {
		p, r := s.served(t), reader{browser.Tab(t), t}
		r.settle(p.at("values.html", ""))
		r.Click(".values-filter input")
		for _, c := range [][2]string{{"2017–2018", "5 keys"}, {"{{ mean.late digits=2 }}", "1 key"}} {
			r.paste(c[0])
			r.Wait(visible(".values-status") + ".textContent === " + quoted(c[1]))
		}
		r.Exec(`Object.defineProperty(navigator, "clipboard", {value: {writeText: async text => (window.copied = text)}})`)
		r.Click(".values-list button")
		r.Wait(`window.copied === "{{ mean.late }}"`)
		r.Click(".values-list a")
		r.Click(".sheet a.where")
		r.sees(lineOfTheStudy)
		r.Back()
		r.panelShows("mean.late")
		r.Wait(visible(".values-status") + `.textContent === "1 key"`)
	})

	t.Run("on a phone it leaves the number in view", func(t *testing.T) {
		r, p := reader{browser.Tab(t), t}, s.alone(t)
		r.Phone()
		r.settle(p.at("paper.html", "key=mean.early"))
		above := `(top => top > 0 && top < document.querySelector(".sheet").offsetTop - 20)(` + topOf(".opened") + ")"
		r.Wait(above)
		r.Tap(`.sheet [data-action="close"]`)
		r.panelCloses()
		r.Tap(secondNumber)
		r.panelShows("mean.late")
		r.Wait(above)
		r.Tap(`.sheet .passage a[href*="index.html"]`)
		r.Wait(`driftpress.page().id === "index.html"`)
		r.Exec(`location.hash = "notes.html"`)
		r.Wait(visible(".math math"))
		r.expect(`document.documentElement.scrollWidth <= 375`, "a long formula widens the page")
		r.Tap(".menu-button")
		r.Tap(`.masthead nav a[href$="inputs.html"]`)
		r.Wait(visible("h1") + `?.textContent === "Inputs" && !document.querySelector(":popover-open")`)
	})

	t.Run("on a phone without scripts, the menu gives way to the page that it leads to", func(t *testing.T) {
		r := reader{browser.TabThat(t, browsertest.BlocksScripts), t}
		r.Phone()
		r.Open(s.alone(t).at("index.html", ""))
		r.Click(".menu-button")
		r.Click(`:popover-open a[href$="inputs.html"]`)
		r.Wait("Math.abs(" + topOf(`[id="inputs.html"]`) + ") < 2 && !" + visible(".masthead nav"))
	})

	// The server tells the browser to keep all but the pages, and can drop the results.
	var current atomic.Pointer[built]
	var dropping atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/"+site.ResultsScript && dropping.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		if path.Ext(r.URL.Path) != ".html" {
			w.Header().Set("Cache-Control", "max-age=3600")
		}
		http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(current.Load().files[r.URL.Path[1:]]))
	}))
	t.Cleanup(server.Close)

	t.Run("it tries again when the data fail to load", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		current.Store(s)
		dropping.Store(true)
		defer dropping.Store(false)
		r.Open(server.URL + "/index.html")
		r.Click("a[data-key]")
		r.Wait(visible(".sheet [role=status] button"))
		dropping.Store(false)
		r.Click(".sheet [role=status] button")
		r.panelShows("mean.late")
		for _, fault := range r.TakeFaults() {
			if !strings.Contains(fault, "502") {
				t.Error(fault)
			}
		}
	})

	t.Run("the search follows an edit of prose, whatever the browser has cached", func(t *testing.T) {
		r := reader{browser.Tab(t), t}
		for _, word := range []string{"Apples", "Pears"} {
			current.Store(orchard(t, orchardLedger(), map[string]string{"index.md": "---\ntitle: Fruit\n---\n" + word + " ripen.\n"}))
			r.settle(server.URL + "/index.html")
			r.find("ripen")
			r.inOrder(r.Text(".finder .passage"), word)
		}
	})

	t.Run("a report prints the pages that travel packed", func(t *testing.T) {
		long := "---\ntitle: TITLE\nlayout: page\n---\nThe error is $\\sigma$.\n\n::: {.screen-only}\n" + strings.Repeat(strings.Repeat("unprinted", 100)+"\n\n", 2200) + ":::\n"
		pages := map[string]string{"notes.md": strings.Replace(long, "TITLE", "Notes", 1), "paper.md": strings.Replace(long, "TITLE", "Appendix", 1), "more.md": strings.Replace(long, "TITLE", "More", 1)}
		r := reader{browser.Tab(t), t}
		address := orchard(t, orchardLedger(), pages).alone(t).at("index.html", "")
		r.Open(address)
		r.expect(`document.getElementById("paper.html").matches("[data-packed]")`, "the appendix is not packed, so this tests nothing")
		_, whole := r.print(address)
		r.inOrder(whole, "An orchard", "Appendix", "The error is", "Inputs")
		r.lacks(whole, `\sigma`)
	})
}
