package tabular

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/bitpacked"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A pageReader gives the values of one column of a row group. The library's own
// allocates whatever a page declares, so one damaged byte can ask for gigabytes.
// This one holds each size to what contains it, and leaves only decoding to the library.
type pageReader struct {
	chunk    *io.SectionReader
	meta     *format.ColumnMetaData
	typ      parquet.Type
	present  byte // the level of a value that is not null
	rowsLeft int

	dictionary    parquet.Dictionary
	levels        []byte // of the page's rows; nil if none can be null
	pageRows      int    // that remain
	values        parquet.ValueReader
	buffer        [512]parquet.Value
	ready         []parquet.Value
	packed, plain []byte
	decoded       encoding.Values
	indexes       []int32
}

const (
	maxPageBytes  = 1 << 30
	maxPageHeader = 16 << 20 // with its statistics
)

var errPageSize = errors.New("a page declares more than it can hold")

func newPageReader(data *io.SectionReader, leaf parquet.LeafColumn, meta *format.ColumnMetaData) *pageReader {
	start, typ := cmp.Or(meta.DictionaryPageOffset, meta.DataPageOffset), leaf.Node.Type()
	return &pageReader{
		chunk: io.NewSectionReader(data, start, max(min(meta.TotalCompressedSize, data.Size()-start), 0)),
		meta:  meta, typ: typ, present: byte(leaf.MaxDefinitionLevel), rowsLeft: int(meta.NumValues), decoded: typ.NewValues(nil, nil),
	}
}

// next gives the next row's value, or nil for a null. It lasts until the following call.
func (p *pageReader) next() (*parquet.Value, error) {
	for p.pageRows == 0 {
		if err := p.turnPage(); err != nil {
			return nil, err
		}
	}
	if p.pageRows--; p.levels != nil && p.levels[len(p.levels)-1-p.pageRows] != p.present {
		return nil, nil
	}
	if len(p.ready) == 0 {
		n, err := p.values.ReadValues(p.buffer[:])
		if p.ready = p.buffer[:n]; n == 0 {
			return nil, cmp.Or(err, errPageSize)
		}
	}
	v := &p.ready[0]
	p.ready = p.ready[1:]
	return v, nil
}

// readHeader tries ever more bytes, since a header does not give its length.
func (p *pageReader) readHeader() (*format.PageHeader, error) {
	at, _ := p.chunk.Seek(0, io.SeekCurrent) // a section's cannot fail
	for size := int64(256); ; size *= 16 {
		window, h := make([]byte, min(size, p.chunk.Size()-at)), new(format.PageHeader)
		if _, err := p.chunk.ReadAt(window, at); err != nil {
			return nil, err
		}
		in := new(thrift.CompactProtocol).NewReaderFromBytes(window)
		err := thrift.NewDecoder(in).Decode(h)
		if err == nil {
			at, _ = p.chunk.Seek(int64(in.BytesRead()), io.SeekCurrent)
			if int64(h.CompressedPageSize) > p.chunk.Size()-at || int64(h.UncompressedPageSize) > p.meta.TotalUncompressedSize {
				return nil, errPageSize
			}
		}
		if err == nil || size >= min(maxPageHeader, p.chunk.Size()-at) {
			return h, err
		}
	}
}

var errLargePage = fmt.Errorf("a page is larger than the limit of %d GiB; write the file again with smaller row groups", maxPageBytes>>30)

func (p *pageReader) turnPage() error {
	h, err := p.readHeader()
	if err != nil {
		return err
	}
	if min(h.CompressedPageSize, h.UncompressedPageSize) < 0 {
		return errPageSize
	}
	if max(h.CompressedPageSize, h.UncompressedPageSize) > maxPageBytes {
		return errLargePage
	}
	if _, err := io.ReadFull(p.chunk, resize(&p.packed, int(h.CompressedPageSize))); err != nil {
		return err
	}
	if h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(p.packed) {
		return errors.New("a page does not match its checksum")
	}
	// Version 2 keeps its levels before the part that is compressed.
	v1, v2, codec := &h.DataPageHeader.V, &h.DataPageHeaderV2.V, p.meta.Codec
	start := v2.RepetitionLevelsByteLength + v2.DefinitionLevelsByteLength
	levels, data := p.packed[v2.RepetitionLevelsByteLength:start], p.packed[start:]
	if codec != format.Uncompressed && len(data) > 0 && (!v2.IsCompressed.Valid || v2.IsCompressed.V) {
		if data, err = decompress(codec, resize(&p.plain, int(h.UncompressedPageSize-start)), data); err != nil {
			return err
		}
	}
	switch data = slices.Clip(data); {
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		n := int(h.DictionaryPageHeader.V.NumValues)
		values, err := p.decode(p.typ.NewValues(nil, nil), data, format.Plain, n)
		if err == nil {
			p.dictionary = p.typ.NewDictionary(0, n, values)
		}
		return err
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
		return p.openPage(int(v2.NumValues), levels, format.RLE, data, v2.Encoding)
	case h.Type != format.DataPage || !h.DataPageHeader.Valid:
		return fmt.Errorf("a page is of type %s", h.Type)
	case p.present == 0 || v1.NumValues == 0:
	case v1.DefinitionLevelEncoding == format.BitPacked:
		length := (int(v1.NumValues)*bits.Len8(p.present) + 7) / 8
		levels, data = data[:length], data[length:]
	default:
		end := 4 + binary.LittleEndian.Uint32(data)
		levels, data = data[4:end], data[end:]
	}
	return p.openPage(int(v1.NumValues), levels, v1.DefinitionLevelEncoding, data, v1.Encoding)
}

func (p *pageReader) openPage(rows int, levels []byte, levelsAs format.Encoding, data []byte, dataAs format.Encoding) (err error) {
	if p.rowsLeft -= rows; rows < 0 || p.rowsLeft < 0 {
		return errPageSize
	}
	n, width := rows, bits.Len8(p.present)
	if p.pageRows, p.ready = rows, nil; p.present > 0 && rows > 0 {
		var decoder encoding.Encoding = &rle.Encoding{BitWidth: width}
		if levelsAs == format.BitPacked {
			decoder = &bitpacked.Encoding{BitWidth: width}
		} else if !runsFit(levels, width, rows) {
			return errPageSize
		}
		if p.levels, err = decoder.DecodeLevels(p.levels, levels); err != nil || len(p.levels) < rows {
			return cmp.Or(err, errPageSize)
		}
		p.levels = p.levels[:rows]
		n = bytes.Count(p.levels, []byte{p.present})
	}
	switch {
	case n == 0:
	case dataAs != format.RLEDictionary && dataAs != format.PlainDictionary: //nolint:staticcheck // files still have it
		if p.decoded, err = p.decode(p.decoded, data, dataAs, n); err == nil {
			p.values = p.typ.NewPage(0, n, p.decoded).Values()
		}
	case p.dictionary == nil || !runsFit(data[1:], int(data[0]), n):
		return errPageSize
	default:
		if p.indexes, err = parquet.RLEDictionary.DecodeInt32(p.indexes, data); err == nil {
			p.values = p.dictionary.Type().NewPage(0, n, encoding.Int32Values(p.indexes)).Values()
		}
	}
	return err
}

// decode reads n values that are not in a dictionary.
func (p *pageReader) decode(into encoding.Values, data []byte, as format.Encoding, n int) (encoding.Values, error) {
	if n < 0 || !countsFit(data, as, n) {
		return into, errPageSize
	}
	values, err := p.typ.Decode(into, data, parquet.LookupEncoding(as))
	decoded, offsets := values.Data()
	short := 8*len(decoded) < n*p.typ.Length()
	switch p.typ.Kind() {
	case parquet.FixedLenByteArray: // its length is in bytes, not bits
		short = len(decoded) < n*p.typ.Length()
	case parquet.ByteArray:
		short = n > 0 && len(offsets) <= n
	}
	if err == nil && short {
		err = errPageSize
	}
	return values, err
}

func resize(buffer *[]byte, size int) []byte {
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	return *buffer
}
