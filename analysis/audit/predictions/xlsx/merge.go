package xlsx

import "github.com/driftpress/driftpress/analysis/audit/predictions/cell"

// A merge is a range of cells that all show the value of the first.
type merge struct{ left, top, right, bottom int }

// A merger fills one column's merged cells, row after row.
type merger struct {
	column int     // from 1
	ahead  []merge // that cover the column
	merge          // the latest to have begun
	value  cell.Cell
}

// mergersOf serves those of the columns that have merged cells under the current row.
func (r *Rows) mergersOf(columns []int) (mergers []merger) {
	for _, at := range columns {
		m := merger{column: at + 1}
		for _, cells := range r.merges {
			if cells.top > r.Line && cells.left > 0 && cells.left <= m.column && m.column <= cells.right {
				m.ahead = append(m.ahead, cells)
			}
		}
		if m.ahead != nil {
			mergers = append(mergers, m)
		}
	}
	return mergers
}

// unmerge gives the row's cells the values that they show. A note across the page
// stays one cell, and a row that is all part of the one above stays empty.
func (r *Rows) unmerge() {
	filled := 0
	for _, value := range r.Cells {
		filled += min(len(value.Text), 1)
	}
	for i := range r.mergers {
		m := &r.mergers[i]
		for ; len(m.ahead) > 0 && m.ahead[0].top <= r.Line; m.ahead = m.ahead[1:] {
			m.merge, m.value = m.ahead[0], cell.Cell{}
			if m.top == r.Line && m.left <= len(r.Cells) {
				m.value = r.Cells[m.left-1]
			}
		}
		if r.Line <= m.bottom && (filled > 1 || filled == 1 && m.left == m.right) {
			*r.cell(m.column) = m.value
		}
	}
}
