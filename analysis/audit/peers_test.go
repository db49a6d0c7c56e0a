package audit_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/audit"
	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/diabetes/nhanes"
	"github.com/driftpress/driftpress/analysis/diabetes/record"
	"github.com/driftpress/driftpress/analysis/stats"
)

func environment(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Skipf("%s is not set", name)
	}
	return value
}

// eligible applies the studies' rules to one cycle.
func eligible(t *testing.T, folder nhanes.Folder, c nhanes.Cycle) nhanes.Survey {
	read := func(file nhanes.File) nhanes.Table {
		table, err := folder.Read(file)
		if err != nil {
			t.Fatal(err)
		}
		return table
	}
	people, err := nhanes.Join(read(c.Demographics), read(c.Body), read(c.Pressure), read(c.Diabetes), read(c.Lab))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(people, func(p nhanes.Participant) bool { return p.Age < 20 || math.IsNaN(p.BMI+p.Waist+p.Systolic+p.HbA1c) })
}

func design(people nhanes.Survey) (columns [][]float64, diabetes []bool) {
	columns = make([][]float64, 5)
	for _, p := range people {
		for j, x := range []float64{p.Age, map[bool]float64{true: 1}[p.Female], p.BMI, p.Waist, p.Systolic} {
			columns[j] = append(columns[j], x)
		}
		diabetes = append(diabetes, p.HbA1c >= 6.5 || p.Diagnosed)
	}
	return columns, diabetes
}

// exportPredictions writes the frozen model's predictions as a user's file.
func exportPredictions(t *testing.T, folder nhanes.Folder) string {
	cycles := nhanes.Cycles()
	columns, diabetes := design(append(eligible(t, folder, cycles[0]), eligible(t, folder, cycles[1])...))
	model, err := stats.FitLogistic(columns, diabetes, 1)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	text.WriteString("cycle,risk,diabetes,female,race,age,weight\n")
	for _, c := range cycles[2:] {
		people := eligible(t, folder, c)
		columns, diabetes := design(people)
		for i, risk := range model.Predict(columns) {
			p := people[i]
			fmt.Fprintf(&text, "%s,%v,%v,%v,%d,%v,%v\n", c.Name, risk, diabetes[i], p.Female, p.Race, p.Age, p.Weight)
		}
	}
	return text.String()
}

func TestAuditingTheFrozenModelGivesTheStudiesValues(t *testing.T) {
	t.Parallel()
	folder, err := nhanes.OpenFolder(environment(t, "DRIFTPRESS_TEST_NHANES"))
	if err != nil {
		t.Fatal(err)
	}
	ledger, err := record.Ledger()
	if err != nil {
		t.Fatal(err)
	}
	studies, text := results{t, ledger}, exportPredictions(t, folder)
	o := audit.Options{Exact: true, Options: predictions.Options{
		File: "-", Risk: "risk", Outcome: "diabetes", Time: "cycle", Group: []string{"female", "race"}, Bands: []string{"age=45,65"},
	}}
	plain := run(t, o, text)
	o.Weight = "weight"
	weighted := run(t, o, text)

	same := func(ours results, cell, theirs string, metrics ...string) {
		for _, metric := range metrics {
			if want, ok := studies.entry(theirs + "." + metric).Value.Number(); ok {
				ours.near(cell+"."+metric, want, 1e-8)
			} else {
				ours.shows(cell+"."+metric, "—")
			}
		}
	}
	groups := map[string]string{
		"female": "female.true", "male": "female.false", "white": "race.3", "black": "race.4", "mexican-american": "race.1",
		"age-20-44": "age.under-45", "age-45-64": "age.45-to-under-65", "age-65-plus": "age.65-and-over",
	}
	for _, c := range nhanes.Cycles()[2:] {
		same(plain, "drift."+c.Name, "drift."+c.Name, "auc", "brier", "ece", "intercept", "slope", "citl", "oe")
		same(weighted, "drift."+c.Name, "weighted."+c.Name, "prevalence", "auc", "ece")
		for theirs, ours := range groups {
			same(plain, "subgroup."+ours+"."+c.Name, "subgroup."+theirs+"."+c.Name, "n", "events", "auc", "ece")
		}
	}
	plain.shows("drift.2017-2018.flagged", "yes", "subgroup.race.3.2017-2018.flagged", "no")
}

func TestTheExampleIsWhatItsGeneratorWrites(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("go is not on PATH")
	}
	made, err := exec.CommandContext(t.Context(), "go", "run", "../../testdata/simulate.go").Output()
	if err != nil {
		t.Fatal(err)
	}
	kept, err := os.ReadFile("../../testdata/example-scores.csv")
	if err != nil || strings.ReplaceAll(string(kept), "\r", "") != string(made) {
		t.Errorf("the example differs from the generator's output (%v)", err)
	}
}

func TestAgreesWithThePythonBaseline(t *testing.T) {
	t.Parallel()
	bench, python := environment(t, "DRIFTPRESS_TEST_BENCH"), environment(t, "DRIFTPRESS_TEST_PYTHON")
	script := func(name string, args ...string) string {
		out, err := exec.CommandContext(t.Context(), python, append([]string{"-B", filepath.Join(bench, name)}, args...)...).Output()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		return string(out)
	}
	path := filepath.Join(t.TempDir(), "predictions.csv")
	script("predictions.py", "200000", "1", path)
	r := run(t, audit.Options{Exact: true, Options: predictions.Options{
		File: path, Risk: "risk", Outcome: "event", Time: "date", Period: "year", Group: []string{"site", "sex"},
	}}, "")

	metrics, cells := []string{"n", "auc", "ece", "brier", "intercept", "slope"}, 0
	for line := range strings.Lines(script("audit.py", path)) {
		fields := strings.Fields(strings.ToLower(line))
		cell := "drift." + fields[0]
		if len(fields) > len(metrics)+1 {
			column := map[bool]string{true: "sex", false: "site"}[fields[1] > "d"]
			cell = "subgroup." + column + "." + fields[1] + "." + fields[0]
		}
		for i, printed := range fields[len(fields)-len(metrics):] {
			want, _ := strconv.ParseFloat(printed, 64)
			r.near(cell+"."+metrics[i], want, 0.51e-6) // half the last printed digit
		}
		cells++
	}
	if want := "subgroup.site.d.2024 subgroup.site.d.2025"; cells != 4*7 || r.flagged() != want {
		t.Errorf("compared %d cells, and flagged %q", cells, r.flagged())
	}
}
