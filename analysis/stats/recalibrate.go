package stats

import (
	"errors"
	"math"
)

// ShiftIntercept adds shift to the log odds of every risk:
// p becomes expit(shift + logit p).
func ShiftIntercept(s Sample, shift float64) Sample {
	if s.Len() == 0 || shift == 0 {
		return s
	}
	if math.IsNaN(shift) {
		return Sample{err: errors.New("the intercept shift is not a number")}
	}
	risk, inverse := make([]float64, s.Len()), math.Exp(-shift)
	for i, p := range s.rows.Risk {
		risk[i] = shifted(oddsAgainst(p), inverse)
	}
	return s.withRisks(risk)
}

func oddsAgainst(p float64) float64 { return (1 - clip(p)) / clip(p) }

// shifted is the risk whose odds against are inverse times the given ones. Each
// operation is monotone, so rounding cannot change the ranking.
func shifted(against, inverse float64) float64 { return 1 / (1 + inverse*against) }

// Recalibrates is the rule: recalibrate only when the error measured on the
// holdout exceeds margin times the noise that recalibrating would itself add.
func Recalibrates(holdoutECE, noise, margin float64) bool {
	return holdoutECE > margin*noise
}
