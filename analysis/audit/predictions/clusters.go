package predictions

import (
	"fmt"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/parallel"
)

// doubtFoundCluster drops a column that is only named like one of patients, as
// when every identifier was replaced by the same word.
func (s *scan) doubtFoundCluster() {
	if !s.clusterFound {
		return
	}
	seen := map[uint64]bool{}
	for _, b := range s.blocks {
		for _, unit := range b.unit {
			if seen[unit] = true; len(seen) == MinNamed {
				return
			}
		}
	}
	s.cluster, s.clusterFound = absent, false
}

// settleDesign numbers the strata, and the clusters within them.
func (s *scan) settleDesign(t *Table) error {
	var strata []spelling
	if s.stratum != absent {
		strata = mergeSpellings(s.strata.entries, s.countCodes(len(s.strata.entries), stratumColumn))
		s.renumber(stratumColumn, strata)
	}
	column := s.cluster
	if column == absent && s.id != absent && cell.Fold(s.Cluster) != "none" {
		column = s.id
		for _, b := range s.blocks {
			b.unit = b.id
		}
	}
	if column != absent {
		s.clusters = s.numberClusters()
		s.release()
		if s.clusters > 0 || !s.clusterFound {
			s.settled.Cluster, s.settled.ClusterFound = cell.Tidy(s.header.NameAt(column)), s.clusterFound
		}
		if s.clusters == 1 && len(strata) == 0 {
			return fmt.Errorf("column %q has one cluster, so no error can be estimated; name another, or add --cluster none", s.settled.Cluster)
		}
	}
	t.Clusters, t.Strata = s.clusters, len(strata)
	return s.checkStrata(strata)
}

// checkStrata refuses a stratum whose variance cannot be estimated.
func (s *scan) checkStrata(strata []spelling) error {
	first, several := slices.Repeat([]int32{absent}, len(strata)), make([]bool, len(strata))
	for _, b := range s.blocks {
		for row, stratum := range b.stratum {
			switch {
			case s.clusters == 0:
				several[stratum] = strata[stratum].rows > 1
			case first[stratum] == absent:
				first[stratum] = b.cluster[row]
			case first[stratum] != b.cluster[row]:
				several[stratum] = true
			}
		}
	}
	if lonely := slices.Index(several, false); lonely != absent {
		return fmt.Errorf("stratum %s of column %q has only one sampling unit (PSU), so its variance is unknown; merge it with a similar stratum",
			cell.Quoted(strata[lonely].name), s.Strata)
	}
	return nil
}

// numberClusters replaces the keys of the clusters by numbers from 0, and
// returns how many there are, or 0 if no two rows share one.
func (s *scan) numberClusters() int {
	units := make([][]uint64, len(s.blocks))
	parallel.Each(s.blocks, func(i int, b *block) {
		for row, key := range b.unit {
			if b.unit[row] = scramble(key); b.stratum != nil {
				b.unit[row] += uint64(b.stratum[row]) * golden
			}
		}
		units[i], b.id, b.unit = b.unit, nil, nil
	})
	clusters := number(units)
	if clusters == s.rows {
		return 0
	}
	parallel.Each(s.blocks, func(i int, b *block) {
		b.cluster = make([]int32, len(units[i]))
		for row, unit := range units[i] {
			b.cluster[row] = int32(unit)
		}
	})
	return clusters
}
