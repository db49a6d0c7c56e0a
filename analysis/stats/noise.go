package stats

import (
	"cmp"
	"math/rand/v2"
	"slices"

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
	world := newCalibratedWorld(development.rows, newStream(forNoise, seed, holdout))
	var fit Isotonic
	sum := 0.0
	for range runs {
		fit.blocks = poolViolators(world.draw(holdout), fit.blocks)
		sum += world.freshECE(fit, fresh, bins)
	}
	return sum / float64(runs), nil
}

// calibratedWorld draws rows whose risks are exactly right.
type calibratedWorld struct {
	source   Rows
	expected []float64 // Σ p over the rows before each
	random   *stream
	variates *rand.Rand
	drawn    Rows
	gaps     []float64
}

func newCalibratedWorld(source Rows, random *stream) *calibratedWorld {
	return &calibratedWorld{source: source, expected: runningSum(source.Risk), random: random, variates: rand.New(random)}
}

// draw returns n rows, ranked, which last until the next call. Running sums of
// exponential variates, over their total, are uniform numbers already in order.
func (c *calibratedWorld) draw(n int) Rows {
	risk, event := slices.Grow(c.drawn.Risk[:0], n)[:n], slices.Grow(c.drawn.Event[:0], n)[:n]
	sum := 0.0
	for i := range risk {
		sum += c.variates.ExpFloat64()
		risk[i] = sum
	}
	size := len(c.source.Risk)
	scale := float64(size) / (sum + c.variates.ExpFloat64())
	for i, position := range risk {
		row := min(int(position*scale), size-1)
		risk[i] = c.source.Risk[row]
		event[i] = c.random.uniform() < risk[i]
	}
	c.drawn = Rows{Risk: risk, Event: event}
	return c.drawn
}

// freshECE is the ECE of the fit on n newly drawn rows.
func (c *calibratedWorld) freshECE(fit Isotonic, n, bins int) float64 {
	// Rows within a block all get one level, so it is enough to draw
	// how many fall there and how many of those are events: two binomials.
	c.gaps = append(c.gaps[:0], make([]float64, bins)...)
	risk, left := c.source.Risk, n
	take := func(from, to int) int {
		count := c.binomial(left, float64(to-from)/float64(len(risk)-from))
		left -= count
		return count
	}
	fit.walk(risk, func(from, to int, level float64) {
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
