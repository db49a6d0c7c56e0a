package audit_test

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/driftpress/driftpress/analysis/audit"
)

// Package verdict simulates each situation many times. These tests follow one
// file of each from its text to the ledger, the terminal and the pages.

func TestTheExampleNamesEastWhateverThePeriod(t *testing.T) {
	text, err := os.ReadFile("../../testdata/example-scores.csv")
	if err != nil {
		t.Fatal(err)
	}
	for period, since := range map[string]string{"month": "2025-01", "quarter": "2025-Q1", "year": "2025"} {
		o := options()
		o.Risk, o.Outcome, o.Time, o.Period, o.Group, o.Threshold = "score", "readmitted", "scored_at", period, []string{"site", "sex"}, new(0.2)
		r := run(t, o, string(text))
		const east = "standing.subgroup.site.east."
		r.shows("verdict.advice", "update the intercept", audit.DriftKey, "yes", east+"since", since, east+"now.events", "540", east+"now.expected", "300",
			east+"now.oe", "1.80", east+"now.example.predicted", "20%", east+"now.example.observed", "40%", east+"charted", "yes",
			east+"now.missed", "210", east+"corrected.missed", "60", "standing.subgroup.site.north.advice", "keep",
			"standing.subgroup.sex.f.advice", "covered by the verdict", "standing.drift.now.shift", "—")
		r.shows(east+"when", "in 2025", "verdict.breakdown", "1 needs action, 2 pass and 2 are not judged apart, since they share patients with those named")
		r.near(east+"now.shift", 0.9, 0.15)
		if got := r.acting(); got != "subgroup.site.east" {
			t.Errorf("by %s, action is asked of %q", period, got)
		}
	}
}

// dated draws rows evenly over the two years to 2025-12-31. Edit may change a
// row's true log odds, or replace its outcome, given its age in days.
func dated(rows, sites int, edit func(age, site int, truth *float64) (outcome func(event bool) string)) string {
	f, text := newFile(3), []byte("period,site,risk,event\n")
	for row := range rows {
		age, site, x := row*730/rows, f.random.IntN(sites), -1.8+f.random.NormFloat64()
		truth := x
		outcome := edit(age, site, &truth)
		event := f.random.Float64() < expit(truth)
		if outcome == nil {
			outcome = strconv.FormatBool
		}
		text = time.Date(2025, 12, 31-age, 0, 0, 0, 0, time.UTC).AppendFormat(text, time.DateOnly)
		text = strconv.AppendInt(append(text, ",w"...), int64(site), 10)
		text = strconv.AppendFloat(append(text, ','), math.Round(1e4*expit(x))/1e4, 'f', -1, 64)
		text = append(append(append(text, ','), outcome(event)...), '\n')
	}
	return string(text)
}

type outcome = func(event bool) string

func when(holds bool, o outcome) outcome { return map[bool]outcome{true: o}[holds] }

func zero(bool) string { return "false" }

func onlyEvents(event bool) string { return map[bool]string{true: "true"}[event] }

func shiftIf(holds bool, truth *float64, by float64) outcome {
	if holds {
		*truth += by
	}
	return nil
}

func TestEachSituationReadsAlikeEverywhere(t *testing.T) {
	skipIfShort(t)
	for name, c := range map[string]struct {
		rows, sites    int
		edit           func(age, site int, truth *float64) outcome
		advice, acting string
		terminal, page string
	}{
		"calibrated": {12_000, 3, func(int, int, *float64) outcome { return nil }, "keep", "", "Judged on 12,000 rows", "Nothing needs to be done"},
		"calibrated, small wards": {6000, 10, func(int, int, *float64) outcome { return nil },
			"keep", "", "Too little data to vouch for: site: w0", "This does not vouch for"},
		"a ward among twelve": {20_000, 12, func(age, site int, x *float64) outcome { return shiftIf(site == 7 && age < 365, x, 0.9) },
			"update the intercept", "subgroup.site.w7", "site: w7, since January 2025", "At site w7, the risks have been too low since January 2025."},
		"everyone, gradually": {20_000, 2, func(age, _ int, x *float64) outcome { return shiftIf(true, x, -float64(730-age)/900) },
			"update the intercept", "drift", "Add −0.", "Overall, the risks have been too high since"},
		"a site's slope": {20_000, 2, func(_, site int, x *float64) outcome { return shiftIf(site == 1, x, -0.5*(*x+1.8)) },
			"investigate the slope", "subgroup.site.w1", "slope 0.", "consider refitting"},
		"corrected": {20_000, 2, func(age, _ int, x *float64) outcome { return shiftIf(age >= 184 && age < 365, x, 0.7) },
			"keep", "", "were too low from January to June 2025", "calls for no correction now"},
		"newest are zeros": {20_000, 2, func(age, _ int, _ *float64) outcome { return when(age < 40, zero) },
			"check the outcomes", "drift", "--window DAYS", "may be incomplete"},
		"newest are blank": {20_000, 2, func(age, _ int, _ *float64) outcome { return when(age < 40, func(bool) string { return "" }) },
			"check the outcomes", "drift", "1,100 rows have no outcome", "There is no outcome for 1,100 rows"},
		"one site records only events": {20_000, 3, func(_, site int, _ *float64) outcome { return when(site == 2, onlyEvents) },
			"check the outcomes", "subgroup.site.w2", "site: w2: 5,", "many outcomes are missing"},
		"one site's feed stops": {20_000, 8, func(age, site int, _ *float64) outcome { return when(site == 2 && age < 184, zero) },
			"check the outcomes", "subgroup.site.w2", "site: w2: events fall short", "may be incomplete"},
		"borderline": {5000, 1, func(_, _ int, x *float64) outcome { return shiftIf(true, x, 0.27) }, "watch", "", "observed/expected 1.", "audit again"},
		"thin":       {400, 1, func(int, int, *float64) outcome { return nil }, "too little data", "", "more events would settle it", "This is not a pass"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := options()
			o.Period, o.Threshold = "month", new(0.2)
			r := run(t, o, dated(c.rows, c.sites, c.edit))
			r.shows("verdict.advice", c.advice, audit.DriftKey, map[bool]string{true: "yes", false: "no"}[c.acting != ""])
			r.says("Verdict: "+c.advice+".", c.terminal)
			if got := r.acting(); got != c.acting {
				t.Errorf("action is asked of %q", got)
			}
			r.checkPagesAgree(c.page)
		})
	}
}

func TestTheWindowLeavesOutImmatureRowsOrVouchesForThem(t *testing.T) {
	skipIfShort(t)
	o := options()
	late := dated(20_000, 1, func(age, _ int, _ *float64) outcome { return when(age < 30, zero) })
	run(t, o, late).shows("verdict.advice", "check the outcomes") // though the period is a year
	o.Window = new(30)
	run(t, o, late).shows("verdict.advice", "keep")

	o.Window, o.Period = nil, "quarter"
	r := run(t, o, dated(40_000, 6, func(age, site int, _ *float64) outcome { return when(site == 2 && age < 45, zero) }))
	r.shows("standing.subgroup.site.w2.advice", "check the outcomes", "standing.subgroup.site.w2.late", "yes", "standing.subgroup.site.w1.advice", "keep")

	better := dated(60_000, 1, func(age, _ int, x *float64) outcome { return shiftIf(age < 31, x, -0.7) })
	o.Window, o.Period = nil, "month"
	run(t, o, better).shows("verdict.advice", "check the outcomes")
	o.Window = new(0)
	run(t, o, better).near("standing.drift.now.shift", -0.7, 0.2)
}

func TestFaultsThatNoShiftMends(t *testing.T) {
	bent := model{mean: 0, sd: 1, truth: func(x float64) float64 { return x + 0.5*(x*x-0.75) }}
	r := newFile(2).draw("2025", "A", 8000, bent).audit(t)
	r.shows("verdict.advice", "investigate the slope", "standing.drift.bent", "yes")
	r.checkPagesAgree("between low and high risks")

	r = newFile(2).draw("2024", "A", 6000, model{mean: -2, sd: 1.4}).draw("2025", "A", 6000, model{mean: -2, sd: 0.6}).audit(t)
	r.shows("verdict.advice", "investigate the ranking", audit.DriftKey, "yes", "standing.drift.since", "2025")
	r.says("case mix")
	r.checkPagesAgree("change of case mix")
}

func TestWhatMatters(t *testing.T) {
	for name, c := range map[string]struct {
		rows int
		model
		advice string
	}{
		"real but immaterial": {60_000, shifted(0.12), "keep"},
		"rare and doubled":    {50_000, model{mean: -5.4, sd: 0.5, truth: shifted(math.Ln2).truth}, "update the intercept"},
		"common, by its gap":  {8000, model{mean: 0, sd: 1, truth: shifted(0.35).truth}, "update the intercept"},
		"always far too high": {8000, model{mean: 0, sd: 1, truth: shifted(-2.5).truth}, "update the intercept"},
		"one risk for all":    {8000, model{mean: -2}, "keep"},
	} {
		t.Run(name, func(t *testing.T) {
			newFile(2).draw("2025", "A", c.rows, c.model).audit(t).shows("verdict.advice", c.advice)
		})
	}
}

func TestShiftsThatShareRowsAreRightTogether(t *testing.T) {
	f := newFile(5)
	for site := range 8 {
		f.draw("2025", fmt.Sprint("s", site), 4000, shifted(0.5+0.6*float64(site/7)))
	}
	r := run(t, exactly(options()), string(f.text))
	r.near("standing.drift.now.shift", 0.5, 0.06)
	r.near("standing.subgroup.site.s7.now.shift", 0.6, 0.12)
	r.says("the sum of their shifts")
	r.checkPagesAgree("takes the sum of their shifts")
}

func TestRepeatedRowsOfAPatientAreClusteredUnasked(t *testing.T) {
	f, text := newFile(6), "patient_id,risk,event\n"
	for patient := range 150 {
		x := -1.5 + f.random.NormFloat64()
		text += strings.Repeat(fmt.Sprintf("P%05d,%v,%t\n", patient, expit(x), f.random.Float64() < expit(x+0.5)), 60)
	}
	o := options()
	o.Time, o.Group = "", nil
	r := run(t, o, text)
	r.shows(audit.DriftKey, "no", "input.has.found-cluster", "yes")
	r.says(`clustered by "patient_id"`)
	r.checkPagesAgree("An external validation")
	o.Cluster = "none"
	run(t, o, text).shows(audit.DriftKey, "yes")
}

func TestAGroupThatHasLeftPlaysNoPart(t *testing.T) {
	r := newFile(4).draw("2024", "closed", 6000, shifted(0.8)).draw("2024", "open", 6000, calibrated).draw("2025", "open", 6000, calibrated).audit(t)
	r.shows("verdict.advice", "keep", "standing.subgroup.site.closed.advice", "no longer seen")
	r.says("its rows have stopped")
	r.checkPagesAgree("only late")
}
