// Package tabular finds the wanted columns of a table, in any of the formats in
// which people keep one, and hands over each row's cells. It passes over titles,
// notes and sums, and leaves the meaning of a cell to its caller.
package tabular

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/parallel"
)

// Limits on what is read. Input past one of them is refused.
const (
	maxRows      = 50_000_000
	maxBytes     = 16 << 30 // of a file, after decompression
	maxHeldBytes = 1 << 30  // of a workbook or Parquet that arrives as a stream
)

var (
	errStopped  = errors.New("an earlier batch failed")
	errManyRows = fmt.Errorf("there are more rows than the limit of %d million; audit a random sample or fewer periods", maxRows/1_000_000)
)

// A Request says what to read, and to whom to hand it.
type Request struct {
	Sheet   string            // or SAS data set; empty for the one that has the columns
	Charset encoding.Encoding // nil for UTF-8
	// Choose calls Want on a row that may be the header, and sets its Risk and Outcome.
	Choose func(*Header)
	// Begin is called once the header is found, and before any NewCoder.
	Begin    func(*Header, Facts)
	NewCoder func() Coder
}

// Facts are what a file says about itself. Any may be empty.
type Facts struct {
	Sheet      string
	Encoding   string    // from a byte order mark
	Mark       byte      // the decimal mark of numbers in text
	DayZero    time.Time // of numbers that count days
	SecondZero time.Time // of numbers that count seconds
}

// A Coder takes batches of consecutive rows. Several work in parallel.
type Coder interface {
	// Add takes a row in which at least the wanted columns are filled. They last until it returns.
	Add(row []cell.Cell, line int) error
	// NotData counts a note, a row of sums or a repeated header.
	NotData()
	// EndBatch gives the place in the file, from 0, of the rows since its last call.
	EndBatch(place int)
}

// A batch passes some consecutive rows to a coder.
type batch func(Coder) error

// A scan is one pass over a file.
type scan struct {
	Request
	jobs   chan func(Coder)
	errs   []*error // one for each batch, in the file's order
	failed atomic.Bool
}

// Scan hands over every row. Of several errors it returns the earliest in the
// file, whichever happened first.
func (src *Source) Scan(r Request) error {
	if r.Sheet != "" && src.Format != Workbook && src.Format != Transport {
		return fmt.Errorf("--sheet is for xlsx and SAS transport files, and this file is %s", src.Format)
	}
	s := &scan{Request: r, jobs: make(chan func(Coder), 1)}
	var workers sync.WaitGroup
	for range parallel.Workers() {
		workers.Go(func() {
			coder := sync.OnceValue(s.NewCoder)
			for job := range s.jobs {
				job(coder())
			}
		})
	}
	read := map[string]func(*Source, *scan) error{Text: readText, Workbook: readWorkbook, Parquet: readParquet, Transport: readTransport}
	err := read[src.Format](src, s)
	close(s.jobs)
	workers.Wait()
	if errors.As(err, new(lostBytes)) {
		return err
	}
	for _, batchErr := range s.errs {
		if *batchErr != nil {
			return *batchErr
		}
	}
	return err
}

// submit queues the next batch, or says to stop reading.
func (s *scan) submit(rows batch) error {
	if s.failed.Load() {
		return errStopped
	}
	place, err := len(s.errs), new(error)
	s.errs = append(s.errs, err)
	s.jobs <- func(to Coder) {
		if *err = rows(to); *err != nil {
			s.failed.Store(true)
		}
		to.EndBatch(place)
	}
	return nil
}

func (s *scan) newHeader(names []string) *Header {
	h := NewHeader(names)
	s.Choose(h)
	return h
}
