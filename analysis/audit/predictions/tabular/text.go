package tabular

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// chunkSize is the text in one batch, and so the limit on one row.
const chunkSize = 1 << 20

var (
	errLongRow = fmt.Errorf("the row is longer than the limit of %d MiB; look for a quote that is never closed", chunkSize>>20)

	chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}
)

// readText cuts a delimited file into chunks of whole records.
func readText(src *Source, s *scan) error {
	in, encoding := s.decoded(src)
	var (
		d     dialect
		h     *Header
		carry []byte
	)
	for line, last := 1, false; !last; {
		chunk := chunks.Get().(*[chunkSize]byte)
		n := copy(chunk[:], carry)
		read, err := io.ReadFull(in, chunk[n:])
		if last = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !last {
			return err
		}
		text := chunk[:n+read]
		if h == nil {
			var body records
			if h, body, err = s.findHeader(text); err != nil {
				return err
			}
			d, text, line = body.dialect, body.text, body.line
			d.mark = body.decimalMark(h)
			s.Begin(h, Facts{Encoding: encoding, Mark: d.mark})
		}
		end := len(text)
		if !last {
			if end = d.wholeRecords(text); end == 0 && len(text) == chunkSize {
				return cell.LineError{Line: line, Err: errLongRow}
			}
		}
		carry = append(carry[:0], text[end:]...)
		rows := records{dialect: d, text: text[:end], line: line}
		if line += bytes.Count(rows.text, []byte{d.newline}); line > maxRows+headerRows {
			return errManyRows
		}
		if err := s.submit(func(to Coder) error {
			defer chunks.Put(chunk)
			return rows.addTo(to, h)
		}); err != nil {
			return err
		}
	}
	return nil
}

// decoded gives the text as UTF-8, following its byte order mark, and the name of the encoding that this gives.
func (s *scan) decoded(src *Source) (io.Reader, string) {
	mark, _ := src.in.Peek(2)
	named := map[string]string{"\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be", "\xef\xbb": "utf-8"}[string(mark)]
	if s.Charset != nil {
		return transform.NewReader(src, unicode.BOMOverride(s.Charset.NewDecoder())), named
	}
	if mark[0] < utf8.RuneSelf {
		return src, named // spares two copies
	}
	return transform.NewReader(src, unicode.BOMOverride(transform.Nop)), named
}

func (r *records) addTo(to Coder, h *Header) error {
	if err := r.checkEncoding(); err != nil {
		return err
	}
	for r.more() {
		line, start := r.line, r.at
		fields, err := r.next()
		if err != nil {
			return err
		}
		if r.line > line+1 && r.swallowsRows(h, r.text[start:min(r.at, len(r.text))]) {
			return cell.ErrorAt(line, "a stray quote makes one field of the rows from here to line %d; remove it, or export the file with its text quoted", r.line-1)
		}
		if err := h.addFields(to, fields, line, true); err != nil {
			return err
		}
	}
	return nil
}

// checkEncoding also refuses NUL, the sign of UTF-16 without a byte order mark.
func (r records) checkEncoding() error {
	valid := func(text []byte) bool { return utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 }
	if valid(r.text) {
		return nil
	}
	for text := range bytes.SplitSeq(r.text, []byte{r.newline}) {
		if bytes.IndexByte(text, 0) >= 0 {
			return cell.ErrorAt(r.line, "the text has a NUL byte; if it is UTF-16, add --encoding utf-16le, and otherwise export it again")
		}
		if !valid(text) {
			break
		}
		r.line++
	}
	return cell.LineError{Line: r.line, Err: cell.ErrEncoding}
}
