package evaluate

import (
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// Noise records the error that an isotonic correction brings of itself, when
// fitted on a holdout of the given size from risks like the reference's.
func Noise(scope trace.Scope, reference Rows, holdout trace.Node[int], set Settings) trace.Node[float64] {
	plan := trace.Derive3(scope.Step("noise.plan", "Sizes of the noise simulation"), planNoise, holdout, set.NoiseRows, set.NoiseRuns)
	return trace.Try4(scope.Of(noise), correctionNoise, reference, plan, set.Bins, set.Seed)
}

type noisePlan struct{ holdout, fresh, runs int }

// planNoise gathers the sizes of the noise simulation.
func planNoise(holdout, fresh, runs int) noisePlan { return noisePlan{holdout, fresh, runs} }

// correctionNoise draws a holdout of reference risks with outcomes true to
// them, fits the correction, and measures its ECE on fresh draws. The model is
// calibrated by construction, so the mean over runs is the correction's own error.
func correctionNoise(reference stats.Sample, plan noisePlan, bins, seed int) (float64, error) {
	return stats.IsotonicNoise(reference, plan.holdout, plan.fresh, plan.runs, bins, seed)
}

// Threshold records the holdout ECE above which the rule recalibrates.
func Threshold(scope trace.Scope, noise trace.Node[float64], set Settings) {
	trace.Derive2(scope.Value("threshold", "Holdout ECE above which the rule recalibrates", trace.Fixed(3)), ruleThreshold, set.Margin, noise)
}

// ruleThreshold is the margin times the noise of the correction.
func ruleThreshold(margin, noise float64) float64 { return margin * noise }

// A Splitter draws the holdouts of successive periods from one generator, so
// each split depends on the sizes of the periods before it.
type Splitter struct {
	generator trace.Node[stats.Generator]
	holdout   trace.Node[int]
}

// NewSplitter seeds the generator.
func NewSplitter(scope trace.Scope, set Settings) *Splitter {
	generator := trace.Derive1(scope.Step("generator", "Random generator of the splits"), stats.NewGenerator, set.SplitSeed)
	return &Splitter{generator, set.Holdout}
}

// Next splits the next period's rows into a holdout and a test partition.
func (s *Splitter) Next(period trace.Scope, rows trace.Node[stats.Rows]) trace.Node[stats.Split] {
	split := trace.Try3(period.Step("split", "Holdout and test partition"), stats.DrawSplit, s.generator, rows, s.holdout)
	s.generator = trace.Derive1(period.Step("generator", "Random generator after the split"), generatorAfter, split)
	return split
}

// generatorAfter returns the generator as the split left it.
func generatorAfter(split stats.Split) stats.Generator { return split.Next }

// Policies compares four ways to maintain a model. Each may learn from the
// holdout only, and is judged on the test partition, which is returned.
func Policies(period trace.Scope, split trace.Node[stats.Split], noise trace.Node[float64], set Settings) Rows {
	holdout := trace.Derive1(period.Step("holdout", "Holdout"), holdoutRows, split)
	test := trace.Derive1(period.Step("test", "Test partition"), testRows, split)

	never := trace.Try2(period.Of(neverECE), stats.ECE, test, set.Bins)

	correction := trace.Try1(period.Step("isotonic", "Isotonic correction"), stats.FitIsotonic, holdout)
	corrected := trace.Derive2(period.Step("corrected", "Test partition after the isotonic correction"), stats.Recalibrate, test, correction)
	always := trace.Try2(period.Of(alwaysECE), stats.ECE, corrected, set.Bins)

	seen := trace.Try2(period.Of(holdoutECE), stats.ECE, holdout, set.Bins)
	acts := trace.Derive3(period.Of(recalibrated), stats.Recalibrates, seen, noise, set.Margin)
	trace.Derive3(period.Of(ruleECE), followRule, acts, always, never)

	shift := trace.Try1(period.Step("shift", "Calibration-in-the-large of the holdout"), stats.CalibrationInTheLarge, holdout)
	shifted := trace.Derive2(period.Step("shifted", "Test partition after the intercept update"), UpdateIntercept, test, shift)
	trace.Try2(period.Of(updateECE), stats.ECE, shifted, set.Bins)
	return test
}

// holdoutRows returns the rows that a policy may learn from.
func holdoutRows(split stats.Split) stats.Sample { return split.Holdout }

// testRows returns the rows on which a policy is judged.
func testRows(split stats.Split) stats.Sample { return split.Test }

// followRule returns the corrected model's error where the rule recalibrates,
// and the unchanged model's where it declines.
func followRule(recalibrates bool, corrected, unchanged float64) float64 {
	if recalibrates {
		return corrected
	}
	return unchanged
}

// UpdateIntercept adds an estimated shift to the log odds of every prediction.
func UpdateIntercept(rows stats.Sample, shift stats.Estimate) stats.Sample {
	return stats.ShiftIntercept(rows, shift.Value)
}
