package verdict

import (
	"flag"
	"fmt"
	"hash/crc32"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/driftpress/driftpress/analysis/parallel"
)

var (
	runs  = flag.Int("runs", 21, "simulated files for each situation")
	first = flag.Int("first", 0, "the first seed")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the heap is small, and would be collected for each simulated file
	m.Run()
}

var usual = Criteria{FalseAlarms: 0.05, Alarm: 0.05, Tolerance: 1.25, RankingFall: 0.05, MostMissing: 0.1, Fewest: 11}

// A trial is what came of one simulated file.
type trial struct {
	seed            int
	fault           string
	acts            bool
	shifts, covered int // advised shifts, and those whose intervals hold the truth
}

// hospital sets the situation up with a fault of lo to hi standard errors.
func (s situation) hospital(seed int, lo, hi float64) (*hospital, answer) {
	name := uint64(crc32.ChecksumIEEE([]byte(s.name))) << 32
	z := newHospital(seed, name).between(lo, hi)
	for stream := name + 1; ; stream++ {
		h := newHospital(seed, stream)
		if want, ok := s.setUp(h, z); ok {
			return h, want
		}
	}
}

func (a answer) mark(seed int, v Verdict) trial {
	t := trial{seed: seed, fault: a.fault(v), acts: v.Advice.Acts()}
	for series, shift := range a.named {
		if st := v.Standings[series]; st.Advice == UpdateIntercept && shift != 0 {
			t.shifts, t.covered = t.shifts+1, t.covered+bit(st.Shift.Lo <= shift && shift <= st.Shift.Hi)
		}
	}
	return t
}

func (s situation) simulate(lo, hi float64) []trial {
	trials := make([]trial, *runs)
	parallel.For(*runs, func(i int) {
		h, want := s.hospital(*first+i, lo, hi)
		trials[i] = want.mark(*first+i, Reach(h.draw(), usual))
	})
	return trials
}

// A score holds percentages of trials, and of the shifts that they advise.
type score struct{ right, acts, covered float64 }

func scoreOf(trials []trial) score {
	var right, acts, shifts, covered int
	for _, t := range trials {
		right, acts, shifts, covered = right+bit(t.fault == ""), acts+bit(t.acts), shifts+t.shifts, covered+t.covered
	}
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
	return score{percent(right, len(trials)), percent(acts, len(trials)), percent(covered, shifts)}
}

func (s score) String() string {
	return fmt.Sprintf("%.1f%% right, %.1f%% act, %.1f%% cover", s.right, s.acts, s.covered)
}

func faultsOf(trials []trial) map[string]int {
	faults := map[string]int{}
	for _, t := range trials {
		faults[t.fault]++
	}
	delete(faults, "")
	return faults
}

var periodNames = []string{"month", "quarter", "year"}

func byPeriod(trials []trial, period int) []trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.seed%3 != period })
}

func TestSimulatedSituationsGetTheirAnswers(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	var all []trial
	for _, s := range slices.Concat(calibratedSituations, sizedSituations, otherSituations) {
		trials := s.simulate(6, 12)
		got := scoreOf(trials)
		t.Logf("%s: %v; %v", s.name, got, faultsOf(trials))
		if all = append(all, trials...); got.right < 85 {
			t.Errorf("%s: under 85%% are right", s.name)
		}
	}
	for i, period := range periodNames {
		t.Logf("By %s: %v", period, scoreOf(byPeriod(all, i)))
	}
	got, calibrated := scoreOf(all), scoreOf(all[:*runs*len(calibratedSituations)])
	t.Logf("%.1f%% are right, %.1f%% of calibrated models are told to act, and %.1f%% of intervals cover", got.right, calibrated.acts, got.covered)
	if got.right < 95 || calibrated.acts > 5 || got.covered < 92 || got.covered > 98 {
		t.Error("the targets are 95% right, 5% told to act, and about 95% covered")
	}
}

// BenchmarkPower measures what has no target: the shares of verdicts that are right, and
// that ask for action, when faults are small.
func BenchmarkPower(b *testing.B) {
	for _, s := range sizedSituations {
		row := s.name
		for _, z := range []float64{3, 4, 5} {
			got := scoreOf(s.simulate(z, z))
			row += fmt.Sprintf(" | %.0f%% (%.0f%%)", got.right, got.acts)
		}
		fmt.Println(row)
	}
}

// BenchmarkReach judges a million rows of 120 months and 50 wards.
func BenchmarkReach(b *testing.B) {
	for name, drift := range map[string]func(h *hospital){
		"calibrated": func(*hospital) {},
		"clustered":  func(h *hospital) { h.repeat(5) },
		"one ward":   func(h *hospital) { h.steps(0, h.unit(0)) },
		"gradual":    func(h *hospital) { h.truth = func(v *visit) float64 { return float64(v.day) / 3600 } },
		"every ward": func(h *hospital) {
			for i := range h.units {
				h.steps(0, h.unit(i))
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			h := newHospital(0, 0)
			h.divide(50)
			h.days, h.mean = 120*h.periodDays, -2
			drift(h)
			h.rows = 1_000_000
			data := h.draw()
			for _, columns := range []int{3, 1} {
				data.Levels = data.Levels[:columns]
				for t := range data.Periods {
					data.Periods[t].Level = data.Periods[t].Level[:columns]
				}
				b.Run(fmt.Sprint("columns=", columns), func(b *testing.B) {
					for b.Loop() {
						Reach(data, usual)
					}
				})
			}
		})
	}
}
