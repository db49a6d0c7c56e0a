package predictions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/people"
	"github.com/driftpress/driftpress/analysis/audit/predictions/tabular"
)

// A layout says what each wanted column is for.
type layout struct {
	header                                                    *tabular.Header
	risk, outcome, time, weight, id, versus, cluster, stratum int  // positions in a row, or absent
	clusterFound                                              bool // no option names the cluster's column
	factors                                                   []factor
	groups                                                    []grouping
}

const absent = tabular.Absent

// A factor is a column from which groups are made.
type factor struct {
	name string
	at   int
	cuts []float64 // nil unless the column is cut into bands
}

// A grouping is one factor, or the intersection of several.
type grouping struct {
	name    string
	factors []int
}

// layOut finds the columns that the options call for.
func (p *plan) layOut(h *tabular.Header) (l layout) {
	h.Risk, h.Outcome = h.Want("--risk", p.Risk), h.Want("--outcome", p.Outcome)
	l.header, l.risk, l.outcome = h, h.Risk, h.Outcome
	l.time, l.weight, l.id = h.Want("--time", p.Time), h.Want("--weight", p.Weight), h.Want("--id", p.ID)
	l.versus, l.stratum, l.cluster = h.Want("--versus", p.Versus), h.Want("--strata", p.Strata), absent
	for _, name := range p.Group {
		parts := []string{name}
		if at, _ := h.Find(name); at == absent { // a column's own name may have a colon
			parts = strings.Split(name, ":")
		}
		l.addGroup(p, h, "--group", parts)
	}
	for _, f := range p.bands {
		l.addGroup(p, h, "--bands", []string{f.name})
	}
	switch cluster := cell.Fold(p.Cluster); {
	case cluster == "none":
	case cluster != "":
		l.cluster = h.Want("--cluster", p.Cluster)
	case l.id == absent && h.Complete():
		l.cluster = h.Offer("--cluster", people.PatientColumn(h.Names))
		l.clusterFound = l.cluster != absent
	}
	if l.weight != absent {
		h.Quantities = append(h.Quantities, l.weight)
	}
	for _, f := range l.factors {
		if f.cuts != nil {
			h.Quantities = append(h.Quantities, f.at)
		}
	}
	return l
}

func (l *layout) addGroup(p *plan, h *tabular.Header, flag string, parts []string) {
	var (
		g     grouping
		names []string
	)
	for _, name := range parts {
		if cell.Fold(name) == "" {
			continue
		}
		same := func(f factor) bool { return cell.Fold(f.name) == cell.Fold(name) }
		i := slices.IndexFunc(l.factors, same)
		if i == absent {
			i = len(l.factors)
			l.factors = append(l.factors, factor{name: cell.Tidy(name), at: h.Want(flag, name)})
			if banded := slices.IndexFunc(p.bands, same); banded != absent {
				l.factors[i].cuts = p.bands[banded].cuts
			}
		}
		if !slices.Contains(g.factors, i) {
			g.factors, names = append(g.factors, i), append(names, l.factors[i].name)
		}
	}
	g.name = strings.Join(names, ":")
	repeats := func(other grouping) bool {
		return slices.Equal(slices.Sorted(slices.Values(g.factors)), slices.Sorted(slices.Values(other.factors)))
	}
	if names != nil && !slices.ContainsFunc(l.groups, repeats) {
		l.groups = append(l.groups, g)
	}
}

func (l layout) checkGroups(p *plan) error {
	if len(l.groups) > maxGroups || len(l.factors) > 2*maxGroups {
		return fmt.Errorf("there are more group columns than the limit of %d; audit them in separate runs", maxGroups)
	}
	for _, f := range l.factors {
		switch {
		case cell.Fold(f.name) == cell.Fold(p.ID):
			return fmt.Errorf("%q identifies patients, so it cannot be a group", f.name)
		case cell.Fold(f.name) == cell.Fold(p.Outcome):
			return fmt.Errorf("%q is the outcome, so it cannot be a group", f.name)
		case f.cuts == nil && people.InName(f.name):
			return people.Refusal(f.name, "groups")
		}
	}
	return nil
}
