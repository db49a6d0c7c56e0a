package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/driftpress/driftpress/analysis/parallel"
)

// A design says how far clustering inflates the variance of a window's scores.
type design struct {
	level, slope float64 // the clustered variance over that of independent rows
	freedom      float64 // clusters less one
}

var independent = design{1, 1, math.Inf(1)}

// design returns that of a series' rows from a period on.
func (s *study) design(series, from int) design {
	if s.designs == nil {
		return independent
	}
	return s.designs[series][from]
}

// temper turns a score whose variance is estimated from few clusters, and so
// follows t², into the χ² that is as improbable (Wallace's approximation).
func (d design) temper(score float64) float64 {
	switch {
	case math.IsInf(d.freedom, 1):
		return score
	case d.freedom < 1:
		return 0
	}
	return (d.freedom - 0.5) * math.Log1p(score/d.freedom)
}

// reach is how many standard errors a 95% interval extends.
func (d design) reach() float64 {
	switch {
	case d.freedom > 1e4:
		return distuv.UnitNormal.Quantile(0.975)
	case d.freedom < 1:
		return math.Inf(1)
	}
	return distuv.StudentsT{Sigma: 1, Nu: d.freedom}.Quantile(0.975)
}

// A share is what some rows add to a score, and to its information.
type share struct{ score, information float64 }

// A contrast gathers the variance of one score. It sums the products of shares, so
// that the variance can be taken about whatever drift the window turns out to have.
type contrast struct {
	total            share
	clustered, apart moments // of information², score·information and score², by clusters and by rows
}

func (c *contrast) add(row share, cluster *share) {
	s, i, was := row.score, row.information, *cluster
	cluster.score, cluster.information = was.score+s, was.information+i
	c.total.score, c.total.information = c.total.score+s, c.total.information+i
	c.apart.grow(i*i, s*i, s*s)
	c.clustered.grow(i*(was.information+cluster.information), s*cluster.information+i*was.score, s*(was.score+cluster.score))
}

func (c *contrast) join(d contrast) {
	c.total.score, c.total.information = c.total.score+d.total.score, c.total.information+d.total.information
	c.apart.grow(d.apart[0], d.apart[1], d.apart[2])
	c.clustered.grow(d.clustered[0], d.clustered[1], d.clustered[2])
}

// inflation is Σ over clusters of (score − drift·information)², over the same
// sum over rows. It is never taken to be under one.
func (c *contrast) inflation(clusters float64) float64 {
	drift := c.total.score / c.total.information
	if c.apart.about(drift) < 1e-8*c.apart[2] { // the rows' scores differ by rounding alone
		return 1
	}
	if ratio := c.clustered.about(drift) / c.apart.about(drift) * clusters / (clusters - 1); ratio > 1 && clusters > 1 && !math.IsInf(ratio, 1) {
		return ratio
	}
	return 1
}

// growth is what one more period, going back, adds to a series' window.
type growth struct {
	level, slope contrast
	clusters     int
}

// measureClustering finds the design of every window that ends at the latest period.
func (s *study) measureClustering(data Data, first []int) [][]design {
	if data.Clusters == 0 {
		return nil
	}
	histories := s.tally()
	centres := make([]float64, len(histories))
	for series, h := range histories {
		whole := h.over(Window{0, s.periods})
		centres[series] = whole.information[1] / whole.information[0]
	}
	// The parts are the same on any number of cores, and so are the sums.
	var parts [16][][]growth
	starts := clusterStarts(data)
	parallel.For(len(parts), func(i int) {
		from, to := i*data.Clusters/len(parts), (i+1)*data.Clusters/len(parts)
		records, levels := recordsOf(data, from, starts[from:to+1])
		parts[i] = growthsOf(records, levels, s.periods, first, centres)
	})
	designs := make([][]design, len(histories))
	for series, h := range histories {
		designs[series] = make([]design, s.periods)
		var window growth
		for t := range slices.Backward(h) {
			for _, part := range parts {
				window.level.join(part[series][t].level)
				window.slope.join(part[series][t].slope)
				window.clusters += part[series][t].clusters
			}
			n := float64(window.clusters)
			designs[series][t] = design{window.level.inflation(n), window.slope.inflation(n), n - 1}
		}
		widenThin(designs[series], h)
	}
	return designs
}

// growthsOf returns what some whole clusters add to each series in each period.
func growthsOf(records []record, levels []uint8, periods int, first []int, centres []float64) [][]growth {
	growths := make([][]growth, len(centres))
	for series := range growths {
		growths[series] = make([]growth, periods)
	}
	type running struct {
		cluster      int32 // counted from one
		level, slope share
	}
	sofar, members := make([]running, len(centres)), make([]int, 1+len(first))
	var logOdds [256]float64
	for i, row := range records {
		if i%len(logOdds) == 0 { // logarithms overlap only in a loop of their own
			for k, next := range records[i:min(i+len(logOdds), len(records))] {
				logOdds[k] = logit(next.risk)
			}
		}
		w, p := row.weight, row.risk
		x, own := logOdds[i%len(logOdds)], share{w * (float64(bit(row.event)) - p), w * p * (1 - p)}
		for c, series := range first {
			members[1+c] = series + int(levels[i*len(first)+c])
		}
		for _, series := range members {
			g, sum, z := &growths[series][row.period], &sofar[series], x-centres[series]
			if sum.cluster != row.cluster+1 {
				*sum = running{cluster: row.cluster + 1}
				g.clusters++
			}
			g.level.add(own, &sum.level)
			g.slope.add(share{own.score * z, own.information * z * z}, &sum.slope)
		}
	}
	return growths
}

// widenThin gives a window with few events, which says little of its own
// clustering, at least that of the whole series.
func widenThin(designs []design, h history) {
	const enough = 30 // events, for each unit of inflation
	var rows sums
	for t := len(designs) - 1; t > 0; t-- {
		if rows.add(&h[t]); float64(rows.rarer()) < enough*designs[t].level {
			designs[t].level, designs[t].slope = max(designs[t].level, designs[0].level), max(designs[t].slope, designs[0].slope)
		}
	}
}

// A record is a row, taken out of its period.
type record struct {
	risk, weight float64
	cluster      int32
	period       int16
	event        bool
}

// clusterStarts counts the rows of the clusters before each, and then of all.
func clusterStarts(data Data) []int32 {
	starts := make([]int32, data.Clusters+1)
	for _, p := range data.Periods {
		for _, cluster := range p.Cluster {
			starts[cluster+1]++
		}
	}
	for cluster := range data.Clusters {
		starts[cluster+1] += starts[cluster]
	}
	return starts
}

// recordsOf lists the rows of some consecutive clusters, cluster by cluster and from
// the latest period back, and their levels. Searching every period for them
// is quicker than fetching them one by one from all over the memory.
func recordsOf(data Data, first int, starts []int32) (records []record, levels []uint8) {
	next, columns := slices.Clone(starts[:len(starts)-1]), len(data.Levels)
	records = make([]record, starts[len(next)]-starts[0])
	levels = make([]uint8, columns*len(records))
	var found, places [1024]int
	for t, p := range slices.Backward(data.Periods) {
		for from := 0; from < len(p.Cluster); from += len(found) {
			n := findRows(&found, p.Cluster, from, first, len(next))
			for i, row := range found[:n] {
				place := &next[int(p.Cluster[row])-first]
				places[i] = int(*place - starts[0])
				*place++
			}
			for i, row := range found[:n] {
				r := &records[places[i]]
				r.risk, r.weight, r.cluster, r.period, r.event = p.Risk[row], weightAt(p.Weight, row), p.Cluster[row], int16(t), p.Event[row]
			}
			for c, level := range p.Level {
				for i, row := range found[:n] {
					levels[places[i]*columns+c] = level[row]
				}
			}
		}
	}
	return records, levels
}

// findRows lists those of the next rows that are in so many clusters from the first.
// Inlined, its loop would run short of registers and take twice as long.
//
//go:noinline
func findRows(found *[1024]int, cluster []int32, from, first, clusters int) (n int) {
	for i, c := range cluster[from:min(from+len(found), len(cluster))] {
		found[uint(n)%1024] = from + i // always writing avoids a branch that cannot be predicted
		n += bit(uint(int(c)-first) < uint(clusters))
	}
	return n
}
