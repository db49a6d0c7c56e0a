package audit

import (
	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// advised spells advice out as the booleans on which a page chooses its words.
type advised struct {
	Advice                                string
	Drift, Keep, Intercept, Slope, Unsure bool
}

func advise(advice string) advised {
	return advised{
		Advice: advice, Drift: advice == updateIntercept || advice == investigateSlope,
		Keep: advice == keep, Intercept: advice == updateIntercept, Slope: advice == investigateSlope, Unsure: advice == tooLittleData,
	}
}

var adviceFields = []trace.Metric{
	{Name: "advice", Label: "Advice"},
	{Name: "drift", Label: "A flag stands"},
	{Name: "keep", Label: "The intervals exclude a material error"},
	{Name: "intercept", Label: "The intercept needs updating"},
	{Name: "slope", Label: "The slope needs investigating"},
	{Name: "unsure", Label: "There is too little data to say"},
}

type standingReport struct {
	advised
	When                        string
	Since, Window               trace.Value
	Flags, HiddenFlags          int
	Measured, Hidden, Shortfall bool
	Evaluated, Charted, Gone    bool
	Approximate, AnyApproximate bool
	LeftFlagged, Understates    bool
}

var standingMetric = trace.Metric{Fields: append([]trace.Metric{
	{Name: "when", Label: "The time that the advice concerns"},
	{Name: "since", Label: "First flagged period of the present drift"},
	{Name: "window", Label: "Periods on which the advice rests"},
	{Name: "flags", Label: "Flagged periods"},
	{Name: "hidden-flags", Label: "Flagged periods whose total is not flagged"},
	{Name: "hidden", Label: "Flagged in a period whose total is not"},
	{Name: "measured", Label: "There are current estimates"},
	{Name: "shortfall", Label: "A latest period has too few of an outcome that the model expected"},
	{Name: "evaluated", Label: "Some period, however old, is large enough to evaluate"},
	{Name: "charted", Label: "Several periods are large enough to evaluate"},
	{Name: "approximate", Label: "The current estimates are approximate, to protect a small count"},
	{Name: "any-approximate", Label: "Some period's estimates are approximate, to protect a small count"},
	{Name: "left-flagged", Label: "A flag stood when the rows stopped"},
	{Name: "understates", Label: "There are more events than predicted"},
	{Name: "gone", Label: "There are no rows in the latest period"},
}, adviceFields...)}

// report gives a standing's advice, and the periods that it rests on. A flag
// stands until later periods, alone or pooled, exclude a material error.
func report(s standing) standingReport {
	r := standingReport{
		advised: advise(s.advice), Since: trace.Undefined("no flag stands"), Window: trace.Undefined(string(errUnmeasured)),
		Flags: s.flags, HiddenFlags: s.hidden, Hidden: s.hidden > 0, Shortfall: s.shortfall,
		Evaluated: s.evaluated > 0, Charted: s.evaluated > 1, Gone: s.advice == noLongerSeen,
		Approximate: s.approximate, AnyApproximate: s.approximated > 0, LeftFlagged: s.leftFlagged,
	}
	if r.Measured = len(s.measured) > 0; r.Measured {
		r.Window, r.Understates = trace.Text(s.to), s.measured[0].Value.shift.Value > 0
		if s.from != s.to {
			r.Window = trace.Text(s.from + " to " + s.to)
		}
		r.When = "in " + r.Window.String()
	}
	if s.drifts() {
		r.Since, r.When = trace.Text(s.since), "since "+s.since
	}
	if s.to == undated.Label {
		r.When = "across the whole file"
	}
	return r
}

const errUnmeasured stats.Undefined = "no current period is large enough to evaluate"

type currentEstimates struct{ Shift, OE, Slope, ECE stats.Estimate }

var currentMetric = trace.Metric{Name: "now", Format: trace.Fixed(2), Fields: []trace.Metric{
	{Name: "shift", Label: "Shift to add to the log odds", Fields: evaluate.Limits},
	{Name: "oe", Label: "Observed over expected now", Fields: evaluate.Limits},
	{Name: "slope", Label: "Calibration slope now", Fields: evaluate.Limits},
	{Name: "ece", Label: "ECE now", Format: trace.Fixed(3), Fields: evaluate.Limits[1:]},
}}

// current gives the estimates of the periods on which the advice rests,
// averaged by their rows.
func current(s standing) (currentEstimates, error) {
	if len(s.measured) == 0 {
		return currentEstimates{}, errUnmeasured
	}
	e := s.measured[0].Value
	return currentEstimates{e.shift, e.ratio, e.slope, e.ece}, nil
}
