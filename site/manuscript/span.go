package manuscript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/driftpress/driftpress/site/internal/english"
)

// A spanNode is [words]{attributes}.
type spanNode struct {
	inlineNode
	attributes attributes
	visibility visibility
}

// literalClass marks a number that the author declares as typed.
const literalClass = "literal"

// declared returns text as if it had been written [text]{.literal}.
func declared(text string) *spanNode {
	span := &spanNode{attributes: attributes{classes: []string{literalClass}}}
	span.AppendChild(span, &textNode{text: text})
	return span
}

// exempt reports whether the span accounts for the numbers typed in it.
func (n *spanNode) exempt() bool {
	return n.attributes.has(literalClass) || n.attributes.get("cite").name != ""
}

// parseSpan starts at a closing bracket, since only there can a span, an
// inline footnote or a group of citations be told from a link. Goldmark's link parser has already
// paired the brackets, minding code, maths and escapes.
func parseSpan(in inline) ast.Node {
	if !in.pc.IsInLinkLabel() {
		return nil
	}
	opener := in.parent.LastChild()
	for opener != nil && opener.Kind().String() != "LinkLabelState" {
		opener = opener.PreviousSibling()
	}
	if opener == nil {
		return nil
	}
	if bytes.HasPrefix(in.line, []byte("]{")) && !bytes.HasPrefix(in.line, []byte("]{{")) {
		n := &spanNode{}
		in.closeBracket(n, opener, "[")
		list := braced(in.block)
		if list == nil {
			in.fail(in.pos+1, "this { is never closed; end the attributes with }")
			return n
		}
		in.block.Advance(len(list))
		n.attributes = in.readAttributes(string(list[1:len(list)-1]), in.pos+2)
		in.allow(n.attributes, append([]string{"claim", "cite"}, formatConditions...)...)
		if n.visibility = in.visibility(n.attributes); n.visibility == hidden {
			n.RemoveChildren(n)
		}
		return n
	}
	if before := in.source[:opener.Pos()+1]; bytes.HasSuffix(before, []byte("^[")) && !bytes.HasSuffix(before, []byte(`\^[`)) &&
		!in.scriptEnds[opener.Pos()-1] {
		n := &inlineNote{}
		in.closeBracket(n, opener, "^[")
		return n
	}
	if bytes.HasPrefix(in.line, []byte("](")) {
		return nil
	}
	return in.closeCitations(opener)
}

// closeBracket moves all that follows opener into n, and consumes the closing
// bracket and the opening mark.
func (in inline) closeBracket(n, opener ast.Node, mark string) {
	block, pc := in.block, in.pc
	var outside ast.Node // the last emphasis mark before the bracket
	for d := pc.LastDelimiter(); d != nil && outside == nil; d = d.PreviousDelimiter {
		if d.Segment.Start < opener.Pos() {
			outside = d
		}
	}
	parser.ProcessDelimiters(outside, pc)
	parent := opener.Parent()
	parent.InsertAfter(parent, opener, n)
	adopt(n, nil)
	parent.RemoveChild(parent, n)
	n.SetPos(opener.Pos())

	// Finding no link, the link parser forgets the bracket and leaves it as text.
	number, position := block.Position()
	parser.NewLinkParser().Parse(parent, bracketOnly{block}, noReferences{pc})
	block.SetPosition(number, position)
	block.Advance(1)
	if t, ok := parent.LastChild().(*ast.Text); ok {
		t.Segment.Stop = max(t.Segment.Start, t.Segment.Stop-len(mark))
	}
}

// bracketOnly and noReferences hide from the link parser all that makes a link.
type (
	bracketOnly  struct{ text.Reader }
	noReferences struct{ parser.Context }
)

func (bracketOnly) Peek() byte                                 { return ' ' }
func (noReferences) Reference(string) (parser.Reference, bool) { return nil, false }

func (n *spanNode) write(w writer) { w.limit(n.visibility, n.show) }

func (n *spanNode) show(w writer) {
	id := w.declareID(n.attributes)
	claim, source := n.attributes.get("claim"), n.attributes.get("cite")
	if source.name != "" && claim.name != "" {
		w.fail(claim.pos, "a span is a claim or a number from the literature, not both; put one inside the other")
	}
	if source.name != "" {
		w.literature(n, id, source)
		return
	}
	if start := len(w.plain); n.attributes.has(literalClass) {
		defer func() {
			w.page.Literals = append(w.page.Literals, strings.TrimSpace(string(w.plain[min(start, len(w.plain)):])))
		}()
	}
	if claim.name != "" {
		w.claim(n, id, claim)
		return
	}
	// Pandoc gives these classes their look in every format.
	opening, closing := "", ""
	if i := slices.IndexFunc(n.attributes.classes, func(class string) bool { return typefaces[class] }); i >= 0 {
		opening, closing = "[", "]{."+n.attributes.classes[i]+"}"
	}
	w.open("span", "id", id, "class", n.attributes.class())
	w.markup("", opening)
	w.children(n)
	w.markup("</span>", closing)
}

var typefaces = english.Set("smallcaps underline mark")
