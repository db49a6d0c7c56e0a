package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A splitter never forms a test partition. A bin's Σ(y − p) there is that of
// the whole sample less that of the holdout, and running sums give both quickly.
type splitter struct {
	all, held summedRows
	edges     []int   // where each bin starts in all, and where the last ends
	tested    float64 // rows in a test partition

	deck   []uint32 // every position, with the holdout's shuffled to the front
	chosen bitSet   // the holdout's positions
	ranked []uint32 // and those in order
	fit    Isotonic
	gaps   []float64 // by bin
}

// summedRows are ranked rows of equal weight.
type summedRows struct {
	Rows
	against          []float64 // each row's odds against, for shifting
	events, expected []float64 // Σ y and Σ p over the rows before each
}

func newSummedRows(rows Rows) summedRows {
	s := summedRows{rows, make([]float64, rows.Len()), make([]float64, rows.Len()+1), runningSum(rows.Risk)}
	for i, p := range rows.Risk {
		s.against[i], s.events[i+1] = oddsAgainst(p), s.events[i]+indicator(rows.Event[i])
	}
	return s
}

// gap is Σ(y − p) over a stretch of the rows.
func (s *summedRows) gap(from, to int) float64 {
	return (s.events[to] - s.events[from]) - (s.expected[to] - s.expected[from])
}

// shiftedGap is the same, once the odds against are multiplied by inverse.
func (s *summedRows) shiftedGap(from, to int, inverse float64) float64 {
	return s.events[to] - s.events[from] - sumShifted(s.against[from:to], inverse)
}

func newSplitter(all Rows, holdout, bins int) *splitter {
	n := all.Len()
	s := &splitter{
		all:   newSummedRows(all),
		held:  newSummedRows(Rows{Risk: make([]float64, holdout), Event: make([]bool, holdout)}),
		edges: []int{0}, tested: float64(n - holdout), gaps: make([]float64, bins),
		deck: make([]uint32, n), chosen: newBitSet(n),
	}
	for b, bin := range splitByBin(all, bins) {
		s.edges = append(s.edges, s.edges[b]+bin.Len())
	}
	for i := range s.deck {
		s.deck[i] = uint32(i)
	}
	return s
}

// draw chooses a new holdout.
func (s *splitter) draw(random *stream) {
	deck, chosen, local := s.deck, s.chosen, *random
	clear(chosen.words)
	for i := range s.held.Risk {
		j := i + local.below(len(deck)-i)
		row := deck[j]
		deck[i], deck[j] = row, deck[i]
		chosen.add(row)
	}
	*random, s.ranked = local, chosen.list(s.ranked)
	s.held.pickFrom(&s.all, s.ranked)
}

// pickFrom replaces the rows by those at some ascending positions of others.
func (s *summedRows) pickFrom(all *summedRows, at []uint32) {
	n := len(at)
	risk, event, against := s.Risk[:n], s.Event[:n], s.against[:n]
	events, expected := s.events[1:][:n], s.expected[1:][:n]
	allRisk := all.Risk
	allEvent, allAgainst := all.Event[:len(allRisk)], all.against[:len(allRisk)]
	var sumY, sumP float64
	for i, row := range at {
		p, y := allRisk[row], allEvent[row]
		sumY, sumP = sumY+indicator(y), sumP+p
		risk[i], event[i], against[i], events[i], expected[i] = p, y, allAgainst[row], sumY, sumP
	}
}

func (s *splitter) trial() Trial {
	var t Trial
	n := s.held.Len()
	for b, to := range s.edges[1:] {
		from := s.edges[b]
		heldGap := s.held.gap(s.chosen.below(from), s.chosen.below(to))
		t.HoldoutECE += math.Abs(heldGap) / float64(n)
		t.Never += math.Abs(s.all.gap(from, to)-heldGap) / s.tested
	}
	t.Always, t.InterceptUpdate = s.isotonicECE(), t.Never
	held := totals{weight: float64(n), events: s.held.events[n], others: float64(n) - s.held.events[n], expected: s.held.expected[n]}
	if held.needBothOutcomes() == nil {
		if fit, err := solveShift(held.roughShift(), s.held.shiftSums); err == nil && fit.shift != 0 {
			t.InterceptUpdate = s.shiftedECE(fit.shift)
		}
	}
	return t
}

// shiftSums is that of Rows, from the odds against.
func (s *summedRows) shiftSums(factor float64) (score, information, bend float64) {
	inverse, expected := 1/factor, 0.0
	for _, odds := range s.against {
		q := shifted(odds, inverse)
		variance := q * (1 - q)
		expected, information, bend = expected+q, information+variance, bend+variance*q
	}
	return s.events[s.Len()] - expected, information, information - 2*bend
}

// isotonicECE has no holdout to take away: a block's level is its own event
// rate, so the holdout's Σ(y − level) is zero in every bin.
func (s *splitter) isotonicECE() float64 {
	s.fit.refit(s.held.Rows)
	all, gaps := &s.all, s.gaps
	clear(gaps)
	s.fit.walk(all.Risk, s.ranked, func(from, to int, level float64) {
		gaps[binOf(level, len(gaps))] += all.events[to] - all.events[from] - level*float64(to-from)
	}, func(from, to int, line ramp) {
		for i := from; i < to; i++ {
			fitted := line.at(all.Risk[i])
			gaps[binOf(fitted, len(gaps))] += indicator(all.Event[i]) - fitted
		}
	})
	return floats.Norm(gaps, 1) / s.tested
}

func (s *splitter) shiftedECE(shift float64) float64 {
	against, inverse, bins := s.all.against, math.Exp(-shift), len(s.gaps)
	sum := 0.0
	for from := 0; from < len(against); {
		bin, to := binOf(shifted(against[from], inverse), bins), len(against)
		if bin+1 < bins {
			edge := (float64(bins)/float64(bin+1) - 1) / inverse // the odds against that are shifted to the next bin
			to = from + 1 + countWhile(against[from+1:], func(odds float64) bool { return odds > edge })
		}
		sum += math.Abs(s.all.shiftedGap(from, to, inverse) - s.held.shiftedGap(s.chosen.below(from), s.chosen.below(to), inverse))
		from = to
	}
	return sum / s.tested
}

// sumShifted is Σ 1 / (1 + inverse·odds against), the sum of the shifted risks.
// Division is the slow part, so four fractions share one denominator.
func sumShifted(against []float64, inverse float64) float64 {
	sum := 0.0
	for ; len(against) >= 4; against = against[4:] {
		a, b := 1+inverse*against[0], 1+inverse*against[1]
		c, d := 1+inverse*against[2], 1+inverse*against[3]
		sum += ((a+b)*(c*d) + (c+d)*(a*b)) / ((a * b) * (c * d))
	}
	for _, odds := range against {
		sum += shifted(odds, inverse)
	}
	return sum
}
