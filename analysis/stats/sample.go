package stats

import (
	"cmp"
	"errors"
	"slices"
)

// Sample is a set of rows ranked by risk. Ranking once lets every metric run
// in a single pass. The zero Sample has no rows.
type Sample struct {
	rows   Rows
	events int
	total  totals
	design *design // nil when the rows are independent
	err    error   // what was wrong with the rows; every metric returns it

	summed, varied *Rows // see forSums and forErrors

	keptBins    *kept[[]stretch] // both nil for a few independent rows
	keptEffects *kept[matrix]
}

// Rank orders rows by risk, keeping ties in their given order, and leaves out
// rows of zero weight. Rows already in order are shared, not copied, so the
// caller must not change them afterwards. If the rows are invalid, the sample
// is empty and every metric of it returns the cause.
func Rank(rows Rows) Sample {
	ranked, err := rows.validate()
	if err != nil {
		return Sample{err: err}
	}
	if slices.Contains(rows.Weight, 0) {
		rows = rows.filter(func(i int) bool { return rows.Weight[i] > 0 })
	}
	if !ranked {
		rows = rows.pick(rankOrder(rows.Risk))
	}
	return newSample(rows, newDesign(rows))
}

// newSample takes rows that are valid and in order.
func newSample(rows Rows, d *design) Sample {
	s := Sample{rows: rows, total: total(rows), design: d, varied: d.arrange(rows)}
	if s.events = int(s.total.events); rows.Weight != nil {
		s.events = countEvents(rows.Event)
	}
	if d != nil || s.Len() > manyRows {
		s.keptBins, s.keptEffects = new(kept[[]stretch]), new(kept[matrix])
	}
	if s.Len() > manyRows {
		s.condense()
	}
	return s
}

// withRisks returns the sample with other risks for the same rows.
func (s Sample) withRisks(risk []float64) Sample {
	rows := s.rows
	rows.Risk = risk
	if ascending(risk) {
		return newSample(rows, s.design)
	}
	return Rank(rows)
}

// Len is the number of rows.
func (s Sample) Len() int { return len(s.rows.Risk) }

// forSums returns the rows over which sums of smooth functions of risk are
// taken: the sample's own, unless those are worth condensing.
func (s *Sample) forSums() Rows { return *cmp.Or(s.summed, &s.rows) }

// forErrors returns those for the sums' variances. With a design, they are all
// the rows, batch by batch.
func (s *Sample) forErrors() Rows { return *cmp.Or(s.varied, &s.rows) }

// rarer is the number of rows with the less common outcome.
func (s Sample) rarer() int { return min(s.events, s.Len()-s.events) }

// sum is Σ w·term(p, y), for a term that is smooth in p.
func (s Sample) sum(term func(p, y float64) float64) float64 {
	rows, sum := s.forSums(), 0.0
	for i, p := range rows.Risk {
		sum += weightAt(rows.Weight, i) * term(p, indicator(rows.Event[i]))
	}
	return sum
}

// mean is Σ w·term(p, y) / Σ w, for a term that is smooth in p.
func (s Sample) mean(term func(p, y float64) float64) float64 { return s.sum(term) / s.total.weight }

// needRows says why the sample has nothing to measure, if that is so.
func (s Sample) needRows() error {
	if s.err == nil && s.total.weight == 0 {
		return errEmpty
	}
	return s.err
}

// needBothOutcomes says why the sample lacks events or non-events, if it does.
func (s Sample) needBothOutcomes() error {
	return cmp.Or(s.err, s.total.needBothOutcomes())
}

func (t totals) needBothOutcomes() error {
	switch {
	case t.weight == 0:
		return errEmpty
	case t.events == 0:
		return errNoEvents
	case t.others == 0:
		return errAllEvents
	}
	return nil
}

// needPlainRows refuses weights and clusters, for a method that draws or counts rows one by one.
func (s Sample) needPlainRows() error {
	if s.rows.Weight != nil || s.design != nil {
		return errors.New("this method is for independent, unweighted rows: leave the weights and clusters out")
	}
	return nil
}

// needClusters says that the sample has too few clusters for a variance, if so.
func (s Sample) needClusters() error {
	if s.design != nil && s.design.freedom == 0 {
		return errOneCluster
	}
	return nil
}
