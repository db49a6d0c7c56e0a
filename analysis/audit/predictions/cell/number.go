package cell

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

var (
	errNotNumber = errors.New("is not a number")
	errAmbiguous = errors.New("is ambiguous: its mark could be a decimal one or a thousands separator, and no other number shows which; save the column without separators, or the risks with decimals")

	groupedByComma = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedByPoint = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	groupedBySpace = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([ '’]\d{3})+([.,]\d*)?$`)
)

// Unsettled is the decimal mark of a file that has shown none, where it is as
// likely to be a comma as a point.
const Unsettled = '?'

// Number reads a quantity of any size, or NaN if the cell is blank. Whether
// 1,234 is more than a thousand depends on the decimal mark.
func (c *Cell) Number() (float64, error) {
	if c.Kind != Text {
		return c.typedNumber()
	}
	text := Trim(c.Text)
	if v, ok := ParseDecimal(text, 0); ok {
		// A separator of thousands stands before the last three digits.
		n := len(text) - 4
		if n < 1 || text[n] == c.Mark || text[n] != ',' && (text[n] != '.' || c.Mark == 0) {
			return v, nil
		}
	}
	s := plainText(text)
	byComma, byPoint := groupedByComma.MatchString(s), groupedByPoint.MatchString(s)
	oneMark := strings.Count(s, ",")+strings.Count(s, ".") == 1
	switch {
	case oneMark && (byComma && c.Mark == 0 || (byComma || byPoint) && c.Mark == Unsettled):
		return 0, errAmbiguous
	case byComma && (!oneMark || c.Mark == '.'):
		s = strings.ReplaceAll(s, ",", "")
	case byPoint && (!oneMark || c.Mark == ','):
		s = strings.ReplaceAll(s, ".", "")
	case groupedBySpace.MatchString(s):
		s = strings.NewReplacer(" ", "", "'", "", "’", "").Replace(s)
	}
	return parseOrBlank(s, 0)
}

// Proportion reads a risk, or NaN if the cell is blank. A bare number is a
// percentage only if percent is set.
func (c *Cell) Proportion(percent bool) (float64, error) {
	if c.Kind != Text {
		v, err := c.typedNumber()
		if percent {
			v /= 100
		}
		return v, err
	}
	shift := 0
	if percent {
		shift = 2
	}
	text := c.Text
	if n := len(text) - 1; n < 0 || text[0]-'0' > 9 || text[n]-'0' > 9 {
		text = Trim(text)
		if n := len(text) - 1; n > 0 && text[n] == '%' {
			text, shift = Trim(text[:n]), 2
		}
	}
	if v, ok := ParseDecimal(text, shift); ok {
		return v, nil
	}
	s := plainText(text)
	if digits, ok := strings.CutSuffix(s, "%"); ok && digits != "" {
		s, shift = strings.TrimSpace(digits), 2
	}
	return parseOrBlank(s, shift)
}

func (c *Cell) typedNumber() (float64, error) {
	if c.Kind == Day || math.IsInf(c.Value, 0) {
		return 0, errNotNumber
	}
	return c.Value, nil
}

// plainText rewrites the digits, signs and spaces of other keyboards in ASCII.
func plainText(text []byte) string {
	if IsBlank(string(text)) {
		return ""
	}
	return strings.ReplaceAll(width.Fold.String(Tidy(string(text))), "−", "-")
}

func parseOrBlank(s string, shift int) (float64, error) {
	if IsBlank(s) || s == "None" || s == "-" {
		return math.NaN(), nil
	}
	if v, ok := ParseDecimal([]byte(s), shift); ok {
		return v, nil
	}
	return 0, errNotNumber
}

// ParseDecimal reads a finite number with a decimal point or comma, divided by
// 10^shift. The division is done in decimal, so that 17.3% is the very number
// that 0.173 is.
func ParseDecimal(text []byte, shift int) (float64, bool) {
	var mantissa uint64
	whole := 0
	for ; whole < len(text) && whole < 19 && text[whole]-'0' <= 9; whole++ {
		mantissa = 10*mantissa + uint64(text[whole]-'0')
	}
	places := shift + max(len(text)-whole-1, 0)
	if whole == 0 || places >= len(tens) || whole < len(text) && text[whole] != '.' && text[whole] != ',' {
		return parseWithStrconv(text, shift)
	}
	for at := whole + 1; at < len(text); at += 8 {
		n := min(len(text)-at, 8)
		digits, ok := eightDigits(FirstBytes(text[at:]), n)
		if !ok || mantissa >= fives[19-n]<<(19-n) {
			return parseWithStrconv(text, shift)
		}
		mantissa = mantissa*fives[n]<<n + digits
	}
	if mantissa < 1<<53 { // both are exact in binary, so their quotient is correctly rounded
		return float64(int64(mantissa)) / tens[places], true
	}
	// 10ⁿ is 5ⁿ2ⁿ. A quotient of 62 bits or more rounds correctly if its last bit says whether anything remained.
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(fives[places])
	quotient, remainder := bits.Div64(mantissa<<up>>2, mantissa<<up<<62, fives[places]<<down)
	return math.Ldexp(float64(int64(quotient|min(remainder, 1))), down-up-62-places), true
}

// eightDigits reads the first n bytes of a word at once, by joining pairs of digits, then fours, then all.
func eightDigits(word uint64, n int) (value uint64, ok bool) {
	const ones = 0x0101010101010101
	word = (word ^ '0'*ones) << ((64 - 8*n) & 63)
	ok = (word|(word+(0x80-10)*ones))&(0x80*ones) == 0
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, ok
}

// The powers of ten that a float holds exactly, and those of five.
var tens, fives = func() (tens [23]float64, fives [23]uint64) {
	for n, power := 0, uint64(1); n < len(tens); n, power = n+1, 5*power {
		tens[n], fives[n] = math.Pow10(n), power
	}
	return tens, fives
}()

// parseWithStrconv reads the numbers that have an exponent or very many digits, or begin with no digit.
func parseWithStrconv(text []byte, shift int) (float64, bool) {
	if len(text) == 0 || len(bytes.TrimLeft(text, "0123456789.,+-eE")) > 0 {
		return 0, false
	}
	spelt := append(make([]byte, 0, 32), text...)
	if mark := bytes.IndexByte(text, ','); mark >= 0 {
		spelt[mark] = '.'
	}
	if shift > 0 {
		exponent := 0
		if e := bytes.IndexAny(spelt, "eE"); e >= 0 {
			written, err := strconv.ParseInt(string(spelt[e+1:]), 10, 16)
			if err != nil {
				return 0, false
			}
			spelt, exponent = spelt[:e], int(written)
		}
		spelt = strconv.AppendInt(append(spelt, 'e'), int64(exponent-shift), 10)
	}
	v, err := strconv.ParseFloat(string(spelt), 64)
	return v, err == nil
}

// MarkIn gives the last point or comma of a text if a digit follows it, or else 0.
func MarkIn(text []byte) byte {
	if at := bytes.LastIndexAny(text, ".,"); at >= 0 && at+1 < len(text) && text[at+1]-'0' <= 9 {
		return text[at]
	}
	return 0
}
