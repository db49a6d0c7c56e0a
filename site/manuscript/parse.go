package manuscript

import (
	"bytes"
	"iter"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Of the parsers that one character triggers, the lowest priority goes first.
var (
	inlineParsers = parser.WithInlineParsers(append(parser.DefaultInlineParsers(),
		on("{{<", parseShortcode, 5),
		on("{=", parseRawFormat, 5),
		on("`r", parseInlineCode, 5),
		on("`{", parseInlineCode, 5),
		on(`\`, parseTeX, 5),
		on(`\`, parseLastBreak, 6),
		on("[", parseCheckbox, 6),
		on("{{", parseValue, 10),
		on("{", parseAttributeList, 20),
		on("$", parseMath, 30),
		on("![^", parseExclamation, 35),
		on("[^", parseNoteReference, 40),
		on("@", parseCitation, 60),
		on("-@", parseCitation, 60),
		on("]", parseSpan, 70),
		on("<!--", parseOpenComment, 450),
		on("~~", parseStrikethrough, 500),
		on("~", parseScriptMark, 510),
		on("^", parseScriptMark, 510),
		util.Prioritized(extension.NewLinkifyParser(), 999),
	)...)

	// blockSyntax has no HTML blocks: their tags reach the inline parser, which
	// is the one place that judges HTML.
	blockSyntax = parser.NewParser(inlineParsers,
		parser.WithBlockParsers(
			util.Prioritized(foreignParser{}, 50),
			util.Prioritized(headingParser{parser.NewSetextHeadingParser()}, 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(listParser{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(headingParser{parser.NewATXHeadingParser()}, 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(divParser{}, 850),
			util.Prioritized(mathBlockParser{}, 860),
			util.Prioritized(commentParser{}, 870),
			util.Prioritized(noteParser{extension.NewFootnoteBlockParser()}, 900),
			util.Prioritized(itemParser{}, 950),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(),
			util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)))

	// lineSyntax reads titles and captions, in which a leading # or - is text.
	lineSyntax = parser.NewParser(inlineParsers,
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1000)))
)

// A fragment is a stretch of Markdown with its tree: the body, or a field of
// YAML such as a title or a caption.
type fragment struct {
	source []byte
	// at turns an offset in source into one in the file.
	at         func(int) int
	tree       ast.Node
	attributes map[ast.Node]attributes
	captions   map[ast.Node]ast.Node
	// scriptEnds holds the places of the marks that close a sub- or superscript.
	scriptEnds map[int]bool
}

// parsing is the state of one fragment while it is read.
type parsing struct {
	*fragment
	document *Document
}

var parsingKey = parser.NewContextKey()

func parsingOf(pc parser.Context) parsing { return pc.Get(parsingKey).(parsing) }

func (p parsing) fail(pos int, format string, args ...any) {
	p.document.report.Fail(p.at(pos), format, args...)
}

func (d *Document) parse(syntax parser.Parser, source []byte, at func(int) int) *fragment {
	p := parsing{&fragment{
		source: source, at: at,
		attributes: map[ast.Node]attributes{}, captions: map[ast.Node]ast.Node{}, scriptEnds: map[int]bool{},
	}, d}
	if !p.soundBrackets() {
		source = nil
	}
	pc := &headingLinks{Context: parser.NewContext(), byTitle: map[string]parser.Reference{}}
	pc.Set(parsingKey, p)
	p.tree = syntax.Parse(text.NewReader(source), parser.WithContext(pc))
	p.prune(p.tree, 0)
	p.prepare(p.tree)
	return p.fragment
}

// soundBrackets reports whether no paragraph has too many brackets open, or
// pairs of them too deep. The work of each grows with the count of those around it.
func (p parsing) soundBrackets() bool {
	var open []int // for each, the depth of the pairs within it
	for i, c := range p.source {
		switch last := len(open) - 1; {
		case c == '[' && len(open) == maxBrackets:
			p.fail(i, "more than %d brackets are open here; close them", maxBrackets)
			return false
		case c == '[':
			open = append(open, 0)
		case last < 0:
		case c == ']' && open[last] == maxDepth:
			p.fail(i, nestedTooDeep, maxDepth)
			return false
		case c == ']':
			if last > 0 {
				open[last-1] = max(open[last-1], open[last]+1)
			}
			open = open[:last]
		case c == '\n' && p.source[i-1] == '\n':
			open = open[:0]
		}
	}
	return true
}

const nestedTooDeep = "this is nested more than %d deep; flatten it"

// A field is a string of YAML, and the way from its bytes to the file's.
type field struct {
	value string
	at    func(int) int
}

// field returns an attribute's value as a field.
func (p parsing) field(s setting) field {
	return field{s.value, func(i int) int { return p.at(min(s.valuePos+i, len(p.source))) }}
}

// parseLine reads a field of YAML as one paragraph.
func (d *Document) parseLine(field field) *fragment {
	source := bytes.TrimLeft(bytes.ReplaceAll([]byte(field.value), []byte("\n"), []byte(" ")), " \t")
	if len(source) == 0 {
		return nil
	}
	skipped := len(field.value) - len(source)
	return d.parse(lineSyntax, source, func(i int) int { return field.at(skipped + i) })
}

// prune cuts the tree off at maxDepth.
func (p parsing) prune(n ast.Node, depth int) {
	if depth == maxDepth {
		p.fail(n.Pos(), nestedTooDeep, maxDepth)
		n.RemoveChildren(n)
	}
	for c := range children(n) {
		p.prune(c, depth+1)
	}
}

// prepare does for each block what needs its whole tree but no ledger. It also
// visits blocks that a condition will leave out, so that their faults do not
// wait for the day when the data change.
func (p parsing) prepare(n ast.Node) {
	p.settleItems(n)
	p.prepareBlock(n)
	if first := n.FirstChild(); first != nil && first.Type() == ast.TypeInline {
		p.prepareInline(n)
		p.prepareText(n)
		return
	}
	for c := range children(n) {
		p.prepare(c)
	}
}

func (p parsing) prepareBlock(n ast.Node) {
	switch n := n.(type) {
	case *ast.Heading:
		p.document.demoted = p.document.demoted || n.Level == 1
		p.refusePart(n)
	case *ast.Paragraph:
		p.refuseBars(n)
		p.refuseStrayChunks(n)
	case *ast.TextBlock, *ast.CodeBlock:
		p.refuseStrayChunks(n)
	case *divNode:
		p.prepareDiv(n)
	case *ast.FencedCodeBlock:
		if p.prepareExhibit(n); n.Parent() != nil {
			p.refuseChunk(n)
		}
	case *gfm.Table:
		p.prepareTable(n)
	case *gfm.Footnote:
		p.defineNote(n)
	}
}

func (p parsing) prepareInline(parent ast.Node) {
	p.foldTags(parent)
	for c := range children(parent) {
		if list, ok := c.(*attributeNode); ok {
			p.attach(list)
		} else {
			p.prepareInline(c)
		}
	}
}

// One kind serves all of this package's nodes, since nothing dispatches on it.
var nodeKind = ast.NewNodeKind("Manuscript")

type inlineNode struct{ ast.BaseInline }

func (*inlineNode) Kind() ast.NodeKind              { return nodeKind }
func (n *inlineNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

type blockNode struct{ ast.BaseBlock }

func (*blockNode) Kind() ast.NodeKind              { return nodeKind }
func (n *blockNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// An inline is a place in running text at which a parser may read.
type inline struct {
	parsing
	parent ast.Node
	block  text.Reader
	pc     parser.Context
	// line is the rest of the line, which starts at pos.
	line []byte
	pos  int
}

// An inlineParser is called where its prefix stands. It returns nil to let the next try.
type inlineParser struct {
	prefix []byte
	parse  func(inline) ast.Node
}

func on(prefix string, parse func(inline) ast.Node, priority int) util.PrioritizedValue {
	return util.Prioritized(inlineParser{[]byte(prefix), parse}, priority)
}

func (p inlineParser) Trigger() []byte { return p.prefix[:1] }

func (p inlineParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if !bytes.HasPrefix(line, p.prefix) {
		return nil
	}
	return p.parse(inline{parsingOf(pc), parent, block, pc, line, segment.Start})
}

// take passes over the bytes that n is read from.
func (in inline) take(length int, n ast.Node) ast.Node {
	in.block.Advance(length)
	return n
}

// A refusedNode stands for syntax whose fault is already reported.
type refusedNode struct{ inlineNode }

// refuse reports a fault here, and passes over its bytes.
func (in inline) refuse(length int, format string, args ...any) ast.Node {
	in.fail(in.pos, format, args...)
	return in.take(length, &refusedNode{})
}

// interrupting holds what this package's block parsers have in common.
type interrupting struct{}

func (interrupting) CanInterruptParagraph() bool                 { return true }
func (interrupting) CanAcceptIndentedLine() bool                 { return false }
func (interrupting) Close(ast.Node, text.Reader, parser.Context) {}

// ahead returns up to limit bytes of the rest of a block, without moving, so
// that a construct may wrap onto the next line.
func ahead(block text.Reader, limit int) []byte {
	number, position := block.Position()
	defer block.SetPosition(number, position)
	rest, _ := block.PeekLine()
	for rest = slices.Clip(rest); len(rest) < limit; {
		block.AdvanceLine()
		line, _ := block.PeekLine()
		if line == nil {
			break
		}
		rest = append(rest, line[:min(len(line), limit)]...)
	}
	return rest[:min(len(rest), limit)]
}

// braced returns the text from the brace at the reader up to its partner, or
// nil if there is none within reach.
func braced(block text.Reader) []byte {
	const reach = 400
	line, _ := block.PeekLine()
	if found := balanced(line[:min(len(line), reach)]); found != nil {
		return found
	}
	return balanced(ahead(block, reach))
}

// balanced returns the start of b, from its opening brace to the partner.
func balanced(b []byte) []byte {
	depth := 0
	for i, c := range b {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth <= 0 {
			if i == 0 {
				return nil
			}
			return b[:i+1]
		}
	}
	return nil
}

// adopt moves the siblings that follow n, up to but not including end, into n.
func adopt(n, end ast.Node) {
	for c := n.NextSibling(); c != nil && c != end; c = n.NextSibling() {
		n.AppendChild(n, c)
	}
}

// children yields a node's children, each of which may be moved or removed in its turn.
func children(parent ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		var next ast.Node
		for c := parent.FirstChild(); c != nil; c = next {
			if next = c.NextSibling(); !yield(c) {
				return
			}
		}
	}
}
