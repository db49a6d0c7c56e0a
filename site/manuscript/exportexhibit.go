package manuscript

import (
	"bytes"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/driftpress/driftpress/site/internal/pandoc"
	"github.com/driftpress/driftpress/site/table"
)

var linkTarget = regexp.MustCompile(`\]\([^)]*\)`)

// pipeTable writes rows of Markdown, the first being the head. Pandoc shares
// out a wide table's width by the lengths of the rules.
func (w writer) pipeTable(rows [][]string, align []string, caption string) {
	const narrowest, widest = 6, 40
	rules := make([]string, len(align))
	for column, side := range align {
		width := narrowest
		for _, row := range rows {
			if column < len(row) && len(row[column]) > width {
				width = max(width, min(utf8.RuneCountInString(linkTarget.ReplaceAllString(row[column], "")), widest))
			}
		}
		rules[column] = strings.Repeat("-", width)
		if side == "left" || side == "center" {
			rules[column] = ":" + rules[column]
		}
		if side == "right" || side == "center" {
			rules[column] += ":"
		}
	}
	for i, row := range rows {
		w.markup("", "| "+strings.Join(row, " | ")+" |\n")
		if i == 0 {
			w.markup("", "|"+strings.Join(rules, "|")+"|\n")
		}
	}
	w.markup("", "\n")
	if caption != "" {
		w.markup("", ": "+caption+"\n\n")
	}
}

// exportTable writes a table block's cells. Markdown has one row of heads, so
// the others travel in an attribute, from which an export restores them.
func (w writer) exportTable(grid table.Grid, caption string, note []byte) {
	rows, align := [][]string{nil}, make([]string, len(grid.Head))
	for i, head := range grid.Head {
		if rows[0], align[i] = append(rows[0], pandoc.Text(head)), "left"; grid.Numeric[i] {
			align[i] = "right"
		}
	}
	for _, r := range grid.Rows {
		cells := make([]string, len(grid.Head))
		for i, cell := range r.Cells {
			var markdown []byte
			for _, part := range cell {
				markdown = w.appendLinked(markdown, part.Text, part.Key)
			}
			if cells[i] = string(bytes.TrimSpace(markdown)); (r.Strong || r.Heading) && cells[i] != "" {
				cells[i] = "**" + cells[i] + "**"
			}
		}
		rows = append(rows, cells)
	}
	heads := ""
	if grid.Spans != nil {
		spans, _ := json.Marshal(grid.Spans) // strings and numbers always encode
		heads = ` heads="` + strings.ReplaceAll(html.EscapeString(string(spans)), `\`, `\\`) + `"`
	}
	w.markup("", "::: {.exhibit"+heads+"}\n")
	w.pipeTable(rows, align, caption)
	w.endExhibit(note)
}

func (w writer) exportFigure(file, caption string, note []byte) {
	w.markup("", "::: {.exhibit}\n!["+caption+pandoc.Destination((&url.URL{Path: file}).String())+"\n\n")
	w.endExhibit(note)
}

func (w writer) endExhibit(note []byte) {
	if len(note) > 0 {
		w.markup("", pandoc.Paragraph(note))
	}
	w.markup("", ":::\n\n")
}
