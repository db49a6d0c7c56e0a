package stats

import "math"

// poissonTable inverts a Poisson distribution function. The first 12 bits of
// a uniform number nearly always settle the count; when they do not, the rest
// of the number is drawn.
type poissonTable struct {
	settled [1 << leadingBits]uint8
	cdf     []float64
}

const (
	leadingBits = 12
	unsettled   = math.MaxUint8
)

func newPoissonTable(mean float64) *poissonTable {
	t := new(poissonTable)
	chance, sum := math.Exp(-mean), 0.0
	for k := 1.0; k <= mean+1 || chance > 1e-18; k++ {
		sum += chance
		t.cdf = append(t.cdf, sum)
		chance *= mean / k
	}
	t.cdf[len(t.cdf)-1] = 1
	k, slots := 0, float64(len(t.settled))
	for i := range t.settled {
		for t.cdf[k] <= float64(i)/slots {
			k++
		}
		t.settled[i] = uint8(k)
		if t.cdf[k] < float64(i+1)/slots {
			t.settled[i] = unsettled
		}
	}
	return t
}

// drawPoisson draws a count from each table, and returns their total.
func drawPoisson(counts []int32, tables []*poissonTable, random *stream) int {
	const mask = 1<<leadingBits - 1
	var total int32
	for len(tables) > 0 {
		word := random.Uint64()
		if len(tables) >= 5 && len(counts) >= 5 {
			a := int32(tables[0].settled[word&mask])
			b := int32(tables[1].settled[word>>leadingBits&mask])
			c := int32(tables[2].settled[word>>(2*leadingBits)&mask])
			d := int32(tables[3].settled[word>>(3*leadingBits)&mask])
			e := int32(tables[4].settled[word>>(4*leadingBits)&mask])
			if a|b|c|d|e != unsettled {
				counts[0], counts[1], counts[2], counts[3], counts[4] = a, b, c, d, e
				total += a + b + c + d + e
				tables, counts = tables[5:], counts[5:]
				continue
			}
		}
		for range min(5, len(tables)) {
			counts[0] = tables[0].count(word&mask, random)
			total += counts[0]
			tables, counts, word = tables[1:], counts[1:], word>>leadingBits
		}
	}
	return int(total)
}

// count draws a count, given the leading bits of its uniform number.
func (t *poissonTable) count(leading uint64, random *stream) (k int32) {
	for u := (float64(leading) + random.uniform()) / (1 << leadingBits); t.cdf[k] < u; {
		k++
	}
	return k
}
