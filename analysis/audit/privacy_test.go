package audit_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSmallCountsAndTheirComplementsAreHidden(t *testing.T) {
	r := newFile(1).exactly("2025", "big", 9000, 900).exactly("2025", "mid", 2000, 400).exactly("2025", "few", 400, 4).audit(t)
	r.shows("subgroup.site.few.2025.events", "<11", "subgroup.site.few.2025.n", "400", "subgroup.site.few.2025.prevalence", "—",
		"subgroup.site.big.2025.events", "—", "subgroup.site.big.2025.prevalence", "—", "subgroup.site.big.2025.mean-risk", "—",
		"subgroup.site.mid.2025.events", "400", "subgroup.site.mid.2025.flagged", "yes",
		"drift.2025.events", "1,304", "rows.suppressed", "yes")
	// An exact AUC is a fraction whose denominator holds the count of events.
	for _, key := range []string{"subgroup.site.big.2025.auc", "subgroup.site.big.2025.oe.lo", "standing.subgroup.site.big.now.oe"} {
		printed, _ := strconv.ParseFloat(r.entry(key).Text(), 64)
		r.near(key, printed, 0)
	}
}

func TestAWardCannotBeSubtractedFromItsHospital(t *testing.T) {
	f := newFile(1).exactly("X", "x1", 800, 80).exactly("X", "x2", 400, 4).exactly("Y", "y1", 5000, 500).exactly("Y", "y2", 900, 90)
	o := options()
	o.Time, o.Group = "", []string{"period", "site"} // the first column serves as the hospital
	run(t, o, string(f.text)).shows("subgroup.site.x2.all.events", "<11", "subgroup.site.x1.all.events", "—",
		"subgroup.period.x.all.events", "84", "subgroup.site.y1.all.events", "500")
}

func TestFewNonEventsAreHiddenToo(t *testing.T) {
	o := options()
	o.Group, o.MinEvents, o.MinRows = nil, new(1), new(1)
	run(t, o, string(newFile(1).exactly("2025", "A", 2000, 1997).text)).
		shows("drift.2025.n", "2,000", "drift.2025.events", "—", "drift.2025.brier", "—", "curve.drift.any", "no", "policy.compared", "no")
}

func TestSumsOfRowsGiveNothingAway(t *testing.T) {
	f := newFile(1).exactly("2024", "A", 500, 50)
	run(t, options(), string(f.text)+"2024\tA\tNA\t1\t1\n").shows("rows.excluded.no-risk", "<11", "rows.kept", "500", "rows.read", "—")
	run(t, options(), string(f.text)+strings.Repeat("2024\tA\tNA\t1\t1\n", 11)).shows("rows.excluded.no-risk", "11", "rows.read", "511")
	f.exactly("2025", "A", 3, 0).audit(t).shows("drift.2025.n", "<11", "drift.2025.events", "<11", "rows.kept", "—", "rows.read", "—")
}

func TestTheLedgerHoldsNoPathOrIdentifier(t *testing.T) {
	f := newFile(1)
	for patient := range 600 {
		f.draw("2025", fmt.Sprint("MRN", patient), 2, calibrated)
	}
	o := options()
	o.File = filepath.Join(t.TempDir(), "ward-seven.tsv")
	if err := os.WriteFile(o.File, f.text, 0o600); err != nil {
		t.Fatal(err)
	}
	r := run(t, o, "")
	r.shows("subgroup.site.rare-levels.2025.n", "1,200")
	ledger, _ := r.JSON()
	for _, secret := range []string{"MRN", "mrn1", "ward-seven", filepath.Dir(o.File)} {
		if strings.Contains(string(ledger), secret) {
			t.Errorf("the ledger holds %q", secret)
		}
	}
}

// A reader who subtracts the counts that are shown from a total that is shown is
// never left with a small count, nor with a single cell whose count is small.
func TestSubtractionRecoversNoSmallCount(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		count := rapid.OneOf(rapid.IntRange(0, 12), rapid.IntRange(0, 60))
		f := newFile(1)
		sites := rapid.IntRange(1, 5).Draw(rt, "sites")
		f.exactly("p", "s0", 1, 0)
		for site := range sites {
			events := count.Draw(rt, "events")
			f.exactly("earlier", fmt.Sprint("s", site), 40, 20).exactly("p", fmt.Sprint("s", site), events+count.Draw(rt, "others"), events)
		}
		r := f.audit(t)
		counts := func(cell string) (c [3]float64) {
			for i, name := range []string{".n", ".events"} {
				c[i] = 0
				if e, exists := r.Values[cell+name]; exists {
					var shown bool
					if c[i], shown = e.Value.Number(); !shown {
						c[i] = math.NaN()
					}
				}
			}
			c[2] = c[0] - c[1]
			return c
		}
		for kind, rest := range counts("drift.p") {
			known, hidden := []float64{rest}, 0
			for site := range sites {
				if n := counts(fmt.Sprintf("subgroup.site.s%d.p", site))[kind]; math.IsNaN(n) {
					hidden++
				} else {
					known, rest = append(known, n), rest-n
				}
			}
			for _, n := range append(known, rest) {
				if n >= 1 && n <= 10 {
					rt.Fatalf("count %d: %v is shown or follows from %v, with %d cells hidden", kind, n, known, hidden)
				}
			}
		}
	})
}
