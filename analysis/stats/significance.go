package stats

import (
	"cmp"
	"math"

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
	// Rarer is the count of the rarer outcome, reduced for unequal weights.
	Rarer float64
}

// CalibrationEvidence refers the binomial deviance of all rows to χ² on one degree
// of freedom, and the sum of the bins' deviances to χ² on one for each bin.
// Unlike a Wald or score test, the deviance allows for the skew of rare events.
func CalibrationEvidence(s Sample, bins int) (Evidence, error) {
	if err := cmp.Or(checkBins(bins), s.needRows()); err != nil {
		return Evidence{}, err
	}
	weighted := s.rows.Weight != nil
	var (
		all      residualSums
		expected float64
		binned   float64
	)
	parts := splitByBin(s.rows, bins)
	for _, part := range parts {
		sum, e := sumResiduals(part), total(part).expected
		binned += sum.deviance(e, weighted)
		expected += e
		all.w, all.wr, all.ww = all.w+sum.w, all.wr+sum.wr, all.ww+sum.ww
		all.wwrr, all.wwpq = all.wwrr+sum.wwrr, all.wwpq+sum.wwpq
	}
	return Evidence{
		Level:    distuv.ChiSquared{K: 1}.Survival(all.deviance(expected, weighted)),
		Bins:     distuv.ChiSquared{K: float64(len(parts))}.Survival(binned),
		Expected: expected / all.w,
		Excess:   all.wr / all.w,
		Rarer:    float64(min(s.events, s.size()-s.events)) * square(all.w) / all.ww / float64(s.size()),
	}, nil
}

// deviance is 2m·(o·ln(o/e) + (1 − o)·ln((1 − o)/(1 − e))), for the observed and
// expected shares o and e. The size m is that of a binomial sample with the same
// variance, which is Σ w²p(1 − p) if the risks are right.
func (sum residualSums) deviance(expected float64, weighted bool) float64 {
	o, e := min(max((expected+sum.wr)/sum.w, 0), 1), clip(expected/sum.w)
	size := e * (1 - e) * square(sum.w) / max(sum.wwpq, Clip*sum.ww)
	// One heavy row with the rarer outcome can make an excess on its own. The
	// observed variance, Σ w²(y − p)², shows when that has happened.
	if excessOfRarer := (o-e)*(0.5-e) > 0; weighted && excessOfRarer {
		size = min(size, max(o*(1-o), e*(1-e))*square(sum.w)/sum.wwrr)
	}
	term := func(o, e float64) float64 {
		if o == 0 {
			return 0
		}
		return o * math.Log(o/e)
	}
	return max(0, 2*size*(term(o, e)+term(1-o, 1-e)))
}

// SlopeEvidence is the two-sided p-value against a slope of one. A sandwich variance
// is itself uncertain when one outcome is rare, so the reference is Student's t,
// with a degree of freedom for every two of that outcome.
func SlopeEvidence(slope Estimate, rarer float64) float64 {
	return 2 * distuv.StudentsT{Sigma: 1, Nu: max(rarer/2, 1)}.CDF(-math.Abs(slope.Value-1)/slope.SE)
}

// Pool is the weighted mean of independent estimates, with Wald limits.
func Pool(estimates []Estimate, weights []float64) Estimate {
	var sum, variance, weight float64
	for i, e := range estimates {
		sum += weights[i] * e.Value
		variance += square(weights[i] * e.SE)
		weight += weights[i]
	}
	return wald(sum/weight, math.Sqrt(variance)/weight)
}
