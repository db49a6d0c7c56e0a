// Package compact rewrites results.json, without loss, in the form that pages
// carry. static/js/21-ledger.js reads that form.
//
// The entries of a large ledger repeat a few lines that differ only in their
// key, number, label and inputs. So each line becomes a form with marks in those
// places, and a page need parse only the forms to know what kinds of entry there
// are. The result is a table: its columns are separated by NUL, and their rows by
// newlines. The first column lists the distinct forms. The others have a row
// for each line: the number of its form, then what stands for each mark. An
// empty row repeats the one above. JSON holds no control character unescaped,
// so the marks and separators need no escaping.
package compact

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

// The marks, each of which is the number of its column after the forms. A key is
// split after the stem that it shares with its first input, and a label before the
// tail that it shares with the one above, since those stay the same for many rows.
// The four pieces keep their quotes, so that none is ever empty.
const (
	stemMark = iota + 1
	keyMark
	valueMark
	textMark
	labelMark
	tailMark
	inputsMark
	// imageMark takes the next of the images, which no script needs.
	imageMark
)

const separator = "\x00"

// A line is one of results.json, as far as it has been turned into a form.
type line struct {
	form, rest []byte
	cells      [imageMark + 1][]byte
	label      []byte // of the entry above
}

// next moves on to just after start, and returns the text from there to end.
func (l *line) next(start, end string) []byte {
	before, after, _ := bytes.Cut(l.rest, []byte(start))
	n := bytes.Index(after, []byte(end))
	if n < 0 {
		return nil
	}
	l.form, l.rest = append(append(l.form, before...), start...), after
	return after[:n]
}

// mark puts a mark in place of the text that the rest starts with.
func (l *line) mark(column byte, text []byte) {
	if len(text) > 0 {
		l.form, l.cells[column], l.rest = append(l.form, column), text, l.rest[len(text):]
	}
}

// markEntry follows the order in which an entry's fields are written.
func (l *line) markEntry() {
	_, inputs, _ := bytes.Cut(l.rest, []byte(`,"inputs":[`))
	key, same := l.next("", `:{"value":`), 0
	for same < min(len(key), len(inputs)) && key[same] == inputs[same] {
		same++
	}
	stem := key[:min(len(key), max(bytes.LastIndexByte(key[:same], '.'), 1))]
	l.mark(stemMark, stem)
	l.mark(keyMark, key[len(stem):])
	if value := l.next(`:{"value":`, ","); len(bytes.Trim(value, "0123456789+-.e")) == 0 {
		l.mark(valueMark, value)
		l.mark(textMark, l.next(`,"text":"`, `"`))
	}
	label := l.next(`,"label":`, `,"method":`)
	tail := label
	for len(tail) > 1 && (tail[0] != ',' || !bytes.HasSuffix(l.label, tail)) {
		tail = tail[1:]
	}
	l.mark(labelMark, label[:len(label)-len(tail)])
	l.mark(tailMark, tail)
	// A quote after a backslash does not end the list.
	if inputs = l.next(`,"inputs":[`, `"]`); bytes.HasPrefix(inputs, stem) && !bytes.HasSuffix(inputs, []byte(`\`)) {
		l.mark(stemMark, stem)
		l.mark(inputsMark, inputs[len(stem):])
	}
	l.label = label
	l.mark(imageMark, l.next(`,"data":"`, `"`))
}

// Split returns the table of a results.json, and its images one a line.
func Split(results []byte) (table, images []byte) {
	var (
		l       line
		numbers = map[string][]byte{}
		columns [imageMark][]byte
	)
	for text := range bytes.SplitSeq(results, []byte("\n")) {
		above := l.cells
		if l.form, l.rest, l.cells[imageMark] = l.form[:0], text, nil; bytes.HasPrefix(text, []byte(`"`)) {
			l.markEntry()
		}
		l.form = append(l.form, l.rest...)
		if l.cells[0] = numbers[string(l.form)]; l.cells[0] == nil {
			l.cells[0] = strconv.AppendInt(nil, int64(len(numbers)), 10)
			numbers[string(l.form)], table = l.cells[0], append(append(table, l.form...), '\n')
		}
		for i := range columns {
			if !bytes.Equal(l.cells[i], above[i]) {
				columns[i] = append(columns[i], l.cells[i]...)
			}
			columns[i] = append(columns[i], '\n')
		}
		if image := l.cells[imageMark]; image != nil {
			images = append(append(images, image...), '\n')
		}
	}
	return bytes.Join(append([][]byte{table}, columns[:]...), []byte(separator)), images
}

var errDamaged = errors.New("its table of results is damaged")

// longest stops a damaged table from expanding without end.
const longest = 1 << 30

// Join undoes [Split].
func Join(table, images []byte) ([]byte, error) {
	rows := func(column string) []string { return strings.Split(strings.TrimSuffix(column, "\n"), "\n") }
	var columns [][]string
	for column := range strings.SplitSeq(string(table), separator) {
		columns = append(columns, rows(column))
	}
	if len(columns) != 1+imageMark {
		return nil, errDamaged
	}
	forms, columns, pictures := columns[0], columns[1:], string(images)
	var results []byte
	var row [imageMark + 1]string
	for i := range columns[0] {
		for c, column := range columns {
			if i >= len(column) {
				return nil, errDamaged
			} else if column[i] != "" {
				row[c] = column[i]
			}
		}
		number, err := strconv.Atoi(row[0])
		if err != nil || number < 0 || number >= len(forms) {
			return nil, errDamaged
		}
		for _, b := range []byte(forms[number]) {
			if b == imageMark {
				row[b], pictures, _ = strings.Cut(pictures, "\n")
			}
			if b > imageMark {
				results = append(results, b)
			} else if results = append(results, row[b]...); len(results) > longest {
				return nil, errDamaged
			}
		}
		results = append(results, '\n')
	}
	return results[:len(results)-1], nil
}
