package tabular

import (
	"errors"
	"io"
	"math"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
	"github.com/driftpress/driftpress/analysis/xpt"
)

// lostBytes is damage that shows only at the end of a file, and explains any
// bad cell before it.
type lostBytes struct{ error }

// readTransport reads the data set that --sheet names, or the one that has the
// wanted columns.
func readTransport(src *Source, s *scan) error {
	file, set := xpt.NewReader(src), choice{kind: "data set", asked: s.Sheet}
	for {
		member, err := file.NextMember()
		if errors.Is(err, io.EOF) {
			return set.check()
		} else if err != nil {
			return lostBytes{err}
		}
		if !set.considers(member.Name) {
			continue
		}
		var names []string
		for _, c := range member.Columns {
			names = append(names, c.Name)
		}
		h := s.newHeader(names)
		if _, err = set.offer(member.Name, h); err == nil && h.check() == nil {
			err = s.readMember(file, member, h)
		}
		if err != nil && !errors.Is(err, errStopped) {
			return err
		}
	}
}

// readMember stops after the last row, or at a fault. The reader repeats one that is in the file.
func (s *scan) readMember(file *xpt.Reader, member xpt.Member, h *Header) error {
	s.Begin(h, Facts{Sheet: member.Name, DayZero: dates.SASOrigin, SecondZero: dates.SASOrigin})
	decoders := make([]transportDecoder, len(h.Wanted))
	for i, wanted := range h.Wanted {
		decoders[i] = s.transportDecoder(member.Columns[wanted.At])
	}
	for line := 1; line <= maxRows+1; {
		read, err := file.NextRows()
		if err != nil {
			return errStopped
		}
		buffer := chunks.Get().(*[chunkSize]byte)
		rows, first := read.CopyTo(buffer[:0]), line
		line += rows.Len()
		if err := s.submit(func(to Coder) (err error) {
			defer chunks.Put(buffer)
			cells := make([]cell.Cell, len(member.Columns))
			for row := 0; row < rows.Len() && err == nil; row++ {
				for i, decode := range decoders {
					decode(&cells[h.Wanted[i].At], &rows, row)
				}
				err = to.Add(cells, first+row)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return errManyRows
}

type transportDecoder func(into *cell.Cell, rows *xpt.Rows, row int)

func (s *scan) transportDecoder(column xpt.Column) transportDecoder {
	if !column.Numeric {
		return func(into *cell.Cell, rows *xpt.Rows, row int) {
			if into.Text = rows.Text(row, column); s.Charset != nil {
				into.Text, _ = s.Charset.NewDecoder().Bytes(into.Text) // decoders replace what they cannot read
			}
		}
	}
	var perDay float64 // if the column holds dates
	if column.IsDate() {
		perDay = 1
	} else if column.IsDateTime() {
		perDay = cell.SecondsPerDay
	}
	return func(into *cell.Cell, rows *xpt.Rows, row int) {
		if into.Kind, into.Value = cell.Number, rows.Number(row, column); perDay > 0 && !math.IsNaN(into.Value) {
			into.Kind, into.Value = cell.Day, math.Floor(into.Value/perDay)+float64(dates.DayNumber(dates.SASOrigin))
		}
	}
}
