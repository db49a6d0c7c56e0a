package stats

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Isotonic is a non-decreasing map from risks to recalibrated risks. The zero
// Isotonic leaves risks as they are.
type Isotonic struct{ blocks []block }

// A block is a range of risks that share one fitted level.
type block struct {
	lo, hi         float64
	events, weight float64
}

// level is one division of exact counts, never a running mean: levels such as
// 1/5 lie on the edges of the ECE's bins, where the last bit decides the bin.
func (b block) level() float64 { return b.events / b.weight }

// FitIsotonic is the isotonic regression of outcome on risk: the
// non-decreasing f that minimises Σ (y − f(p))². It pools equal risks, then
// pools neighbours whose event rates are out of order until none are.
func FitIsotonic(s Sample) (Isotonic, error) {
	if err := cmp.Or(s.needRows(), s.needPlainRows()); err != nil {
		return Isotonic{}, err
	}
	return Isotonic{blocks: poolViolators(s.rows, nil)}, nil
}

// poolViolators fits ranked rows, reusing the storage of blocks.
func poolViolators(rows Rows, blocks []block) []block {
	blocks = blocks[:0]
	risk, event := rows.Risk, rows.Event
	var to int
	for from := 0; from < len(risk); from = to {
		// A rise in the event rate needs an event, so a block runs on at least
		// until the next risk that has one.
		tied := tieEnd(risk, from)
		for to = tied; to < len(event) && !event[to]; {
			to++
		}
		for to < len(risk) && risk[to] == risk[to-1] {
			to--
		}
		next := block{lo: risk[from], hi: risk[to-1], events: float64(countEvents(event[from:tied])), weight: float64(to - from)}
		for len(blocks) > 0 {
			last := blocks[len(blocks)-1]
			if last.events*next.weight < next.events*last.weight {
				break
			}
			next = block{last.lo, next.hi, last.events + next.events, last.weight + next.weight}
			blocks = blocks[:len(blocks)-1]
		}
		blocks = append(blocks, next)
	}
	return blocks
}

// Recalibrate replaces each risk by its isotonic fit. The fit is linear between
// the risks that it was made from, and constant beyond them.
func Recalibrate(s Sample, fit Isotonic) Sample {
	if s.Len() == 0 || len(fit.blocks) == 0 {
		return s
	}
	risk := make([]float64, s.Len())
	fit.walk(s.rows.Risk, func(from, to int, level float64) {
		floats.AddConst(level, risk[from:to])
	}, func(from, to int, line ramp) {
		for i := from; i < to; i++ {
			risk[i] = line.at(s.rows.Risk[i])
		}
	})
	return s.withRisks(risk)
}

// A ramp is the straight line from the end of one block to the start of the next.
type ramp struct{ start, foot, head, slope float64 }

func rampBetween(a, b block) ramp {
	foot, head := a.level(), b.level()
	return ramp{start: a.hi, foot: foot, head: head, slope: (head - foot) / (b.lo - a.hi)}
}

func (r ramp) at(p float64) float64 { return min(r.foot+r.slope*(p-r.start), r.head) }

// walk cuts ascending risks into the stretches, none empty, on which the fit
// is flat or is one ramp, and visits them in order.
func (f Isotonic) walk(risk []float64, flat func(from, to int, level float64), sloped func(from, to int, line ramp)) {
	from := 0
	for b, this := range f.blocks {
		end, next := len(risk), len(risk)
		if b+1 < len(f.blocks) {
			end = from + countWhile(risk[from:], func(p float64) bool { return p <= this.hi })
			next = end + countWhile(risk[end:], func(p float64) bool { return p < f.blocks[b+1].lo })
		}
		if from < end {
			flat(from, end, this.level())
		}
		if end < next {
			sloped(end, next, rampBetween(this, f.blocks[b+1]))
		}
		from = next
	}
}

// ShiftIntercept adds shift to the log odds of every risk:
// p becomes expit(shift + logit p).
func ShiftIntercept(s Sample, shift float64) Sample {
	if s.Len() == 0 || shift == 0 {
		return s
	}
	if math.IsNaN(shift) {
		return Sample{err: errors.New("the intercept shift is not a number")}
	}
	risk, inverse := make([]float64, s.Len()), math.Exp(-shift)
	for i, p := range s.rows.Risk {
		risk[i] = shifted(oddsAgainst(p), inverse)
	}
	return s.withRisks(risk)
}

func oddsAgainst(p float64) float64 { return (1 - clip(p)) / clip(p) }

// shifted is the risk whose odds against are inverse times the given ones. Each
// operation is monotone, so rounding cannot change the ranking.
func shifted(against, inverse float64) float64 { return 1 / (1 + inverse*against) }

// Recalibrates is the rule: recalibrate only when the error measured on the
// holdout exceeds margin times the noise that recalibrating would itself add.
func Recalibrates(holdoutECE, noise, margin float64) bool {
	return holdoutECE > margin*noise
}
