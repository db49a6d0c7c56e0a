package predictions

import (
	"math/bits"
	"slices"

	"github.com/driftpress/driftpress/analysis/parallel"
)

// scramble spreads keys evenly, and keeps distinct ones distinct.
func scramble(key uint64) uint64 {
	for range 2 {
		key = (key ^ key>>32) * golden
	}
	return key ^ key>>29
}

// Hashes are dealt into shares by their top byte, so that each share's table of
// numbers fits in the processor's cache.
const shares = 256

// number replaces each block's hashes by numbers from 0, the same for equal ones,
// and returns how many differ.
func number(blocks [][]uint64) int {
	// Each block is put in order of share, and each row remembers its share.
	starts, rowShares := make([][shares + 1]int32, len(blocks)), make([][]uint8, len(blocks))
	withCopies(blocks, func(i int, hashes []uint64) {
		rowShares[i] = make([]uint8, len(hashes))
		for _, hash := range hashes {
			starts[i][hash>>56+1]++
		}
		for share := range shares {
			starts[i][share+1] += starts[i][share]
		}
		next := starts[i]
		for row, hash := range hashes {
			blocks[i][next[hash>>56]], rowShares[i][row] = hash, uint8(hash>>56)
			next[hash>>56]++
		}
	})
	var counts [shares + 1]uint64
	workers := parallel.Workers()
	parallel.For(workers, func(w int) {
		var table numbering
		for share := w; share < shares; share += workers {
			rows := 0
			for i := range starts {
				rows += int(starts[i][share+1] - starts[i][share])
			}
			table.reset(rows)
			for i, hashes := range blocks {
				table.number(hashes[starts[i][share]:starts[i][share+1]])
			}
			counts[share+1] = uint64(len(table.hashes))
		}
	})
	for share := range shares {
		counts[share+1] += counts[share]
	}
	withCopies(blocks, func(i int, numbers []uint64) {
		for row, share := range rowShares[i] {
			blocks[i][row] = counts[share] + numbers[starts[i][share]]
			starts[i][share]++
		}
	})
	return int(counts[shares])
}

// withCopies lets the blocks be rewritten side by side, each from a copy of itself.
func withCopies(blocks [][]uint64, rewrite func(i int, old []uint64)) {
	workers := parallel.Workers()
	parallel.For(workers, func(w int) {
		var old []uint64
		for i := w; i < len(blocks); i += workers {
			old = append(old[:0], blocks[i]...)
			rewrite(i, old)
		}
	})
}

// A numbering is a hash table of hashes, several times as quick as a map.
type numbering struct {
	slots  []int32 // one more than an index into hashes; 0 while free
	hashes []uint64
}

func (n *numbering) reset(most int) {
	size := 4 << bits.Len(uint(most))
	n.slots, n.hashes = slices.Grow(n.slots[:0], size)[:size], n.hashes[:0]
	clear(n.slots)
}

// number replaces each hash by its number in order of first appearance.
func (n *numbering) number(hashes []uint64) {
	mask := uint64(len(n.slots) - 1)
	for i, hash := range hashes {
		slot := hash & mask
		for n.slots[slot] != 0 && n.hashes[n.slots[slot]-1] != hash {
			slot = (slot + 1) & mask
		}
		if n.slots[slot] == 0 {
			n.hashes = append(n.hashes, hash)
			n.slots[slot] = int32(len(n.hashes))
		}
		hashes[i] = uint64(n.slots[slot] - 1)
	}
}
