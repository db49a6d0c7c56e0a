package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A likelihood is a concave function of some coefficients, which are scaled so
// that a change of 1 in any of them moves the log odds by about 1.
type likelihood interface {
	// logLikelihood is the function's value.
	logLikelihood(coef []float64) float64
	// newtonStep solves information · step = score.
	newtonStep(coef, step []float64) (solved bool)
}

// maximise improves coef by Newton's method until a step is within the
// tolerance. The error that then remains is about the square of that step.
func maximise(f likelihood, coef []float64, tolerance float64) (converged bool) {
	const (
		iterations = 100
		safeStep   = 0.5 // shorter steps cannot overshoot far, and go unchecked
		longStep   = 5   // a first step is no longer, lest it land where f is flat
	)
	step, next := make([]float64, len(coef)), make([]float64, len(coef))
	for range iterations {
		if !f.newtonStep(coef, step) {
			return false
		}
		size := floats.Norm(step, 1)
		if math.IsNaN(size) || math.IsInf(size, 0) {
			return false
		}
		share := min(1, (longStep+floats.Norm(coef, 1))/size)
		if share*size > safeStep {
			current := f.logLikelihood(coef)
			for share*size > safeStep && f.logLikelihood(floats.AddScaledTo(next, coef, share, step)) < current {
				share /= 2
			}
		}
		floats.AddScaled(coef, share, step)
		if size <= tolerance {
			return true
		}
	}
	return false
}

// logChance is the log of the chance of an outcome, given its log odds.
func logChance(event bool, logOdds float64) float64 {
	against := logOdds * (1 - 2*indicator(event))
	if against > 36 {
		return -against
	}
	return -math.Log(1 + math.Exp(against))
}
