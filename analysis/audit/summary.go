package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/trace"
)

// mostNamed is how many groups the verdict describes; it counts the rest.
const mostNamed = 4

// recordVerdict records the advice for the model, and the text for the terminal.
func (a *audit) recordVerdict(all trace.Node[[]trace.Part[standing]]) {
	scope := a.at(a.root.In("verdict"))
	advice := trace.Derive1(scope.Of(adviceMetric).Phrase("the most pressing advice"), overallAdvice, a.verdict)
	recordAdvice(scope, advice)
	trace.Derive1(scope.Of(overviewMetric), overviewOf, a.verdict)

	leading := trace.Derive2(scope.Step("leading", "Those whom the verdict describes").Phrase("those named first").
		Define("The first few of the groups that the verdict names, or else everyone."), leadingSeries, a.verdict, a.census)
	names := trace.Levels(leading)
	a.root.Dimension("series.named", "Who", trace.Levels(trace.Derive1(scope.Step("where", "Their names in a sentence").Phrase("named in a sentence").
		Define("The same groups, named as a sentence begins."), inSentences, leading)))
	a.root.Dimension("series.corrected", "Column", trace.Levels(trace.Derive1(scope.Step("corrected", "Those to correct").Phrase("those to correct").
		Define("Everyone or the groups whose advice is to update the intercept, each named by its column."), toCorrect, all)))
	a.root.Dimension("series.lead", "Who", names[:1])
	for _, who := range trace.Levels(all) { // each page sets its curve beside that of the group named first
		a.root.Dimension("beside."+who.Key, "Who", names[:bit(who != names[0] && names[0] != everyone)])
	}
	lines := make([]trace.Node[string], len(names))
	trace.Fan(leading, func(i int, who trace.Level, s trace.Node[standing]) {
		lines[i] = trace.Derive2(scope.At(who).Step("line", "Line for the terminal").Phrase("put in words").
			Define("One group's standing in a sentence, with its numbers as the ledger shows them."), describe, s, a.shown(who))
	})
	text := term("text", "Verdict", "The verdict in plain words, as the terminal prints it.")
	trace.Derive4(scope.Of(text).Phrase("put in words"), summarise, a.verdict, a.census, trace.All(lines...), a.quote(a.root.In("rows"), "judged", "judged-events", "left-out"))
}

func overallAdvice(v verdict.Verdict) string { return string(v.Advice) }

func leadingSeries(v verdict.Verdict, c census) (leading []trace.Part[standing]) {
	named := v.Named[:min(len(v.Named), mostNamed)]
	if len(named) == 0 {
		named = []int{verdict.Everyone}
	}
	for _, series := range named {
		leading = append(leading, trace.Part[standing]{Level: c.series[series].Level, Value: standing{Standing: v.Standings[series], census: c, series: series}})
	}
	return leading
}

func inSentences(leading []trace.Part[standing]) []trace.Part[standing] {
	named := slices.Clone(leading)
	for i, p := range named {
		named[i].Level.Label = p.Value.census.where(p.Value.series)
	}
	return named
}

func toCorrect(all []trace.Part[standing]) (corrected []trace.Part[standing]) {
	for _, p := range all {
		if p.Value.Advice == verdict.UpdateIntercept {
			p.Level.Label, _ = p.Value.census.columnAndLevel(p.Value.series)
			corrected = append(corrected, p)
		}
	}
	return corrected
}

type overview struct {
	Groups, Unjudged, Others    int
	Breakdown                   string
	Everyone, More, AnyUnjudged bool
	Corrects, Stacked           bool
}

var overviewMetric = fields("counted over the groups",
	counted("groups", "Groups", "The levels of all the group columns."),
	term("breakdown", "The groups by their advice", "How many groups have each kind of advice."),
	counted("unjudged", "Groups with too little data", "The groups with too few events to show an error that matters or to rule one out."),
	counted("others", "Further groups named", "The groups that the verdict names beyond those that it describes."),
	term("everyone", "The verdict concerns everyone", "Whether the advice for all rows together asks for action."),
	term("more", "More groups are named", "Whether the verdict names more groups than it describes."),
	term("any-unjudged", "Some group has too little data", "Whether there is a group that the verdict cannot vouch for."),
	term("corrects", "Some shift is advised", "Whether the advice for everyone, or for some group, is to update the intercept."),
	term("stacked", "Some rows take several shifts", "Whether any row belongs to more than one of the groups that are to be corrected."))

// mostListed is how many groups a sentence lists.
const mostListed = 15

func overviewOf(v verdict.Verdict) overview {
	o := overview{Groups: len(v.Standings) - 1, Everyone: v.Standings[verdict.Everyone].Advice.Acts(), Others: max(len(v.Named)-mostNamed, 0)}
	for series, s := range v.Standings {
		o.Corrects, o.Stacked = o.Corrects || s.Advice == verdict.UpdateIntercept, o.Stacked || s.Stacked
		if series != verdict.Everyone {
			o.Unjudged += bit(s.Advice == verdict.TooLittleData)
		}
	}
	o.More, o.AnyUnjudged, o.Breakdown = o.Others > 0, o.Unjudged > 0, breakdown(v.Standings[1:])
	return o
}

// breakdown accounts for every group, in words that follow "Of the 5 groups,".
func breakdown(groups []verdict.Standing) string {
	var clauses []string
	for _, kind := range []struct {
		advice    verdict.Advice // none for any that asks for action
		one, many string
	}{
		{"", "needs action", "need action"},
		{verdict.Watch, "is to be watched", "are to be watched"},
		{verdict.Keep, "passes", "pass"},
		{verdict.TooLittleData, "has too little data to tell", "have too little data to tell"},
		{verdict.NoLongerSeen, "has no recent patients", "have no recent patients"},
		{verdict.Covered, "is not judged apart, since it shares patients with those named", "are not judged apart, since they share patients with those named"},
	} {
		n := 0
		for _, s := range groups {
			n += bit(s.Advice == kind.advice || kind.advice == "" && s.Advice.Acts())
		}
		switch {
		case n == 1:
			clauses = append(clauses, "1 "+kind.one)
		case n > 1 && n == len(groups):
			clauses = append(clauses, "all "+kind.many)
		case n > 1:
			clauses = append(clauses, fmt.Sprint(n, " ", kind.many))
		}
	}
	if last := len(clauses) - 1; last > 0 {
		return strings.Join(clauses[:last], ", ") + " and " + clauses[last]
	}
	return strings.Join(clauses, "")
}

// quotes are values as the ledger shows them, by name. The terminal's text is
// made of these alone, so it can tell no more than the pages.
type quotes = []trace.Part[trace.Value]

func (a *audit) quote(scope trace.Scope, names ...string) trace.Node[quotes] {
	levels, values := make([]trace.Level, len(names)), make([]trace.Node[trace.Value], len(names))
	for i, name := range names {
		levels[i], values[i] = trace.Level{Key: name}, scope.Recorded(name)
	}
	return trace.Gather(levels, values)
}

func (a *audit) shown(who trace.Level) trace.Node[quotes] {
	scope := a.root.In("standing").At(who)
	names := strings.Fields(`needed now.events now.expected now.prevalence now.mean-risk now.auc now.oe now.oe.lo now.oe.hi now.slope now.slope.lo now.slope.hi now.shift now.shift.lo now.shift.hi`)
	trace.When(scope.Bool("outcomes"), func() { names = append(names, "doubted.n", "doubted.missing", "doubted.events", "doubted.expected") })
	trace.When(scope.Bool("ranking"), func() { names = append(names, "before.auc") })
	return a.quote(scope, names...)
}

// A quoter prints quoted values.
type quoter quotes

func (q quoter) value(name string) trace.Value {
	return q[slices.IndexFunc(q, func(p trace.Part[trace.Value]) bool { return p.Level.Key == name })].Value
}

func (q quoter) text(name string, format trace.Format) string { return format.Apply(q.value(name)) }

func (q quoter) count(name string) string {
	if text := q.text(name, trace.Fixed(0)); text != trace.Fixed(0).Apply(withheld) {
		return text
	}
	return "an undisclosed number of"
}

// estimate prints a value after some words, with its limits if it has them, or nothing if it is not shown.
func (q quoter) estimate(words, name string, format trace.Format) string {
	none := format.Apply(withheld)
	switch value, lo := q.text(name, format), q.text(name+".lo", format); {
	case value == none:
		return ""
	case lo == none:
		return words + value
	default:
		return fmt.Sprintf("%s%s (%s to %s)", words, value, lo, q.text(name+".hi", format))
	}
}

// describe puts one standing in a sentence or two.
func describe(s standing, shown quotes) string {
	c, q, r := s.census, quoter(shown), circumstancesOf(s)
	who, two := c.series[s.series].Label, trace.Fixed(2)
	if s.Advice.Acts() && s.Advice != verdict.CheckOutcomes && len(c.periods) > 1 {
		who += ", " + r.Onset
	}
	level := fmt.Sprintf("%s events where %s were expected %s", q.count("now.events"), q.count("now.expected"), r.When)
	if c.table.Periods[0].Weight != nil && r.Measured {
		level = fmt.Sprintf("weighted, %s had the outcome %s, where %s were expected to", q.text("now.prevalence", trace.Percent(1)), r.When, q.text("now.mean-risk", trace.Percent(1)))
	}
	if _, hidden := q.value("now.events").Reason(); hidden {
		level = "too few patients with the outcome, or without it, to give figures"
	}
	level += q.estimate("; observed/expected ", "now.oe", two)
	switch {
	case s.Advice == verdict.CheckOutcomes && r.Measured && !r.Tainted:
		return who + ": " + describeDoubt(r, q) + "\n  Before that: " + level + "."
	case s.Advice == verdict.CheckOutcomes:
		return who + ": " + describeDoubt(r, q)
	case s.Advice == verdict.UpdateIntercept:
		return fmt.Sprintf("%s: %s. Add %s to the log odds.", who, level, cmp.Or(q.estimate("", "now.shift", trace.Signed(2)), "the shift that --exact gives"))
	case s.Advice == verdict.InvestigateRanking:
		return fmt.Sprintf("%s: the AUC fell from %s to %s, though the risks are not shown to be off. A change of case mix can do this too.",
			who, q.text("before.auc", two), q.text("now.auc", two))
	case r.Bent:
		return fmt.Sprintf("%s: the calibration curve bends, and no shift or slope would mend it; %s.", who, level)
	case r.HasNeeded && s.Advice == verdict.TooLittleData:
		return fmt.Sprintf("%s: %s. About %s more events would settle it.", who, level, q.count("needed"))
	}
	return who + ": " + level + q.estimate(", slope ", "now.slope", two) + "."
}

func describeDoubt(r circumstances, q quoter) string {
	const remedy = " If they are still to come, leave out recent rows with --window DAYS"
	counts := fmt.Sprintf("%s events where %s were expected %s", q.count("doubted.events"), q.count("doubted.expected"), r.DoubtedWhen)
	if r.HasDays {
		counts = fmt.Sprintf("events fall short at the end of the file, over as many as %s days", r.Days)
	}
	switch {
	case r.Missing:
		return fmt.Sprintf("%s rows have no outcome %s, against %s that have one. No correction is drawn from them.%s.",
			q.count("doubted.missing"), r.DoubtedWhen, q.count("doubted.n"), remedy)
	case r.Scarce && q.value("doubted.events") == withheld: // it is not the events that are lacking, or it may not be said
		return fmt.Sprintf("nearly all of %s rows have the same outcome %s. Check how it is recorded; no correction is drawn from them.", q.count("doubted.n"), r.DoubtedWhen)
	case r.Late:
		return fmt.Sprintf("%s. The newest outcomes may be incomplete, so no correction is drawn from them.%s; if all are in, say --window 0.", counts, remedy)
	}
	return counts + ". The outcomes may be incomplete, so no correction is drawn from them." + remedy + "."
}

func summarise(v verdict.Verdict, c census, described []string, rows quotes) string {
	lines, o, q := append([]string{"Verdict: " + string(v.Advice) + "."}, described...), overviewOf(v), quoter(rows)
	if o.More {
		lines = append(lines, fmt.Sprintf("The report names %d more.", o.Others))
	}
	if o.Stacked {
		lines = append(lines, "A row that belongs to several of these takes the sum of their shifts.")
	}
	var unjudged []string
	for series, s := range v.Standings {
		switch who := c.series[series].Label; {
		case !s.Past.Empty() && s.Advice == verdict.NoLongerSeen:
			lines = append(lines, who+": the risks were "+direction(s.PastUnderstated)+" "+c.during(s.Past)+", and its rows have stopped; check whether they are only late.")
		case !s.Past.Empty():
			lines = append(lines, who+": the risks were "+direction(s.PastUnderstated)+" "+c.during(s.Past)+"; that has ended, and needs no correction now.")
		case s.Advice == verdict.TooLittleData && series != verdict.Everyone:
			unjudged = append(unjudged, who)
		}
	}
	if o.AnyUnjudged && o.Unjudged <= mostListed {
		lines = append(lines, "Too little data to vouch for: "+strings.Join(unjudged, "; ")+".")
	} else if o.AnyUnjudged {
		lines = append(lines, fmt.Sprintf("Too little data to vouch for %d of the %d groups.", o.Unjudged, o.Groups))
	}
	judged := "Judged on " + q.count("judged") + " rows"
	if _, hidden := q.value("judged-events").Reason(); !hidden {
		judged += " with " + q.count("judged-events") + " events"
	}
	if v.Rows == c.table.Rows {
		lines = append(lines, judged+".")
	} else if v.Rows > 0 {
		lines = append(lines, fmt.Sprintf("%s; %s rows were left out.", judged, q.count("left-out")))
	}
	if c.table.Clusters > 0 && c.table.Settled.ClusterFound {
		lines = append(lines, fmt.Sprintf("Errors are clustered by %q, which looks like a patient identifier; --cluster none declines.", c.table.Settled.Cluster))
	}
	if c.exact {
		lines = append(lines, "Values are exact: do not pass this report on.")
	} else {
		lines = append(lines, "Values are rounded to protect patients; --exact gives them in full.")
	}
	return strings.Join(lines, "\n  ")
}
