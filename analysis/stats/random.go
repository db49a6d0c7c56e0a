package stats

import (
	"math"
	"math/bits"
)

// stream is the SplitMix64 generator, which drives every simulation. It is
// small enough to be inlined in their loops, and is a rand.Source.
type stream uint64

// Each kind of simulation has its own stream, so that one seed can serve all.
const (
	forBootstrap = iota + 1
	forFloor
	forInterval
	forNoise
	forSplits
)

// newStream starts a stream that depends on every key.
func newStream(keys ...int) *stream {
	var r stream
	for _, key := range keys {
		r += stream(key)
		r = stream(r.Uint64())
	}
	return &r
}

// Uint64 returns the next 64 random bits.
func (r *stream) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	x := uint64(*r)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// below draws from 0 to n − 1. The chances differ by at most 2⁻⁶⁴.
func (r *stream) below(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// uniform draws from 0 up to 1.
func (r *stream) uniform() float64 { return float64(int64(r.Uint64()>>11)) / (1 << 53) }

// quantileTable stands for a distribution by 1,024 equally likely values, so
// that a draw costs ten random bits and a look-up.
type quantileTable [tableSize]float64

const (
	tableBits = 10
	tableSize = 1 << tableBits
)

// standardNormal holds the normal quantiles at (i + ½)/1024.
var standardNormal = func() (table quantileTable) {
	for i := range table {
		table[i] = math.Sqrt2 * math.Erfinv(float64(2*i+1)/tableSize-1)
	}
	return table
}()

// addDraws adds an independent draw to each of the sums.
func (t *quantileTable) addDraws(sums []float64, r *stream) {
	const mask = tableSize - 1
	local := *r
	for ; len(sums) >= 6; sums = sums[6:] {
		word := local.Uint64()
		sums[0] += t[word&mask]
		sums[1] += t[word>>tableBits&mask]
		sums[2] += t[word>>(2*tableBits)&mask]
		sums[3] += t[word>>(3*tableBits)&mask]
		sums[4] += t[word>>(4*tableBits)&mask]
		sums[5] += t[word>>(5*tableBits)&mask]
	}
	for i := range sums {
		sums[i] += t[local.Uint64()&mask]
	}
	*r = local
}
