package audit

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/driftpress/driftpress/analysis/predictions"
	"github.com/driftpress/driftpress/analysis/trace"
)

// fewestShown is the smallest count, other than zero, that the report gives.
const fewestShown = predictions.MinNamed

var (
	smallCount = trace.Text("<" + strconv.Itoa(fewestShown))
	withheld   = trace.Undefined("withheld, since it could give away a small count")
)

func small(n int) bool { return n > 0 && n < fewestShown }

// shown is a count, unless it is small.
func shown(n int) trace.Value {
	if small(n) {
		return smallCount
	}
	return trace.Number(float64(n))
}

// A disclosure says which of a cell's counts are hidden. Hidden rows imply
// hidden events.
type disclosure struct{ hidesRows, hidesEvents bool }

// sensitive reports whether the cell has a small count of its own.
func (c cell) sensitive() bool { return small(c.events) || small(c.rows-c.events) || small(c.rows) }

// Show screens every value of the cell on its way to the ledger. Where events
// are hidden, so is all that gives them when multiplied by the rows; the other
// metrics are rounded as printed, since their last digits would do the same.
func (c cell) Show(name string, v trace.Value, format trace.Format) trace.Value {
	_, isNumber := v.Number()
	switch {
	case !c.hidesEvents || !isNumber:
		return v
	case name == "n" && !c.hidesRows:
		return v
	case name == "n" && small(c.rows), name == "events" && (small(c.events) || small(c.rows)):
		return smallCount
	case format.Style != trace.StyleFixed || format.Digits == 0: // counts and shares
		return withheld
	}
	return rounded(v, format)
}

// Show rounds the estimates that come from a cell with hidden counts.
func (s standing) Show(_ string, v trace.Value, format trace.Format) trace.Value {
	if !s.guarded {
		return v
	}
	return rounded(v, format)
}

func rounded(v trace.Value, format trace.Format) trace.Value {
	x, isNumber := v.Number()
	if !isNumber {
		return v
	}
	scale := math.Pow10(format.Digits)
	return trace.Number(math.Round(x*scale) / scale)
}

// suppress hides each small count of a period. A column's levels add up to the
// total, so it also hides enough other counts that no subtraction recovers one.
func suppress(total *cell, byColumn [][]cell) {
	total.hideOwn()
	safe := true
	for _, cells := range byColumn {
		for i := range cells {
			cells[i].hideOwn()
		}
		rowsSafe := complement(cells, func(c *cell) *bool { return &c.hidesRows }, rowsOf)
		total.hidesRows = total.hidesRows || !rowsSafe
		for i := range cells {
			cells[i].hidesEvents = cells[i].hidesEvents || cells[i].hidesRows
		}
		safe = complement(cells, func(c *cell) *bool { return &c.hidesEvents }, eventsOf, nonEventsOf) && rowsSafe && safe
	}
	total.hidesEvents = total.hidesEvents || !safe
	// Any one column, if shown in full, would add up to a hidden total.
	for _, cells := range byColumn {
		for i := range cells {
			cells[i].hidesRows = cells[i].hidesRows || total.hidesRows
			cells[i].hidesEvents = cells[i].hidesEvents || total.hidesEvents
		}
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

// complement hides further cells of a column until the hidden ones cover each
// other in all the counts, and reports whether that could be done. It takes
// first the cells with so few events that they are seldom evaluated, which
// costs the reader least, and then the largest, which cover best.
func complement(cells []cell, hidden func(*cell) *bool, counts ...func(*cell) int) bool {
	var pool, spare []*cell
	for i := range cells {
		if c := &cells[i]; *hidden(c) {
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
