package stats

import (
	"cmp"
	"math"
)

// ECEInterval is the interval for the true ECE. Noise in a bin whose true gap
// is near zero can only add to the measured ECE, so the two sides differ:
//
//	Lo = ECE − the 97.5th percentile of the simulated overstatement
//	Hi = ECE + 1.96 SE
//
// The overstatement is Σ over bins of |d + e| − |d|, where e is the bin's
// normal sampling error and d its measured gap moved two standard errors
// towards zero. Near the noise floor Lo is 0. Far from it, the interval
// becomes the usual ECE ± 1.96 SE.
func ECEInterval(s Sample, bins, draws, seed int) (Interval, error) {
	if err := cmp.Or(checkBins(bins), checkCount("draws", draws, maxDraws), s.needRows()); err != nil {
		return Interval{}, err
	}
	measured := measureGaps(s.rows, bins)
	overstatement := measured.drawOverstatement(draws, newStream(forInterval, seed))
	return Interval{
		Lo: max(0, measured.ece-max(0, upperQuantile(overstatement, 0.975))),
		Hi: min(1, measured.ece+z95*measured.se),
	}, nil
}

// ECEDifference is the ECE of a less that of b, for independent samples. Each
// limit allows for one ECE being overstated, as in ECEInterval, while the
// other has only its normal error. SE is √(SEa² + SEb²).
func ECEDifference(a, b Sample, bins, draws, seed int) (Estimate, error) {
	if err := cmp.Or(checkBins(bins), checkCount("draws", draws, maxDraws), a.err, b.err, a.needRows(), b.needRows()); err != nil {
		return Estimate{}, err
	}
	margin := func(overstated, other binGaps) float64 {
		random := newStream(forInterval, seed)
		excess := overstated.drawOverstatement(draws, random)
		var normal quantileTable
		for i, z := range &standardNormal {
			normal[i] = z * other.se
		}
		normal.addDraws(excess, random)
		return max(0, upperQuantile(excess, 0.975))
	}
	first, second := measureGaps(a.rows, bins), measureGaps(b.rows, bins)
	difference := first.ece - second.ece
	return Estimate{
		Value: difference,
		SE:    math.Hypot(first.se, second.se),
		Lo:    max(-1, difference-margin(first, second)),
		Hi:    min(1, difference+margin(second, first)),
	}, nil
}

// binGaps is an ECE, its standard error were no true gap near zero, and the
// bins that it comes from.
type binGaps struct {
	ece, se float64
	bins    []binGap
}

// binGap is one bin's share of the ECE.
type binGap struct {
	gap        float64 // |Σ w(y − p)| / W, where W is the weight of all bins
	variance   float64 // Σ w²(±(y − p) − ECE)² / W², with the sign of the gap
	calibrated float64 // Σ w²p(1 − p) / W²: the variance if the risks are right
}

func measureGaps(rows Rows, bins int) binGaps {
	parts := splitByBin(rows, bins)
	sums := make([]residualSums, len(parts))
	var gaps, weight, squares float64
	for b, part := range parts {
		sums[b] = sumResiduals(part)
		gaps += math.Abs(sums[b].wr)
		weight += sums[b].w
		squares += sums[b].ww
	}
	ece := gaps / weight

	// As in Agresti and Coull's interval, 1.96² events of typical weight keep
	// the standard error from vanishing when few events were seen.
	variance := square(z95 * squares / square(weight))
	measured := make([]binGap, len(parts))
	for b, sum := range sums {
		spread := sum.wwrr - 2*ece*math.Copysign(1, sum.wr)*sum.wwr + square(ece)*sum.ww
		measured[b] = binGap{
			gap:        math.Abs(sum.wr) / weight,
			variance:   max(0, spread) / square(weight),
			calibrated: sum.wwpq / square(weight),
		}
		variance += measured[b].variance
	}
	return binGaps{ece: ece, se: math.Sqrt(variance), bins: measured}
}

// residualSums are named for their terms, with r = y − p and q = 1 − p.
type residualSums struct{ w, wr, ww, wwr, wwrr, wwpq float64 }

func sumResiduals(rows Rows) residualSums {
	var sumW, sumWR, sumWW, sumWWR, sumWWRR, sumWWPQ float64
	for i, p := range rows.Risk {
		w := weightAt(rows.Weight, i)
		wr := w * (indicator(rows.Event[i]) - p)
		sumW += w
		sumWR += wr
		sumWW += w * w
		sumWWR += w * wr
		sumWWRR += wr * wr
		sumWWPQ += w * w * p * (1 - p)
	}
	return residualSums{sumW, sumWR, sumWW, sumWWR, sumWWRR, sumWWPQ}
}

// drawOverstatement simulates the measured ECE less the true one. That is
// largest where true gaps are smallest, so each gap is taken at the low end of
// what its bin allows.
func (m binGaps) drawOverstatement(draws int, random *stream) []float64 {
	overstatement := make([]float64, draws)
	var table quantileTable
	for _, bin := range m.bins {
		// A bin that happens to have few events understates its own variance.
		// The nearer the gap is to zero, the more the risks' variance counts.
		variance := max(bin.variance, bin.calibrated)
		gap := max(0, bin.gap-2*math.Sqrt(variance))
		if gap > 0 {
			kept := gap / bin.gap
			variance = kept*bin.variance + (1-kept)*variance
		}
		sd := math.Sqrt(variance)
		for i, z := range &standardNormal {
			table[i] = math.Abs(gap+sd*z) - gap
		}
		table.addDraws(overstatement, random)
	}
	return overstatement
}
