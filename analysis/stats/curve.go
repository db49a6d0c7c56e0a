package stats

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Point is one group of rows on a calibration curve.
type Point struct {
	Size      int     // rows
	Predicted float64 // Σ w·p / Σ w
	Observed  float64 // Σ w·y / Σ w
	Lo, Hi    float64 // Wilson limits for Observed
}

// CalibrationCurve sets observed against predicted risk in at most the given
// number of groups, of about equal size, from lowest risk to highest. Tied
// risks stay together. Neighbours merge until every group has at least fewest
// events and fewest non-events; if the whole sample has not, there is no curve.
func CalibrationCurve(s Sample, points, fewest int) ([]Point, error) {
	if err := cmp.Or(checkCount("points", points, maxBins), s.needRows()); err != nil {
		return nil, err
	}
	if fewest < 0 {
		return nil, fmt.Errorf("the fewest events in a group must be 0 or more, not %d", fewest)
	}
	if min(s.events, s.size()-s.events) < fewest {
		return nil, errTooFew
	}
	curve := make([]Point, 0, points)
	for _, group := range splitByCount(s, points, fewest) {
		sum := total(group)
		observed := sum.observed / sum.weight
		limits := wilson(observed, effectiveSize(group, sum.weight))
		curve = append(curve, Point{len(group.Risk), sum.expected / sum.weight, observed, limits.Lo, limits.Hi})
	}
	return curve, nil
}

// splitByCount cuts at each quantile of risk that leaves enough events and
// non-events both in the group before it and in all the rows after it.
func splitByCount(s Sample, points, fewest int) []Rows {
	enough := func(rows, events int) bool { return min(events, rows-events) >= fewest }
	groups := make([]Rows, 0, points)
	n, eventsLeft := s.size(), s.events
	var from, to, events int
	for k := 1; k < points; k++ {
		quantile := k * n / points
		if quantile <= to {
			continue
		}
		cut := tieEnd(s.rows.Risk, quantile-1)
		events += countEvents(s.rows.Event[to:cut])
		to = cut
		if to < n && enough(to-from, events) && enough(n-to, eventsLeft-events) {
			groups = append(groups, s.rows.slice(from, to))
			from, eventsLeft, events = to, eventsLeft-events, 0
		}
	}
	return append(groups, s.rows.slice(from, n))
}

// effectiveSize is Kish's (Σ w)² / Σ w², given Σ w.
func effectiveSize(rows Rows, weight float64) float64 {
	if rows.Weight == nil {
		return weight
	}
	return square(weight) / floats.Dot(rows.Weight, rows.Weight)
}

// wilson is the score interval for a share observed among n rows.
func wilson(share, n float64) Interval {
	const zz = z95 * z95
	centre := (n*share + zz/2) / (n + zz)
	margin := z95 * math.Sqrt(n*share*(1-share)+zz/4) / (n + zz)
	// Rounding must not carry a limit past a share of exactly 0 or 1.
	return Interval{Lo: min(share, max(0, centre-margin)), Hi: max(share, min(1, centre+margin))}
}
