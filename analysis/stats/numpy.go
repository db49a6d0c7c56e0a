package stats

import "math/bits"

// Generator is NumPy's default_rng: PCG64 (the XSL-RR variant, which Go's
// rand.PCG is not), seeded through a SeedSequence. It is a plain value: a copy
// continues from the same point, and leaves the original where it was.
type Generator struct {
	state, increment uint128
	spare            uint32 // the unused half of the last output
	hasSpare         bool
}

type uint128 struct{ high, low uint64 }

func (a uint128) plus(b uint128) uint128 {
	low, carry := bits.Add64(a.low, b.low, 0)
	return uint128{a.high + b.high + carry, low}
}

func (a uint128) times(b uint128) uint128 {
	high, low := bits.Mul64(a.low, b.low)
	return uint128{high + a.high*b.low + a.low*b.high, low}
}

// NewGenerator is numpy.random.default_rng(seed). A negative seed, which NumPy
// refuses, stands for seed + 2⁶⁴.
func NewGenerator(seed int) Generator {
	u := seedSequence(uint64(seed))
	g := Generator{increment: uint128{u[2]<<1 | u[3]>>63, u[3]<<1 | 1}}
	g.step()
	g.state = g.state.plus(uint128{u[0], u[1]})
	g.step()
	return g
}

// seedSequence spreads a seed over 256 bits, as NumPy's SeedSequence does.
func seedSequence(seed uint64) (words [4]uint64) {
	hasher := func(key, multiplier uint32) func(uint32) uint32 {
		return func(v uint32) uint32 {
			v ^= key
			key *= multiplier
			v *= key
			return v ^ v>>16
		}
	}
	hash := hasher(0x43b0d7e5, 0x931e8875)
	pool := [4]uint32{hash(uint32(seed)), hash(uint32(seed >> 32)), hash(0), hash(0)}
	for from := range pool {
		for to := range pool {
			if to != from {
				mixed := 0xca01f9dd*pool[to] - 0x4973f715*hash(pool[from])
				pool[to] = mixed ^ mixed>>16
			}
		}
	}
	hash = hasher(0x8b51f9dd, 0x58f38ded)
	for i := range 8 {
		words[i/2] |= uint64(hash(pool[i%4])) << (i % 2 * 32)
	}
	return words
}

func (g *Generator) step() {
	g.state = g.state.times(uint128{0x2360ed051fc65da4, 0x4385df649fccf645}).plus(g.increment)
}

func (g *Generator) next64() uint64 {
	g.step()
	return bits.RotateLeft64(g.state.high^g.state.low, -int(g.state.high>>58))
}

func (g *Generator) next32() uint32 {
	if g.hasSpare {
		g.hasSpare = false
		return g.spare
	}
	output := g.next64()
	g.spare, g.hasSpare = uint32(output>>32), true
	return uint32(output)
}

// permutation is NumPy's permutation(n): a Fisher–Yates shuffle from the top,
// whose draws are masked to the bits needed and rejected when too large.
func (g *Generator) permutation(n int) []uint32 {
	order := make([]uint32, n)
	for i := range order {
		order[i] = uint32(i)
	}
	for i := n - 1; i > 0; i-- {
		mask := uint32(1)<<bits.Len32(uint32(i)) - 1
		j := g.next32() & mask
		for j > uint32(i) {
			j = g.next32() & mask
		}
		order[i], order[j] = order[j], order[i]
	}
	return order
}
