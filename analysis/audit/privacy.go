package audit

import (
	"math"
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
