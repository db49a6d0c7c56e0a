package predictions

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/parallel"
)

// nobody stands for a blank identifier.
const nobody = 0

var scientific = regexp.MustCompile(`^(\d(?:[.,]\d+)?)([eE])\+(\d+)$`)

// identity reduces an identifier to a 64-bit key: its bytes if it has up to eight,
// and otherwise a hash, which two of ten million patients share about once in 400,000 files.
func (c *coder) identity(from *cell.Cell, line, at int) (uint64, error) {
	text := cell.Trim(from.Text)
	switch whole := int64(from.Value); {
	case from.Kind == cell.Text:
	case math.Abs(from.Value) > 1<<53:
		return 0, c.roundedIdentifier(from, line, at)
	case float64(whole) == from.Value:
		c.digits = strconv.AppendInt(c.digits[:0], whole, 10)
		text = c.digits
	default:
		text = []byte(from.String())
	}
	if len(text) == 0 || text[0]-'0' > 9 && cell.IsBlank(string(text)) {
		return nobody, nil
	}
	if len(text) > 3 && (text[len(text)-3] == '+' || text[len(text)-2] == '+') && lostDigits(text) {
		return 0, c.roundedIdentifier(from, line, at)
	}
	if n := len(text) - 2; n > 0 && text[n] == '.' && text[n+1] == '0' {
		text = text[:n]
	}
	var key uint64
	for ; len(text) > 8; text = text[8:] {
		key = scramble(key ^ binary.BigEndian.Uint64(text))
	}
	return bits.RotateLeft64(key, 8*len(text)) ^ bits.ReverseBytes64(cell.FirstBytes(text))>>(64-8*uint(len(text))), nil
}

// lostDigits tells a spreadsheet's 1.00000E+11, or a program's 1.23457e+11, from
// a number that is exact, as R's 1e+05 is.
func lostDigits(text []byte) bool {
	m := scientific.FindSubmatch(text)
	if m == nil {
		return false
	}
	decimals := max(len(m[1])-2, 0)
	exponent, _ := strconv.Atoi(string(m[3]))
	return decimals < exponent && (m[2][0] == 'E' || decimals >= 5)
}

func (c *coder) roundedIdentifier(from *cell.Cell, line, at int) error {
	mend := "export the column as text"
	if c.clusterFound {
		mend += ", or add --cluster none"
	}
	return c.badCell(from, line, at, errors.New("is an identifier that was rounded, as a spreadsheet does, so different patients look alike; "+mend))
}

// keepEarliest keeps, for each patient and period, the row with the earliest
// date, and of several on that date the first in the file. A row with an outcome
// comes before any without.
func (s *scan) keepEarliest(cal calendar) {
	visits := make([][]uint64, len(s.blocks)) // a number for each patient in each period
	parallel.Each(s.blocks, func(i int, b *block) {
		visits[i] = make([]uint64, len(b.id))
		for row, id := range b.id {
			visits[i][row] = scramble(id) + golden*uint64(cal.period[b.time[row]])
		}
	})
	const noOutcome, taken = math.MaxInt32, math.MinInt32
	day := func(b *block, row int) int32 {
		if b.outcome[row] == blankCode {
			return noOutcome
		}
		return int32(cal.day[b.time[row]])
	}
	earliest := slices.Repeat([]int32{noOutcome}, number(visits))
	for i, b := range s.blocks {
		for row, visit := range visits[i] {
			earliest[visit] = min(earliest[visit], day(b, row))
		}
	}
	for i, b := range s.blocks {
		b.leaveOut(RepeatedID, func(b *block, row int) bool {
			first := &earliest[visits[i][row]]
			if *first != day(b, row) {
				return true
			}
			*first = taken
			return false
		})
	}
}
