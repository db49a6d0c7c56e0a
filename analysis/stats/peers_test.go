package stats

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// TestMeasuresAgreeWithR holds the measures to rms, pROC, sandwich and survey,
// on public data that R supplies. testdata/peers.R made the reference values.
// go test -v prints the largest difference of each kind.
func TestMeasuresAgreeWithR(t *testing.T) {
	if _, err := exec.LookPath("Rscript"); err != nil || testing.Short() {
		t.Skip("needs Rscript, with the packages survival and survey")
	}
	t.Parallel()
	folder := t.TempDir()
	if out, err := exec.Command("Rscript", "testdata/peers.R", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	measured, largest := map[string]map[string]float64{}, map[string]float64{}
	for _, reference := range readCSV("testdata/peers.csv")[1:] {
		name, peer, measure, want := reference[0], reference[1], reference[2], must(strconv.ParseFloat(reference[3], 64))
		if measured[name] == nil {
			measured[name] = measureAll(readCase(filepath.Join(folder, name+".csv")))
		}
		got, ok := measured[name][measure]
		if !ok {
			t.Fatalf("%s is not measured", measure)
		}
		kind, tolerance, unit := toleranceFor(name, measure, want)
		near(t, name+": "+measure+" against "+peer, got, want, tolerance*unit)
		largest[kind] = max(largest[kind], math.Abs(got-want)/unit)
	}
	if cases := must(os.ReadDir(folder)); len(measured) != len(cases) {
		t.Errorf("peers.csv has %d of the %d cases", len(measured), len(cases))
	}
	for kind, difference := range largest {
		t.Logf("%s: %.2g", kind, difference)
	}
}

// toleranceFor says how closely a measure must agree, in a unit that is 1 or the
// reference value itself. docs/methods.md gives the reasons.
func toleranceFor(name, measure string, want float64) (kind string, tolerance, unit float64) {
	switch {
	case measure == "e90" && name == "nafld":
		return "E90 of condensed rows, relative", narrowBand - 1, want
	case measure == "ici.lowess":
		return "ICI against lowess", 0.01, 1
	case measure == "e90.lowess":
		return "E90 against lowess", 0.03, 1
	case strings.HasSuffix(measure, ".jackknife"):
		return "AUC errors against the jackknife, relative", 0.05, want
	case measure == "intercept.se", measure == "slope.se", measure == "citl.se":
		return "errors of fits, relative", finalStep, want
	case strings.HasPrefix(measure, "smooth.") && (strings.HasSuffix(measure, ".lo") || strings.HasSuffix(measure, ".hi")):
		return "the smooth curve's band", finalStep, 1
	}
	return "closed forms and fits", 1e-8, 1
}

func readCSV(path string) [][]string {
	return must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(path))))).ReadAll())
}

// readCase returns the domain of a file that peers.R wrote.
func readCase(path string) Sample {
	records, column := readCSV(path), map[string][]float64{}
	for _, record := range records[1:] {
		for j, name := range records[0] {
			column[name] = append(column[name], must(strconv.ParseFloat(record[j], 64)))
		}
	}
	rows := Rows{Risk: column["risk"], Versus: column["versus"], Weight: column["weight"]}
	for _, y := range column["y"] {
		rows.Event = append(rows.Event, y == 1)
	}
	var stratumOf []int32
	for i, number := range column["cluster"] {
		rows.Cluster = append(rows.Cluster, int32(number))
		if strata := column["stratum"]; strata != nil {
			stratumOf = append(stratumOf, make([]int32, max(0, int(number)+1-len(stratumOf)))...)
			stratumOf[int(number)] = int32(strata[i])
		}
	}
	if stratumOf != nil {
		rows.Strata = must(NewStrata(stratumOf))
	}
	return Rank(rows.filter(func(i int) bool { return column["domain"][i] == 1 }))
}

func measureAll(s Sample) map[string]float64 {
	// onLogitScale recovers a standard error from limits formed on that scale.
	onLogitScale := func(value float64, limits Interval) Estimate {
		return Estimate{Value: value, SE: (logit(limits.Hi) - logit(value)) / s.critical() * value * (1 - value)}
	}
	line, alerts, smooth := must(CalibrationLine(s)), must(Alert(s, s.rows.Risk[s.Len()*2/3])), must(FitSmooth(s))
	prevalence := must(PrevalenceInterval(s))
	estimates := map[string]Estimate{
		"prevalence": {Value: must(Prevalence(s)), Lo: prevalence.Lo, Hi: prevalence.Hi},
		"expected":   {Value: ExpectedEvents(s)},
		"auc":        onLogitScale(must(AUC(s)), must(DeLong(s))),
		"brier":      onLogitScale(must(Brier(s)), must(BrierInterval(s))),
		"oe":         must(ObservedOverExpected(s)), "citl": must(CalibrationInTheLarge(s)),
		"intercept": line.Intercept, "slope": line.Slope,
		"ici": {Value: ICI(smooth)}, "e90": {Value: E90(smooth)},
		"alert-rate": must(AlertRate(alerts)), "net-benefit": NetBenefit(alerts),
		"sensitivity": must(Sensitivity(alerts)), "specificity": must(Specificity(alerts)),
		"ppv": must(PPV(alerts)), "npv": must(NPV(alerts)),
		"versus.auc": must(AUCDifference(s)), "versus.brier": must(BrierDifference(s)),
	}
	for _, point := range must(SmoothCurve(smooth, []float64{0.05, 0.2, 0.4})) {
		estimates[fmt.Sprint("smooth.", point.Predicted)] = Estimate{Value: point.Observed, Lo: point.Lo, Hi: point.Hi}
	}
	values := map[string]float64{}
	for name, e := range estimates {
		values[name], values[name+".se"], values[name+".lo"], values[name+".hi"] = e.Value, e.SE, e.Lo, e.Hi
		values[name+".lowess"], values[name+".jackknife"] = e.Value, e.SE
	}
	return values
}
