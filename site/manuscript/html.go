package manuscript

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	commentStart, commentEnd = []byte("<!--"), []byte("-->")
	referencesTag            = regexp.MustCompile(`^<div id=["']?refs\b`)
	allowedTag               = regexp.MustCompile(`(?i)^<(?:(/?su[bp])|(br) ?/?)>$`)
)

const unclosedComment = "this comment is never closed; end it with -->, and start it on a line of its own if it holds a blank line"

// foldTags turns the raw HTML among a node's children into nodes of our own.
// Any other HTML could carry a script, or a number that no check sees.
func (p parsing) foldTags(parent ast.Node) {
	var open []*scriptNode
	for c := range children(parent) {
		raw, ok := c.(*ast.RawHTML)
		if !ok {
			continue
		}
		source := raw.Segments.Value(p.source)
		name := ""
		if m := allowedTag.FindSubmatch(source); m != nil {
			name = strings.ToLower(string(m[1]) + string(m[2]))
		}
		switch {
		case bytes.HasPrefix(source, commentStart):
		case name == "br":
			parent.InsertBefore(parent, c, &breakNode{})
		case (name == "sub" || name == "sup") && len(open) < maxDepth:
			n := &scriptNode{tag: name}
			n.SetPos(c.Pos())
			parent.InsertBefore(parent, c, n)
			open = append(open, n)
		case len(open) > 0 && name == "/"+open[len(open)-1].tag:
			adopt(open[len(open)-1], c)
			open = open[:len(open)-1]
		case name != "":
			p.fail(c.Pos(), "<%s> has no partner", name)
		case referencesTag.Match(source):
			p.fail(c.Pos(), "to place the references, write a line of ::: {#refs} and a line of :::")
		default:
			p.fail(c.Pos(), `raw HTML is not allowed, but for <sub>, <sup>, <br> and comments; use Markdown, a [span]{.class} or a ::: block, or write \< for a plain bracket`)
		}
		parent.RemoveChild(parent, c)
	}
	for _, n := range open {
		p.fail(n.Pos(), "<%s> is never closed; end it with </%[1]s>", n.tag)
	}
}

// parseOpenComment runs after goldmark has found no whole comment. Taken as
// text, the author's private note would be published.
func parseOpenComment(in inline) ast.Node {
	in.fail(in.pos, unclosedComment)
	return nil
}

// A commentBlock starts a line, and may hold blank lines.
type commentBlock struct {
	blockNode
	closed bool
}

// write parts the lists on either side, as in pandoc.
func (*commentBlock) write(w writer) { w.lastList.parted = true }

type commentParser struct{ interrupting }

func (commentParser) Trigger() []byte { return []byte{'<'} }

func (commentParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	_, after, closed := bytes.Cut(line, commentEnd)
	if !bytes.HasPrefix(bytes.TrimSpace(line), commentStart) || !util.IsBlank(after) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &commentBlock{closed: closed}, parser.NoChildren
}

func (commentParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	n := node.(*commentBlock)
	if n.closed {
		return parser.Close
	}
	line, _ := reader.PeekLine()
	end := bytes.Index(line, commentEnd)
	if end < 0 {
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	}
	n.closed = true
	reader.Advance(len(line) - len(bytes.TrimLeft(line[end+len(commentEnd):], " \t")))
	return parser.Close
}

func (commentParser) Close(node ast.Node, _ text.Reader, pc parser.Context) {
	if !node.(*commentBlock).closed {
		parsingOf(pc).fail(node.Pos(), unclosedComment)
	}
}
