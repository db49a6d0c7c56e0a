package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A spline is a logistic regression of the outcome on a restricted cubic spline
// of logit p: cubic between its knots, and straight beyond the outer ones.
type spline struct {
	knots         []float64 // on the scale of logit p; none, or three or more
	centre, scale float64   // of logit p, to keep the fit well conditioned
	coef          []float64
	sample        Sample
	fit           *regression // to the rows that the sample's sums are taken over
}

// terms sets x to the regressors at the given logit p, in Harrell's form.
func (c *spline) terms(logOdds float64, x []float64) {
	x[0], x[1] = 1, (logOdds-c.centre)/c.scale
	if len(c.knots) == 0 {
		return
	}
	beyond := func(knot float64) float64 {
		if logOdds < knot {
			return 0
		}
		return square(logOdds-knot) * (logOdds - knot)
	}
	k := len(c.knots)
	first, penultimate, last := c.knots[0], c.knots[k-2], c.knots[k-1]
	for j, knot := range c.knots[:k-2] {
		straightening := (beyond(last)*(penultimate-knot) - beyond(penultimate)*(last-knot)) / (last - penultimate)
		x[2+j] = (beyond(knot) + straightening) / (square(last-first) * c.scale)
	}
}

// fitSpline fits by maximum likelihood, to a sample whose outcomes overlap.
func fitSpline(s Sample, knots []float64) (*spline, error) {
	risk := s.rows.Risk
	c := &spline{
		knots: knots, coef: make([]float64, max(2, len(knots))),
		centre: logOdds(risk[len(risk)/2]), scale: (logOdds(risk[len(risk)-1]) - logOdds(risk[0])) / 4,
	}

	// A fit to a few condensed rows starts so close that one step usually finishes.
	rough := s.forSums()
	if s.Len() <= manyRows {
		rough = condense(s.rows, wideBand)
	}
	c.coef[0], c.coef[1] = c.centre+s.total.roughShift(), c.scale // a slope of 1
	if !c.regress(rough).maximise(c.coef, 100*finalStep) {
		clear(c.coef)
		c.coef[0] = logOdds(s.total.events / s.total.weight)
	}
	if math.Abs(c.coef[1]/c.scale) > steepest {
		s = s.uncondensed()
	}

	if c.sample, c.fit = s, c.regress(s.forSums()); !c.fit.maximise(c.coef, finalStep) {
		return nil, errNoFit
	}
	return c, nil
}

// regress sets up the regression for some rows.
func (c *spline) regress(rows Rows) *regression {
	columns, x := make([][]float64, len(c.coef)), make([]float64, len(c.coef))
	for j := range columns {
		columns[j] = make([]float64, len(rows.Risk))
	}
	for i, p := range rows.Risk {
		c.terms(logOdds(p), x)
		for j, column := range columns {
			column[i] = x[j]
		}
	}
	return newRegression(columns, rows.Event, rows.Weight, 0)
}

// A sandwich is a spline with the covariance of its score, Σ w(y − q)·x, where q
// is the fitted chance of a row with the regressors x.
type sandwich struct {
	*spline
	scatter matrix
}

func (c *spline) withErrors() sandwich {
	s, k, fit := c.sample, len(c.coef), c.fit
	if s.Len() > manyRows && s.design != nil {
		return sandwich{c, s.covariance(k, newCubics(s.rows.Risk, k, c.score).add)}
	}
	if s.varied != nil { // those are not the rows that were fitted
		fit = c.regress(s.forErrors())
		fit.weigh(c.fit.last)
	}
	return sandwich{c, s.covarianceOfTerms(fit.scores()...)}
}

// score sets z to (y − q)·x for a row with the given logit p.
func (c *spline) score(logOdds, y float64, z []float64) {
	c.terms(logOdds, z)
	floats.Scale(y-expit(floats.Dot(c.fit.last, z)), z)
}

// estimate gives Σ x·coef, with Wald limits from the variance
// xᵀ · information⁻¹ · scatter · information⁻¹ · x.
func (c sandwich) estimate(x []float64) Estimate {
	return wald(floats.Dot(x, c.coef), max(0, c.scatter.quadratic(c.fit.root.solve(x))), c.sample.critical())
}

// logOddsAt is the fitted log odds of the outcome at the given logit p.
func (c sandwich) logOddsAt(logOdds float64) Estimate {
	x := make([]float64, len(c.coef))
	c.terms(logOdds, x)
	return c.estimate(x)
}

// slope is that of a spline with no knots.
func (c sandwich) slope() Estimate { return c.estimate([]float64{0, 1 / c.scale}) }
