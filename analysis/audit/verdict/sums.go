package verdict

import (
	"math"

	"github.com/driftpress/driftpress/analysis/stats"
)

// sums are all that a score needs to know of some rows. With x the model's log
// odds and q the risk as corrected so far, each array holds a sum of terms
// times 1, x and x².
type sums struct {
	rows, events       int
	weight             float64 // Σw
	observed, expected float64 // Σwy and Σwq
	tilted             float64 // Σw(y − q)x
	information        moments // of wq(1 − q)
	variance           moments // of w²q(1 − q)
	scatter            moments // of w²(y − q)²
}

type moments [3]float64

func (m *moments) add(term, x float64) { m.grow(term, term*x, term*x*x) }

func (m *moments) grow(m0, m1, m2 float64) { m[0], m[1], m[2] = m[0]+m0, m[1]+m1, m[2]+m2 }

// about is the sum of the terms times (x − centre)².
func (m moments) about(centre float64) float64 {
	return max(m[2]-2*centre*m[1]+centre*centre*m[0], 0)
}

func (b *block) sumsAt(offset line) sums {
	s, risk := sums{rows: b.rows, events: b.events}, offset.risks()
	for i := range b.points {
		s.addPoint(&b.points[i], risk(&b.points[i]))
	}
	return s
}

func (s *sums) addPoint(at *point, q float64) {
	s.weight += at.w
	s.observed += at.wy
	s.expected += at.w * q
	s.tilted += (at.wy - at.w*q) * at.x
	s.information.add(at.w*q*(1-q), at.x)
	s.variance.add(at.ww*q*(1-q), at.x)
	s.scatter.add(at.wwy*(1-2*q)+at.ww*q*q, at.x)
}

func (s *sums) add(t *sums) {
	s.rows += t.rows
	s.events += t.events
	s.weight += t.weight
	s.observed += t.observed
	s.expected += t.expected
	s.tilted += t.tilted
	for k := range s.information {
		s.information[k] += t.information[k]
		s.variance[k] += t.variance[k]
		s.scatter[k] += t.scatter[k]
	}
}

// A history holds one series' sums for each period.
type history []sums

func (h history) over(w Window) (total sums) {
	for t := w.From; t < w.To; t++ {
		total.add(&h[t])
	}
	return total
}

// tally sums the blocks, as corrected so far, for each series and period.
func (s *study) tally() []history {
	if s.tallied != nil {
		return s.tallied
	}
	histories := make([]history, len(s.column))
	for series := range histories {
		histories[series] = make(history, s.periods)
	}
	for i := range s.blocks {
		b := &s.blocks[i]
		for _, series := range b.series {
			histories[series][b.period].add(&b.sums)
		}
	}
	s.tallied = histories
	return histories
}

func (s *sums) excess() float64 { return s.observed - s.expected }

func (s *sums) rarer() int { return min(s.events, s.rows-s.events) }

// levelScore is χ² on one degree of freedom if the level is right.
func (s *sums) levelScore(weighted bool) float64 {
	return stats.LevelScore(s.weight, s.observed, s.expected, s.variance[0], s.scatter[0]*float64(bit(weighted)))
}

// slope returns one Newton step from the present slope, and that step's
// variance. Both are zero if the risks do not vary.
func (s *sums) slope() (change, variance float64) {
	centre := s.information[1] / s.information[0]
	information := s.information.about(centre)
	if varies := information > 1e-9*s.information[0]; !varies {
		return 0, 0
	}
	return (s.tilted - centre*s.excess()) / information, max(s.variance.about(centre), s.scatter.about(centre)) / square(information)
}

// slopeScore is χ² on one degree of freedom if the slope is right.
func (s *sums) slopeScore() float64 {
	change, variance := s.slope()
	if variance == 0 {
		return 0
	}
	return square(change) / variance
}

// spread is the standard deviation of the log odds, among the rows that inform a slope.
func (s *sums) spread() float64 {
	return math.Sqrt(s.information.about(s.information[1]/s.information[0]) / s.information[0])
}

// tolerates reports whether a ratio, or a slope, is near enough to one.
func (c Criteria) tolerates(x float64) bool { return x >= 1/c.Tolerance && x <= c.Tolerance }

// levelMatters reports whether so many events are too far from those expected.
func (c Criteria) levelMatters(observed, expected, weight float64) bool {
	return !c.tolerates(observed/expected) || math.Abs(observed-expected) > c.Alarm*weight
}

// slopeMatters reports whether a slope is too far from one. Where the risks
// hardly vary, even such a slope leaves the odds of nearly all rows tolerable.
func (c Criteria) slopeMatters(slope, spread float64) bool {
	return !c.tolerates(slope) && 2*spread*math.Abs(slope-1) > math.Log(c.Tolerance)
}
