package audit

import (
	"math"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// This file says what a drift of level means: for one patient, and for an alert.

// roundRisks are those that serve as examples.
var roundRisks = []float64{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}

// nearestRound returns the round risk that is nearest to some log odds.
func nearestRound(logOdds float64) float64 {
	return slices.MinFunc(roundRisks, func(p, q float64) int {
		return 2*bit(math.Abs(logit(p)-logOdds) > math.Abs(logit(q)-logOdds)) - 1
	})
}

// exampleFormat gives a decimal to the risks of a rare outcome.
func exampleFormat(table *predictions.Table) trace.Format {
	const rare = 0.05
	risks := slices.MaxFunc(table.Periods, func(a, b predictions.Period) int { return len(a.Risk) - len(b.Risk) }).Risk
	return trace.Percent(bit(risks[len(risks)/2] < rare))
}

type example struct{ Predicted, Observed float64 }

// illustrate records what a typical predicted risk really is.
func (a *audit) illustrate(scope trace.Scope, s trace.Node[selection], shift trace.Node[stats.Estimate]) {
	metric := fields("one round risk taken as an example",
		term("predicted", "Example of a predicted risk", "The round risk that is nearest to the mean predicted risk."),
		term("observed", "What that risk really is", "The example risk, with the calibration-in-the-large of these rows added to its log odds."))
	metric.Format = a.risks
	trace.Derive2(scope.Of(metric), typical, shift, s)
}

func typical(shift stats.Estimate, s selection) example {
	risk := nearestRound(logit(s.meanRisk()))
	return example{risk, expit(logit(risk) + shift.Value)}
}

// recordCosts records what the alert would have done with the advised shifts applied.
func (a *audit) recordCosts(scope trace.Scope, s trace.Node[standing], window trace.Node[selection], rows evaluate.Rows) {
	if !a.alerts {
		return
	}
	scope = trace.Screened(scope.At(trace.Level{Key: "corrected", Label: "corrected"}), window)
	corrected := trace.Derive3(scope.Step("members", "Rows with corrected risks").Phrase("with the advised shifts added").
		Define("The same rows, each with the shift of every named group that it belongs to added to its log odds."), correct, window, s, a.verdict)
	a.alert(scope, window, corrected)
	trace.Try3(scope.Of(fields("alerts compared with and without the correction",
		counted("alerts-changed", "Alerts gained or spared", "The difference that the correction makes to the number of alerts."),
		counted("missed-changed", "Events caught or lost", "The difference that the correction makes to the number of events without an alert."))),
		changes, corrected, rows, a.threshold)
}

func correct(window selection, s standing, v verdict.Verdict) stats.Sample {
	found := window.locate()
	rows := found.gather()
	rows.Risk = slices.Clone(rows.Risk)
	for _, named := range v.Named {
		odds, whose := math.Exp(v.Standings[named].Shift.Value), s.census.series[named]
		var levels []uint8
		if named != verdict.Everyone {
			levels = column(found, func(p *predictions.Period) []uint8 { return p.Level[whose.column] })
		}
		for i, p := range rows.Risk {
			if levels == nil || int(levels[i]) == whose.level {
				rows.Risk[i] = p * odds / (1 - p + p*odds)
			}
		}
	}
	return stats.Rank(rows)
}

type change struct{ AlertsChanged, MissedChanged int }

func changes(corrected, asIs stats.Sample, threshold float64) (change, error) {
	with, err := stats.Alert(corrected, threshold)
	if err != nil {
		return change{}, err
	}
	without, err := stats.Alert(asIs, threshold)
	if err != nil {
		return change{}, err
	}
	distance := func(a, b int) int { return max(a-b, b-a) }
	return change{distance(stats.Alerted(with), stats.Alerted(without)), distance(stats.Missed(with), stats.Missed(without))}, nil
}
