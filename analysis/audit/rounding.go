package audit

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/trace"
)

// This file is the report's one rule of privacy. A count under eleven is
// withheld, and any other is rounded to ten. Every other number is rounded to a
// step that ten rows could move it, limits outwards, and is withheld if it rests
// on under eleven events or non-events. A number with no step here is an error.
// One that follows from counts alone is worked out from the rounded counts.

const (
	fewestShown = predictions.MinNamed
	grain       = 10 // rows
)

var (
	smallCount = trace.Text("<" + strconv.Itoa(fewestShown))
	withheld   = trace.Undefined("withheld, since it rests on too few events or non-events")
	undeclared = trace.Undefined("no step is declared")
)

// A basis is the rows on which some values rest. It screens those values.
type basis struct {
	exact   bool
	general bool // the values rest on no particular rows
	tally
	threshold float64
	alerted   tally   // the rows at or above the threshold
	points    []basis // of a curve, by position
}

// noRows is the basis of the values that rest on no particular rows.
func noRows(exact bool) basis { return basis{exact: exact, general: true} }

// A side says whether a number is an estimate or one of its limits.
type side int

const (
	estimate side = iota
	lower
	upper
)

// round rounds a limit outwards.
func (s side) round(x float64) float64 {
	switch s {
	case lower:
		return math.Floor(x)
	case upper:
		return math.Ceil(x)
	}
	return math.Round(x)
}

// A rule gives what may be shown in place of a number.
type rule func(b *basis, x float64, s side) trace.Value

// rules holds the rule for each metric, by the first part of its name.
var rules = byName(map[string]rule{
	// These say nothing of any row: they count periods and groups, or are round by construction.
	"periods days groups flags cells others unjudged clip lower-tolerance threshold predicted": asItIs,

	"n missing expected read kept judged left-out set-aside excluded clipped needed": count,
	"events judged-events":                              eventCount,
	"alerts false-alerts alerts-changed missed-changed": measuredCount,
	"missed": missedCount,

	"mean-risk brier ece ici e90 observed": statistic((*basis).share),
	"share":                                repeated,
	"oe":                                   positive(statistic(func(b *basis) float64 { return b.moved() / b.expected })),
	"citl shift":                           statistic((*basis).logOdds),
	"slope":                                statistic((*basis).slope),
	"intercept":                            statistic((*basis).intercept),
	"auc":                                  statistic(func(b *basis) float64 { return b.within(2 * min(b.events, b.rows-b.events)) }),

	"prevalence":        positive(proportion(func(c counts) (float64, float64) { return c.events, c.rows })),
	"alert-rate":        proportion(func(c counts) (float64, float64) { return c.alerts(), c.rows }),
	"sensitivity":       proportion(func(c counts) (float64, float64) { return c.caught, c.events }),
	"specificity":       proportion(func(c counts) (float64, float64) { return c.cleared(), c.rows - c.events }),
	"ppv":               proportion(func(c counts) (float64, float64) { return c.caught, c.alerts() }),
	"npv":               proportion(func(c counts) (float64, float64) { return c.cleared(), c.rows - c.alerts() }),
	"net-benefit model": netBenefit,
	"all":               netBenefitOfAll,
})

func byName(shared map[string]rule) map[string]rule {
	rules := map[string]rule{}
	for names, r := range shared {
		for name := range strings.FieldsSeq(names) {
			rules[name] = r
		}
	}
	return rules
}

// Show gives what the ledger may hold in place of a value. A name may start
// with a position on a curve, whose limits are those of its observed risk.
func (b basis) Show(name string, v trace.Value) trace.Value {
	metric, rest, _ := strings.Cut(name, ".")
	if metric != "" && unicode.IsDigit(rune(metric[0])) {
		if position, _ := strconv.Atoi(metric); position >= 1 && position <= len(b.points) {
			b = b.points[position-1]
		}
		if metric, rest, _ = strings.Cut(rest, "."); metric == "lo" || metric == "hi" {
			metric, rest = "observed", metric
		}
	}
	r, declared := rules[metric]
	x, isNumber := v.Number()
	_, isUndefined := v.Reason()
	switch {
	case isNumber && !declared:
		return undeclared
	case b.exact:
		return v
	case isUndefined && declared && !b.general && b.thin(): // a reason may say that no one had the outcome
		return withheld
	case !isNumber:
		return v
	case rest == "lo":
		return r(&b, x, lower)
	case rest == "hi":
		return r(&b, x, upper)
	}
	return r(&b, x, estimate)
}

// checkDeclared refuses a ledger with a number that has no rule.
func checkDeclared(ledger *trace.Ledger) error {
	for key, e := range ledger.Values {
		if e.Value == undeclared {
			return fmt.Errorf("%s:%d: %s cannot be recorded, since analysis/audit/rounding.go declares no step for it", e.Source.File, e.Source.Line, key)
		}
	}
	return nil
}

func asItIs(_ *basis, x float64, _ side) trace.Value { return trace.Number(x) }

func count(_ *basis, x float64, _ side) trace.Value {
	if x < fewestShown {
		return smallCount
	}
	return trace.Number(grain * math.Round(x/grain))
}

// eventCount withholds events that would show how few the non-events are. Among
// so few rows that one of the two must be small, it does not tell which.
func eventCount(b *basis, x float64, s side) trace.Value {
	if b.general { // as in the bins of a distribution
		return repeated(b, x, s)
	}
	plainlyFew := b.rows < fewestShown || b.events < fewestShown && b.people() >= 2*fewestShown
	if b.rarer() < fewestShown && !plainlyFew {
		return withheld
	}
	return count(b, x, s)
}

// measuredCount is for a count that divides the events or the non-events.
func measuredCount(b *basis, x float64, s side) trace.Value {
	if b.rarer() < fewestShown {
		return withheld
	}
	return count(b, x, s)
}

// statistic is the rule for a number that ten rows could move by the given amount.
func statistic(moved func(*basis) float64) rule {
	return func(b *basis, x float64, s side) trace.Value {
		if b.thin() {
			return withheld
		}
		return toStep(x, moved(b), s)
	}
}

// positive rounds up what would otherwise show as none at all.
func positive(r rule) rule {
	return func(b *basis, x float64, s side) trace.Value {
		if shown := r(b, x, s); shown != trace.Number(0) || s == lower {
			return shown
		}
		return r(b, x, upper)
	}
}

// repeated is the rule for a number that would tell a rounded count again, in other steps.
func repeated(*basis, float64, side) trace.Value {
	return trace.Undefined("withheld, since it would narrow down the rounded counts")
}

// stepFor returns the finest of 1, 2 and 5, times a power of ten, that is about
// as coarse as the least allowed, or coarser.
func stepFor(least float64) float64 {
	const slack = 0.85 // so that a least of 0.21 does not become 0.5
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= least*slack {
			return multiple * power
		}
	}
	return 10 * power
}

func toStep(x, least float64, s side) trace.Value {
	if usable := least > 1e-12 && least < 1e12; !usable {
		return withheld
	}
	step := stepFor(least)
	if step < 1 { // dividing by a whole number leaves no stray last digit
		steps := math.Round(1 / step)
		return trace.Number(s.round(x*steps) / steps)
	}
	return trace.Number(s.round(x/step) * step)
}

// thin reports whether no measure of the rows may be shown: they have too few
// events or non-events, or a step would have to hide over half of their weight.
func (t tally) thin() bool { return t.rarer() < fewestShown || t.moved() > t.weight/2 }

// moved is the weight that a step must hide: ten rows, each as heavy as the mean
// row by weight, or three of the heaviest if that is more. Where the risks take
// very few values, which a reader may know, every measure tells the same few
// counts. Their roundings would then narrow each other down, so more is hidden.
func (t tally) moved() float64 {
	const fewRisks, coarser = 3, 3
	weight := max(grain*t.squares/t.weight, 3*t.heaviest)
	if t.risks <= fewRisks {
		return coarser * weight
	}
	return weight
}

// share is how far ten rows could move a mean, over all rows, of numbers from 0 to 1.
func (b *basis) share() float64 { return b.within(b.rows) }

// within is the same for a mean over some of the rows. A step of over a half
// would leave nothing to show.
func (b *basis) within(rows int) float64 {
	if moved := b.moved() / b.weight * float64(b.rows) / float64(rows); moved <= 0.5 {
		return moved
	}
	return math.Inf(1)
}

// logOdds is ten rows over Σq(1 − q), for risks q with the mean that was observed.
func (b *basis) logOdds() float64 {
	o, p := b.observed/b.weight, b.meanRisk()
	explained := min(b.logOddsSpread()*b.logOddsSpread()*min(p*(1-p), o*(1-o)), 0.5)
	if math.IsNaN(explained) { // every risk is 0, or 1
		explained = 0
	}
	return b.moved() / (b.weight * o * (1 - o) * (1 - explained))
}

func (b *basis) slope() float64 { return b.logOdds() / min(b.logOddsSpread(), 1) }

// intercept adds what a moved slope does between the mean log odds and zero.
func (b *basis) intercept() float64 {
	return b.logOdds() + b.slope()*math.Abs(logit(b.meanRisk()))
}
