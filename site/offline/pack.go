package offline

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// Packed is data in the form that a page can carry and a script can inflate:
// gzip in base64. It needs no escaping in HTML or JavaScript.
type Packed string

// maxUnpacked stops a damaged file from expanding without end.
const maxUnpacked = 1 << 30

// A gzip writer holds a megabyte of tables, and most files are far smaller.
var writers = sync.Pool{New: func() any {
	const level = 6 // the last that costs hardly more time than the default
	w, _ := gzip.NewWriterLevel(nil, level)
	return w
}}

// Pack compresses some pieces of data as one. No write fails, as all go to memory.
func Pack[T string | []byte](pieces ...T) Packed {
	var packed bytes.Buffer
	w := writers.Get().(*gzip.Writer)
	defer writers.Put(w)
	w.Reset(&packed)
	for _, piece := range pieces {
		_, _ = w.Write([]byte(piece))
	}
	_ = w.Close()
	return Packed(base64.StdEncoding.EncodeToString(packed.Bytes()))
}

// libraries holds the last packing of each library, by path. They are large, and the same at every build.
var libraries sync.Map

func packLibrary(path string, data []byte) Packed {
	type packing struct {
		data   []byte
		packed Packed
	}
	last, _ := libraries.Load(path)
	p, known := last.(packing)
	if !known || !bytes.Equal(p.data, data) {
		p = packing{bytes.Clone(data), Pack(data)}
		libraries.Store(path, p)
	}
	return p.packed
}

// packedSize estimates the size of a text once packed, from every sixteenth
// block of it. It errs high, since a sample has fewer repeats than the whole.
func packedSize(text string) int {
	const block = 2 << 10
	var sample []string
	sampled := 1
	for at := 0; at < len(text); at += 16 * block {
		sample = append(sample, text[at:min(at+block, len(text))])
		sampled += len(sample[len(sample)-1])
	}
	return int(int64(len(Pack(sample...))) * int64(len(text)) / int64(sampled))
}

// Unpack returns the data that was packed.
func (p Packed) Unpack() ([]byte, error) {
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(string(p))))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxUnpacked+1))
	if len(data) > maxUnpacked {
		return nil, fmt.Errorf("it expands to more than %d MiB", maxUnpacked>>20)
	}
	return data, err
}
