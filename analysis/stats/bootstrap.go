package stats

import (
	"cmp"
	"math"
	"slices"
)

// BootstrapAUC is the percentile bootstrap interval for the AUC: draw n of the
// n rows with replacement, take their AUC, repeat, and report the 2.5th and
// 97.5th percentiles. A resample with one outcome only is drawn again.
func BootstrapAUC(s Sample, resamples, seed int) (Interval, error) {
	if err := cmp.Or(checkCount("resamples", resamples, maxDraws), s.needBothOutcomes(), s.needPlainRows()); err != nil {
		return Interval{}, err
	}
	random, resample := newStream(forBootstrap, seed), newResampler(s.rows)
	aucs := make([]float64, 0, resamples)
	for len(aucs) < resamples {
		resample.draw(random)
		if auc, defined := resample.auc(); defined {
			aucs = append(aucs, auc)
		}
	}
	slices.Sort(aucs)
	return Interval{Lo: Quantile(aucs, 0.025), Hi: Quantile(aucs, 0.975)}, nil
}

// A resampler draws bootstrap samples as counts. Rows that the AUC cannot tell
// apart (the same outcome, and no row of the other outcome between them) form a
// run, and only the number of draws from each run matters.
type resampler struct {
	runs    []run // those of non-events in rank order, then those of events
	others  int   // how many runs are of non-events
	runOf   []int32
	poisson []*poissonTable // by run
	count   []int32         // by run
	passed  []int32         // draws from the non-event runs before each
}

type run struct {
	size int32
	// For events: the numbers of non-event runs with a lower risk, and with a
	// risk that is no higher.
	lower, noHigher int32
}

// longestRun keeps the counts in the Poisson tables under 128, so that no
// bitwise OR of them looks like unsettled.
const longestRun = 64

func newResampler(rows Rows) *resampler {
	var others, events []run
	// extend adds rows to the last run, if that is at or after position open, and then to new ones.
	extend := func(runs []run, open int, rows float64, like run) []run {
		for range int(rows) {
			if last := len(runs) - 1; last < open || runs[last].size == longestRun || runs[last].lower != like.lower || runs[last].noHigher != like.noHigher {
				runs = append(runs, like)
			}
			runs[len(runs)-1].size++
		}
		return runs
	}
	open := 0
	for tied := range ties(&rows) {
		if lower := len(others); tied.events > 0 {
			others = extend(others, lower, tied.others, run{})
			events, open = extend(events, 0, tied.events, run{0, int32(lower), int32(len(others))}), len(others)
		} else {
			others = extend(others, open, tied.others, run{})
		}
	}

	b := &resampler{runs: append(others, events...), others: len(others), passed: make([]int32, len(others)+1)}
	b.count, b.runOf = make([]int32, len(b.runs)), make([]int32, 0, len(rows.Risk))
	rate := max(0, 1-1.75/math.Sqrt(float64(len(rows.Risk))))
	var tables [longestRun + 1]*poissonTable
	for i, r := range b.runs {
		if tables[r.size] == nil {
			tables[r.size] = newPoissonTable(rate * float64(r.size))
		}
		b.poisson = append(b.poisson, tables[r.size])
		for range r.size {
			b.runOf = append(b.runOf, int32(i))
		}
	}
	return b
}

// draw fills the counts with a multinomial sample of n rows. Given their
// total, independent Poisson counts are exactly multinomial. So it draws those,
// aiming a little short of n, and then the missing rows one by one.
func (b *resampler) draw(random *stream) {
	n := len(b.runOf)
	drawn := drawPoisson(b.count, b.poisson, random)
	for drawn > n {
		drawn = drawPoisson(b.count, b.poisson, random)
	}
	for range n - drawn {
		b.count[b.runOf[random.below(n)]]++
	}
}

// auc is the AUC of the rows last drawn.
func (b *resampler) auc() (auc float64, defined bool) {
	var others int32
	passed := b.passed
	for i, drawn := range b.count[:b.others] {
		others += drawn
		passed[i+1] = others
	}
	var twiceConcordant int64
	events := b.runs[b.others:]
	for i, drawn := range b.count[b.others:] {
		twiceConcordant += int64(drawn) * (int64(passed[events[i].lower]) + int64(passed[events[i].noHigher]))
	}
	pairs := float64(len(b.runOf)-int(others)) * float64(others)
	return float64(twiceConcordant) / 2 / pairs, pairs > 0
}
