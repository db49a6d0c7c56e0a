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

// finalStep ends a fit. What error remains is of the order of 10⁻¹⁰.
const finalStep = 1e-5

// needOverlap says why no finite slope exists, if none does: some event must
// rank below a non-event, and some non-event below an event.
func (s Sample) needOverlap() error {
	if err := s.needBothOutcomes(); err != nil {
		return err
	}
	risk, event := s.rows.Risk, s.rows.Event
	if logit(clip(risk[s.size()-1]))-logit(clip(risk[0])) < 1e-12 {
		return errConstant
	}
	for _, outcome := range []bool{true, false} {
		lowest, highestOther := slices.Index(event, outcome), s.size()-1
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
	prevalence, meanRisk := logit(clip(sum.observed/sum.weight)), logit(clip(sum.expected/sum.weight))
	coef := []float64{fit.centre + prevalence - meanRisk, fit.scale} // a slope of 1
	if !maximise(fit, coef, 100*finalStep) {
		coef = []float64{prevalence, 0}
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
	// Going a short stretch of rows at a time keeps the sums in registers.
	var xs, qs [256]float64
	var score0, score1, info0, info1, info2, scatter0, scatter1, scatter2 float64
	for from := 0; from < len(f.rows.Risk); from += len(xs) {
		part := f.rows.slice(from, min(from+len(xs), len(f.rows.Risk)))
		f.predict(coef, part.Risk, xs[:], qs[:])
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

// predict sets x and q = expit(coef[0] + coef[1]·x) for each risk. Ranked risks
// are close to their neighbours, so it takes a logarithm and an exponential at
// one of them, and reaches the next ones by series that are good to 10⁻¹³.
func (f *lineFit) predict(coef, risk, xs, qs []float64) {
	perScale := 1 / f.scale
	slope := coef[1] * perScale
	reach := 1 / (64 * max(1, math.Abs(slope)))
	xs, qs = xs[:len(risk)], qs[:len(risk)]
	for i := 0; i < len(risk); {
		p0 := clip(risk[i])
		x0 := (logit(p0) - f.centre) * perScale
		against := math.Exp(-coef[0] - coef[1]*x0)
		xs[i], qs[i] = x0, 1/(1+against)
		for i++; i < len(risk); i++ {
			p := clip(risk[i])
			u := (p - p0) / (p*(1-p0) + p0*(1-p))
			uu := u * u
			if uu > reach*reach {
				break
			}
			rise := u * (2 + uu*(2.0/3+uu*(2.0/5))) // logit p − logit p0 = 2 artanh u
			t := slope * rise
			even, odd := 120+12*t*t, t*(60+t*t) // exp(−t) ≈ (even − odd) / (even + odd)
			xs[i], qs[i] = x0+rise*perScale, (even+odd)/(even+odd+against*(even-odd))
		}
	}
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
