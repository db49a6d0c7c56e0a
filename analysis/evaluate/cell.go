package evaluate

import (
	"strconv"

	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// Rows are the predictions and outcomes of one cell: a period, or one group in
// a period.
type Rows = trace.Node[stats.Sample]

// Counts records how many people a cell holds, and how many had the outcome.
func Counts(cell trace.Scope, rows Rows) {
	trace.Derive1(cell.Of(Size), stats.Size, rows)
	trace.Derive1(cell.Of(Events), stats.Events, rows)
	trace.Try1(cell.Of(Prevalence), stats.Prevalence, rows)
}

// Performance records how well the predictions rank people and how closely
// they match observed risk. It returns the ECE and the calibration line.
func Performance(cell trace.Scope, rows Rows, set Settings) (trace.Node[float64], trace.Node[stats.Line]) {
	trace.Try1(cell.Of(AUC), stats.AUC, rows)
	trace.Try1(cell.Of(brier), stats.Brier, rows)
	ece := trace.Try2(cell.Of(ECE), stats.ECE, rows, set.Bins)
	return ece, trace.Try1(cell.Of(line), stats.CalibrationLine, rows)
}

// Level records whether the model predicts the right number of events overall.
// It returns calibration-in-the-large and observed over expected.
func Level(cell trace.Scope, rows Rows) (shift, ratio trace.Node[stats.Estimate]) {
	trace.Try1(cell.Of(meanRisk), stats.MeanRisk, rows)
	shift = trace.Try1(cell.Of(Shift), stats.CalibrationInTheLarge, rows)
	ratio = trace.Try1(cell.Of(observedOverExpected), stats.ObservedOverExpected, rows)
	return shift, ratio
}

// AUCInterval records DeLong's interval for the AUC.
func AUCInterval(cell trace.Scope, rows Rows) {
	trace.Try1(cell.Of(With(AUC, Limits...)), stats.DeLong, rows)
}

// Uncertainty records intervals for the Brier score and ECE, and the ECE that
// chance alone would give. It returns the interval for the ECE.
func Uncertainty(cell trace.Scope, rows Rows, set Settings) trace.Node[stats.Interval] {
	trace.Try1(cell.Of(With(brier, Limits...)), stats.BrierInterval, rows)
	limits := trace.Try4(cell.Of(With(ECE, Limits...)), stats.ECEInterval, rows, set.Bins, set.Draws, set.Seed)
	Floor(cell, rows, set)
	return limits
}

// Floor records the ECE that a perfectly calibrated model would show.
func Floor(cell trace.Scope, rows Rows, set Settings) {
	trace.Try4(cell.Of(floor), stats.NoiseFloor, rows, set.Bins, set.Draws, set.Seed)
}

// Curve records a calibration curve: under the scope, each point's position
// and then "predicted", "observed", "lo" and "hi".
func Curve(scope trace.Scope, rows Rows, set Settings) {
	trace.Try3(scope.Of(curve), stats.CalibrationCurve, rows, set.CurvePoints, set.CurveEvents)
}

// CurvePoints records the dimension "point", over which a figure draws a curve.
// A curve whose points merged lacks the last levels.
func CurvePoints(root trace.Scope, set Settings) {
	points := trace.Derive1(root.Step("curve.points", "Positions along a calibration curve"), positions, set.CurvePoints)
	root.Dimension("point", "Point", trace.Levels(points))
}

// positions counts from one to n.
func positions(n int) []trace.Part[int] {
	parts := make([]trace.Part[int], n)
	for i := range parts {
		name := strconv.Itoa(i + 1)
		parts[i] = trace.Part[int]{Level: trace.Level{Key: name, Label: name}, Value: i + 1}
	}
	return parts
}
