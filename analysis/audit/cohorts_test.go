package audit_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/audit"
)

// Real cohorts, scored and measured by testdata/cohorts.R.
func TestPublicCohorts(t *testing.T) {
	skipIfShort(t)
	if _, err := exec.LookPath("Rscript"); err != nil {
		t.Skip("needs Rscript, with the packages survival, MASS and survey")
	}
	dir := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "Rscript", "testdata/cohorts.R", dir).CombinedOutput(); bytes.Contains(out, []byte("there is no package called")) {
		t.Skip("R lacks survival, MASS or survey")
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	references, err := os.ReadFile("testdata/cohorts.txt")
	if err != nil {
		t.Fatal(err)
	}
	cohort := func(name, risk, outcome, time string, groups ...string) (o audit.Options) {
		o.File, o.Risk, o.Outcome, o.Time, o.Group = filepath.Join(dir, name+".csv"), risk, outcome, time, groups
		return o
	}

	t.Run("advice", func(t *testing.T) {
		waited := cohort("aids", "risk1", "y1zero", "date", "state")
		waited.Window = new(365)
		for why, c := range map[string]struct {
			audit.Options
			advice, acting string
		}{
			"five-year deaths are as predicted":            {cohort("flchain", "risk5", "y5", "sample.yr", "sex"), "keep", ""},
			"a model of women is low, and lower for men":   {cohort("flchain", "no_sex", "y5", "sample.yr", "sex"), "update the intercept", "drift subgroup.sex.m"},
			"the latest lack ten years of follow-up":       {cohort("flchain", "risk10", "y10", "sample.yr", "sex"), "check the outcomes", "drift"},
			"and so it is when they count as survivors":    {cohort("flchain", "risk10", "y10zero", "sample.yr", "sex"), "check the outcomes", "drift"},
			"two-year recurrences are as predicted":        {cohort("rotterdam", "risk2", "y2", "year"), "keep", ""},
			"the last two years are censored before 5":     {cohort("rotterdam", "risk5", "y5", "year", "meno"), "check the outcomes", "drift"},
			"two fifths are censored, which mimics harm":   {cohort("gbsg", "risk5", "y5", ""), "check the outcomes", "drift"},
			"165 events cannot pin the slope":              {cohort("gbsg", "risk2", "y2", ""), "too little data", ""},
			"no stage is corrected from a few of its rows": {cohort("nwtco", "risk2", "y2", "", "stage", "histol"), "check the outcomes", "subgroup.histol.1"},
			"the last year's deaths are still to come":     {cohort("aids", "risk1", "y1zero", "date", "state"), "check the outcomes", "drift"},
			"without them, survival has lengthened":        {waited, "update the intercept", "drift"},
		} {
			r := run(t, c.Options, "")
			if got := r.entry("verdict.advice").Text(); got != c.advice || r.acting() != c.acting {
				t.Errorf("%s, but:\n%s", why, r.entry(audit.VerdictKey).Text())
			}
		}
	})

	t.Run("agreement", func(t *testing.T) {
		plain, clustered, survey := cohort("flchain", "risk5", "y5", "", "sex:age"), cohort("flchain", "risk5", "y5", ""), cohort("nhanes", "risk", "HI_CHOL", "", "RIAGENDR")
		plain.Versus, plain.Threshold, plain.Bands, plain.MinRows = "age_only", new(0.2), []string{"age=70"}, new(0)
		clustered.Cluster = "age"
		survey.Weight, survey.Cluster, survey.Strata = "WTMEC2YR", "SDMVPSU", "SDMVSTRA"
		audits := map[string]results{"plain": run(t, exactly(plain), ""), "clustered": run(t, exactly(clustered), ""), "survey": run(t, exactly(survey), "")}
		lines := strings.Split(strings.TrimSpace(string(references)), "\n")
		for _, line := range lines {
			fields := strings.Fields(line)
			want, err := strconv.ParseFloat(fields[2], 64)
			if err != nil {
				t.Fatal(err)
			}
			tolerance := 1e-8
			if fitted := strings.Contains(line, "slope.") || strings.Contains(line, "citl."); fitted {
				tolerance = 2e-6 // a fit's variance is taken before its last small step
			}
			audits[fields[0]].near(fields[1], want, tolerance)
		}
		if len(lines) < 26 {
			t.Errorf("R gave only %d values", len(lines))
		}
	})
}
