package manuscript

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/driftpress/driftpress/site/internal/exhibit"
	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// A captionNode is the line ": Caption {#tbl-x}" beside a Markdown table, which
// the table writes.
type captionNode struct{ blockNode }

func (p parsing) prepareTable(n *gfm.Table) {
	for row := range children(n) {
		if last := row.LastChild(); last != nil && last.Lines().Len() > 0 {
			end := last.Lines().At(0).Stop
			if rest, _, _ := bytes.Cut(p.source[end:], []byte("\n")); len(bytes.Trim(rest, " \t|")) > 0 {
				p.fail(end+bytes.IndexByte(rest, '|'), `this row has more cells than the table has columns; write \| for a bar within a cell`)
			}
		}
	}
}

// takeCaption makes an item the caption of the table before it, or else after it.
func (p parsing) takeCaption(n *itemNode) bool {
	for _, table := range []ast.Node{n.PreviousSibling(), n.NextSibling()} {
		if _, ok := table.(*gfm.Table); ok && p.captions[table] == nil && n.marker != "~" && n.ChildCount() == 1 && ast.IsParagraph(n.FirstChild()) {
			caption := &captionNode{}
			for text := n.FirstChild(); text.HasChildren(); {
				caption.AppendChild(caption, text.FirstChild())
			}
			n.Parent().ReplaceChild(n.Parent(), n, caption)
			p.captions[table] = caption
			return true
		}
	}
	return false
}

// pipeRule matches the line under a table's head.
var pipeRule = regexp.MustCompile(`(?m)^[ :]*(?:\|[ :]*-[-:|+ ]*|-+[ :]*\|[-:|+ ]*)$`)

// refuseBars reports a paragraph that was meant as a table or a line block.
func (p parsing) refuseBars(n *ast.Paragraph) {
	source := n.Lines().Value(p.source)
	switch {
	case bytes.IndexByte(source, '|') < 0:
	case pipeRule.Match(source):
		p.fail(n.Pos(), `this table's head and the rule under it need the same number of cells, parted by |; write \| for a bar within a cell`)
	case bytes.HasPrefix(source, []byte("| ")):
		p.fail(n.Pos(), `line blocks are not read here; drop the bars and end each line with \, or for a table put |---|---| under its head`)
	}
}

func (w writer) table(n *gfm.Table) {
	id := w.declareID(w.attributes[w.captions[n]])
	if strings.HasPrefix(id, "tbl-") {
		w.number(id, "Table")
	}
	align := make([]string, len(n.Alignments))
	for i, side := range n.Alignments {
		if side != gfm.AlignNone {
			align[i] = side.String()
		}
	}
	l, legend := w.labels[id], w.legend(id, w.captions[n])
	if id == "" {
		id = w.uniqueID("table-" + w.next("table"))
	}
	w.open("div", "class", "table-scroll", "id", id, "tabindex", "0", "role", "group", "aria-label", cmp.Or(l.String(), "Table"))
	w.tag("<table>")
	if len(legend.html) > 0 {
		w.tag("<caption>", string(legend.html), "</caption>")
		legend.wholePassage(string(exhibit.Table), id)
	}
	exported := make([][]string, n.ChildCount())
	for i, row := range slices.Collect(children(n)) {
		before, tag, after := "", "td", "</tr>\n"
		if i == 0 {
			before, tag, after = "<thead>", "th", "</tr></thead><tbody>\n"
		}
		w.begin()
		w.tag(before)
		w.open("tr", "id", w.uniqueID("row-"+w.next("row")))
		for column, cell := range slices.Collect(children(row)) {
			if column > 0 {
				w.plain = append(w.plain, " · "...)
			}
			w.open(tag, "class", align[column])
			exported[i] = append(exported[i], pandoc.Line(w.exported(cell)))
			w.tag("</", tag, ">")
		}
		w.tag(after)
		w.wholePassage(string(exhibit.Table), id)
	}
	w.tag("</tbody></table></div>\n")
	w.pipeTable(exported, align, pandoc.Line(legend.markdown))
}
