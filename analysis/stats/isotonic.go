package stats

import (
	"cmp"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// Isotonic is a non-decreasing map from risks to recalibrated risks. The zero
// Isotonic leaves risks as they are.
type Isotonic struct {
	risk []float64 // of the ranked rows that it was fitted to
	cuts []cut     // between the blocks of those rows that share one level, and at both ends
}

// A cut lies between ranked rows, with so many rows and events below it.
type cut struct{ rows, events int }

// FitIsotonic is the isotonic regression of outcome on risk: the
// non-decreasing f that minimises Σ (y − f(p))². It pools equal risks, then
// pools neighbours whose event rates are out of order until none are.
func FitIsotonic(s Sample) (Isotonic, error) {
	if err := cmp.Or(s.needRows(), s.needPlainRows()); err != nil {
		return Isotonic{}, err
	}
	var fit Isotonic
	fit.refit(s.rows)
	return fit, nil
}

// refit fits ranked rows, reusing its storage.
func (f *Isotonic) refit(rows Rows) {
	f.risk, f.cuts = rows.Risk, cutBeforeEvents(rows, f.cuts)
	for before := 0; before != len(f.cuts); {
		before, f.cuts = len(f.cuts), poolViolators(f.cuts)
	}
}

// cutBeforeEvents cuts before each risk that has an event, since only there can the event rate rise.
func cutBeforeEvents(rows Rows, cuts []cut) []cut {
	cuts = slices.Grow(cuts[:0], rows.Len()+2)[:rows.Len()+2]
	events := 0
	for i, event := range rows.Event { // always writing avoids a branch that cannot be predicted
		cuts[1+events].rows = i
		events += bit(event)
	}
	n := 1 // the first cut, with nothing below it, never changes
	for before := range events {
		if row := tieStart(rows.Risk, cuts[1+before].rows); row > cuts[n-1].rows {
			cuts[n], n = cut{row, before}, n+1
		}
	}
	return append(cuts[:n], cut{rows.Len(), events})
}

// poolViolators drops every cut at which the event rate does not rise.
func poolViolators(cuts []cut) []cut {
	n, a, b := 1, cuts[0], cuts[1]
	for _, c := range cuts[2:] {
		cuts[n] = b
		n += bit((b.events-a.events)*(c.rows-b.rows) < (c.events-b.events)*(b.rows-a.rows))
		a, b = b, c
	}
	return append(cuts[:n], b)
}

// level is one division of exact counts, never a running mean: levels such as
// 1/5 lie on the edges of the ECE's bins, where the last bit decides the bin.
func (f Isotonic) level(block int) float64 {
	from, to := f.cuts[block], f.cuts[block+1]
	return float64(to.events-from.events) / float64(to.rows-from.rows)
}

// Recalibrate replaces each risk by its isotonic fit. The fit is linear between
// the risks that it was made from, and constant beyond them.
func Recalibrate(s Sample, fit Isotonic) Sample {
	if s.Len() == 0 || fit.cuts == nil {
		return s
	}
	risk := make([]float64, s.Len())
	fit.walk(s.rows.Risk, nil, func(from, to int, level float64) {
		floats.AddConst(level, risk[from:to])
	}, func(from, to int, line ramp) {
		for i := from; i < to; i++ {
			risk[i] = line.at(s.rows.Risk[i])
		}
	})
	return s.withRisks(risk)
}

// A ramp is the straight line from the end of one block to the start of the next.
type ramp struct{ start, foot, head, slope float64 }

func (r ramp) at(p float64) float64 { return min(r.foot+r.slope*(p-r.start), r.head) }

// walk cuts ascending risks into the stretches, none empty, on which the fit
// is flat or is one ramp, and visits them in order. If the fitted rows were drawn
// from those risks, their positions there spare a search.
func (f Isotonic) walk(risk []float64, positions []uint32, flat func(from, to int, level float64), sloped func(from, to int, line ramp)) {
	from, level := 0, f.level(0)
	for block, between := range f.cuts[1 : len(f.cuts)-1] {
		lo, hi := f.risk[between.rows-1], f.risk[between.rows]
		var end, next int // of the risks up to lo, and of those under hi
		if positions != nil {
			end, next = tieEnd(risk, int(positions[between.rows-1])), tieStart(risk, int(positions[between.rows]))
		} else {
			end, next = countWhile(risk, func(p float64) bool { return p <= lo }), sort.SearchFloat64s(risk, hi)
		}
		if from < end {
			flat(from, end, level)
		}
		head := f.level(block + 1)
		if end < next {
			sloped(end, next, ramp{start: lo, foot: level, head: head, slope: (head - level) / (hi - lo)})
		}
		from, level = next, head
	}
	if from < len(risk) {
		flat(from, len(risk), level)
	}
}
