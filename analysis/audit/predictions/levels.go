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

// nameable lists the spellings that have enough rows to be printed.
func nameable(all []spelling) (names []string) {
	for _, l := range all {
		if l.rows >= MinNamed {
			names = append(names, l.name)
		}
	}
	return names
}

// settleGroups names the levels of each group. It leaves in the blocks one column
// of codes for each group, and returns the level of each code.
func (s *scan) settleGroups() (groups []Group, levelOf [][]uint8, err error) {
	factors := make([]naming, len(s.factors))
	for i := range s.factors {
		if factors[i], err = s.settleFactor(i); err != nil {
			return nil, nil, err
		}
	}
	var columns []int
	for _, g := range s.groups {
		n := factors[g.factors[0]]
		if len(g.factors) > 1 {
			if n, err = s.intersect(g, factors); err != nil {
				return nil, nil, err
			}
		}
		groups, levelOf, columns = append(groups, Group{g.name, n.levels}), append(levelOf, n.levelOf), append(columns, n.column)
	}
	for _, b := range s.blocks {
		all := b.level
		b.level = nil
		for i, column := range columns {
			if slices.Contains(columns[:i], column) { // rows are dropped from each column in place
				all[column] = slices.Clone(all[column])
			}
			b.level = append(b.level, all[column])
		}
	}
	return groups, levelOf, nil
}

// A naming gives a level to each code of one of the blocks' columns.
type naming struct {
	column  int
	levels  []string
	levelOf []uint8
}

func (n *naming) add(name string, codes ...int) {
	for _, code := range codes {
		n.levelOf[code] = uint8(len(n.levels))
	}
	n.levels = append(n.levels, name)
}

func (s *scan) settleFactor(i int) (naming, error) {
	f := s.factors[i]
	rows := s.countCodes(max(len(s.levels[i].entries), len(f.cuts)+2), func(b *block) []uint16 { return b.level[i] })
	n := naming{column: i, levelOf: make([]uint8, len(rows))}
	if f.cuts != nil {
		for band := range len(f.cuts) + 1 {
			if rows[band+1] > 0 {
				n.add(bandName(f.cuts, band), band+1)
			}
		}
	} else {
		all := mergeSpellings(s.levels[i].entries, rows)
		if people.InValues(f.name, nameable(all)) {
			return n, people.Refusal(f.name, "groups")
		}
		if err := s.nameCommon(&n, f.name, all); err != nil {
			return n, err
		}
	}
	if rows[blankCode] > 0 {
		n.add(MissingLevel, blankCode)
	}
	return n, nil
}

// nameCommon makes a level of each spelling that enough people share, and pools the rest.
func (s *scan) nameCommon(n *naming, column string, all []spelling) error {
	var pooled []int
	for i, count := range s.countPeople(n, all) {
		if count < MinNamed || people.IsPersonal(all[i].name) || all[i].name == pooledLevel {
			pooled = append(pooled, all[i].codes...)
		} else {
			n.add(all[i].name, all[i].codes...)
		}
	}
	if len(n.levels) > maxLevels {
		return tooManyLevels(column)
	}
	if pooled != nil {
		n.add(pooledLevel, pooled...)
	}
	return nil
}

// intersect adds to the blocks a column with a code for each combination of levels.
func (s *scan) intersect(g grouping, factors []naming) (naming, error) {
	combinations := 1
	for _, f := range g.factors {
		if combinations *= len(factors[f].levels); combinations > math.MaxUint16 {
			return naming{}, tooManyLevels(g.name)
		}
	}
	n := naming{column: len(s.blocks[0].level), levelOf: make([]uint8, combinations)}
	for _, b := range s.blocks {
		codes := make([]uint16, len(b.risk))
		for _, f := range g.factors {
			levels, levelOf := uint16(len(factors[f].levels)), factors[f].levelOf
			for row, code := range b.level[f] {
				codes[row] = codes[row]*levels + uint16(levelOf[code])
			}
		}
		b.level = append(b.level, codes)
	}
	var all []spelling
	for code, rows := range s.countCodes(combinations, func(b *block) []uint16 { return b.level[n.column] }) {
		if rows == 0 {
			continue
		}
		names, rest := make([]string, len(g.factors)), code
		for i, f := range slices.Backward(g.factors) {
			levels := factors[f].levels
			names[i], rest = levels[rest%len(levels)], rest/len(levels)
		}
		all = append(all, spelling{strings.Join(names, ", "), []int{code}, rows})
	}
	err := s.nameCommon(&n, g.name, all)
	return n, err
}

func tooManyLevels(column string) error {
	return fmt.Errorf("column %q has too many levels to be a group (the limit is %d, and %d with rare ones); if it is numeric, cut it with --bands COLUMN=CUT,CUT",
		column, maxLevels, maxSpellings)
}

// countPeople counts each spelling's patients as far as MinNamed, or its rows if
// patients are not identified.
func (s *scan) countPeople(n *naming, all []spelling) []int {
	counts := make([]int, len(all))
	if s.id == absent && (s.cluster == absent || !people.InName(s.header.NameAt(s.cluster))) {
		for i, l := range all {
			counts[i] = l.rows
		}
		return counts
	}
	spellingOf := slices.Repeat([]int{absent}, len(n.levelOf))
	for i, l := range all {
		for _, code := range l.codes {
			spellingOf[code] = i
		}
	}
	seen, open := make([][]uint64, len(all)), len(all)
	for _, b := range s.blocks {
		patients := b.id
		if s.id == absent {
			patients = b.unit
		}
		for row := 0; row < len(patients) && open > 0; row++ {
			if i := spellingOf[b.level[n.column][row]]; i != absent && counts[i] < MinNamed && !slices.Contains(seen[i], patients[row]) {
				seen[i] = append(seen[i], patients[row])
				if counts[i]++; counts[i] == MinNamed {
					open--
				}
			}
		}
	}
	return counts
}
