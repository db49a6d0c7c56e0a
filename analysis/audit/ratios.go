package audit

import (
	"math"

	"github.com/driftpress/driftpress/analysis/trace"
)

// This file rounds the measures that follow from counts alone. Rounded each on
// its own, they would solve for the counts: the twenty points of a decision
// curve tell one prevalence twenty times, each with other edges to its steps.
// So they are worked out again from the rounded counts, and add nothing to those.

// counts divide rows by their outcome, and by whether they alert.
type counts struct{ rows, events, caught, falseAlerts float64 }

func (c counts) alerts() float64 { return c.caught + c.falseAlerts }

// cleared counts the non-events that do not alert.
func (c counts) cleared() float64 { return c.rows - c.events - c.falseAlerts }

func (b *basis) counts() counts {
	return counts{float64(b.rows), float64(b.events), float64(b.alerted.events), float64(b.alerted.rows - b.alerted.events)}
}

// twinned are the counts with a side of the threshold that has only a few rows
// given to the other. Those that alert would otherwise be a twin of all rows, or those that do not.
func (b *basis) twinned() counts {
	c := b.counts()
	if b.alerted.rows < fewestShown {
		c.caught, c.falseAlerts = 0, 0
	} else if b.rows-b.alerted.rows < fewestShown {
		c.caught, c.falseAlerts = c.events, c.rows-c.events
	}
	return c
}

func missedCount(b *basis, _ float64, s side) trace.Value {
	c := b.twinned()
	return measuredCount(b, c.events-c.caught, s)
}

// fromRounded moves a value by as much as rounding the counts moves its formula,
// which keeps what weights and an interval's width add. A limit takes the
// furthest counts that round alike, so that it still moves outwards.
func (b *basis) fromRounded(x float64, s side, formula func(counts) float64) float64 {
	const half = grain / 2
	c, moved := b.twinned(), 0.0
	for corner := range 1 << 4 {
		at := func(n float64, axis int) float64 {
			middle := grain * math.Round(n/grain)
			if n < fewestShown {
				middle = half
			}
			if s == estimate {
				return middle
			}
			return middle - half + grain*float64(corner>>axis&1)
		}
		y := formula(counts{at(c.rows, 0), at(c.events, 1), at(c.caught, 2), at(c.falseAlerts, 3)})
		if corner == 0 || s == lower && y < moved || s == upper && y > moved {
			moved = y
		}
	}
	// The last bits of the exact value must not decide a tie.
	return moved + math.Round((x-formula(b.counts()))*1e12)/1e12
}

// proportion is the rule for the share that some rows are of others.
func proportion(of func(counts) (part, whole float64)) rule {
	return func(b *basis, x float64, s side) trace.Value {
		part, whole := of(b.counts())
		step := b.within(int(whole))
		if b.thin() || min(part, whole-part) < fewestShown {
			return withheld
		}
		x = b.fromRounded(x, s, func(c counts) float64 { part, whole := of(c); return part / max(whole, 1) })
		return toStep(min(max(x, 0), 1), step, s)
	}
}

func netBenefit(b *basis, x float64, s side) trace.Value {
	if b.thin() || b.alerted.rarer() < fewestShown {
		return withheld
	}
	return toStep(b.fromRounded(x, s, func(c counts) float64 { return (c.caught - c.falseAlerts*b.odds()) / c.rows }), b.benefit(), s)
}

func netBenefitOfAll(b *basis, x float64, s side) trace.Value {
	if b.thin() {
		return withheld
	}
	return toStep(b.fromRounded(x, s, func(c counts) float64 { return (c.events - (c.rows-c.events)*b.odds()) / c.rows }), b.benefit(), s)
}

func (b *basis) odds() float64 { return b.threshold / (1 - b.threshold) }

// benefit is how far ten rows could move net benefit, in which a false alert may weigh more than a true one.
func (b *basis) benefit() float64 { return b.share() * max(1, b.odds()) }
