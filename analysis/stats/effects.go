package stats

import "gonum.org/v1/gonum/floats"

// designEffects says what clustering does to the sums Σ w(y − p) of stretches
// that divide the rows, and split no tie. It is their covariance under the
// design, each divided by the standard deviation that it would have among
// independent rows: the identity matrix if the rows are independent.
func (s Sample) designEffects(parts []stretch) matrix {
	if s.design == nil {
		return identity(len(parts))
	}
	scales := make([]float64, len(parts))
	for j, part := range parts {
		if spread := part.spread(); spread > 1e-12*part.w { // or else its residuals differ by rounding alone
			scales[j] = 1 / spread
		}
	}
	effects := s.covariance(len(parts), func(b batch, totals [][]float64) {
		to := 0
		for j, part := range parts {
			from, highest := to, part.Risk[part.Len()-1]
			to = countWhile(b.Risk, func(p float64) bool { return p <= highest })
			gap, scale := part.wr/part.w, scales[j]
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

// mixer returns a function that gives the design effects to simulated errors,
// which are independent from bin to bin. It replaces the next bin's errors, given
// as scale times standard ones. A negative scale reverses their correlation with
// those of the other bins.
func (s Sample) mixer(effects matrix) func(errors []float64, scale float64) {
	if s.design == nil {
		return func([]float64, float64) {}
	}
	root, _ := effects.cholesky()
	var drawn [][]float64 // for the bins so far, in standard deviations
	return func(errors []float64, scale float64) {
		standard := make([]float64, len(errors))
		if drawn = append(drawn, standard); scale != 0 {
			floats.ScaleTo(standard, 1/scale, errors)
		}
		clear(errors)
		for earlier, share := range root[len(drawn)-1] {
			floats.AddScaled(errors, scale*share, drawn[earlier])
		}
	}
}
