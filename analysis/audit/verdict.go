package audit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// reachVerdict finds where each series stands, and what that means for the model.
func (a *audit) reachVerdict() {
	levels, standings := make([]trace.Level, len(a.series)), make([]trace.Node[standing], len(a.series))
	trace.Each(a.series, func(i int, s series) {
		scope := a.root.In("standing").At(s.Level)
		now := trace.Derive3(scope.Step("reading", "Periods read from the latest backwards"), stand, s.history, a.series[0].history, a.criteria)
		trace.Derive1(scope.Of(standingMetric), report, now)
		trace.Try1(trace.Screened(scope, now).Of(currentMetric), current, now)
		levels[i], standings[i] = s.Level, now
	})
	all, verdict := trace.Gather(levels, standings), a.root.In("verdict")
	concerned := trace.Derive1(verdict.Step("concerned", "Those whom the verdict concerns"), findConcerned, all)
	trace.Derive2(verdict.Of(verdictMetric), decide, all, concerned)
	named := trace.Levels(concerned)
	named = named[:min(len(named), mostNamed)]
	a.root.Dimension("series.named", "Who", named)
	a.root.Dimension("series.charted", "Group", slices.DeleteFunc(named, func(l trace.Level) bool { return l == levels[0] }))
}

// mostNamed is how many groups a verdict names; it counts the rest.
const mostNamed = 4

// findConcerned says for whom the model has drifted, worst first. A column with
// both drifting and spared levels locates the drift, which the total and the
// other columns then only echo. Failing that, it is everyone's if the total
// drifts, and otherwise that of each drifting level. An old flag of the total
// concerns no one if the level that caused it has gone.
func findConcerned(all []trace.Part[standing]) []trace.Part[standing] {
	hasSpared := map[int]bool{}
	for _, s := range all[1:] {
		hasSpared[s.Value.column] = hasSpared[s.Value.column] || spared(s.Value, all[0].Value)
	}
	drifting := slices.DeleteFunc(slices.Clone(all), func(s trace.Part[standing]) bool { return !s.Value.drifts() })
	located := slices.DeleteFunc(slices.Clone(drifting), func(s trace.Part[standing]) bool { return !hasSpared[s.Value.column] })
	departed := func(s trace.Part[standing]) bool { return s.Value.leftFlagged && hasSpared[s.Value.column] }
	switch {
	case len(located) > 0 && all[0].Value.drifts():
		drifting = located
	case len(drifting) == 1 && !all[0].Value.flaggedNow && all[0].Value.drifts() && slices.ContainsFunc(all, departed):
		return nil
	case all[0].Value.drifts():
		return all[:1]
	}
	slices.SortStableFunc(drifting, func(a, b trace.Part[standing]) int {
		return slices.Compare(severity(b.Value), severity(a.Value))
	})
	return drifting
}

// spared reports whether a level is sound, or at least would clearly be harmed
// by the total's shift. The margin is wide because there may be many levels.
func spared(level, total standing) bool {
	const margin = 3.5 // standard errors
	if level.advice != tooLittleData || total.advice != updateIntercept || len(level.measured) == 0 {
		return level.advice == keep
	}
	own := level.measured[0].Value.shift
	gap := math.Abs(own.Value - total.measured[0].Value.shift.Value)
	return gap > margin*own.SE && gap > math.Abs(own.Value)
}

// severity ranks a wrong slope above a wrong level, and then by the shift needed.
func severity(s standing) []float64 {
	shift := s.measured[0].Value.shift.Value
	return []float64{float64(bit(s.advice == investigateSlope)), max(shift, -shift)}
}

type verdict struct {
	advised
	Text                              string
	Echoed, Several                   bool
	Everyone, More                    bool
	Others, Flags                     int
	Groups, Drifting, Sound, Unjudged int
	AnyUnjudged, AnyHidden, PastFlags bool
}

var verdictMetric = trace.Metric{Fields: append([]trace.Metric{
	{Name: "text", Label: "Verdict"},
	{Name: "everyone", Label: "The drift concerns everyone"},
	{Name: "echoed", Label: "The total drifts only through some of its groups"},
	{Name: "several", Label: "The verdict concerns several groups"},
	{Name: "more", Label: "More groups are concerned than the verdict names"},
	{Name: "others", Label: "Groups concerned but not named"},
	{Name: "flags", Label: "Flagged cells"},
	{Name: "past-flags", Label: "There were flags, and none stands"},
	{Name: "groups", Label: "Groups"},
	{Name: "drifting", Label: "Groups in which a flag stands"},
	{Name: "sound", Label: "Groups in which a material error is excluded"},
	{Name: "unjudged", Label: "Groups with too little data"},
	{Name: "any-unjudged", Label: "Some group has too little data"},
	{Name: "any-hidden", Label: "Some group is flagged in a period whose total is not"},
}, adviceFields...)}

// decide gives the advice for the worst drift, if a flag stands anywhere.
// Otherwise the model is kept only if the total's intervals exclude a material
// error, and no one's latest outcomes fall far short of those predicted.
func decide(all, concerned []trace.Part[standing]) verdict {
	leading := all[0]
	if len(concerned) > 0 {
		leading = concerned[0]
	} else if i := slices.IndexFunc(all, func(s trace.Part[standing]) bool { return s.Value.shortfall }); i >= 0 {
		leading = all[i]
	}
	if len(concerned) == 0 && leading.Value.drifts() {
		leading.Value.advice = tooLittleData
	}
	v := verdict{advised: advise(leading.Value.advice), Groups: len(all) - 1, Flags: all[0].Value.flags}
	v.Everyone = v.Drift && leading.Value.column == everyone
	v.Echoed, v.Several = all[0].Value.drifts() && v.Drift && !v.Everyone, len(concerned) > 1
	v.Others = max(0, len(concerned)-mostNamed)
	for _, s := range all[1:] {
		v.Flags += s.Value.flags
		v.Drifting += bit(s.Value.drifts())
		v.Sound += bit(s.Value.advice == keep)
		v.Unjudged += bit(s.Value.advice == tooLittleData)
		v.AnyHidden = v.AnyHidden || s.Value.hidden > 0
	}
	v.More, v.AnyUnjudged, v.PastFlags = v.Others > 0, v.Unjudged > 0, v.Flags > 0 && !v.Drift

	lines := []string{"Verdict: " + v.Advice + "."}
	if !v.Drift {
		lines = append(lines, describe(leading))
	}
	for _, s := range concerned[:len(concerned)-v.Others] {
		lines = append(lines, describe(s))
	}
	if v.More {
		lines = append(lines, fmt.Sprintf("The report lists %d more.", v.Others))
	}
	for _, s := range all[1:] {
		if s.Value.leftFlagged {
			lines = append(lines, s.Level.Label+": a flag stood when its rows stopped; check whether they are only late.")
		}
	}
	if v.AnyUnjudged && !v.Unsure {
		lines = append(lines, fmt.Sprintf("Groups with too little data: %d of %d.", v.Unjudged, v.Groups))
	}
	v.Text = strings.Join(lines, "\n  ")
	return v
}

// describe puts one standing on a line for the terminal.
func describe(part trace.Part[standing]) string {
	s, who := part.Value, part.Level.Label
	if s.shortfall && !s.drifts() {
		return who + ": the latest rows have far fewer of one outcome than predicted; check that their outcomes are complete."
	}
	if len(s.measured) == 0 {
		return who + ": " + errUnmeasured.Reason() + "."
	}
	e := s.measured[0].Value
	figures := "observed/expected " + withLimits(e.ratio, trace.Fixed(2)) + ", slope " + withLimits(e.slope, trace.Fixed(2))
	if !s.drifts() && !s.approximate {
		figures += ", ECE at most " + trace.Fixed(3).Apply(trace.Number(e.ece.Hi))
	}
	if s.advice == updateIntercept {
		figures = "add " + withLimits(e.shift, trace.Signed(2)) + " to the log odds; " + figures
	}
	if s.approximate {
		figures += "; approximate, to protect a small count"
	}
	return who + ", " + report(s).When + ": " + figures + "."
}

func withLimits(e stats.Estimate, format trace.Format) string {
	show := func(x float64) string { return format.Apply(trace.Number(x)) }
	if _, defined := trace.Number(e.Value).Number(); !defined {
		return "undefined"
	}
	return show(e.Value) + " (" + show(e.Lo) + " to " + show(e.Hi) + ")"
}
