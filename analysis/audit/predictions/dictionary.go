package predictions

import (
	"encoding/binary"
	"math"
	"sync"
	"unicode/utf8"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// A dictionary numbers the distinct texts of one column, so that a row stores
// a code and each text is interpreted once. Code 0 stands for every blank.
// Codes depend on the timing of batches; nothing that is reported does.
type dictionary struct {
	mu      sync.Mutex
	codes   map[string]uint16
	entries []cell.Entry
	bytes   int // of the entries
	limit   int
	full    error
}

const blankCode = 0

func newDictionary(limit int, full error) *dictionary {
	return &dictionary{codes: map[string]uint16{}, entries: []cell.Entry{blankCode: {}}, limit: limit, full: full}
}

func (d *dictionary) code(text string, line int) (uint16, error) {
	if !utf8.ValidString(text) {
		return 0, cell.LineError{Line: line, Err: cell.ErrEncoding}
	}
	if len(text) > cell.MaxLabel {
		return 0, cell.ErrorAt(line, "%s is longer than the limit of %d bytes for a label; check the columns named", cell.Quoted(text), cell.MaxLabel)
	}
	if text = cell.Tidy(text); cell.IsBlank(text) {
		return blankCode, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	code, known := d.codes[text]
	if !known {
		if d.bytes += len(text); len(d.entries) > d.limit || d.bytes > maxLabelBytes {
			return 0, d.full
		}
		code = uint16(len(d.entries))
		d.codes[text] = code
		d.entries = append(d.entries, cell.Entry{Text: text, Line: line})
	}
	d.entries[code].Line = min(d.entries[code].Line, line)
	return code, nil
}

// A lookup is one coder's cache of a dictionary, which needs no lock. Numbers
// and short texts, dates among them, are found without hashing a string.
type lookup struct {
	shared *dictionary
	single [256]uint16 // by the byte of a one-byte text; 0 until it is known, or if it is blank
	short  []shortCode // a hash table, whose length is a power of two
	filled int
	texts  map[string]uint16
}

const golden = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, whose multiples spread evenly

type shortCode struct {
	head, tail uint64 // the cell's bytes, or its value
	shape      uint16 // its kind and length; 0 while the place is empty
	code       uint16
}

func newLookup(shared *dictionary) *lookup {
	return &lookup{shared: shared, short: make([]shortCode, 64), texts: map[string]uint16{}}
}

// known gives the code of a one-byte text that has been seen, at less cost than a call, or else 0.
func (l *lookup) known(c *cell.Cell) uint16 {
	if len(c.Text) != 1 {
		return blankCode
	}
	return l.single[c.Text[0]]
}

func (l *lookup) code(c *cell.Cell, line int) (uint16, error) {
	var head, tail uint64
	text, n := c.Text, len(c.Text)
	switch {
	case c.Kind != cell.Text:
		head, n = math.Float64bits(c.Value), 16+int(c.Kind)
	case n > 16:
		return l.textCode(text, line)
	case n > 8:
		head, tail = binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[n-8:])
	default:
		head = cell.FirstBytes(text)
	}
	mixed, shape := head*golden+tail, uint16(n+1)
	for at := (mixed ^ mixed>>32) * golden >> 40; ; at++ {
		place := &l.short[at&uint64(len(l.short)-1)]
		if place.head == head && place.tail == tail && place.shape == shape {
			return place.code, nil
		} else if place.shape == 0 {
			return l.remember(place, shortCode{head: head, tail: tail, shape: shape}, c, line)
		}
	}
}

// remember fills an empty place. A table that grows crowded begins again, larger.
func (l *lookup) remember(place *shortCode, key shortCode, c *cell.Cell, line int) (_ uint16, err error) {
	if key.code, err = l.textCode([]byte(c.String()), line); err != nil {
		return 0, err
	}
	if *place = key; len(c.Text) == 1 {
		l.single[c.Text[0]] = key.code
	}
	if l.filled++; l.filled > len(l.short)/4 {
		l.short, l.filled = make([]shortCode, min(2*len(l.short), 1<<18)), 0
	}
	return key.code, nil
}

func (l *lookup) textCode(text []byte, line int) (uint16, error) {
	if code, known := l.texts[string(text)]; known {
		return code, nil
	}
	code, err := l.shared.code(string(text), line)
	if err == nil && len(l.texts) < 2*maxDates {
		l.texts[string(text)] = code
	}
	return code, err
}
