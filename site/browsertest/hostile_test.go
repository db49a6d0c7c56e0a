package browsertest_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
	"github.com/driftpress/driftpress/site/browsertest"
)

// hostile is text that every layer might mistake for its own syntax.
const hostile = `a\b *x* a|b <b>é</b> </script><img class=injected src=x> {{ x }} "':{"value": &amp; <!-- ` + "`$&`"

const hostilePage = `---
title: About {{ text }}
abstract: It is {{ text }}.
---

Prose has {{ text }} and [words]{claim=holds}, a gap {{ gap }} and a note.[^n]

![A dot](dot.svg)

[^n]: Noted: {{ text }}

` + "```table" + `
id: tbl-a
caption: Caption {{ text }}
rows: [{each: group}]
columns: [{label: Size, value: "size.{group}"}, {label: Text, value: text}]
` + "```\n\n```figure" + `
id: fig-a
caption: Caption {{ text }}
alt: A chart.
x: {each: group, label: Group}
y: {label: Size}
series: [{label: Size, y: "size.{group}"}]
` + "```\n"

func hostileSite(t *testing.T) *built {
	at := trace.Position{File: "main.go", Line: 3}
	entry := func(kind trace.Kind, v trace.Value, inputs ...string) *trace.Entry {
		return &trace.Entry{Kind: kind, Value: v, Label: hostile, Source: at, Inputs: inputs,
			Method: trace.Method{Definition: hostile, Function: trace.Function{Name: "main.f", Source: at}}}
	}
	ledger := &trace.Ledger{
		Recomputed: true,
		Notices:    []string{hostile},
		Dimensions: map[string]trace.Dimension{"group": {Label: hostile, Levels: []trace.Level{{Key: "é", Label: hostile}}}},
		Values: map[string]*trace.Entry{
			"file.in": entry(trace.KindFile, trace.Text("00")),
			"param.p": entry(trace.KindParam, trace.Text(hostile)),
			"text":    entry(trace.KindValue, trace.Text(hostile), "file.in", "param.p"),
			"gap":     entry(trace.KindValue, trace.Undefined(hostile)),
			"holds":   entry(trace.KindValue, trace.Bool(false), "text"),
			"size.é":  entry(trace.KindValue, trace.Number(3)),
		},
	}
	ledger.Values["file.in"].File = &trace.File{SHA256: "00", URL: "javascript:alert(1)", Note: hostile}
	ledger.Values["param.p"].Default = new(trace.Text(hostile))
	code := trace.Code{Module: "m", Files: map[string][]byte{"main.go": []byte("package main\n\nfunc f() {} // " + hostile + "\n")}}
	return build(t, ledger, code, site.Options{Content: fstest.MapFS{
		"index.md": {Data: []byte(hostilePage)},
		"dot.svg":  {Data: []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`)},
	}})
}

func testTextStaysText(t *testing.T, browser *browsertest.Browser) {
	s := hostileSite(t)
	for _, p := range []place{s.onDisk(), s.alone(t)} {
		t.Run(p.name, func(t *testing.T) {
			r := reader{browser.Tab(t), t}
			shows := func(selectors ...string) {
				t.Helper()
				for _, selector := range selectors {
					r.Wait(visible(selector))
					if got := r.text(visible(selector) + ".textContent"); !strings.Contains(got, hostile) {
						t.Errorf("%s shows %q", selector, got)
					}
				}
				r.expect(`!document.querySelector('.injected, [href^="javascript"]')`, "text became markup")
			}
			r.settle(p.at("index.html", ""))
			shows("h1", ".brand", ".notice", ".abstract", ".matter > .prose p", "figure.table figcaption", "figure.table tbody th", "figure.table td.text", ".cite-box p")
			r.expect("document.title.includes("+quoted(hostile)+")", "the window's title is changed")
			r.expect(visible(".prose img")+".naturalWidth === 7", "the image does not show")
			r.Scheme("dark")
			r.expect("getComputedStyle("+visible(".prose img")+`).backgroundColor === "rgb(255, 255, 255)"`, "a transparent image is lost on a dark page")
			r.HoverAt(r.Point(".footnote-ref a"))
			shows(".preview")

			r.Click(`.abstract a[data-key="text"]`)
			shows(".sheet h2", ".sheet .printed", ".sheet .definition", ".sheet .marked", ".sheet .row", ".sheet .passage mark")
			r.Click(`.sheet a[data-entry="file.in"]`)
			shows(".sheet .caveat")
			r.Click(`a[data-key="gap"]`)
			r.panelShows("gap")
			shows(".sheet .caveat")
			r.Click(".claim-mark")
			r.Wait(visible(".sheet .outcome") + `?.textContent.includes("does not hold")`)
			r.find("</script><img")
			shows(".finder .passage", ".finder .row")
			r.Type(browsertest.Escape)

			r.settle(p.at("index.html", "key=size.é"))
			r.panelShows("size.é")
			for page, selector := range map[string]string{"values.html": ".values-list", "inputs.html": ".records", "source/main.go.html": "main .code"} {
				r.turnTo(p, page)
				shows(selector)
			}
		})
	}
}
