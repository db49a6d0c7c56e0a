package tabular

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/charmap"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// The formats.
const (
	Text      = "text"
	Workbook  = "xlsx"
	Parquet   = "Parquet"
	Transport = "SAS transport"
)

// signatures tell formats by their first bytes, since standard input has no
// name and names mislead. Anything else is text.
var signatures = []struct{ start, format, refusal string }{
	{start: `PK\x03\x04`, format: Workbook},
	{start: `PAR1\x15`, format: Parquet},
	{start: `HEADER RECORD\*{7}|\*\*COMPRESSED\*\*`, format: Transport},
	{start: `\xd0\xcf\x11\xe0`, refusal: "an old .xls or a password-protected workbook; save it as xlsx or CSV, without a password"},
	{start: `\x00{12}\xc2\xea\x81\x60`, refusal: "a SAS sas7bdat file; write it as CSV with PROC EXPORT"},
	{start: `<stata_dta>|[\x66-\x73][\x01\x02]\x01`, refusal: "a Stata .dta file; write it as CSV with export delimited"},
	{start: `\$FL[23]`, refusal: "an SPSS .sav file; write it as CSV with File > Export, or SAVE TRANSLATE /TYPE=CSV"},
	{start: `X\n\x00\x00|A\n[23]\n`, refusal: "an R .rds file; write it as CSV with write.csv(readRDS(...), ...)"},
	{start: `RD[XA][23]\n`, refusal: "an R .RData file; load it, and write the table with write.csv"},
	{start: `ARROW1\x00|FEA1\x00`, refusal: "an Arrow or Feather file; write it as Parquet or CSV"},
	{start: `\x80[\x02-\x05]`, refusal: "a Python pickle; write the table with to_parquet or to_csv"},
	{start: `SQLite format 3`, refusal: "a SQLite database; export the table as CSV"},
	{start: `\[?\s*\{\s*"[^"]*"\s*:`, refusal: "JSON; write the table as CSV or Parquet"},
	{start: `\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY`, refusal: "compressed with zstd, xz or bzip2; decompress it or, if it is an R .rds file, write it with write.csv"},
	{start: `\x1f\x8b`, refusal: "gzipped twice; decompress it"},
}

// anySignature has a group for each.
var anySignature = sync.OnceValue(func() *regexp.Regexp {
	var starts []string
	for _, s := range signatures {
		starts = append(starts, "("+s.start+")")
	}
	return regexp.MustCompile("^(?:" + strings.Join(starts, "|") + ")")
})

// A Source is the decompressed content of a file, hashed as it is read.
type Source struct {
	Format string
	in     *bufio.Reader
	file   *io.SectionReader // the same bytes, when they lie uncompressed on disk
	hash   hash.Hash
	size   int64
	folder string // of Parquet files, which are the source instead
}

// Open tells the format of a file, a folder or a stream.
func Open(in io.Reader) (*Source, error) {
	src := &Source{Format: Text, in: bufio.NewReader(in), hash: sha256.New()}
	if file, ok := in.(*os.File); ok {
		switch info, err := file.Stat(); {
		case err != nil:
		case info.IsDir():
			src.Format, src.folder, src.in = Parquet, file.Name(), bufio.NewReader(bytes.NewReader(nil))
			return src, nil
		case info.Size() > maxBytes:
			return nil, errTooLarge
		case info.Mode().IsRegular():
			src.file = io.NewSectionReader(file, 0, info.Size())
		}
	}
	if head, _ := src.in.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(bufio.NewReaderSize(src.in, 1<<18))
		if err != nil {
			return nil, cell.Damaged(err)
		}
		src.in, src.file = bufio.NewReader(unzipped), nil
	}
	head, err := src.in.Peek(32)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, cell.Damaged(err)
	}
	if len(head) == 0 {
		return nil, errors.New("the file is empty; export it again")
	}
	head, _ = charmap.ISO8859_1.NewDecoder().Bytes(head) // patterns match characters, and Latin-1 has one for every byte
	if found := anySignature().FindSubmatch(head); found != nil {
		s := signatures[slices.IndexFunc(found[1:], func(start []byte) bool { return start != nil })]
		if s.refusal != "" {
			return nil, fmt.Errorf("the file is %s", s.refusal)
		}
		src.Format = s.format
	}
	return src, nil
}

var errTooLarge = fmt.Errorf("the data are larger than the limit of %d GiB; export fewer columns or rows", maxBytes>>30)

func (src *Source) Read(p []byte) (int, error) {
	n, err := src.in.Read(p)
	src.hash.Write(p[:n])
	if src.size += int64(n); src.size > maxBytes {
		return n, errTooLarge
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, cell.Damaged(err)
	}
	return n, err
}

// randomAccess serves the formats whose index is at their end.
func (src *Source) randomAccess() (*io.SectionReader, error) {
	if src.file != nil {
		return src.file, nil
	}
	var pieces [][]byte // joined only once they are known to be within the limit
	for size := 0; size <= maxHeldBytes; size += chunkSize {
		piece := make([]byte, chunkSize)
		n, err := io.ReadFull(src, piece)
		if pieces = append(pieces, piece[:n]); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return io.NewSectionReader(bytes.NewReader(slices.Concat(pieces...)), 0, int64(size+n)), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%s from a pipe or gzip is limited to %d GiB; name the uncompressed file", src.Format, maxHeldBytes>>30)
}

// Checksum hashes whatever the format left unread, too.
func (src *Source) Checksum() (string, error) {
	_, err := io.Copy(io.Discard, src)
	return hex.EncodeToString(src.hash.Sum(nil)), err
}

// Unit is what the format calls a position.
func (src *Source) Unit() string {
	if src.Format == Text {
		return "line"
	}
	return "row"
}
