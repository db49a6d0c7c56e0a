package predictions

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
	"github.com/driftpress/driftpress/analysis/parallel"
)

// applyWindow leaves out the rows whose outcome cannot be known yet. A month,
// quarter or year is as old as its last day.
func (s *scan) applyWindow(cal calendar) error {
	if s.window() == 0 && s.AsOf == "" {
		return nil
	}
	if !cal.dated {
		return fmt.Errorf("--window and --as-of need dates, and column %q holds labels; name a column of dates, or remove the recent rows yourself", s.Time)
	}
	asOf := cal.lastDay()
	if s.AsOf != "" {
		asOf = dates.DayNumber(s.asOf)
	}
	s.settled.AsOf = cmp.Or(s.AsOf, "the file's last day")
	s.leaveOut(AfterAsOf, func(b *block, row int) bool { return cal.day[b.time[row]] > asOf })
	s.leaveOut(TooRecent, func(b *block, row int) bool { return cal.day[b.time[row]] > asOf-s.window() })
	return nil
}

// A tally sums up the rows that fall in one slot and one level.
type tally struct {
	rows, events, missing int32
	expected              float64
}

func (t tally) count() Count { return Count{int(t.rows), int(t.events), t.expected} }

// tally gives a row of levels for each slot. Codes of the time column may share a slot.
func (s *scan) tally(slotOf []int, levels int, column coded, events *[256]int) []tally {
	tallies := make([]tally, (slices.Max(slotOf)+1)*levels)
	for _, b := range s.blocks {
		times, outcomes, levelOf := b.time[:len(b.risk)], b.outcome[:len(b.risk)], column(b)[:len(b.risk)]
		for row, risk := range b.risk {
			if t := &tallies[slotOf[times[row]]*levels+int(levelOf[row])]; outcomes[row] == blankCode {
				t.missing++
			} else {
				t.rows, t.events, t.expected = t.rows+1, t.events+int32(events[outcomes[row]]), t.expected+risk
			}
		}
	}
	return tallies
}

// tallyOutcomes fills the table's timeline and days, and then leaves out the rows
// that have no outcome. It returns the calendar of the periods that remain.
func (s *scan) tallyOutcomes(t *Table, cal calendar, events *[256]int) calendar {
	// By level, each of the latest days has a slot, and earlier ones share that of their period.
	const latest = 1500 // days
	periods, last := len(cal.labels), cal.lastDay()
	slotOf, periodOf := slices.Clone(cal.period), make([]int, periods)
	for i := range periodOf {
		periodOf[i] = i
	}
	for code, period := range cal.period {
		if cal.daily && period != absent && cal.day[code] > last-latest {
			slotOf[code], periodOf = len(periodOf), append(periodOf, period)
		}
	}
	var everyone []tally
	byGroup := make([][]tally, len(t.Groups))
	parallel.For(len(t.Groups)+1, func(g int) {
		if g == len(t.Groups) {
			everyone = s.tally(make([]int, len(slotOf)), len(slotOf), timeColumn, events) // each code as a level of one slot
		} else {
			byGroup[g] = s.tally(slotOf, len(t.Groups[g].Levels), factorColumn(g), events)
		}
	})

	spans, observed := make([]Span, periods), make([]bool, periods)
	for code, period := range cal.period {
		if period != absent {
			spans[period].Missing += int(everyone[code].missing)
			observed[period] = observed[period] || everyone[code].rows > 0
		}
	}
	for g, group := range t.Groups {
		levels := len(group.Levels)
		for i := range spans {
			spans[i].ByLevel = append(spans[i].ByLevel, make([]int, levels))
		}
		for i, sum := range byGroup[g] {
			spans[periodOf[i/levels]].ByLevel[g][i%levels] += int(sum.missing)
		}
	}
	if slices.ContainsFunc(spans, func(span Span) bool { return span.Missing > 0 }) {
		s.leaveOut(NoOutcome, func(b *block, row int) bool { return b.outcome[row] == blankCode })
	}
	var labels []string
	inTimeline := make([]int, periods)
	for i := range spans {
		spans[i].Label, spans[i].Period, inTimeline[i] = cal.labels[i], absent, len(t.Timeline)
		if observed[i] {
			spans[i].Period, labels = len(labels), append(labels, cal.labels[i])
		}
		if observed[i] || spans[i].Missing > 0 {
			t.Timeline = append(t.Timeline, spans[i])
		}
	}
	var days []Day
	for code, period := range cal.period {
		if period == absent {
			continue
		}
		cal.period[code] = spans[period].Period
		if sum := everyone[code]; cal.daily && sum.rows+sum.missing > 0 {
			day := Day{Day: cal.day[code], Period: inTimeline[period], Rows: int(sum.rows), Events: int(sum.events), Expected: sum.expected, Missing: int(sum.missing)}
			for g, group := range t.Groups {
				for level := 0; level < len(group.Levels) && slotOf[code] >= periods; level++ {
					day.ByLevel = append(day.ByLevel, byGroup[g][slotOf[code]*len(group.Levels)+level].count())
				}
			}
			days = append(days, day)
		}
	}
	t.Days, cal.labels = mergeDays(days), labels
	return cal
}

// mergeDays sums the ways in which each date was written, in an order that does
// not depend on their codes.
func mergeDays(byCode []Day) (days []Day) {
	slices.SortFunc(byCode, func(a, b Day) int { return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Expected, b.Expected)) })
	for _, d := range byCode {
		if len(days) == 0 || days[len(days)-1].Day != d.Day {
			days = append(days, d)
			continue
		}
		sum := &days[len(days)-1]
		sum.Rows, sum.Events, sum.Missing = sum.Rows+d.Rows, sum.Events+d.Events, sum.Missing+d.Missing
		sum.Expected += d.Expected
		for i, c := range d.ByLevel {
			was := sum.ByLevel[i]
			sum.ByLevel[i] = Count{was.Rows + c.Rows, was.Events + c.Events, was.Expected + c.Expected}
		}
	}
	return days
}
