package audit_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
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
	r.shows("subgroup.site.big.2025.brier", "—", "subgroup.site.big.2025.ece", "—", "standing.subgroup.site.big.now.ece", "—",
		"standing.subgroup.site.big.approximate", "yes", "standing.subgroup.site.mid.approximate", "no")
	r.near("subgroup.site.big.2025.oe", 1, 0.02)
	if page := string(r.render().Files["results-subgroup.site.big.html"]); !strings.Contains(page, "approximate") {
		t.Error("the covering group's page does not say that its figures are approximate")
	}
}

// published gives the values whose keys have a prefix and one of some endings.
func (r results) published(prefix string, endings ...string) (values []string) {
	for _, key := range r.Keys() {
		if strings.HasPrefix(key, prefix) && slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(key, end) }) {
			values = append(values, key+"="+r.Values[key].Value.String())
		}
	}
	return values
}

// With one risk for everyone, a reader knows the expected events exactly. Files
// that differ only in how events split between a small cell and its cover must
// still give the same figures.
func TestACoverDoesNotTellTheCountThatItCovers(t *testing.T) {
	for _, events := range []int{45, 130, 700} {
		var first []string
		for few := 1; few < 11; few++ {
			f := newFile(1)
			for i := range 2000 {
				f.row("2025", "cover", 0.1, i < events-few, 1)
			}
			for i := range 100 {
				f.row("2025", "few", 0.1, i < few, 1)
			}
			got := f.audit(t).published("", ".n", ".events", ".prevalence", ".mean-risk", ".oe", ".citl", ".shift", ".brier", ".ece", ".intercept")
			if first == nil {
				first = got
			} else if !slices.Equal(got, first) {
				t.Fatalf("%d of %d events give\n%v, but one gives\n%v", few, events, got, first)
			}
		}
	}
}

func TestATierOfTheScoreCannotBeSolvedFromTheTotal(t *testing.T) {
	f := newFile(1)
	for i := range 1000 {
		f.row("2025", "low", 0.005, i < 4, 1)
		f.row("2025", "middle", 0.1, i < 100, 1)
		f.row("2025", "high", 0.3, i < 300, 1)
	}
	f.audit(t).shows("subgroup.site.low.2025.events", "<11", "drift.2025.events", "404",
		"drift.2025.brier", "—", "drift.2025.ece", "—", "drift.2025.oe", "1.00", "curve.drift.any", "no", "policy.compared", "no")
}

func TestOneCurveLessAnotherLeavesNoSmallCount(t *testing.T) {
	for others, points := range map[int]int{3: 2, 30: 3} {
		f := newFile(1)
		for i := range 1000 {
			for risk, events := range map[float64][2]int{0.02: {60, others}, 0.1: {250, 100}, 0.3: {500, 300}} {
				f.row("2025", "flagged", risk, i < events[0], 1)
				f.row("2025", "other", risk, i < events[1], 1)
			}
		}
		r := f.audit(t)
		own, total := r.published("curve.subgroup.site.flagged.", ".observed"), r.published("curve.drift.", ".observed")
		if len(own) != points || len(total) != 3 {
			t.Errorf("with %d other events at the lowest risk, the curves are %v and %v", others, own, total)
		}
	}
}

func TestTwelveRowsDoNotGiveAwayTheirOneNonEvent(t *testing.T) {
	newFile(1).exactly("2025", "twelve", 12, 11).exactly("2025", "rest", 500, 100).audit(t).
		shows("subgroup.site.twelve.2025.n", "—", "subgroup.site.rest.2025.n", "—", "drift.2025.n", "512")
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
