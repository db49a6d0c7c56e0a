package stats

import (
	"cmp"
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// AUCDifference is the AUC of the risks less that of the second model's, on the
// same rows. Its limits are Wald's, from DeLong's variance for paired curves:
// that of an AUC, with each row's placement replaced by the difference of its two.
func AUCDifference(s Sample) (Estimate, error) {
	if err := cmp.Or(s.needVersus(), s.needPairs()); err != nil {
		return Estimate{}, err
	}
	order := rankOrder(s.rows.Versus)
	second := Rows{Risk: s.rows.Versus, Event: s.rows.Event, Weight: s.rows.Weight}.pick(order)
	rows, places := s.byBatch()
	if places != nil {
		order = gather(places, order)
	}
	difference := placements(s.rows, s.total, places)
	floats.Sub(difference, placements(second, s.total, order))
	value, variance := s.averagePlacement(rows, difference)
	return wald(value, variance, s.critical()), nil
}

// BrierDifference is the Brier score of the risks less that of the second
// model's risks v, on the same rows: the mean of (y − p)² − (y − v)², with
// Wald limits. Below 0, the first model is the better.
func BrierDifference(s Sample) (Estimate, error) {
	if err := cmp.Or(s.needVersus(), s.needBothOutcomes()); err != nil {
		return Estimate{}, err
	}
	rows, _ := s.byBatch()
	terms := make([]float64, s.Len())
	for i, p := range rows.Risk {
		y := indicator(rows.Event[i])
		terms[i] = square(y-p) - square(y-rows.Versus[i])
	}
	mean := stat.Mean(terms, rows.Weight)
	for i, difference := range terms {
		terms[i] = weightAt(rows.Weight, i) * (difference - mean) / s.total.weight
	}
	variance := s.varianceOfTerms(terms)
	return wald(mean, s.bessel(s.Len())*variance, s.critical()), nil
}

func (s Sample) needVersus() error {
	if err := s.needRows(); err != nil || s.rows.Versus != nil {
		return err
	}
	return errors.New("the rows have no second model: set their Versus")
}
