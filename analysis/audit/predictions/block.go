package predictions

import (
	"slices"

	"github.com/driftpress/driftpress/analysis/parallel"
)

// A block holds consecutive rows, in the file's order. A column that was not
// asked for is nil, except that every row has a time.
type block struct {
	risk, versus, weight []float64
	outcome              []uint8
	time, stratum        []uint16
	id, unit             []uint64 // keys of the patient and of the cluster
	serial               *serial  // stands for unit while the file is read, if it can
	cluster              []int32  // takes the place of unit
	level                [][]uint16
	excluded             Excluded
}

const maxBlockRows = 1 << 16 // so that a uint16 can number them

func (l *layout) newBlock(rows int) block {
	b := block{
		risk: make([]float64, rows), versus: columnIf[float64](l.versus != absent, rows), weight: columnIf[float64](l.weight != absent, rows),
		outcome: make([]uint8, rows), time: make([]uint16, rows), stratum: columnIf[uint16](l.stratum != absent, rows),
		id: columnIf[uint64](l.id != absent, rows),
	}
	for range l.factors {
		b.level = append(b.level, make([]uint16, rows))
	}
	return b
}

func columnIf[T any](wanted bool, rows int) []T {
	if !wanted {
		return nil
	}
	return make([]T, rows)
}

// cut takes the first rows off the block, with its counts of those left out.
func (b *block) cut(rows int) *block {
	head := &block{
		risk: cut(&b.risk, rows), versus: cut(&b.versus, rows), weight: cut(&b.weight, rows), outcome: cut(&b.outcome, rows),
		time: cut(&b.time, rows), stratum: cut(&b.stratum, rows), id: cut(&b.id, rows), level: cutEach(b.level, rows),
	}
	head.excluded, b.excluded = b.excluded, Excluded{}
	return head
}

func cut[T any](column *[]T, rows int) (head []T) {
	if *column != nil {
		head, *column = (*column)[:rows:rows], (*column)[rows:]
	}
	return head
}

func cutEach[T any](columns [][]T, rows int) (heads [][]T) {
	for i := range columns {
		heads = append(heads, cut(&columns[i], rows))
	}
	return heads
}

// leaveOut drops the rows for which the reason holds, and counts them.
func (s *scan) leaveOut(why Reason, holds func(b *block, row int) bool) {
	parallel.Each(s.blocks, func(_ int, b *block) { b.leaveOut(why, holds) })
}

func (b *block) leaveOut(why Reason, holds func(b *block, row int) bool) {
	kept, n := make([]uint16, len(b.risk)), 0
	for row := range b.risk {
		if kept[n] = uint16(row); !holds(b, row) {
			n++
		}
	}
	if n == len(b.risk) {
		return
	}
	b.excluded[why] += len(b.risk) - n
	rows := kept[:n]
	b.risk, b.versus, b.weight = only(b.risk, rows), only(b.versus, rows), only(b.weight, rows)
	b.outcome, b.time, b.stratum = only(b.outcome, rows), only(b.time, rows), only(b.stratum, rows)
	b.id, b.unit = only(b.id, rows), only(b.unit, rows)
	for f := range b.level {
		b.level[f] = only(b.level[f], rows)
	}
}

func only[T any](column []T, rows []uint16) []T {
	if len(column) == 0 {
		return column
	}
	for i, row := range rows {
		column[i] = column[row]
	}
	return column[:len(rows)]
}

// A coded column holds a dictionary's codes until it is settled, and then numbers from 0.
type coded func(*block) []uint16

func factorColumn(i int) coded        { return func(b *block) []uint16 { return b.level[i] } }
func timeColumn(b *block) []uint16    { return b.time }
func stratumColumn(b *block) []uint16 { return b.stratum }

// countCodes counts the rows that have each code of a column.
func (s *scan) countCodes(codes int, column coded) []int {
	rows := make([]int, codes)
	for _, b := range s.blocks {
		for _, code := range column(b) {
			rows[code]++
		}
	}
	return rows
}

// renumber replaces each code of a column by the position of its spelling.
func (s *scan) renumber(column coded, all []spelling) {
	numberOf := positions(all)
	parallel.Each(s.blocks, func(_ int, b *block) {
		codes := column(b)
		for row, code := range codes {
			codes[row] = numberOf[code]
		}
	})
}

// positions gives, by code, the position of its spelling. A code of none has a position past the end.
func positions(all []spelling) (of []uint16) {
	of = slices.Repeat([]uint16{uint16(len(all))}, 1<<16)
	for i, l := range all {
		for _, code := range l.codes {
			of[code] = uint16(i)
		}
	}
	return of
}
