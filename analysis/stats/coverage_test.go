package stats

import (
	"fmt"
	"math"
	"testing"
)

// These tests draw seeded samples from worlds whose truth is known, and count
// how often an interval holds it. With 1,000 samples a share near 95% has a
// standard error of 0.7 points. go test -v prints the shares in docs/methods.md.
const repeats = 1000

func (i Interval) holds(truth float64) bool { return i.Lo <= truth && truth <= i.Hi }

func (e Estimate) limits() Interval { return Interval{e.Lo, e.Hi} }

func checkShare(t *testing.T, what string, hits int, least, most float64) {
	t.Helper()
	share := float64(hits) / repeats
	t.Logf("%s: %.1f%%", what, 100*share)
	if share < least || share > most {
		t.Errorf("%s: %.3f of %d, want %g to %g", what, share, repeats, least, most)
	}
}

func TestCellIntervalsCover(t *testing.T) {
	tooExtreme := world{mean: -2, sd: 1.3, intercept: -0.2, slope: 0.7}
	for name, w := range map[string]world{"unweighted": tooExtreme, "weighted": tooExtreme.withWeights()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all, random, hits := w.population(), seeded(1), map[string]int{}
			auc, brier := must(AUC(all)), must(Brier(all))
			citl, oe := must(CalibrationInTheLarge(all)).Value, must(ObservedOverExpected(all)).Value
			for range repeats {
				s := Rank(w.draw(random, 1000))
				line := must(CalibrationLine(s))
				hits["DeLong"] += bit(must(DeLong(s)).holds(auc))
				hits["Brier"] += bit(must(BrierInterval(s)).holds(brier))
				hits["intercept"] += bit(line.Intercept.limits().holds(w.intercept))
				hits["slope"] += bit(line.Slope.limits().holds(w.slope))
				hits["in the large"] += bit(must(CalibrationInTheLarge(s)).limits().holds(citl))
				hits["O/E"] += bit(must(ObservedOverExpected(s)).limits().holds(oe))

				point := must(CalibrationCurve(s, 5, 0))[2]
				truth := plainMean(s.rows.slice(400, 600), func(p, _ float64) float64 { return w.truth(p) })
				hits["curve"] += bit(Interval{point.Lo, point.Hi}.holds(truth))
			}
			for what, n := range hits {
				checkShare(t, what, n, 0.925, 0.975)
			}
		})
	}
}

func TestBootstrapCovers(t *testing.T) {
	// With very unequal weights the percentile bootstrap, done row by row or
	// not, covers about 93% at this size. docs/methods.md says so.
	for w, expected := range map[world]float64{drifted: 0.95, drifted.withWeights(): 0.93} {
		t.Run(fmt.Sprint("weighted=", w.weighted), func(t *testing.T) {
			t.Parallel()
			auc, random, hits := must(AUC(w.population())), seeded(2), 0
			for seed := range repeats {
				hits += bit(must(BootstrapAUC(Rank(w.draw(random, 1000)), 300, seed)).holds(auc))
			}
			checkShare(t, "bootstrap", hits, expected-0.025, expected+0.025)
		})
	}
}

func TestECEIntervalCovers(t *testing.T) {
	shiftedBy := func(w world, shift float64) world {
		w.intercept = shift
		return w
	}
	for _, c := range []struct {
		name   string
		world  world
		n      int
		widest float64 // mean width, over that of ± 1.96 true standard deviations
	}{
		{"true ECE of 0", calibrated, 1000, 0},
		{"true ECE of 0, 300 rows", calibrated, 300, 0},
		{"true ECE of 0, weighted", calibrated.withWeights(), 1000, 0},
		{"true ECE of 0, rare outcome", rare, 1000, 0},
		{"near the floor", shiftedBy(calibrated, 0.2), 1000, 0},
		{"near the floor, weighted", shiftedBy(calibrated, 0.2).withWeights(), 1000, 0},
		{"near the floor, gaps of both signs", world{mean: -2.2, sd: 1.1, intercept: -0.4, slope: 0.75}, 1000, 0},
		{"rare outcome at twice the odds", shiftedBy(rare, 0.7), 1000, 0},
		{"far from the floor", shiftedBy(calibrated, 1), 2000, 1.35},
		{"far from the floor, weighted", shiftedBy(calibrated, 1).withWeights(), 2000, 1.35},
		{"far from the floor, risks too high", shiftedBy(calibrated, -1.5), 2000, 1.5},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			truth, random := must(ECE(c.world.population(), 10)), seeded(3)
			if truth < 1e-12 {
				truth = 0
			}
			var hits int
			var width, squares float64
			for seed := range repeats {
				s := Rank(c.world.draw(random, c.n))
				limits := must(ECEInterval(s, 10, 2000, seed))
				hits += bit(limits.holds(truth))
				width += (limits.Hi - limits.Lo) / repeats
				squares += square(must(ECE(s, 10))-truth) / repeats
			}
			checkShare(t, "ECE", hits, 0.935, 1)
			ratio := width / (2 * z95 * math.Sqrt(squares))
			t.Logf("true ECE %.3f, mean width %.3f, ratio %.2f", truth, width, ratio)
			if c.widest > 0 && ratio > c.widest {
				t.Errorf("the interval is %.2f times as wide as the error needs, want at most %g", ratio, c.widest)
			}
		})
	}
}

func TestECEDifferenceCovers(t *testing.T) {
	far := world{mean: -2.2, sd: 1.1, intercept: 1, slope: 1}
	for _, c := range []struct {
		name     string
		a, b     world
		excludes float64 // the least share of intervals that exclude 0
	}{
		{"both calibrated", calibrated, calibrated, 0},
		{"both far from the floor", far, far, 0},
		{"far less calibrated", far, calibrated, 0.95},
		{"calibrated less far, weighted", calibrated.withWeights(), far.withWeights(), 0.5},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			truth := must(ECE(c.a.population(), 10)) - must(ECE(c.b.population(), 10))
			random, hits, excluded := seeded(4), 0, 0
			for seed := range repeats {
				// Unequal sizes give the two ECEs unequal biases.
				limits := must(ECEDifference(Rank(c.a.draw(random, 400)), Rank(c.b.draw(random, 1200)), 10, 1000, seed)).limits()
				hits += bit(limits.holds(truth))
				excluded += bit(!limits.holds(0))
			}
			checkShare(t, "difference", hits, 0.935, 1)
			checkShare(t, "excludes 0", excluded, c.excludes, 1)
		})
	}
}

func TestCalibratedModelPassesItsFloor(t *testing.T) {
	for name, w := range map[string]world{
		"common": calibrated, "weighted": calibrated.withWeights(), "rare": rare, "rare, weighted": rare.withWeights(),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, passes := seeded(5), 0
			for seed := range repeats {
				s := Rank(w.draw(random, 600))
				passes += bit(must(ECE(s, 10)) <= must(NoiseFloor(s, 10, 2000, seed)).P95)
			}
			checkShare(t, "under the floor", passes, 0.93, 0.975)
		})
	}
}

func TestJackknifeCovers(t *testing.T) {
	t.Parallel()
	// A PSU's rows all come from one of two worlds, which makes them alike.
	worlds := []world{{mean: -2.2, sd: 1.1, intercept: 0.7, slope: 1, weighted: true}, {mean: -1.8, sd: 1.1, intercept: 1.1, slope: 1, weighted: true}}
	all := Rank(join(worlds[0].population().rows, worlds[1].population().rows))
	prevalence, auc, ece := must(Prevalence(all)), must(AUC(all)), must(ECE(all, 10))
	random, hits := seeded(6), map[string]int{}
	for range repeats {
		var d Design
		for unit := range 30 {
			d.Rows = join(d.Rows, worlds[random.IntN(2)].draw(random, 50))
			for range 50 {
				d.Stratum, d.PSU = append(d.Stratum, unit/2), append(d.PSU, unit%2)
			}
		}
		hits["prevalence"] += bit(must(JackknifePrevalence(d)).limits().holds(prevalence))
		hits["AUC"] += bit(must(JackknifeAUC(d)).limits().holds(auc))
		hits["ECE"] += bit(must(JackknifeECE(d, 10)).limits().holds(ece))
	}
	for what, n := range hits {
		checkShare(t, what, n, 0.925, 0.975)
	}
}
