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

// An itemNode is a block behind one of the markers that pandoc adds to
// CommonMark: "(a)" of a lettered list, or ":" of a definition or a caption.
// What it is depends on its neighbours, so prepare settles that.
type itemNode struct {
	blockNode
	marker string
	// typed is the marker with the space after it.
	typed text.Segment
	// indent is what its later blocks need.
	indent int
}

const itemNumber = `(?:[a-zA-Z#]|[ivxlc]{2,7}|[IVXLC]{2,7})`

var (
	// A capital and a stop need two spaces, as an initial has one; "p. 3" is a page.
	letteredMarker = regexp.MustCompile(`^(\((?:\d{1,3}|` + itemNumber + `)\)|` + itemNumber + `[.)])[ \t]+\S`)
	notLettered    = regexp.MustCompile(`^(?:[A-Z]\. \S|p\. \d)`)
	captionMarker  = regexp.MustCompile(`^([Tt]able:|:|~)[ \t]*[^\s:~]`)
)

type itemParser struct{ interrupting }

func (itemParser) Trigger() []byte { return nil }

func (itemParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	start := pc.BlockOffset()
	if start < 0 || len(pc.OpenedBlocks()) > maxDepth || !bytes.ContainsAny(line[start:min(len(line), start+9)], ".):~") {
		return nil, parser.NoChildren
	}
	// open counts the lines of the paragraph that the item would cut short, which may be a table.
	open, table := 0, false
	if last := pc.LastOpenedBlock().Node; ast.IsParagraph(last) && last.Parent() == parent && last.Lines().Len() > 0 {
		open = last.Lines().Len()
		row := last.Lines().At(open - 1)
		table = open > 1 && bytes.Contains(row.Value(reader.Source()), []byte("|"))
	}
	m := letteredMarker.FindSubmatch(line[start:])
	if m != nil && (notLettered.Match(line[start:]) || open > 0 && !withinItem(parent)) {
		return nil, parser.NoChildren
	}
	if m == nil {
		m = captionMarker.FindSubmatch(line[start:])
		defines := m != nil && len(m[1]) == 1 && util.IsSpace(m[0][1])
		if m == nil || m[1][0] == '~' && !defines || open > 0 && !table && (!defines || open > 1) {
			return nil, parser.NoChildren
		}
	}
	width := len(line) - len(util.TrimLeftSpace(line[start+len(m[1]):]))
	from := segment.Start - segment.Padding
	reader.Advance(width)
	return &itemNode{marker: string(m[1]), typed: text.NewSegment(from+start, from+width), indent: min(width, start+4)}, parser.HasChildren
}

// withinItem reports whether parent is an item, in which a list needs no blank line before it.
func withinItem(parent ast.Node) bool {
	_, ours := parent.(*itemNode)
	return ours || parent.Kind() == ast.KindListItem
}

func (itemParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) {
		return parser.Continue | parser.HasChildren
	}
	pos, padding := util.IndentPosition(line, reader.LineOffset(), node.(*itemNode).indent)
	if pos < 0 {
		return parser.Close
	}
	reader.AdvanceAndSetPadding(pos, padding)
	return parser.Continue | parser.HasChildren
}

// settleItems makes lists, captions and definitions of the items among a node's children.
func (p parsing) settleItems(parent ast.Node) {
	switch parent.(type) {
	case *letteredList, *definitionList:
		return
	}
	for c := range children(parent) {
		switch n, _ := c.(*itemNode); {
		case n == nil:
		case letteredMarker.MatchString(n.marker + " x"):
			joinLettered(n)
		case !p.takeCaption(n) && !joinDefinition(n):
			p.settleItems(n)
			n.unwrap()
		}
	}
}

// unwrap makes plain text of an item that turned out to be none.
func (n *itemNode) unwrap() {
	if first, ok := n.FirstChild().(*ast.Paragraph); ok {
		first.InsertBefore(first, first.FirstChild(), ast.NewTextSegment(n.typed))
	}
	for n.HasChildren() {
		n.Parent().InsertBefore(n.Parent(), n, n.FirstChild())
	}
	n.Parent().RemoveChild(n.Parent(), n)
}

// item writes the blocks of a list's item or a definition. In a tight list a
// paragraph has no space around it.
func (w writer) item(n ast.Node, marker string, tight bool) {
	w.indent(marker, strings.Repeat(" ", len(marker)), w.withheld(func() {
		for c := range children(n) {
			if tight && ast.IsParagraph(c) {
				w.paragraph(c, "span")
			} else {
				w.write(c)
			}
		}
	}))
}

// spaced reports whether a blank line stands between the blocks of an item.
func spaced(item ast.Node) bool {
	for c := range children(item) {
		if c != item.FirstChild() && c.HasBlankPreviousLines() {
			return true
		}
	}
	return false
}
