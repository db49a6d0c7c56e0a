package check_test

import (
	"os"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/site"
	"github.com/driftpress/driftpress/site/check"
)

func TestHonestSitesVerify(t *testing.T) {
	recorded := run(40)
	recorded.Recomputed = false
	for name, c := range map[string]struct {
		least float64
		files map[string][]byte
		says  string
	}{
		"plain":    {40, render(t, run(40)), `numbers on its pages\.\n$`},
		"recorded": {40, render(t, recorded), "Verified"},
		"what-if":  {30, render(t, run(30)), "It is a what-if: param.least was changed from 40 to 30"},
	} {
		t.Run(name, func(t *testing.T) {
			f := write(t, c.files)
			expect(t, check.Verify(f.open("."), run(c.least)), false, c.says, "lost its manifest")
			expect(t, check.Verify(f.open(site.OfflineFile), run(c.least)), false, "^Verified", c.says)
			expect(t, check.Verify(f.open(site.ResultsFile), run(c.least)), false, "^Verified")
		})
	}
}

func TestAUsersOwnFilesAreNoFault(t *testing.T) {
	f := folder{t, t.TempDir()}
	_, err := site.Build(f.dir, run(40), code, site.Options{Content: content})
	f.must(err)
	copied, err := os.ReadFile(f.path(site.OfflineFile))
	f.must(err)
	for name, text := range map[string]string{
		"talk.html": `<div class="prose">We saw 3.5 of them.</div>`, "to-mail.html": string(copied), "downloads/mine.csv": "a,b,c\n1,2,3\n",
		".git/a.html": `<a data-key="n">0</a>`, "old/results.json": "{}", "old/index.html": `<a data-key="n">0</a>`,
	} {
		f.put(name, text)
	}
	expect(t, check.Verify(f.open("."), run(40)), false, `^Not checked \(2\)\n  talk.html, .*\n  to-mail.html, `)

	f.edit("static/js/site.js", "use strict", "")
	expect(t, check.Verify(f.open("."), run(40)), true, `since the build \(1\)\n  static/js/site.js`)
}

func TestEditsShowWithoutTheManifest(t *testing.T) {
	const (
		page, markdown, bundle = "a b/paper.html", "a b/paper.md", "a b/paper.zip"
		csv, svg               = "a b/downloads/paper/tbl-share.csv", "a b/downloads/paper/fig-share.svg"
		mean                   = `<a data-key="mean"[^>]*>141.3</a>`
		search                 = "not those of the search"
	)
	files := render(t, run(30))
	for name, c := range map[string]struct{ file, pattern, with, want string }{
		"prose":              {"index.html", `>141.3<`, ">151.3<", "mean is shown as 151.3, but is 141.3"},
		"unlinked":           {"index.html", mean, "151.3", "151.3 stands in the text with no key"},
		"posing as literal":  {"index.html", mean, `<span class="literal">151.3</span>`, search},
		"posing as a year":   {"index.html", mean, "2001", search},
		"another key":        {"index.html", `data-key="mean"([^>]*>)141.3`, `data-key="n"$11,187`, search},
		"format":             {"index.html", `>141.3<`, ` data-format="fixed:0">141<`, search},
		"words":              {"index.html", `>The mean is `, ">The mean is not ", search},
		"href":               {"index.html", `(data-key="mean" href=[^#]*)#L5`, "$1#L4", "mean links to .*#L4"},
		"title":              {page, `<h1>Of `, "<h1>Of 12 or ", "12 stands in the text"},
		"subtitle":           {page, `"subtitle">At `, `"subtitle">At 12 or `, "12 stands in the text"},
		"window title":       {page, `<title>Of 1,187`, "<title>Of 2,187", "window title"},
		"Scholar's title":    {page, `citation_title" content="Of 1`, `citation_title" content="Of 2`, "citation_title"},
		"Scholar's abstract": {page, `(citation_abstract" content="[^"]*)141`, "$1151", "citation_abstract"},
		"description":        {page, `(name="description" content="[^"]*)141`, "$1151", "its description does not"},
		"abstract":           {page, `(They weigh <a[^>]*>)141`, "$1151", "mean is shown as 151.3"},
		"cell":               {page, `(<td[^>]*><a data-key="share.a"[^>]*>)0.31`, "$10.41", "share.a is shown as"},
		"tooltip":            {page, `\["share.b","0.69`, `["share.b","0.96`, "share.b shows 0.96"},
		"claim's class":      {page, ` claim-false`, "", "the claim heavy is false"},
		"claim's mark":       {page, `>✗<`, ">✓<", "the claim heavy is false"},
		"claim removed":      {page, `data-claim=`, "data-x=", search},
		"banner removed":     {"values.html", `<div class="notice" data-notice="changed">(?s:.*?)</div>`, "", "does not say that param.least was changed"},
		"banner's default":   {"index.html", `changed from 40`, "changed from 31", "changed from 40 to 30"},
		"CSV":                {csv, `0.686`, "0.9", "share.b shows 0.9"},
		"SVG":                {svg, `data-y="share.a`, `data-y="share.b`, "fig-share.svg"},
		"Markdown":           {markdown, `141.26`, "151.26", "lacks 141.26 for mean"},
		"Markdown's order":   {markdown, `First, 0.69.(\s+2\.\s+Then) 0.31`, "First, 0.31.$1 0.69", "not in the order"},
		"Markdown's notice":  {markdown, `> What-if.*`, "", "does not say that param.least was changed"},
		"zip":                {bundle, `141.26`, "151.26", "paper.zip: its a b/paper.md is not"},
		"checksum":           {"inputs.html", `>00ff<`, ">00fe<", "does not give 00ff"},
		"rows":               {"inputs.html", `1,200 rows`, "11,200 rows", "does not give 1,200"},
		"source page":        {"source/study.go.html", `>151.26<`, ">15.26<", "study.go.html: the code shown"},
		"panel's source":     {"data/source.js>", `151.26`, "15.26", "source.js: study.go: the code shown"},
		"passages":           {"data/passages.js>", `mean is 141`, "mean is 151", search},
		"panel's value":      {"data/results.js>", `"value":1187`, `"value":1188`, "its copy of n is 1188"},
		"panel's text":       {"data/results.js>", `"text":"1,187"`, `"text":"2,187"`, "n is printed as 2,187"},
		"panel's label":      {"data/results.js>", `Apples weighed`, "Pears weighed", "its copy of n has another label"},
		"default":            {"results.json", `"default":40`, `"default":31`, `provenance differs \(1\)\n  param.least`},
		"offline page":       {"offline.html", `(The mean is <a[^>]*>)141`, "$1151", "index.html: mean is shown as 151.3"},
		"offline words":      {"offline.html", `>The mean is `, ">The mean is not ", search},
		"offline href":       {"offline.html", `(data-key="mean" href="[^"]*):L5`, "$1:L4", "mean links to"},
		"offline banner":     {"offline.html", `data-notice="changed"`, "", "does not say that param.least"},
		"offline results":    {"offline.html>results.json", `"value":1187`, `"value":1188`, "1188"},
		"offline passages":   {"offline.html>data/passages.json", `mean is 141`, "mean is 151", search},
		"offline source":     {"offline.html>data/source.json", `151.26`, "15.26", "the code shown"},
		"offline CSV":        {"offline.html>" + csv, `0.686`, "0.9", "share.b shows 0.9"},
		"offline Markdown":   {"offline.html>" + markdown, `141.26`, "151.26", "lacks 141.26"},
		"offline zip":        {"offline.html>" + bundle, `141.26`, "151.26", "paper.zip: its"},
	} {
		t.Run(name, func(t *testing.T) {
			f := write(t, files)
			f.edit(c.file, c.pattern, c.with)
			expect(t, check.Verify(f.open("."), run(30)), true, c.want)
			if strings.HasPrefix(c.file, site.OfflineFile) {
				expect(t, check.Verify(f.open(site.OfflineFile), run(30)), true, c.want)
			}
		})
	}
	for _, name := range []string{page, csv, "inputs.html", site.OfflineFile, site.PassagesFile, site.ResultsScript} {
		t.Run("without "+name, func(t *testing.T) {
			f := write(t, files)
			f.must(os.Remove(f.path(name)))
			expect(t, check.Verify(f.open("."), run(30)), true, name+": missing")
		})
	}
}

func TestARecordedSiteMustSaySo(t *testing.T) {
	recorded := run(40)
	recorded.Recomputed = false
	f := write(t, render(t, recorded))
	f.edit("index.html", `data-notice="recorded"`, "")
	expect(t, check.Verify(f.open("."), run(40)), true, "index.html: .* not recomputed")
}

func TestOtherCodeExcusesLabelsButNotRowCounts(t *testing.T) {
	f := write(t, render(t, run(40)))
	fresh := run(40)
	fresh.Sources["study.go"], fresh.Values["n"].Label = "00", "Apples"
	expect(t, check.Verify(f.open("."), fresh), false, `Source files.*\n  study.go`, `Not checked.*\n  labels`)
	fresh.Values["file.apples"].File.Rows++
	expect(t, check.Verify(f.open("."), fresh), true, `wrongly described \(1\)\n  file.apples`)
}
