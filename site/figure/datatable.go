package figure

import (
	"cmp"
	"slices"

	"github.com/driftpress/driftpress/analysis/trace"
)

// sheets returns a view's values as tables. Neighbouring panels over the same
// dimension share one, with a row for each level and a column for each series.
func (v *view) sheets() []*sheet {
	var sheets []*sheet
	for rest := v.panels; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].stub == rest[0].stub {
			n++
		}
		if s := dataSheet(rest[:n], len(v.panels) > 1); len(s.rows) > 0 {
			s.caption = v.name()
			sheets = append(sheets, s)
		}
		rest = rest[n:]
	}
	lines := &sheet{stub: "Reference line", heads: []head{{label: "Value"}}}
	for _, p := range v.panels {
		for _, line := range p.lines {
			if line.value != nil && !slices.ContainsFunc(lines.rows, func(w row) bool { return w.cells[0].value.Key == line.value.Key }) {
				lines.rows = append(lines.rows, row{label: cmp.Or(line.label, line.value.Entry.Label), cells: []cell{{value: line.value}}})
			}
		}
	}
	if len(lines.rows) > 0 {
		sheets = append(sheets, lines)
	}
	return sheets
}

// A seriesColumn shows one part of a series' points.
type seriesColumn struct {
	label string
	part  int
}

func (p *panel) columnsOf(s *series) []seriesColumn {
	var columns []seriesColumn
	if !p.x.categorical {
		columns = append(columns, seriesColumn{cmp.Or(p.x.label, "x"), partX})
	}
	if s.mark == markBox {
		return append(columns, []seriesColumn{
			{"Lower whisker", partLo}, {"Lower quartile", partQ1}, {"Median", partY}, {"Upper quartile", partQ3}, {"Upper whisker", partHi},
		}...)
	}
	return append(columns, seriesColumn{cmp.Or(p.y.label, "Value"), partY})
}

func dataSheet(panels []*panel, several bool) *sheet {
	s := &sheet{stub: panels[0].stub}
	var levels register[trace.Level]
	width := 0
	for _, p := range panels {
		for _, level := range p.x.categories {
			levels.number(level)
		}
		for _, series := range p.series {
			width += len(p.columnsOf(series))
			for _, pt := range series.points {
				levels.number(pt.level)
			}
		}
	}
	if width == 0 {
		return s
	}
	for _, level := range levels.items {
		s.rows = append(s.rows, row{label: level.Label, cells: make([]cell, width)})
	}
	next := 0
	for _, p := range panels {
		var heads []head
		for _, series := range p.series {
			var parts []head
			for _, col := range p.columnsOf(series) {
				parts = append(parts, head{label: col.label})
				for _, pt := range series.points {
					c := cell{value: pt.values[col.part]}
					if col.part == partY && series.interval != "" {
						c.lo, c.hi = pt.values[partLo], pt.values[partHi]
						c.dropEmptyInterval()
					}
					s.rows[levels.number(pt.level)].cells[next] = c
				}
				next++
			}
			if len(parts) == 1 && series.label != "" {
				heads = append(heads, head{label: series.label})
			} else {
				heads = append(heads, spanned(series.label, parts)...)
			}
		}
		title := ""
		if several {
			title = p.title
		}
		// The measure goes above the series, unless their own heads name it.
		if p.x.categorical && len(heads) > 0 && heads[0].label != p.y.label {
			title = cmp.Or(title, p.y.label)
		}
		s.heads = append(s.heads, spanned(title, heads)...)
	}
	return s
}

// spanned puts heads under a label, if there is one.
func spanned(label string, heads []head) []head {
	if label == "" || len(heads) == 0 {
		return heads
	}
	return []head{{label, heads}}
}
