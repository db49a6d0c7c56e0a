package audit

import (
	"math"
	"sort"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// A source is a file's table, with the options by which it was read.
type source struct {
	*predictions.Table
	options Options
}

// identify gives the ledger the file's checksum, and neither its name nor its
// size. A checksum confirms a guess, so it is withheld where the outcomes could
// be guessed by trying every way to arrange them.
func identify(s source) (*predictions.Table, trace.File, error) {
	const enoughBits = 128
	o, rows, events := s.options, 0, 0
	for _, p := range s.Periods {
		rows += len(p.Event)
		for _, event := range p.Event {
			events += bit(event)
		}
	}
	file := trace.File{SHA256: s.SHA256}
	for _, name := range append([]string{o.Risk, o.Outcome, o.Time, o.Weight, o.ID, o.Strata, o.Versus, s.Settled.Cluster}, groupColumns(s.Table)...) {
		if name != "" {
			file.Columns = append(file.Columns, name)
		}
	}
	logFactorial := func(n int) float64 { x, _ := math.Lgamma(float64(n + 1)); return x }
	if arrangements := logFactorial(rows) - logFactorial(events) - logFactorial(rows-events); arrangements < enoughBits*math.Ln2 && !o.Exact {
		file.SHA256, file.Note = "", "The checksum is withheld: so small a file could be worked out from it."
	}
	return s.Table, file, nil
}

// describeInput records what was read, and what became of every row.
func (a *audit) describeInput(file trace.Node[*predictions.Table]) {
	in := a.at(a.root.In("input"))
	for _, name := range []string{"risk", "outcome", "time", "weight", "id", "positive", "cluster", "strata", "versus"} {
		option, label := a.root.Recorded("param."+name), a.root.Label("param."+name)
		trace.Derive1(in.Of(term(name, label, "The option --"+name+", as the report quotes it.")), quoted, option)
	}
	trace.Derive1(in.Of(outlineMetric), outline, a.census)
	trace.Constant(in.Of(term("has.threshold", "There is a threshold", "Whether --threshold names a risk at which the model alerts.")), a.alerts)
	trace.Derive1(in.Of(term("has.id", "Patients count once a period", "Whether --id names a column of patients.")), isGiven, a.root.Recorded("param.id"))
	trace.Derive1(in.Of(term("has.window", "Recent rows are left out", "Whether --window says how long an outcome takes.")), isGiven, a.root.Recorded("param.window"))
	trace.Derive1(in.Of(term("has.positive", "The event is named", "Whether the report may say which outcome is an event.")), isGiven, a.root.Recorded("param.positive"))

	rows := a.at(a.root.In("rows"))
	judged := trace.Derive2(rows.Step("trusted", "Rows whose outcomes are trusted").Phrase("those whose outcomes are trusted").
		Define("The usable rows, less any whose outcomes the verdict doubts."), trusted, a.census, a.verdict)
	trace.Derive2(trace.Screened(rows, judged).Of(accountMetric), account, file, judged)
	excluded := trace.Derive1(rows.Of(counted("excluded", "Rows left out", "The rows to which this is the first reason that applies.")).Phrase("counted by reason"), countExcluded, file)
	a.root.Dimension("reason", "Reason", trace.Levels(excluded))
	clipped := counted("clipped", "Risks at zero or one", "The risks that are too near zero or one to have log odds.")
	clipped.Fields = []trace.Metric{term("any", "whether there are any", "Whether some risk is too near zero or one to have log odds.")}
	trace.Derive1(rows.Of(clipped).Phrase("extreme risks counted"), countClipped, file)
	clip := term("clip", "Clip", "The distance from zero and one at which a risk is held for its log odds.")
	clip.Format.Style = trace.StyleScientific
	trace.Constant(rows.Of(clip), stats.Clip)
	trace.Constant(rows.Of(term("small", "What stands for a small count", "The text that is shown for any count too small to give, zero included.")), smallCount)
}

func quoted(option trace.Value) trace.Value { return option }

func isGiven(option trace.Value) bool { return option != trace.Text("none") }

type tableOutline struct {
	Format, Unit, First, Last, Groups, Kind, People string
	Periods                                         int
	Trend, Grouped                                  bool
	Has                                             struct{ Time, Weight, Cluster, FoundCluster, Strata, Versus bool }
}

var outlineMetric = fields("described",
	term("format", "Format of the file", "The kind of file that was read, told from its content."),
	term("unit", "Length of a period", "Month, quarter or year; or label, where each label is a period."),
	term("periods", "Number of periods", "The periods that have rows."),
	term("first", "First period", "The earliest period that has rows."),
	term("last", "Last period", "The latest period that has rows."),
	term("trend", "There are several periods", "Whether the rows fall into more than one period."),
	term("grouped", "Rows are grouped", "Whether any column divides the rows into groups."),
	term("groups", "Group columns", "The columns whose levels are audited apart."),
	term("kind", "Kind of report", "An audit over time if there are several periods, and otherwise an external validation."),
	term("people", "What a row stands for", "Patients; or records, where one patient may have several."),
	trace.Metric{Name: "has", Fields: []trace.Metric{
		term("time", "Rows are dated", "Whether a column puts the rows in periods."),
		term("weight", "Rows are weighted", "Whether a column gives sampling weights."),
		term("cluster", "Rows are clustered", "Whether some rows share a cluster, which widens every interval."),
		term("found-cluster", "The clusters were found unasked", "Whether a column was taken for clusters because it plainly identifies patients, and repeats."),
		term("strata", "Rows are in strata", "Whether a column gives a survey's strata."),
		term("versus", "There is a second model", "Whether a column gives a second model's risks."),
	}})

func outline(c census) tableOutline {
	t, columns := c.table, groupColumns(c.table)
	o := tableOutline{
		Format: t.Format, Unit: t.Unit, First: c.names[0].Label, Last: c.names[len(c.names)-1].Label, Groups: strings.Join(columns, ", "),
		Kind: "An external validation", People: "patients", Periods: len(c.names), Trend: len(c.names) > 1, Grouped: columns != nil,
	}
	if o.Trend {
		o.Kind = "An audit"
	}
	if c.clustersArePatients() {
		o.People = "records"
	}
	o.Has.Time, o.Has.Weight, o.Has.Versus = t.Unit != "", t.Periods[0].Weight != nil, t.Periods[0].Versus != nil
	o.Has.Cluster, o.Has.FoundCluster, o.Has.Strata = t.Clusters > 0, t.Clusters > 0 && t.Settled.ClusterFound, t.Strata > 0
	return o
}

func trusted(c census, v verdict.Verdict) basis {
	all := c.selection(verdict.Everyone, verdict.Window{To: len(c.periods)}).basis
	if all.rows = v.Rows; c.exact {
		all.events = v.Events
	}
	return all
}

type rowAccount struct {
	Read, Kept, SetAside, Judged, LeftOut                  int
	JudgedEvents                                           trace.Value
	AllKept, AllJudged, AnySetAside, AnyJudged, AnyMissing bool
}

var accountMetric = fields("counted",
	counted("read", "Rows read", "The rows of the file that are not empty."),
	counted("kept", "Rows used", "The rows that have all that the audit needs."),
	counted("set-aside", "Rows set aside", "The usable rows from which the verdict learns nothing, because their outcomes are in doubt."),
	counted("judged", "Rows judged", "The rows on which the verdict rests."),
	counted("judged-events", "Events judged", "The events among the rows on which the verdict rests."),
	counted("left-out", "Rows not judged", "The rows read, less the rows judged."),
	term("all-kept", "Every row is used", "Whether no row lacks anything that the audit needs."),
	term("all-judged", "Every row is judged", "Whether the verdict rests on every row read."),
	term("any-set-aside", "Some rows are set aside", "Whether the verdict doubts the outcomes of some usable rows."),
	term("any-missing", "Some outcomes are missing", "Whether any row has a risk but no outcome."),
	term("any-judged", "Some rows are judged", "Whether any rows are left once those in doubt are set aside."))

func usable(table *predictions.Table) (rows int) {
	for _, p := range table.Periods {
		rows += len(p.Risk)
	}
	return rows
}

func account(table *predictions.Table, judged basis) rowAccount {
	kept := usable(table)
	a := rowAccount{
		Read: table.Rows, Kept: kept, SetAside: kept - judged.rows, Judged: judged.rows, JudgedEvents: trace.Number(float64(judged.events)), LeftOut: table.Rows - judged.rows,
		AllKept: kept == table.Rows, AllJudged: judged.rows == table.Rows, AnySetAside: kept > judged.rows, AnyJudged: judged.rows > 0,
		AnyMissing: table.Excluded[predictions.NoOutcome] > 0,
	}
	if a.AnySetAside && !judged.exact {
		a.JudgedEvents = trace.Undefined("withheld, since the rows judged may differ by only a few from those of another count")
	}
	return a
}

func countExcluded(table *predictions.Table) (counts []trace.Part[int]) {
	for i, n := range table.Excluded {
		if why := predictions.Reason(i); n > 0 {
			counts = append(counts, trace.Part[int]{Level: trace.Level{Key: why.Key(), Label: why.String()}, Value: n})
		}
	}
	return counts
}

type clipped struct {
	Value int
	Any   bool
}

func countClipped(table *predictions.Table) clipped {
	n := 0
	for _, p := range table.Periods {
		n += sort.SearchFloat64s(p.Risk, stats.Clip)
		n += len(p.Risk) - sort.Search(len(p.Risk), func(i int) bool { return p.Risk[i] > 1-stats.Clip })
	}
	return clipped{n, n > 0}
}
