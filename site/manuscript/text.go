package manuscript

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/driftpress/driftpress/site/internal/english"
	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// A textNode is typed prose as it prints: escapes and entities are read, and
// the punctuation is typographic.
type textNode struct {
	inlineNode
	text string
}

func (n *textNode) write(w writer) { w.text(n.text) }

// prose is all the text of one block, which the typed-number check reads
// across emphasis and links.
type prose struct {
	parsing
	text []byte
	// offsets holds the position in the source of each byte of text.
	offsets []int32
	// exempt are the declared literals.
	exempt []english.Stretch
}

// prepareText replaces a block's text nodes with textNodes, and checks them.
func (p parsing) prepareText(block ast.Node) {
	size := 0
	if block.Type() == ast.TypeBlock && block.Lines().Len() > 0 {
		size = block.Lines().At(block.Lines().Len()-1).Stop - block.Lines().At(0).Start
	}
	all := &prose{parsing: p, text: make([]byte, 0, size), offsets: make([]int32, 0, size)}
	all.gather(block)
	all.check()
}

func (p *prose) check() {
	for _, typed := range english.TypedNumbers(string(p.text), p.exempt) {
		p.fail(int(p.offsets[typed.Offset]),
			"%q is typed, not traced; quote it from the ledger with {{ key }}, cite its source as [%[1]s]{cite=KEY}, or declare it as [%[1]s]{.literal}", typed.Text)
	}
}

func (p *prose) add(s string, pos int) {
	p.text = append(p.text, s...)
	for range len(s) {
		p.offsets = append(p.offsets, int32(pos))
	}
}

func (p *prose) gather(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n2 := n.(type) {
		case *ast.Text:
			n = p.merge(n2)
		case *breakNode:
			p.add(" ", n.Pos())
		case *spanNode:
			start := len(p.text)
			p.gather(n)
			if n2.exempt() {
				p.exempt = append(p.exempt, english.Stretch{Start: start, End: len(p.text)})
			}
		case *inlineNote:
			p.prepareText(n)
		case *noteReference:
		case *citationNode:
			p.prepareAffixes(n2)
			p.add(english.Opaque, n.Pos())
		case *scriptNode:
			p.gatherScript(n2)
		case *mathNode:
			p.gatherMath(n2)
		case *ast.CodeSpan, *ast.AutoLink, *valueNode, *refusedNode:
			p.add(english.Opaque, n.Pos())
		default:
			p.gather(n)
		}
	}
}

// gatherScript takes a short script for part of a name or a unit, as in PM~2.5~
// and year^-1^, or for the mark of a note. One on a number is part of the number.
func (p *prose) gatherScript(n *scriptNode) {
	const longest = 6
	start := len(p.text)
	before, _ := utf8.DecodeLastRune(p.text)
	if unicode.IsDigit(before) {
		p.add("^", n.Pos())
	}
	p.gather(n)
	script := p.text[start:]
	if len(script) <= longest && !unicode.IsDigit(before) && (unicode.IsLetter(before) || !bytes.ContainsAny(script, ".%")) {
		p.exempt = append(p.exempt, english.Stretch{Start: start, End: len(p.text)})
	}
}

func (p *prose) gatherMath(n *mathNode) {
	p.add(english.Opaque, n.Pos())
	for parent := n.Parent(); parent != nil; parent = parent.Parent() {
		if span, ok := parent.(*spanNode); ok && span.exempt() {
			return
		}
	}
	if n.display || !english.StatesResult(n.tex) {
		return
	}
	if n.literal = len(english.FindLiterals(strings.ReplaceAll(n.tex, `\%`, "%"), p.document.front.literals)) > 0; !n.literal {
		p.fail(n.Pos(), "$%s$ is typed, not traced; quote its number from the ledger with {{ key }}, outside the dollar signs, "+
			"or declare it as [$%[1]s$]{.literal}", n.tex)
	}
}

// merge replaces the run of goldmark's text nodes that starts at first, and
// returns the last node that it puts in their place.
func (p *prose) merge(first *ast.Text) ast.Node {
	parent, start := first.Parent(), len(p.text)
	last := &textNode{}
	parent.InsertBefore(parent, first, last)
	broken := false
	for n, ok := first, true; ok && !broken; n, ok = last.NextSibling().(*ast.Text) {
		// Goldmark may divide a line anywhere, even within an escape.
		for !n.SoftLineBreak() && !n.HardLineBreak() && n.Merge(n.NextSibling(), p.source) {
			parent.RemoveChild(parent, n.NextSibling())
		}
		p.decode(n.Segment.Start, n.Segment.Stop)
		if broken = n.HardLineBreak(); n.SoftLineBreak() {
			p.add(" ", n.Segment.Stop)
		}
		parent.RemoveChild(parent, n)
	}
	run := string(p.text[start:])
	done := 0
	for _, literal := range english.FindLiterals(run, p.document.front.literals) {
		parent.InsertBefore(parent, last, &textNode{text: run[done:literal.Start]})
		parent.InsertBefore(parent, last, declared(run[literal.Start:literal.End]))
		p.exempt = append(p.exempt, english.Stretch{Start: start + literal.Start, End: start + literal.End})
		done = literal.End
	}
	last.text = run[done:]
	if broken {
		parent.InsertAfter(parent, last, &breakNode{})
	}
	return last
}

var entity = regexp.MustCompile(`^&#?\w{1,32};`)

// decode adds part of the source as it prints.
func (p *prose) decode(start, stop int) {
	for i := start; i < stop; {
		rest := p.source[i:stop]
		printed, length := "", 1
		switch c := rest[0]; {
		case c == '\\' && len(rest) > 1 && util.IsPunct(rest[1]):
			printed, length = string(rest[1]), 2
		case c == '\\' && len(rest) > 1 && rest[1] == ' ':
			printed, length = "\u00a0", 2
		case c == '&' && entity.Match(rest):
			name := entity.Find(rest)
			printed, length = html.UnescapeString(string(name)), len(name)
		case c == '-' && bytes.HasPrefix(rest, []byte("--")), c == '.' && bytes.HasPrefix(rest, []byte("...")):
			if length = 2; len(rest) > 2 && rest[2] == c {
				length = 3
			}
			printed = pandoc.Typographic.Replace(string(rest[:length]))
		case c == '"':
			printed = p.quotationMark("“", "”")
		case c == '\'' && len(rest) > 3 && string(rest[2:4]) == "0s": // the '90s
			printed = "’"
		case c == '\'':
			printed = p.quotationMark("‘", "’")
		default:
			p.text, p.offsets = append(p.text, c), append(p.offsets, int32(i))
		}
		p.add(printed, i)
		i += length
	}
}

// quotationMark chooses by what prints before the mark. Goldmark's typographer
// goes by the source, and so misreads the braces of a value.
func (p *prose) quotationMark(opening, closing string) string {
	before, size := utf8.DecodeLastRune(p.text)
	if size == 0 || unicode.IsSpace(before) || strings.ContainsRune("([{“‘—–/=", before) {
		return opening
	}
	return closing
}

type breakNode struct{ inlineNode }

// parseLastBreak reads a backslash that ends a paragraph, which keeps an image
// from being a figure. Goldmark knows only those between lines.
func parseLastBreak(in inline) ast.Node {
	if len(in.line) > 1 || !ast.IsParagraph(in.parent) || !bytes.HasPrefix(in.source[in.pos:], []byte(pandoc.LineBreak)) {
		return nil
	}
	return in.take(1, &breakNode{})
}

func (*breakNode) write(w writer) {
	w.markup("<br>", pandoc.LineBreak)
	w.plain = append(w.plain, ' ')
}
