package stats

import (
	"cmp"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// IsotonicNoise is the ECE that isotonic recalibration leaves in a model that
// needed none. One run draws holdout rows of the development sample with
// replacement, draws their outcomes from their risks, fits the isotonic
// regression, and measures its ECE on fresh rows drawn in the same way. The
// noise is the mean over the runs.
func IsotonicNoise(development Sample, holdout, fresh, runs, bins, seed int) (float64, error) {
	if err := cmp.Or(checkCount("holdout rows", holdout, maxDraws), checkCount("fresh rows", fresh, maxDraws),
		checkCount("runs", runs, maxDraws), checkBins(bins), development.needRows(), development.needPlainRows()); err != nil {
		return 0, err
	}
	random, source := newStream(forNoise, seed, holdout), development.rows.Risk
	world := calibratedWorld{
		source: source, expected: runningSum(source), random: random, variates: rand.New(random), gaps: make([]float64, bins),
		drawn: Rows{Risk: make([]float64, holdout), Event: make([]bool, holdout)}, positions: make([]uint32, holdout),
	}
	var fit Isotonic
	sum := 0.0
	for range runs {
		fit.refit(world.draw())
		sum += world.freshECE(fit, fresh)
	}
	return sum / float64(runs), nil
}

// calibratedWorld draws rows whose risks are exactly right.
type calibratedWorld struct {
	source    []float64 // the risks, in order
	expected  []float64 // Σ p over those before each
	random    *stream
	variates  *rand.Rand
	drawn     Rows
	positions []uint32  // of those rows in the source
	gaps      []float64 // by bin
}

// draw returns ranked rows, which last until the next call. Running sums of
// exponential variates, over their total, are uniform numbers already in order.
func (c *calibratedWorld) draw() Rows {
	risk, sum := c.drawn.Risk, 0.0
	for i := range risk {
		sum += c.variates.ExpFloat64()
		risk[i] = sum
	}
	scale, random := float64(len(c.source))/(sum+c.variates.ExpFloat64()), *c.random
	source, positions, event := c.source, c.positions[:len(risk)], c.drawn.Event[:len(risk)]
	for i, position := range risk {
		row := min(int(position*scale), len(source)-1)
		positions[i], risk[i], event[i] = uint32(row), source[row], random.uniform() < source[row]
	}
	*c.random = random
	return c.drawn
}

// freshECE is the ECE of the fit on n newly drawn rows.
func (c *calibratedWorld) freshECE(fit Isotonic, n int) float64 {
	// Rows within a block all get one level, so it is enough to draw
	// how many fall there and how many of those are events: two binomials.
	clear(c.gaps)
	risk, left, bins := c.source, n, len(c.gaps)
	take := func(from, to int) int {
		count := c.binomial(left, float64(to-from)/float64(len(risk)-from))
		left -= count
		return count
	}
	fit.walk(risk, c.positions, func(from, to int, level float64) {
		count := take(from, to)
		events := c.binomial(count, (c.expected[to]-c.expected[from])/float64(to-from))
		c.gaps[binOf(level, bins)] += float64(events) - level*float64(count)
	}, func(from, to int, line ramp) {
		for range take(from, to) {
			p := risk[from+c.random.below(to-from)]
			fitted := line.at(p)
			c.gaps[binOf(fitted, bins)] += indicator(c.random.uniform() < p) - fitted
		}
	})
	return floats.Norm(c.gaps, 1) / float64(n)
}

func (c *calibratedWorld) binomial(trials int, chance float64) int {
	if trials == 0 || chance <= 0 {
		return 0
	}
	if chance >= 1 {
		return trials
	}
	return int(distuv.Binomial{N: float64(trials), P: chance, Src: c.random}.Rand())
}

// runningSum returns the sum of the values before each position, and of all.
func runningSum(values []float64) []float64 {
	sums := make([]float64, len(values)+1)
	for i, v := range values {
		sums[i+1] = sums[i] + v
	}
	return sums
}
