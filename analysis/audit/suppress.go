package audit

import (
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
	c.hidesEvents = c.sensitive()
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
	slight := func(c *cell) int { return bit(c.events > 0 && (c.events < 20 || c.rows < 300)) }
	slices.SortStableFunc(spare, func(a, b *cell) int {
		return cmp.Or(cmp.Compare(slight(b), slight(a)), cmp.Compare(b.rows, a.rows))
	})
	for slices.ContainsFunc(counts, func(count func(*cell) int) bool { return exposed(pool, count) }) {
		if len(spare) == 0 {
			return false
		}
		*hidden(spare[0]) = true
		pool, spare = append(pool, spare[0]), spare[1:]
	}
	return true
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
