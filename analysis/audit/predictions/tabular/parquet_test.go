package tabular

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

func FuzzArrowType(f *testing.F) {
	note, _ := os.ReadFile("testdata/duration-schema.bin")
	f.Add(note, "x")
	f.Add(note[:60], "y")
	f.Fuzz(func(t *testing.T, message []byte, name string) {
		if arrowType(message, name) != 0 && strings.Trim(name, "\x00") != "" && !bytes.Contains(message, []byte(name)) {
			t.Errorf("found a field %q that is not there", name)
		}
	})
}

// A textCoder keeps the first cell of each row.
type textCoder []string

func (c *textCoder) Add(row []cell.Cell, _ int) error { *c = append(*c, row[0].String()); return nil }
func (*textCoder) NotData()                           {}
func (*textCoder) EndBatch(int)                       {}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// readColumn reads column x of a Parquet file, and fails the test if that takes much memory.
func readColumn(t *testing.T, file []byte) ([]string, error) {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	r := parquetReader{scan: &scan{Request: Request{Choose: func(h *Header) { h.Want("--risk", "x") }, Begin: func(*Header, Facts) {}}}}
	var got textCoder
	groups, err := r.rowGroups(section(file), nil)
	for i := 0; i < len(groups) && err == nil; i++ {
		err = groups[i](&got)
	}
	if used := allocated() - before; used > 64<<20 {
		t.Fatalf("%d MiB were allocated for %q", used>>20, file)
	}
	return got, err
}

type storedColumn struct {
	file []byte
	want []string
}

// storedColumns has a column with a null in every codec, encoding and version of page.
func storedColumns(tb testing.TB) (all []storedColumn) {
	add := func(node parquet.Node, codec compress.Codec, version int, a, b parquet.Value) {
		var out bytes.Buffer
		w := parquet.NewWriter(&out, parquet.NewSchema("", parquet.Group{"x": parquet.Optional(node)}), parquet.Compression(codec), parquet.DataPageVersion(version))
		_, err := w.WriteRows([]parquet.Row{{a.Level(0, 1, 0)}, {parquet.NullValue()}, {b.Level(0, 1, 0)}, {b.Level(0, 1, 0)}})
		if err = errors.Join(err, w.Close()); err != nil {
			tb.Fatal(err)
		}
		all = append(all, storedColumn{out.Bytes(), []string{a.String(), "", b.String(), b.String()}})
	}
	ward, wards := parquet.ValueOf("ward"), parquet.ValueOf("wards")
	for i, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Zstd, &parquet.Lz4Raw, &parquet.Gzip, &parquet.Brotli} {
		add(parquet.Encoded(parquet.String(), &parquet.RLEDictionary), codec, 1+i%2, ward, wards)
	}
	add(parquet.Encoded(parquet.String(), &parquet.DeltaByteArray), &parquet.Uncompressed, 2, ward, wards)
	add(parquet.Encoded(parquet.String(), &parquet.DeltaLengthByteArray), &parquet.Uncompressed, 1, ward, wards)
	add(parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked), &parquet.Uncompressed, 1, parquet.ValueOf(7), parquet.ValueOf(-9))
	add(parquet.Encoded(parquet.Leaf(parquet.BooleanType), &parquet.RLE), &parquet.Uncompressed, 2, parquet.ValueOf(true), parquet.ValueOf(false))
	add(parquet.Encoded(parquet.Leaf(parquet.DoubleType), &parquet.Plain), &parquet.Uncompressed, 1, parquet.ValueOf(0.5), parquet.ValueOf(0.25))
	return all
}

// withoutChecksums rewrites the pages as most programs write them, so that damage is not caught so early.
func withoutChecksums(tb testing.TB, file []byte) (_ []byte, pagesEnd int) {
	opened, err := parquet.OpenFile(section(file), int64(len(file)))
	if err != nil {
		tb.Fatal(err)
	}
	file, pagesEnd = slices.Clone(file), 4+int(opened.Metadata().RowGroups[0].Columns[0].MetaData.TotalCompressedSize)
	for at := 4; at < pagesEnd; {
		var h format.PageHeader
		in := new(thrift.CompactProtocol).NewReaderFromBytes(file[at:])
		if err := thrift.NewDecoder(in).Decode(&h); err != nil {
			tb.Fatal(err)
		}
		checksum := binary.AppendVarint(nil, int64(h.CRC))
		zero := append(bytes.Repeat([]byte{0x80}, len(checksum)-1), 0) // of the same length
		copy(file[at+bytes.Index(file[at:], checksum):], zero)
		at += in.BytesRead() + int(h.CompressedPageSize)
	}
	return file, pagesEnd
}

// Wherever damage writes a huge number, the file is read or refused in little memory.
func TestDamagedParquetTakesLittleMemory(t *testing.T) {
	for i, c := range storedColumns(t) {
		file, end := withoutChecksums(t, c.file)
		got, err := readColumn(t, file)
		equal(t, err, nil)
		equal(t, got, c.want)
		if i == 0 {
			end = len(file) // the footer too
		}
		refused := 0
		for at := 4; at < end; at++ {
			for _, huge := range []string{"\xfe\xff\xff\xff\x07", "\xfc\xff\xff\xff\xff\x07"} { // a count or size; a list
				damaged := slices.Clone(file)
				copy(damaged[at:], huge)
				if _, err := readColumn(t, damaged); err != nil && strings.Contains(err.Error(), "damaged") {
					refused++
				}
			}
		}
		equal(t, refused > end, true)
	}
}

func TestAPagesChecksumIsHeldTo(t *testing.T) {
	_, err := readColumn(t, bytes.Replace(storedColumns(t)[0].file, []byte("ward"), []byte("word"), 1))
	equal(t, strings.Contains(fmt.Sprint(err), `column "x": a page does not match its checksum`), true)
}

func TestADamagedCountOfRowsLosesNone(t *testing.T) {
	file := storedColumns(t)[0].file
	opened, err := parquet.OpenFile(section(file), int64(len(file)))
	equal(t, err, nil)
	opened.Metadata().RowGroups[0].NumRows = 0
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), opened.Metadata())
	equal(t, err, nil)
	_, err = readColumn(t, slices.Concat(file, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte("PAR1")))
	equal(t, strings.Contains(fmt.Sprint(err), "a group of 0 rows has a column of 4"), true)
}

func FuzzParquet(f *testing.F) {
	for _, c := range storedColumns(f) {
		file, _ := withoutChecksums(f, c.file)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) { _, _ = readColumn(t, file) })
}

func TestAnEmptyPageIsPassedOver(t *testing.T) {
	var chunk []byte
	for _, data := range [][]byte{nil, nil, binary.LittleEndian.AppendUint64(nil, math.Float64bits(0.25))} {
		h := format.PageHeader{CompressedPageSize: int32(len(data)), UncompressedPageSize: int32(len(data))}
		h.DataPageHeader.V.NumValues, h.DataPageHeader.Valid = int32(len(data)/8), true
		header, err := thrift.Marshal(new(thrift.CompactProtocol), &h)
		equal(t, err, nil)
		chunk = slices.Concat(chunk, header, data)
	}
	meta := &format.ColumnMetaData{NumValues: 1, TotalCompressedSize: int64(len(chunk)), TotalUncompressedSize: int64(len(chunk))}
	pages := newPageReader(section(chunk), parquet.LeafColumn{Node: parquet.Leaf(parquet.DoubleType)}, meta)
	v, err := pages.next()
	equal(t, err, nil)
	equal(t, v.Double(), 0.25)
	_, err = pages.next()
	equal(t, err, io.EOF)
}
