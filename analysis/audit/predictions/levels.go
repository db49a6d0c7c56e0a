package predictions

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/people"
)

// Names of the levels that the file does not name.
const (
	MissingLevel = "(missing)"
	pooledLevel  = "(rare levels)"
)

// A spelling gathers the texts that differ only in case or spacing.
type spelling struct {
	name  string // the commonest of them
	codes []int
	rows  int
}

var wholeNumber = regexp.MustCompile(`^(-?\d+)\.0$`)

// mergeSpellings returns the distinct texts that have rows, in natural order.
func mergeSpellings(entries []cell.Entry, rows []int) []spelling {
	var codes []int
	for code := range entries {
		if code != blankCode && rows[code] > 0 {
			codes = append(codes, code)
		}
	}
	slices.SortFunc(codes, func(a, b int) int {
		return cmp.Or(cmp.Compare(rows[b], rows[a]), cmp.Compare(entries[a].Text, entries[b].Text))
	})
	var merged []spelling
	index := map[string]int{}
	for _, code := range codes {
		name := wholeNumber.ReplaceAllString(entries[code].Text, "$1")
		i, known := index[cell.Fold(name)]
		if !known {
			i, index[cell.Fold(name)] = len(merged), len(merged)
			merged = append(merged, spelling{name: name})
		}
		merged[i].codes = append(merged[i].codes, code)
		merged[i].rows += rows[code]
	}
	sortNaturally(merged)
	return merged
}

// sortNaturally puts numbers first, by value, and "ward 2" before "ward 10".
func sortNaturally(all []spelling) {
	type key struct {
		value    float64 // collation misplaces fractions and signs
		collated string
	}
	natural, buffer, keys := collate.New(language.Und, collate.Numeric), new(collate.Buffer), map[string]key{}
	for _, l := range all {
		value, isNumber := cell.ParseDecimal([]byte(l.name), 0)
		if !isNumber {
			value = math.Inf(1)
		}
		keys[l.name] = key{value, string(natural.KeyFromString(buffer, l.name))}
		buffer.Reset()
	}
	slices.SortFunc(all, func(a, b spelling) int {
		x, y := keys[a.name], keys[b.name]
		return cmp.Or(cmp.Compare(x.value, y.value), cmp.Compare(x.collated, y.collated), cmp.Compare(a.name, b.name))
	})
}

func namesOf(all []spelling) (names []string) {
	for _, l := range all {
		names = append(names, l.name)
	}
	return names
}

// nameable lists the spellings that have enough rows to be printed.
func nameable(all []spelling) []string {
	return namesOf(slices.DeleteFunc(slices.Clone(all), func(l spelling) bool { return l.rows < MinNamed }))
}

// settleGroups names the levels of each group, and leaves in the blocks a column of levels for each.
func (s *scan) settleGroups() (groups []Group, err error) {
	names := make([][]string, len(s.factors)) // of the levels of each column
	for i := range s.factors {
		levels, err := s.factorLevels(i)
		if err != nil {
			return nil, err
		}
		s.renumber(factorColumn(i), levels)
		names[i] = namesOf(levels)
	}
	var columns []int
	for _, g := range s.groups {
		column := g.factors[0]
		if len(g.factors) > 1 {
			column = len(names)
			levels, err := s.intersect(g, names)
			if err != nil {
				return nil, err
			}
			s.renumber(factorColumn(column), levels)
			names = append(names, namesOf(levels))
		}
		groups, columns = append(groups, Group{g.name, names[column]}), append(columns, column)
	}
	for _, b := range s.blocks {
		all := b.level
		b.level = nil
		for _, column := range columns {
			b.level = append(b.level, all[column])
		}
	}
	return groups, nil
}

func (s *scan) factorLevels(i int) (levels []spelling, err error) {
	f := s.factors[i]
	rows := s.countCodes(max(len(s.levels[i].entries), len(f.cuts)+2), factorColumn(i))
	if f.cuts != nil {
		for band := range len(f.cuts) + 1 {
			if rows[band+1] > 0 {
				levels = append(levels, spelling{name: bandName(f.cuts, band), codes: []int{band + 1}})
			}
		}
	} else {
		all := mergeSpellings(s.levels[i].entries, rows)
		if people.InValues(f.name, nameable(all)) {
			return nil, people.Refusal(f.name, "groups")
		}
		levels, err = s.poolRare(f.name, factorColumn(i), all)
	}
	if rows[blankCode] > 0 {
		levels = append(levels, spelling{name: MissingLevel, codes: []int{blankCode}})
	}
	return levels, err
}

// poolRare makes a level of each spelling that enough people share, and one of the rest.
func (s *scan) poolRare(name string, column coded, all []spelling) (levels []spelling, err error) {
	pool := spelling{name: pooledLevel}
	for i, count := range s.countPeople(column, all) {
		if count < MinNamed || people.IsPersonal(all[i].name) || all[i].name == pooledLevel {
			pool.codes = append(pool.codes, all[i].codes...)
		} else {
			levels = append(levels, all[i])
		}
	}
	if len(levels) > maxLevels {
		return nil, tooManyLevels(name)
	}
	if pool.codes != nil {
		levels = append(levels, pool)
	}
	return levels, nil
}

// intersect adds to the blocks a column with a code for each combination of levels.
func (s *scan) intersect(g grouping, names [][]string) ([]spelling, error) {
	combinations := 1
	for _, f := range g.factors {
		if combinations *= len(names[f]); combinations > math.MaxUint16 {
			return nil, tooManyLevels(g.name)
		}
	}
	for _, b := range s.blocks {
		codes := make([]uint16, len(b.risk))
		for _, f := range g.factors {
			for row, level := range b.level[f] {
				codes[row] = codes[row]*uint16(len(names[f])) + level
			}
		}
		b.level = append(b.level, codes)
	}
	var all []spelling
	column := factorColumn(len(names))
	for code, rows := range s.countCodes(combinations, column) {
		if rows == 0 {
			continue
		}
		parts, rest := make([]string, len(g.factors)), code
		for i, f := range slices.Backward(g.factors) {
			parts[i], rest = names[f][rest%len(names[f])], rest/len(names[f])
		}
		all = append(all, spelling{strings.Join(parts, ", "), []int{code}, rows})
	}
	return s.poolRare(g.name, column, all)
}

func tooManyLevels(column string) error {
	return fmt.Errorf("column %q has too many levels to be a group (the limit is %d, and %d with rare ones); if it is numeric, cut it with --bands COLUMN=CUT,CUT",
		column, maxLevels, maxSpellings)
}

// countPeople counts each spelling's patients as far as MinNamed, or its rows if
// patients are not identified.
func (s *scan) countPeople(column coded, all []spelling) []int {
	counts := make([]int, len(all))
	if s.id == absent && (s.cluster == absent || !people.InName(s.header.NameAt(s.cluster))) {
		for i, l := range all {
			counts[i] = l.rows
		}
		return counts
	}
	spellingOf, seen, open := positions(all), make([][]uint64, len(all)), len(all)
	for _, b := range s.blocks {
		patients, codes := b.id, column(b)
		if s.id == absent {
			patients = b.unit
		}
		for row := 0; row < len(patients) && open > 0; row++ {
			if i := int(spellingOf[codes[row]]); i < len(all) && counts[i] < MinNamed && !slices.Contains(seen[i], patients[row]) {
				seen[i] = append(seen[i], patients[row])
				if counts[i]++; counts[i] == MinNamed {
					open--
				}
			}
		}
	}
	return counts
}
