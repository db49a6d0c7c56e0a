package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Condensing makes the fits of a large sample cost almost nothing per row.
const (
	manyRows = 10_000 // a sample with more is condensed

	// Ratios of the odds at the head of a band to those at its foot. Narrow bands
	// leave an error of about 10⁻¹¹ in a sum, and wide ones of about 10⁻⁶.
	narrowBand = 1.01
	wideBand   = 1.25

	// A calibration slope that is steeper than this bends too much within a band.
	steepest = 3
)

// condense replaces the rows that the sample's smooth sums are taken over. The
// variance of independent rows is itself such a sum, with the weights squared.
// That of clustered rows needs each of them.
func (s *Sample) condense() {
	if s.summed = new(condense(s.rows, narrowBand)); s.design != nil {
		return
	}
	squared := *s.summed
	if rows := s.rows; rows.Weight != nil {
		rows.Weight = floats.MulTo(make([]float64, s.Len()), rows.Weight, rows.Weight)
		squared = condense(rows, narrowBand)
	}
	s.varied = &Rows{Risk: squared.Risk, Event: squared.Event}
	for _, ww := range squared.Weight {
		s.varied.Weight = append(s.varied.Weight, math.Sqrt(ww))
	}
}

// uncondensed undoes condense.
func (s Sample) uncondensed() Sample {
	if s.summed = nil; s.design == nil {
		s.varied = nil
	}
	return s
}

// condense replaces ranked rows by a few weighted ones, over which any smooth
// function of risk has nearly the same sum. Within each band of log odds, the
// events become two rows that keep their total weight and the first three
// moments of their risks (Gaussian quadrature); so do the others.
func condense(rows Rows, oddsRatio float64) Rows {
	const room = 192
	few := Rows{Risk: make([]float64, 0, room), Event: make([]bool, 0, room), Weight: make([]float64, 0, room)}
	for from := 0; from < len(rows.Risk); {
		foot := rows.Risk[from]
		head := bandHead(foot, oddsRatio)
		to := from + countWhile(rows.Risk[from:], func(p float64) bool { return p <= head })
		events, others := bandMoments(rows.slice(from, to), foot)
		events.appendTo(&few, true, foot)
		others.appendTo(&few, false, foot)
		from = to
	}
	return few
}

// bandHead keeps risks that are clipped apart from those that are not.
func bandHead(foot, oddsRatio float64) float64 {
	switch {
	case foot <= Clip:
		return Clip
	case foot >= 1-Clip:
		return 1
	}
	return min(scaleOdds(foot, oddsRatio), 1-Clip)
}

// moments are Σ w·dᵏ for k = 0 to 3, where d is a risk less its band's foot.
type moments struct{ m0, m1, m2, m3 float64 }

func bandMoments(band Rows, foot float64) (events, others moments) {
	for i, p := range band.Risk {
		w, d := weightAt(band.Weight, i), p-foot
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
