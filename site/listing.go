package site

import (
	"cmp"
	"html/template"
	"path"
	"slices"
	"strconv"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/offline"
	"github.com/driftpress/driftpress/site/quote"
	"github.com/driftpress/driftpress/site/source"
)

// mostListed is how many of a line's entries its page names. The panel lists them all.
const mostListed = 4

// sources is the analysis's code in each form that a site needs.
type sources struct {
	// listings puts the files that make most entries first.
	listings []*listing
	packages []*sourcePackage
	packed   offline.Packed
	script   []byte
}

type sourcePackage struct {
	Path, Summary string
	Files         []*listing
	Entries       int
}

// A listing is a source file as its page shows it.
type listing struct {
	source.File
	Runs    []run
	Entries int
	size    int
}

// A run is the HTML of some lines. All but the last are list items; the last is
// left to the template, as it makes entries.
type run struct {
	Before template.HTML
	// Number is zero after the last line that makes any.
	Number  int
	Code    template.HTML
	Entries int
	First   []input
}

// Page returns the path of the listing's page.
func (l *listing) Page() string { return quote.SourcePage(l.Path) }

// Name returns the file's base name.
func (l *listing) Name() string { return path.Base(l.Path) }

// Dir returns what comes before the base name.
func (l *listing) Dir() string { return l.Path[:len(l.Path)-len(l.Name())] }

func listSources(ledger *trace.Ledger, code trace.Code) sources {
	files := source.Highlight(code)
	made := map[trace.Position]*run{}
	for _, key := range ledger.Keys() {
		e := ledger.Values[key]
		if made[e.Source] == nil {
			made[e.Source] = &run{Number: e.Source.Line}
		}
		line := made[e.Source]
		if line.Entries++; line.Entries <= mostListed {
			line.First = append(line.First, input{key, e})
		}
	}

	var s sources
	byPath := map[string]source.File{}
	packages := map[string]*sourcePackage{}
	for _, file := range files {
		l := newListing(file, made)
		s.listings = append(s.listings, l)
		byPath[file.Path] = file
		dir := path.Dir(file.Path)
		if packages[dir] == nil {
			packages[dir] = &sourcePackage{Path: dir}
			s.packages = append(s.packages, packages[dir])
		}
		p := packages[dir]
		p.Files, p.Summary, p.Entries = append(p.Files, l), cmp.Or(p.Summary, file.Summary), p.Entries+l.Entries
	}
	slices.SortStableFunc(s.listings, func(a, b *listing) int { return b.Entries - a.Entries })
	slices.SortFunc(s.packages, func(a, b *sourcePackage) int { return cmp.Or(b.Entries-a.Entries, cmp.Compare(a.Path, b.Path)) })
	s.packed = packJSON(byPath)
	s.script = dataScript(sourceData, s.packed)
	return s
}

// newListing joins the lines here because a template would take far longer.
func newListing(file source.File, made map[trace.Position]*run) *listing {
	l := &listing{File: file}
	root := rootOf(l.Page())
	var before []byte
	for i, line := range file.Lines {
		line = source.Rebase(line, root)
		l.size += len(line) + len(`<li id="L100"></li>`)
		if last := made[trace.Position{File: file.Path, Line: i + 1}]; last != nil {
			last.Before, last.Code = trusted(before), template.HTML(line)
			l.Runs, l.Entries, before = append(l.Runs, *last), l.Entries+last.Entries, before[:0]
			continue
		}
		before = strconv.AppendInt(append(before, `<li id="L`...), int64(i+1), 10)
		before = append(append(append(before, `">`...), line...), "</li>"...)
	}
	l.Runs = append(l.Runs, run{Before: trusted(before)})
	return l
}
