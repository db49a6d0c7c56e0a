package stats

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Size is the number of rows, whatever their weights.
func Size(s Sample) int { return s.Len() }

// Events is the number of rows with the outcome, whatever their weights.
func Events(s Sample) int { return s.events }

// ExpectedEvents is Σ p: the number of rows that the model expects to have the
// outcome, whatever their weights.
func ExpectedEvents(s Sample) float64 { return floats.Sum(s.rows.Risk) }

// Prevalence is the share who had the outcome: Σ w·y / Σ w.
func Prevalence(s Sample) (float64, error) {
	if err := s.needRows(); err != nil {
		return 0, err
	}
	return s.total.events / s.total.weight, nil
}

// PrevalenceInterval is Wilson's interval for the prevalence.
func PrevalenceInterval(s Sample) (Interval, error) {
	if err := cmp.Or(s.needRows(), s.needClusters()); err != nil {
		return Interval{}, err
	}
	share, err := s.share(
		func(_, y float64) float64 { return y },
		func(_, _ float64) float64 { return 1 }, errEmpty)
	return Interval{Lo: share.Lo, Hi: share.Hi}, err
}

// share is S = Σ w·counted / Σ w·among, where both terms are 1 or 0; if no row
// is among them, the error is none. The limits are Wilson's, for the number of
// independent rows of equal weight that would give S its variance. At an S of 0
// or 1, which has no variance, that is Kish's effective number of clusters.
func (s Sample) share(counted, among func(p, y float64) float64, none Undefined) (Estimate, error) {
	whole := s.sum(among)
	if whole == 0 {
		return Estimate{}, none
	}
	share := s.sum(counted) / whole
	variance := s.variance(func(p, y float64) float64 { return (counted(p, y) - share*among(p, y)) / whole })
	size := share * (1 - share) / variance
	if variance < 1e-24 {
		size = s.effectiveSize(among)
	}
	limits := wilson(share, size, s.critical())
	return Estimate{Value: share, SE: math.Sqrt(variance), Lo: limits.Lo, Hi: limits.Hi}, nil
}

// MeanRisk is the share predicted to have the outcome: Σ w·p / Σ w.
func MeanRisk(s Sample) (float64, error) {
	if err := s.needRows(); err != nil {
		return 0, err
	}
	return s.total.expected / s.total.weight, nil
}

// ObservedOverExpected is O / E, where O = Σ w·y and E = Σ w·p. Above 1, the
// risks are too low. The limits are formed on the log scale, where a row's
// influence is y/O − p/E; SE is on the ratio's own scale.
func ObservedOverExpected(s Sample) (Estimate, error) {
	if err := s.needBothOutcomes(); err != nil {
		return Estimate{}, err
	}
	observed, expected := s.total.events, s.total.expected
	ratio := observed / expected
	if ratio > 1/square(Clip) {
		return Estimate{}, Undefined("every risk is zero")
	}
	logSE := math.Sqrt(s.variance(func(p, y float64) float64 { return y/observed - p/expected }))
	factor := math.Exp(s.critical() * logSE)
	return Estimate{Value: ratio, SE: ratio * logSE, Lo: ratio / factor, Hi: ratio * factor}, nil
}

// Brier is the mean squared error of the risks: Σ w(y − p)² / Σ w.
func Brier(s Sample) (float64, error) {
	if err := s.needRows(); err != nil {
		return 0, err
	}
	return s.mean(func(p, y float64) float64 { return square(y - p) }), nil
}

// BrierInterval is the interval for the Brier score B, formed on the logit
// scale. A row's influence is ((y − p)² − B) / Σ w.
func BrierInterval(s Sample) (Interval, error) {
	if err := cmp.Or(s.needBothOutcomes(), s.needClusters()); err != nil {
		return Interval{}, err
	}
	brier, _ := Brier(s)
	if brier < 1e-100 || brier >= 1 {
		return Interval{}, errSeparated
	}
	variance := s.variance(func(p, y float64) float64 { return (square(y-p) - brier) / s.total.weight })
	return logitInterval(brier, s.bessel(s.Len())*variance, s.critical()), nil
}
