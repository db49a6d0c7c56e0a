package stats

import (
	"cmp"
	"fmt"
)

// Split divides rows into a holdout, on which a correction is fitted, and a
// test partition, on which it is judged.
type Split struct {
	Holdout, Test Sample
	Next          Generator // the generator after this split, for the next one
}

// Len is the number of rows in both parts.
func (s Split) Len() int { return s.Holdout.Len() + s.Test.Len() }

// DrawSplit shuffles the rows as NumPy's permutation(n) does. The first
// holdout rows of the shuffle are the holdout, and the rest the test partition.
func DrawSplit(g Generator, rows Rows, holdout int) (Split, error) {
	_, invalid := rows.validate()
	if err := cmp.Or(invalid, checkHoldout(holdout, len(rows.Risk))); err != nil {
		return Split{Next: g}, err
	}
	shuffled := g.permutation(len(rows.Risk))
	return Split{
		Holdout: Rank(rows.pick(shuffled[:holdout])),
		Test:    Rank(rows.pick(shuffled[holdout:])),
		Next:    g,
	}, nil
}

func checkHoldout(holdout, rows int) error {
	if holdout < 1 {
		return fmt.Errorf("the holdout must have at least 1 row, not %d", holdout)
	}
	if holdout >= rows {
		return errNoTest
	}
	return nil
}

// Trial is the result of one random split. The first three are ECEs on its
// test partition.
type Trial struct {
	Never           float64 // of the risks as they are
	Always          float64 // after isotonic regression on the holdout
	InterceptUpdate float64 // after a shift by the holdout's calibration-in-the-large
	HoldoutECE      float64 // on the holdout, which is all that the rule sees
}

// RepeatSplits draws random splits of an unweighted sample, and tries every
// policy on each. A holdout with one outcome only gives no intercept update.
// The splits depend on the seed, the sample's size and the holdout's, so that
// one seed gives different cycles independent splits.
func RepeatSplits(s Sample, holdout, splits, bins, seed int) ([]Trial, error) {
	if err := cmp.Or(checkCount("splits", splits, maxDraws), checkBins(bins), s.err, s.needPlainRows(), checkHoldout(holdout, s.Len())); err != nil {
		return nil, err
	}
	random := newStream(forSplits, seed, s.Len(), holdout)
	split := newSplitter(s.rows, holdout, bins)
	trials := make([]Trial, splits)
	for i := range trials {
		split.draw(random)
		trials[i] = split.trial()
	}
	return trials, nil
}
