package stats

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// rankOrder returns the positions of the risks from lowest to highest, with
// ties in their given order. Risks must be from 0 to 1.
func rankOrder(risk []float64) []uint32 {
	// The risk as a float32 settles nearly every pair, and sorts as its bits do.
	words := make([]uint64, len(risk))
	for i, p := range risk {
		words[i] = uint64(math.Float32bits(float32(math.Abs(p))))<<32 | uint64(i)
	}
	words = sortByHighHalf(words)
	order, from := make([]uint32, len(risk)), 0
	for at, word := range words {
		if order[at] = uint32(word); at+1 == len(words) || words[at+1]>>32 != word>>32 {
			if at > from {
				slices.SortStableFunc(order[from:at+1], func(a, b uint32) int { return cmp.Compare(risk[a], risk[b]) })
			}
			from = at + 1
		}
	}
	return order
}

// sortByHighHalf is a radix sort, since an audit sorts millions of rows by their
// risks over several periods, and comparing them would take most of its time.
func sortByHighHalf(words []uint64) []uint64 {
	const width, digits = 10, 1 << 10
	sorted := make([]uint64, len(words))
	for shift := 32; shift < 62; shift += width { // a float32 of at most 1 has 30 bits
		var next [digits + 1]int // where the next word with each digit goes
		for _, word := range words {
			next[word>>shift%digits+1]++
		}
		for digit := range digits {
			next[digit+1] += next[digit]
		}
		for _, word := range words {
			digit := word >> shift % digits
			sorted[next[digit]] = word
			next[digit]++
		}
		words, sorted = sorted, words
	}
	return words
}

// renumber replaces each key by its position among the distinct keys, and returns those in order.
func renumber(keys []uint32) (distinct []uint32) {
	if len(keys) == 0 || int(slices.Max(keys)/64) > 16*len(keys) { // too sparse for a bit each
		distinct = slices.Compact(slices.Sorted(slices.Values(keys)))
		for i, key := range keys {
			at, _ := slices.BinarySearch(distinct, key)
			keys[i] = uint32(at)
		}
		return distinct
	}
	present := newBitSet(int(slices.Max(keys)))
	for _, key := range keys {
		present.add(key)
	}
	distinct = present.list(make([]uint32, 0, min(len(keys), 64*len(present.words))))
	for i, key := range keys {
		keys[i] = uint32(present.below(int(key)))
	}
	return distinct
}

// A bitSet sorts small whole numbers by giving each a bit.
type bitSet struct {
	words  []uint64
	passed []uint32 // the members in the words before each
}

func newBitSet(largest int) bitSet {
	return bitSet{make([]uint64, largest/64+1), make([]uint32, largest/64+1)}
}

func (s *bitSet) add(n uint32) { s.words[n/64] |= 1 << (n % 64) }

// list returns the members in order, reusing the storage that it is given.
func (s *bitSet) list(members []uint32) []uint32 {
	members = members[:0]
	for at, word := range s.words {
		for s.passed[at] = uint32(len(members)); word != 0; word &= word - 1 {
			members = append(members, uint32(at*64+bits.TrailingZeros64(word)))
		}
	}
	return members
}

// below counts the members under n, as they were when last listed.
func (s *bitSet) below(n int) int {
	return int(s.passed[n/64]) + bits.OnesCount64(s.words[n/64]&(1<<(n%64)-1))
}
