// Package xpt reads SAS transport files, versions 5 and 8, as a stream.
//
// The layout is that of SAS technical paper TS-140: a sequence of 80-byte
// records that holds one or more members (data sets), each a header followed
// by rows of fixed length. A [Reader] hands out the rows in batches, and a cell
// is decoded only when asked for, so memory does not grow with the file.
//
// The package knows nothing of NHANES, of compression or of file names. Its
// errors give the cause, and the caller adds the name.
package xpt

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// A header that declares more than these limits is refused.
const (
	maxColumns   = 32767
	maxRowLength = 4 << 20
)

const (
	recordLength = 80
	batchLength  = 128 << 10 // small enough to stay in cache from hashing to decoding
)

var errCutShort = errors.New("the length is not a multiple of 80 bytes, so the file was cut short or its line ends were converted; copy it again in binary mode")

// A Reader walks through the members of a transport file and their rows.
//
// The format has no checksum, and lost bytes show only at the end of the file.
// Trust the rows of a member once [Reader.NextRows] has returned [io.EOF].
type Reader struct {
	buffer *bufio.Reader // kept from one file to the next
	in     *bufio.Reader // buffer, or a larger one around it for very long rows
	offset int64         // bytes consumed
	err    error         // the first failure, which every later call repeats

	version *version
	rows    observations
}

// NewReader returns a Reader of the transport file in src.
func NewReader(src io.Reader) *Reader {
	r := &Reader{buffer: bufio.NewReaderSize(nil, batchLength)}
	r.Reset(src)
	return r
}

// Reset starts on another file, reusing the Reader's memory.
func (r *Reader) Reset(src io.Reader) {
	r.buffer.Reset(src)
	*r = Reader{buffer: r.buffer, in: r.buffer}
}

// NextMember skips any unread rows and returns the next member's description.
// After the last member it returns [io.EOF]. A file with no member is an error.
func (r *Reader) NextMember() (Member, error) {
	for r.rows.open && r.err == nil {
		_, _ = r.NextRows() // a failure stays in r.err
	}
	if r.err != nil {
		return Member{}, r.err
	}
	if r.version == nil {
		r.err = r.readLibraryHeader()
	} else {
		_, r.err = r.in.Peek(1)
	}
	if r.err != nil {
		return Member{}, r.err
	}
	var member Member
	member, r.err = r.readMemberHeader()
	return member, r.err
}

// NextRows returns the next batch of the current member, which is never empty
// and is valid until the next call. After the last batch it returns [io.EOF].
func (r *Reader) NextRows() (Rows, error) {
	if r.err != nil {
		return Rows{}, r.err
	}
	if !r.rows.open {
		return Rows{}, io.EOF
	}
	var data []byte
	if data, r.err = r.readRows(); r.err != nil {
		return Rows{}, r.err
	}
	if len(data) == 0 {
		return Rows{}, io.EOF
	}
	return Rows{data: data, length: r.rows.length, n: len(data) / r.rows.length}, nil
}

// readRows consumes as many whole rows as the buffer holds.
func (r *Reader) readRows() ([]byte, error) {
	window, err := r.in.Peek(r.in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	end, last := r.findMemberHeader(window)
	if !last && err != nil {
		if end != len(window) {
			return nil, errCutShort
		}
		last = true
	}
	if last {
		r.discard(end)
		return r.rows.finish(window[:end])
	}
	// The latest record may prove to be the member's last, and so hold padding.
	data, err := r.rows.take(window[:end-recordLength])
	r.discard(len(data))
	return data, err
}

// findMemberHeader returns where in window the next member begins or, failing
// that, where the last whole record ends. Nothing else marks the end of rows.
func (r *Reader) findMemberHeader(window []byte) (end int, found bool) {
	header := []byte(headerPrefix(r.version.member))
	end = int((recordLength - r.offset%recordLength) % recordLength)
	for ; end+recordLength <= len(window); end += recordLength {
		if window[end] == header[0] && bytes.HasPrefix(window[end:], header) {
			return end, true
		}
	}
	return end, false
}

// read consumes n bytes of a header. They are valid until the next read.
func (r *Reader) read(n int) ([]byte, error) {
	b, err := r.in.Peek(n)
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the file ends inside a header, after %d bytes; copy it again", r.offset+int64(len(b)))
	}
	r.discard(len(b))
	return b, err
}

// readPadding consumes what is left of the current record.
func (r *Reader) readPadding() ([]byte, error) {
	return r.read(int((recordLength - r.offset%recordLength) % recordLength))
}

// discard consumes n bytes that are already in the buffer, which cannot fail.
func (r *Reader) discard(n int) {
	_, _ = r.in.Discard(n)
	r.offset += int64(n)
}
