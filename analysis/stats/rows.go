package stats

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"sort"
)

// Rows are predictions and their outcomes, in any order.
type Rows struct {
	Risk   []float64 // from 0 to 1
	Event  []bool
	Weight []float64 // sampling weights; nil when unweighted
	Versus []float64 // a second model's risks; nil without one

	// Cluster numbers each row's patient or primary sampling unit, from 0. Rows
	// of one cluster need not be independent. It is nil when all rows are.
	Cluster []int32
	// Strata is the survey that the rows are part of. When it is nil, their own
	// clusters are the whole sample, in one stratum.
	Strata *Strata
}

// Len is the number of rows.
func (r Rows) Len() int { return len(r.Risk) }

// weightLimit keeps products of up to four sums of weights within a float64.
const weightLimit = 1e50

// validate also reports whether the rows are in order of risk.
func (r Rows) validate() (ranked bool, err error) {
	n := len(r.Risk)
	switch {
	case len(r.Event) != n || r.Weight != nil && len(r.Weight) != n:
		return false, fmt.Errorf("there are %d risks, %d outcomes and %d weights: give one of each per row", n, len(r.Event), len(r.Weight))
	case r.Versus != nil && len(r.Versus) != n:
		return false, fmt.Errorf("there are %d risks, and %d of the second model: give one of each per row", n, len(r.Versus))
	case (r.Cluster != nil || r.Strata != nil) && len(r.Cluster) != n:
		return false, fmt.Errorf("there are %d risks and %d cluster numbers: give one of each per row", n, len(r.Cluster))
	case uint64(n) > math.MaxUint32:
		return false, fmt.Errorf("%d rows are too many to rank: split them into periods", n)
	}
	for i, w := range r.Weight {
		if valid := w >= 1/weightLimit && w <= weightLimit || w == 0; !valid {
			return false, fmt.Errorf("row %d has weight %g: weights must be 0, or from %g to %g", i+1, w, 1/weightLimit, weightLimit)
		}
	}
	for _, cluster := range r.Cluster {
		if cluster < 0 || r.Strata != nil && int(cluster) >= len(r.Strata.of) {
			return false, errors.New("clusters must be numbered from 0, and each must have a stratum if any has")
		}
	}
	if ascending(r.Risk) {
		return true, checkRisks(r.Versus)
	}
	return false, cmp.Or(checkRisks(r.Risk), checkRisks(r.Versus))
}

func checkRisks(risks []float64) error {
	for i, p := range risks {
		if valid := p >= 0 && p <= 1; !valid {
			return fmt.Errorf("row %d has risk %g: risks must be from 0 to 1", i+1, p)
		}
	}
	return nil
}

// ascending reports whether the risks are in order, and all from 0 to 1.
func ascending(risks []float64) bool {
	last := 0.0
	for _, p := range risks {
		if inOrder := p >= last; !inOrder {
			return false
		}
		last = p
	}
	return last <= 1
}

// slice returns the risks, outcomes and weights of rows from up to, but not
// including, to.
func (r Rows) slice(from, to int) Rows {
	part := Rows{Risk: r.Risk[from:to], Event: r.Event[from:to]}
	if r.Weight != nil {
		part.Weight = r.Weight[from:to]
	}
	return part
}

// pick copies the rows at the given positions.
func (r Rows) pick(at []uint32) Rows {
	return Rows{
		Risk: gather(r.Risk, at), Event: gather(r.Event, at), Weight: gather(r.Weight, at),
		Versus: gather(r.Versus, at), Cluster: gather(r.Cluster, at), Strata: r.Strata,
	}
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

func gather[T float64 | bool | int32 | uint32](values []T, at []uint32) []T {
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

// totals are the weighted sums over some rows.
type totals struct {
	weight   float64 // Σ w
	events   float64 // Σ w·y
	others   float64 // Σ w(1 − y)
	expected float64 // Σ w·p
}

func total(rows Rows) totals {
	var sum totals
	if rows.Weight == nil {
		events := 0
		for i, p := range rows.Risk {
			events += bit(rows.Event[i])
			sum.expected += p
		}
		sum.weight, sum.events, sum.others = float64(len(rows.Risk)), float64(events), float64(len(rows.Risk)-events)
		return sum
	}
	for i, w := range rows.Weight {
		y := indicator(rows.Event[i])
		sum.weight += w
		sum.events += w * y
		sum.others += w * (1 - y)
		sum.expected += w * rows.Risk[i]
	}
	return sum
}

func (t totals) plus(u totals) totals {
	return totals{t.weight + u.weight, t.events + u.events, t.others + u.others, t.expected + u.expected}
}

// tieStart returns the position of the first risk that equals risk[i].
func tieStart(risk []float64, i int) int {
	for i > 0 && risk[i-1] == risk[i] {
		i--
	}
	return i
}

// tieEnd returns the position after the last risk that equals risk[i].
func tieEnd(risk []float64, i int) int {
	end := i + 1
	for end < len(risk) && risk[end] == risk[i] {
		end++
	}
	return end
}

// A tie is a group of rows with equal risks, often of one row only.
type tie struct {
	from, to       int
	events, others float64 // the weights of its events and of its non-events
}

// ties yields the groups of equal risks among ranked rows, from the lowest.
// Where a tie ends cannot be predicted, so a run of ends is found without branching.
func ties(rows *Rows) iter.Seq[tie] {
	return func(yield func(tie) bool) {
		var ends [256]tieEnding
		var last tieEnding
		for from, events := 0, 0; from < rows.Len(); from += len(ends) {
			var found int
			found, events = findTieEnds(&ends, rows, from, events)
			for _, end := range ends[:found] {
				tied := tie{from: last.to, to: end.to, events: float64(end.events - last.events)}
				if tied.others = float64(tied.to-tied.from) - tied.events; rows.Weight != nil {
					tied.events, tied.others = 0, 0
					for i := tied.from; i < tied.to; i++ {
						w, y := rows.Weight[i], indicator(rows.Event[i])
						tied.events, tied.others = tied.events+w*y, tied.others+w*(1-y)
					}
				}
				if last = end; !yield(tied) {
					return
				}
			}
		}
	}
}

// A tieEnding is the position after a tie, and the number of events before that.
type tieEnding struct{ to, events int }

func findTieEnds(ends *[256]tieEnding, rows *Rows, from, events int) (found, eventsSoFar int) {
	risk, event := rows.Risk, rows.Event[:len(rows.Risk)]
	for i := from; i < min(from+len(ends), len(risk)); i++ {
		events += bit(event[i])
		ends[uint8(found)] = tieEnding{i + 1, events}
		if i+1 == len(risk) {
			return found + 1, events
		}
		found += bit(risk[i+1] > risk[i])
	}
	return found, events
}

// countWhile counts the leading values that pass a test which, once it fails,
// fails for all later values.
func countWhile(values []float64, test func(float64) bool) int {
	return sort.Search(len(values), func(i int) bool { return !test(values[i]) })
}
