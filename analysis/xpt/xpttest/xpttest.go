// Package xpttest writes SAS transport files for tests, so that none has to be
// committed. It shares no code with the reader that it helps to test.
package xpttest

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
)

// A Column is numeric unless it has Texts.
type Column struct {
	Name, Label, Format string
	Numbers             []float64 // NaN is written as the missing value
	Texts               []string
	Length              int // bytes in a cell; by default 8, or the longest text
}

// A Member is a data set, whose columns all have the same number of rows.
type Member struct {
	Name, Label string
	Columns     []Column
}

// Encode returns a version 5 file. Names are cut to 8 bytes and labels to 40.
func Encode(members ...Member) []byte { return encode(false, members) }

// EncodeV8 returns a version 8 file, which keeps long names, labels and formats.
func EncodeV8(members ...Member) []byte { return encode(true, members) }

const (
	stamp = "01JAN00:00:00:00"
	zeros = "000000000000000000000000000000"
)

type file struct {
	b  []byte
	v8 bool
}

func encode(v8 bool, members []Member) []byte {
	f := &file{v8: v8}
	f.header("LIBRARY", "LIBV8", zeros)
	f.text("SAS     SAS     SASLIB  9.4", 64)
	f.text(stamp+stamp, 96)
	for _, m := range members {
		f.member(m)
	}
	return f.b
}

func (f *file) member(m Member) {
	f.header("MEMBER", "MEMBV8", "000000000000000001600000000140")
	f.header("DSCRPTR", "DSCPTV8", zeros)
	if f.v8 {
		f.text(fmt.Sprintf("SAS     %-32.32sSASDATA 9.4", m.Name), 64)
	} else {
		f.text(fmt.Sprintf("SAS     %-8.8sSASDATA 9.4", m.Name), 64)
	}
	f.text(stamp+stamp, 48)
	f.text(m.Label, 48)

	f.header("NAMESTR", "NAMSTV8", fmt.Sprintf("%010d", len(m.Columns))+zeros[10:])
	lengths, offset, rows := make([]int, len(m.Columns)), 0, 0
	for i, c := range m.Columns {
		lengths[i], rows = c.length(), max(len(c.Numbers), len(c.Texts))
		f.namestr(c, i+1, offset)
		offset += lengths[i]
	}
	f.pad()
	count := zeros
	if f.v8 {
		f.longLabels(m.Columns)
		count = fmt.Sprintf("%15d", rows)
	}

	f.header("OBS", "OBSV8", count)
	for row := range rows {
		for i, c := range m.Columns {
			if c.Texts != nil {
				f.text(c.Texts[row], lengths[i])
			} else {
				f.b = binary.BigEndian.AppendUint64(f.b, ibm(c.Numbers[row]))[:len(f.b)+lengths[i]]
			}
		}
	}
	f.pad()
}

func (c Column) length() int {
	if c.Length > 0 {
		return c.Length
	}
	if c.Texts == nil {
		return 8
	}
	longest := 1
	for _, t := range c.Texts {
		longest = max(longest, len(t))
	}
	return longest
}

func (f *file) namestr(c Column, number, offset int) {
	end, kind := len(f.b)+140, 1
	if c.Texts != nil {
		kind = 2
	}
	f.shorts(kind, 0, c.length(), number)
	f.text(c.Name, 8)
	f.text(c.Label, 40)
	f.text(c.Format, 8)
	f.shorts(0, 0, 0, 0)
	f.text("", 8)
	f.shorts(0, 0, offset>>16, offset)
	if f.v8 {
		f.text(c.Name, 32)
		f.shorts(len(c.Label))
	}
	f.b = append(f.b, make([]byte, end-len(f.b))...)
}

func (f *file) longLabels(columns []Column) {
	entries, count := &file{}, 0
	for i, c := range columns {
		if len(c.Label) > 40 || len(c.Format) > 8 {
			entries.shorts(i+1, len(c.Name), len(c.Label), len(c.Format), 0)
			entries.b = append(entries.b, c.Name+c.Label+c.Format...)
			count++
		}
	}
	if count > 0 {
		f.header("", "LABELV9", fmt.Sprint(count))
		f.b = append(f.b, entries.b...)
		f.pad()
	}
}

// ibm returns x in IBM hexadecimal floating point, which is exact for
// magnitudes between 1e-78 and 1e75.
func ibm(x float64) uint64 {
	if math.IsNaN(x) {
		return '.' << 56
	}
	if x == 0 {
		return 0
	}
	fraction, twos := math.Frexp(math.Abs(x))
	sixteens := (twos + 3) >> 2
	sign := math.Float64bits(x) & (1 << 63)
	return sign | uint64(sixteens+64)<<56 | uint64(math.Ldexp(fraction, 56+twos-4*sixteens))
}

func (f *file) header(v5, v8, numbers string) {
	name := v5
	if f.v8 {
		name = v8
	}
	f.text(fmt.Sprintf("HEADER RECORD*******%-8sHEADER RECORD!!!!!!!%s", name, numbers), 80)
}

// text writes s in exactly width bytes.
func (f *file) text(s string, width int) {
	s = s[:min(len(s), width)]
	f.b = append(append(f.b, s...), strings.Repeat(" ", width-len(s))...)
}

func (f *file) shorts(values ...int) {
	for _, v := range values {
		f.b = binary.BigEndian.AppendUint16(f.b, uint16(v))
	}
}

func (f *file) pad() { f.text("", (80-len(f.b)%80)%80) }
