package xpt

import (
	"encoding/binary"
	"math"
)

// Rows is a batch of a member's rows, still in the file's own encoding.
type Rows struct {
	data      []byte
	length, n int
}

// Len returns the number of rows in the batch.
func (r Rows) Len() int { return r.n }

// CopyTo appends the batch to a buffer, where it outlasts the reader's next call.
func (r Rows) CopyTo(buffer []byte) Rows {
	r.data = append(buffer, r.data...)
	return r
}

// Text returns row i of a character column without its trailing blanks. The
// file does not name its encoding, so these are the bytes as stored.
func (r Rows) Text(i int, c Column) []byte {
	return trimPadding(r.data[i*r.length+c.offset:][:c.length])
}

// Number returns row i of a numeric column. Every kind of missing value is NaN.
func (r Rows) Number(i int, c Column) float64 {
	return decode(r.data[i*r.length+c.offset:][:c.length])
}

// AppendNumbers appends every row of a numeric column to dst.
func (r Rows) AppendNumbers(dst []float64, c Column) []float64 {
	for at := c.offset; at < len(r.data); at += r.length {
		dst = append(dst, decode(r.data[at:at+c.length]))
	}
	return dst
}

// decode converts an IBM hexadecimal floating-point number: a sign bit, a
// 7-bit exponent e and a 56-bit fraction f, worth ±f / 2⁵⁶ × 16^(e−64).
// A cell shorter than eight bytes has lost the low end of its fraction.
func decode(cell []byte) float64 {
	var bits uint64
	if len(cell) == 8 {
		bits = binary.BigEndian.Uint64(cell)
	} else {
		for i, b := range cell {
			bits |= uint64(b) << (56 - 8*i)
		}
	}
	first, fraction := byte(bits>>56), int64(bits&(1<<56-1))
	if fraction != 0 {
		return float64(fraction) * scales[first]
	}
	// The missing values ., ._ and .A to .Z are that character and then zeros.
	if first == '.' || first == '_' || 'A' <= first && first <= 'Z' {
		return math.NaN()
	}
	return 0
}

// scales holds ±16^(e−64) / 2⁵⁶ for each first byte. All are powers of two,
// so multiplying by one is exact.
var scales = func() (s [256]float64) {
	for e := range 128 {
		s[e] = math.Ldexp(1, 4*(e-64)-56)
		s[128+e] = -s[e]
	}
	return s
}()
