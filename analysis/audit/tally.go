package audit

import (
	"math"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
)

// A tally sums up some rows, for the rule of rounding.
type tally struct {
	rows, events, missing int
	strays                int          // further rows, which are not measured
	weight, squares       float64      // Σw and Σw²
	heaviest              float64      // the greatest w
	observed              float64      // Σwy
	expected, spread      float64      // Σwp and Σwp²
	risks                 int          // distinct ones; over several periods, the most in any
	patients              *[2]patients // with a non-event, and with an event; nil unless patients have several rows
}

func tallyLevels(p *predictions.Period, level []uint8, levels int, patients bool) []tally {
	tallies, last := make([]tally, levels), slices.Repeat([]float64{-1}, levels)
	for row, risk := range p.Risk {
		l, y := 0, bit(p.Event[row])
		if level != nil {
			l = int(level[row])
		}
		t, weighted := &tallies[l], risk
		t.rows, t.events, t.risks, last[l] = t.rows+1, t.events+y, t.risks+bit(risk > last[l]), risk
		if p.Weight != nil {
			w := p.Weight[row]
			t.weight, t.squares, t.observed = t.weight+w, t.squares+w*w, t.observed+w*float64(y)
			t.heaviest, weighted = max(t.heaviest, w), w*risk
		}
		t.expected, t.spread = t.expected+weighted, t.spread+weighted*risk
		if patients {
			t.note(y, p.Cluster[row])
		}
	}
	for l := range tallies {
		if t := &tallies[l]; p.Weight == nil && t.rows > 0 {
			t.weight, t.squares, t.observed, t.heaviest = float64(t.rows), float64(t.rows), float64(t.events), 1
		}
	}
	return tallies
}

// patients lists distinct ones, up to as many as any rule asks for.
type patients []int32

func (seen *patients) add(others ...int32) {
	for _, patient := range others {
		if len(*seen) < 2*fewestShown && !slices.Contains(*seen, patient) {
			*seen = append(*seen, patient)
		}
	}
}

func (t *tally) note(outcome int, seen ...int32) {
	if t.patients == nil {
		t.patients = new([2]patients)
	}
	t.patients[outcome].add(seen...)
}

// people counts the patients if they have several rows, up to twice the fewest shown, and otherwise the rows.
func (t tally) people() int {
	if t.patients == nil {
		return t.rows
	}
	all := slices.Clone(t.patients[0])
	all.add(t.patients[1]...)
	return len(all)
}

func (t *tally) add(u tally) {
	t.rows, t.events, t.missing = t.rows+u.rows, t.events+u.events, t.missing+u.missing
	t.weight, t.squares, t.observed = t.weight+u.weight, t.squares+u.squares, t.observed+u.observed
	t.expected, t.spread, t.risks = t.expected+u.expected, t.spread+u.spread, max(t.risks, u.risks)
	t.heaviest, t.strays = max(t.heaviest, u.heaviest), t.strays+u.strays
	if u.patients != nil {
		t.note(0, u.patients[0]...)
		t.note(1, u.patients[1]...)
	}
}

// rarer counts the events or the non-events, whichever are fewer: by patients,
// where those are known and too few.
func (t tally) rarer() int {
	if t.patients != nil {
		if patients := min(len(t.patients[0]), len(t.patients[1])); patients < fewestShown {
			return patients
		}
	}
	return min(t.events, t.rows-t.events)
}

func (t tally) meanRisk() float64 { return t.expected / t.weight }

// logOddsSpread is roughly the standard deviation of the log odds.
func (t tally) logOddsSpread() float64 {
	p := t.meanRisk()
	return math.Sqrt(max(t.spread/t.weight-p*p, 0)) / (p * (1 - p))
}

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

func expit(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
