package stats

import "math"

// AUC is the area under the ROC curve: the share of pairs, one row with the
// outcome and one without, in which the first has the higher risk. Ties count
// half, and a pair weighs the product of its rows' weights.
func AUC(s Sample) (float64, error) {
	if err := s.needBothOutcomes(); err != nil {
		return 0, err
	}
	concordant, events, others := countPairs(s.rows)
	return min(concordant/(events*others), 1), nil
}

// countPairs walks up the ranking, and pairs each row with those before it. An
// event earns half for each earlier non-event, and half again if that has a
// lower risk. A non-event earns half for each earlier event that it ties with.
func countPairs(rows Rows) (concordant, events, others float64) {
	// The sums at the start of the current tie are kept as bits, because only
	// integers are selected without a branch, and ties cannot be predicted.
	var eventsBelow, othersBelow uint64
	event, weight, previous := rows.Event[:len(rows.Risk)], rows.Weight, 0.0
	for i, p := range rows.Risk {
		if e, o := math.Float64bits(events), math.Float64bits(others); p > previous {
			eventsBelow, othersBelow = e, o
		}
		w := weightAt(weight, i)
		asEvent := w * indicator(event[i])
		concordant += asEvent*(others+math.Float64frombits(othersBelow)) + (w-asEvent)*(events-math.Float64frombits(eventsBelow))
		events, others, previous = events+asEvent, others+(w-asEvent), p
	}
	return concordant / 2, events, others
}

// DeLong is the interval for the AUC by the method of DeLong, DeLong and
// Clarke-Pearson, on the logit scale. A row's placement V is the weighted
// share of the other class that it is correctly ranked against. The variance
// is the sum, over the two classes of m rows each, of
//
//	m/(m − 1) · Σ w²(V − AUC)² / (Σ w)².
func DeLong(s Sample) (Interval, error) {
	if err := s.needBothOutcomes(); err != nil {
		return Interval{}, err
	}
	if s.events < 2 || s.size()-s.events < 2 {
		return Interval{}, errTooFew
	}
	if s.rows.Risk[0] == s.rows.Risk[s.size()-1] {
		return Interval{}, errConstant
	}
	concordant, events, others := countPairs(s.rows)
	auc := concordant / (events * others)
	if auc < 1e-12 || auc > 1-1e-12 {
		return Interval{}, errSeparated
	}
	amongEvents, amongOthers := placementSpread(s.rows, auc, events, others)
	variance := bessel(s.events)*amongEvents + bessel(s.size()-s.events)*amongOthers
	return logitInterval(auc, math.Sqrt(variance)), nil
}

// placementSpread returns Σ w²(V − AUC)² / (Σ w)² for each class, given the
// classes' total weights.
func placementSpread(rows Rows, auc, events, others float64) (amongEvents, amongOthers float64) {
	risk, event, weight := rows.Risk, rows.Event, rows.Weight
	// Both are a placement less the AUC, times the other class's weight.
	eventExcess, otherExcess := -auc*others, (1-auc)*events
	var tiedEvents, tiedOthers, eventSquares, otherSquares float64
	for i, p := range risk {
		w := weightAt(weight, i)
		asEvent := w * indicator(event[i])
		tiedEvents += asEvent
		tiedOthers += w - asEvent
		eventSquares += square(asEvent)
		otherSquares += square(w - asEvent)
		if i+1 < len(risk) && risk[i+1] == p {
			continue
		}
		amongEvents += eventSquares * square(eventExcess+tiedOthers/2)
		amongOthers += otherSquares * square(otherExcess-tiedEvents/2)
		eventExcess += tiedOthers
		otherExcess -= tiedEvents
		tiedEvents, tiedOthers, eventSquares, otherSquares = 0, 0, 0, 0
	}
	pairs := events * others
	return amongEvents / square(pairs), amongOthers / square(pairs)
}
