package stats

import (
	"cmp"
	"fmt"
)

// Point is one group of rows on a calibration curve.
type Point struct {
	Size      int     // rows
	Predicted float64 // Σ w·p / Σ w
	Observed  float64 // Σ w·y / Σ w
	Lo, Hi    float64 // Wilson limits for Observed, on the effective size over the design effect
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
	if s.rarer() < fewest {
		return nil, errTooFew
	}
	groups := splitByCount(s, points, fewest)
	effects := s.designEffects(groups)
	curve := make([]Point, len(groups))
	for g, group := range groups {
		observed, size := group.wy/group.w, square(group.w)/group.ww
		limits := wilson(observed, size/effects[g][g], s.critical())
		curve[g] = Point{group.Len(), group.wp / group.w, observed, limits.Lo, limits.Hi}
	}
	return curve, nil
}

// splitByCount cuts at each quantile of risk that leaves enough events and
// non-events both in the group before it and in all the rows after it.
func splitByCount(s Sample, points, fewest int) []stretch {
	enough := func(rows, events int) bool { return min(events, rows-events) >= fewest }
	groups := make([]stretch, 0, points)
	n, eventsLeft := s.Len(), s.events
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
			groups = append(groups, newStretch(s.rows.slice(from, to)))
			from, eventsLeft, events = to, eventsLeft-events, 0
		}
	}
	return append(groups, newStretch(s.rows.slice(from, n)))
}
