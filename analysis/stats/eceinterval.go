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
// becomes the usual ECE ± 1.96 SE. With clusters, t stands in for 1.96.
func ECEInterval(s Sample, bins, draws, seed int) (Interval, error) {
	if err := cmp.Or(checkBins(bins), checkCount("draws", draws, maxDraws), s.needRows(), s.needClusters()); err != nil {
		return Interval{}, err
	}
	measured := measureGaps(s, bins)
	overstatement := measured.drawOverstatement(draws, newStream(forInterval, seed))
	return Interval{
		Lo: max(0, measured.ece-max(0, upperQuantile(overstatement, 0.975))),
		Hi: min(1, measured.ece+s.critical()*measured.se),
	}, nil
}

// ECEDifference is the ECE of a less that of b, for independent samples. Each
// limit allows for one ECE being overstated, as in ECEInterval, while the
// other has only its normal error. SE is √(SEa² + SEb²).
func ECEDifference(a, b Sample, bins, draws, seed int) (Estimate, error) {
	if err := cmp.Or(checkBins(bins), checkCount("draws", draws, maxDraws), a.err, b.err, a.needRows(), b.needRows(), a.needClusters(), b.needClusters()); err != nil {
		return Estimate{}, err
	}
	margin := func(overstated, other binGaps) float64 {
		random := newStream(forInterval, seed)
		excess := overstated.drawOverstatement(draws, random)
		var normal quantileTable
		for i, z := range &standardNormal {
			normal[i] = z * other.se * other.sample.widening()
		}
		normal.addDraws(excess, random)
		return max(0, upperQuantile(excess, 0.975))
	}
	first, second := measureGaps(a, bins), measureGaps(b, bins)
	difference := first.ece - second.ece
	return Estimate{
		Value: difference,
		SE:    math.Hypot(first.se, second.se),
		Lo:    max(-1, difference-margin(first, second)),
		Hi:    min(1, difference+margin(second, first)),
	}, nil
}

// binGaps is an ECE, and its standard error were no true gap near zero.
type binGaps struct {
	ece, se float64
	sample  Sample
	bins    []stretch
	effects matrix // of the sample's design on the bins
}

func measureGaps(s Sample, bins int) binGaps {
	m, weight, sign := binGaps{sample: s, bins: s.bins(bins), effects: s.binEffects(bins)}, s.total.weight, make([]float64, bins)
	var squares, variance float64
	for _, bin := range m.bins {
		sign[binOf(bin.Risk[0], bins)] = math.Copysign(1, bin.wr)
		m.ece += math.Abs(bin.wr)
		squares += bin.ww
	}
	m.ece /= weight
	for _, bin := range m.bins {
		variance += m.variance(bin)
	}
	if s.design != nil {
		variance = s.variance(func(p, y float64) float64 { return (sign[binOf(p, bins)]*(y-p) - m.ece) / weight })
	}
	// As in Agresti and Coull's interval, 1.96² events of typical weight keep
	// the standard error from vanishing when few events were seen.
	m.se = math.Sqrt(variance + square(z95*squares/square(weight)))
	return m
}

// variance is a bin's Σ w²(±(y − p) − ECE)² / W², with the sign of its gap,
// where W is the weight of all bins.
func (m binGaps) variance(bin stretch) float64 {
	return bin.squaresAbout(math.Copysign(m.ece, bin.wr)) / square(m.sample.total.weight)
}

// drawOverstatement simulates the measured ECE less the true one. That is
// largest where true gaps are smallest, so each gap is taken at the low end of
// what its bin allows.
func (m binGaps) drawOverstatement(draws int, random *stream) []float64 {
	overstatement, errors := make([]float64, draws), make([]float64, draws)
	cluster, weight := m.sample.mixer(m.effects), m.sample.total.weight
	for b, bin := range m.bins {
		// A bin that happens to have few events understates its own variance.
		// The nearer the gap is to zero, the more the risks' Σ w²p(1 − p) counts.
		measured, variance := math.Abs(bin.wr)/weight, max(m.variance(bin), bin.wwpq/square(weight))
		gap := max(0, measured-2*math.Sqrt(variance*m.effects[b][b]))
		if gap > 0 {
			kept := gap / measured
			variance = kept*m.variance(bin) + (1-kept)*variance
		}
		sd := math.Sqrt(variance) * m.sample.widening()
		clear(errors)
		standardNormal.addDraws(errors, random)
		cluster(errors, math.Copysign(1, bin.wr)) // what adds to a negative gap takes from its size
		for i, z := range errors {
			overstatement[i] += math.Abs(gap+sd*z) - gap
		}
	}
	return overstatement
}
