package stats

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

// The simulations take short cuts. These tests hold each to the same
// simulation done row by row.

func TestFloorMatchesRowLevelSimulation(t *testing.T) {
	oneHeavy := calibrated.withWeights().draw(seeded(1), 300)
	oneHeavy.Weight[0] = 200
	for name, rows := range map[string]Rows{
		"common":         calibrated.draw(seeded(1), 1000),
		"sparse bins":    calibrated.draw(seeded(1), 40),
		"rare":           rare.draw(seeded(1), 300),
		"nearly certain": world{mean: 5, sd: 1, slope: 1}.draw(seeded(1), 300),
		"both extremes":  world{sd: 8, slope: 1}.draw(seeded(1), 300),
		"weighted":       calibrated.withWeights().draw(seeded(1), 500),
		"rare, weighted": rare.withWeights().draw(seeded(1), 300),
		"one heavy row":  oneHeavy,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			floor := must(NoiseFloor(Rank(rows), 10, 20_000, 1))
			random, eces := seeded(2), make([]float64, 8000)
			for k := range eces {
				for i, p := range rows.Risk {
					rows.Event[i] = random.Float64() < p
				}
				eces[k] = plainECE(rows, 10)
			}
			slices.Sort(eces)
			near(t, "mean over the plain one", floor.Value/stat.Mean(eces, nil), 1, 0.03)
			near(t, "95th percentile over the plain one", floor.P95/Quantile(eces, 0.95), 1, 0.05)
		})
	}
}

func TestResampledAUCIsThatOfTheRowsDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := Rank(unweightedRows(t)).rows
		resample := newResampler(rows)
		resample.draw(newStream(rapid.Int().Draw(t, "seed")))

		// runOf lists the non-events and then the events. Any row of a run may
		// take all of its draws, so one is picked at random.
		listed := join(rows.filter(func(i int) bool { return !rows.Event[i] }), rows.filter(func(i int) bool { return rows.Event[i] }))
		var drawn []uint32
		for i, r := range resample.runs {
			row := slices.Index(resample.runOf, int32(i)) + rapid.IntRange(0, int(r.size)-1).Draw(t, "row")
			drawn = append(drawn, slices.Repeat([]uint32{uint32(row)}, int(resample.count[i]))...)
		}
		if len(drawn) != len(rows.Risk) {
			t.Fatalf("drew %d of %d rows", len(drawn), len(rows.Risk))
		}
		want := plainAUC(listed.pick(drawn))
		if got, defined := resample.auc(); defined || !math.IsNaN(want) {
			near(t, "AUC", got, want, 1e-12)
		}
	})
}

func TestResampledCountsAreMultinomial(t *testing.T) {
	const n, draws = 200, 40_000
	resample, random := newResampler(Rank(drifted.draw(seeded(1), n)).rows), newStream(1)
	means, squares := make([]float64, len(resample.runs)), make([]float64, len(resample.runs))
	for range draws {
		resample.draw(random)
		for i, count := range resample.count {
			means[i] += float64(count) / draws
			squares[i] += square(float64(count)-float64(resample.runs[i].size)) / draws
		}
	}
	for i, r := range resample.runs {
		variance := float64(r.size) * (1 - float64(r.size)/n)
		near(t, "mean count", means[i], float64(r.size), 4*math.Sqrt(variance/draws))
		near(t, "variance over the binomial one", squares[i]/variance, 1, 0.035)
	}
}

func TestBootstrapMatchesRowLevelResampling(t *testing.T) {
	rows := drifted.draw(seeded(1), 200)
	random, at, aucs := seeded(2), make([]uint32, 200), make([]float64, 8000)
	for k := range aucs {
		for i := range at {
			at[i] = random.Uint32N(200)
		}
		aucs[k] = must(AUC(Rank(rows.pick(at))))
	}
	slices.Sort(aucs)
	got, tolerance := must(BootstrapAUC(Rank(rows), 20_000, 1)), 0.12*stat.StdDev(aucs, nil)
	near(t, "lower limit", got.Lo, Quantile(aucs, 0.025), tolerance)
	near(t, "upper limit", got.Hi, Quantile(aucs, 0.975), tolerance)
}

func TestNoiseMatchesRowLevelSimulation(t *testing.T) {
	coarse := calibrated.draw(seeded(1), 2000)
	for i, p := range coarse.Risk {
		coarse.Risk[i] = math.Round(p*20) / 20
	}
	for name, rows := range map[string]Rows{
		"distinct": calibrated.draw(seeded(1), 2000), "tied": coarse,
		"rare": rare.draw(seeded(1), 2000),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const holdout, fresh, runs = 100, 300, 3000
			random := seeded(2)
			draw := func(n int) Sample {
				at := make([]uint32, n)
				for i := range at {
					at[i] = random.Uint32N(2000)
				}
				drawn := rows.pick(at)
				for i, p := range drawn.Risk {
					drawn.Event[i] = random.Float64() < p
				}
				return Rank(drawn)
			}
			eces := make([]float64, runs)
			for k := range eces {
				eces[k] = must(ECE(Recalibrate(draw(fresh), must(FitIsotonic(draw(holdout)))), 10))
			}
			want, sd := stat.MeanStdDev(eces, nil)
			near(t, "noise", must(IsotonicNoise(Rank(rows), holdout, fresh, runs, 10, 1)), want, 3.5*sd*math.Sqrt(2.0/runs))
		})
	}
}
