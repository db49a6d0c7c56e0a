package audit

import (
	"slices"

	"github.com/driftpress/driftpress/analysis/stats"
)

// safePoints is the most points that a cell's curve can have. Where many rows
// share a risk, a group's curve and the total's may be cut at the same risks,
// and subtracting one from the other then counts the rest between those cuts.
// Points are given up until no such count is small.
func safePoints(c cell, rows stats.Sample, points, fewest int) int {
	p := c.period
	if c.rows == len(p.Risk) {
		return points
	}
	own := where(p.Risk, p.Level[c.column], uint8(c.level), c.rows)
	totals := tiedCuts(members(cell{period: p, rows: len(p.Risk)}), p.Risk, points, fewest)
	for ; points > 1; points-- {
		shared := slices.DeleteFunc(cuts(rows, own, points, fewest), func(risk float64) bool { return !slices.Contains(totals, risk) })
		if len(shared) == 0 || !leavesSmallCount(c, shared) {
			break
		}
	}
	return points
}

// cuts gives the highest risk of each point of a curve but the last.
func cuts(rows stats.Sample, risks []float64, points, fewest int) (at []float64) {
	curve, _ := stats.CalibrationCurve(rows, points, fewest) // no curve has no cuts
	end := 0
	for _, point := range curve {
		if end += point.Size; end < len(risks) {
			at = append(at, risks[end-1])
		}
	}
	return at
}

// tiedCuts keeps the cuts at a risk that many rows share. A reader cannot tell
// where any other cut falls.
func tiedCuts(rows stats.Sample, risks []float64, points, fewest int) []float64 {
	return slices.DeleteFunc(cuts(rows, risks, points, fewest), func(risk float64) bool {
		first, _ := slices.BinarySearch(risks, risk)
		return risks[min(first+fewestShown, len(risks))-1] != risk
	})
}

// leavesSmallCount reports whether, between two cuts, some level of the cell's
// column has a small count that the larger levels could be subtracted to leave.
// Levels too sparse for a curve of two points are always left together.
func leavesSmallCount(c cell, at []float64) bool {
	p := c.period
	var whole [256][2]int
	between := make([][256][2]int, len(at)+1)
	for row, level := range p.Level[c.column] {
		band, _ := slices.BinarySearch(at, p.Risk[row])
		whole[level][bit(p.Event[row])]++
		between[band][level][bit(p.Event[row])]++
	}
	for band := range between {
		var sparse [2]int
		for level, n := range &between[band] {
			if min(whole[level][0], whole[level][1]) < 2*fewestShown {
				sparse[0], sparse[1] = sparse[0]+n[0], sparse[1]+n[1]
			} else if small(n[0]) || small(n[1]) {
				return true
			}
		}
		if small(sparse[0]) || small(sparse[1]) {
			return true
		}
	}
	return false
}
