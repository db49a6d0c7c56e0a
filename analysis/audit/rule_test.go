package audit

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/audit/verdict"
	"github.com/driftpress/driftpress/analysis/trace"
)

func TestAMetricWithNoStepCannotBeRecorded(t *testing.T) {
	for _, exact := range []bool{false, true} {
		shown := basis{exact: exact, tally: tally{rows: 1000, events: 100}}.Show("hosmer-lemeshow", trace.Number(3.14159))
		ledger := &trace.Ledger{Values: map[string]*trace.Entry{"drift.all.hosmer-lemeshow": {Value: shown}}}
		if _, isNumber := shown.Number(); isNumber || checkDeclared(ledger) == nil {
			t.Errorf("with exact %t, it is recorded as %v", exact, shown)
		}
	}
}

// Wards open and close, a few patients are misplaced, and every series is taken in every window.
func TestNoTwoSetsThatAreMeasuredDifferByAFewRows(t *testing.T) {
	compared := 0
	for seed := range uint64(60) {
		random, text := rand.New(rand.NewPCG(seed, 1)), "year,site,ward,risk,y\n"
		for ward, row := 0, 0; ward < 2+int(seed%3); ward++ {
			for year := range 5 {
				for range []int{0, 0, 1, 4, 9, 40, 60}[random.IntN(7)] {
					row++
					text += fmt.Sprintf("%d,s%d,w%d,0.%04d,%d\n", 2020+year, ward/2^bit(random.IntN(80) == 0), ward, row, row%2)
				}
			}
		}
		table, err := predictions.Read(predictions.Options{File: "-", Risk: "risk", Outcome: "y", Time: "year", Group: []string{"site", "ward"}}, strings.NewReader(text))
		if err != nil {
			continue // too few rows to name a period
		}
		c, _ := takeCensus(table, false)
		sets := map[string]*big.Int{} // a bit for each row, which its risk numbers
		for series := range c.series {
			for to := range len(c.periods) + 1 {
				for from := range to {
					if s := c.selection(series, verdict.Window{From: from, To: to}); s.rarer() >= fewestShown {
						set := new(big.Int)
						for _, risk := range s.locate().gather().Risk {
							set.SetBit(set, int(math.Round(risk*1e4)), 1)
						}
						sets[fmt.Sprint(c.series[series].Label, s.window)] = set
					}
				}
			}
		}
		compared += bit(len(sets) > 1)
		for a, x := range sets {
			for b, y := range sets {
				apart := 0
				for _, word := range new(big.Int).Xor(x, y).Bits() {
					apart += bits.OnesCount(uint(word))
				}
				if apart > 0 && apart < fewestShown {
					t.Fatalf("seed %d: %s and %s differ by %d rows", seed, a, b, apart)
				}
			}
		}
	}
	if compared < 30 {
		t.Errorf("only %d files had sets to compare", compared)
	}
}
