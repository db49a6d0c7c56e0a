package xlsx

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// The size of a sheet, as the format limits it.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
)

// Rows reads the rows of a sheet, or a run of them.
type Rows struct {
	markup
	strings *sharedStrings
	width   int // cells beyond it are passed over
	leave   int // bytes at the end that are later runs'
	merges  []merge
	mergers []merger

	Line int // of the current row
	// Cells are the current row's, as far as the last that is filled. Those that
	// are stored as numbers have a point for their Mark, and texts have none.
	Cells []cell.Cell
}

// Rows unpacks a sheet.
func (book *Workbook) Rows(tab Tab) (*Rows, error) {
	xml, err := unpack(tab.part)
	r := &Rows{width: sheetColumns}
	if err == nil {
		r.rest, r.merges, err = splitSheet(xml)
	}
	if err == nil {
		r.strings, err = book.strings()
	}
	if err != nil {
		return nil, cell.Damaged(err)
	}
	return r, nil
}

// Runs cuts the remaining rows into runs of about size bytes, which may be read in
// parallel. They hold width cells at most, and merged cells of the columns are filled in.
func (r *Rows) Runs(size, width int, columns []int) (runs []Rows) {
	mergers := r.mergersOf(columns)
	// There is one run if a row depends on those before it, or a comment could hide a row's end.
	several := mergers == nil && !bytes.Contains(r.rest, []byte("!--")) && !bytes.Contains(r.rest, []byte("![CDATA["))
	for rest, line := r.rest, r.Line; len(rest) > 0; line = 0 {
		end := len(rest)
		if several && end > size {
			if next := bytes.Index(rest[size:], []byte(`<row r="`)); next >= 0 {
				end = size + next
			}
		}
		runs = append(runs, Rows{markup: markup{rest: rest}, strings: r.strings, width: width, leave: len(rest) - end, mergers: mergers, Line: line})
		rest = rest[end:]
	}
	return runs
}

// Clone returns a reader that goes on from the same row, and leaves this one where it is.
func (r Rows) Clone() Rows {
	r.mergers, r.Cells = slices.Clone(r.mergers), nil
	return r
}

// Err gives the fault that ended the rows, if any did.
func (r *Rows) Err() error {
	if r.err != nil {
		return cell.Damaged(r.err)
	}
	return nil
}

var uncalculated = []byte("=")

// IsUncalculated reports whether a cell is a formula that was saved without its result.
func IsUncalculated(value []byte) bool { return len(value) == 1 && &value[0] == &uncalculated[0] }

// Next moves to the next row. It returns false at the end of the run, or at a fault.
func (r *Rows) Next() bool {
	switch {
	case len(r.rest) == 0:
		return false
	case !r.child("sheetData"):
		return len(r.rest) > 0 && r.fail()
	case len(r.rest) < r.leave:
		return false
	}
	line := r.Line + 1
	if r.place != nil {
		line = wholeNumberIn(r.place)
	}
	if !r.is("row") || line <= r.Line || line > sheetRows {
		return r.fail()
	}
	r.Line, r.Cells = line, r.Cells[:0]
	for column, empty := 0, r.closes; !empty && r.child("row"); {
		if !r.is("c") {
			r.skip()
			continue
		}
		previous := column
		if column++; r.place != nil {
			column, _ = cellPlace(r.place)
		}
		if column <= previous || column > sheetColumns {
			return r.fail()
		}
		var mark byte
		if len(r.kind) == 0 || string(r.kind) == "n" {
			mark = '.'
		}
		if value := r.cellValue(); len(value) > 0 && column <= r.width {
			c := r.cell(column)
			c.Text, c.Mark = value, mark
		}
	}
	if r.mergers != nil {
		r.unmerge()
	}
	return r.err == nil
}

// cell lengthens the row as far as a column, counting from 1.
func (r *Rows) cell(column int) *cell.Cell {
	for len(r.Cells) < column {
		r.Cells = append(r.Cells, cell.Cell{})
	}
	return &r.Cells[column-1]
}

// cellValue gives the value as it is stored, which escapes the rounding of its format.
func (r *Rows) cellValue() (value []byte) {
	kind, formula := r.kind, false
	for empty := r.closes; !empty && r.child("c"); {
		switch {
		case r.is("v"):
			value = r.content()
		case r.is("is"):
			value = r.richText("is")
		default:
			formula = formula || r.is("f")
			r.skip()
		}
	}
	switch {
	case len(value) == 0 && formula && string(kind) != "str":
		return uncalculated
	case len(value) > 0 && string(kind) == "s":
		i := wholeNumberIn(cell.Trim(value))
		if i < 0 || i >= len(r.strings.ends) {
			r.fail()
			return nil
		}
		return r.strings.at(i)
	}
	return value
}

// wholeNumberIn gives −1 for anything but a few digits.
func wholeNumberIn(digits []byte) (n int) {
	if len(digits) == 0 || len(digits) > 9 {
		return -1
	}
	for _, b := range digits {
		if b-'0' > 9 {
			return -1
		}
		n = 10*n + int(b-'0')
	}
	return n
}

// cellPlace reads a place such as AB12, counting columns from 1.
func cellPlace(place []byte) (column int, row []byte) {
	i := 0
	for ; i < len(place) && i < 4 && place[i]&^0x20-'A' < 26; i++ {
		column = 26*column + int(place[i]&^0x20-'A') + 1
	}
	return column, place[i:]
}

// splitSheet returns the markup of a sheet's rows with the tag that ends them, and its merged ranges from the top down.
func splitSheet(xml []byte) (rows []byte, merges []merge, err error) {
	m := markup{rest: xml}
	if m.seek("sheetData") && !m.closes {
		end := bytes.LastIndex(m.rest, []byte("sheetData"))
		tail := bytes.IndexByte(m.rest[end+1:], '>')
		if end < 0 || tail < 0 {
			return nil, nil, errMarkup
		}
		rows, m.rest = m.rest[:end+tail+2], m.rest[end+tail+2:]
	}
	for m.next() && !m.is("worksheet") {
		if from, to, isRange := bytes.Cut(m.place, []byte(":")); isRange && m.is("mergeCell") {
			left, top := cellPlace(from)
			right, bottom := cellPlace(to)
			merges = append(merges, merge{left, wholeNumberIn(top), right, wholeNumberIn(bottom)})
		}
	}
	slices.SortStableFunc(merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	return rows, merges, m.err
}

// sharedStrings are the texts that a workbook's cells give by number.
type sharedStrings struct {
	text []byte
	ends []uint32
}

func (s *sharedStrings) at(i int) []byte {
	if i == 0 {
		return s.text[:s.ends[0]]
	}
	return s.text[s.ends[i-1]:s.ends[i]]
}

func (s *sharedStrings) parse(xml []byte) error {
	m := markup{rest: xml}
	for filled := m.seek("sst") && !m.closes; filled && m.child("sst"); {
		if !m.is("si") {
			m.skip()
			continue
		}
		s.text = append(s.text, m.richText("si")...)
		s.ends = append(s.ends, uint32(len(s.text)))
	}
	return m.err
}
