package evaluate

import "github.com/driftpress/driftpress/analysis/trace"

// Limits are the fields of a 95% interval.
var Limits = []trace.Metric{
	{Name: "lo", Label: "lower 95% limit"},
	{Name: "hi", Label: "upper 95% limit"},
}

// With returns the metric with the given fields beneath it.
func With(metric trace.Metric, fields ...trace.Metric) trace.Metric {
	metric.Fields = fields
	return metric
}

// The metrics that an analysis may also compute in a way of its own.
var (
	Size = trace.Metric{Name: "n", Label: "Number of people", Format: trace.Fixed(0),
		Definition: "The number of people analysed."}
	Events = trace.Metric{Name: "events", Label: "Events", Format: trace.Fixed(0),
		Definition: "The number of people who had the outcome."}
	Prevalence = trace.Metric{Name: "prevalence", Label: "Prevalence", Format: trace.Percent(1),
		Definition: "The share of people who had the outcome."}
	AUC = trace.Metric{Name: "auc", Label: "AUC", Format: trace.Fixed(3),
		Definition: "The chance that a person with the outcome has a higher predicted risk than a person without it, ties counting half."}
	ECE = trace.Metric{Name: "ece", Label: "ECE", Format: trace.Fixed(3),
		Definition: "Expected calibration error: the gap between observed and predicted risk within equal-width bins of risk, averaged over people."}
	Shift = trace.Metric{Name: "citl", Label: "Calibration-in-the-large", Format: trace.Fixed(2), Fields: Limits,
		Definition: "What must be added to the model's log odds for predicted events to equal observed events; above zero, the model predicts too few."}
)

var (
	brier = trace.Metric{Name: "brier", Label: "Brier score", Format: trace.Fixed(4),
		Definition: "The mean squared difference between outcome and predicted risk."}
	line = trace.Metric{Fields: []trace.Metric{
		{Name: "intercept", Label: "Calibration intercept", Format: trace.Fixed(3), Fields: Limits,
			Definition: "The intercept of a logistic regression of the outcome on the log odds of predicted risk, fitted together with the slope."},
		{Name: "slope", Label: "Calibration slope", Format: trace.Fixed(3), Fields: Limits,
			Definition: "The slope of a logistic regression of the outcome on the log odds of predicted risk; below one, predictions are too extreme."},
	}}
	meanRisk = trace.Metric{Name: "mean-risk", Label: "Mean predicted risk", Format: trace.Percent(1),
		Definition: "The prevalence that the model expects."}
	observedOverExpected = trace.Metric{Name: "oe", Label: "Observed over expected", Format: trace.Fixed(2), Fields: Limits,
		Definition: "Observed events divided by the sum of predicted risks."}
	floor = trace.Metric{Name: "ece.floor", Label: "Noise floor of ECE", Format: trace.Fixed(3),
		Definition: "The ECE that chance alone gives a perfectly calibrated model on these people: its mean, or its 95th percentile, over simulated outcomes.",
		Fields:     []trace.Metric{{Name: "p95", Label: "95th percentile"}}}
	curve = trace.Metric{Label: "Calibration curve", Format: trace.Percent(1),
		Definition: "Observed against predicted risk, in groups of about equal size ordered by predicted risk.",
		Fields:     append([]trace.Metric{{Name: "predicted", Label: "mean predicted risk"}, {Name: "observed", Label: "observed risk"}}, Limits...)}
)

// The policies, each measured by its ECE on the test partition.
var (
	neverECE = trace.Metric{Name: "never", Label: "ECE, never recalibrating", Format: trace.Fixed(3),
		Definition: "ECE of the unchanged model on the test partition."}
	alwaysECE = trace.Metric{Name: "always", Label: "ECE, always recalibrating", Format: trace.Fixed(3),
		Definition: "ECE on the test partition after an isotonic correction fitted on the holdout."}
	ruleECE = trace.Metric{Name: "rule", Label: "ECE under the rule", Format: trace.Fixed(3),
		Definition: "ECE on the test partition when the isotonic correction is applied only if the holdout's ECE exceeds the noise by the margin."}
	updateECE = trace.Metric{Name: "intercept-update", Label: "ECE after an intercept update", Format: trace.Fixed(3),
		Definition: "ECE on the test partition after the holdout's calibration-in-the-large is added to the log odds."}
)

// PolicyMetrics measure the policies, in the order of [PolicyLevels].
var PolicyMetrics = []trace.Metric{neverECE, alwaysECE, ruleECE, updateECE}

// PolicyLevels name the policies in tables and figures.
var PolicyLevels = []trace.Level{
	{Key: neverECE.Name, Label: "Never"},
	{Key: alwaysECE.Name, Label: "Always"},
	{Key: ruleECE.Name, Label: "Rule"},
	{Key: updateECE.Name, Label: "Intercept update"},
}

var (
	holdoutECE = trace.Metric{Name: "holdout-ece", Label: "ECE on the holdout", Format: trace.Fixed(3),
		Definition: "ECE of the unchanged model on the holdout, which is all that the rule sees."}
	recalibrated = trace.Metric{Name: "recalibrated", Label: "The rule recalibrates",
		Definition: "Whether the holdout's ECE exceeds the noise of the correction by the margin."}
	noise = trace.Metric{Name: "noise", Label: "Noise of the isotonic correction", Format: trace.Fixed(3),
		Definition: "The mean ECE that an isotonic correction, fitted on one holdout, leaves in a model that was perfectly calibrated."}
)
