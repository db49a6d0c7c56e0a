package audit

import (
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
)

// Strays are a few rows that subtraction would isolate: one patient with no
// ward is the site less its wards. Rounding hides their counts, but the way that
// each of many figures rounds would hint at their risks and outcomes. So no
// figure rests on them. The verdict still does.

// A crossing is the rows with level a of group column g, and level b of column h.
type crossing struct {
	g, h int
	a, b uint8
	rows int
}

// findStrays takes each pair of columns, and each column with itself. Levels that
// share enough rows to count form one set. The set's levels of one column less
// those of the other leave the rows that cross its border, which are strays if few.
func (c census) findStrays() (strays []crossing) {
	table := c.table
	for g := range table.Groups {
		for h := g; h < len(table.Groups); h++ {
			all, first := c.crossings(g, h), len(table.Groups[g].Levels)
			set := make([]int, first+len(table.Groups[h].Levels)) // of g's levels, and then of h's
			for level := range set {
				set[level] = level
			}
			ends := func(c crossing) (int, int) { return set[c.a], set[first+int(c.b)] }
			for _, c := range all {
				if from, to := ends(c); c.rows >= fewestShown && from != to {
					for level := range set {
						if set[level] == from {
							set[level] = to
						}
					}
				}
			}
			border := make([]int, len(set))
			for _, c := range all {
				if from, to := ends(c); from != to {
					border[from], border[to] = border[from]+c.rows, border[to]+c.rows
				}
			}
			for _, c := range all {
				if from, to := ends(c); from != to && min(border[from], border[to]) < fewestShown {
					strays = append(strays, c)
				}
			}
		}
	}
	return strays
}

// crossings counts the rows that each level of one column shares with each of another.
func (c census) crossings(g, h int) (shared []crossing) {
	width := len(c.table.Groups[h].Levels)
	rows := make([]int, len(c.table.Groups[g].Levels)*width)
	for t, p := range c.periods {
		if g != h {
			others := p.Level[h]
			for row, a := range p.Level[g] {
				rows[int(a)*width+int(others[row])]++
			}
			continue
		}
		for _, s := range c.series {
			if s.column == g {
				rows[s.level*width+s.level] += s.tallies[t].rows
			}
		}
	}
	for i, n := range rows {
		if n > 0 {
			shared = append(shared, crossing{g, h, uint8(i / width), uint8(i % width), n})
		}
	}
	return shared
}

func without(p predictions.Period, strays []crossing) predictions.Period {
	var kept []uint32
	for row := range p.Risk {
		if !slices.ContainsFunc(strays, func(c crossing) bool { return p.Level[c.g][row] == c.a && p.Level[c.h][row] == c.b }) {
			kept = append(kept, uint32(row))
		}
	}
	if len(kept) == len(p.Risk) {
		return p
	}
	p.Risk, p.Event, p.Weight = appendAt(nil, p.Risk, kept), appendAt(nil, p.Event, kept), appendAt(nil, p.Weight, kept)
	p.Stratum = nil // the design is already known
	p.Versus, p.Cluster, p.Level = appendAt(nil, p.Versus, kept), appendAt(nil, p.Cluster, kept), slices.Clone(p.Level)
	for g, levels := range p.Level {
		p.Level[g] = appendAt(nil, levels, kept)
	}
	return p
}
