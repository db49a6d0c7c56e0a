package stats

import "math"

// Size is the number of rows, whatever their weights.
func Size(s Sample) int { return s.size() }

// Events is the number of rows with the outcome, whatever their weights.
func Events(s Sample) int { return s.events }

// Prevalence is the share who had the outcome: Σ w·y / Σ w.
func Prevalence(s Sample) (float64, error) {
	if err := s.needRows(); err != nil {
		return 0, err
	}
	sum := total(s.rows)
	return sum.observed / sum.weight, nil
}

// MeanRisk is the share predicted to have the outcome: Σ w·p / Σ w.
func MeanRisk(s Sample) (float64, error) {
	if err := s.needRows(); err != nil {
		return 0, err
	}
	sum := total(s.rows)
	return sum.expected / sum.weight, nil
}

// ObservedOverExpected is O / E, where O = Σ w·y and E = Σ w·p. Above 1, the
// risks are too low. The limits are formed on the log scale, where the
// linearised variance is Σ w²(y/O − p/E)²; SE is on the ratio's own scale.
func ObservedOverExpected(s Sample) (Estimate, error) {
	if err := s.needBothOutcomes(); err != nil {
		return Estimate{}, err
	}
	sum := total(s.rows)
	ratio := sum.observed / sum.expected
	if ratio > 1/square(Clip) {
		return Estimate{}, Undefined("every risk is zero")
	}
	variance := 0.0
	for i, p := range s.rows.Risk {
		variance += square(weightAt(s.rows.Weight, i) * (indicator(s.rows.Event[i]) - ratio*p))
	}
	logSE := math.Sqrt(variance) / sum.observed
	factor := math.Exp(z95 * logSE)
	return Estimate{Value: ratio, SE: ratio * logSE, Lo: ratio / factor, Hi: ratio * factor}, nil
}

// Brier is the mean squared error of the risks: Σ w(y − p)² / Σ w.
func Brier(s Sample) (float64, error) {
	if err := s.needRows(); err != nil {
		return 0, err
	}
	var loss, weight float64
	for i, p := range s.rows.Risk {
		w, y := weightAt(s.rows.Weight, i), indicator(s.rows.Event[i])
		loss += w * square(y-p)
		weight += w
	}
	return loss / weight, nil
}

// BrierInterval is the interval for the Brier score B, on the logit scale,
// from the linearised variance n/(n − 1) · Σ w²((y − p)² − B)² / (Σ w)².
func BrierInterval(s Sample) (Interval, error) {
	if err := s.needBothOutcomes(); err != nil {
		return Interval{}, err
	}
	brier, _ := Brier(s)
	if brier == 0 || brier == 1 {
		return Interval{}, errSeparated
	}
	var spread, weight float64
	for i, p := range s.rows.Risk {
		w, y := weightAt(s.rows.Weight, i), indicator(s.rows.Event[i])
		spread += square(w * (square(y-p) - brier))
		weight += w
	}
	return logitInterval(brier, math.Sqrt(bessel(s.size())*spread)/weight), nil
}

// bessel is n/(n − 1), which allows for a variance being taken about the
// sample's own mean.
func bessel(n int) float64 { return float64(n) / float64(n-1) }

// totals are the weighted sums over some rows.
type totals struct {
	weight   float64 // Σ w
	observed float64 // Σ w·y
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
		sum.weight, sum.observed = float64(len(rows.Risk)), float64(events)
		return sum
	}
	for i, w := range rows.Weight {
		sum.weight += w
		sum.observed += w * indicator(rows.Event[i])
		sum.expected += w * rows.Risk[i]
	}
	return sum
}
