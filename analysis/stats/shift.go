package stats

import "math"

// CalibrationInTheLarge is the shift in log odds that makes the risks right on
// average: the a for which Σ w·expit(a + logit p) = Σ w·y. It is the intercept
// of a logistic regression with logit p as an offset. Above 0, the risks are
// too low. The limits are Wald's, from the sandwich variance.
func CalibrationInTheLarge(s Sample) (Estimate, error) {
	if err := s.needBothOutcomes(); err != nil {
		return Estimate{}, err
	}
	shift, se, converged := fitShift(s.rows, total(s.rows))
	if !converged {
		return Estimate{}, errNoFit
	}
	return wald(shift, se), nil
}

// fitShift solves Σ w·q = Σ w·y for the shift, where q is the shifted risk.
// The rows, whose totals are sum, must have both outcomes. It needs
// no logarithm per row, since shifting the log odds multiplies the odds.
func fitShift(rows Rows, sum totals) (shift, se float64, converged bool) {
	shift = logit(clip(sum.observed/sum.weight)) - logit(clip(sum.expected/sum.weight))
	lo, hi := math.Inf(-1), math.Inf(1) // the root lies between
	for range 200 {
		score, information, bend, scatter := shiftSums(rows, math.Exp(shift))
		step := score / information
		if math.Abs(step) < 0.5 {
			// Halley's correction triples the correct digits with each pass.
			step /= 1 + step*bend/(2*information)
		}
		if math.Abs(step) <= finalStep {
			return shift + step, math.Sqrt(scatter) / information, true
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
	return 0, 0, false
}

// shiftSums returns Σ w(y − q), Σ w·q(1 − q), Σ w·q(1 − q)(1 − 2q) and
// Σ w²(y − q)², where q has factor times the odds of p.
func shiftSums(rows Rows, factor float64) (score, information, bend, scatter float64) {
	event, weight := rows.Event[:len(rows.Risk)], rows.Weight
	for i, p := range rows.Risk {
		p = clip(p)
		w, q := weightAt(weight, i), factor*p/(1-p+factor*p)
		residual, variance := w*(indicator(event[i])-q), w*q*(1-q)
		score += residual
		information += variance
		bend += variance * q
		scatter += residual * residual
	}
	return score, information, information - 2*bend, scatter
}
