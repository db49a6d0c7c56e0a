// Package cell holds one value of a user's table, and reads it as a number, a
// blank or a name in the ways that people and their programs write those.
package cell

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// A Cell is a value as its format stores it. The zero Cell is blank.
type Cell struct {
	Text  []byte
	Value float64
	Kind  Kind
	Mark  byte // the decimal mark of its file's text: a point, a comma, Unsettled, or 0 if a point is to be expected
}

// MaxLabel is the most bytes of a label, with its padding, or of a workbook's cell that is used.
const MaxLabel = 8192

// A Kind says whether a cell's Text or its Value holds it.
type Kind uint8

// The kinds of cell.
const (
	Text   Kind = iota
	Number      // NaN is missing
	Day         // days since 1970
)

// SecondsPerDay ignores leap seconds, as every format does.
const SecondsPerDay = 24 * 60 * 60

// String spells the cell as a text file would.
func (c Cell) String() string {
	switch c.Kind {
	case Number:
		return strconv.FormatFloat(c.Value, 'f', -1, 64)
	case Day:
		return time.Unix(int64(c.Value)*SecondsPerDay, 0).UTC().Format(time.DateOnly)
	}
	return string(c.Text)
}

// Quoted shows a user's text in a message, shortened if it is long.
func Quoted(text string) string {
	if runes := []rune(text); len(runes) > 40 {
		text = string(runes[:40]) + "…"
	}
	return strconv.Quote(text)
}

// Tidy removes what a reader cannot see, and a terminal might obey.
func Tidy(text string) string {
	if isPlain(text) {
		return text
	}
	visible := strings.Map(func(r rune) rune {
		if r == '\ufeff' || r == '\u200b' || unicode.Is(unicode.Bidi_Control, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(norm.NFC.String(visible)), " ")
}

// isPlain reports whether a text is printable ASCII, with spaces only singly and inside it.
func isPlain(text string) bool {
	for i := range len(text) {
		if text[i]-'!' >= 94 && (text[i] != ' ' || i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}

// Fold gives equal results for texts that differ only in case, spacing or width.
func Fold(text string) string {
	if isPlain(text) {
		return strings.ToLower(text)
	}
	return cases.Fold().String(width.Fold.String(Tidy(text)))
}

// blanks are the ways in which databases, spreadsheets and statistical
// packages write a missing value.
var blanks = []string{
	"", "NA", "N/A", "NULL", "NaN", ".", "<NA>", "NaT", `\N`, "(null)", "(missing)",
	"#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?",
}

// IsBlank reports whether a text stands for a missing value.
func IsBlank(text string) bool {
	if len(text) == 2 && text[0] == '.' && (unicode.IsLetter(rune(text[1])) || text[1] == '_') {
		return true // Stata's .a to .z, and SAS's .A to .Z and ._
	}
	for _, blank := range blanks {
		if len(text) == len(blank) && strings.EqualFold(text, blank) {
			return true
		}
	}
	return false
}

// Trim is bytes.TrimSpace, but quicker where there is nothing to trim.
func Trim(text []byte) []byte {
	if n := len(text); n > 0 && text[0]-'!' < 94 && text[n-1]-'!' < 94 {
		return text
	}
	return bytes.TrimSpace(text)
}

// FirstBytes gives up to eight bytes of a text as one number, the first lowest.
func FirstBytes(text []byte) uint64 {
	if cap(text) < 8 {
		var padded [8]byte
		copy(padded[:], text)
		text = padded[:len(text)]
	}
	return binary.LittleEndian.Uint64(text[:8]) & (1<<(8*uint(len(text))) - 1)
}

var (
	camelCase = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	nonWord   = regexp.MustCompile(`[^\pL\d]+`)
)

// Words parts a name such as patientID or PATIENT_ID into folded words.
func Words(name string) string {
	return strings.TrimSpace(nonWord.ReplaceAllString(Fold(camelCase.ReplaceAllString(name, "$1 $2")), " "))
}
