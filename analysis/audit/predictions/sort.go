package predictions

import (
	"math"
	"math/bits"
	"runtime/debug"

	"github.com/driftpress/driftpress/analysis/parallel"
)

// Rows are sorted in two steps. They are first dealt straight into their
// period, by narrow ranges of risk; each range is then small enough to sort in
// the processor's cache. No second copy of a whole period is ever made.
const (
	rangeShift = 52 - 4           // sixteen ranges for each power of two
	firstRange = (1023 - 24) << 4 // risks under 2⁻²⁴ share one
	ranges     = 1023<<4 - firstRange + 1
)

// release hands freed blocks back to the system, if they are large enough to
// matter. They lie too scattered for a period's columns to take their place.
func (s *scan) release() {
	if s.rows > 1<<21 {
		debug.FreeOSMemory()
	}
}

func rangeOf(risk float64) int {
	return max(int(math.Float64bits(risk)>>rangeShift)-firstRange, 0)
}

// sortedPeriods moves the rows out of the blocks.
func (s *scan) sortedPeriods(cal calendar, events *[256]int) []Period {
	// Each worker deals a run of consecutive blocks into places reserved for
	// it, so rows keep the file's order at any number of workers.
	workers := parallel.Workers()
	run := func(w int) []*block { return s.blocks[w*len(s.blocks)/workers : (w+1)*len(s.blocks)/workers] }
	next := make([][]int32, workers)
	parallel.For(workers, func(w int) {
		next[w] = make([]int32, len(cal.labels)*ranges)
		for _, b := range run(w) {
			b.countRanges(next[w], cal.period)
		}
	})
	starts := make([]int32, len(cal.labels)*ranges+1)
	for r := range next[0] {
		n := starts[r]
		for w := range next {
			next[w][r], n = n, n+next[w][r]
		}
		starts[r+1] = n
	}
	all := Period{
		Risk: make([]float64, s.rows), Event: make([]bool, s.rows), Weight: columnIf[float64](s.weight != absent, s.rows),
		Versus: columnIf[float64](s.versus != absent, s.rows), Cluster: columnIf[int32](s.clusters > 0, s.rows), Stratum: columnIf[int32](s.stratum != absent, s.rows),
	}
	for range s.groups {
		all.Level = append(all.Level, make([]uint8, s.rows))
	}
	// The table's pages are touched only as they fill, so releasing the blocks in
	// waves keeps the two copies of the rows from adding up.
	const waves = 3
	for wave := range waves {
		parallel.For(workers, func(w int) {
			blocks, places := run(w), make([]int32, min(s.rows, maxBlockRows))
			for _, b := range blocks[wave*len(blocks)/waves : (wave+1)*len(blocks)/waves] {
				b.dealRisks(all.Risk, places, next[w], cal.period, events)
				b.dealOthers(&all, places)
				*b = block{}
			}
		})
		s.release()
	}
	parallel.For(workers, func(w int) {
		var sorter sorter
		for r := w; r < len(starts)-1; r += workers {
			sorter.sortRows(&all, int(starts[r]), int(starts[r+1]))
		}
	})
	periods := make([]Period, len(cal.labels))
	for i, label := range cal.labels {
		n := int(starts[(i+1)*ranges] - starts[i*ranges])
		periods[i] = Period{
			Label: label, Risk: cut(&all.Risk, n), Event: cut(&all.Event, n), Weight: cut(&all.Weight, n),
			Versus: cut(&all.Versus, n), Cluster: cut(&all.Cluster, n), Stratum: cut(&all.Stratum, n), Level: cutEach(all.Level, n),
		}
	}
	return periods
}

func (b *block) countRanges(counts []int32, periodOf []int) {
	times := b.time[:len(b.risk)]
	for row, risk := range b.risk {
		counts[periodOf[times[row]]*ranges+rangeOf(risk)]++
	}
}

// dealRisks gives each row the next place in its range. Until the range is
// sorted, the sign of a risk says whether it ended in an event.
func (b *block) dealRisks(to []float64, places, next []int32, periodOf []int, events *[256]int) {
	times, outcomes, places := b.time[:len(b.risk)], b.outcome[:len(b.risk)], places[:len(b.risk)]
	for row, risk := range b.risk {
		place := &next[periodOf[times[row]]*ranges+rangeOf(risk)]
		at := *place
		*place, places[row] = at+1, at
		to[at] = math.Float64frombits(math.Float64bits(risk) | uint64(events[outcomes[row]])<<63)
	}
}

// dealOthers moves one column at a time, which the processor's cache finds easier than a row at a time.
func (b *block) dealOthers(to *Period, places []int32) {
	scatter(to.Weight, places, b.weight)
	scatter(to.Versus, places, b.versus)
	scatter(to.Cluster, places, b.cluster)
	scatter(to.Stratum, places, b.stratum)
	for g, codes := range b.level {
		scatter(to.Level[g], places, codes)
	}
}

func scatter[To, From float64 | int32 | uint16 | uint8](to []To, places []int32, from []From) {
	for row, v := range from {
		to[places[row]] = To(v)
	}
}

// A sorter keeps its buffers from one range to the next.
type sorter struct {
	keys, spare []sortKey
	numbers     []float64
	codes       []int32
	levels      []uint8
}

// A sortKey stands for a row while it is sorted.
type sortKey struct {
	bits uint64
	row  int32
}

func (s *sorter) sortRows(p *Period, start, end int) {
	n := end - start
	if len(s.keys) < n {
		s.keys, s.spare = make([]sortKey, n+n/4), make([]sortKey, n+n/4)
	}
	keys, risk, event := s.keys[:n], p.Risk[start:end], p.Event[start:end]
	// Risks are not negative, so their bits order as they do and leave room for the outcome.
	for row, signed := range risk {
		keys[row] = sortKey{bits.RotateLeft64(math.Float64bits(signed), 1), int32(row)}
	}
	split(keys, s.spare[:n])
	insertionSort(keys)
	for row, key := range keys {
		risk[row], event[row] = math.Float64frombits(key.bits>>1), key.bits&1 == 1
	}
	reorder(p.Weight, start, keys, &s.numbers)
	reorder(p.Versus, start, keys, &s.numbers)
	reorder(p.Cluster, start, keys, &s.codes)
	reorder(p.Stratum, start, keys, &s.codes)
	for _, level := range p.Level {
		reorder(level, start, keys, &s.levels)
	}
}

func reorder[T any](column []T, start int, keys []sortKey, buffer *[]T) {
	if column == nil {
		return
	}
	column = column[start : start+len(keys)]
	*buffer = append((*buffer)[:0], column...)
	old := *buffer
	for row, key := range keys {
		column[row] = old[key.row]
	}
}

// split is a stable radix sort on the highest bits in which the keys differ. It
// splits each large part again, and leaves the small ones unsorted.
func split(keys, spare []sortKey) {
	const few, maxWidth = 40, 11
	var differing uint64
	for _, key := range keys {
		differing |= key.bits ^ keys[0].bits
	}
	if differing == 0 || len(keys) <= few {
		return
	}
	width := min(bits.Len(uint(len(keys))), bits.Len64(differing), maxWidth)
	shift, mask := (bits.Len64(differing)-width)&63, uint64(1)<<width-1
	var counts [1 << maxWidth]int32
	next := counts[:mask+1]
	for _, key := range keys {
		next[key.bits>>shift&mask]++
	}
	var total int32
	for part, n := range next {
		next[part], total = total, total+n
	}
	for _, key := range keys {
		place := &next[key.bits>>shift&mask]
		spare[*place] = key
		*place++
	}
	copy(keys, spare)
	var start int32
	for _, end := range next {
		if end-start > few {
			split(keys[start:end], spare[start:end])
		}
		start = end
	}
}

func insertionSort(keys []sortKey) {
	for i := 1; i < len(keys); i++ {
		key, at := keys[i], i
		for ; at > 0 && keys[at-1].bits > key.bits; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
	}
}
