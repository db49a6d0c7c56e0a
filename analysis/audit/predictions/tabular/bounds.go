package tabular

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// Parquet states sizes in its footer, in compressed data and in encoded values,
// and the library believes them all. These functions check them first. Where
// damage takes one past the end of its data, it panics, as the library does.

// checkFooter passes over the footer without keeping it, which proves that its lists are as long as they say.
func checkFooter(data *io.SectionReader) error {
	var end [8]byte
	_, err := data.ReadAt(end[:], data.Size()-8)
	size := int64(binary.LittleEndian.Uint32(end[:]))
	if err != nil || string(end[4:]) != "PAR1" || size > data.Size()-8 {
		return errors.New("it does not end as Parquet does")
	}
	footer := make([]byte, size)
	if _, err := data.ReadAt(footer, data.Size()-8-size); err != nil {
		return err
	}
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(footer)).Decode(new(struct{}))
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

// decompress refuses data that would not fit in plain.
func decompress(codec format.CompressionCodec, plain, packed []byte) (_ []byte, err error) {
	var stream io.Reader
	switch codec {
	case format.Snappy:
		if size, _ := snappy.DecodedLen(packed); size > len(plain) { // Decode repeats any error
			return nil, errPageSize
		}
		return snappy.Decode(plain, packed)
	case format.Zstd:
		decoder, _ := zstdDecoder() // its options are valid
		return decoder.DecodeAll(packed, plain[:0])
	case format.Lz4Raw:
		n, err := lz4.UncompressBlock(packed, plain)
		return plain[:n], err
	case format.Brotli:
		stream = brotli.NewReader(bytes.NewReader(packed))
	case format.Gzip:
		if stream, err = gzip.NewReader(bytes.NewReader(packed)); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("its codec is %s", codec)
	}
	out := bytes.NewBuffer(plain[:0])
	if _, err = out.ReadFrom(io.LimitReader(stream, int64(len(plain))+1)); out.Len() > len(plain) {
		return nil, errPageSize
	}
	return out.Bytes(), err
}

// uvarint takes a number off the front of the data.
func uvarint(data *[]byte) int {
	v, length := binary.Uvarint(*data)
	if length <= 0 {
		panic(errPageSize)
	}
	*data = (*data)[length:]
	return int(min(v, 1<<40))
}

// runsFit reports whether runs of numbers of some bits each hold n of them at
// most, but for the padding of the last.
func runsFit(runs []byte, width, n int) bool {
	const padding = 1 << 16
	for left := n + padding; len(runs) > 0; {
		header := uvarint(&runs)
		count, size := header>>1, min(header>>1, 1)*((width+7)/8)
		if header&1 == 1 { // groups of eight, packed
			count, size = 8*count, count*width
		}
		if left -= count; left < 0 {
			return false
		}
		runs = runs[min(size, len(runs)):]
	}
	return true
}

// countsFit reports whether encoded data declare n values at most.
func countsFit(data []byte, as format.Encoding, n int) bool {
	switch as {
	case format.RLE:
		return runsFit(data[4:4+binary.LittleEndian.Uint32(data)], 1, n)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		return passDeltas(&data, n)
	case format.DeltaByteArray: // lengths of prefixes, which repeat earlier text, then of suffixes
		prefixes := data
		if !passDeltas(&data, n) {
			return false
		}
		lengths, _ := parquet.DeltaBinaryPacked.DecodeInt32(nil, prefixes) // decoding repeats any error
		total := 0
		for _, length := range lengths {
			total += max(int(length), 0)
		}
		return total <= maxPageBytes && passDeltas(&data, n)
	}
	return true
}

// passDeltas takes a series of differences off the front of the data, unless it declares more than n.
func passDeltas(data *[]byte, n int) bool {
	perBlock, parts, count, _ := uvarint(data), uvarint(data), uvarint(data), uvarint(data)
	for left := count - 1; left > 0 && count <= n; {
		uvarint(data) // the least difference
		widths := (*data)[:parts]
		*data = (*data)[parts:]
		for i := 0; i < len(widths) && left > 0; i, left = i+1, left-perBlock/parts {
			*data = (*data)[min(int(widths[i])*perBlock/parts/8, len(*data)):]
		}
	}
	return count <= n
}
