package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Floor is the ECE that chance alone gives a perfectly calibrated model.
type Floor struct {
	Value float64 // the mean
	P95   float64 // the 95th percentile
}

// NoiseFloor is the mean and 95th percentile of the ECE when each row's
// outcome is drawn from its own risk.
//
// It draws each bin's Σ w(y − p) whole, not row by row. Among a bin's rows of
// like weight, the number of events is binomial with the mean Σ p and the
// variance Σ p(1 − p). That keeps the skew and the steps of sparse bins and
// rare outcomes, which a normal approximation loses.
//
// With clusters, the draws are given the design effects of the observed
// residuals, and the percentile is widened as a t interval is.
func NoiseFloor(s Sample, bins, draws, seed int) (Floor, error) {
	if err := cmp.Or(checkBins(bins), checkCount("draws", draws, maxDraws), s.needRows(), s.needClusters()); err != nil {
		return Floor{}, err
	}
	random := newStream(forFloor, seed)
	eces, gaps := make([]float64, draws), make([]float64, draws)
	var table quantileTable
	cluster := s.mixer(s.binEffects(bins))
	for _, bin := range s.bins(bins) {
		clear(gaps)
		variance := 0.0
		for _, class := range classesByWeight(bin) {
			if class.variance > 0 {
				class.tabulateGap(&table)
				table.addDraws(gaps, random)
				variance += class.variance
			}
		}
		cluster(gaps, math.Sqrt(variance))
		for i, gap := range gaps {
			eces[i] += math.Abs(gap)
		}
	}
	mean := stat.Mean(eces, nil)
	p95 := upperQuantile(eces, 0.95) * s.widening()
	return Floor{Value: mean / s.total.weight, P95: p95 / s.total.weight}, nil
}

// weightClass sums the rows of one bin whose weights are within a factor of two.
type weightClass struct {
	rows     float64
	events   float64 // Σ p
	variance float64 // Σ w²p(1 − p)
	spread   float64 // Σ p(1 − p)
}

// weightClasses is the most that a bin has. The last takes all lighter rows.
const weightClasses = 16

func classesByWeight(bin stretch) []weightClass {
	if bin.Weight == nil {
		return []weightClass{{rows: bin.w, events: bin.wp, variance: bin.wwpq, spread: bin.wwpq}}
	}
	// Classes are the binary exponents of the weights relative to the largest.
	// The odd factor keeps round ratios off the edges, where rounding decides.
	scale := 1.9997 / slices.Max(bin.Weight)
	classes := make([]weightClass, weightClasses)
	for i, p := range bin.Risk {
		w := bin.Weight[i]
		class := &classes[min(-math.Ilogb(w*scale), weightClasses-1)]
		class.rows++
		class.events += p
		class.variance += w * w * p * (1 - p)
		class.spread += p * (1 - p)
	}
	return classes
}

// tabulateGap fills the table with the distribution of the class's
// Σ w(y − p): a binomial count, centred, and scaled to the exact variance.
func (c weightClass) tabulateGap(table *quantileTable) {
	// The binomial fits best when it counts the rarer outcome.
	mean, sign := c.events, 1.0
	if mean > c.rows/2 {
		mean, sign = max(c.rows-c.events, c.spread), -1
	}
	trials := c.rows
	if c.spread < mean {
		trials = min(trials, math.Round(mean/(1-c.spread/mean)))
	}
	trials = max(trials, math.Floor(mean)+1)
	chance := mean / trials
	sd := math.Sqrt(mean * (1 - chance))
	scale := sign * math.Sqrt(c.variance) / sd

	// Probabilities follow one from another, up to a constant, over all counts
	// that are likely enough to reach the table.
	first, last := max(0, math.Floor(mean-5*sd-3)), min(trials, mean+5*sd+5)
	odds := chance / (1 - chance)
	cumulative := make([]float64, 0, 256)
	sum := 0.0
	for k, term := first, 1.0; k <= last; k++ {
		sum += term
		cumulative = append(cumulative, sum)
		term *= odds * (trials - k) / (k + 1)
	}
	from := 0
	for k, upTo := range cumulative {
		to := int(upTo/sum*tableSize + 0.5)
		gap := scale * (first + float64(k) - mean)
		for i := from; i < to; i++ {
			table[i] = gap
		}
		from = to
	}
}
