package xpt

import (
	"bytes"
	"fmt"
)

// observations follows the rows of one member, and tells them from the padding
// that fills its last record. Version 5 does not say how many rows there are.
type observations struct {
	member   string
	open     bool  // rows remain to be read
	length   int   // bytes in a row
	declared int64 // rows that a version 8 header promises; 0 if it does not
	count    int64 // rows so far

	hasNumbers, hasText bool
	padsWithNUL         bool // the writer filled out the header with NULs, not blanks
	sawZeroRow          bool
}

// take returns the whole rows in data, which holds no padding.
func (o *observations) take(data []byte) ([]byte, error) {
	if o.length == 0 {
		return nil, fmt.Errorf("the file is damaged: member %q has data but no columns", o.member)
	}
	data = data[:len(data)-len(data)%o.length]
	o.count += int64(len(data) / o.length)
	if o.declared > 0 && o.count > o.declared {
		return nil, fmt.Errorf("the file is damaged: member %q has more than the %d rows that it declares", o.member, o.declared)
	}
	o.noteZeroRows(data)
	return data, nil
}

// finish returns the rows in data, which runs to the end of the member.
func (o *observations) finish(data []byte) ([]byte, error) {
	o.open = false
	var end int
	switch {
	case o.length == 0 && len(data) <= recordLength && isPadding(data):
		return nil, nil
	case o.length == 0:
		return o.take(data)
	case o.declared > 0:
		held := int64(len(data) / o.length)
		if o.count+held < o.declared {
			return nil, fmt.Errorf("the file was cut short: member %q declares %d rows and holds %d; copy it again", o.member, o.declared, o.count+held)
		}
		end = int(o.declared-o.count) * o.length
	default:
		end = o.paddingStart(data)
	}
	if rest := data[end:]; len(rest) > recordLength || !isPadding(rest) {
		return nil, fmt.Errorf("member %q ends in a partial or undeclared row, so the file was cut short or damaged; copy it again in binary mode", o.member)
	}
	return o.take(data[:end])
}

// paddingStart returns where the rows end in data. Rows shorter than a record
// can fit inside the padding, and must not be taken for real ones.
func (o *observations) paddingStart(data []byte) int {
	whole := len(data) - len(data)%o.length
	runStart := func(filler byte, longest int) int {
		end := whole
		for next := end - o.length; next >= 0 && len(data)-next <= longest && consistsOf(data[next:], filler); next -= o.length {
			end = next
		}
		return end
	}

	// Blanks are no number that SAS writes, so beside a numeric column even a
	// whole record of them is padding.
	longest := recordLength - 1
	if o.hasNumbers {
		longest++
	}
	if end := runStart(' ', longest); end < whole {
		return end
	}

	// NULs are harder, since eight of them are the number zero. The standard
	// pads with blanks, so they count as rows when they can be rows, unless
	// they are a run of zero rows in a member that has no other.
	end := runStart(0, recordLength-1)
	o.noteZeroRows(data[:end])
	canBeRows := whole == len(data) && !o.hasText && !o.padsWithNUL
	if canBeRows && (o.sawZeroRow || whole-end == o.length) {
		return whole
	}
	return end
}

func (o *observations) noteZeroRows(data []byte) {
	if o.hasText || o.length >= recordLength {
		return
	}
	for ; len(data) > 0 && !o.sawZeroRow; data = data[o.length:] {
		o.sawZeroRow = consistsOf(data[:o.length], 0)
	}
}

func isPadding(b []byte) bool { return consistsOf(b, ' ') || consistsOf(b, 0) }

func consistsOf(b []byte, filler byte) bool {
	return len(b) == 0 || b[0] == filler && bytes.Equal(b[1:], b[:len(b)-1])
}

func trimPadding(b []byte) []byte {
	n := len(b)
	for n > 0 && (b[n-1] == ' ' || b[n-1] == 0) {
		n--
	}
	return b[:n]
}
