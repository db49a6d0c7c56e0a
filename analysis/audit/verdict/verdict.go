// Package verdict decides what should be done about a risk model, from its
// rows. A series is everyone, or one level of a group column; a window is a run
// of periods. The method pools each series' rows over every window, and asks
// for the fewest departures from the model that together explain the outcomes.
// docs/verdict.md gives the method and how often it is right. In order:
//
//	blocks.go, sums.go, clusters.go  condense the rows to sums and design effects
//	outcomes.go, late.go             set aside outcomes that are missing or late
//	search.go, fit.go, attribute.go  find the drifts, fit them, and say whose they are
//	now.go                           make each estimate one of today
//	shape.go                         look for a bent curve and a fallen AUC
//	standing.go                      turn all that into advice
//
// Everything here is a pure function of the exact data. The package knows
// nothing of files, the ledger or what may be disclosed.
package verdict

import (
	"cmp"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
)

// Data are predictions and outcomes. Series are numbered from [Everyone], and
// then through the levels of each column in turn.
type Data struct {
	Levels   []int                // how many each group column has
	Periods  []predictions.Period // which may have no rows
	Missing  [][]int              // by period and series, further rows whose outcome is missing
	Days     []predictions.Day    // in order; nil unless rows are dated to the day
	Clusters int                  // how many Period.Cluster numbers, or 0 if rows are independent
}

// Everyone is the series of all rows.
const Everyone = 0

// Criteria say how strictly to judge.
type Criteria struct {
	FalseAlarms float64 // the most that a calibrated model risks being told to act
	Alarm       float64 // a mean gap between risk and outcome that matters
	Tolerance   float64 // a factor in observed over expected, or in the slope, that matters
	RankingFall float64 // a fall in the AUC that matters
	MostMissing float64 // the share of outcomes that may be missing
	Fewest      int     // events, and non-events, on which a correction may rest
	Waited      bool    // rows too young for an outcome are already left out
	Complete    bool    // the analyst vouches that no outcome is still to come
}

// Advice is what to do about one series, or about the model.
type Advice string

// The kinds of advice. The first four ask for action, the most pressing first.
const (
	CheckOutcomes      Advice = "check the outcomes"
	InvestigateSlope   Advice = "investigate the slope"
	UpdateIntercept    Advice = "update the intercept"
	InvestigateRanking Advice = "investigate the ranking"
	Watch              Advice = "watch"
	Keep               Advice = "keep"
	TooLittleData      Advice = "too little data"
	Covered            Advice = "covered by the verdict" // its rows are among those of a named series
	NoLongerSeen       Advice = "no longer seen"
)

var actions = []Advice{CheckOutcomes, InvestigateSlope, UpdateIntercept, InvestigateRanking}

// Acts reports whether the advice asks for action.
func (a Advice) Acts() bool { return slices.Contains(actions, a) }

// A Window is the periods from From up to, but not including, To.
type Window struct{ From, To int }

// Empty reports whether the window has no period.
func (w Window) Empty() bool { return w.From >= w.To }

// Holds reports whether the period is in the window.
func (w Window) Holds(period int) bool { return period >= w.From && period < w.To }

// An Estimate has 95% limits.
type Estimate struct{ Value, Lo, Hi float64 }

// A Standing is where one series stands now.
type Standing struct {
	Advice Advice
	Window Window // the periods on which the advice rests, or failing that the latest that are trusted
	Since  int    // the period in which what is to be acted on began

	Shift   Estimate // to add to the log odds, for [UpdateIntercept]
	Stacked bool     // some of its rows also take another series' shift
	Bent    bool     // the fault, for [InvestigateSlope], is one that no straight line mends
	Doubt   Doubt    // what is wrong with the outcomes, for [CheckOutcomes]
	Doubted Window   // the periods whose outcomes those are; for [Covered], those of the series that covers it
	Days    int      // about how far back they are incomplete, if the dates tell
	Needed  int      // about how many more events would settle [TooLittleData]; 0 if unknown

	Past            Window // the latest drift that has ended
	PastUnderstated bool   // there were then more events than predicted

	strength float64 // of the evidence, by which series are put in order
}

// A Verdict is the advice for the model, and for each series.
type Verdict struct {
	Advice    Advice
	Named     []int // the series that ask for action or else are to be watched, the most pressing first
	Standings []Standing
	// Rows and Events count those judged, which leaves out any whose outcomes are not trusted.
	Rows, Events int
}

// Reach judges the model. Outcomes that cannot be trusted are set aside before
// anything is learnt from them.
func Reach(data Data, criteria Criteria) Verdict {
	all := condense(data, criteria)
	return all.judge(append(all.missingOutcomes(data), all.lateOutcomes(data.Days)...))
}

// judge finds the drifts in the rows outside the gaps, brings each up to date,
// keeps those that matter, and says where every other series stands.
func (all study) judge(gaps []gap) Verdict {
	s, steady := all.without(gaps), make([]int, len(all.column))
	s.attribute()
	s.bringUpToDate()
	s.noteChanges(steady)
	bends := s.bends()
	// A drift that does not matter in everyone can still, in one group, plainly do so.
	if s.dropImmaterial() && s.grow(s.plainlyOff) {
		s.bringUpToDate()
		s.dropImmaterial()
	}
	s.noteChanges(steady)

	standings := make([]Standing, len(s.column))
	s.adviseOnDrifts(standings)
	adviseOn(bends, InvestigateSlope, standings)
	s.adviseOnGaps(gaps, standings)
	s.adviseOnTheRest(standings, steady)
	v, judged := conclude(standings), s.tally()[Everyone].over(Window{0, s.periods})
	v.Rows, v.Events = judged.rows, judged.events
	return v
}

// conclude gives the most pressing advice. Failing any, a series to be watched
// stands in the way of keeping the model.
func conclude(standings []Standing) Verdict {
	v := Verdict{Advice: standings[Everyone].Advice, Standings: standings}
	acts := slices.ContainsFunc(standings, func(s Standing) bool { return s.Advice.Acts() })
	for series, s := range standings {
		if s.Advice.Acts() || !acts && s.Advice == Watch {
			v.Named = append(v.Named, series)
		}
	}
	if !acts && len(v.Named) > 1 && 2*len(v.Named) >= len(standings) { // the doubt is of no group in particular
		standings[Everyone].Advice, standings[Everyone].Needed, v.Named = Watch, 0, []int{Everyone}
	}
	slices.SortStableFunc(v.Named, func(i, j int) int {
		a, b := standings[i], standings[j]
		return cmp.Or(cmp.Compare(slices.Index(actions, a.Advice), slices.Index(actions, b.Advice)), cmp.Compare(b.strength, a.strength))
	})
	if len(v.Named) > 0 {
		v.Advice = standings[v.Named[0]].Advice
	}
	return v
}
