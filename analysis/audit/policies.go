package audit

import (
	"cmp"
	"slices"

	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

var meanOfPeriods = trace.Level{Key: "mean", Label: "mean of the periods"}

// comparePolicies tries the studies' ways of maintaining a model on each period
// that is large enough. The noise of a correction is simulated from the risks
// of the first, which stands in for the development cohort.
func (a *audit) comparePolicies() {
	policy, totals := a.root.In("policy"), &a.series[0]
	large := trace.Derive2(policy.Step("periods", "Periods large enough to compare policies"), largePeriods, trace.Gather(totals.periods, totals.cells), a.policyRows)
	periods := trace.Levels(large)
	a.root.Dimension("period.policy", "Period", periods)
	a.root.Dimension("policy", "Policy", evaluate.PolicyLevels)

	trace.When(trace.Derive1(policy.Claim("compared", "Some period is large enough to compare policies"), anyChosen, large), func() {
		rows := make([]trace.Node[stats.Rows], len(periods))
		trace.Fan(large, func(i int, period trace.Level, c trace.Node[cell]) {
			rows[i] = trace.Derive2(policy.At(period).Step("rows", "Rows on which policies are compared"), thin, c, a.policySample)
		})
		reference := trace.Derive1(policy.Step("reference", "Risks of the first period"), stats.Rank, rows[0])
		noise := evaluate.Noise(policy, reference, a.Holdout, a.Settings)
		evaluate.Threshold(policy, noise, a.Settings)

		splitter := evaluate.NewSplitter(policy, a.Settings)
		for i, period := range periods {
			evaluate.Policies(policy.At(period), splitter.Next(policy.At(period), rows[i]), noise, a.Settings)
		}
		var means []trace.Node[float64]
		for _, metric := range evaluate.PolicyMetrics {
			means = append(means, trace.Derive1(policy.At(meanOfPeriods).Of(metric), mean, policy.Series("*."+metric.Name, periods)))
		}
		trace.Derive1(policy.Value("best", "Policy with the lowest mean ECE", trace.Format{}), lowest, trace.GatherDefined(evaluate.PolicyLevels, means))
	})
}

// largePeriods takes the totals that have enough rows, both outcomes and nothing withheld.
func largePeriods(totals []trace.Part[cell], fewestRows int) []trace.Part[cell] {
	return slices.DeleteFunc(slices.Clone(totals), func(total trace.Part[cell]) bool {
		c := total.Value
		return c.rows < fewestRows || c.approximate || !c.bothOutcomes()
	})
}

// thin takes at most the given number of a period's rows, evenly spaced in
// order of risk. A policy learns from its holdout alone, so further rows would
// only refine the test.
func thin(c cell, most int) stats.Rows {
	var rows stats.Rows
	n := min(c.rows, most)
	for i := range n {
		row := (2*i + 1) * c.rows / (2 * n)
		rows.Risk, rows.Event = append(rows.Risk, c.period.Risk[row]), append(rows.Event, c.period.Event[row])
		if c.period.Weight != nil {
			rows.Weight = append(rows.Weight, c.period.Weight[row])
		}
	}
	return rows
}

// mean is the plain average.
func mean(series []trace.Part[float64]) float64 {
	sum := 0.0
	for _, part := range series {
		sum += part.Value
	}
	return sum / float64(len(series))
}

// lowest names the smallest number, and the first of equals.
func lowest(series []trace.Part[float64]) string {
	return slices.MinFunc(series, func(a, b trace.Part[float64]) int { return cmp.Compare(a.Value, b.Value) }).Level.Label
}
