package audit

import (
	"math"

	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// testsPerCell counts the tests of level, slope and binned error.
const testsPerCell = 3

// countTested counts the cells with enough rows. Whether they also have enough
// events is partly chance, so those without count as well.
func countTested(all census, fewestRows int) (n int) {
	for _, series := range all {
		for _, c := range series.Value {
			n += bit(c.Value.rows >= fewestRows)
		}
	}
	return n
}

// bonferroni shares the chance of a false flag equally among all the tests.
func bonferroni(falseAlarms float64, cells int) float64 {
	return falseAlarms / float64(testsPerCell*max(cells, 1))
}

// reciprocal is one over x.
func reciprocal(x float64) float64 { return 1 / x }

// criteria say when an error is beyond chance, and when it is material.
type criteria struct {
	threshold, alarm, tolerance float64
	fewestRows                  int
}

// setCriteria gathers the criteria.
func setCriteria(threshold, alarm, tolerance float64, fewestRows int) criteria {
	return criteria{threshold, alarm, tolerance, fewestRows}
}

// tolerates reports whether a ratio, or a slope, is near enough to one.
func (c criteria) tolerates(x float64) bool { return x >= 1/c.tolerance && x <= c.tolerance }

// clears reports whether the intervals exclude every material error.
func (c criteria) clears(e estimates) bool {
	return e.ece.Hi <= c.alarm &&
		c.tolerates(e.ratio.Lo) && c.tolerates(e.ratio.Hi) &&
		c.tolerates(e.slope.Lo) && c.tolerates(e.slope.Hi)
}

// doubts reports whether some estimate is material, with an interval that
// excludes no error at all. That is short of a flag, which allows for the
// number of cells.
func (c criteria) doubts(e estimates) bool {
	off := func(x stats.Estimate) bool { return !c.tolerates(x.Value) && (x.Lo > 1 || x.Hi < 1) }
	return off(e.ratio) || off(e.slope) || e.ece.Lo > c.alarm
}

// estimates are those that a verdict rests on. One that does not exist is NaN,
// which is never tolerated.
type estimates struct{ ece, shift, ratio, slope stats.Estimate }

// gatherEstimates puts a cell's estimates side by side.
func gatherEstimates(ece float64, limits stats.Interval, shift, ratio optional[stats.Estimate], line optional[stats.Line]) estimates {
	none := stats.Estimate{Value: math.NaN(), SE: math.NaN(), Lo: math.NaN(), Hi: math.NaN()}
	e := estimates{stats.Estimate{Value: ece, SE: (limits.Hi - ece) / 1.96, Lo: limits.Lo, Hi: limits.Hi}, none, none, none}
	for _, s := range shift {
		e.shift = s.Value
	}
	for _, r := range ratio {
		e.ratio = r.Value
	}
	for _, l := range line {
		e.slope = l.Value.Slope
	}
	return e
}

// A finding is the judgement of one cell.
type finding struct {
	Flagged bool
	Status  string

	cell
	estimates
	evaluated bool
	reshaped  bool // flagged for an error that no shift of the intercept mends
	shortfall bool // not evaluated for want of an outcome that the model expected
}

var findingMetric = trace.Metric{Fields: []trace.Metric{
	{Name: "flagged", Label: "Flagged",
		Definition: "Whether the level, the slope or the ECE is off both beyond chance, allowing for the number of cells, and by enough to matter."},
	{Name: "status", Label: "Finding",
		Definition: "The kind of flag; or sound, if the intervals exclude a material error; or else unsettled."},
}}

// judge flags a cell whose observed over expected, slope or ECE is both beyond
// chance and material.
func judge(c cell, rows stats.Sample, bins int, measured optional[estimates], limits criteria) (finding, error) {
	evidence, err := stats.CalibrationEvidence(rows, bins)
	if err != nil {
		return finding{}, err
	}
	observed := evidence.Expected + evidence.Excess
	wrongLevel := evidence.Level < limits.threshold && !limits.tolerates(observed/evidence.Expected)
	if len(measured) == 0 {
		f := finding{cell: c, Status: "too small"}
		lacksRarer := (evidence.Excess < 0) == (observed < 0.5)
		if f.shortfall = c.rows >= limits.fewestRows && wrongLevel && lacksRarer; f.shortfall {
			f.Status = "too small, unexpectedly"
		}
		return f, nil
	}
	e, slopeP := measured[0].Value, 1.0
	if e.slope.SE > 0 {
		slopeP = stats.SlopeEvidence(e.slope, evidence.Rarer)
	}
	wrongSlope := slopeP < limits.threshold && !limits.tolerates(e.slope.Value)
	wrongBins := min(evidence.Bins, evidence.Level) < limits.threshold && e.ece.Value > limits.alarm

	// The overall gap is the part of the ECE that a shift of the intercept removes.
	mostlyLevel := math.Abs(evidence.Excess) > e.ece.Value/2
	flagged := wrongSlope || wrongLevel || wrongBins
	f := finding{
		Flagged: flagged,
		cell:    c, estimates: e, evaluated: true, reshaped: wrongSlope || wrongBins && !mostlyLevel || flagged && math.IsNaN(e.shift.Value),
	}
	switch {
	case wrongSlope:
		f.Status = "slope off"
	case flagged && math.IsNaN(e.shift.Value):
		f.Status = "one outcome only"
	case f.reshaped:
		f.Status = "shape off"
	case f.Flagged && evidence.Excess > 0:
		f.Status = "risks too low"
	case f.Flagged:
		f.Status = "risks too high"
	case limits.clears(e):
		f.Status = "sound"
	default:
		f.Status = "unsettled"
	}
	return f, nil
}
