package stats

import "math"

// z95 is the 97.5th percentile of the standard normal distribution.
const z95 = 1.959963984540054

// critical is the number of standard errors from an estimate to its limits:
// 1.96, or with clusters Student's t on clusters − strata degrees of freedom.
func (s Sample) critical() float64 {
	if s.design != nil {
		return s.design.critical
	}
	return z95
}

// widening is the factor by which a t interval exceeds a normal one.
func (s Sample) widening() float64 { return s.critical() / z95 }

// wald gives the limits value ± critical · SE.
func wald(value, variance, critical float64) Estimate {
	se := math.Sqrt(variance)
	return Estimate{Value: value, SE: se, Lo: value - critical*se, Hi: value + critical*se}
}

// logitInterval forms Wald limits on the logit scale, by the delta method, so
// that they stay between 0 and 1 and lean away from the nearer bound.
func logitInterval(value, variance, critical float64) Interval {
	limits := wald(logit(value), variance/square(value*(1-value)), critical)
	return Interval{Lo: expit(limits.Lo), Hi: expit(limits.Hi)}
}

// wilson is the score interval for a share observed among n rows.
func wilson(share, n, critical float64) Interval {
	zz := square(critical)
	centre := (n*share + zz/2) / (n + zz)
	margin := critical * math.Sqrt(n*share*(1-share)+zz/4) / (n + zz)
	// Rounding must not carry a limit past a share of exactly 0 or 1.
	return Interval{Lo: min(share, max(0, centre-margin)), Hi: max(share, min(1, centre+margin))}
}
