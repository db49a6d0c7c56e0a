// Package audit judges anyone's risk model from a file of its predictions. It
// records the verdict that package verdict reaches from the rows, and evaluates
// each period, and each group in each period, as the studies' cycles are.
//
// The report is meant to be passed around, so every number goes through the one
// rule of rounding.go on its way to the ledger. The package knows nothing of pages.
package audit

import (
	"fmt"
	"io"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/trace"
)

// Name marks a ledger as that of an audit.
const Name = "audit"

// Keys of the verdict, for callers that print it or act on it.
const (
	VerdictKey = "verdict.text"  // in plain words, on a few lines
	DriftKey   = "verdict.drift" // whether the verdict asks for action
)

// An audit holds what its parts share.
type audit struct {
	root trace.Scope // screened, as is every scope made from it
	parameters
	unrounded trace.Node[basis] // screens the values that rest on no particular rows
	risks     trace.Format      // for risks given as examples
	census    trace.Node[census]
	verdict   trace.Node[verdict.Verdict]
}

// Run audits the file that the options name, or stdin if that name is "-". The
// code must hold this package's source, and that of the packages it uses.
func Run(o Options, stdin io.Reader, code trace.Code) (*trace.Ledger, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	table, err := predictions.Read(o.Options, stdin)
	if err != nil {
		return nil, err
	}
	if err := checkCells(table); err != nil {
		return nil, err
	}
	run := trace.Start(Name, code, nil)
	a := &audit{parameters: declareParameters(run.Root(), o, table), risks: exampleFormat(table)}
	a.unrounded = trace.Derive1(run.Root().Step("rounding", "The rule of rounding").Phrase("rounded, unless the report is exact").
		Define("Small counts are withheld, and every other value is rounded to a step that about ten rows could move it."), noRows, a.exact)
	a.root = trace.Screened(run.Root(), a.unrounded)
	if o.Exact {
		a.root.Notice("Exact values, for the analyst only: small counts and unrounded figures can identify patients. Do not pass this on.")
	}

	file := trace.Load(a.root.In("file").Step("predictions", "Predictions file").Phrase("the file of predictions"), identify, source{table, o}, a.reading...)
	a.census = trace.Try2(a.root.Step("cells", "Rows divided by period and group").Phrase("divided by period and group").
		Define("The usable rows of the file, counted in each period for everyone and for each level of each group."), takeCensus, file, a.exact)
	a.verdict = trace.Derive2(a.root.In("verdict").Step("search", "Search for drift").Phrase("searched for drift in every group and run of periods").
		Define("Outcomes in doubt are set aside. Changes of level and slope are then sought in every group and run of periods, and fitted together."),
		reach, a.census, a.criteria)
	if err := run.Err(); err != nil {
		return nil, err
	}
	a.describeInput(file)
	evaluate.GridPoints(a.root)
	a.evaluateCells()
	a.recordVerdict(a.recordStandings())

	ledger, err := run.Finish()
	if err != nil {
		return nil, err
	}
	return ledger, checkDeclared(ledger)
}

// maxCells bounds the report, which holds some forty values for each cell.
const maxCells = 10_000

func checkCells(table *predictions.Table) error {
	perPeriod := 1
	for _, g := range table.Groups {
		perPeriod += len(g.Levels)
	}
	if cells := perPeriod * len(table.Timeline); cells > maxCells {
		return fmt.Errorf("%d periods by %d groups make %d cells, more than the limit of %d; choose a longer --period or fewer --group columns",
			len(table.Timeline), perPeriod-1, cells, maxCells)
	}
	return nil
}

// reach gives the verdict on the exact rows.
func reach(c census, criteria verdict.Criteria) verdict.Verdict {
	data := verdict.Data{Periods: c.whole, Days: c.table.Days, Clusters: c.table.Clusters}
	for _, g := range c.table.Groups {
		data.Levels = append(data.Levels, len(g.Levels))
	}
	for _, span := range c.table.Timeline {
		data.Missing = append(data.Missing, append([]int{span.Missing}, slices.Concat(span.ByLevel...)...))
	}
	return verdict.Reach(data, criteria)
}

// term declares a value with a definition of its own.
func term(name, label, definition string) trace.Metric {
	return trace.Metric{Name: name, Label: label, Definition: definition}
}

// counted declares a whole number.
func counted(name, label, definition string) trace.Metric {
	return trace.Metric{Name: name, Label: label, Definition: definition, Format: trace.Fixed(0)}
}

// fields declares a result that is recorded field by field.
func fields(phrase string, of ...trace.Metric) trace.Metric {
	return trace.Metric{Phrase: phrase, Fields: of}
}

// at returns the scope of values that rest on no particular rows.
func (a *audit) at(scope trace.Scope) trace.Scope { return trace.Screened(scope, a.unrounded) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
