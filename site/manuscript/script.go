package manuscript

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A scriptNode is a subscript or a superscript: H~2~O, m^2^, or the same in HTML.
type scriptNode struct {
	inlineNode
	tag string
}

// scriptMarks pairs the marks of the tag that it names.
type scriptMarks string

func (scriptMarks) IsDelimiter(c byte) bool { return c == '^' || c == '~' }

func (scriptMarks) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Processor == closer.Processor
}

func (tag scriptMarks) OnMatch(int) ast.Node { return &scriptNode{tag: string(tag)} }

// parseScriptMark follows pandoc: the marks enclose no space, so that a tilde
// may still mean "about".
func parseScriptMark(in inline) ast.Node {
	tag := scriptMarks("sup")
	if in.line[0] == '~' {
		tag = "sub"
	}
	closes := in.scriptEnds[in.pos]
	if !closes {
		end := closingMark(in.line)
		if end < 2 {
			return nil
		}
		in.scriptEnds[in.pos+end] = true
	}
	mark := parser.NewDelimiter(!closes, closes, 1, in.line[0], tag)
	mark.Segment = text.NewSegment(in.pos, in.pos+1)
	in.pc.PushDelimiter(mark)
	return in.take(1, mark)
}

// closingMark returns the place of the partner of the mark that starts line, or -1.
func closingMark(line []byte) int {
	const longest = 200
	if bytes.HasPrefix(line, []byte("^[")) { // a footnote
		return -1
	}
	line = line[:min(len(line), longest)]
	for i := 1; i < len(line) && !util.IsSpace(line[i]); i++ {
		switch c := line[i]; {
		case c == '\\', c == '[' && bytes.HasPrefix(line[i:], []byte("[^")):
			i++
		case c == '{':
			i += max(0, len(balanced(line[i:]))-1)
		case c == line[0]:
			return i
		}
	}
	return -1
}

func (n *scriptNode) write(w writer) {
	mark := map[string]string{"sup": "^", "sub": "~"}[n.tag]
	w.markup("<"+n.tag+">", mark)
	w.markup("</"+n.tag+">", strings.ReplaceAll(string(w.exported(n)), " ", `\ `)+mark)
}
