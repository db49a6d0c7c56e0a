package manuscript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/driftpress/driftpress/site/internal/quote"
)

// A divNode is a block between ::: {attributes} and :::.
type divNode struct {
	blockNode
	attributes attributes
	selection  quote.Selection
	closed     bool
	visibility visibility
	// title and caption are children with that part, if any, and named is a title
	// that is no child.
	title, caption ast.Node
	named          *fragment
}

type divParser struct{ interrupting }

func (divParser) Trigger() []byte { return []byte{':'} }

// divFence returns what a line holds between its colons, if it is a fence.
func divFence(line []byte) (inside []byte, ok bool) {
	line = bytes.TrimSpace(line)
	return bytes.Trim(line, ": \t\u00a0"), bytes.HasPrefix(line, []byte(":::"))
}

func (divParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	inside, ok := divFence(line)
	// Each open block sees each line, so depth is bounded before prune reports it.
	if !ok || len(pc.OpenedBlocks()) > maxDepth {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	p, n := parsingOf(pc), &divNode{}
	pos := segment.Start - segment.Padding + bytes.Index(line, inside)
	switch {
	case len(inside) == 0:
		p.fail(segment.Start, "this ::: closes nothing; an opening line needs attributes, as in ::: {.callout}")
		n.closed = true
		return n, parser.NoChildren
	case len(balanced(inside)) == len(inside):
		n.attributes = p.readAttributes(string(inside[1:len(inside)-1]), pos+1)
	case !bytes.ContainsAny(inside, "{}=#. \t"):
		n.attributes.classes = []string{string(inside)}
	default:
		p.fail(pos, "put the attributes in braces, alone on the line, as in ::: {when=KEY}")
	}
	p.allow(n.attributes, slices.Concat(selectionFields, formatConditions, []string{"title"})...)
	n.visibility = p.visibility(n.attributes)
	for _, s := range n.attributes.settings {
		setSelection(&n.selection, s.name, strings.FieldsFunc(s.value, func(c rune) bool { return c == ',' || c == ' ' }), s.value)
	}
	if lacksEach(n.selection) {
		p.fail(pos, lacksEachMessage)
	}
	return n, parser.HasChildren
}

func (divParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	n := node.(*divNode)
	if n.closed {
		return parser.Close
	}
	line, _ := reader.PeekLine()
	if inside, ok := divFence(line); !ok || len(inside) > 0 {
		return parser.Continue | parser.HasChildren
	}
	// The fence belongs to the innermost block that can use it.
	for _, open := range slices.Backward(pc.OpenedBlocks()) {
		if open.Node == node {
			break
		}
		div, _ := open.Node.(*divNode)
		comment, _ := open.Node.(*commentBlock)
		if div != nil && !div.closed || comment != nil && !comment.closed || open.Node.Kind() == ast.KindFencedCodeBlock {
			return parser.Continue | parser.HasChildren
		}
	}
	n.closed = true
	reader.AdvanceToEOL()
	return parser.Close
}

func (divParser) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	n, p := node.(*divNode), parsingOf(pc)
	if !n.closed {
		p.fail(n.Pos(), "this block is never closed; end it with a line of :::")
	}
	if _, end := reader.Position(); n.visibility == hidden {
		p.hide(n, p.source[min(n.Pos(), end.Start):end.Start])
	}
}

var selectionFields = []string{"each", "as", "only", "except", "when", "unless"}

// setSelection sets a field, of a div or of front matter, from whichever of
// its two readings the field takes.
func setSelection(s *quote.Selection, name string, list []string, value string) {
	switch name {
	case "each":
		s.Each = value
	case "as":
		s.As = value
	case "only":
		s.Only = list
	case "except":
		s.Except = list
	case "when":
		s.When = value
	case "unless":
		s.Unless = value
	}
}

const lacksEachMessage = "as, only and except need each, to name the dimension"

func lacksEach(s quote.Selection) bool {
	return s.Each == "" && len(s.As)+len(s.Only)+len(s.Except) > 0
}

func (n *divNode) write(w writer) { w.limit(n.visibility, n.repeat) }

func (n *divNode) repeat(w writer) {
	if w.repeats > maxRepeats || w.hopeless(n.attributes.pos) {
		return
	}
	repeats, err := n.selection.Expand(w.Ledger, w.bindings)
	if err != nil {
		w.fail(n.attributes.pos, "%v", err)
	}
	if w.repeats += len(repeats); w.repeats > maxRepeats {
		w.fail(n.attributes.pos, "blocks repeat more than %d times on this page; split it with each in the front matter", maxRepeats)
		return
	}
	for _, w.bindings = range repeats {
		n.writeOnce(w)
	}
}

func (n *divNode) writeOnce(w writer) {
	id := w.declareID(n.attributes)
	if n.caption != nil && id != "" {
		n.group(w, id)
		return
	}
	// A bare condition leaves no element, which would upset a grid around it.
	if id != "" || len(n.attributes.classes) > 0 {
		w.open("div", "id", id, "class", n.attributes.class())
		defer w.tag("</div>\n")
	}
	if n.body(w); id == "refs" {
		w.referencesPlaced = true
		w.references()
	}
}
