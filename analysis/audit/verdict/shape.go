package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/driftpress/driftpress/analysis/parallel"
)

// This file looks for the two faults that a line cannot show: a calibration
// curve that bends, and a ranking that has got worse.

// adviseOn gives the advice to each candidate's series, unless its outcomes are in doubt.
func adviseOn(found []candidate, advice Advice, standings []Standing) {
	for _, c := range found {
		if st := &standings[c.series]; st.Advice != CheckOutcomes {
			*st = Standing{Advice: advice, Window: c.Window, Since: c.From, Bent: advice == InvestigateSlope, strength: c.margin}
		}
	}
}

// blocksBySeries lists each series' blocks, in order of period.
func (s *study) blocksBySeries() [][]*block {
	lists := make([][]*block, len(s.column))
	for i := range s.blocks {
		for _, series := range s.blocks[i].series {
			lists[series] = append(lists[series], &s.blocks[i])
		}
	}
	return lists
}

// bends finds the series in which, with every line fitted, risk and outcome are
// still further apart than the alarm within tenths of the range of risk.
func (s *study) bends() []candidate {
	found := slices.Repeat([]candidate{noCandidate}, len(s.column))
	parallel.Each(s.blocksBySeries(), func(series int, blocks []*block) {
		var tenths [10]sums
		rows := sums{}
		for i, b := range slices.Backward(blocks) {
			rows.add(&b.sums)
			risk := b.offset.risks()
			for j := range b.points {
				at := &b.points[j]
				tenths[int(10*at.p)].addPoint(at, risk(at))
			}
			if (i == 0 || blocks[i-1].period != b.period) && rows.rarer() >= s.Fewest {
				margin := s.bendSurprise(tenths[:], s.design(series, b.period)) - s.hurdle(series, bendShare)
				found[series].consider(term{series: series, Window: Window{b.period, s.periods}}, margin)
			}
		}
	})
	return s.strongestColumn(found)
}

// bendSurprise sums the bins' scores. It is zero unless their mean gap matters.
func (s *study) bendSurprise(bins []sums, d design) float64 {
	var gap, weight, score, used float64
	for i := range bins {
		gap, weight = gap+math.Abs(bins[i].excess()), weight+bins[i].weight
	}
	if gap <= s.Alarm*weight {
		return 0
	}
	for i := range bins {
		if bins[i].weight > 0 {
			score, used = score+d.temper(bins[i].levelScore(s.weighted)/d.level), used+1
		}
	}
	return min(-2*math.Log(distuv.ChiSquared{K: used}.Survival(score)), score)
}

// A ranking holds the weight of non-events and of events in each band of risk.
type ranking struct {
	bands   [96][2]float64
	total   [2]float64 // Σw
	squares [2]float64 // Σw²
	counts  [2]int
}

func (r *ranking) add(b *block, sign int) {
	k := float64(sign)
	for _, at := range b.points {
		band := &r.bands[min(max(at.band+len(r.bands)/2, 0), len(r.bands)-1)]
		band[0], band[1] = band[0]+k*(at.w-at.wy), band[1]+k*at.wy
		r.total[0], r.total[1] = r.total[0]+k*(at.w-at.wy), r.total[1]+k*at.wy
		r.squares[0], r.squares[1] = r.squares[0]+k*(at.ww-at.wwy), r.squares[1]+k*at.wwy
	}
	r.counts[0], r.counts[1] = r.counts[0]+sign*(b.rows-b.events), r.counts[1]+sign*b.events
}

// auc returns the AUC, and the variance of DeLong's placements in each class.
func (r *ranking) auc() (auc float64, placements [2]float64) {
	total, below := r.total, [2]float64{}
	for _, band := range &r.bands {
		outranked, outranking := (below[0]+band[0]/2)/total[0], 1-(below[1]+band[1]/2)/total[1]
		auc += band[1] / total[1] * outranked
		placements[0] += band[0] / total[0] * square(outranking)
		placements[1] += band[1] / total[1] * square(outranked)
		below[0], below[1] = below[0]+band[0], below[1]+band[1]
	}
	return auc, [2]float64{placements[0] - square(auc), placements[1] - square(auc)}
}

// fall returns how far the AUC has fallen since before, and the variance of
// that. An AUC that is high by luck also looks precise, so both sides are given
// the wider placements.
func (r *ranking) fall(before *ranking) (fall, variance float64) {
	was, earlier := before.auc()
	is, later := r.auc()
	for class := range later {
		for _, side := range []*ranking{before, r} {
			variance += max(earlier[class], later[class]) * side.squares[class] / square(side.total[class])
		}
	}
	return was - is, variance
}

// falls finds, among some series, those whose AUC in a window that ends now is
// clearly below that of all the periods before.
func (s *study) falls(among []int) []candidate {
	const fewest = 50 // events, and non-events, on each side
	lists, found := s.blocksBySeries(), slices.Repeat([]candidate{noCandidate}, len(among))
	parallel.Each(among, func(k, series int) {
		var before, after ranking
		blocks := lists[series]
		for _, b := range blocks {
			before.add(b, 1)
		}
		for i, b := range slices.Backward(blocks) {
			before.add(b, -1)
			after.add(b, 1)
			if i == 0 || blocks[i-1].period == b.period || min(before.counts[0], before.counts[1], after.counts[0], after.counts[1]) < fewest {
				continue
			}
			if fall, variance := after.fall(&before); fall > s.RankingFall {
				d := s.design(series, 0)
				score := d.temper(square(fall) / variance / max(d.level, d.slope))
				// Only a fall counts, which halves the p-value.
				found[k].consider(term{series: series, Window: Window{b.period, s.periods}}, surprise(score)-s.hurdle(series, 2*rankingShare))
			}
		}
	})
	return s.strongestColumn(found)
}
