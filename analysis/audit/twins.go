package audit

import (
	"slices"
	"sort"

	"github.com/driftpress/driftpress/analysis/audit/verdict"
)

// Twins are two sets of rows that differ by only a few, such as a month and its
// one large ward, or last year with and without the first patient of this one.
// If one's events rounded up and the other's down, those few would be shown to
// have had the outcome. So twins are measured on the same rows.

// An extent is one series' rows in a run of periods.
type extent struct {
	series int
	verdict.Window
}

// markEdges sets the edges at which a series' runs may start and end. Any two
// have enough people between them, or none.
func (s *series) markEdges() {
	periods := len(s.tallies)
	s.before, s.edge = make([]int, periods+1), make([]int, periods+1)
	for t, own := range s.tallies {
		s.before[t+1] = s.before[t] + own.rows
	}
	var since tally
	s.edge[periods] = periods
	for t, own := range slices.Backward(s.tallies) {
		if since.add(own); since.people() >= fewestShown {
			s.edge[t], since = t, tally{}
		} else {
			s.edge[t] = s.edge[t+1]
		}
	}
}

// standIn returns the rows that are measured for an extent. Its window is moved to
// the series' edges, and it gives way to any twin in an earlier column, in whatever window.
func (c census) standIn(e extent) extent {
	own := &c.series[e.series]
	e.From, e.To = own.edge[e.From], own.edge[e.To]
	rows := own.before[e.To] - own.before[e.From]
	if rows < fewestShown {
		return e
	}
	// A twin starts before the first few of these rows are past, and not many of its own before them.
	first := sort.SearchInts(own.before, own.before[e.From]+fewestShown) - 1
	for earlier := 0; c.series[earlier].column < own.column; earlier++ {
		other := &c.series[earlier]
		for from := first; from >= 0 && other.before[first]-other.before[from] < 2*fewestShown; from-- {
			to := sort.SearchInts(other.before, other.before[from]+rows-fewestShown+1)
			for ; other.edge[from] == from && to < len(other.before) && other.before[to]-other.before[from] < rows+fewestShown; to++ {
				if twin := (extent{earlier, verdict.Window{From: from, To: to}}); other.edge[to] == to && c.twins(e, twin) {
					return c.standIn(twin)
				}
			}
		}
	}
	return e
}

// twins reports whether few rows are in one extent and not in the other.
func (c census) twins(a, b extent) bool {
	holds := func(e extent, t, row int) bool {
		s := &c.series[e.series]
		return e.Holds(t) && (s.column < 0 || int(c.periods[t].Level[s.column][row]) == s.level)
	}
	apart := 0
	for t := min(a.From, b.From); t < max(a.To, b.To); t++ {
		for row := range c.periods[t].Risk {
			if apart += bit(holds(a, t, row) != holds(b, t, row)); apart >= fewestShown {
				return false
			}
		}
	}
	return true
}
