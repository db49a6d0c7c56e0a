package stats

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
)

// Smooth is a smooth calibration curve: the chance of the outcome as a function
// of predicted risk.
type Smooth struct {
	spline     *spline
	errors     []float64       // |curve(p) − p| for each row that sums are taken over
	withErrors func() sandwich // found once, and only if limits are asked for
}

func newSmooth(c *spline) Smooth {
	errors := slices.Clone(c.fit.logOdds(c.coef))
	for i, p := range c.sample.forSums().Risk {
		errors[i] = math.Abs(expit(errors[i]) - p)
	}
	return Smooth{c, errors, sync.OnceValue(c.withErrors)}
}

// FitSmooth is the logistic regression of the outcome on a restricted cubic
// spline of logit p. The knots stand at Harrell's quantiles of the rows: three
// of them, or four from 100 rows with the rarer outcome, or five from 1,000.
// Where the rows cannot bear so many it takes fewer, and at last a line.
func FitSmooth(s Sample) (Smooth, error) {
	if err := s.needOverlap(); err != nil {
		return Smooth{}, err
	}
	for k := 3 + bit(s.rarer() >= 100) + bit(s.rarer() >= 1000); k >= 3; k-- {
		if knots := placeKnots(s.rows.Risk, knotQuantiles[k]); len(knots) >= 3 {
			if fit, err := fitSpline(s, knots); err == nil {
				return newSmooth(fit), nil
			}
		}
	}
	line, err := fitSpline(s, nil)
	if err != nil {
		return Smooth{}, err
	}
	return newSmooth(line), nil
}

var knotQuantiles = map[int][]float64{
	3: {0.1, 0.5, 0.9},
	4: {0.05, 0.35, 0.65, 0.95},
	5: {0.05, 0.275, 0.5, 0.725, 0.95},
}

// placeKnots returns the distinct quantiles of the log odds of ranked risks.
func placeKnots(risk, quantiles []float64) []float64 {
	knots := make([]float64, len(quantiles))
	for j, q := range quantiles {
		below, fraction := math.Modf(q * float64(len(risk)-1))
		knots[j] = interpolate([]float64{logOdds(risk[int(below)]), logOdds(risk[int(below)+1])}, fraction)
	}
	return slices.Compact(knots)
}

// ICI is the integrated calibration index: Σ w·|curve(p) − p| / Σ w.
func ICI(curve Smooth) float64 {
	return stat.Mean(curve.errors, curve.spline.sample.forSums().Weight)
}

// E90 is the 90th percentile of |curve(p) − p|: the smallest error that nine
// tenths of the rows, by weight, do not exceed.
func E90(curve Smooth) float64 {
	return weightedQuantile(curve.errors, curve.spline.sample.forSums().Weight, 0.9)
}

// SmoothPoint is a point of a smooth calibration curve, with its limits.
type SmoothPoint struct{ Predicted, Observed, Lo, Hi float64 }

// SmoothCurve reads the curve at ascending risks. The limits are pointwise:
// Wald's on the logit scale, from the sandwich variance. A risk of 0 or 1 has
// no log odds, and is moved a tenth of the way to its neighbour.
func SmoothCurve(curve Smooth, at []float64) ([]SmoothPoint, error) {
	if err := checkGrid(at); err != nil {
		return nil, err
	}
	fit, points := curve.withErrors(), make([]SmoothPoint, len(at))
	for i, p := range at {
		switch p {
		case 0:
			p = at[1] / 10
		case 1:
			p = (9 + at[i-1]) / 10
		}
		e := fit.logOddsAt(logOdds(p))
		points[i] = SmoothPoint{Predicted: p, Observed: expit(e.Value), Lo: expit(e.Lo), Hi: expit(e.Hi)}
	}
	return points, nil
}
