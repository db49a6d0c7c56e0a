package stats

import (
	"cmp"
	"math"
)

// AUC is the area under the ROC curve: the share of pairs, one row with the
// outcome and one without, in which the first has the higher risk. Ties count
// half, and a pair weighs the product of its rows' weights.
func AUC(s Sample) (float64, error) {
	if err := s.needBothOutcomes(); err != nil {
		return 0, err
	}
	var concordant, othersBelow float64
	for tied := range ties(&s.rows) {
		concordant += tied.events * (othersBelow + tied.others/2)
		othersBelow += tied.others
	}
	return min(concordant/(s.total.events*s.total.others), 1), nil
}

// DeLong is the interval for the AUC by the method of DeLong, DeLong and
// Clarke-Pearson, formed on the logit scale.
func DeLong(s Sample) (Interval, error) {
	if err := s.needPairs(); err != nil {
		return Interval{}, err
	}
	if s.rows.Risk[0] == s.rows.Risk[s.Len()-1] {
		return Interval{}, errConstant
	}
	auc, variance := s.placementMoments()
	if auc < 1e-12 || auc > 1-1e-12 {
		return Interval{}, errSeparated
	}
	return logitInterval(auc, variance, s.critical()), s.needClusters()
}

// needPairs says why the AUC has no variance, if it lacks the rows for one.
func (s Sample) needPairs() error {
	var tooFew error
	if s.rarer() < 2 {
		tooFew = errTooFew
	}
	return cmp.Or(s.needBothOutcomes(), tooFew)
}

// placements gives, for each ranked row, the share of the other class that it
// is correctly ranked against: the non-events below an event, or the events
// above a non-event. Ties count half. Each goes to its row's place, if places are given.
func placements(rows Rows, all totals, places []uint32) []float64 {
	placement, below := make([]float64, len(rows.Risk)), newPlacer(all)
	for tied := range ties(&rows) {
		other, event := below.pass(tied)
		for i := tied.from; i < tied.to; i++ {
			at := i
			if places != nil {
				at = int(places[i])
			}
			placement[at] = [2]float64{other, event}[bit(rows.Event[i])]
		}
	}
	return placement
}

// A placer holds the weight of each class among the ties that it has passed.
type placer struct{ events, others, perEvent, perOther float64 }

func newPlacer(all totals) placer { return placer{perEvent: 1 / all.events, perOther: 1 / all.others} }

// pass returns the placements of the next tie's non-events and of its events.
func (b *placer) pass(tied tie) (other, event float64) {
	other, event = 1-(b.events+tied.events/2)*b.perEvent, (b.others+tied.others/2)*b.perOther
	b.events, b.others = b.events+tied.events, b.others+tied.others
	return other, event
}

// placementMoments is averagePlacement of the rows' own placements. Many rows
// that are independent and unweighted need no list of those, only each class's mean square.
func (s Sample) placementMoments() (auc, variance float64) {
	if s.Len() <= manyRows || s.design != nil || s.rows.Weight != nil {
		rows, places := s.byBatch()
		return s.averagePlacement(rows, placements(s.rows, s.total, places))
	}
	var wrong, ofEvents, ofOthers float64 // by 1 − V, which keeps its digits where the AUC is near 1
	below, all := newPlacer(s.total), s.total
	for tied := range ties(&s.rows) {
		other, event := below.pass(tied)
		wrong += tied.events * (1 - event)
		ofEvents += tied.events * square(1-event)
		ofOthers += tied.others * square(1-other)
	}
	wrong /= all.events
	return 1 - wrong, max(0, (ofEvents/all.events-square(wrong))/(all.events-1)+(ofOthers/all.others-square(wrong))/(all.others-1))
}

// averagePlacement returns the events' mean placement, which is the AUC, and
// its variance. A row with placement V has the influence (V − AUC) / Σ w, the
// sum being over its own class. The placements are overwritten.
func (s Sample) averagePlacement(rows Rows, placement []float64) (auc, variance float64) {
	event, weight := rows.Event, rows.Weight
	sum := 0.0
	for i, v := range placement {
		sum += weightAt(weight, i) * indicator(event[i]) * v
	}
	mean := sum / s.total.events
	byOutcome := [2]float64{
		math.Sqrt(s.bessel(s.Len()-s.events)) / s.total.others,
		math.Sqrt(s.bessel(s.events)) / s.total.events,
	}
	terms := placement
	for i, v := range placement {
		terms[i] = weightAt(weight, i) * (v - mean) * byOutcome[bit(event[i])]
	}
	return mean, s.varianceOfTerms(terms)
}
