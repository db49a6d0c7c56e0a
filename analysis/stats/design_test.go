package stats

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func TestCovarianceIsThatOfClusterTotalsWithinStrata(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The rows are a domain: they miss some clusters, and often whole strata.
		stratumOf := []int32{2, 0, 0, 2, 5, 5, 2, 5, 5}
		rows := unweightedRows(t)
		n := len(rows.Risk)
		rows.Cluster = rapid.SliceOfN(rapid.Int32Range(0, 8), n, n).Draw(t, "cluster")
		rows.Strata = must(NewStrata(stratumOf))
		s := Rank(rows)

		first, second := make([]float64, 9), make([]float64, 9)
		clusters, strata := map[int32]bool{}, map[int32]bool{}
		for i, cluster := range rows.Cluster {
			first[cluster] += rows.Risk[i]
			second[cluster] += indicator(rows.Event[i])
			clusters[cluster], strata[stratumOf[cluster]] = true, true
		}
		near(t, "degrees of freedom", s.design.freedom, float64(len(clusters)-len(strata)), 0)
		if s.design.freedom == 0 {
			return
		}
		want := func(a, b []float64) (sum float64) {
			for _, members := range [][]uint32{{1, 2}, {0, 3, 6}, {4, 5, 7, 8}} {
				sum += float64(len(members)) * stat.Covariance(gather(a, members), gather(b, members), nil)
			}
			return sum
		}
		got := s.covariance(2, func(b batch, totals [][]float64) {
			b.add(totals[0], func(p, _ float64) float64 { return p })
			b.add(totals[1], func(_, y float64) float64 { return y })
		})
		near(t, "first variance", got[0][0], want(first, first), 1e-9)
		near(t, "the same alone", s.variance(func(p, _ float64) float64 { return p }), want(first, first), 1e-9)
		near(t, "covariance", got[1][0], want(first, second), 1e-9)
		near(t, "second variance", got[1][1], want(second, second), 1e-9)

		near(t, "the first from its terms", s.varianceOfTerms(s.rows.Risk), want(first, first), 1e-9)

		var byBin [][]float64
		for _, bin := range s.bins(3) {
			totals := make([]float64, 9)
			for i, p := range s.rows.Risk {
				if binOf(p, 3) == binOf(bin.Risk[0], 3) {
					totals[s.rows.Cluster[i]] += (indicator(s.rows.Event[i]) - p - bin.wr/bin.w) / max(bin.spread(), 1e-3)
				}
			}
			if byBin = append(byBin, totals); bin.spread() < 1e-3 || want(totals, totals) < 1e-6 {
				return
			}
		}
		for b, row := range s.binEffects(3) {
			for c := range row {
				near(t, "design effect", row[c], want(byBin[b], byBin[c]), 1e-6)
			}
		}
	})
}

func TestBatchesChangeNoVariance(t *testing.T) {
	const clusters = 3*batchClusters + 100
	random, stratumOf := seeded(1), make([]int32, clusters)
	rows := drifted.withWeights().draw(random, 2*clusters)
	totals := make([]float64, clusters)
	for i, p := range rows.Risk {
		cluster := random.Int32N(clusters)
		rows.Cluster, stratumOf[i/2] = append(rows.Cluster, cluster), int32(i/2%3/2)
		totals[cluster] += rows.Weight[i] * (indicator(rows.Event[i]) + p)
	}
	rows.Strata = must(NewStrata(stratumOf))
	var byStratum [2][]float64
	for cluster, total := range totals {
		byStratum[stratumOf[cluster]] = append(byStratum[stratumOf[cluster]], total)
	}
	want := 0.0
	for _, totals := range byStratum {
		want += float64(len(totals)) * stat.Variance(totals, nil)
	}
	s := Rank(rows)
	terms := make([]float64, s.Len())
	rows, _ = s.byBatch()
	for i, p := range rows.Risk {
		terms[i] = rows.Weight[i] * (indicator(rows.Event[i]) + p)
	}
	near(t, "from an influence", s.variance(func(p, y float64) float64 { return y + p })/want, 1, 1e-12)
	near(t, "from terms", s.varianceOfTerms(terms)/want, 1, 1e-12)
}

// repeated gives each row several times, as one cluster.
func repeated(rows Rows, times int) Rows {
	rows.Cluster = make([]int32, len(rows.Risk))
	var at []uint32
	for i := range rows.Risk {
		rows.Cluster[i] = int32(7919 * i) // too sparse for a bit each
		at = append(at, slices.Repeat([]uint32{uint32(i)}, times)...)
	}
	return rows.pick(at)
}

func TestCopiesOfARowAddNoInformation(t *testing.T) {
	for _, w := range []world{drifted, drifted.withWeights()} {
		rows := w.draw(seeded(1), 8000) // with events enough for all five knots
		once, often := Rank(rows), Rank(repeated(rows, 5))
		for name, metric := range everyMetric {
			if forPlainRows[name] || name == "curve" {
				continue // a curve counts rows
			}
			tolerance := 0.01 // t for z, and Bessel's factor by cluster for that by class
			if name == "floor" {
				tolerance = 0.15 // of 50 draws, whose binomials differ
			}
			want, got := must(metric(once)), must(metric(often))
			for i := range want {
				near(t, name, got[i], want[i], tolerance*max(math.Abs(want[i]), 0.01))
			}
		}
		want, got := must(CalibrationCurve(once, 3, 0))[1], must(CalibrationCurve(often, 3, 0))[1]
		near(t, "a point's upper limit", got.Hi, want.Hi, 0.003)
		alone, together := must(CalibrationEvidence(once, 10)), must(CalibrationEvidence(often, 10))
		near(t, "log p of the level", math.Log(together.Level)/math.Log(alone.Level), 1, 0.03)
		near(t, "log p of the bins", math.Log(together.Bins)/math.Log(alone.Bins), 1, 0.03)
		near(t, "the rarer outcome", together.Rarer/alone.Rarer, 1, 0.01)
	}
}

// A points score's lowest value may have no event, and its bin then shows nothing of the clusters.
func TestABinOfEqualResidualsHasNoDesignEffect(t *testing.T) {
	const n = 200_000
	rows := Rows{Risk: make([]float64, n), Event: make([]bool, n), Cluster: make([]int32, n)}
	for i := range n {
		rows.Cluster[i] = int32(max(i%10-5, 0))
	}
	for _, risk := range []float64{0.01, 0.017, 0.03, 0.07, 0.093} {
		for i := range n {
			rows.Risk[i] = risk
		}
		near(t, "design effect", Rank(rows).binEffects(10)[0][0], 1, 0)
	}
}

func TestOneClusterGivesValuesWithoutLimits(t *testing.T) {
	rows := drifted.draw(seeded(1), 500)
	independent := Rank(rows)
	rows.Cluster = make([]int32, 500)
	s := Rank(rows)
	for _, name := range []string{"DeLong", "Brier interval", "ECE interval", "ECE difference", "floor"} {
		if _, err := everyMetric[name](s); !errors.Is(err, errOneCluster) {
			t.Errorf("%s: error %v", name, err)
		}
	}
	for name, estimate := range map[string]func(Sample) Estimate{
		"slope":        func(s Sample) Estimate { return must(CalibrationLine(s)).Slope },
		"in the large": func(s Sample) Estimate { return must(CalibrationInTheLarge(s)) },
		"O/E":          func(s Sample) Estimate { return must(ObservedOverExpected(s)) },
	} {
		if got := estimate(s); got.Value != estimate(independent).Value || finite(got.SE) || finite(got.Lo) || finite(got.Hi) {
			t.Errorf("%s = %v", name, got)
		}
	}
	if evidence := must(CalibrationEvidence(s, 10)); evidence.Level != 1 || evidence.Bins != 1 {
		t.Errorf("evidence %v", evidence)
	}
}

func TestStratumWithOnePSUIsNamed(t *testing.T) {
	_, err := NewStrata([]int32{0, 7, 0})
	if err == nil || isUndefined(err) || !strings.Contains(err.Error(), "stratum 7 has only one PSU") {
		t.Errorf("error %v", err)
	}
}

func TestCubicsGiveTheSandwichOfTheRows(t *testing.T) {
	for _, squeeze := range []float64{1, 1e-2, 1e-5} { // which makes the curve steep
		rows := world{mean: -2, sd: 3, slope: 0.8, weighted: true}.sample(seeded(1), plan{clusters: 4000, meanSize: 4, shared: 0.5})
		rows.Risk[0], rows.Risk[1] = 0, 1
		for i, p := range rows.Risk {
			rows.Risk[i] = 0.1*(1-squeeze) + squeeze*p
		}
		s := Rank(rows)
		c := must(FitSmooth(s)).spline
		fit := c.regress(s.rows)
		fit.weigh(c.fit.last)
		got, want := c.withErrors().scatter, s.covarianceOfTerms(fit.scores()...)
		for j, row := range want {
			for l := range row {
				near(t, "covariance", got[j][l], row[l], 1e-10*math.Sqrt(want[j][j]*want[l][l]))
			}
		}
	}
}

// Clusters of one row leave only Bessel's factor to tell them from independent rows.
func TestBatchesKeepEachRowsTermsTogether(t *testing.T) {
	random := seeded(1)
	rows := withVersus(drifted.withWeights().draw(random, 2*batchClusters+500), random)
	independent := cellIntervals(Rank(rows))
	for _, cluster := range random.Perm(rows.Len()) {
		rows.Cluster = append(rows.Cluster, int32(cluster))
	}
	for name, got := range cellIntervals(Rank(rows)) {
		want := independent[name]
		near(t, name, got.Value, want.Value, 1e-12)
		near(t, name+"'s width", (got.Hi-got.Lo)/(want.Hi-want.Lo), 1, 1e-3)
	}
}
