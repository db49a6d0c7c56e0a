package audit

import (
	"bytes"
	"cmp"
	"slices"
)

// A sum is a cell that other cells of its period add up to.
type sum struct {
	whole *cell
	parts []*cell
}

// suppress hides each small count of a period, and then enough other counts
// that no subtraction recovers one.
func suppress(total *cell, byColumn [][]*cell) {
	all := append(slices.Concat(byColumn...), total)
	hidden := func() (n int) {
		for _, c := range all {
			n += bit(c.hidesRows) + bit(c.hidesEvents)
		}
		return n
	}
	for _, c := range all {
		c.hideOwn()
	}
	if hidden() == 0 {
		return
	}
	var sums []sum
	for g, cells := range byColumn {
		for h, outer := range byColumn {
			if h != g {
				sums = append(sums, nested(total.period.Level[h], total.period.Level[g], outer, cells)...)
			}
		}
	}
	for _, cells := range byColumn {
		sums = append(sums, sum{total, cells})
	}
	// What one sum hides can leave another open.
	for before := 0; before < hidden(); {
		before = hidden()
		for _, s := range sums {
			s.protect()
		}
	}
	for _, s := range slices.Backward(sums) {
		s.lendSlack()
	}
	for g, cells := range byColumn {
		// The total's errors are sums over its risks, as are those of every other
		// column's cells, so they can be solved for a level known by its risks.
		solvable := slices.ContainsFunc(cells, (*cell).sensitive) && followsRisk(total.period.Level[g], cells)
		for _, c := range all {
			c.approximate = c.approximate || c.hidesEvents || solvable && c.column != g
		}
	}
}

// followsRisk reports whether some level has a range of risk to itself, as when
// the column is a tier of the score. Rows are in order of risk.
func followsRisk(levelOf []uint8, cells []*cell) bool {
	return slices.ContainsFunc(cells, func(c *cell) bool {
		level := uint8(c.level)
		first := bytes.IndexByte(levelOf, level)
		return c.rows >= fewestShown && len(levelOf)-c.rows >= fewestShown && bytes.LastIndexByte(levelOf, level) == first+c.rows-1
	})
}

// lendSlack gives the largest covering part the events by which the small
// counts differ from the middle of their range, or from zero among few rows.
func (s sum) lendSlack() {
	const middle, most = fewestShown / 2, fewestShown - 1
	var cover *cell
	slack := s.whole.slack
	for _, c := range s.parts {
		switch {
		case small(c.rows):
			slack += c.events
		case small(c.events):
			slack += c.events - middle
		case c.sensitive():
			slack += middle - nonEventsOf(c)
		case c.hidesEvents && (cover == nil || c.rows > cover.rows):
			cover = c
		}
	}
	if cover != nil && slack != 0 {
		cover.slack = min(max(slack, -most), most)
	}
}

// nested finds the cells of one column that are made up of whole cells of
// another, as a hospital is of its wards.
func nested(outerOf, innerOf []uint8, outer, inner []*cell) (sums []sum) {
	meets := make([]bool, len(outer)*len(inner))
	for row, o := range outerOf {
		meets[int(o)*len(inner)+int(innerOf[row])] = true
	}
	for o, whole := range outer {
		s, rows := sum{whole: whole}, 0
		for i, part := range inner {
			if meets[o*len(inner)+i] {
				s.parts, rows = append(s.parts, part), rows+part.rows
			}
		}
		if rows == whole.rows {
			sums = append(sums, s)
		}
	}
	return sums
}

// protect hides parts until those hidden cover each other, and the whole if
// they cannot. Parts shown in full would add up to a hidden whole, so they are
// then hidden with it.
func (s sum) protect() {
	if !complement(s.parts, func(c *cell) *bool { return &c.hidesRows }, rowsOf) {
		s.whole.hidesRows = true
	}
	for _, c := range s.parts {
		c.hidesRows = c.hidesRows || s.whole.hidesRows
		c.hidesEvents = c.hidesEvents || c.hidesRows
	}
	covered := complement(s.parts, func(c *cell) *bool { return &c.hidesEvents }, eventsOf, nonEventsOf)
	s.whole.hidesEvents = s.whole.hidesEvents || s.whole.hidesRows || !covered
	for _, c := range s.parts {
		c.hidesEvents = c.hidesEvents || s.whole.hidesEvents
	}
}

// hideOwn hides a sensitive cell's events. Among very few rows, knowing only
// that events are not small would fix them, so those rows are hidden too.
func (c *cell) hideOwn() {
	c.hidesEvents, c.approximate = c.sensitive(), c.sensitive()
	c.hidesRows = c.sensitive() && c.rows < 2*fewestShown
}

func rowsOf(c *cell) int      { return c.rows }
func eventsOf(c *cell) int    { return c.events }
func nonEventsOf(c *cell) int { return c.rows - c.events }

// complement hides further parts of a sum until the hidden ones cover each
// other in all the counts, and reports whether that could be done. It takes
// first the cells with so few events that they are seldom evaluated, which
// costs the reader least, and then the largest, which cover best.
func complement(cells []*cell, hidden func(*cell) *bool, counts ...func(*cell) int) bool {
	var pool, spare []*cell
	for _, c := range cells {
		if *hidden(c) {
			pool = append(pool, c)
		} else if c.rows > 0 {
			spare = append(spare, c)
		}
	}
	slight := func(c *cell) int {
		return bit(c.events > 0 && (c.events < usualFewestEvents || c.rows < usualFewestRows))
	}
	slices.SortStableFunc(spare, func(a, b *cell) int {
		return cmp.Or(cmp.Compare(slight(b), slight(a)), cmp.Compare(b.rows, a.rows))
	})
	for cramped(pool) || slices.ContainsFunc(counts, func(count func(*cell) int) bool { return exposed(pool, count) }) {
		if len(spare) == 0 {
			return false
		}
		*hidden(spare[0]) = true
		pool, spare = append(pool, spare[0]), spare[1:]
	}
	return true
}

// cramped reports whether the hidden cells are all of few rows, and one of them
// has events that are not small: twelve such rows have exactly one non-event.
func cramped(pool []*cell) bool {
	return slices.ContainsFunc(pool, func(c *cell) bool { return c.events >= fewestShown && c.sensitive() }) &&
		!slices.ContainsFunc(pool, func(c *cell) bool { return c.rows >= 2*fewestShown })
}

// exposed reports whether the sum of the hidden counts, which a reader can work
// out, is itself small or leaves the small ones among them no room to vary.
func exposed(pool []*cell, count func(*cell) int) bool {
	var sum, least, smalls, large int
	for _, c := range pool {
		n := count(c)
		sum += n
		if small(n) {
			smalls, least = smalls+1, least+1
		} else if n > 0 {
			large, least = large+1, least+fewestShown
		}
	}
	return smalls > 0 && (small(sum) || sum == least || large == 0 && sum == smalls*(fewestShown-1))
}
