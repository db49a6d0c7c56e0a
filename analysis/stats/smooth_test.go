package stats

import (
	"math"
	"slices"
	"testing"
)

func TestSmoothCurveFollowsABentTruth(t *testing.T) {
	// Right at low risks, and ever further too high above them.
	truth := func(p float64) float64 { return expit(logit(p) - 0.6*math.Log1p(math.Exp(2*(logit(p)+1.5)))/2) }
	random := seeded(1)
	rows := calibrated.draw(random, 200_000)
	var errors []float64
	for i, p := range rows.Risk {
		rows.Event[i] = random.Float64() < truth(p)
		errors = append(errors, math.Abs(truth(p)-p))
	}
	s := Rank(rows)
	curve := must(FitSmooth(s))
	for _, point := range must(SmoothCurve(curve, []float64{0, 0.05, 0.1, 0.2, 0.4, 0.6})) {
		near(t, "the curve", point.Observed, truth(point.Predicted), 0.002+0.04*point.Observed)
	}
	slices.Sort(errors)
	near(t, "ICI", ICI(curve), plainMean(rows, func(p, _ float64) float64 { return math.Abs(truth(p) - p) }), 0.002)
	near(t, "E90", E90(curve), Quantile(errors, 0.9), 0.005)
}

func TestSmoothCurveOfTiersMeetsTheirRates(t *testing.T) {
	for _, tiers := range [][]float64{{0.1, 0.4}, {0.1, 0.2, 0.5}} {
		var rows Rows
		for tier, p := range tiers {
			for i := range 400 {
				rows.Risk, rows.Event = append(rows.Risk, p), append(rows.Event, i < 40+70*tier*tier)
			}
		}
		for tier, point := range must(SmoothCurve(must(FitSmooth(Rank(rows))), tiers)) {
			near(t, "a tier's rate", point.Observed, float64(40+70*tier*tier)/400, 1e-9)
		}
	}
}

func TestCondensingChangesNoMeasure(t *testing.T) {
	for _, w := range []world{drifted, drifted.withWeights(), rare} {
		condensed := Rank(w.draw(seeded(1), 3*manyRows))
		whole := condensed.uncondensed()
		if condensed.forSums().Len() > whole.Len()/5 {
			t.Fatalf("%d rows remain", condensed.forSums().Len())
		}
		auc, variance := condensed.placementMoments()
		wantAUC, wantVariance := whole.averagePlacement(whole.rows, placements(whole.rows, whole.total, nil))
		near(t, "mean placement", auc, wantAUC, 1e-12)
		near(t, "its variance", variance/wantVariance, 1, 1e-10)
		for name, metric := range everyMetric {
			if forPlainRows[name] && w.weighted {
				continue
			}
			// The fits' limits come from before a last step of up to 10⁻⁵. An absolute
			// error has a corner, and its percentile may fall anywhere in a band.
			tolerance := max(1e-9, map[string]float64{"line": 1e-6, "smooth": 1e-6, "ICI": 1e-7, "E90": 2e-4}[name])
			want, got := must(metric(whole)), must(metric(condensed))
			for i := range want {
				near(t, name, got[i], want[i], tolerance)
			}
		}
	}
}
