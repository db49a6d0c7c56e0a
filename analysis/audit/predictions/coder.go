package predictions

import (
	"errors"
	"math"
	"slices"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
)

// A coder gives cells their meaning, the same for every format.
type coder struct {
	*scan
	layout                       // a copy of the scan's, which is quicker to reach
	outcomeOf, dateOf, stratumOf *lookup
	levelOf                      []*lookup
	digits                       []byte

	room  block    // to which rows are written, and from which they are cut
	n     int      // rows in it
	units []uint64 // of those rows
	size  int      // that it began with
	batch []*block
}

func newCoder(s *scan) *coder {
	c := &coder{scan: s, layout: s.layout, outcomeOf: newLookup(s.outcomes), dateOf: newLookup(s.times), stratumOf: newLookup(s.strata)}
	for _, d := range s.levels {
		c.levelOf = append(c.levelOf, newLookup(d))
	}
	c.endBlock()
	return c
}

// exclude counts the current row as left out, unless a fault stopped it.
func (c *coder) exclude(why Reason, fault error) error {
	if fault == nil {
		c.room.excluded[why]++
	}
	return fault
}

// NotData counts a row that is none.
func (c *coder) NotData() { c.room.excluded[NotData]++ }

// endBlock adds the rows so far to the batch, and leaves room for another.
func (c *coder) endBlock() {
	if c.size > 0 {
		b, units := c.room.cut(c.n), c.units[:min(c.n, len(c.units))]
		if c.id == absent {
			b.serial = newSerial(units)
		}
		if b.serial == nil {
			b.unit = slices.Clone(units)
		}
		c.batch, c.n, c.units = append(c.batch, b), 0, c.units[:0]
	}
	if len(c.room.risk) == 0 {
		c.size = min(max(4*c.size, 1<<8), maxBlockRows)
		c.room = c.newBlock(c.size)
	}
}

// EndBatch moves the rows that were kept to their place among the batches.
func (c *coder) EndBatch(place int) {
	c.endBlock()
	c.batchesMu.Lock()
	defer c.batchesMu.Unlock()
	for len(c.batches) <= place {
		c.batches = append(c.batches, nil)
	}
	c.batches[place], c.batch = c.batch, nil
}

// Add keeps a row, or counts why it does not. A row that lacks only
// its outcome is kept until its period and levels are known.
func (c *coder) Add(row []cell.Cell, line int) (err error) {
	b, n := &c.room, c.n
	if c.time != absent {
		day := &row[c.time]
		if !dates.IsBareDay(day) {
			dropped := *day // the column may have another use too
			if err := dates.DropClock(&dropped, c.secondZero); err != nil {
				return c.badCell(&dropped, line, c.time, err)
			}
			day = &dropped
		}
		if b.time[n], err = c.dateOf.code(day, line); err != nil || b.time[n] == blankCode {
			return c.exclude(NoTime, err)
		}
	}
	if b.risk[n], err = c.riskIn(&row[c.risk], line, c.risk); err != nil || math.IsNaN(b.risk[n]) {
		return c.exclude(NoRisk, err)
	}
	if c.versus != absent {
		if b.versus[n], err = c.riskIn(&row[c.versus], line, c.versus); err != nil || math.IsNaN(b.versus[n]) {
			return c.exclude(NoVersus, err)
		}
	}
	if c.weight != absent {
		if b.weight[n], err = c.weightIn(&row[c.weight], line); err != nil || math.IsNaN(b.weight[n]) {
			return c.exclude(NoWeight, err)
		}
		if b.weight[n] == 0 {
			return c.exclude(ZeroWeight, nil)
		}
	}
	if c.id != absent {
		if b.id[n], err = c.identity(&row[c.id], line, c.id); err != nil || b.id[n] == nobody {
			return c.exclude(NoID, err)
		}
	}
	if c.cluster != absent {
		unit, err := c.identity(&row[c.cluster], line, c.cluster)
		if err != nil || unit == nobody && c.stratum != absent && !c.clusterFound {
			return c.exclude(NoStratum, err)
		}
		if unit == nobody { // a cluster of its own
			unit = uint64(line) * golden
		}
		c.units = append(c.units[:n], unit)
	}
	if c.stratum != absent {
		if b.stratum[n], err = c.stratumOf.code(&row[c.stratum], line); err != nil || b.stratum[n] == blankCode {
			return c.exclude(NoStratum, err)
		}
	}
	outcome := c.outcomeOf.known(&row[c.outcome])
	if outcome == blankCode {
		if outcome, err = c.outcomeOf.code(&row[c.outcome], line); err != nil {
			return err
		}
	}
	b.outcome[n] = uint8(outcome)
	for i, levelOf := range c.levelOf {
		f, level := &c.factors[i], &b.level[i][n]
		if f.cuts != nil {
			*level, err = c.bandIn(&row[f.at], line, f)
		} else if *level = levelOf.known(&row[f.at]); *level == blankCode {
			*level, err = levelOf.code(&row[f.at], line)
		}
		if err != nil {
			return err
		}
	}
	if c.n++; c.n == len(b.risk) {
		c.endBlock()
	}
	return nil
}

func (c *coder) bandIn(from *cell.Cell, line int, f *factor) (uint16, error) {
	v, err := from.Number()
	if err != nil {
		return 0, c.badCell(from, line, f.at, err)
	}
	return bandCode(f.cuts, v), nil
}

func (c *coder) badCell(bad *cell.Cell, line, at int, cause error) error {
	return cell.ErrorAt(line, "%s in column %q %w", cell.Quoted(bad.String()), c.header.NameAt(at), cause)
}

var (
	errNeedsScale  = errors.New("is above 1; if the risks are percentages, add --scale percent")
	errNotRisk     = errors.New("is not a risk between 0 and 100%; scores and log odds must be converted to probabilities first")
	errNegative    = errors.New("is negative; weights must be zero or more")
	errWeightRange = errors.New("is outside the range of weights, 1e-30 to 1e30; rescale the column")
)

// riskSlack is how far outside 0 to 1 single-precision arithmetic may leave a risk.
const riskSlack = 1e-6

func (c *coder) riskIn(from *cell.Cell, line, at int) (float64, error) {
	risk, err := from.Proportion(c.percent)
	switch {
	case err != nil:
	case risk > 0 && risk <= 1, math.IsNaN(risk):
		return risk, nil
	case risk >= -riskSlack && risk <= 0: // and −0 would sort last
		return 0, nil
	case risk > 1 && risk <= 1+riskSlack:
		return 1, nil
	default:
		err = errNotRisk
		if scaled, _ := from.Proportion(true); scaled > 0 && scaled <= 1 {
			err = errNeedsScale
		}
	}
	return 0, c.badCell(from, line, at, err)
}

func (c *coder) weightIn(from *cell.Cell, line int) (float64, error) {
	weight, err := from.Number()
	switch {
	case weight < 0:
		err = errNegative
	case weight > 1e30 || weight > 0 && weight < 1e-30:
		err = errWeightRange
	case err == nil:
		return weight, nil
	}
	return 0, c.badCell(from, line, c.weight, err)
}
