package manuscript

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A mathNode is $TeX$ or $$TeX$$. The page holds the TeX itself, which the
// site's script typesets.
type mathNode struct {
	inlineNode
	tex     string
	display bool
	// literal is set if it states a number that the front matter declares.
	literal bool
}

var (
	doubleDollar = []byte("$$")
	// texComment matches an author's note in a formula, which must not be published.
	texComment    = regexp.MustCompile(`(?m)^[ \t]*%.*\n?|^((?:[^\\%\n]|\\.)*)%.*`)
	bookdownLabel = regexp.MustCompile(`\(\\#eq:([\w-]+)\)`)
)

func parseMath(in inline) ast.Node {
	const longestInline, longestDisplay = 1000, 10_000
	if bytes.HasPrefix(in.line, doubleDollar) {
		tex, _, closed := bytes.Cut(ahead(in.block, longestDisplay)[2:], doubleDollar)
		if !closed {
			return in.refuse(2, `this $$ is never closed; end it with $$ before any blank line, or write \$\$`)
		}
		if label := bookdownLabel.FindSubmatch(tex); label != nil {
			in.fail(in.pos, "take %s out of this formula, and write {#eq-%s} after its closing $$", label[0], label[1])
		}
		return in.take(len(tex)+4, &mathNode{tex: in.unbarred(bytes.TrimSpace(texComment.ReplaceAll(tex, []byte("$1")))), display: true})
	}
	rest := ahead(in.block, longestInline)
	end := closingDollar(rest)
	if end < 0 {
		return nil
	}
	return in.take(end+1, &mathNode{tex: strings.ReplaceAll(in.unbarred(rest[1:end]), "\n", " ")})
}

// unbarred takes the escape from a bar in a table's maths, as goldmark does in its code.
func (in inline) unbarred(tex []byte) string {
	if in.parent.Kind() == gfm.KindTableCell {
		return strings.ReplaceAll(string(tex), `\|`, "|")
	}
	return string(tex)
}

// closingDollar applies pandoc's rule, by which "$5 or $6" is not maths: no
// space stands inside either dollar sign, and no digit follows the second.
func closingDollar(b []byte) int {
	if len(b) < 2 || util.IsSpace(b[1]) {
		return -1
	}
	for i := 1; i < len(b); i++ {
		switch b[i] {
		case '\\':
			i++
		case '`': // code binds more tightly
			return -1
		case '$':
			after := b[i+1:]
			prices := bytes.HasPrefix(b, []byte("${{")) && bytes.HasPrefix(after, []byte("{{"))
			if prices || util.IsSpace(b[i-1]) || len(after) > 0 && util.IsNumeric(after[0]) {
				return -1
			}
			return i
		}
	}
	return -1
}

func (n *mathNode) write(w writer) {
	if n.tex == "" {
		return
	}
	w.page.HasMath = true
	if n.literal {
		w.page.Literals = append(w.page.Literals, n.tex)
	}
	tex := html.EscapeString(n.tex)
	w.wholePlain(strings.Join(strings.Fields(n.tex), " "))
	if !n.display {
		w.markup(`<span class="math">`+tex+"</span>", "$"+n.tex+"$")
		return
	}
	a := w.attributes[n]
	id, number, exported := w.declareID(a), "", n.tex
	if strings.HasPrefix(id, "eq-") {
		number = w.number(id, "Equation")
		exported += ` \qquad (` + number + ")" // Word has no other place for it
	}
	w.open("span", "class", a.class("equation"), "id", id)
	w.markup(`<span class="math display">`+tex+"</span>", "$$"+exported+"$$")
	if number != "" {
		w.tag(`<span class="equation-number">(`, number, ")</span>")
	}
	w.tag("</span>")
}

// A mathBlock is a paragraph that opens with a display equation of several
// lines, in which a leading + or - must not start a list.
type mathBlock struct {
	blockNode
	closed bool
}

type mathBlockParser struct{ interrupting }

func (mathBlockParser) Trigger() []byte { return []byte{'$'} }

func (mathBlockParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if !bytes.HasPrefix(bytes.TrimSpace(line), doubleDollar) || bytes.Count(line, doubleDollar) > 1 {
		return nil, parser.NoChildren
	}
	// The line may close an equation that the open paragraph began.
	if open := pc.LastOpenedBlock().Node; ast.IsParagraph(open) && bytes.Count(open.Lines().Value(reader.Source()), doubleDollar)%2 == 1 {
		return nil, parser.NoChildren
	}
	n := &mathBlock{}
	n.Lines().Append(segment.TrimLeftSpace(reader.Source()))
	reader.AdvanceToEOL()
	return n, parser.NoChildren
}

func (mathBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	n := node.(*mathBlock)
	line, segment := reader.PeekLine()
	if n.closed || util.IsBlank(line) {
		return parser.Close
	}
	n.closed = bytes.Contains(line, doubleDollar)
	n.Lines().Append(segment.TrimLeftSpace(reader.Source()))
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (mathBlockParser) Close(node ast.Node, reader text.Reader, _ parser.Context) {
	lines := node.Lines()
	last := lines.At(lines.Len() - 1)
	lines.Set(lines.Len()-1, last.TrimRightSpace(reader.Source()))
}
