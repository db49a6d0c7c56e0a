package predictions

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
	"github.com/driftpress/driftpress/analysis/audit/predictions/people"
	"github.com/driftpress/driftpress/analysis/audit/predictions/tabular"
)

// Options say which file to read and what its columns mean. The tags describe
// them as command-line flags.
type Options struct {
	File        string   `arg:"" help:"Predictions: CSV or TSV (gzipped or not), xlsx, Parquet (a file or a folder) or SAS transport; - for standard input."`
	Risk        string   `required:"" placeholder:"COL" help:"Column of predicted risks."`
	Outcome     string   `required:"" placeholder:"COL" help:"Column of observed outcomes."`
	Time        string   `placeholder:"COL" help:"Column of dates, or of period labels."`
	Period      string   `placeholder:"UNIT" help:"Group dates by month, quarter or year (default: year for dates; each label is a period)."`
	PeriodOrder []string `placeholder:"LABEL" help:"The labels of the periods from earliest to latest, if they do not show their order."`
	Window      *int     `placeholder:"DAYS" help:"Days that an outcome takes to be known: leave out younger rows. 0 says that all are known."`
	AsOf        string   `placeholder:"DATE" help:"The day on which outcomes were collected (default: the file's last day)."`
	Group       []string `placeholder:"COL" help:"Columns whose levels are audited apart, such as race,sex; site:sex for their intersections."`
	Bands       []string `sep:"none" placeholder:"COL=CUTS" help:"Group by a numeric column cut into bands, such as age=45,65."`
	Weight      string   `placeholder:"COL" help:"Column of sampling weights."`
	ID          string   `placeholder:"COL" help:"Column of patient identifiers: keep each patient's earliest row in each period."`
	Cluster     string   `placeholder:"COL" help:"Column of clusters, such as patients, whose rows are not independent; or none (default: the patients, if a column plainly identifies them)."`
	Strata      string   `placeholder:"COL" help:"Column of a survey's strata."`
	Versus      string   `placeholder:"COL" help:"Column of a second model's risks, to compare on the same rows."`
	Positive    string   `placeholder:"VALUE" help:"The outcome that counts as an event, unless outcomes are 0/1, true/false or yes/no."`
	Scale       string   `placeholder:"SCALE" help:"percent, if bare risks run from 0 to 100."`
	DateOrder   string   `placeholder:"ORDER" help:"dmy, mdy or ymd, if the dates do not settle it."`
	DateOrigin  string   `placeholder:"DATE" help:"Day zero of dates stored as numbers, such as 1960-01-01 for SAS."`
	Sheet       string   `placeholder:"NAME" help:"Sheet of a workbook, or SAS data set, if several have the columns."`
	Encoding    string   `placeholder:"NAME" help:"Encoding of text that is not UTF-8, such as windows-1252."`
}

// A plan is a checked set of options.
type plan struct {
	Options
	percent      bool
	origin, asOf time.Time         // zero when unknown
	charset      encoding.Encoding // nil for UTF-8
	bands        []factor
	fewest       int // rows in a period
}

func newPlan(o Options) (*plan, error) {
	o.Period, o.Scale, o.DateOrder = cell.Fold(o.Period), cell.Fold(o.Scale), cell.Fold(o.DateOrder)
	p := &plan{Options: o, percent: o.Scale == "percent", fewest: MinNamed}
	if err := errors.Join(
		oneOf("--period", o.Period, "month", "quarter", "year"),
		oneOf("--scale", o.Scale, "proportion", "percent"),
		oneOf("--date-order", o.DateOrder, dates.Orders...),
		parseDay("--date-origin", o.DateOrigin, &p.origin),
		parseDay("--as-of", o.AsOf, &p.asOf),
		o.checkTogether(),
	); err != nil {
		return nil, err
	}
	for _, option := range o.Bands {
		name, cuts, err := parseBands(option)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(p.bands, func(f factor) bool { return cell.Fold(f.name) == cell.Fold(name) }) {
			return nil, fmt.Errorf("--bands cuts %q twice; give all its cuts at once", name)
		}
		p.bands = append(p.bands, factor{name: name, cuts: cuts})
	}
	if o.Encoding != "" {
		var err error
		if p.charset, err = charsetNamed(o.Encoding); err != nil {
			return nil, err
		}
	}
	return p, p.layOut(tabular.NewHeader(nil)).checkGroups(p)
}

// checkTogether refuses options that make no sense beside the others.
func (o Options) checkTogether() error {
	timed := cell.Fold(o.Time) != ""
	switch {
	case cell.Fold(o.Risk) == "" || cell.Fold(o.Outcome) == "":
		return errors.New("name the columns of risks and outcomes with --risk and --outcome")
	case cell.Fold(o.Risk) == cell.Fold(o.Outcome):
		return fmt.Errorf("--risk and --outcome both name %q; they must be different columns", o.Risk)
	case cell.Fold(o.Versus) == cell.Fold(o.Risk), cell.Fold(o.Versus) == cell.Fold(o.Outcome):
		return fmt.Errorf("--versus names %q, which is already in use; it needs a second model's risks", o.Versus)
	case o.window() < 0 || o.window() > maxWindow:
		return fmt.Errorf("--window must be from 0 to %d days", maxWindow)
	case !timed && o.Period != "":
		return errors.New("--period needs --time to name the column of dates")
	case !timed && len(o.PeriodOrder) > 0:
		return errors.New("--period-order needs --time to name the column of labels")
	case !timed && (o.window() > 0 || o.AsOf != ""):
		return errors.New("--window and --as-of need --time to name the column of dates")
	case o.Period != "" && len(o.PeriodOrder) > 0:
		return errors.New("--period is for dates and --period-order for labels; give only one")
	case people.InName(o.Time):
		return people.Refusal(o.Time, "periods")
	}
	return nil
}

func (o Options) window() int {
	if o.Window == nil {
		return 0
	}
	return *o.Window
}

func parseDay(flag, value string, day *time.Time) (err error) {
	if value == "" {
		return nil
	}
	if *day, err = time.Parse(time.DateOnly, value); err != nil {
		return fmt.Errorf("%s %q is not a date written like 1960-01-31", flag, value)
	}
	return nil
}

// charsetNamed gives nil for UTF-8, whose decoder would hide damaged text.
func charsetNamed(name string) (encoding.Encoding, error) {
	charset, err := htmlindex.Get(strings.Replace(cell.Fold(name), "latin-", "latin", 1))
	if err != nil {
		return nil, fmt.Errorf("--encoding %q is unknown; use a name such as windows-1252, latin1, shift_jis or utf-16le", name)
	}
	if canonical, _ := htmlindex.Name(charset); canonical == "utf-8" {
		return nil, nil
	}
	return charset, nil
}

func oneOf(flag, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s %q is not one of %s", flag, value, strings.Join(allowed, ", "))
}
