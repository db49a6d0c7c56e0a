package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestGeneratorMatchesNumPy(t *testing.T) {
	// From NumPy 2.5.4: PCG64(seed).random_raw(), and then, from one
	// default_rng(seed), permutations of 10, 5 and 4,700 (the first four).
	for _, c := range []struct {
		seed            int
		first           uint64
		ten, five, many []uint32
	}{
		{19, 0x6b9df1db96cb5536, []uint32{5, 7, 0, 9, 2, 8, 1, 4, 3, 6}, []uint32{3, 1, 0, 4, 2}, []uint32{1098, 973, 1346, 2078}},
		{0, 0xa30febcfd9c2825f, []uint32{4, 6, 2, 7, 3, 5, 9, 0, 8, 1}, []uint32{0, 2, 3, 4, 1}, []uint32{551, 520, 2116, 4319}},
		{1, 0x8306bdf37922e4ff, []uint32{8, 4, 7, 0, 1, 2, 5, 9, 6, 3}, []uint32{1, 0, 2, 3, 4}, []uint32{1078, 3451, 941, 1849}},
		{1<<32 + 5, 0xc6323ec321deb8d1, []uint32{6, 7, 4, 2, 5, 0, 9, 8, 3, 1}, []uint32{0, 1, 2, 4, 3}, []uint32{4335, 2448, 530, 949}},
		{math.MaxInt64, 0x2ceb59116fb27514, []uint32{8, 3, 7, 2, 6, 0, 5, 9, 1, 4}, []uint32{3, 0, 4, 2, 1}, []uint32{914, 3695, 3400, 4067}},
	} {
		g := NewGenerator(c.seed)
		if copied := g; copied.next64() != c.first {
			t.Errorf("seed %d: the first output is not %#x", c.seed, c.first)
		}
		ten, five, many := g.permutation(10), g.permutation(5), g.permutation(4700)[:4]
		if !slices.Equal(ten, c.ten) || !slices.Equal(five, c.five) || !slices.Equal(many, c.many) {
			t.Errorf("seed %d gives %v, %v and %v", c.seed, ten, five, many)
		}
	}
}

func TestDrawSplitContinuesTheGenerator(t *testing.T) {
	rows := Rows{Risk: []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}, Event: make([]bool, 10)}
	first := must(DrawSplit(NewGenerator(19), rows, 3))
	second := must(DrawSplit(first.Next, rows.slice(0, 5), 2))
	got := [][]float64{first.Holdout.rows.Risk, first.Test.rows.Risk, second.Holdout.rows.Risk}
	want := [][]float64{{0, 0.5, 0.7}, {0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 0.9}, {0.1, 0.3}}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := DrawSplit(first.Next, rows, 10); !isUndefined(err) {
		t.Errorf("a holdout of every row gives error %v", err)
	}
}

func TestIsotonicPoolsTiesAndInterpolates(t *testing.T) {
	s := Rank(Rows{Risk: []float64{0.125, 0.25, 0.25, 0.5, 0.75}, Event: []bool{false, false, true, false, true}})
	fit := must(FitIsotonic(s))
	if got := Recalibrate(s, fit).rows.Risk; !slices.Equal(got, []float64{0, 1.0 / 3, 1.0 / 3, 1.0 / 3, 1}) {
		t.Errorf("the fit is %v", got)
	}
	others := Recalibrate(Rank(Rows{Risk: []float64{0, 0.1875, 0.4, 0.625, 1}, Event: make([]bool, 5)}), fit)
	for i, want := range []float64{0, 1.0 / 6, 1.0 / 3, 2.0 / 3, 1} {
		near(t, "between and beyond", others.rows.Risk[i], want, 1e-15)
	}
}

func TestIsotonicMatchesTheMaxMinFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := Rank(unweightedRows(t))
		var cuts []int
		for i := 0; i < s.Len(); i = tieEnd(s.rows.Risk, i) {
			cuts = append(cuts, i)
		}
		cuts = append(cuts, s.Len())
		fitted := Recalibrate(s, must(FitIsotonic(s))).rows.Risk
		for k, at := range cuts[:len(cuts)-1] {
			want := 0.0
			for _, from := range cuts[:k+1] {
				lowest := 1.0
				for _, to := range cuts[k+1:] {
					sum := total(s.rows.slice(from, to))
					lowest = min(lowest, sum.events/sum.weight)
				}
				want = max(want, lowest)
			}
			// Levels are ratios of counts, right to the last bit.
			near(t, "level", fitted[at], want, 0)
		}
	})
}

func TestShiftIntercept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, shift := Rank(anyRows(t)), rapid.Float64Range(-5, 5).Draw(t, "shift")
		got := ShiftIntercept(s, shift).rows
		for i, p := range s.rows.Risk {
			near(t, "shifted risk", got.Risk[i], expit(shift+logit(clip(p))), 1e-12+Clip*indicator(shift == 0))
		}
		if !slices.Equal(got.Event, s.rows.Event) || !slices.Equal(got.Weight, s.rows.Weight) {
			t.Error("the ranking changed")
		}
	})
}

func TestRuleNeedsMoreThanTheMargin(t *testing.T) {
	if Recalibrates(0.375, 0.25, 1.5) || !Recalibrates(0.376, 0.25, 1.5) {
		t.Error("the rule should fire only above margin × noise")
	}
}

// checkTrial holds one fast trial to the plain functions on the same split.
func checkTrial(t rapid.TB, split *splitter, random *stream, bins int) {
	split.draw(random)
	got, size := split.trial(), len(split.held.Risk)
	holdout, test := Rank(split.all.pick(split.deck[:size])), Rank(split.all.pick(split.deck[size:]))
	near(t, "holdout ECE", got.HoldoutECE, must(ECE(holdout, bins)), 1e-12)
	near(t, "never", got.Never, must(ECE(test, bins)), 1e-12)
	near(t, "always", got.Always, must(ECE(Recalibrate(test, must(FitIsotonic(holdout))), bins)), 1e-12)
	shift, _ := CalibrationInTheLarge(holdout) // zero when undefined
	near(t, "intercept update", got.InterceptUpdate, must(ECE(ShiftIntercept(test, shift.Value), bins)), 1e-9)
}

func TestTrialsMatchThePlainPolicies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, bins := Rank(unweightedRows(t)), rapid.SampledFrom([]int{1, 5, 10}).Draw(t, "bins")
		split, random := newSplitter(s.rows, rapid.IntRange(1, s.Len()-1).Draw(t, "holdout"), bins), newStream(1)
		for range 5 {
			checkTrial(t, split, random, bins)
		}
	})
	for _, holdout := range []int{100, 400, 1600} {
		split, random := newSplitter(cycle().rows, holdout, 10), newStream(1)
		for range 20 {
			checkTrial(t, split, random, 10)
		}
	}
}

func TestSplitsAreUniformAndSeeded(t *testing.T) {
	split, random := newSplitter(Rank(drifted.draw(seeded(1), 5)).rows, 2, 10), newStream(1)
	seen := map[uint64]float64{}
	for range 20_000 {
		split.draw(random)
		seen[split.chosen.words[0]]++
	}
	for _, count := range seen {
		near(t, "draws of one of the ten holdouts", count, 2000, 170) // 4 standard errors
	}
	s := cycle()
	trials := must(RepeatSplits(s, 400, 5, 10, 1))
	if !slices.Equal(trials, must(RepeatSplits(s, 400, 5, 10, 1))) || slices.Equal(trials, must(RepeatSplits(s, 400, 5, 10, 2))) {
		t.Error("the seed should decide the splits")
	}
}
