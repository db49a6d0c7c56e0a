package stats

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Rows are predictions and their outcomes, in any order.
type Rows struct {
	Risk   []float64 // from 0 to 1
	Event  []bool
	Weight []float64 // sampling weights; nil when unweighted
}

// Sample is a set of rows ranked by risk. Ranking once lets every metric run
// in a single pass. The zero Sample has no rows.
type Sample struct {
	rows   Rows
	events int
	err    error // what was wrong with the rows; every metric returns it
}

// Rank orders rows by risk, keeping ties in their given order, and leaves out
// rows of zero weight. Rows already in order are shared, not copied, so the
// caller must not change them afterwards. If the rows are invalid, the sample
// is empty and every metric of it returns the cause.
func Rank(rows Rows) Sample {
	if err := rows.validate(); err != nil {
		return Sample{err: err}
	}
	if slices.Contains(rows.Weight, 0) {
		rows = rows.filter(func(i int) bool { return rows.Weight[i] > 0 })
	}
	if !ascending(rows.Risk) {
		rows = rows.pick(rankOrder(rows.Risk))
	}
	return Sample{rows: rows, events: countEvents(rows.Event)}
}

func (s Sample) size() int { return len(s.rows.Risk) }

// needRows says why the sample has nothing to measure, if that is so.
func (s Sample) needRows() error {
	if s.err == nil && s.size() == 0 {
		return errEmpty
	}
	return s.err
}

// needBothOutcomes says why the sample lacks events or non-events, if it does.
func (s Sample) needBothOutcomes() error {
	return cmp.Or(s.err, bothOutcomes(s.size(), s.events))
}

func bothOutcomes(rows, events int) error {
	switch {
	case rows == 0:
		return errEmpty
	case events == 0:
		return errNoEvents
	case events == rows:
		return errAllEvents
	}
	return nil
}

// withRisks returns the sample with other risks for the same rows.
func (s Sample) withRisks(risk []float64) Sample {
	return Rank(Rows{Risk: risk, Event: s.rows.Event, Weight: s.rows.Weight})
}

// weightLimit keeps products of up to four sums of weights within a float64.
const weightLimit = 1e50

func (r Rows) validate() error {
	n := len(r.Risk)
	if len(r.Event) != n || r.Weight != nil && len(r.Weight) != n {
		return fmt.Errorf("there are %d risks, %d outcomes and %d weights: give one of each per row", n, len(r.Event), len(r.Weight))
	}
	if uint64(n) > math.MaxUint32 {
		return fmt.Errorf("%d rows are too many to rank: split them into periods", n)
	}
	for i, p := range r.Risk {
		if valid := p >= 0 && p <= 1; !valid {
			return fmt.Errorf("row %d has risk %g: risks must be from 0 to 1", i+1, p)
		}
	}
	for i, w := range r.Weight {
		if valid := w >= 1/weightLimit && w <= weightLimit || w == 0; !valid {
			return fmt.Errorf("row %d has weight %g: weights must be 0, or from %g to %g", i+1, w, 1/weightLimit, weightLimit)
		}
	}
	return nil
}

// slice returns rows from up to, but not including, to.
func (r Rows) slice(from, to int) Rows {
	part := Rows{Risk: r.Risk[from:to], Event: r.Event[from:to]}
	if r.Weight != nil {
		part.Weight = r.Weight[from:to]
	}
	return part
}

// pick copies the rows at the given positions.
func (r Rows) pick(at []uint32) Rows {
	return Rows{Risk: gather(r.Risk, at), Event: gather(r.Event, at), Weight: gather(r.Weight, at)}
}

// filter copies the rows whose position passes the test.
func (r Rows) filter(keep func(i int) bool) Rows {
	at := make([]uint32, 0, len(r.Risk))
	for i := range r.Risk {
		if keep(i) {
			at = append(at, uint32(i))
		}
	}
	return r.pick(at)
}

func gather[T float64 | bool | int](values []T, at []uint32) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(at))
	for i, from := range at {
		picked[i] = values[from]
	}
	return picked
}

// weightAt returns row i's weight, which is 1 when there are no weights.
func weightAt(weight []float64, i int) float64 {
	if i < len(weight) {
		return weight[i]
	}
	return 1
}

func countEvents(event []bool) int {
	n := 0
	for _, y := range event {
		n += bit(y)
	}
	return n
}

func ascending(risk []float64) bool {
	for i := 1; i < len(risk); i++ {
		if risk[i] < risk[i-1] {
			return false
		}
	}
	return true
}

// tieEnd returns the position after the last risk that equals risk[i].
func tieEnd(risk []float64, i int) int {
	end := i + 1
	for end < len(risk) && risk[end] == risk[i] {
		end++
	}
	return end
}

// ties yields the bounds of each group of equal risks, in rank order.
func ties(risk []float64) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < len(risk); {
			to := tieEnd(risk, from)
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// countWhile counts the leading values that pass a test which, once it fails,
// fails for all later values.
func countWhile(values []float64, test func(float64) bool) int {
	lo, hi := 0, len(values)
	for lo < hi {
		if middle := int(uint(lo+hi) / 2); test(values[middle]) {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo
}
