package tabular

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
	"github.com/driftpress/driftpress/analysis/xpt"
)

// batchRows is the size of a batch.
const batchRows = 1 << 14

// readTransport reads the data set that --sheet names, or the one that has the
// wanted columns.
func readTransport(src *Source, s *scan) error {
	file := xpt.NewReader(src)
	var (
		best   Header
		chosen string
		names  []string
	)
	for {
		member, err := file.NextMember()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return lostBytes{err}
		}
		if names = append(names, member.Name); s.Sheet != "" && cell.Fold(s.Sheet) != cell.Fold(member.Name) {
			continue
		}
		var columns []string
		for _, c := range member.Columns {
			columns = append(columns, c.Name)
		}
		h := s.newHeader(columns)
		if h.Complete() && best.Complete() {
			return fmt.Errorf("data sets %q and %q both have the columns; choose one with --sheet", chosen, member.Name)
		}
		if h.better(best) {
			best, chosen = h, member.Name
		}
		if h.Complete() {
			if err := s.readMember(file, member, h); err != nil && !errors.Is(err, errStopped) {
				return err
			}
		}
	}
	if best.Wanted == nil && s.Sheet != "" {
		return fmt.Errorf("no data set is named %q; the data sets are %s", s.Sheet, strings.Join(names, ", "))
	}
	return best.check()
}

// lostBytes is damage that shows only at the end of a file, and explains any
// bad cell before it.
type lostBytes struct{ error }

// readMember runs its batches one after another, since they share the reader.
func (s *scan) readMember(file *xpt.Reader, member xpt.Member, h Header) error {
	if err := h.check(); err != nil {
		return err
	}
	s.Begin(&h, Facts{Sheet: member.Name, DayZero: dates.SASOrigin, SecondZero: dates.SASOrigin})
	columns := make([]transportColumn, len(h.Wanted))
	for i, wanted := range h.Wanted {
		column := transportColumn{Column: member.Columns[wanted.At], at: wanted.At}
		if column.IsDate() {
			column.perDay = 1
		} else if column.IsDateTime() {
			column.perDay = cell.SecondsPerDay
		}
		columns[i] = column
	}
	cells := make([]cell.Cell, len(member.Columns))
	var readErr error
	done := make(chan error)
	for line := 0; readErr == nil; {
		if line > maxRows {
			return errManyRows
		}
		if err := s.submit(func(to Coder) (err error) {
			defer func() { done <- err }()
			for end := line + batchRows; line < end && err == nil; {
				var rows xpt.Rows
				if rows, readErr = file.NextRows(); readErr != nil {
					break
				}
				err = s.addTransportRows(to, rows, columns, cells, line+1)
				line += rows.Len()
			}
			return err
		}); err != nil {
			return err
		}
		if <-done != nil {
			return errStopped
		}
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}

type transportColumn struct {
	xpt.Column
	at     int
	perDay float64 // units in a day, if the column holds dates
}

func (s *scan) addTransportRows(to Coder, rows xpt.Rows, columns []transportColumn, cells []cell.Cell, first int) error {
	for row := range rows.Len() {
		for i := range columns {
			column := &columns[i]
			if !column.Numeric {
				text := rows.Text(row, column.Column)
				if s.Charset != nil {
					text, _ = s.Charset.NewDecoder().Bytes(text) // decoders replace what they cannot read
				}
				cells[column.at] = cell.Cell{Text: text}
				continue
			}
			v := rows.Number(row, column.Column)
			cells[column.at] = cell.Cell{Kind: cell.Number, Value: v}
			if column.perDay > 0 && !math.IsNaN(v) {
				cells[column.at] = cell.Cell{Kind: cell.Day, Value: math.Floor(v/column.perDay) + float64(dates.SASOrigin.Unix()/cell.SecondsPerDay)}
			}
		}
		if err := to.Add(cells, first+row); err != nil {
			return err
		}
	}
	return nil
}
