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
	fit, err := fitSpline(s, nil) // with no knots, a spline is a line
	if err != nil {
		return Line{}, err
	}
	line := fit.withErrors()
	return Line{Intercept: line.logOddsAt(0), Slope: line.slope()}, nil
}

// needOverlap says why no finite slope exists, if none does: some event must
// rank below a non-event, and some non-event below an event.
func (s Sample) needOverlap() error {
	if err := s.needBothOutcomes(); err != nil {
		return err
	}
	risk, event := s.rows.Risk, s.rows.Event
	if logOdds(risk[s.Len()-1])-logOdds(risk[0]) < 1e-12 {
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

// CalibrationInTheLarge is the shift in log odds that makes the risks right on
// average: the a for which Σ w·q = Σ w·y, where q = expit(a + logit p). It is
// the intercept of a logistic regression with logit p as an offset. Above 0,
// the risks are too low. The limits are Wald's, and a row's influence is
// (y − q) / Σ w·q(1 − q).
func CalibrationInTheLarge(s Sample) (Estimate, error) {
	if err := s.needBothOutcomes(); err != nil {
		return Estimate{}, err
	}
	fit, err := fitShift(s.forSums(), s.total)
	if err != nil {
		return Estimate{}, err
	}
	variance := s.variance(func(p, y float64) float64 { return (y - scaleOdds(p, fit.factor)) / fit.information })
	return wald(fit.shift, variance, s.critical()), nil
}

// scaleOdds is the risk whose odds are factor times those of p. That is
// expit(log factor + logit p), without a logarithm for each row.
func scaleOdds(p, factor float64) float64 {
	p = clip(p)
	return factor * p / (1 - p + factor*p)
}

// finalStep ends a fit. What error remains is of the order of 10⁻¹⁰. As in R's
// glm, standard errors are those from before that last step.
const finalStep = 1e-5

// A shiftFit is a shift, with the factor on the odds and the Σ w·q(1 − q) from
// which its last step was taken.
type shiftFit struct{ shift, factor, information float64 }

// fitShift solves Σ w·q = Σ w·y. The rows, whose totals are sum, must have both outcomes.
func fitShift(rows Rows, sum totals) (shiftFit, error) {
	return solveShift(sum.roughShift(), rows.shiftSums)
}

// solveShift improves a shift by Halley's method, which triples the correct
// digits with each pass.
func solveShift(shift float64, sums func(factor float64) (score, information, bend float64)) (shiftFit, error) {
	lo, hi := math.Inf(-1), math.Inf(1) // the root lies between
	for range 200 {
		factor := math.Exp(shift)
		score, information, bend := sums(factor)
		step := score / information
		if math.Abs(step) < 0.5 {
			step /= 1 + step*bend/(2*information)
		}
		if math.Abs(step) <= finalStep {
			return shiftFit{shift + step, factor, information}, nil
		}
		if score > 0 {
			lo = shift
		} else {
			hi = shift
		}
		if shift += max(-5, min(step, 5)); shift <= lo || shift >= hi {
			shift = (lo + hi) / 2
		}
	}
	return shiftFit{}, errNoFit
}

// roughShift is the log odds of the prevalence, less those of the mean risk.
func (t totals) roughShift() float64 {
	return logOdds(t.events/t.weight) - logOdds(t.expected/t.weight)
}

// shiftSums returns Σ w(y − q), Σ w·q(1 − q) and Σ w·q(1 − q)(1 − 2q), where q
// has factor times the odds of p.
func (r Rows) shiftSums(factor float64) (score, information, bend float64) {
	event, weight := r.Event[:len(r.Risk)], r.Weight
	for i, p := range r.Risk {
		w, q := weightAt(weight, i), scaleOdds(p, factor)
		variance := w * q * (1 - q)
		score += w * (indicator(event[i]) - q)
		information += variance
		bend += variance * q
	}
	return score, information, information - 2*bend
}
