package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// designEffects says what clustering does to the sums Σ w(y − p) of stretches
// that divide the rows, and split no tie. It is their covariance under the
// design, each divided by the standard deviation that it would have among
// independent rows: the identity matrix if the rows are independent.
func (s Sample) designEffects(parts []stretch) matrix {
	if s.design == nil {
		return identity(len(parts))
	}
	effects := s.covariance(len(parts), func(b batch, totals [][]float64) {
		to := 0
		for j, part := range parts {
			from, highest := to, part.Risk[part.Len()-1]
			to = countWhile(b.Risk, func(p float64) bool { return p <= highest })
			if part.spread() <= 1e-7*math.Sqrt(part.wwrr) { // its residuals differ by rounding alone
				continue
			}
			gap, scale := part.wr/part.w, 1/part.spread()
			for i := from; i < to; i++ {
				totals[j][b.cluster[i]] += weightAt(b.Weight, i) * (indicator(b.Event[i]) - b.Risk[i] - gap) * scale
			}
		}
	})
	for b := range effects {
		if effects[b][b] < 1e-9 { // the part shows nothing of how its clusters vary
			effects[b][b] = 1
		}
	}
	return effects
}

// A mixer turns simulated errors that are independent from bin to bin into
// errors with a sample's design effects.
type mixer struct {
	root  matrix      // of the design effects; nil for independent rows
	drawn [][]float64 // for the bins so far, in standard deviations
}

func (s Sample) newMixer(effects matrix) *mixer {
	if s.design == nil {
		return &mixer{}
	}
	root, _ := effects.cholesky()
	return &mixer{root: root}
}

// mix replaces the next bin's errors, given as scale times standard ones. A
// negative scale reverses their correlation with those of the other bins.
func (m *mixer) mix(errors []float64, scale float64) {
	if m.root == nil {
		return
	}
	standard := make([]float64, len(errors))
	if scale != 0 {
		floats.ScaleTo(standard, 1/scale, errors)
	}
	bin := len(m.drawn)
	m.drawn = append(m.drawn, standard)
	clear(errors)
	for earlier, drawn := range m.drawn {
		floats.AddScaled(errors, scale*m.root[bin][earlier], drawn)
	}
}
