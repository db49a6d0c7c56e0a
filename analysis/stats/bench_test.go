package stats

import (
	"fmt"
	"math"
	"testing"
)

// cycle is the size of an NHANES cycle, with about 15% events.
func cycle() Sample {
	return Rank(world{mean: -2.3, sd: 1.1, intercept: 0.2, slope: 1}.draw(seeded(1), 4700))
}

func BenchmarkBootstrapAUC(b *testing.B) {
	s := cycle()
	for b.Loop() {
		must(BootstrapAUC(s, 2000, 1))
	}
}

func BenchmarkIsotonicNoise(b *testing.B) {
	s := Rank(world{mean: -2.5, sd: 1.1, slope: 1}.draw(seeded(1), 8700))
	for b.Loop() {
		must(IsotonicNoise(s, 400, 4000, 1000, 10, 1))
	}
}

func BenchmarkRepeatSplits(b *testing.B) {
	s := cycle()
	for _, holdout := range []int{100, 400, 1600} {
		b.Run(fmt.Sprint(holdout), func(b *testing.B) {
			for b.Loop() {
				must(RepeatSplits(s, holdout, 1000, 10, 1))
			}
		})
	}
}

func BenchmarkFitLogistic(b *testing.B) {
	columns, event := predictors(8700, 5)
	for b.Loop() {
		must(FitLogistic(columns, event, 1))
	}
}

func BenchmarkJackknife(b *testing.B) {
	d := survey{Rows: drifted.withWeights().draw(seeded(1), 4700)}
	for i := range d.Rows.Risk {
		d.Stratum, d.PSU = append(d.Stratum, i%15), append(d.PSU, i%2)
	}
	for b.Loop() {
		ranked := d.design()
		must(JackknifePrevalence(ranked))
		must(JackknifeAUC(ranked))
		must(JackknifeECE(ranked, 10))
	}
}

func BenchmarkRank(b *testing.B) {
	for _, n := range []int{4700, 1_000_000} {
		rows := drifted.draw(seeded(1), n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Rank(rows)
			}
			reportPerRow(b, n)
		})
	}
}

var cellMetrics = []struct {
	name string
	run  func(Sample)
}{
	{"auc", func(s Sample) { must(AUC(s)); must(DeLong(s)) }},
	{"brier", func(s Sample) { must(Brier(s)); must(BrierInterval(s)) }},
	{"ece", func(s Sample) { must(ECE(s, 10)) }},
	{"floor", func(s Sample) { must(NoiseFloor(s, 10, 2000, 1)) }},
	{"interval", func(s Sample) { must(ECEInterval(s, 10, 2000, 1)) }},
	{"line", func(s Sample) { must(CalibrationLine(s)) }},
	{"citl", func(s Sample) { must(CalibrationInTheLarge(s)) }},
	{"oe", func(s Sample) { must(ObservedOverExpected(s)) }},
	{"curve", func(s Sample) { must(CalibrationCurve(s, 10, 11)) }},
	{"evidence", func(s Sample) { must(CalibrationEvidence(s, 10)) }},
	{"rank", func(s Sample) { Rank(s.rows) }},
	{"ici", func(s Sample) { curve := must(FitSmooth(s)); ICI(curve); E90(curve) }},
	{"band", func(s Sample) { must(SmoothCurve(must(FitSmooth(s)), must(RiskGrid(s, 11)))) }},
	{"versus", func(s Sample) { must(AUCDifference(s)); must(BrierDifference(s)) }},
	{"alerts", func(s Sample) {
		alerts := must(Alert(s, 0.2))
		for _, measure := range []func(Alerts) (Estimate, error){AlertRate, Sensitivity, Specificity, PPV, NPV} {
			must(measure(alerts))
		}
		NetBenefit(alerts)
	}},
}

// BenchmarkCell times what is computed for each period and group.
func BenchmarkCell(b *testing.B) {
	rounded := drifted.draw(seeded(1), 1_000_000)
	for i, p := range rounded.Risk {
		rounded.Risk[i] = math.Round(p*1e6) / 1e6
	}
	visits, random := drifted.draw(seeded(1), 1_000_000), seeded(2)
	for range visits.Risk {
		visits.Cluster = append(visits.Cluster, random.Int32N(1_000_000))
	}
	for _, cell := range []struct {
		name string
		rows Rows
	}{
		{"small", drifted.draw(seeded(1), 1500)},
		{"small-weighted", drifted.withWeights().draw(seeded(1), 1500)},
		{"large", drifted.draw(seeded(1), 1_000_000)},
		{"large-tied", rounded},
		{"large-clustered", visits},
		{"large-weighted", drifted.withWeights().draw(seeded(1), 1_000_000)},
	} {
		s := Rank(withVersus(cell.rows, random))
		for _, metric := range cellMetrics {
			b.Run(cell.name+"/"+metric.name, func(b *testing.B) {
				for b.Loop() {
					metric.run(s)
				}
				reportPerRow(b, s.Len())
			})
		}
	}
}

func reportPerRow(b *testing.B, rows int) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
}
