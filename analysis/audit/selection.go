package audit

import (
	"bytes"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/stats"
)

// A selection is one series' rows in a run of periods. With one period it is a
// cell. It screens the values that are computed from it.
type selection struct {
	basis
	periods       []predictions.Period
	tallies       []tally // of each period
	column, level int
	strata        *stats.Strata
	series        int
	window        verdict.Window
	altered       bool // it lacks some strays, or has a twin's rows
}

// selection takes a twin's rows for the series' own, unless neither has enough to be measured.
func (c census) selection(series int, w verdict.Window) selection {
	own := c.rowsOf(extent{series, w})
	if c.exact || w.Empty() {
		return own
	}
	if e := c.standIn(extent{series, w}); e != (extent{series, w}) {
		if twin := c.rowsOf(e); max(own.rarer(), twin.rarer()) >= fewestShown {
			twin.series, twin.window, twin.missing = series, w, own.missing
			twin.altered = own.strays > 0 || twin.rows != own.rows || twin.expected != own.expected
			return twin
		}
	}
	return own
}

func (c census) rowsOf(e extent) selection {
	s := c.series[e.series]
	chosen := selection{
		basis: basis{exact: c.exact}, periods: c.periods[e.From:e.To], tallies: s.tallies[e.From:e.To],
		column: s.column, level: s.level, strata: c.strata, series: e.series, window: e.Window,
	}
	for _, t := range chosen.tallies {
		chosen.add(t)
	}
	chosen.altered = chosen.strays > 0
	return chosen
}

// members gathers the rows.
func members(s selection) stats.Sample { return stats.Rank(s.locate().gather()) }

// compared gathers the rows with the second model's risks.
func compared(s selection) stats.Sample {
	found := s.locate()
	rows := found.gather()
	rows.Versus = column(found, func(p *predictions.Period) []float64 { return p.Versus })
	return stats.Rank(rows)
}

// located is a selection with the positions of its rows in each period: nil where it has them all.
type located struct {
	selection
	positions [][]uint32
}

func (s selection) locate() located {
	positions := make([][]uint32, len(s.periods))
	for t, p := range s.periods {
		if n := s.tallies[t].rows; n < len(p.Risk) {
			positions[t] = find(p.Level[s.column], uint8(s.level), n)
		}
	}
	return located{s, positions}
}

// find lists the n rows that have a level.
func find(levels []uint8, level uint8, n int) []uint32 {
	rows := make([]uint32, n+1)
	if n < len(levels)/16 { // a rare level is quicker to search for
		for i, row := 0, -1; i < n; i++ {
			row += 1 + bytes.IndexByte(levels[row+1:], level)
			rows[i] = uint32(row)
		}
		return rows[:n]
	}
	next := 0
	for row, own := range levels { // always writing avoids a branch that cannot be predicted
		rows[next] = uint32(row)
		next += bit(own == level)
	}
	return rows[:n]
}

func (s located) gather() stats.Rows {
	if s.rows == 0 {
		return stats.Rows{}
	}
	return stats.Rows{
		Risk:    column(s, func(p *predictions.Period) []float64 { return p.Risk }),
		Event:   column(s, func(p *predictions.Period) []bool { return p.Event }),
		Weight:  column(s, func(p *predictions.Period) []float64 { return p.Weight }),
		Cluster: column(s, func(p *predictions.Period) []int32 { return p.Cluster }),
		Strata:  s.strata,
	}
}

// column joins the selected values of each period. A whole period's are shared, not copied.
func column[T float64 | bool | int32 | uint8](s located, of func(*predictions.Period) []T) (kept []T) {
	for t, rows := range s.positions {
		switch values := of(&s.periods[t]); {
		case len(values) == 0:
		case rows != nil:
			kept = appendAt(slices.Grow(kept, s.rows-len(kept)), values, rows)
		case len(values) == s.rows:
			return values
		default:
			kept = append(slices.Grow(kept, s.rows-len(kept)), values...)
		}
	}
	return kept
}

// appendAt appends the values at some positions, unless the column is absent.
func appendAt[T float64 | bool | int32 | uint8](kept, values []T, positions []uint32) []T {
	if values == nil {
		return nil
	}
	added := slices.Grow(kept, len(positions))[:len(kept)+len(positions)]
	for i, row := range positions {
		added[len(kept)+i] = values[row]
	}
	return added
}
