package predictions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions/tabular"
)

// assemble settles what depends on whole columns, and builds the table.
func (s *scan) assemble(events *[256]int) (*Table, error) {
	t := new(Table)
	s.settleSerials()
	if err := errors.Join(s.account(t), s.checkScale()); err != nil {
		return nil, err
	}
	cal, err := s.settlePeriods()
	if err != nil {
		return nil, err
	}
	if err := s.applyWindow(cal); err != nil {
		return nil, err
	}
	if s.id != absent {
		s.keepEarliest(cal)
		s.release()
	}
	if err := s.account(t); err != nil {
		return nil, err
	}
	s.doubtFoundCluster()
	if t.Groups, err = s.settleGroups(); err != nil {
		return nil, err
	}
	cal = s.tallyOutcomes(t, cal, events)
	if err := s.account(t); err != nil {
		return nil, err
	}
	if err := s.settleDesign(t); err != nil {
		return nil, err
	}
	t.Unit, t.Settled = cal.unit, s.settled
	t.Periods = s.sortedPeriods(cal, events)
	return t, nil
}

// account counts the rows as they stand, and explains if none is left.
func (s *scan) account(t *Table) error {
	s.rows, t.Rows, t.Excluded = 0, 0, Excluded{}
	for _, b := range s.blocks {
		s.rows += len(b.risk)
		for why, n := range b.excluded {
			t.Excluded[why] += n
			t.Rows += n
		}
	}
	switch t.Rows += s.rows; {
	case s.rows > 0:
		return nil
	case t.Rows == 0:
		return errors.New("there are column names but no rows; export the file again")
	}
	var causes []string
	for why, n := range t.Excluded {
		if n > 0 {
			causes = append(causes, fmt.Sprintf("%s (%d)", strings.ToLower(Reason(why).String()), n))
		}
	}
	return fmt.Errorf("no row can be used: %s; check the options", strings.Join(causes, "; "))
}

// checkScale stops a workbook's cell that shows 17%, and holds 0.17, from being scaled again.
func (s *scan) checkScale() error {
	if s.source.Format != tabular.Workbook || !s.percent {
		return nil
	}
	var highest, highestVersus float64
	for _, b := range s.blocks {
		if len(b.risk) > 0 {
			highest = max(highest, slices.Max(b.risk))
		}
		if len(b.versus) > 0 {
			highestVersus = max(highestVersus, slices.Max(b.versus))
		}
	}
	if highest > 0 && highest <= 0.01 || highestVersus > 0 && highestVersus <= 0.01 {
		return errors.New("no risk is above 1, as when cells are formatted as percentages; drop --scale percent, or save as CSV if all risks are under 1%")
	}
	return nil
}
