package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/audit"
)

// In each of these, all that two figures differ by is one patient. The smaller
// has 84 or 44 events, so that one more would round up.

func TestTheOnePatientAcrossTheThresholdLeavesNoTrace(t *testing.T) {
	t.Parallel()
	o := options()
	o.Time, o.Group = "", nil
	for threshold, risk := range map[float64]float64{0.5: 0.6, 0.02: 0.01} {
		o.Threshold = &threshold
		report := func(events int, event bool) string {
			f := newFile(1).exactly("", "", 800, events)
			f.row("", "", risk, event, 1)
			r := run(t, o, string(f.text))
			var shown string
			for _, metric := range strings.Fields("events missed ppv npv net-benefit sensitivity specificity") {
				shown += r.entry("drift.all."+metric).Text() + " "
			}
			return shown
		}
		if had, hadNot := report(84, true), report(85, false); had != hadNot {
			t.Errorf("at %v the outcome shows: %s, or else %s", threshold, had, hadNot)
		}
	}
}

// The old ward's last patient is all that the new ward lacks of its one year.
func TestARunOfPeriodsIsTheTwinOfAShorterOne(t *testing.T) {
	t.Parallel()
	r := newFile(1).exactly("2024", "old", 800, 80).exactly("2025", "old", 1, 1).exactly("2025", "new", 400, 44).audit(t)
	r.shows("standing.subgroup.site.new.window", "2024 to 2025", "drift.2025.events", "50", "standing.subgroup.site.new.now.events", "50")
}

func TestTheEventsJudgedAreNoTwinOfAPeriod(t *testing.T) {
	t.Parallel()
	report := func(event bool) string {
		f := newFile(1).exactly("2024", "A", 800, 84).exactly("2025", "A", 800, 0)
		f.row("2024", "", 0.1, event, 1)
		r := f.audit(t)
		r.shows("rows.any-set-aside", "yes")
		return r.about("drift") + r.published("rows.", "verdict.")
	}
	sameReport(t, "the outcome", report(true), report(false))
}

// The verdict's shift rests on a patient with no ward, and calibration-in-the-large does not.
func TestTheShiftIsNoTwinOfCalibrationInTheLarge(t *testing.T) {
	t.Parallel()
	for seed := range 16 {
		report := func(event bool) string {
			f := newFile(seed).draw("2025", "A", 800, shifted(1))
			f.row("2025", "", 0.1, event, 1)
			r := f.audit(t)
			r.shows("verdict.advice", "update the intercept")
			return r.about("drift")
		}
		sameReport(t, "the outcome", report(true), report(false))
	}
}

// A long stay is many rows of one patient, who is alone in a ward in 2025.
func TestAPatientOfManyRowsLeavesNoTrace(t *testing.T) {
	t.Parallel()
	var o audit.Options
	o.File, o.Risk, o.Outcome, o.Time, o.Group = "-", "risk", "y", "year", []string{"ward"}
	report := func(event bool, others ...string) results {
		var text strings.Builder
		text.WriteString("mrn,year,ward,risk,y\n")
		for row := range 6000 {
			patient, ward := row/2, []string{"A", "B", "ICU", "A", "B"}[row/2%5]
			if year := 2024 + patient/1500; year == 2024 || ward != "ICU" {
				fmt.Fprintf(&text, "p%d,%d,%s,0.%d,%t\n", patient, year, ward, 10+row%9, patient%7 == 0)
			}
		}
		text.WriteString(strings.Repeat(fmt.Sprintf("q,2025,ICU,0.4,%t\n", event), 30) + strings.Join(others, ""))
		return run(t, o, text.String())
	}
	figures := func(r results) string { return r.published("drift.", "subgroup.", "rows.") }
	sameReport(t, "the outcome", figures(report(true)), figures(report(false)))

	// Beside other small wards the patient cannot be subtracted out, and the ward itself must not tell.
	var others []string
	for patient := range 24 {
		others = append(others, fmt.Sprintf("r%d,%d,%c,0.1,false\n", patient, 2024+patient/2%2, 'C'+patient%2))
	}
	for _, event := range []bool{true, false} {
		report(event, others...).shows("subgroup.ward.icu.2025.n", "30", "subgroup.ward.icu.2025.events", "—")
	}
}

func TestAFewHospitalsAreNoStrays(t *testing.T) {
	t.Parallel()
	text := "hospital,kind,risk,y\n"
	for row := range 1200 {
		text += fmt.Sprintf("%d,%t,0.%d,%t\n", row/5, row < 40, 10+row%9, row%7 == 0)
	}
	var o audit.Options
	o.File, o.Risk, o.Outcome, o.Cluster, o.Group = "-", "risk", "y", "hospital", []string{"kind"}
	run(t, o, text).shows("drift.all.n", "1,200")
}
