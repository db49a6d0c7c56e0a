package manuscript

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/driftpress/driftpress/site/figure"
)

// A captionNode is the line ": Caption {#tbl-x}" under a Markdown table, which
// the table writes.
type captionNode struct{ blockNode }

func (p parsing) prepareTable(n *gfmTable) {
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		if last := row.LastChild(); last != nil && last.Lines().Len() > 0 {
			end := last.Lines().At(0).Stop
			if rest, _, _ := bytes.Cut(p.source[end:], []byte("\n")); len(bytes.Trim(rest, " \t|")) > 0 {
				p.fail(end+bytes.IndexByte(rest, '|'), `this row has more cells than the table has columns; write \| for a bar within a cell`)
			}
		}
	}
	paragraph, ok := n.NextSibling().(*ast.Paragraph)
	if !ok {
		return
	}
	first, ok := paragraph.FirstChild().(*ast.Text)
	if !ok {
		return
	}
	opening := first.Segment.Value(p.source)
	if rest, ok := bytes.CutPrefix(bytes.TrimPrefix(opening, []byte("Table")), []byte(":")); ok {
		first.Segment.Start += len(opening) - len(bytes.TrimLeft(rest, " "))
		caption := &captionNode{}
		paragraph.InsertBefore(paragraph, first, caption)
		adopt(caption, nil)
		n.Parent().ReplaceChild(n.Parent(), paragraph, caption)
		p.captions[n] = caption
	}
}

func (s scope) table(n *gfmTable) piece {
	id, caption := "", piece(nothing)
	if node := s.captions[n]; node != nil {
		if id, caption = s.declareID(s.attributes[node]), s.children(node); strings.HasPrefix(id, "tbl-") {
			s.number(id, "Table")
		}
	}
	var rows [][]piece
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []piece
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, s.children(cell))
		}
		rows = append(rows, cells)
	}
	align := make([]string, len(n.Alignments))
	for i, side := range n.Alignments {
		if side != gfm.AlignNone {
			align[i] = side.String()
		}
	}
	return func(w *writer) { w.table(id, caption, rows, align) }
}

func (w *writer) table(id string, caption piece, rows [][]piece, align []string) {
	l := w.labels[id]
	if id == "" {
		id = w.uniqueID("table-" + w.next("table"))
	}
	w.open("div", "class", "table-scroll", "id", id, "tabindex", "0", "role", "group", "aria-label", cmp.Or(l.String(), "Table"))
	w.tag("<table>")
	legend := w.write(labelled(l, caption))
	if len(legend.html) > 0 {
		w.tag("<caption>", string(legend.html), "</caption>")
		legend.passage(string(figure.Table), id, 0, len(legend.plain))
	}
	exported := make([][]string, len(rows))
	for i, cells := range rows {
		before, tag, after := "<tr>", "td", "</tr>\n"
		if i == 0 {
			before, tag, after = "<thead><tr>", "th", "</tr></thead><tbody>\n"
		}
		w.begin()
		w.tag(before)
		for column, cell := range cells {
			if column > 0 {
				w.plain = append(w.plain, " · "...)
			}
			w.open(tag, "class", align[column])
			exported[i] = append(exported[i], asLine(w.exported(cell)))
			w.tag("</", tag, ">")
		}
		w.tag(after)
		w.passage(string(figure.Table), id, 0, len(w.plain))
	}
	w.tag("</tbody></table></div>\n")
	w.pipeTable(exported, align, asLine(legend.markdown))
}
