package verdict

import (
	"math"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/stats"
)

// collapse is the share of its expected events under which a series is more
// likely to have lost its outcomes than to have improved.
const collapse = 0.25

// lateOutcomes looks for outcomes that count as non-events only because they have
// not had time to happen, or to be reported: everyone's, or some groups' of one column.
func (s *study) lateOutcomes(dated []predictions.Day) (gaps []gap) {
	const beyondChance = 14 // χ², for everyone
	if s.Complete {
		return nil
	}
	found, late := slices.Repeat([]candidate{noCandidate}, len(s.column)), make([]gap, len(s.column))
	for series := range found {
		var looksLate bool
		late[series], looksLate = s.lateIn(series, s.daysOf(series, dated), dated != nil)
		// A group's shortfall must be plainer than everyone's, of which it may be only a part.
		late[series].strength += s.hurdle(Everyone, 1) - s.hurdle(series, 1)
		if looksLate && late[series].strength >= late[Everyone].strength {
			found[series].consider(term{series: series}, late[series].strength-beyondChance)
		}
	}
	for _, c := range s.strongestColumn(found) {
		gaps = append(gaps, late[c.series])
	}
	return gaps
}

// daysOf returns a series' part of each day. Without dates, each period stands for a day.
func (s *study) daysOf(series int, dated []predictions.Day) (days []predictions.Day) {
	if dated == nil {
		for t, rows := range s.tally()[series] {
			if rows.rows > 0 {
				days = append(days, predictions.Day{Day: t, Period: t, Rows: rows.rows, Events: rows.events, Expected: rows.expected / rows.weight * float64(rows.rows)})
			}
		}
		return days
	}
	if series == Everyone {
		return dated
	}
	days = make([]predictions.Day, 0, len(dated))
	for _, d := range dated {
		if d.ByLevel != nil {
			own := d.ByLevel[series-1]
			days = append(days, predictions.Day{Day: d.Day, Period: d.Period, Rows: own.Rows, Events: own.Events, Expected: own.Expected})
		}
	}
	return days
}

// lateIn finds the plainest shortfall of events at the end of the file, against both the
// model and the time before. It looks late if it is very recent or deepens to almost none.
func (s *study) lateIn(series int, days []predictions.Day, dated bool) (g gap, looksLate bool) {
	const twoMonths = 62
	from, strength, empties := s.shortestOfEvents(days, s.design(series, 0).level)
	if strength == 0 {
		return gap{}, false
	}
	last := days[len(days)-1].Day
	length := last - days[from].Day + 1
	recent := length <= twoMonths
	if h := s.tally()[series]; !dated { // the last tenth of the rows is recent, and so is everyone's last period
		recent = 10*h.over(Window{days[from].Period, s.periods}).rows < h.over(Window{0, s.periods}).rows || series == Everyone && length == 1
	}
	stopped := days[len(days)-1].Period < s.periods-1 && series != Everyone
	// Events thin out before their shortfall is plain, so as long again is set aside.
	for from > 0 && last-days[from-1].Day < 2*length-1 {
		from--
	}
	months := (last-days[from].Day)/30 + 1 // exact days would date one patient's event
	return gap{series, Window{days[from].Period, s.periods}, Late, 30 * months * bit(dated), strength}, !stopped && (empties || recent && !s.Waited)
}

// shortestOfEvents finds the last days whose events fall furthest short. It
// also reports whether some run of last days is all but empty of events.
func (s *study) shortestOfEvents(days []predictions.Day, inflation float64) (from int, strength float64, empties bool) {
	n := len(days)
	sofar := make([]predictions.Count, n+1) // sums of the days before each
	for i, d := range days {
		sofar[i+1] = predictions.Count{Rows: sofar[i].Rows + d.Rows, Events: sofar[i].Events + d.Events, Expected: sofar[i].Expected + d.Expected}
	}
	for i := 1; i < n; i++ {
		start := max(0, i-max(4*(n-i), n/8))
		observed, expected := float64(sofar[n].Events-sofar[i].Events), sofar[n].Expected-sofar[i].Expected
		earlier, earlierExpected := float64(sofar[i].Events-sofar[start].Events), sofar[i].Expected-sofar[start].Expected
		usual, rows := expected*min(1, earlier/earlierExpected), float64(sofar[n].Rows-sofar[i].Rows)
		if fallsShort := observed*s.Tolerance < usual; !fallsShort || rows < float64(2*s.Fewest) {
			continue
		}
		againstModel := rows * stats.Deviance(observed/rows, min(expected/rows, 1-clip))
		againstEarlier := (observed + earlier) * stats.Deviance(observed/(observed+earlier), expected/(expected+earlierExpected)) / max(1-expected/rows, 0.1)
		if score := min(againstModel, againstEarlier) / inflation; score > strength {
			from, strength = i, score
		}
		// The log likelihood of half the collapse, against that of nearly twice it.
		const low, high, telling = collapse / 2, 1.8 * collapse, 2
		empties = empties || (observed*math.Log(low/high)+usual*(high-low))/inflation > telling
	}
	return from, strength, empties
}
