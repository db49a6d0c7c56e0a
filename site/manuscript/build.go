package manuscript

import (
	"strconv"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/driftpress/driftpress/site/internal/problem"
	"github.com/driftpress/driftpress/site/internal/quote"
)

// A build is one pass over a page. The first is a survey, which learns all that a
// place may need to know of later ones; its output and its faults are dropped.
type build struct {
	problem.Report
	Options
	*survey
	surveying bool
	document  *Document
	page      *Page
	// path is the page's own, and root leads from it to the top of the site.
	path, root string

	failed map[int]bool
	// ids holds all that are taken, and declared those that the author has given so far.
	ids, declared map[string]bool
	counts        map[string]int
	repeats       int
	// supplement goes before each number, once a supplement has begun.
	supplement string
	targets    []Target

	referencesPlaced bool
	notes            []*note
	notesByLabel     map[string]*note

	// section is the title of the last heading written.
	section string
}

// A survey is what the first pass leaves to the second.
type survey struct {
	labels   map[string]label
	cited    []citedWork
	exhibits map[occasion]filled
}

// newWriter starts a pass.
func newWriter(d *Document, variant Variant, options Options, known *survey) writer {
	b := &build{
		Report: problem.Report{Source: d.report.Source}, Options: options, survey: known, document: d, page: &Page{},
		path: variant.Path, root: quote.Root(variant.Path), supplement: d.front.supplement,
		failed: map[int]bool{}, ids: map[string]bool{}, declared: map[string]bool{},
		counts: map[string]int{}, notesByLabel: map[string]*note{},
	}
	for _, id := range options.Reserved {
		b.ids[id] = true
	}
	return writer{build: b, output: &output{}, bindings: variant.Bindings}
}

// next counts one more of a kind, from one.
func (b *build) next(kind string) string {
	b.counts[kind]++
	return strconv.Itoa(b.counts[kind])
}

// A writer stands at a place in a manuscript. It is passed by value, so that what
// a node changes in it holds only within that node.
type writer struct {
	*build
	*fragment
	*output
	bindings quote.Bindings
	// inLink and inNote are set where links and footnotes cannot nest.
	inLink, inNote bool
	// inHeading is set where even a survey needs the words.
	inHeading bool
	// offPaper is set where words are for the page only, and not for its export.
	offPaper bool
	// panelsOf is the label of the figure or table that this place is within.
	panelsOf string
}

// apart returns a writer at the same place, with an output of its own.
func (w writer) apart() writer {
	w.output = &output{}
	return w
}

// repeat names the repeat that is being written, by its levels.
func (w writer) repeat() (levels string) {
	for _, binding := range w.bindings {
		levels += " " + binding.Level.Key
	}
	return levels
}

// fail reports a fault at a position of the fragment, once however often its
// block repeats.
func (w writer) fail(pos int, format string, args ...any) {
	if offset := w.at(pos); !w.failed[offset] {
		w.failed[offset] = true
		w.Fail(offset, format, args...)
	}
}

// hopeless reports whether a lookup at pos is not worth making, because it has
// failed before and the search for the nearest name is slow.
func (w writer) hopeless(pos int) bool {
	return len(w.Problems) >= problem.Most || len(w.failed) > 0 && w.failed[w.at(pos)]
}

// blocks writes a whole fragment, which may be nil.
func (w writer) blocks(f *fragment) writer {
	if w.fragment = f; f != nil {
		w.children(f.tree)
	}
	return w
}

// line writes the one paragraph of a title or caption, which may be nil.
func (w writer) line(f *fragment) writer {
	if w.fragment = f; f != nil && f.tree.HasChildren() {
		w.children(f.tree.FirstChild())
	}
	return w
}

func (w writer) children(parent ast.Node) {
	for c := range children(parent) {
		w.write(c)
	}
}

// exported writes a node's children but returns their Markdown, for the caller to lay out.
func (w writer) exported(parent ast.Node) []byte {
	return w.withheld(func() { w.children(parent) })
}

// write shows nothing for the definitions of links and footnotes, or for what was refused.
func (w writer) write(n ast.Node) {
	switch n.(type) {
	case *textNode, *valueNode:
		if w.surveying && !w.inHeading {
			return
		}
	}
	switch n := n.(type) {
	case interface{ write(writer) }: // a node of this package
		n.write(w)
	case *ast.Paragraph, *mathBlock:
		w.paragraph(n, "p")
	case *ast.TextBlock:
		w.paragraph(n, "span")
	case *ast.Heading:
		w.heading(n)
	case *ast.List:
		w.plainList(n)
	case *ast.Blockquote:
		w.tag("<blockquote>")
		w.indent("> ", "> ", w.exported(n))
		w.markup("</blockquote>\n", "\n")
	case *ast.ThematicBreak:
		w.markup("<hr>\n", "* * *\n\n")
	case *ast.CodeBlock:
		w.codeBlock(n, "")
	case *ast.FencedCodeBlock:
		w.codeBlock(n, string(n.Language(w.source)))
	case *gfm.Table:
		w.table(n)
	case *ast.Emphasis:
		w.enclose([]string{1: "em", 2: "strong"}[n.Level], "**"[:n.Level], n)
	case *gfm.Strikethrough:
		w.enclose("del", "~~", n)
	case *ast.CodeSpan:
		w.codeSpan(n)
	case *ast.Link:
		w.link(n)
	case *ast.AutoLink:
		w.autoLink(n)
	case *ast.Image:
		w.inlineImage(n)
	}
}

// enclose puts a node's children in an element that has a symmetrical mark in Markdown.
func (w writer) enclose(tag, mark string, n ast.Node) {
	w.markup("<"+tag+">", mark)
	w.children(n)
	w.markup("</"+tag+">", mark)
}
