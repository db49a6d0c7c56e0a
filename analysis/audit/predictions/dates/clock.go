package dates

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// IsBareDay is a quick proof that a cell has no time of day, as 2025-03-07 has none.
func IsBareDay(c *cell.Cell) bool { return len(c.Text) == 10 && c.Text[4] == '-' || c.Kind == cell.Day }

// DropClock reduces a moment to its day as written, whatever its zone. Days
// repeat, so a column has few distinct ones. Seconds and milliseconds count from the origin.
func DropClock(c *cell.Cell, origin time.Time) error {
	switch c.Kind {
	case cell.Day:
		return nil
	case cell.Text:
		if c.Text = cell.Trim(c.Text); IsBareDay(c) {
			return nil
		}
		colon := bytes.IndexByte(c.Text, ':')
		if colon >= 0 {
			c.Text = beforeClock(c.Text, colon)
		}
		c.Text = beforeDottedClock(c.Text)
		if colon >= 0 {
			return nil
		}
		if len(c.Text) >= 12 && runsIntoClock(c.Text) {
			c.Text = c.Text[:8]
			return nil
		}
		v, ok := cell.ParseDecimal(c.Text, 0)
		if !ok || v < 10_000 {
			return nil
		}
		*c = cell.Cell{Kind: cell.Number, Value: v}
	}
	switch v := c.Value; {
	case v >= 1.9e13 && v < 2.2e13: // yyyymmddhhmmss
		c.Value = math.Floor(v / 1e6)
	case v >= 1.9e11 && v < 2.2e11: // yyyymmddhhmm
		c.Value = math.Floor(v / 1e4)
	case v >= 1e8 && v < 1e13:
		if origin.IsZero() {
			return errNeedsOrigin
		}
		if v >= 1e11 { // milliseconds
			v /= 1000
		}
		*c = cell.Cell{Kind: cell.Day, Value: math.Floor((v + float64(origin.Unix())) / cell.SecondsPerDay)}
	case v >= 10_000:
		c.Value = math.Floor(v)
	}
	return nil
}

// beforeClock cuts a text before the hour that its first colon follows.
func beforeClock(text []byte, colon int) []byte {
	hour := colon
	for hour > 0 && text[hour-1]-'0' <= 9 {
		hour--
	}
	switch {
	case hour == 0 || hour == colon: // a label that has a colon
		return text
	case colon == 7 && hour == 5 || colon == 9 && hour == 5: // SAS: 07MAR25:10:15, 07MAR2025:10:15
		return text[:colon]
	case colon-hour > 2 || colon+2 >= len(text) || text[colon+1]-'0' > 9:
		return text
	}
	end := hour
	for end > 0 && (text[end-1] == ' ' || text[end-1] == 'T' || text[end-1] == ',' || text[end-1] == '_') {
		end--
	}
	if end == 0 || end == hour {
		return text
	}
	if year := text[max(len(text)-5, end):]; end == len("Sat Mar 15") && text[3] == ' ' && text[7] == ' ' && year[0] == ' ' && allDigits(year[1:]) {
		return slices.Concat(text[:end], year) // C's and Java's Sat Mar 15 10:15:00 CET 2025
	}
	return text[:end]
}

// runsIntoClock knows 20250307T101500Z, and HL7's 20250307101500+0100.
func runsIntoClock(text []byte) bool {
	zone := len(text) - len("+0100")
	return allDigits(text[:8]) && (text[8] == 'T' || zone >= 12 && (text[zone] == '+' || text[zone] == '-'))
}

func allDigits(text []byte) bool {
	return !slices.ContainsFunc(text, func(b byte) bool { return b-'0' > 9 })
}

// beforeDottedClock cuts off a time of day as Oracle, Db2 and some countries write
// it, such as 10.15.00, after the last digit of a date.
func beforeDottedClock(text []byte) []byte {
	digit := func(i int) bool { return i < len(text) && text[i]-'0' <= 9 }
	for end := len("1.3.25"); end+len(" 9.05") <= len(text); end++ {
		if b := text[end]; b != ' ' && b != 'T' && b != '-' || !digit(end-1) || !digit(end+1) {
			continue
		}
		point := end + 2
		if digit(point) {
			point++
		}
		if text[point] == '.' && digit(point+1) && digit(point+2) && !digit(point+3) {
			return text[:end]
		}
	}
	return text
}
