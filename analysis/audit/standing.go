package audit

import (
	"math"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// A standing is what the verdict says of one series.
type standing struct {
	verdict.Standing
	census   census
	series   int
	lead     bool // the first page is about it
	detailed bool // its page has every figure and table
	listed   bool // the verdict lists it as too small to vouch for
}

// standings lists everyone, then the groups that the verdict names, then the rest.
func standings(v verdict.Verdict, c census) (all []trace.Part[standing]) {
	order := append([]int{verdict.Everyone}, v.Named...)
	for series := range c.series {
		order = append(order, series)
	}
	taken, few := make([]bool, len(c.series)), overviewOf(v).Unjudged <= mostListed
	for _, series := range order {
		if rank := slices.Index(v.Named, series); !taken[series] {
			detailed := series == verdict.Everyone || !c.long() || rank >= 0 && rank < mostNamed
			s := standing{v.Standings[series], c, series, rank == 0 || v.Named == nil && series == verdict.Everyone, detailed, few && v.Standings[series].Advice == verdict.TooLittleData}
			all = append(all, trace.Part[standing]{Level: c.series[series].Level, Value: s})
			taken[series] = true
		}
	}
	return all
}

// recordStandings records each series' advice, and measures the rows on which that rests.
func (a *audit) recordStandings() trace.Node[[]trace.Part[standing]] {
	all := trace.Derive2(a.root.In("standing").Step("all", "Where each group stands").Phrase("read for this group").
		Define("What the verdict says of everyone and of each group, and the periods on which that rests."), standings, a.verdict, a.census)
	a.root.Dimension("series", "Who", trace.Levels(all))
	a.root.Dimension("series.groups", "Group", trace.Levels(all)[1:])
	trace.Fan(all, func(_ int, who trace.Level, s trace.Node[standing]) {
		scope := a.at(a.root.In("standing").At(who))
		recordAdvice(scope, trace.Derive1(scope.Of(adviceMetric).Phrase("advice"), adviceOf, s))
		trace.Derive1(scope.Of(circumstancesMetric), circumstancesOf, s)

		window := trace.Derive1(scope.Step("now.selection", "Periods on which the advice rests").Phrase("in the periods on which the advice rests").
			Define("This group's part of the latest periods that stand for now."), current, s)
		now := trace.Screened(scope.At(trace.Level{Key: "now", Label: "now"}), window)
		rows := ifShowable(now, a.countRows(now, window), window)
		evaluate.PrevalenceInterval(now, rows)
		m := a.measure(now, window, rows)
		trace.Try3(now.Of(shiftMetric), advisedShift, s, window, ifDefined(m.shift))
		a.recordCurves(who, scope, window, rows, m.smooth)
		a.recordTrend(who, scope, s)
		trace.Derive3(scope.Of(figuresMetric), figuresOf, scope.Bool("curved"), scope.Bool("charted"), scope.Bool("tainted"))

		trace.When(scope.Bool("intercept"), func() {
			a.illustrate(trace.Screened(now.In("example"), window), window, m.shift)
			a.recordCosts(scope, s, window, rows)
		})
		trace.When(scope.Bool("outcomes"), func() {
			doubted := trace.Derive1(scope.Step("doubted.selection", "Periods whose outcomes are in doubt").Phrase("in the periods in doubt").
				Define("This group's part of the periods whose outcomes the verdict does not trust."), inDoubt, s)
			a.countRows(trace.Screened(scope.At(trace.Level{Key: "doubted", Label: "in doubt"}), doubted), doubted)
		})
		trace.When(scope.Bool("ranking"), func() {
			earlier := trace.Derive1(scope.Step("before.selection", "Periods before the fall").Phrase("in the periods before the fall").
				Define("This group's part of all the periods before its ranking fell."), before, s)
			then := trace.Screened(scope.At(trace.Level{Key: "before", Label: "before the fall"}), earlier)
			trace.Try1(then.Of(evaluate.AUC), stats.AUC, a.countRows(then, earlier))
		})
		if a.versus && who == everyone {
			a.compare(now.In("versus"), window)
		}
	})
	return all
}

func current(s standing) selection { return s.census.selection(s.series, s.Window) }

func inDoubt(s standing) selection { return s.census.selection(s.series, s.Doubted) }

func before(s standing) selection { return s.census.selection(s.series, verdict.Window{To: s.Since}) }

func adviceOf(s standing) string { return string(s.Advice) }

var adviceMetric = term("advice", "Advice", "What to do, from the rows of every group and period judged together.")

// kinds are the booleans by which a page chooses its words.
var kinds = []struct {
	name   string
	advice verdict.Advice
	when   string
}{
	{"keep", verdict.Keep, "the intervals of the latest periods rule out an error that matters, and nothing speaks against them"},
	{"intercept", verdict.UpdateIntercept, "the level of the risks is off, both beyond chance and by enough to matter"},
	{"slope", verdict.InvestigateSlope, "the error differs between low and high risks, both beyond chance and by enough to matter"},
	{"ranking", verdict.InvestigateRanking, "the risks are not shown to be off, but the AUC has fallen beyond chance and by enough to matter"},
	{"outcomes", verdict.CheckOutcomes, "too many outcomes are missing, or the newest seem not to be in yet"},
	{"watch", verdict.Watch, "there are signs of an error that matters, short of proof"},
	{"unsure", verdict.TooLittleData, "there are too few events to show an error that matters or to rule one out"},
	{"covered", verdict.Covered, "over a tenth of the rows are among those of a group that the verdict names"},
	{"gone", verdict.NoLongerSeen, "the rows have stopped"},
}

// recordAdvice spells out which advice it is, and whether that asks for action.
func recordAdvice(scope trace.Scope, advice trace.Node[string]) {
	spelt := fields("compared with the kinds of advice", term("drift", "Action is needed", "Whether the advice is to update, to investigate or to check the outcomes."))
	spelt.Fields[0].Test = "the advice, “{advice}”, {is} one that asks for action"
	spelt.Fields = append(spelt.Fields, term("quiet", "Nothing is named", "Whether the advice is neither to act nor to watch."))
	for _, kind := range kinds {
		is := term(kind.name, "The advice is “"+string(kind.advice)+"”", "Whether "+kind.when+".")
		is.Test = "the advice {is} “" + string(kind.advice) + "”, which is given when " + kind.when
		spelt.Fields = append(spelt.Fields, is)
	}
	trace.Derive1(scope.Of(spelt), spellOut, advice)
}

type spelt struct{ Drift, Quiet, Keep, Intercept, Slope, Ranking, Outcomes, Watch, Unsure, Covered, Gone bool }

func spellOut(text string) spelt {
	advice := verdict.Advice(text)
	return spelt{
		Drift: advice.Acts(), Keep: advice == verdict.Keep, Intercept: advice == verdict.UpdateIntercept, Slope: advice == verdict.InvestigateSlope,
		Ranking: advice == verdict.InvestigateRanking, Outcomes: advice == verdict.CheckOutcomes, Watch: advice == verdict.Watch,
		Unsure: advice == verdict.TooLittleData, Covered: advice == verdict.Covered, Gone: advice == verdict.NoLongerSeen,
		Quiet: !advice.Acts() && advice != verdict.Watch,
	}
}

var shiftMetric = trace.Metric{Name: "shift", Label: "Shift to add to the log odds", Format: trace.Signed(2), Phrase: "shift fitted together with all others",
	Definition: "What to add to this group's log odds so that, with every other advised shift applied too, expected events equal those observed.",
	Fields: evaluate.LimitsOf("the shift",
		"the estimate ± 1.96 sandwich standard errors (Student's t for clustered rows), a tenth wider if the outcomes helped to choose the periods, and reaching further where the drift may still be growing")}

// advisedShift rests on every row. Where a few of those are not measured, it is a
// twin of the calibration-in-the-large of the rest, and takes that value.
func advisedShift(s standing, now selection, measured optional[stats.Estimate]) (verdict.Estimate, error) {
	if s.Advice != verdict.UpdateIntercept {
		return verdict.Estimate{}, stats.Undefined("no correction is advised")
	}
	if shift := s.Shift; now.altered && len(measured) > 0 && !s.Stacked {
		if twin := measured[0].Value.Value; math.Abs(twin-shift.Value) < 2*now.logOdds() {
			return verdict.Estimate{Value: twin, Lo: twin + (shift.Lo - shift.Value), Hi: twin + (shift.Hi - shift.Value)}, nil
		}
	}
	return s.Shift, nil
}
