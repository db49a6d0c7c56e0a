package manuscript

import (
	"regexp"
	"strconv"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A noteReference is [^label], and an inlineNote is ^[words]. Goldmark reads
// the definitions but cannot number them, since a condition may drop a
// reference and a caption may hold one.
type (
	noteReference struct {
		inlineNode
		label string
	}
	inlineNote struct{ inlineNode }
)

type noteDefinition struct {
	fragment *fragment
	node     ast.Node
}

// A note is a footnote of the page, with the id of its first reference.
type note struct {
	number, id, back string
	// node is its text, and at is the place of that reference.
	node ast.Node
	at   writer
	// exported is set if a mark of the export leads to it.
	exported bool
}

// A noteParser leaves each definition where it stands, which goldmark's would
// move out of a hidden block.
type noteParser struct{ parser.BlockParser }

func (noteParser) Close(ast.Node, text.Reader, parser.Context) {}

var notePattern = regexp.MustCompile(`^\[\^([^\s\[\]]+)\]`)

func parseNoteReference(in inline) ast.Node {
	const longest = 400
	m := notePattern.FindSubmatch(in.line[:min(len(in.line), longest)])
	if m == nil {
		return nil
	}
	in.document.referred[string(m[1])] = true
	return in.take(len(m[0]), &noteReference{label: string(m[1])})
}

// parseExclamation keeps "Wow![^a]" from opening an image.
func parseExclamation(in inline) ast.Node {
	return in.take(1, ast.NewTextSegment(text.NewSegment(in.pos, in.pos+1)))
}

func (p parsing) defineNote(n *gfm.Footnote) {
	label := string(n.Ref)
	if _, defined := p.document.notes[label]; defined {
		p.fail(n.Pos(), "the footnote [^%s] is defined twice; rename one", label)
	}
	p.document.notes[label] = noteDefinition{p.fragment, n}
}

// checkNotes reports each footnote that no mark leads to, since its words would
// be lost. A mark in a block that a condition leaves out still counts.
func (d *Document) checkNotes() {
	for label, definition := range d.notes {
		if !d.referred[label] {
			d.report.Fail(definition.fragment.at(definition.node.Pos()), "nothing refers to the footnote [^%s]; put [^%[1]s] in the text, or delete the note", label)
		}
	}
}

func (n *noteReference) write(w writer) {
	definition, ok := w.document.notes[n.label]
	if !ok {
		w.fail(n.Pos(), "the footnote [^%s] is not defined; add a line that starts with [^%[1]s]:", n.label)
		return
	}
	w.footnote(n, n.label+w.repeat(), definition) // each repeat of a block has a footnote of its own
}

func (n *inlineNote) write(w writer) {
	w.footnote(n, " "+strconv.Itoa(len(w.notes)), noteDefinition{w.fragment, n})
}

func (w writer) footnote(n ast.Node, key string, definition noteDefinition) {
	switch {
	case w.inNote:
		w.fail(n.Pos(), "a footnote cannot have a footnote; work it into the text")
		return
	case w.inLink:
		w.fail(n.Pos(), "%v", nestedLink("footnote mark"))
		return
	}
	f, back := w.notesByLabel[key], ""
	if f == nil {
		number := w.next("note")
		back = w.uniqueID("fnref-" + number)
		w.inNote, w.fragment = true, definition.fragment
		f = &note{number: number, id: w.uniqueID("fn-" + number), back: back, node: definition.node, at: w}
		w.notes, w.notesByLabel[key] = append(w.notes, f), f
		if w.surveying { // what it cites is numbered here, at its mark
			f.write(&output{})
		}
	}
	f.exported = f.exported || !w.offPaper
	w.tag(`<sup class="footnote-ref">`)
	w.open("a", "id", back, "href", "#"+f.id, "aria-label", "Footnote "+f.number)
	w.markup(f.number+"</a></sup>", "[^"+f.number+"]")
}

func (f *note) write(to *output) {
	if f.at.output = to; f.node.Type() == ast.TypeInline {
		f.at.paragraph(f.node, "p")
	} else {
		f.at.children(f.node)
	}
}

func (w writer) footnotes() {
	if len(w.notes) == 0 {
		return
	}
	w.section = "Footnotes"
	w.tag(`<section class="footnotes" aria-label="Footnotes"><ol>`)
	for _, f := range w.notes {
		w.open("li", "id", f.id)
		if text := w.withheld(func() { f.write(w.output) }); f.exported {
			w.indent("[^"+f.number+"]: ", "    ", text)
		}
		// The way back ends the last paragraph, if the note ends in one.
		const paragraphEnd = "</p>\n"
		end := ""
		if cut := len(w.html) - len(paragraphEnd); string(w.html[cut:]) == paragraphEnd {
			w.html, end = append(w.html[:cut], ' '), paragraphEnd
		}
		w.open("a", "class", "footnote-back", "href", "#"+f.back, "aria-label", "Back to the text")
		w.markup("↩\uFE0E</a>"+end+"</li>\n", "\n")
	}
	w.tag("</ol></section>\n")
}
