package figure

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Widths of a table, in characters.
const (
	roomy      = 135 // what fits across a page; beyond it, brackets go under their values
	cellMargin = 2
	wrapWidth  = 22 // labels and words wrap at about this
)

// table writes a sheet as an HTML table.
func (m *markup) table(s *sheet, root string) {
	columns := s.columns()
	inline, stacked := s.widths(columns)
	m.raw("<table")
	if inline > roomy {
		m.raw(` class="stacked"`)
		inline = stacked
	}
	// The style sheet shrinks a wide table's type by its width, to print it whole.
	m.attr("style", "--characters:"+strconv.Itoa(inline)+";--stub:"+strconv.Itoa(s.stubWidth())).raw(">")
	if s.caption != "" {
		m.raw("<caption>").text(s.caption).raw("</caption>")
	}
	m.shares(s, columns)
	m.heads(s, columns)
	m.raw("<tbody>")
	for i, w := range s.rows {
		// A heading's scope is its row group, so each section is one.
		if i > 0 && !s.rows[i-1].heading && (w.heading || len(w.sections) < len(s.rows[i-1].sections)) {
			m.raw("</tbody><tbody>")
		}
		m.row(&w, columns, root)
	}
	m.raw("</tbody></table>")
}

func (s *sheet) stubWidth() (width int) {
	for _, w := range s.rows {
		if !w.heading {
			width = max(width, min(utf8.RuneCountInString(w.label), wrapWidth))
		}
	}
	return width
}

// widths estimates the table's width with brackets beside values, and under them.
func (s *sheet) widths(columns []column) (inline, stacked int) {
	inline = s.stubWidth()
	stacked = inline
	for _, col := range columns {
		least, width := col.longestWord(), min(col.width, wrapWidth)
		inline += cellMargin + max(least, width+col.aside)
		stacked += cellMargin + max(least, width, col.aside)
	}
	return inline, stacked
}

// longestWord returns the width below which the column's own head cannot wrap.
func (col *column) longestWord() (width int) {
	for word := range strings.FieldsSeq(col.name[strings.LastIndex(col.name, ": ")+1:]) {
		width = max(width, utf8.RuneCountInString(word))
	}
	return width
}

// shares spaces columns of numbers evenly. Left alone, a browser gives most of
// the spare room to the longest head.
func (m *markup) shares(s *sheet, columns []column) {
	const spacing = 6
	if s.stubWidth() >= wrapWidth || slices.ContainsFunc(columns, func(col column) bool { return col.text }) {
		return
	}
	widths := []int{max(s.stubWidth(), min(utf8.RuneCountInString(s.stub), wrapWidth)) + spacing}
	total := widths[0]
	for _, col := range columns {
		width := max(col.width+col.aside*3/4, col.longestWord()) + spacing
		widths, total = append(widths, width), total+width
	}
	m.raw("<colgroup>")
	for _, width := range widths {
		m.raw(`<col style="width:`).number(99 * float64(width) / float64(total)).raw(`%">`)
	}
	m.raw("</colgroup>")
}

// span returns how many columns lie under the heads, and in how many tiers.
func span(heads []head) (columns, tiers int) {
	for _, h := range heads {
		c, t := span(h.under)
		columns, tiers = columns+max(c, 1), max(tiers, t+1)
	}
	return columns, tiers
}

func (m *markup) heads(s *sheet, columns []column) {
	_, depth := span(s.heads)
	tiers := make([]markup, max(depth, 1))
	tiers[0].head(s.stub, "col", "stub", 1, len(tiers))
	next := 0
	var walk func(heads []head, tier int)
	walk = func(heads []head, tier int) {
		for _, h := range heads {
			if across, _ := span(h.under); across > 0 {
				tiers[tier].head(h.label, "colgroup", "span", across, 1)
				walk(h.under, tier+1)
				continue
			}
			class := ""
			if columns[next].text {
				class = "text"
			}
			tiers[tier].head(h.label, "col", class, 1, depth-tier)
			next++
		}
	}
	walk(s.heads, 0)
	m.raw("<thead>")
	for _, tier := range tiers {
		m.raw("<tr>", string(tier.b), "</tr>")
	}
	m.raw("</thead>")
}

// head writes one header cell. Without words it heads nothing, and is a plain cell.
func (m *markup) head(label, scope, class string, across, down int) {
	tag := "th"
	if label == "" {
		tag = "td"
	}
	if m.raw("<", tag); label != "" {
		m.attr("scope", scope)
	}
	if class != "" {
		m.attr("class", class)
	}
	if across > 1 {
		m.size("colspan", float64(across))
	}
	if down > 1 {
		m.size("rowspan", float64(down))
	}
	m.raw(">").text(label).raw("</", tag, ">")
}

func (m *markup) row(w *row, columns []column, root string) {
	var classes []string
	if w.heading {
		classes = append(classes, "section")
	}
	if w.strong {
		classes = append(classes, "strong")
	}
	if len(w.sections) > 0 {
		classes = append(classes, "inner")
	}
	if m.raw("<tr"); len(classes) > 0 {
		m.attr("class", strings.Join(classes, " "))
	}
	if w.heading {
		m.raw(`><th scope="rowgroup"`).size("colspan", float64(len(columns)+1)).raw("><span>").rowLabel(w).raw("</span></th></tr>")
		return
	}
	m.raw(`><th scope="row">`).rowLabel(w).raw("</th>")
	for i := range w.cells {
		m.cell(&w.cells[i], &columns[i], root)
	}
	m.raw("</tr>")
}

func (m *markup) rowLabel(w *row) *markup {
	// A short label such as 2003-2004 must not break at its hyphen.
	whole := strings.Contains(w.label, "-") && len(w.label) <= 16
	if whole {
		m.raw(`<span class="whole">`)
	}
	if w.link != nil && w.link.Href != "" {
		m.raw("<a").attr("href", w.link.Href).raw(">").text(w.label).raw("</a>")
	} else {
		m.text(w.label)
	}
	if whole {
		m.raw("</span>")
	}
	return m
}

func (m *markup) cell(c *cell, col *column, root string) {
	class := ""
	switch {
	case col.text:
		class = "text"
	case length(c.value) > wrapWidth && !isNumber(c.value):
		class = "text" // a sentence among numbers still wraps
	}
	if c.flagged {
		class = joined(" ", class, "flagged")
	}
	if m.raw("<td"); class != "" {
		m.attr("class", class)
	}
	m.raw(">")
	if c.flagged {
		m.raw(`<span class="flag"><span>flagged: </span>`).quote(c.flag, root).raw("</span> ")
	}
	if c.value != nil {
		m.quote(c.value, root).brackets(c, col, root)
	}
	m.raw("</td>")
}

func (m *markup) brackets(c *cell, col *column, root string) {
	some := c.beside != nil || c.lo != nil
	switch {
	case col.room > 0:
		m.raw(` <small style="--room:`, strconv.Itoa(col.room), `">`)
	case some:
		m.raw(" <small>")
	default:
		return
	}
	before := "("
	if c.beside != nil {
		m.raw(before).quote(c.beside, root)
		before = "; "
	}
	if c.lo != nil {
		m.raw(before).quote(c.lo, root).raw(col.through).quote(c.hi, root)
	}
	if some {
		m.raw(")")
	}
	m.raw("</small>")
}
