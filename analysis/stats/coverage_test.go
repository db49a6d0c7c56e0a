package stats

import (
	"fmt"
	"maps"
	"math"
	"slices"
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
	checkShareOf(t, what, hits, repeats, least, most)
}

func checkShareOf(t *testing.T, what string, hits, samples int, least, most float64) {
	t.Helper()
	share := float64(hits) / float64(samples)
	t.Logf("%s: %.1f%%", what, 100*share)
	if share < least || share > most {
		t.Errorf("%s: %.3f of %d, want %g to %g", what, share, samples, least, most)
	}
}

// simulation marks a test as long, and lets it run beside the others.
func simulation(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long simulation")
	}
	t.Parallel()
}

// cellIntervals gives each interval of a cell, with its estimate.
func cellIntervals(s Sample) map[string]Estimate {
	around := func(value float64, limits Interval) Estimate {
		return Estimate{Value: value, Lo: limits.Lo, Hi: limits.Hi}
	}
	line, alerts := must(CalibrationLine(s)), must(Alert(s, 0.2))
	all := map[string]Estimate{
		"prevalence":   around(must(Prevalence(s)), must(PrevalenceInterval(s))),
		"AUC":          around(must(AUC(s)), must(DeLong(s))),
		"Brier":        around(must(Brier(s)), must(BrierInterval(s))),
		"O/E":          must(ObservedOverExpected(s)),
		"in the large": must(CalibrationInTheLarge(s)),
		"intercept":    line.Intercept,
		"slope":        line.Slope,

		"alert rate":       must(AlertRate(alerts)),
		"sensitivity":      must(Sensitivity(alerts)),
		"specificity":      must(Specificity(alerts)),
		"PPV":              must(PPV(alerts)),
		"NPV":              must(NPV(alerts)),
		"net benefit":      NetBenefit(alerts),
		"AUC difference":   must(AUCDifference(s)),
		"Brier difference": must(BrierDifference(s)),
	}
	for _, point := range must(SmoothCurve(must(FitSmooth(s)), []float64{0.05, 0.2, 0.5})) {
		all[fmt.Sprint("smooth curve at ", point.Predicted)] = around(point.Observed, Interval{point.Lo, point.Hi})
	}
	return all
}

func TestCellIntervalsCover(t *testing.T) {
	simulation(t)
	tooExtreme := world{mean: -2, sd: 1.3, intercept: -0.2, slope: 0.7}
	for name, c := range map[string]struct {
		world   world
		plan    plan
		samples int
	}{
		"unweighted": {tooExtreme, plan{}, repeats},
		"weighted":   {tooExtreme.withWeights(), plan{}, repeats},
		"patients":   {tooExtreme, patients, repeats},
		"survey":     {tooExtreme.withWeights(), psus, 2 * repeats},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, random, hits := c.world, seeded(1), map[string]int{}
			truths := cellIntervals(w.population())
			for range c.samples {
				s := Rank(withVersus(w.drawBy(random, c.plan, 1000), random))
				for what, e := range cellIntervals(s) {
					hits[what] += bit(e.limits().holds(truths[what].Value))
				}
				point := must(CalibrationCurve(s, 5, 0))[2]
				truth := plainMean(s.rows.slice(2*s.Len()/5, 3*s.Len()/5), func(p, _ float64) float64 { return w.truth(p) })
				hits["curve"] += bit(Interval{point.Lo, point.Hi}.holds(truth))
			}
			for _, what := range slices.Sorted(maps.Keys(hits)) {
				checkShareOf(t, what, hits[what], c.samples, 0.925, 0.975)
			}
		})
	}
}

func TestClusteredBinsCover(t *testing.T) {
	simulation(t)
	far := world{mean: -2.2, sd: 1.1, intercept: 1, slope: 1}
	for name, by := range map[string]plan{"patients": patients, "survey": psus} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			right, wrong := calibrated, far
			right.weighted, wrong.weighted = by.stratified, by.stratified
			truth, random, hits := must(ECE(wrong.population(), 10)), seeded(7), map[string]int{}
			for seed := range repeats {
				s := Rank(right.sample(random, by))
				evidence := must(CalibrationEvidence(s, 10))
				hits["under the floor"] += bit(must(ECE(s, 10)) <= must(NoiseFloor(s, 10, 2000, seed)).P95)
				hits["ECE of 0"] += bit(must(ECEInterval(s, 10, 2000, seed)).holds(0))
				hits["ECE far from the floor"] += bit(must(ECEInterval(Rank(wrong.sample(random, by)), 10, 2000, seed)).holds(truth))
				hits["level passes"] += bit(evidence.Level > 0.05)
				hits["bins pass"] += bit(evidence.Bins > 0.05)
				hits["ignoring clusters"] += bit(must(CalibrationEvidence(newSample(s.rows, nil), 10)).Level > 0.05)
			}
			checkShare(t, "level passes, ignoring clusters", hits["ignoring clusters"], 0, 0.9)
			delete(hits, "ignoring clusters")
			for _, what := range slices.Sorted(maps.Keys(hits)) {
				checkShare(t, what, hits[what], 0.93, 0.995)
			}
		})
	}
}

// Ten clusters give a rough variance, and the tests reject a little too often.
func TestFewClustersCover(t *testing.T) {
	simulation(t)
	random, level, slope := seeded(8), 0, 0
	for range repeats {
		s := Rank(calibrated.sample(random, plan{clusters: 10, meanSize: 80, shared: 0.1}))
		evidence := must(CalibrationEvidence(s, 10))
		level += bit(evidence.Level > 0.05)
		slope += bit(SlopeEvidence(must(CalibrationLine(s)).Slope, evidence.Rarer) > 0.05)
	}
	checkShare(t, "level passes", level, 0.905, 0.975)
	checkShare(t, "slope passes", slope, 0.905, 0.975)
}

func TestBootstrapCovers(t *testing.T) {
	simulation(t)
	auc, random, hits := must(AUC(drifted.population())), seeded(2), 0
	for seed := range repeats {
		hits += bit(must(BootstrapAUC(Rank(drifted.draw(random, 1000)), 300, seed)).holds(auc))
	}
	checkShare(t, "bootstrap", hits, 0.925, 0.975)
}

func TestECEIntervalCovers(t *testing.T) {
	simulation(t)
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
	simulation(t)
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
	simulation(t)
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
	simulation(t)
	// A PSU's rows all come from one of two worlds, which makes them alike.
	worlds := []world{{mean: -2.2, sd: 1.1, intercept: 0.7, slope: 1, weighted: true}, {mean: -1.8, sd: 1.1, intercept: 1.1, slope: 1, weighted: true}}
	all := Rank(join(worlds[0].population().rows, worlds[1].population().rows))
	prevalence, auc, ece := must(Prevalence(all)), must(AUC(all)), must(ECE(all, 10))
	random, hits := seeded(6), map[string]int{}
	for range repeats {
		var d survey
		for unit := range 30 {
			d.Rows = join(d.Rows, worlds[random.IntN(2)].draw(random, 50))
			for range 50 {
				d.Stratum, d.PSU = append(d.Stratum, unit/2), append(d.PSU, unit%2)
			}
		}
		ranked := d.design()
		hits["prevalence"] += bit(must(JackknifePrevalence(ranked)).limits().holds(prevalence))
		hits["AUC"] += bit(must(JackknifeAUC(ranked)).limits().holds(auc))
		hits["ECE"] += bit(must(JackknifeECE(ranked, 10)).limits().holds(ece))
	}
	for what, n := range hits {
		checkShare(t, what, n, 0.925, 0.975)
	}
}
