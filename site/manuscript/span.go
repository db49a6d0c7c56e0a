package manuscript

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A spanNode is [words]{attributes}.
type spanNode struct {
	inlineNode
	attributes attributes
}

func (n *spanNode) literal() bool { return slices.Contains(n.attributes.classes, literalClass) }

// parseSpan starts at a closing bracket, since only there can a span or an
// inline footnote be told from a link. Goldmark's link parser has already
// paired the brackets, minding code, maths and escapes.
func parseSpan(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if !pc.IsInLinkLabel() {
		return nil
	}
	opener := parent.LastChild()
	for opener != nil && opener.Kind().String() != "LinkLabelState" {
		opener = opener.PreviousSibling()
	}
	if opener == nil {
		return nil
	}
	p := parsingOf(pc)
	line, segment := block.PeekLine()
	if bytes.HasPrefix(line, []byte("]{")) && !bytes.HasPrefix(line, []byte("]{{")) {
		n := &spanNode{}
		closeBracket(n, opener, "[", block, pc)
		list := braced(block)
		if list == nil {
			p.fail(segment.Start+1, "this { is never closed; end the attributes with }")
			return n
		}
		block.Advance(len(list))
		n.attributes = p.readAttributes(string(list[1:len(list)-1]), segment.Start+2)
		p.allow(n.attributes, "claim")
		return n
	}
	if before := p.source[:opener.Pos()+1]; bytes.HasSuffix(before, []byte("^[")) && !bytes.HasSuffix(before, []byte(`\^[`)) {
		n := &inlineNote{}
		closeBracket(n, opener, "^[", block, pc)
		return n
	}
	return nil
}

// closeBracket moves all that follows opener into n, and consumes the closing
// bracket and the opening mark.
func closeBracket(n, opener ast.Node, mark string, block text.Reader, pc parser.Context) {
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

func (n *spanNode) resolve(s scope) piece {
	id, inner := s.declareID(n.attributes), s.children(n)
	if n.literal() {
		s.page.Literals = append(s.page.Literals, s.write(inner).words())
	}
	if claim := n.attributes.get("claim"); claim.name != "" {
		return s.claim(n, id, claim, inner)
	}
	return func(w *writer) {
		w.open("span", "id", id, "class", n.attributes.class())
		inner(w)
		w.tag("</span>")
	}
}
