package audit_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/audit"
)

func TestADriftingSiteIsFoundBehindAnUnflaggedTotal(t *testing.T) {
	f := newFile(1)
	for year := 2022; year <= 2025; year++ {
		period, d := strconv.Itoa(year), calibrated
		if year >= 2024 {
			d = shifted(0.6)
		}
		f.draw(period, "A", 25_000, calibrated).draw(period, "D", 4000, d)
	}
	r := f.audit(t)
	if got := r.flagged(); got != "subgroup.site.d.2024 subgroup.site.d.2025" {
		t.Errorf("flagged %q", got)
	}
	r.shows("verdict.advice", "update the intercept", audit.DriftKey, "yes", "verdict.everyone", "no",
		"standing.subgroup.site.d.since", "2024", "standing.subgroup.site.d.hidden-flags", "2",
		"standing.subgroup.site.a.advice", "keep", "curve.subgroup.site.d.any", "yes", "curve.subgroup.site.a.any", "no", "policy.compared", "yes")
	r.near("standing.subgroup.site.d.now.shift", 0.6, 0.12)
	if text := r.entry(audit.VerdictKey).Text(); !strings.Contains(text, "site: D, since 2024: add +0.") {
		t.Errorf("the verdict reads %q", text)
	}
}

func TestVerdicts(t *testing.T) {
	flat := model{mean: -2.2, sd: 1.1, truth: func(x float64) float64 { return -0.73 + 0.6*x }}
	rare := model{mean: -5.4, sd: 0.5, truth: func(x float64) float64 { return x + math.Ln2 }}
	common := model{mean: 0, sd: 1, truth: func(x float64) float64 { return x + 0.35 }}
	bent := model{mean: 0, sd: 1, truth: func(x float64) float64 { return x + 0.5*(x*x-0.75) }}
	const intercept, slope, keep, unsure = "update the intercept", "investigate the slope", "keep", "too little data"
	type period struct {
		rows int
		model
	}
	for name, c := range map[string]struct {
		periods []period
		want    []string
	}{
		"calibrated":          {[]period{{8000, calibrated}}, []string{keep}},
		"wide intervals":      {[]period{{400, calibrated}}, []string{unsure, "drift.p1.status", "unsettled"}},
		"tiny":                {[]period{{40, calibrated}}, []string{unsure, "drift.p1.auc", "—", "drift.p1.flagged", "no"}},
		"real but immaterial": {[]period{{60_000, shifted(0.12)}}, []string{keep}},
		"too high":            {[]period{{8000, shifted(-0.6)}}, []string{intercept, "drift.p1.status", "risks too high", "verdict.everyone", "yes"}},
		"slope of 0.6":        {[]period{{8000, flat}}, []string{slope}},
		"rare and doubled":    {[]period{{50_000, rare}}, []string{intercept, "drift.p1.flagged", "yes"}},
		"common, by its ECE":  {[]period{{8000, common}}, []string{intercept}},
		"bent":                {[]period{{8000, bent}}, []string{slope}},
		"mended":              {[]period{{8000, shifted(0.6)}, {8000, calibrated}}, []string{keep, "verdict.past-flags", "yes"}},
		"relapsed": {
			[]period{{8000, shifted(0.6)}, {8000, calibrated}, {8000, shifted(0.6)}, {8000, shifted(0.6)}},
			[]string{intercept, "standing.drift.since", "p3"},
		},
		"a noisy shift is pooled": {
			[]period{{8000, calibrated}, {900, shifted(0.9)}, {900, shifted(0.9)}}, []string{intercept, "standing.drift.window", "p2 to p3"},
		},
		"a changed shift is not":          {[]period{{900, shifted(0.7)}, {900, shifted(1.6)}}, []string{intercept, "standing.drift.window", "p2"}},
		"a partial period clears no flag": {[]period{{8000, shifted(0.6)}, {300, shifted(0.3)}, {30, calibrated}}, []string{intercept}},
		"a partial period spoils no keep": {[]period{{8000, calibrated}, {30, calibrated}}, []string{keep, "standing.drift.window", "p1"}},
		"outcomes not yet in": {
			[]period{{8000, calibrated}, {2000, shifted(-4)}}, []string{unsure, "standing.drift.shortfall", "yes"},
		},
		"a stale keep": {
			[]period{{3000, calibrated}, {290, calibrated}, {290, calibrated}, {290, calibrated}, {290, calibrated}, {290, calibrated}, {290, calibrated},
				{290, calibrated}, {290, calibrated}, {290, calibrated}, {290, calibrated}, {290, calibrated}}, []string{unsure},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFile(2)
			for i, p := range c.periods {
				f.draw(fmt.Sprint("p", i+1), "A", p.rows, p.model)
			}
			o := options()
			o.Group = nil
			run(t, o, string(f.text)).shows(append([]string{"verdict.advice"}, c.want...)...)
		})
	}
}

func TestSmallPeriodsArePooledForAKeep(t *testing.T) {
	f := newFile(3)
	for month := 1; month <= 12; month++ {
		f.draw(fmt.Sprintf("2025-%02d", month), "A", 600, calibrated)
	}
	r := f.audit(t)
	r.shows("verdict.advice", "keep", "drift.2025-12.status", "unsettled")
	if window := r.entry("standing.drift.window").Text(); !strings.HasSuffix(window, " to 2025-12") {
		t.Errorf("the window is %q", window)
	}
}

func TestWhomTheVerdictConcerns(t *testing.T) {
	r := newFile(4).draw("2025", "big", 12_000, shifted(0.8)).draw("2025", "fine", 6000, calibrated).audit(t)
	r.shows("drift.2025.flagged", "yes", "verdict.everyone", "no")
	if named := r.Dimensions["series.named"].Levels; len(named) != 1 || named[0].Label != "site: big" {
		t.Errorf("the verdict names %v", named)
	}
	left := newFile(4).draw("2024", "closed", 8000, shifted(0.9)).draw("2024", "open", 8000, calibrated).draw("2025", "open", 500, calibrated).audit(t)
	left.shows("standing.drift.drift", "yes", "verdict.advice", "too little data")
	left.render()
	// The other site is too small to be called sound, but not to rule out the total's shift.
	newFile(4).draw("2025", "off", 2500, shifted(1)).draw("2025", "modest", 1000, calibrated).audit(t).
		shows("drift.2025.flagged", "yes", "standing.subgroup.site.modest.advice", "too little data", "verdict.everyone", "no")
	newFile(4).draw("2024", "closed", 6000, shifted(0.8)).draw("2025", "open", 6000, calibrated).audit(t).
		shows("verdict.advice", "keep", "standing.subgroup.site.closed.advice", "no longer seen", "standing.subgroup.site.closed.left-flagged", "yes")
}

func TestAGroupWithFarTooFewEventsIsNotPassed(t *testing.T) {
	r := newFile(4).draw("2025", "fine", 40_000, calibrated).exactly("2025", "silent", 1000, 12).audit(t)
	r.shows("standing.drift.advice", "keep", "verdict.advice", "too little data", "subgroup.site.silent.2025.status", "too small, unexpectedly")
	if index := string(r.render().Files["index.html"]); !strings.Contains(index, "site: silent") {
		t.Error("the first page does not name the group")
	}
}

func TestOptionsMoveTheLimits(t *testing.T) {
	text := string(newFile(5).draw("2025", "A", 40_000, shifted(0.2)).text)
	run(t, options(), text).shows(audit.DriftKey, "no")
	for _, edit := range []func(*audit.Options){
		func(o *audit.Options) { o.Alarm = new(0.01) },
		func(o *audit.Options) { o.Tolerance = new(1.1) },
	} {
		o := options()
		edit(&o)
		run(t, o, text).shows(audit.DriftKey, "yes")
	}
	o := options()
	o.MinEvents = new(10_000)
	run(t, o, text).shows("drift.2025.status", "too small")
	o.Alarm = new(5.0)
	if _, err := audit.Run(o, strings.NewReader(text), code); err == nil || !strings.Contains(err.Error(), "--alarm") {
		t.Errorf("an alarm of 5 gives %v", err)
	}
}

// Small cells, rare outcomes and uneven weights are where tests lose their level.
func TestACalibratedModelIsSeldomFlagged(t *testing.T) {
	const simulations = 200
	for name, m := range map[string]model{
		"plain":    calibrated,
		"weighted": {mean: -2.6, sd: 1.1, weightsSpread: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, alarms := options(), 0
			if m.weightsSpread > 0 {
				o.Weight = "w"
			}
			for seed := range simulations {
				f := newFile(seed)
				for _, period := range []string{"2024", "2025"} {
					f.draw(period, "A", 300, m).draw(period, "B", 350, m).draw(period, "C", 500, m)
				}
				if run(t, o, string(f.text)).flagged() != "" {
					alarms++
				}
			}
			t.Logf("%d of %d simulations raise a flag", alarms, simulations)
			if alarms > simulations/20 {
				t.Fail()
			}
		})
	}
}

func TestUndefinedMetricsHaveReasonsAndTheRestGoesOn(t *testing.T) {
	f := newFile(6).exactly("2025", "no events", 400, 0).exactly("2025", "all events", 400, 400)
	for i := range 400 {
		f.row("2025", "constant", 0.1, i < 120, 1)
		f.row("2025", "separated", float64(i)/399, i >= 200, 1)
		f.row("2025", "certain", 1, true, 1)
		f.row("2025", "zero", 0, i < 100, 1)
	}
	r := f.audit(t)
	for key, want := range map[string]string{
		"subgroup.site.constant.2025.slope":  "same risk",
		"subgroup.site.separated.2025.slope": "separate",
		"subgroup.site.no-events.2025.auc":   "fewer than 300 rows or 20 events",
		"subgroup.site.certain.2025.auc":     "everyone had the outcome",
		"subgroup.site.zero.2025.oe":         "every risk is zero",
	} {
		if reason, _ := r.entry(key).Value.Reason(); !strings.Contains(reason, want) {
			t.Errorf("%s has the reason %q, want %q", key, reason, want)
		}
	}
	r.shows("subgroup.site.constant.2025.oe", "3.00", "subgroup.site.constant.2025.flagged", "yes",
		"subgroup.site.separated.2025.auc", "1.000", "subgroup.site.zero.2025.flagged", "yes", "rows.clipped", "802",
		"subgroup.site.certain.2025.brier", "0.0000", "subgroup.site.certain.2025.flagged", "no", "subgroup.site.all-events.2025.status", "one outcome only")
	r.render()
}

func TestLevelsAlikeButForPunctuationGetDistinctKeys(t *testing.T) {
	f := newFile(7)
	for i, site := range []string{"A+", "A-", "a", "a.2", "東京", "大阪", "Zürich"} {
		f.exactly("mean", site, 100+i, 50)
	}
	f.audit(t).shows("subgroup.site.a.mean-2.n", "102", "subgroup.site.a-2.mean-2.n", "101", "subgroup.site.a-3.mean-2.n", "100",
		"subgroup.site.a-2-2.mean-2.n", "103", "subgroup.site.level.mean-2.n", "105", "subgroup.site.level-2.mean-2.n", "104",
		"subgroup.site.zurich.mean-2.n", "106")
}

func TestTooManyCellsAreRefused(t *testing.T) {
	f := newFile(8)
	for period := range 120 {
		for site := range 90 {
			f.exactly(fmt.Sprint("p", period), fmt.Sprint("s", site), 1, 0)
		}
	}
	if _, err := audit.Run(options(), bytes.NewReader(f.text), code); err == nil || !strings.Contains(err.Error(), "longer --period") {
		t.Errorf("got %v", err)
	}
}

func TestTheLedgerIsTheSameAtAnyCoreCount(t *testing.T) {
	f := newFile(9).draw("2024", "A", 20_000, calibrated).draw("2025", "A", 20_000, calibrated).draw("2025", "B", 900, shifted(1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, _ := f.audit(t).JSON()
	runtime.GOMAXPROCS(4)
	if four, _ := f.audit(t).JSON(); len(one) == 0 || !bytes.Equal(one, four) {
		t.Error("the ledgers differ")
	}
}

func BenchmarkRun(b *testing.B) {
	for _, c := range []struct {
		name                 string
		periods, sites, rows int
		weight               string
	}{{"few cells", 4, 4, 60_000, ""}, {"weighted", 4, 4, 60_000, "w"}, {"many cells", 120, 50, 320, ""}} {
		b.Run(c.name, func(b *testing.B) {
			f, o := newFile(1), options()
			for cell := range c.periods * c.sites {
				f.draw(fmt.Sprint("p", cell/c.sites), fmt.Sprint("s", cell%c.sites), c.rows, calibrated)
			}
			o.Weight = c.weight
			text := string(f.text)
			for b.Loop() {
				run(b, o, text)
			}
		})
	}
}
