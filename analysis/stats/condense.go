package stats

import "math"

// condense replaces ranked rows by a few hundred weighted ones, over which any
// smooth function of risk has nearly the same sum. Within each narrow band of
// log odds, the events become two rows that keep their total weight and the
// first three moments of their risks (Gaussian quadrature); so do the others.
func condense(rows Rows) Rows {
	oddsRatio := 1.25 // from the foot of a band to its head
	if len(rows.Risk) > 20_000 {
		oddsRatio = 1.05
	}
	const room = 192
	few := Rows{Risk: make([]float64, 0, room), Event: make([]bool, 0, room), Weight: make([]float64, 0, room)}
	for from := 0; from < len(rows.Risk); {
		foot := clip(rows.Risk[from])
		head := oddsRatio * foot / (1 - foot + oddsRatio*foot)
		to := from + countWhile(rows.Risk[from:], func(p float64) bool { return clip(p) <= max(foot, head) })
		events, others := bandMoments(rows.slice(from, to), foot)
		events.appendTo(&few, true, foot)
		others.appendTo(&few, false, foot)
		from = to
	}
	return few
}

// moments are Σ w·dᵏ for k = 0 to 3, where d is a risk less its band's foot.
type moments struct{ m0, m1, m2, m3 float64 }

func bandMoments(band Rows, foot float64) (events, others moments) {
	for i, p := range band.Risk {
		w, d := weightAt(band.Weight, i), clip(p)-foot
		asEvent := w * indicator(band.Event[i])
		events, others = events.plus(asEvent, d), others.plus(w-asEvent, d)
	}
	return events, others
}

func (m moments) plus(w, d float64) moments {
	return moments{m.m0 + w, m.m1 + w*d, m.m2 + w*d*d, m.m3 + w*d*d*d}
}

// appendTo adds the two rows that have these moments, or one if that is enough.
func (m moments) appendTo(rows *Rows, event bool, foot float64) {
	if m.m0 == 0 {
		return
	}
	mean := m.m1 / m.m0
	add := func(offset, share float64) {
		rows.Risk = append(rows.Risk, foot+mean+offset)
		rows.Event = append(rows.Event, event)
		rows.Weight = append(rows.Weight, m.m0*share)
	}
	variance := m.m2/m.m0 - mean*mean
	if variance <= 1e-8*mean*mean {
		add(0, 1)
		return
	}
	lean := (m.m3/m.m0 - 3*mean*variance - mean*mean*mean) / (2 * variance)
	reach := math.Sqrt(variance + lean*lean)
	add(lean-reach, (1+lean/reach)/2)
	add(lean+reach, (1-lean/reach)/2)
}
