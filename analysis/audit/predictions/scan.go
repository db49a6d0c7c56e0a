package predictions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
	"github.com/driftpress/driftpress/analysis/audit/predictions/tabular"
)

// A scan is one pass over a file.
type scan struct {
	*plan
	layout
	source     *tabular.Source
	dates      dates.Column
	secondZero time.Time // of times that count seconds; zero when unknown
	settled    Settled
	rows       int // that are kept, when last counted
	clusters   int // once they are numbered, if any has two rows

	outcomes, times, strata *dictionary
	levels                  []*dictionary // for each factor

	batches   [][]*block // in the file's order, while it is read
	batchesMu sync.Mutex
	blocks    []*block // of all batches, once it is
}

var errManyOutcomes = errors.New("the outcome column has too many distinct values; it needs two")

func newScan(p *plan, src *tabular.Source) *scan {
	s := &scan{plan: p, source: src}
	s.outcomes = newDictionary(255, errManyOutcomes)
	s.times = newDictionary(maxDates, fmt.Errorf(
		"column %q has more than %d distinct dates or labels, or %d MiB of them; check that --time names the right column", p.Time, maxDates, maxLabelBytes>>20))
	s.strata = newDictionary(maxDates, fmt.Errorf("column %q has more than the limit of %d strata; check --strata", p.Strata, maxDates))
	return s
}

func (s *scan) read() (*Table, error) {
	scanErr := s.source.Scan(tabular.Request{
		Sheet: s.Sheet, Charset: s.charset, Begin: s.begin,
		Choose:   func(h *tabular.Header) { s.layOut(h) },
		NewCoder: func() tabular.Coder { return newCoder(s) },
	})
	if scanErr != nil && !errors.Is(scanErr, errManyOutcomes) {
		return nil, scanErr
	}
	// Too many outcomes stop the scan, and this names the first that is wrong.
	events, err := s.settleOutcomes()
	if err = cmp.Or(err, scanErr); err != nil {
		return nil, err
	}
	s.blocks, s.batches = slices.Concat(s.batches...), nil
	table, err := s.assemble(events)
	if err != nil {
		return nil, err
	}
	table.Format = s.source.Format
	table.SHA256, err = s.source.Checksum()
	return table, err
}

// begin prepares for the rows under a header.
func (s *scan) begin(h *tabular.Header, facts tabular.Facts) {
	s.layout = s.layOut(tabular.NewHeader(h.Names))
	for _, f := range s.factors {
		s.levels = append(s.levels, newDictionary(maxSpellings, tooManyLevels(f.name)))
	}
	s.dates = dates.Column{Name: s.Time, Unit: s.source.Unit(), Origin: cmp.Or(s.origin, facts.DayZero), Order: s.DateOrder}
	s.secondZero = cmp.Or(s.origin, facts.SecondZero)

	s.settled = Settled{
		Scale: cmp.Or(s.Scale, "proportion"), Positive: cmp.Or(cell.Tidy(s.Positive), "1"), Sheet: facts.Sheet,
		Encoding: facts.Encoding, DecimalMark: map[byte]string{'.': "point", ',': "comma"}[facts.Mark],
	}
	if !s.dates.Origin.IsZero() && s.time != absent {
		s.settled.DateOrigin = s.dates.Origin.Format(time.DateOnly)
	}
	if s.charset != nil && facts.Encoding == "" {
		s.settled.Encoding, _ = htmlindex.Name(s.charset) // the index supplied it
	}
	s.settled.Encoding = cmp.Or(s.settled.Encoding, "utf-8")
}
