package verdict

import (
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/stats"
)

// A Doubt is a reason not to trust some outcomes.
type Doubt int

// The doubts.
const (
	Missing Doubt = iota + 1 // many are blank
	Late                     // the newest rows lack events, as if those were still to come
	Scarce                   // one outcome has all but vanished from a series
)

// A gap is a series' window whose outcomes nothing is learnt from.
type gap struct {
	series int
	Window
	doubt    Doubt
	days     int
	strength float64
}

// adviseOnGaps puts the outcomes first. A series with many of its rows in a gap
// is not corrected, since the rest do not speak for those. Where a
// shift is so displaced, any that were to be added to it cannot be advised either.
func (s *study) adviseOnGaps(gaps []gap, standings []Standing) {
	displaced := false
	for _, g := range gaps {
		for _, series := range s.sharers(g.series, g.Window) {
			if st := standings[series]; st.Advice.Acts() && st.Advice != CheckOutcomes && st.Window.To > g.From {
				displaced, standings[series] = displaced || st.Stacked, Standing{Advice: Covered, Window: st.Window, Doubted: g.Window}
			}
		}
		st := &standings[g.series]
		if displaced = displaced || st.Stacked; st.Advice == CheckOutcomes && st.Since <= g.From {
			continue
		}
		*st = Standing{Advice: CheckOutcomes, Window: g.Window, Doubted: g.Window, Since: g.From, Doubt: g.doubt, Days: g.days, strength: g.strength}
		if trusted := (Window{0, min(g.From, s.periods)}); g.series == Everyone && !trusted.Empty() {
			st.Window = Window{s.enough(Everyone, s.tally()[Everyone], 0, wellMeasured), s.periods}
		}
	}
	for series, st := range standings {
		if displaced && st.Stacked {
			standings[series] = Standing{Advice: Watch, Window: st.Window}
		}
	}
}

// blanks counts rows, with and without an outcome, and those without.
type blanks struct{ rows, missing float64 }

// blankest finds the run, ending with the last, that has the most missing
// outcomes beyond a share. Its strength is a χ², and zero if there is no such run.
func (s *study) blankest(runs []blanks, share float64) (from int, strength float64) {
	var sum, worst blanks
	for i, run := range slices.Backward(runs) {
		sum = blanks{sum.rows + run.rows, sum.missing + run.missing}
		if sum.missing-share*sum.rows > worst.missing-share*worst.rows {
			from, worst = i, sum
		}
	}
	if worst.missing < float64(s.Fewest) {
		return 0, 0
	}
	return from, worst.rows * stats.Deviance(worst.missing/worst.rows, share)
}

// missingOutcomes finds where too many outcomes are blank. It takes the
// plainest gap first, and discounts what that adds to the series of other
// columns, which would only echo it.
func (s *study) missingOutcomes(data Data) (gaps []gap) {
	const beyondChance = 9 // χ²
	counts := make([][]blanks, len(s.column))
	for series, h := range s.tally() {
		counts[series] = make([]blanks, s.periods)
		for t, missing := range data.Missing {
			counts[series][t] = blanks{float64(h[t].rows + missing[series]), float64(missing[series])}
		}
	}
	for {
		worst := gap{doubt: Missing}
		for series := range counts {
			if from, strength := s.blankest(counts[series], s.MostMissing); strength > worst.strength {
				worst.series, worst.Window, worst.strength = series, Window{from, s.periods}, strength
			}
		}
		if worst.strength < beyondChance {
			break
		}
		gaps = append(gaps, worst)
		for t := worst.From; t < worst.To; t++ {
			rate := counts[worst.series][t].missing / max(counts[Everyone][t].rows, 1)
			for series := range counts {
				if c := &counts[series][t]; series == worst.series || worst.series == Everyone {
					c.missing = 0
				} else if s.column[series] != s.column[worst.series] {
					c.missing = max(c.missing-rate*c.rows, 0)
				}
			}
		}
	}
	return s.withBlankDays(gaps, data.Days, beyondChance)
}

// withBlankDays adds the last days, if most of their outcomes are blank. A long
// period can hide them.
func (s *study) withBlankDays(gaps []gap, days []predictions.Day, beyondChance float64) []gap {
	runs := make([]blanks, len(days))
	for i, d := range days {
		runs[i] = blanks{float64(d.Rows + d.Missing), float64(d.Missing)}
	}
	from, strength := s.blankest(runs, 0.5)
	if strength < beyondChance || 2*from < len(days) {
		return gaps
	}
	last := gap{Everyone, Window{days[from].Period, s.periods}, Missing, days[len(days)-1].Day - days[from].Day + 1, strength}
	for i, g := range gaps {
		if g.series == Everyone {
			gaps[i].From, gaps[i].days = min(g.From, last.From), last.days
			return gaps
		}
	}
	return append(gaps, last)
}
