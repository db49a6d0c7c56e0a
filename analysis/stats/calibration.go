package stats

import (
	"math"
	"slices"
)

// Line is the calibration line. Risks that are right have intercept 0 and
// slope 1; a slope below 1 means that they are too extreme.
type Line struct{ Intercept, Slope Estimate }

// CalibrationLine is the unpenalised logistic regression of the outcome on the
// logit of the risk, with both coefficients free:
//
//	logit P(y = 1) = intercept + slope · logit p.
//
// The limits are Wald's, from the sandwich variance.
func CalibrationLine(s Sample) (Line, error) {
	if err := s.needOverlap(); err != nil {
		return Line{}, err
	}
	fit, coef := newLineFit(s.rows)
	if !maximise(fit, coef, finalStep) {
		return Line{}, errNoFit
	}
	return Line{
		Intercept: fit.estimate(coef, 1, -fit.centre/fit.scale),
		Slope:     fit.estimate(coef, 0, 1/fit.scale),
	}, nil
}

// CalibrationInTheLarge is the shift in log odds that makes the risks right on
// average: the a for which Σ w·expit(a + logit p) = Σ w·y. It is the intercept
// of a logistic regression with logit p as an offset. Above 0, the risks are
// too low. The limits are Wald's, from the sandwich variance.
func CalibrationInTheLarge(s Sample) (Estimate, error) {
	if err := s.needBothOutcomes(); err != nil {
		return Estimate{}, err
	}
	shift, se, converged := fitShift(s.rows)
	if !converged {
		return Estimate{}, errNoFit
	}
	return wald(shift, se), nil
}

// finalStep ends a fit. What error remains is of the order of 10⁻¹⁰.
const finalStep = 1e-5

// needOverlap says why no finite slope exists, if none does: some event must
// rank below a non-event, and some non-event below an event.
func (s Sample) needOverlap() error {
	if err := s.needBothOutcomes(); err != nil {
		return err
	}
	risk, event := s.rows.Risk, s.rows.Event
	if logit(clip(risk[s.Len()-1]))-logit(clip(risk[0])) < 1e-12 {
		return errConstant
	}
	for _, outcome := range []bool{true, false} {
		lowest, highestOther := slices.Index(event, outcome), s.Len()-1
		for event[highestOther] == outcome {
			highestOther--
		}
		if clip(risk[lowest]) >= clip(risk[highestOther]) {
			return errSeparated
		}
	}
	return nil
}

// lineFit is the likelihood of the calibration line, in terms of
// x = (logit p − centre) / scale.
type lineFit struct {
	rows          Rows
	centre, scale float64
	// From the last step, with q the fitted chance: Σ w·q(1 − q)·xᵏ and
	// Σ w²(y − q)²·xᵏ, for k = 0, 1, 2.
	information, scatter [3]float64
}

// newLineFit prepares the fit, and returns starting values. Those come from a
// fit to condensed rows, and are so close that one step usually finishes.
func newLineFit(rows Rows) (*lineFit, []float64) {
	n := len(rows.Risk)
	fit := &lineFit{
		rows:   condense(rows),
		centre: logit(clip(rows.Risk[n/2])),
		scale:  (logit(clip(rows.Risk[n-1])) - logit(clip(rows.Risk[0]))) / 4,
	}
	sum := total(fit.rows)
	flat := logit(clip(sum.observed / sum.weight))
	coef := []float64{flat, 0}
	if !maximise(fit, coef, finalStep*10) {
		coef = []float64{flat, 0}
	}
	fit.rows = rows
	return fit, coef
}

func (f *lineFit) logLikelihood(coef []float64) float64 {
	sum := 0.0
	for i, p := range f.rows.Risk {
		x := (logit(clip(p)) - f.centre) / f.scale
		sum += weightAt(f.rows.Weight, i) * logChance(f.rows.Event[i], coef[0]+coef[1]*x)
	}
	return sum
}

func (f *lineFit) newtonStep(coef, step []float64) bool {
	// Logs, exponentials and sums run in separate loops over a short stretch of
	// rows. The processor then overlaps them, and the sums stay in registers.
	var xs, qs [256]float64
	var score0, score1, info0, info1, info2, scatter0, scatter1, scatter2 float64
	perScale := 1 / f.scale
	for from := 0; from < len(f.rows.Risk); from += len(xs) {
		part := f.rows.slice(from, min(from+len(xs), len(f.rows.Risk)))
		for i, p := range part.Risk {
			xs[i] = (logit(clip(p)) - f.centre) * perScale
		}
		for i := range part.Risk {
			qs[i] = expit(coef[0] + coef[1]*xs[i])
		}
		for i, event := range part.Event {
			w, x, q := weightAt(part.Weight, i), xs[i], qs[i]
			residual, variance := w*(indicator(event)-q), w*q*(1-q)
			score0 += residual
			score1 += residual * x
			info0 += variance
			info1 += variance * x
			info2 += variance * x * x
			scatter0 += residual * residual
			scatter1 += residual * residual * x
			scatter2 += square(residual * x)
		}
	}
	f.information, f.scatter = [3]float64{info0, info1, info2}, [3]float64{scatter0, scatter1, scatter2}
	step[0], step[1] = f.solve(score0, score1)
	return info0*info2 > info1*info1
}

// solve multiplies a vector by the inverse of the information matrix.
func (f *lineFit) solve(a, b float64) (float64, float64) {
	m := f.information
	determinant := m[0]*m[2] - m[1]*m[1]
	return (m[2]*a - m[1]*b) / determinant, (m[0]*b - m[1]*a) / determinant
}

// estimate gives a·coef[0] + b·coef[1] with its sandwich standard error.
func (f *lineFit) estimate(coef []float64, a, b float64) Estimate {
	u, v := f.solve(a, b)
	variance := u*u*f.scatter[0] + 2*u*v*f.scatter[1] + v*v*f.scatter[2]
	return wald(a*coef[0]+b*coef[1], math.Sqrt(max(0, variance)))
}

// fitShift solves Σ w·q = Σ w·y for the shift, where q is the shifted risk.
// The rows must have both outcomes. It needs no logarithm per row, since
// shifting the log odds multiplies the odds.
func fitShift(rows Rows) (shift, se float64, converged bool) {
	sum := total(rows)
	shift = logit(clip(sum.observed/sum.weight)) - logit(clip(sum.expected/sum.weight))
	lo, hi := -300.0, 300.0 // the root lies between, whatever the weights
	for range 100 {
		score, information, bend, scatter := shiftSums(rows, math.Exp(shift))
		if score > 0 {
			lo = shift
		} else {
			hi = shift
		}
		// Halley's method triples the correct digits with each pass.
		step := score / (information + score*bend/(2*information))
		if math.Abs(score) <= finalStep*information {
			return shift + step, math.Sqrt(scatter) / information, information > 0
		}
		if shift += step; shift <= lo || shift >= hi || math.IsNaN(shift) {
			shift = (lo + hi) / 2
		}
	}
	return 0, 0, false
}

// shiftSums returns Σ w(y − q), Σ w·q(1 − q), Σ w·q(1 − q)(1 − 2q) and
// Σ w²(y − q)², where q has factor times the odds of p.
func shiftSums(rows Rows, factor float64) (score, information, bend, scatter float64) {
	for i, p := range rows.Risk {
		p = clip(p)
		w, q := weightAt(rows.Weight, i), factor*p/(1-p+factor*p)
		residual, variance := w*(indicator(rows.Event[i])-q), w*q*(1-q)
		score += residual
		information += variance
		bend += variance * q
		scatter += residual * residual
	}
	return score, information, information - 2*bend, scatter
}
