package stats

import (
	"cmp"
	"math"
	"slices"
)

// rankOrder returns the positions of the risks from lowest to highest, with
// ties in their given order. Risks must be from 0 to 1.
func rankOrder(risk []float64) []uint32 {
	// Such floats sort as their bits do, and their top two bits carry nothing.
	// The next 32 share a word with the position, and settle nearly every pair.
	words := make([]uint64, len(risk))
	for i, p := range risk {
		words[i] = math.Float64bits(p)>>30<<32 | uint64(i)
	}
	words = sortByHighHalf(words)

	order := make([]uint32, len(risk))
	for i, word := range words {
		order[i] = uint32(word)
	}
	byRisk := func(a, b uint32) int { return cmp.Or(cmp.Compare(risk[a], risk[b]), cmp.Compare(a, b)) }
	var to int
	for from := 0; from < len(words); from = to {
		tied := true
		for to = from + 1; to < len(words) && words[to]>>32 == words[from]>>32; to++ {
			tied = tied && risk[order[to]] == risk[order[from]]
		}
		if !tied {
			slices.SortFunc(order[from:to], byRisk)
		}
	}
	return order
}

// sortByHighHalf is a stable radix sort, in three digits of 11 bits.
func sortByHighHalf(words []uint64) []uint64 {
	const digits, width, mask = 3, 11, 1<<11 - 1
	if len(words) < 256 {
		slices.Sort(words)
		return words
	}
	var next [digits][mask + 1]uint32
	for _, word := range words {
		next[0][word>>32&mask]++
		next[1][word>>(32+width)&mask]++
		next[2][word>>(32+2*width)&mask]++
	}
	spare := make([]uint64, len(words))
	for d := range digits {
		place, start := &next[d], uint32(0)
		for value, count := range place {
			place[value] = start
			start += count
		}
		shift := uint(32+d*width) & 63
		for _, word := range words {
			value := word >> shift & mask
			spare[place[value]] = word
			place[value]++
		}
		words, spare = spare, words
	}
	return words
}
