// Package stats measures how well predicted risks match binary outcomes:
// discrimination, calibration, their intervals, and the effect of
// recalibrating. docs/methods.md gives the reasons for each method.
//
// Everything here is a pure function of its arguments, which it never changes.
// The package knows nothing of files, surveys' variable names or the ledger.
//
// In formulas, p is a row's risk, y its outcome (1 or 0) and w its weight
// (1 when there are none). Weights are sampling weights, not counts: no result
// changes when all of them are multiplied by a constant. Intervals are 95%,
// and allow for the rows' clusters and strata.
package stats

import (
	"fmt"
	"math"
)

// Undefined is the error for a quantity that does not exist for these rows,
// such as an AUC where no one had the outcome. It is a finding to report. Any
// other error from this package means that an argument is wrong.
type Undefined string

// Error returns the reason in plain words.
func (u Undefined) Error() string { return string(u) }

// Reason returns the reason in plain words.
func (u Undefined) Reason() string { return string(u) }

const (
	errEmpty      Undefined = "there are no rows"
	errNoEvents   Undefined = "no one had the outcome"
	errAllEvents  Undefined = "everyone had the outcome"
	errConstant   Undefined = "everyone has the same risk"
	errSeparated  Undefined = "the risks separate the outcomes perfectly"
	errNoFit      Undefined = "the fit does not converge"
	errTooFew     Undefined = "too few had the outcome, or too few did not"
	errOneCluster Undefined = "the rows come from too few clusters"
	errNoTest     Undefined = "no rows remain for testing after the holdout"
)

// Interval is a 95% confidence interval.
type Interval struct{ Lo, Hi float64 }

// Estimate is a value with its standard error and 95% confidence limits. Those
// are NaN when the rows come from too few clusters to give them.
type Estimate struct{ Value, SE, Lo, Hi float64 }

// Clip is how far inside 0 and 1 a risk is held when its logit is needed.
// Everything else uses risks as they are.
const Clip = 1e-9

func clip(p float64) float64 {
	if p < Clip {
		return Clip
	}
	if p > 1-Clip {
		return 1 - Clip
	}
	return p
}

func odds(p float64) float64 { return p / (1 - p) }

func logit(p float64) float64 { return math.Log(odds(p)) }

// logOdds is the logit of a risk, which may be 0 or 1.
func logOdds(p float64) float64 { return logit(clip(p)) }

func expit(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func square(x float64) float64 { return x * x }

// indicator is 1 for true and 0 for false. Going through an integer compiles
// to no branch, which matters because outcomes cannot be predicted.
func indicator(b bool) float64 { return float64(bit(b)) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Limits on arguments, so that a mistyped one is refused and does not exhaust
// the memory.
const (
	maxBins    = 1000
	maxDraws   = 1_000_000
	maxStratum = 1_000_000
)

// checkCount refuses a number of bins, draws or the like outside 1 to most.
func checkCount(what string, n, most int) error {
	if n < 1 || n > most {
		return fmt.Errorf("the number of %s must be from 1 to %d, not %d", what, most, n)
	}
	return nil
}
