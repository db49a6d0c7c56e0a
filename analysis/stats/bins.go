package stats

import (
	"math"
	"sync"
)

// A stretch is some consecutive ranked rows, such as a bin of the ECE, with their sums.
type stretch struct {
	Rows
	residualSums
}

// residualSums are named for their terms, with r = y − p and q = 1 − p.
type residualSums struct{ w, wy, wp, wr, ww, wwr, wwrr, wwpq float64 }

func newStretch(rows Rows) stretch {
	var sumW, sumWY, sumWP, sumWR, sumWW, sumWWR, sumWWRR, sumWWPQ float64
	for i, p := range rows.Risk {
		w, y := weightAt(rows.Weight, i), indicator(rows.Event[i])
		wr := w * (y - p)
		sumW += w
		sumWY += w * y
		sumWP += w * p
		sumWR += wr
		sumWW += w * w
		sumWWR += w * wr
		sumWWRR += wr * wr
		sumWWPQ += w * w * p * (1 - p)
	}
	return stretch{rows, residualSums{sumW, sumWY, sumWP, sumWR, sumWW, sumWWR, sumWWRR, sumWWPQ}}
}

func (a residualSums) plus(b residualSums) residualSums {
	return residualSums{a.w + b.w, a.wy + b.wy, a.wp + b.wp, a.wr + b.wr, a.ww + b.ww, a.wwr + b.wwr, a.wwrr + b.wwrr, a.wwpq + b.wwpq}
}

// squaresAbout is Σ w²(r − centre)².
func (a residualSums) squaresAbout(centre float64) float64 {
	return max(0, a.wwrr-2*centre*a.wwr+square(centre)*a.ww)
}

// spread is the standard deviation of Σ w·r among independent rows. Residuals
// are centred, so that miscalibration is not mistaken for noise.
func (s stretch) spread() float64 {
	gap := s.wr / s.w
	squares := s.squaresAbout(gap)
	if squares < 1e-3*s.wwrr { // the sums have cancelled, as they do for one risk with no event
		squares = 0
		for i, p := range s.Risk {
			squares += square(weightAt(s.Weight, i) * (indicator(s.Event[i]) - p - gap))
		}
	}
	return math.Sqrt(squares)
}

func checkBins(bins int) error { return checkCount("bins", bins, maxBins) }

func binOf(p float64, bins int) int { return min(int(p*float64(bins)), bins-1) }

// bins returns those of the ECE that are not empty.
func (s Sample) bins(bins int) []stretch {
	return s.keptBins.get(bins, func() []stretch { return splitByBin(s.rows, bins) })
}

// binEffects returns the design effects of those bins.
func (s Sample) binEffects(bins int) matrix {
	return s.keptEffects.get(bins, func() matrix { return s.designEffects(s.bins(bins)) })
}

// kept holds a result for the number of bins last asked for, since the ECE, its
// floor, its interval and the tests all need the same. A nil one holds nothing.
type kept[T any] struct {
	sync.Mutex
	bins   int
	result T
}

func (k *kept[T]) get(bins int, compute func() T) T {
	if k == nil {
		return compute()
	}
	k.Lock()
	defer k.Unlock()
	if k.bins != bins {
		k.bins, k.result = bins, compute()
	}
	return k.result
}

func splitByBin(rows Rows, bins int) []stretch {
	parts := make([]stretch, 0, min(bins, 10))
	for from := 0; from < len(rows.Risk); {
		bin := binOf(rows.Risk[from], bins)
		to := from + countWhile(rows.Risk[from:], func(p float64) bool { return binOf(p, bins) == bin })
		parts = append(parts, newStretch(rows.slice(from, to)))
		from = to
	}
	return parts
}
