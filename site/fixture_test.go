package site_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
)

var code = trace.Code{Module: "example.org/paper", Files: map[string][]byte{
	"study.go": []byte("// Package paper weighs apples.\npackage paper\n\nfunc run() {\n\tread()\n\tmean()\n\tcompare()\n}\n\n// mean averages.\nfunc mean() {}\n"),
}}

func ledger() *trace.Ledger {
	at := func(line int) trace.Position { return trace.Position{File: "study.go", Line: line} }
	return &trace.Ledger{
		Analysis: "apples", Recomputed: true,
		Dimensions: map[string]trace.Dimension{"farm": {Label: "Farm", Levels: []trace.Level{{Key: "a", Label: "Ash"}, {Key: "b", Label: "Birch"}}}},
		Values: map[string]*trace.Entry{
			"file.apples": {
				Kind: trace.KindFile, Value: trace.Text("00ff"), Label: "Apples", Source: at(5),
				File: &trace.File{SHA256: "00ff", Rows: 1200, URL: "https://example.org/apples.csv", Note: "A copy."},
			},
			"param.least": {Kind: trace.KindParam, Value: trace.Number(40), Label: "Least weight", Source: at(5)},
			"weight.mean": {
				Value: trace.Number(151.26), Label: "Mean weight", Source: at(6), Inputs: []string{"file.apples", "param.least"},
				Method: trace.Method{Format: trace.Fixed(1), Function: trace.Function{Name: "paper.mean", Source: at(11)}},
			},
			"weight.rose": {Value: trace.Bool(true), Label: "Weight rose", Source: at(7), Inputs: []string{"weight.mean"}},
			"weight.fell": {Value: trace.Bool(false), Label: "Weight fell", Source: at(7), Inputs: []string{"weight.mean"}},
		},
	}
}

const paper = `---
title: Apples & pears
short-title: Apples
authors:
  - {name: Ada Example, affiliation: Orchard Institute, orcid: 0000-0002-1825-0097}
  - {name: The Fruit and Nut Group, affiliation: Nut College}
date: 2026-03-07
keywords: [fruit, weight]
abstract: Apples weigh {{ weight.mean }} g.
---

## Results {#sec-results}

Apples, on average, [grew to {{ weight.mean }} g]{claim=weight.rose}, at [95%]{.literal}.

![An apple](pictures/apple.svg)
`

// folder returns files given as pairs of a name and a text.
func folder(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

// content returns a small sound site, with the given files added or replaced.
func content(pairs ...string) site.Options {
	return site.Options{ContentName: "content", Content: folder(append([]string{
		"site.yaml", "title: Orchard\nnav: [apples.md]\n",
		"index.md", home("Read [the results](apples.md#sec-results)."),
		"apples.md", paper,
		"pictures/apple.svg", `<svg xmlns="http://www.w3.org/2000/svg"/>`,
	}, pairs...)...)}
}

// home returns a home page whose text is on line 5.
func home(text string) string { return "---\ntitle: Welcome\nlayout: home\n---\n" + text + "\n" }

func newSite(tb testing.TB, l *trace.Ledger, c trace.Code) *site.Site {
	tb.Helper()
	s, err := site.New(l, c)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func render(tb testing.TB, s *site.Site, options site.Options) *site.Result {
	tb.Helper()
	result, err := s.Render(options)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func offlineOf(tb testing.TB, result *site.Result) []byte {
	tb.Helper()
	document, err := result.Offline()
	if err != nil {
		tb.Fatal(err)
	}
	return document
}

func mustHold(t *testing.T, result *site.Result, file string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(string(result.Files[file]), want) {
			t.Errorf("%s lacks %s", file, want)
		}
	}
}
