package tabular

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// A dialect is the punctuation of a delimited file.
type dialect struct {
	separator, newline byte
	backslashes        bool // escape a quote, as R's write.table has it
	mark               byte // of decimals
}

// records splits text as RFC 4180 says, and also allows spaces around a quoted
// field and quotes inside an unquoted one. Unlike encoding/csv it copies
// nothing, and looks only at separators, newlines and quotes, which it calls stops.
// A fuzz test holds it to encoding/csv's answers.
type records struct {
	dialect
	text     []byte
	at, line int // where the next record begins

	searched int    // how much of the text has been searched for stops
	stops    uint64 // a bit for each that is yet to be passed, in the last span searched
	fields   []cell.Cell
}

// span is how many bytes are searched for stops at once.
const span = 64

var (
	errOpenQuote  = errors.New("a quote opens a field and is never closed; close or remove it")
	errAfterQuote = errors.New("text follows a closing quote; double any quote inside a quoted field")
)

func (r *records) more() bool { return r.at < len(r.text) }

// next returns the next record, which is valid until the following call.
func (r *records) next() ([]cell.Cell, error) {
	for line, n := r.line, 0; ; {
		var end int
		if n, end = r.plainFields(n); end < 0 {
			r.search()
			continue
		}
		field := r.text[r.at:end]
		if end < len(r.text) && r.text[end] == '"' {
			if !r.opensField(r.text, end) {
				continue
			}
			var err error
			if field, end, err = r.quoted(end); err != nil {
				return nil, cell.LineError{Line: line, Err: err}
			}
		} else if last := len(field) - 1; last >= 0 && field[last] == '\r' && r.endsRecord(end) {
			field = field[:last]
		}
		if n == len(r.fields) {
			r.fields = append(r.fields, cell.Cell{Mark: r.mark})
		}
		r.fields[n].Text, r.at = field, end+1
		if n++; r.endsRecord(end) {
			r.line++
			return r.fields[:n], nil
		}
	}
}

// plainFields adds to n fields those that simply end at a separator, while there is
// room. It passes the next stop too, and gives its place, or −1 if the span has none.
func (r *records) plainFields(n int) (_, stop int) {
	text, fields, at, base := r.text, r.fields, r.at, r.searched-span
	for stops := r.stops; stops != 0; stops &= stops - 1 {
		switch end := base + bits.TrailingZeros64(stops); {
		case end < at: // part of a quoted field
		case uint(end) < uint(len(text)) && text[end] == r.separator && uint(n) < uint(len(fields)):
			fields[n].Text, at = text[at:end], end+1
			n++
		default:
			r.at, r.stops = at, stops&(stops-1)
			return n, end
		}
	}
	r.at = at
	return n, -1
}

func (r *records) endsRecord(at int) bool { return at >= len(r.text) || r.text[at] == r.newline }

// search finds the stops of the next span, eight bytes at a time. The end of the text is one too.
func (r *records) search() {
	const ones, low7, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	text := r.text[r.searched:]
	if len(text) < span {
		var padded [span]byte
		padded[copy(padded[:], text)] = r.newline
		text = padded[:]
	}
	separators, newlines := ones*uint64(r.separator), ones*uint64(r.newline)
	var stops uint64
	for i, text := 0, (*[span]byte)(text); i <= span-8; i += 8 {
		// Adding 0x7f sets a byte's top bit unless the byte is zero. The product gathers the top bits.
		word := binary.LittleEndian.Uint64(text[i:])
		ascii := word & low7
		others := ((ascii ^ separators) + low7) & ((ascii ^ newlines) + low7) & ((ascii ^ ones*'"') + low7)
		stops = stops>>8 | ^(others|word|low7)*gather&(0xff<<56)
	}
	r.stops, r.searched = stops, r.searched+span
}

// quoted reads the field that the quote at open begins, and gives the stop that ends it.
func (r *records) quoted(open int) (field []byte, end int, err error) {
	closing, plain := r.closingQuote(r.text, open)
	if closing < 0 {
		return nil, 0, errOpenQuote
	}
	if field = r.text[open+1 : closing]; !plain {
		r.line += bytes.Count(field, []byte{r.newline})
		field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
		if r.backslashes {
			field = bytes.ReplaceAll(field, []byte(`\"`), []byte(`"`))
		}
	}
	for end = closing + 1; !r.endsRecord(end) && r.text[end] != r.separator; end++ {
		if r.text[end] != ' ' && r.text[end] != '\r' {
			return nil, 0, errAfterQuote
		}
	}
	return field, end, nil
}

// opensField reports whether only spaces precede the quote at i in its field.
func (d *dialect) opensField(text []byte, i int) bool {
	for i > 0 && text[i-1] == ' ' && d.separator != ' ' {
		i--
	}
	return i == 0 || text[i-1] == d.separator || text[i-1] == d.newline
}

// closingQuote finds the end of the field that the quote at open begins, or −1.
// A plain field holds no quote or newline.
func (d *dialect) closingQuote(text []byte, open int) (closing int, plain bool) {
	plain = true
	for i := open + 1; i < len(text); i++ {
		if text[i] != '"' && text[i] != d.newline {
			continue
		}
		if text[i] == '"' && (!d.backslashes || text[i-1] != '\\') {
			if i+1 == len(text) || text[i+1] != '"' {
				return i, plain
			}
			i++
		}
		plain = false
	}
	return -1, false
}

// wholeRecords gives the length of the complete records at the start of text.
// A newline inside quotes ends none.
func (d *dialect) wholeRecords(text []byte) int {
	// A lone quote straight after other text ends a quoted field or lies outside
	// any, so there is seldom need to follow the quotes from the start.
	for i := len(text) - 2; i > max(len(text)-4096, 0); i-- {
		if text[i] == '"' && text[i+1] != '"' && bytes.IndexByte([]byte{'"', '\\', ' ', d.separator, d.newline}, text[i-1]) < 0 {
			if end := d.lastRecordEnd(text, i+1); end > 0 {
				return end
			}
		}
	}
	return d.lastRecordEnd(text, 0)
}

// lastRecordEnd follows the quotes from a place outside them, and gives 0 if no record ends after it.
func (d *dialect) lastRecordEnd(text []byte, at int) (end int) {
	for {
		unquoted, _, found := bytes.Cut(text[at:], []byte{'"'})
		if last := bytes.LastIndexByte(unquoted, d.newline); last >= 0 {
			end = at + last + 1
		}
		if at += len(unquoted); found && d.opensField(text, at) {
			at, _ = d.closingQuote(text, at)
		}
		if !found || at < 0 {
			return end
		}
		at++
	}
}
