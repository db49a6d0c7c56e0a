package manuscript

import (
	"html/template"
	"path"
	"regexp"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/driftpress/driftpress/site/chart"
	"github.com/driftpress/driftpress/site/internal/english"
	"github.com/driftpress/driftpress/site/internal/exhibit"
	"github.com/driftpress/driftpress/site/internal/pandoc"
	"github.com/driftpress/driftpress/site/internal/yamltree"
	"github.com/driftpress/driftpress/site/table"
)

// An exhibitNode is a fenced table or figure block. Package table or chart
// reads and draws it; numbering, caption and note are the manuscript's.
type exhibitNode struct {
	blockNode
	block *exhibit.Block
	// at turns an offset in the YAML into a position of the fragment.
	at            func(int) int
	caption, note *fragment
	literals      []string
}

var parsers = map[exhibit.Kind]func([]byte) (*exhibit.Block, []exhibit.Fault){exhibit.Table: table.Parse, exhibit.Figure: chart.Parse}

var variablePattern = regexp.MustCompile(`\{[\w-]+\}`)

// prepareExhibit replaces a fenced block that describes an exhibit.
func (p parsing) prepareExhibit(fence *ast.FencedCodeBlock) {
	kind := exhibit.Kind(strings.ToLower(strings.Trim(string(fence.Language(p.source)), "{.}")))
	if parsers[kind] == nil {
		return
	}
	// The lines need not adjoin in the source, as in a list.
	var yaml []byte
	starts, positions := []int{0}, []int{fence.Pos()}
	for i := range fence.Lines().Len() {
		line := fence.Lines().At(i)
		starts, positions = append(starts, len(yaml)), append(positions, line.Start-line.Padding)
		yaml = append(yaml, line.Value(p.source)...)
	}
	n := &exhibitNode{at: func(offset int) int {
		line := max(0, sort.SearchInts(starts, offset+1)-1)
		return positions[line] + offset - starts[line]
	}}
	fence.Parent().ReplaceChild(fence.Parent(), fence, n)

	var faults []exhibit.Fault
	n.block, faults = p.document.readBlock(blockText{kind, string(yaml)})
	for _, fault := range faults {
		p.fail(n.at(fault.Offset), "%s", fault.Message)
	}
	if n.block == nil {
		return
	}
	markdown := func(t yamltree.Text) *fragment {
		return p.document.parseLine(field{t.Value, func(i int) int { return p.at(n.at(t.At(i))) }})
	}
	n.caption, n.note = markdown(n.block.Caption), markdown(n.block.Note)
	for _, label := range n.block.Labels {
		n.literals = append(n.literals, p.document.checkPlain(field{label.Value, func(i int) int { return p.at(n.at(label.At(i))) }})...)
	}
}

// A blockText is all that a block is read from.
type blockText struct {
	kind exhibit.Kind
	yaml string
}

func (d *Document) readBlock(text blockText) (block *exhibit.Block, faults []exhibit.Fault) {
	if block = d.earlier[text]; block == nil {
		block, faults = parsers[text.kind]([]byte(text.yaml))
	}
	if len(faults) == 0 {
		d.blocks[text] = block
	}
	return block, faults
}

// checkPlain runs the typed-number check on a field that is not Markdown, and
// returns the declared literals that it uses.
func (d *Document) checkPlain(f field) (used []string) {
	text := variablePattern.ReplaceAllStringFunc(f.value, func(name string) string {
		return english.Opaque + strings.Repeat(" ", len(name)-len(english.Opaque))
	})
	literals := english.FindLiterals(text, d.front.literals)
	for _, literal := range literals {
		used = append(used, text[literal.Start:literal.End])
	}
	for _, typed := range english.TypedNumbers(text, literals) {
		d.report.Fail(f.at(typed.Offset), "%q is typed, not traced; take it from the ledger, or list it under literals in the front matter", typed.Text)
	}
	return used
}

// An occasion is one repeat of a block, and filled is what the ledger makes of it.
type (
	occasion struct {
		node   *exhibitNode
		repeat string
	}
	filled struct {
		*exhibit.Exhibit
		faults []exhibit.Fault
	}
)

// fill does its work once for both passes.
func (n *exhibitNode) fill(w writer) filled {
	this := occasion{n, w.repeat()}
	e, known := w.exhibits[this]
	if !known && w.Draft { // only a draft is rendered again, so only a draft spends the memory
		e.Exhibit, e.faults = n.block.Recall(w.Ledger, w.bindings)
	} else if !known {
		e.Exhibit, e.faults = n.block.Resolve(w.Ledger, w.bindings)
	}
	w.exhibits[this] = e
	return e
}

func (n *exhibitNode) write(w writer) {
	if n.block == nil {
		return
	}
	e := n.fill(w)
	for _, fault := range e.faults {
		w.fail(n.at(fault.Offset), "%s", fault.Message)
	}
	// A faulty exhibit keeps its label, so that references to it add no faults.
	if e.Content == nil && len(e.faults) == 0 && len(w.document.report.Problems) == 0 {
		return
	}
	id, word := w.declareID(attributes{id: e.ID, pos: n.at(n.block.ID.Offset)}), "Table"
	if e.Kind == exhibit.Figure {
		w.page.HasCharts, word = true, "Figure"
	}
	w.number(id, word)
	for _, link := range e.Links {
		link.Href = w.address(link.Target, n.at(link.Offset), false).href
	}
	w.page.Traced += len(e.Keys)
	w.page.Literals = append(w.page.Literals, n.literals...)

	folder, download := w.downloads(id)
	frame := exhibit.Frame{Templates: w.Templates, Stem: folder + download}
	frame.Setting = exhibit.Setting{Root: w.root, Label: w.labels[id].String(), Notice: w.Notice}
	legend := w.apart()
	part := func(before string, f *fragment) (template.HTML, []byte) {
		legend.text(before)
		legend.html = nil
		markdown := legend.withheld(func() { legend.line(f) })
		return template.HTML(legend.html), markdown
	}
	var captionText, noteText []byte
	frame.Caption, captionText = part(frame.Label+". ", n.caption)
	frame.Note, noteText = part(" ", n.note)
	if w.surveying {
		return
	}
	if legend.wholePassage(string(e.Kind), id, e.Keys...); id == "" || e.Content == nil {
		return
	}

	html, files, err := e.Render(frame)
	if err != nil {
		w.fail(n.at(0), "%v", err)
	}
	w.tag(string(html), "\n")
	w.page.Files = append(w.page.Files, files...)
	title := frame.Label + ". " + pandoc.Line(captionText)
	if sheet, ok := e.Content.(*table.Sheet); ok {
		w.exportTable(sheet.Grid(), title, noteText)
	} else {
		w.exportFigure(download+".svg", title, noteText)
	}
}

// downloads returns the page's folder, and the way from there to one of its files. They
// lie below it: for an SVG reached through "..", pandoc leaves out the bitmap that Word needs.
func (b *build) downloads(name string) (folder, file string) {
	folder, page := path.Split(b.path)
	return folder, "downloads/" + strings.TrimSuffix(page, ".html") + "/" + name
}
