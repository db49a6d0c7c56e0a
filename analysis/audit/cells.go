package audit

import (
	"fmt"

	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// A series is everyone, or one level of a group column, through the periods in
// which it has rows. Its key starts the keys of its cells.
type series struct {
	trace.Level
	periods []trace.Level
	cells   []trace.Node[cell]
	history trace.Node[[]trace.Part[finding]]
}

// layOut records the periods and groups that the file turned out to hold.
func (a *audit) layOut(all trace.Node[census]) {
	levels := trace.Levels(all)
	a.series = make([]series, len(levels))
	trace.Fan(all, func(s int, level trace.Level, cells trace.Node[[]trace.Part[cell]]) {
		periods := trace.Levels(cells)
		a.series[s] = series{Level: level, periods: periods, cells: make([]trace.Node[cell], len(periods))}
		trace.Fan(cells, func(p int, _ trace.Level, c trace.Node[cell]) { a.series[s].cells[p] = c })
		a.root.Dimension("period."+level.Key, "Period", periods)
	})
	a.root.Dimension("period", "Period", a.series[0].periods)
	a.root.Dimension("series", "Who", levels)
	a.root.Dimension("series.groups", "Group", levels[1:])

	flags := a.root.In("flags")
	tested := trace.Derive2(flags.Value("cells", "Cells with enough rows to be tested", trace.Fixed(0)), countTested, all, a.fewestRows)
	threshold := trace.Derive2(flags.Value("threshold", "P-value below which an error is beyond chance", trace.Format{Style: trace.StyleScientific, Digits: 1}), bonferroni, a.falseAlarms, tested)
	trace.Derive1(flags.Value("lower-tolerance", "Lowest tolerable slope, or observed over expected", trace.Fixed(2)), reciprocal, a.tolerance)
	a.criteria = trace.Derive4(flags.Step("criteria", "What counts as a flag"), setCriteria, threshold, a.alarm, a.tolerance, a.fewestRows)
}

// evaluateCells evaluates every cell, on all cores.
func (a *audit) evaluateCells() {
	var places [][2]int
	findings := make([][]trace.Node[finding], len(a.series))
	for s := range a.series {
		findings[s] = make([]trace.Node[finding], len(a.series[s].cells))
		for p := range a.series[s].cells {
			places = append(places, [2]int{s, p})
		}
	}
	trace.Each(places, func(_ int, place [2]int) {
		s, p := &a.series[place[0]], place[1]
		findings[place[0]][p] = a.evaluateCell(a.root.At(s.Level).At(s.periods[p]), s.cells[p])
	})
	for i := range a.series {
		s := &a.series[i]
		s.history = trace.Derive1(a.root.In("standing").At(s.Level).Step("history", "Findings of every period"), inOrder, trace.Gather(s.periods, findings[i]))
	}
}

// inOrder passes on a series' findings, so that later steps cite them as one.
func inOrder(findings []trace.Part[finding]) []trace.Part[finding] { return findings }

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

	measured := trace.Derive5(scope.Step("estimates", "Estimates"), gatherEstimates, ece, eceLimits, ifDefined(shift), ifDefined(ratio), ifDefined(line))
	return trace.Try5(scope.Of(findingMetric), judge, c, all, a.Bins, ifDefined(measured), a.criteria)
}

// largeEnough passes on a cell's rows if there are enough to evaluate. Whatever
// the options, a cell with a small count is not evaluated.
func largeEnough(rows stats.Sample, fewestRows, fewestEvents int) (stats.Sample, error) {
	n, events := stats.Size(rows), stats.Events(rows)
	if n < fewestRows || events < fewestEvents || small(events) || small(n-events) {
		return stats.Sample{}, stats.Undefined(fmt.Sprintf("the cell has fewer than %d rows or %d events, or a count too small to show", fewestRows, fewestEvents))
	}
	return rows, nil
}

// An optional holds one value or none, so that a step can run without it.
type optional[T any] = []trace.Part[T]

func ifDefined[T any](node trace.Node[T]) trace.Node[optional[T]] {
	return trace.GatherDefined(make([]trace.Level, 1), []trace.Node[T]{node})
}
