package stats

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Evidence holds two-sided p-values against the hypothesis that every risk is
// right. They are made to hold far into the tail, where a correction for
// thousands of comparisons reads them.
type Evidence struct {
	Level float64 // from the number of events overall
	Bins  float64 // from the numbers of events in the ECE's bins
	// Expected is Σ w·p / Σ w, and Excess is Σ w(y − p) / Σ w.
	Expected, Excess float64
	// Rarer is the count of the rarer outcome, reduced for unequal weights and
	// for clusters.
	Rarer float64
}

// CalibrationEvidence refers the binomial deviance of all rows to χ² on one degree
// of freedom, and the sum of the bins' deviances to χ² on one for each bin.
// Unlike a Wald or score test, the deviance allows for the skew of rare events.
//
// With clusters, each deviance is divided by its design effect, if that is above
// one. A sparse bin understates its own, so none counts as less than their mean.
// The bins' sum then gets Rao and Scott's correction for their correlation.
func CalibrationEvidence(s Sample, bins int) (Evidence, error) {
	if err := cmp.Or(checkBins(bins), s.needRows()); err != nil {
		return Evidence{}, err
	}
	evidence := Evidence{
		Level: 1, Bins: 1,
		Expected: s.total.expected / s.total.weight,
		Excess:   (s.total.events - s.total.expected) / s.total.weight,
	}
	if s.design != nil && s.design.freedom == 0 {
		return evidence, nil
	}
	weighted := s.rows.Weight != nil
	parts, effects := s.bins(bins), s.binEffects(bins)
	sd := make([]float64, len(parts))
	var all residualSums
	var variance, withinBins float64 // of Σ w(y − p): for independent rows, and with each bin's design effect
	for b, part := range parts {
		all, sd[b] = all.plus(part.residualSums), part.spread()
		variance += square(sd[b])
		withinBins += square(sd[b]) * effects[b][b]
	}
	effect, pooled := 1.0, 1.0 // the design effect on all rows, and the bins' mean one
	if variance > 0 {
		effect, pooled = max(1, effects.quadratic(sd)/variance), max(1, withinBins/variance)
	}

	var binned, correlations float64 // the second is Σ ρ² over all pairs of bins
	for b, sum := range parts {
		binned += sum.deviance(weighted) / max(pooled, effects[b][b])
		correlations++
		for c := range b {
			correlations += 2 * square(effects[b][c]) / (effects[b][b] * effects[c][c])
		}
	}
	k := float64(len(parts))
	evidence.Level = s.chiSquaredTail(all.deviance(weighted)/effect, 1)
	evidence.Bins = s.chiSquaredTail(binned*k/correlations, k*k/correlations)
	evidence.Rarer = float64(s.rarer()) * square(all.w) / all.ww / float64(s.Len()) / effect
	if s.design != nil {
		evidence.Rarer = min(evidence.Rarer, 2*s.design.freedom)
	}
	return evidence, nil
}

// chiSquaredTail is the chance that χ² on ν degrees of freedom exceeds x. With
// clusters x rests on an estimated variance, so x/ν is referred to F instead.
func (s Sample) chiSquaredTail(x, nu float64) float64 {
	if s.design == nil {
		return distuv.ChiSquared{K: nu}.Survival(x)
	}
	denominator := nu * s.design.freedom
	return mathext.RegIncBeta(denominator/2, nu/2, denominator/(denominator+x))
}

func (a residualSums) deviance(weighted bool) float64 {
	return LevelScore(a.w, a.wy, a.wp, max(a.wwpq, Clip*a.ww), a.wwrr*indicator(weighted))
}

// LevelScore is χ² on one degree of freedom if the level of the risks is right.
// It is the deviance of a binomial sample with the same mean and variance, given
// Σ w, Σ w·y, Σ w·p and Σ w²p(1 − p). The scatter is Σ w²(y − p)², or 0 without weights.
func LevelScore(weight, observed, expected, variance, scatter float64) float64 {
	o, e := observed/weight, clip(expected/weight)
	size := e * (1 - e) * square(weight) / variance
	// One heavy row with the rarer outcome can make an excess on its own. The
	// scatter shows when that has happened.
	if excessOfRarer := (o-e)*(0.5-e) > 0; excessOfRarer && scatter > 0 {
		size = min(size, max(o*(1-o), e*(1-e))*square(weight)/scatter)
	}
	return size * Deviance(o, e)
}

// Deviance is that of one row, on average, where a share o has an outcome of
// chance e: 2(o·ln(o/e) + (1 − o)·ln((1 − o)/(1 − e))).
func Deviance(o, e float64) float64 {
	term := func(o, e float64) float64 {
		if o <= 0 {
			return 0
		}
		return o * math.Log(o/e)
	}
	return max(0, 2*(term(o, e)+term(1-o, 1-e)))
}

// SlopeEvidence is the two-sided p-value against a slope of one. A sandwich variance
// is itself uncertain when one outcome is rare, so the reference is Student's t,
// with a degree of freedom for every two of that outcome.
func SlopeEvidence(slope Estimate, rarer float64) float64 {
	return 2 * distuv.StudentsT{Sigma: 1, Nu: max(rarer/2, 1)}.CDF(-math.Abs(slope.Value-1)/slope.SE)
}
