package stats

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Strata describes the whole of a survey's sample, so that any part of its
// rows can be analysed as a domain: a cluster that holds none of those rows
// still counts as one that was sampled.
type Strata struct {
	of      []int32  // each cluster's stratum
	place   []uint32 // each cluster's position when they are ordered by stratum
	sampled []int    // each stratum's number of clusters
}

// NewStrata takes the stratum of each cluster. Both are numbered from 0, and
// clusters across all strata.
func NewStrata(stratumOf []int32) (*Strata, error) {
	s := &Strata{of: stratumOf, place: make([]uint32, len(stratumOf))}
	for _, stratum := range stratumOf {
		if stratum < 0 || stratum > maxStratum {
			return nil, fmt.Errorf("strata must be numbered from 0 to %d, not %d", maxStratum, stratum)
		}
		for int(stratum) >= len(s.sampled) {
			s.sampled = append(s.sampled, 0)
		}
		s.sampled[stratum]++
	}
	next := make([]uint32, len(s.sampled)+1)
	for stratum, clusters := range s.sampled {
		if clusters == 1 {
			return nil, fmt.Errorf("stratum %d has only one PSU, so its variance cannot be estimated: merge it with a similar stratum", stratum)
		}
		next[stratum+1] = next[stratum] + uint32(clusters)
	}
	for cluster, stratum := range stratumOf {
		s.place[cluster] = next[stratum]
		next[stratum]++
	}
	return s, nil
}

// A design says which cluster each ranked row is in. Rows that are independent
// have none.
//
// Ranked rows visit their clusters in no order, and with a million clusters each
// visit would wait for memory. So the rows are dealt into batches of whole
// clusters, whose totals fit in the processor's cache.
type design struct {
	batches  []batch
	place    []uint32 // each ranked row's position among the batches' rows; nil if there is one batch
	freedom  float64  // the clusters that hold a row, less the strata that do
	critical float64  // the 97.5th percentile of Student's t; NaN with no freedom
}

const batchClusters = 1 << 12

// A batch is the rows, still ranked, of some clusters that follow one another
// stratum by stratum. It numbers those from 0.
type batch struct {
	Rows              // filled in for the sample at hand
	from    int       // where they start
	cluster []uint16  // of each
	strata  []stratum // of those clusters
}

// add adds each row's w·term(p, y) to its cluster's total.
func (b batch) add(totals []float64, term func(p, y float64) float64) {
	for i, p := range b.Risk {
		totals[b.cluster[i]] += weightAt(b.Weight, i) * term(p, indicator(b.Event[i]))
	}
}

type stratum struct {
	from, to  int  // its clusters in the batch
	continues bool // in the next batch
	sampled   int  // its clusters in the whole sample, with a row here or not
}

func newDesign(rows Rows) *design {
	if rows.Cluster == nil {
		return nil
	}
	cluster, whole := make([]uint32, rows.Len()), rows.Strata
	for i, c := range rows.Cluster {
		if cluster[i] = uint32(c); whole != nil {
			cluster[i] = whole.place[c]
		}
	}
	places := renumber(cluster)
	d := &design{freedom: float64(len(places)), critical: math.NaN()}
	d.deal(cluster, len(places))

	sizes := []int{len(places)}
	if whole != nil {
		sizes = whole.sampled
	}
	from, passed := 0, 0
	for _, sampled := range sizes {
		to := len(places)
		if passed += sampled; whole != nil {
			to, _ = slices.BinarySearch(places, uint32(passed))
		}
		d.freedom -= indicator(from < to)
		for from < to {
			b, first := &d.batches[from/batchClusters], from-from%batchClusters
			end := min(to, first+batchClusters)
			b.strata, from = append(b.strata, stratum{from - first, end - first, end < to, sampled}), end
		}
	}
	if d.freedom > 0 {
		d.critical = student(d.freedom)
	}
	return d
}

// deal makes the batches, given each row's cluster, which it overwrites.
func (d *design) deal(cluster []uint32, clusters int) {
	d.batches = make([]batch, (clusters+batchClusters-1)/batchClusters)
	next, within := make([]uint32, len(d.batches)), make([]uint16, len(cluster))
	for _, c := range cluster {
		next[c/batchClusters]++
	}
	from := 0
	for b, rows := range next {
		to := from + int(rows)
		d.batches[b], next[b], from = batch{from: from, cluster: within[from:to]}, uint32(from), to
	}
	for i, c := range cluster {
		place := &next[c/batchClusters]
		within[*place], cluster[i] = uint16(c%batchClusters), *place
		*place++
	}
	if len(d.batches) > 1 {
		d.place = cluster
	}
}

// arrange puts ranked rows in the order of the batches, or returns nil if they are in it.
func (d *design) arrange(rows Rows) *Rows {
	if d == nil || d.place == nil {
		return nil
	}
	return &Rows{Risk: scatter(rows.Risk, d.place), Event: scatter(rows.Event, d.place), Weight: scatter(rows.Weight, d.place), Versus: scatter(rows.Versus, d.place)}
}

// byBatch returns all the rows in the order of the batches, and each ranked
// row's place there. The places are nil if that is the order of rank.
func (s Sample) byBatch() (rows Rows, places []uint32) {
	if s.design == nil {
		return s.rows, nil
	}
	return s.forErrors(), s.design.place
}

func scatter[T float64 | bool](values []T, places []uint32) []T {
	if values == nil {
		return nil
	}
	placed := make([]T, len(values))
	for i, at := range places {
		placed[at] = values[i]
	}
	return placed
}

// student is the 97.5th percentile of Student's t.
func student(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
}
