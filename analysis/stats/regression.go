package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A regression is a logistic regression, to be fitted by maximising
//
//	Σ w · log P(y) − ½ · penalty · Σ coef²,
//
// where the penalty spares the intercept. The first column is all ones, and the
// others are scaled to vary by about 1.
type regression struct {
	columns [][]float64
	event   []bool
	weight  []float64
	penalty float64

	// The coefficients from which the last step was taken; and there, each row's
	// w(y − q), and the Cholesky root of the information.
	last, residual []float64
	root           matrix

	variance, scratch []float64 // for each row, reused from step to step
}

func newRegression(columns [][]float64, event []bool, weight []float64, penalty float64) *regression {
	n := len(event)
	return &regression{
		columns: columns, event: event, weight: weight, penalty: penalty,
		residual: make([]float64, n), variance: make([]float64, n), scratch: make([]float64, n),
	}
}

// maximise improves coef by Newton's method until a step is within the
// tolerance. The error that then remains is about the square of that step.
func (r *regression) maximise(coef []float64, tolerance float64) (converged bool) {
	const (
		iterations = 100
		safeStep   = 0.5 // shorter steps cannot overshoot far, and go unchecked
		longStep   = 5   // with coef's own size, the limit: further on, the likelihood may be flat
	)
	next := make([]float64, len(coef))
	for range iterations {
		step := r.newtonStep(coef)
		size := floats.Norm(step, 1)
		if step == nil || !finite(size) {
			return false
		}
		share := min(1, (longStep+floats.Norm(coef, 1))/size)
		if share*size > safeStep {
			current := r.logLikelihood(coef)
			for share*size > safeStep && r.logLikelihood(floats.AddScaledTo(next, coef, share, step)) < current {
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

// logOdds returns each row's, which last until the scratch is next used.
func (r *regression) logOdds(coef []float64) []float64 {
	clear(r.scratch)
	for j, column := range r.columns {
		floats.AddScaled(r.scratch, coef[j], column)
	}
	return r.scratch
}

func (r *regression) logLikelihood(coef []float64) float64 {
	sum := -r.penalty * floats.Dot(coef[1:], coef[1:]) / 2
	for i, logOdds := range r.logOdds(coef) {
		// −log P(y) is log(1 + eᵃ), where a is the log odds against the outcome.
		loss := logOdds * (1 - 2*indicator(r.event[i]))
		if loss <= 36 {
			loss = math.Log(1 + math.Exp(loss))
		}
		sum -= weightAt(r.weight, i) * loss
	}
	return sum
}

// weigh sets each row's residual and variance.
func (r *regression) weigh(coef []float64) {
	chance := r.logOdds(coef)
	for i, logOdds := range chance { // apart from the rest, so that the exponentials overlap
		chance[i] = expit(logOdds)
	}
	for i, q := range chance {
		w := weightAt(r.weight, i)
		r.residual[i], r.variance[i] = w*(indicator(r.event[i])-q), w*q*(1-q)
	}
}

// newtonStep solves information · step = score, or returns nil if it cannot.
func (r *regression) newtonStep(coef []float64) []float64 {
	r.weigh(coef)
	score, information := make([]float64, len(coef)), newMatrix(len(coef))
	for j, column := range r.columns {
		penalty := r.penalty * indicator(j > 0)
		score[j] = floats.Dot(column, r.residual) - penalty*coef[j]
		information[j][j] = penalty
	}
	for j, column := range r.columns {
		weighted := floats.MulTo(r.scratch, column, r.variance)
		for k := range j + 1 {
			information[j][k] += floats.Dot(weighted, r.columns[k])
		}
	}
	root, singular := information.cholesky()
	if singular {
		return nil
	}
	r.last, r.root = slices.Clone(coef), root
	return root.solve(score)
}

// scores returns each row's w(y − q)·x, for each column x.
func (r *regression) scores() [][]float64 {
	scores := make([][]float64, len(r.columns))
	for j, column := range r.columns {
		scores[j] = floats.MulTo(make([]float64, len(column)), r.residual, column)
	}
	return scores
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
