package stats

import (
	"cmp"
	"math"
)

// ECE is the expected calibration error. Rows fall into bins of equal width by
// risk, bin = min(⌊bins·p⌋, bins − 1), and
//
//	ECE = Σ over bins of |Σ w(y − p)|, divided by Σ w.
func ECE(s Sample, bins int) (float64, error) {
	if err := cmp.Or(checkBins(bins), s.needRows()); err != nil {
		return 0, err
	}
	gaps := 0.0
	for _, bin := range s.bins(bins) {
		gaps += math.Abs(bin.wy - bin.wp)
	}
	return gaps / s.total.weight, nil
}
