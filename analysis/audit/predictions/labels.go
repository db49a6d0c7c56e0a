package predictions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/people"
)

// orderLabels puts labels in the order given, or else in the one that they show
// for certain.
func (s *scan) orderLabels(c *calendar, labels []spelling) ([]spelling, error) {
	names := namesOf(labels)
	c.dated = true
	for _, l := range labels {
		d, err := s.dates.Parse(l.name)
		c.dated = c.dated && err == nil
		for _, code := range l.codes {
			c.day[code] = d.LastDay()
		}
	}
	if !c.dated {
		clear(c.day)
		if people.InValues(s.Time, nameable(labels)) || slices.ContainsFunc(names, people.IsPersonal) {
			return nil, people.Refusal(s.Time, "periods")
		}
	}
	if len(s.PeriodOrder) > 0 {
		s.settled.PeriodOrder = "given"
		if at := slices.IndexFunc(labels, func(l spelling) bool { return s.givenPlace(l.name) == absent }); at != absent {
			return nil, fmt.Errorf("--period-order lacks %s, a label in column %q; list every period, from earliest to latest", cell.Quoted(labels[at].name), s.Time)
		}
		slices.SortFunc(labels, func(a, b spelling) int { return cmp.Compare(s.givenPlace(a.name), s.givenPlace(b.name)) })
		return labels, nil
	}

	var some []string
	for _, name := range names[:min(len(names), 12)] {
		some = append(some, cell.Quoted(name))
	}
	certain, byCalendar := s.dates.Sort(names)
	if !certain {
		return nil, fmt.Errorf("the %d labels in column %q (%s) do not show their order in time; list them from earliest to latest with --period-order A,B,C",
			len(labels), s.Time, strings.Join(some, ", "))
	}
	if s.settled.PeriodOrder = "numbered"; byCalendar {
		s.settled.PeriodOrder = "calendar"
	}
	slices.SortFunc(labels, func(a, b spelling) int { return slices.Index(names, a.name) - slices.Index(names, b.name) })
	return labels, nil
}

func (s *scan) givenPlace(label string) int {
	label = cell.Fold(label)
	return slices.IndexFunc(s.PeriodOrder, func(given string) bool { return cell.Fold(given) == label })
}
