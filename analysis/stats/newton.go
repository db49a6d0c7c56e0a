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
		longStep   = 5   // with coef's own size, the limit: further on, f may be flat
	)
	step, next := make([]float64, len(coef)), make([]float64, len(coef))
	current := math.NaN() // f at coef, when that is known
	for range iterations {
		solved := f.newtonStep(coef, step)
		size := floats.Norm(step, 1)
		if !solved || !finite(size) {
			return false
		}
		share, reached := min(1, (longStep+floats.Norm(coef, 1))/size), math.NaN()
		for ; share*size > safeStep; share /= 2 {
			if math.IsNaN(current) {
				current = f.logLikelihood(coef)
			}
			if value := f.logLikelihood(floats.AddScaledTo(next, coef, share, step)); value >= current {
				reached = value
				break
			}
		}
		floats.AddScaled(coef, share, step)
		current = reached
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
