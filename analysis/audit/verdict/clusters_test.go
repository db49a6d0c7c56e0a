package verdict

import "testing"

// One risk and no event leave no variance, so none to inflate.
func TestEqualScoresShowNoClustering(t *testing.T) {
	for _, p := range []float64{0.01, 0.03, 0.07, 0.093, 0.2} {
		var c contrast
		var clusters [3]share
		for i := range 30_000 {
			c.add(share{-p, p * (1 - p)}, &clusters[min(i%7, 2)])
		}
		if got := c.inflation(3); got != 1 {
			t.Errorf("at a risk of %g the inflation is %g", p, got)
		}
	}
}
