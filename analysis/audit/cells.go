package audit

import (
	"fmt"
	"slices"

	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// A series is everyone, or one level of a group column, through the periods in
// which it has rows. Its key starts the keys of its cells.
type series struct {
	trace.Level
	periods  []trace.Level
	cells    []trace.Node[cell]
	findings []trace.Node[finding]
}

// layOut records the periods and groups that the file turned out to hold.
func (a *audit) layOut(all trace.Node[census]) {
	levels := trace.Levels(all)
	a.series = make([]series, len(levels))
	trace.Fan(all, func(s int, level trace.Level, cells trace.Node[[]trace.Part[cell]]) {
		periods := trace.Levels(cells)
		a.series[s] = series{level, periods, make([]trace.Node[cell], len(periods)), make([]trace.Node[finding], len(periods))}
		trace.Fan(cells, func(p int, _ trace.Level, c trace.Node[cell]) { a.series[s].cells[p] = c })
		a.root.Dimension("period."+level.Key, "Period", periods)
	})
	a.root.Dimension("period", "Period", a.series[0].periods)
	a.root.Dimension("series", "Who", levels)
	a.root.Dimension("series.groups", "Group", levels[1:])

	flags := a.root.In("flags")
	tested := trace.Derive2(flags.Value("cells", "Cells with enough rows to be tested", trace.Fixed(0)), countTested, all, a.fewestRows)
	threshold := trace.Derive2(flags.Value("threshold", "P-value below which an error is beyond chance", pValue), bonferroni, a.falseAlarms, tested)
	trace.Derive1(flags.Value("lower-tolerance", "Lowest tolerable slope, or observed over expected", trace.Fixed(2)), reciprocal, a.tolerance)
	a.criteria = trace.Derive4(flags.Step("criteria", "What counts as a flag"), setCriteria, threshold, a.alarm, a.tolerance, a.fewestRows)
}

// evaluateCells evaluates every cell, on all cores.
func (a *audit) evaluateCells() {
	var places [][2]int
	for s := range a.series {
		for p := range a.series[s].cells {
			places = append(places, [2]int{s, p})
		}
	}
	trace.Each(places, func(_ int, place [2]int) {
		s, p := &a.series[place[0]], place[1]
		s.findings[p] = a.evaluateCell(a.root.At(s.Level).At(s.periods[p]), s.cells[p])
	})
}

// evaluateCell measures one cell as the studies do, and judges it.
func (a *audit) evaluateCell(scope trace.Scope, c trace.Node[cell]) trace.Node[finding] {
	scope = trace.Screened(scope, c)
	all := trace.Derive1(scope.Step("members", "Rows"), members, c)
	evaluate.Counts(scope, all)

	rows := trace.Try3(scope.Step("rows", "Rows, if enough to evaluate"), largeEnough, all, a.fewestRows, a.fewestEvents)
	ece, line := evaluate.Performance(scope, rows, a.Settings)
	shift, ratio := evaluate.Level(scope, rows)
	evaluate.AUCInterval(scope, rows)
	eceLimits := evaluate.Uncertainty(scope, rows, a.Settings)

	measured := trace.Derive5(scope.Step("estimates", "Estimates"), gatherEstimates, ece, eceLimits, shift, ifDefined(ratio), ifDefined(line))
	return trace.Try5(scope.Of(findingMetric), judge, c, all, a.Bins, ifDefined(measured), a.criteria)
}

// largeEnough passes on a cell's rows if there are enough of each outcome to
// evaluate. Whatever the options, a cell with a small count is not evaluated.
func largeEnough(rows stats.Sample, fewestRows, fewestEvents int) (stats.Sample, error) {
	fewestEvents = max(fewestEvents, fewestShown)
	if n, events := stats.Size(rows), stats.Events(rows); n < fewestRows || min(events, n-events) < fewestEvents {
		return stats.Sample{}, stats.Undefined(fmt.Sprintf("the cell has fewer than %d rows, or fewer than %d events or non-events", fewestRows, fewestEvents))
	}
	return rows, nil
}

// An optional holds one value or none, so that a step can run without it.
type optional[T any] = []trace.Part[T]

func ifDefined[T any](node trace.Node[T]) trace.Node[optional[T]] {
	return trace.GatherDefined(make([]trace.Level, 1), []trace.Node[T]{node})
}

// mostCurves bounds the curves of flagged groups, which are shared equally
// among the groups, latest periods first.
const mostCurves = 240

// drawCurves records a calibration curve for each total and flagged cell.
func (a *audit) drawCurves() {
	evaluate.CurvePoints(a.root, a.Settings)
	each := trace.Constant(a.root.In("curve").Value("per-group", "Most curves for one group", trace.Fixed(0)), max(1, mostCurves/len(a.series)))
	trace.Each(a.series, func(_ int, s series) {
		curves := a.root.In("curve").At(s.Level)
		chosen := trace.Derive2(curves.Step("cells", "Cells that get a curve"), chooseCurves, trace.Gather(s.periods, s.findings), each)
		trace.Derive1(curves.Claim("any", "There is a curve to show"), anyChosen, chosen)
		a.root.Dimension("curve."+s.Key, "Period", trace.Levels(chosen))
		trace.Fan(chosen, func(_ int, period trace.Level, c trace.Node[cell]) {
			rows := trace.Derive1(curves.At(period).Step("rows", "Rows"), members, c)
			evaluate.Curve(curves.At(period), rows, a.Settings)
		})
	})
}

// chooseCurves takes the evaluated totals, or a group's latest flagged cells,
// latest first. A curve would give away hidden events, so such cells have none.
func chooseCurves(findings []trace.Part[finding], mostPerGroup int) (chosen []trace.Part[cell]) {
	for _, part := range slices.Backward(findings) {
		f := part.Value
		if wanted := f.column == everyone || f.Flagged && len(chosen) < mostPerGroup; wanted && f.evaluated && !f.hidesEvents {
			chosen = append(chosen, trace.Part[cell]{Level: part.Level, Value: f.cell})
		}
	}
	return chosen
}

// anyChosen reports whether there is a cell in the list.
func anyChosen(cells []trace.Part[cell]) bool { return len(cells) > 0 }
