package audit

import (
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/levels"
	"github.com/driftpress/driftpress/analysis/parallel"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// A census is the file laid out by period and group.
type census struct {
	table   *predictions.Table
	whole   []predictions.Period // one whose outcomes are all missing has no rows
	periods []predictions.Period // the same without strays: the rows that are measured
	names   []trace.Level        // of the periods
	series  []series             // in the verdict's order
	strata  *stats.Strata
	exact   bool
}

// A series is everyone, or one level of a group column, through every period.
// Its key starts the keys of its cells.
type series struct {
	trace.Level
	column, level int // column is −1 for everyone
	tallies       []tally
	before        []int // the rows before each period, and then all
	edge          []int // the period at which a run starts or ends in place of each
}

var everyone = trace.Level{Key: "drift", Label: "Everyone"}

// undated is the one period of a file with no time column.
var undated = trace.Level{Key: "all", Label: "All rows"}

func takeCensus(table *predictions.Table, exact bool) (census, error) {
	c := census{table: table, exact: exact, names: []trace.Level{undated}}
	var labels []string
	for _, span := range table.Timeline {
		period := predictions.Period{Level: make([][]uint8, len(table.Groups))}
		if span.Period >= 0 {
			period = table.Periods[span.Period]
		}
		c.periods, labels = append(c.periods, period), append(labels, span.Label)
	}
	if table.Unit != "" {
		c.names = levels.Keyed(labels)
	}
	c.series = []series{{Level: everyone, column: -1, tallies: make([]tally, len(labels))}}
	for g, column := range levels.Keyed(groupColumns(table)) {
		for l, level := range levels.Keyed(table.Groups[g].Levels) {
			name := trace.Level{Key: "subgroup." + column.Key + "." + level.Key, Label: strings.ReplaceAll(column.Label, ":", " and ") + ": " + level.Label}
			c.series = append(c.series, series{Level: name, column: g, level: l, tallies: make([]tally, len(labels))})
		}
	}
	if err := c.followDesign(); err != nil {
		return census{}, err
	}
	c.whole = c.periods
	parallel.For(len(c.periods), c.count)
	if exact {
		return c, nil
	}
	if strays := c.findStrays(); len(strays) > 0 {
		c.periods = make([]predictions.Period, len(c.whole))
		parallel.For(len(c.periods), func(t int) { c.periods[t] = without(c.whole[t], t, strays); c.count(t) })
	}
	for i := range c.series {
		c.series[i].markEdges()
	}
	return c, nil
}

func groupColumns(table *predictions.Table) (names []string) {
	for _, g := range table.Groups {
		names = append(names, g.Column)
	}
	return names
}

// count fills in every series' tally for one period. Called again, it notes the rows that have gone as strays.
func (c *census) count(t int) {
	p, span, patients := &c.periods[t], c.table.Timeline[t], c.clustersArePatients()
	all := &c.series[verdict.Everyone].tallies[t]
	if *all = (tally{}); len(p.Level) == 0 {
		*all = tallyLevels(p, nil, 1, patients)[0]
	}
	next := 1
	for g, group := range c.table.Groups {
		for level, own := range tallyLevels(p, p.Level[g], len(group.Levels), patients) {
			if g == 0 {
				all.add(own)
			}
			own.missing, own.strays = span.ByLevel[g][level], max(c.series[next].tallies[t].rows-own.rows, 0)
			c.series[next].tallies[t] = own
			next++
		}
	}
	all.missing, all.strays = span.Missing, len(c.whole[t].Risk)-all.rows
}

// clustersArePatients errs towards yes, which only withholds more.
func (c *census) clustersArePatients() bool {
	const fewestPatients = 200 // more than a survey's sampling units, or a system's hospitals, tend to be
	t := c.table
	return t.Clusters > 0 && (t.Settled.ClusterFound || t.Strata == 0 && t.Clusters >= fewestPatients)
}

// followDesign makes every cell a domain of one survey, if there are strata or
// weighted clusters. Rows in strata that have no clusters are each their own.
func (c *census) followDesign() (err error) {
	if c.table.Strata == 0 && (c.table.Clusters == 0 || c.table.Periods[0].Weight == nil) {
		return nil
	}
	stratumOf := make([]int32, c.table.Clusters)
	for t := range c.periods {
		p := &c.periods[t]
		for row, stratum := range p.Stratum {
			if c.table.Clusters > 0 {
				stratumOf[p.Cluster[row]] = stratum
			} else {
				p.Cluster, stratumOf = append(p.Cluster, int32(len(stratumOf))), append(stratumOf, stratum)
			}
		}
	}
	c.strata, err = stats.NewStrata(stratumOf)
	return err
}
