package predictions

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
)

// A calendar places each code of the time column.
type calendar struct {
	unit         string
	labels       []string // of the periods, in order
	period       []int    // by code, or absent
	day          []int    // by code: the last day that it covers, if dated
	dated, daily bool
}

var monthsIn = map[string]int{"month": 1, "quarter": 3, "year": 12}

// tinyFile is a number of rows too small for any period to be judged.
const tinyFile = 100

// settlePeriods leaves out the rows that belong to no period that can be named.
func (s *scan) settlePeriods() (calendar, error) {
	if s.time == absent {
		return calendar{labels: []string{"all"}, period: []int{0}, day: []int{0}}, nil
	}
	rows := s.countCodes(len(s.times.entries), timeColumn)
	s.leaveOutUndated(rows)
	c := calendar{unit: s.Period, period: slices.Repeat([]int{absent}, len(rows)), day: make([]int, len(rows))}
	if c.unit == "" && len(s.PeriodOrder) == 0 && s.mostlyDays(rows) {
		c.unit = "year"
	}
	var (
		all []spelling
		err error
	)
	if c.unit == "" {
		c.unit, all = "label", mergeSpellings(s.times.entries, rows)
	} else if all, err = s.datedPeriods(&c, rows); err != nil {
		return c, err
	}

	common := slices.DeleteFunc(slices.Clone(all), func(p spelling) bool { return p.rows < s.fewest })
	switch total, kept := rowsOf(all), rowsOf(common); {
	case total == 0:
		return c, s.account(new(Table))
	case 5*kept < 4*total && total < tinyFile:
		c.unit, c.labels, c.period = "", []string{"all"}, make([]int, len(rows))
		return c, nil
	case c.unit == "label" && (5*kept < 4*total || len(common) > maxPeriods):
		return c, fmt.Errorf("column %q has %d labels for %d rows, too many to be periods (the limit is %d, of %d rows each); check --time",
			s.Time, len(all), total, maxPeriods, MinNamed)
	case 5*kept < 4*total || len(common) > maxPeriods:
		return c, fmt.Errorf("the dates span %d %ss in %d rows, too many to be periods (the limit is %d, of %d rows each); choose a longer --period, or drop --time",
			len(all), c.unit, total, maxPeriods, MinNamed)
	}
	if c.unit == "label" {
		if common, err = s.orderLabels(&c, common); err != nil {
			return c, err
		}
	}
	c.labels = namesOf(common)
	for i, p := range common {
		for _, code := range p.codes {
			c.period[code] = i
		}
	}
	if len(common) < len(all) {
		s.leaveOut(RarePeriod, func(b *block, row int) bool { return c.period[b.time[row]] == absent })
	}
	return c, nil
}

func rowsOf(periods []spelling) (rows int) {
	for _, p := range periods {
		rows += p.rows
	}
	return rows
}

// unknownTimes are labels that are no period, whatever the others are.
var unknownTimes = []string{"unknown", "unk", "missing", "none", "not known", "not recorded", "undated", "tbd", "?", "-"}

// leaveOutUndated drops the rows whose time is a word, if those of others have a year.
func (s *scan) leaveOutUndated(rows []int) {
	balance, wordy := 0, make([]bool, len(rows))
	for code, e := range s.times.entries {
		if wordy[code] = !strings.ContainsAny(cell.Fold(e.Text), "0123456789"); wordy[code] {
			continue
		}
		if dates.HasYear(e.Text) {
			balance += rows[code]
		} else {
			balance -= rows[code]
		}
	}
	undated := make([]bool, len(rows))
	for code, e := range s.times.entries {
		if rows[code] > 0 && wordy[code] && (balance > 0 && len(s.PeriodOrder) == 0 || s.isUnknown(e.Text)) {
			undated[code], rows[code] = true, 0
		}
	}
	if slices.Contains(undated, true) {
		s.leaveOut(NoTime, func(b *block, row int) bool { return undated[b.time[row]] })
	}
}

func (s *scan) isUnknown(label string) bool {
	return slices.Contains(unknownTimes, cell.Fold(label)) && s.givenPlace(label) == absent
}

// mostlyDays tells a column of dates, perhaps with a few faults, from one of labels.
func (s *scan) mostlyDays(rows []int) bool {
	balance := 0
	for code, e := range s.times.entries {
		if s.dates.IsDay(e.Text) {
			balance += rows[code]
		} else {
			balance -= rows[code]
		}
	}
	return balance > 0
}

// datedPeriods gathers the dates into months, quarters or years, in order.
func (s *scan) datedPeriods(c *calendar, rows []int) ([]spelling, error) {
	var used []cell.Entry // a note's text may be in the column, on a row that is left out
	for code, e := range s.times.entries {
		if rows[code] > 0 {
			used = append(used, e)
		}
	}
	used = inFileOrder(used)
	dateOf, order, err := s.dates.Settle(used)
	if err != nil {
		return nil, err
	}
	c.dated, c.daily, s.settled.PeriodOrder, s.settled.DateOrder = true, true, "calendar", order
	for _, e := range used {
		if dateOf[e.Text].Months > monthsIn[c.unit] {
			return nil, s.dates.Fault(e, "is longer than a %s; choose a longer --period, or drop it", c.unit)
		}
		if dateOf[e.Text].Counted && s.dates.Origin.IsZero() {
			s.settled.DateOrigin = dates.ExcelOrigin.Format(time.DateOnly)
		}
		c.daily = c.daily && dateOf[e.Text].Months == 0
	}
	periods := map[string]spelling{}
	for code, e := range s.times.entries {
		if rows[code] > 0 {
			label := dateOf[e.Text].Label(c.unit)
			periods[label] = spelling{label, append(periods[label].codes, code), periods[label].rows + rows[code]}
			c.day[code] = dateOf[e.Text].LastDay()
		}
	}
	return slices.SortedFunc(maps.Values(periods), func(a, b spelling) int { return cmp.Compare(a.name, b.name) }), nil
}

// lastDay is the latest that any period covers.
func (c calendar) lastDay() int {
	last := math.MinInt
	for code, period := range c.period {
		if period != absent {
			last = max(last, c.day[code])
		}
	}
	return last
}
