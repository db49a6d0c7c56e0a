package audit

import (
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/audit/predictions/people"
	"github.com/driftpress/driftpress/analysis/audit/verdict"
)

// Strays are a few rows that subtraction would isolate: one patient with no
// ward is the site less its wards. Rounding hides their counts, but the way that
// each of many figures rounds would hint at their risks and outcomes. So no
// figure rests on them. The verdict still does.

// A crossing is the rows with level a of group column g, and level b of column h, in some periods.
type crossing struct {
	g, h int
	a, b uint8
	verdict.Window
	tally // of rows and patients alone
}

// findStrays takes each pair of columns, and each column with itself. A patient
// of many rows would show through the rounding of a single period too, unless
// enough others were isolated along with them.
func (c census) findStrays() (strays []crossing) {
	patients := c.clustersArePatients() && people.InName(c.table.Settled.Cluster) // a few hospitals are no strays
	for g := range c.table.Groups {
		for h := g; h < len(c.table.Groups); h++ {
			strays = append(strays, c.isolated(g, h, verdict.Window{To: len(c.periods)}, false)...)
			for t := range len(c.periods) * bit(patients) {
				few, all := c.isolated(g, h, verdict.Window{From: t, To: t + 1}, true), tally{}
				for _, x := range few {
					all.add(x.tally)
				}
				if all.rows >= fewestShown && all.people() < fewestShown {
					strays = append(strays, few...)
				}
			}
		}
	}
	return strays
}

// isolated joins the levels of two columns into sets, wherever they share enough
// people to count. A set's levels of one column less those of the other leave the
// rows that cross its border, which are isolated if few.
func (c census) isolated(g, h int, w verdict.Window, byPatient bool) []crossing {
	all, first := c.crossings(g, h, w, byPatient), len(c.table.Groups[g].Levels)
	set := make([]int, first+len(c.table.Groups[h].Levels)) // of g's levels, and then of h's
	for level := range set {
		set[level] = level
	}
	ends := func(x crossing) (int, int) { return set[x.a], set[first+int(x.b)] }
	for _, x := range all {
		if from, to := ends(x); from != to && x.people() >= fewestShown {
			for level := range set {
				if set[level] == from {
					set[level] = to
				}
			}
		}
	}
	border := make([]tally, len(set))
	for _, x := range all {
		if from, to := ends(x); from != to {
			border[from].add(x.tally)
			border[to].add(x.tally)
		}
	}
	return slices.DeleteFunc(all, func(x crossing) bool {
		from, to := ends(x)
		return from == to || min(border[from].people(), border[to].people()) >= fewestShown
	})
}

// crossings counts the rows that each level of one column shares with each of another.
func (c census) crossings(g, h int, w verdict.Window, byPatient bool) (shared []crossing) {
	if g == h {
		for i, s := range c.series {
			if s.column == g {
				own := c.rowsOf(extent{i, w}).tally
				if !byPatient {
					own.patients = nil
				}
				shared = append(shared, crossing{g, h, uint8(s.level), uint8(s.level), w, own})
			}
		}
		return slices.DeleteFunc(shared, func(x crossing) bool { return x.rows == 0 })
	}
	width := len(c.table.Groups[h].Levels)
	place := make([]int32, len(c.table.Groups[g].Levels)*width) // in shared, counted from one
	for _, p := range c.periods[w.From:w.To] {
		others := p.Level[h]
		for row, a := range p.Level[g] {
			at := &place[int(a)*width+int(others[row])]
			if *at == 0 {
				shared = append(shared, crossing{g: g, h: h, a: a, b: others[row], Window: w})
				*at = int32(len(shared))
			}
			x := &shared[*at-1]
			if x.rows++; byPatient && (x.patients == nil || len(x.patients[0]) < fewestShown) {
				x.note(0, p.Cluster[row])
			}
		}
	}
	return shared
}

func without(p predictions.Period, t int, strays []crossing) predictions.Period {
	if strays = slices.DeleteFunc(slices.Clone(strays), func(x crossing) bool { return !x.Holds(t) }); len(strays) == 0 {
		return p
	}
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
