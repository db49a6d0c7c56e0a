package verdict

import (
	"math"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/parallel"
)

// A study holds the rows, condensed, and the departures found in them so far.
type study struct {
	Criteria
	column   []int // of each series; −1 for everyone
	periods  int   // up to the latest whose outcomes are trusted
	weighted bool
	blocks   []block
	setAside []block // those whose outcomes are not trusted
	designs  [][]design
	terms    []term
	tallied  []history // nil once the blocks' sums have changed
}

// A block is the rows of one period that share a level in every column, and so
// are corrected alike.
type block struct {
	period       int
	series       []int
	rows, events int
	points       []point
	offset       line // at which the sums were taken
	sums         sums
}

// A point stands for a block's rows within a narrow band of log odds.
type point struct {
	band           int
	p, x           float64 // their mean risk, and its log odds
	w, wy, ww, wwy float64 // Σw, Σwy, Σw² and Σw²y
}

// A line is what is added to log odds x: shift + tilt·x.
type line struct{ shift, tilt float64 }

const clip = 1e-9 // how far inside 0 and 1 a risk is held for its log odds

func logit(p float64) float64 {
	p = min(max(p, clip), 1-clip)
	return math.Log(p / (1 - p))
}

func expit(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func square(x float64) float64 { return x * x }

// condense passes once over the rows. All that follows costs little, however many they are.
func condense(data Data, criteria Criteria) study {
	s := study{Criteria: criteria, column: []int{-1}, periods: len(data.Periods)}
	first := make([]int, len(data.Levels))
	for c, levels := range data.Levels {
		first[c] = len(s.column)
		s.column = append(s.column, slices.Repeat([]int{c}, levels)...)
	}
	largest := slices.MaxFunc(data.Periods, func(a, b predictions.Period) int { return len(a.Risk) - len(b.Risk) })
	s.weighted = largest.Weight != nil
	bands, byPeriod := bandsFor(largest.Risk), make([][]block, s.periods)
	parallel.Each(data.Periods, func(t int, p predictions.Period) { byPeriod[t] = condensePeriod(p, t, data.Levels, first, bands) })
	s.blocks = slices.Concat(byPeriod...)
	s.designs = s.measureClustering(data, first)
	return s
}

// bands cut the log odds into equal widths, counted from the middle.
type bands struct{ middle, width float64 }

// bandsFor chooses a width that is small both in itself and beside the spread of the risks.
func bandsFor(sorted []float64) bands {
	decile := func(k int) float64 { return logit(sorted[k*len(sorted)/10]) }
	width := (decile(9) - decile(1)) / 10
	if width < 1e-3 || width > 0.25 {
		width = 0.25
	}
	return bands{decile(5), width}
}

func condensePeriod(p predictions.Period, period int, levels, first []int, bands bands) (blocks []block) {
	// A row finds its block down a tree with a branch for each level. A node is
	// a place in this slice, which holds its first child, or at a leaf its block
	// counted from one.
	tree := []int{0}
	band, top := 0, -1.0
	for row, risk := range p.Risk {
		if risk >= top {
			band = int(math.Floor((logit(risk) - bands.middle) / bands.width))
			top = expit(bands.middle + float64(band+1)*bands.width)
		}
		node := 0
		for c, level := range p.Level {
			if tree[node] == 0 {
				tree[node] = len(tree)
				tree = append(tree, make([]int, levels[c])...)
			}
			node = tree[node] + int(level[row])
		}
		if tree[node] == 0 {
			b := block{period: period, series: []int{Everyone}}
			for c, level := range p.Level {
				b.series = append(b.series, first[c]+int(level[row]))
			}
			blocks, tree[node] = append(blocks, b), len(blocks)+1
		}
		b, event := &blocks[tree[node]-1], bit(p.Event[row])
		if n := len(b.points); n == 0 || b.points[n-1].band != band {
			b.points = append(b.points, point{band: band})
		}
		b.points[len(b.points)-1].add(risk, float64(event), weightAt(p.Weight, row))
		b.rows, b.events = b.rows+1, b.events+event
	}
	for i := range blocks {
		b := &blocks[i]
		for j := range b.points {
			at := &b.points[j]
			at.p = min(max(at.p/at.w, clip), 1-clip)
			at.x = logit(at.p)
		}
		b.sums = b.sumsAt(line{})
	}
	return blocks
}

func weightAt(weights []float64, row int) float64 {
	if weights == nil {
		return 1
	}
	return weights[row]
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (at *point) add(p, y, w float64) {
	at.p += w * p
	at.w += w
	at.wy += w * y
	at.ww += w * w
	at.wwy += w * w * y
}

func (b *block) in(series int, w Window) bool {
	return w.Holds(b.period) && slices.Contains(b.series, series)
}

// risks returns the function that gives a point's risk with the offset added to its log odds.
func (offset line) risks() func(*point) float64 {
	if offset.tilt != 0 {
		return func(at *point) float64 { return expit(at.x + offset.shift + offset.tilt*at.x) }
	}
	odds := math.Exp(offset.shift)
	return func(at *point) float64 { return at.p * odds / (1 - at.p + at.p*odds) }
}

// without returns the study of the rows outside the gaps.
func (s study) without(gaps []gap) *study {
	all := s.blocks
	s.blocks, s.tallied = make([]block, 0, len(all)), nil
	for _, b := range all {
		if slices.ContainsFunc(gaps, func(g gap) bool { return b.in(g.series, g.Window) }) {
			s.setAside = append(s.setAside, b)
		} else {
			s.blocks = append(s.blocks, b)
		}
	}
	s.periods = 0
	if n := len(s.blocks); n > 0 {
		s.periods = s.blocks[n-1].period + 1
	}
	return &s
}
