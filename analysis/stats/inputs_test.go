package stats

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// everyMetric gives each function of a sample as a list of numbers.
var everyMetric = map[string]func(Sample) ([]float64, error){
	"prevalence":     func(s Sample) ([]float64, error) { return numbers(Prevalence(s)) },
	"mean risk":      func(s Sample) ([]float64, error) { return numbers(MeanRisk(s)) },
	"AUC":            func(s Sample) ([]float64, error) { return numbers(AUC(s)) },
	"DeLong":         func(s Sample) ([]float64, error) { return numbers(DeLong(s)) },
	"bootstrap":      func(s Sample) ([]float64, error) { return numbers(BootstrapAUC(s, 20, 1)) },
	"Brier":          func(s Sample) ([]float64, error) { return numbers(Brier(s)) },
	"Brier interval": func(s Sample) ([]float64, error) { return numbers(BrierInterval(s)) },
	"ECE":            func(s Sample) ([]float64, error) { return numbers(ECE(s, 10)) },
	"ECE interval":   func(s Sample) ([]float64, error) { return numbers(ECEInterval(s, 10, 50, 1)) },
	"ECE difference": func(s Sample) ([]float64, error) { return numbers(ECEDifference(s, s, 10, 50, 1)) },
	"floor":          func(s Sample) ([]float64, error) { return numbers(NoiseFloor(s, 10, 50, 1)) },
	"line":           func(s Sample) ([]float64, error) { return numbers(CalibrationLine(s)) },
	"in the large":   func(s Sample) ([]float64, error) { return numbers(CalibrationInTheLarge(s)) },
	"O/E":            func(s Sample) ([]float64, error) { return numbers(ObservedOverExpected(s)) },
	"curve":          func(s Sample) ([]float64, error) { return numbers(CalibrationCurve(s, 3, 0)) },
	"noise":          func(s Sample) ([]float64, error) { return numbers(IsotonicNoise(s, 10, 30, 3, 7, 1)) },
	"shifted":        func(s Sample) ([]float64, error) { return numbers(Brier(ShiftIntercept(s, 0.5))) },
	"isotonic": func(s Sample) ([]float64, error) {
		fit, _ := FitIsotonic(s)
		return numbers(Brier(Recalibrate(s, fit)))
	},
	"prevalence interval": func(s Sample) ([]float64, error) { return numbers(PrevalenceInterval(s)) },
	"decisions":           func(s Sample) ([]float64, error) { return numbers(DecisionCurve(s, someRisks)) },
	"smooth":              ofSmooth(func(c Smooth) ([]float64, error) { return numbers(SmoothCurve(c, someRisks)) }),
	"ICI":                 ofSmooth(func(c Smooth) ([]float64, error) { return numbers(ICI(c), nil) }),
	"E90":                 ofSmooth(func(c Smooth) ([]float64, error) { return numbers(E90(c), nil) }),
	"alert rate":          ofAlerts(AlertRate),
	"net benefit":         ofAlerts(func(a Alerts) (Estimate, error) { return NetBenefit(a), nil }),
}

// forPlainRows are the metrics that refuse weights and clusters.
var forPlainRows = map[string]bool{"bootstrap": true, "noise": true, "isotonic": true}

var someRisks = []float64{0, 0.05, 0.2, 0.4}

func ofSmooth(measure func(Smooth) ([]float64, error)) func(Sample) ([]float64, error) {
	return func(s Sample) ([]float64, error) {
		curve, err := FitSmooth(s)
		if err != nil {
			return nil, err
		}
		return measure(curve)
	}
}

func ofAlerts(measure func(Alerts) (Estimate, error)) func(Sample) ([]float64, error) {
	return func(s Sample) ([]float64, error) {
		alerts, err := Alert(s, 0.2)
		if err != nil {
			return nil, err
		}
		return numbers(measure(alerts))
	}
}

func numbers[T any](result T, err error) ([]float64, error) {
	return flatten(reflect.ValueOf(result)), err
}

func flatten(v reflect.Value) (all []float64) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			all = append(all, flatten(v.Field(i))...)
		}
	case reflect.Slice:
		for i := range v.Len() {
			all = append(all, flatten(v.Index(i))...)
		}
	default:
		all = append(all, v.Convert(reflect.TypeFor[float64]()).Float())
	}
	return all
}

func (r Rows) clone() Rows {
	return Rows{
		Risk: slices.Clone(r.Risk), Event: slices.Clone(r.Event), Weight: slices.Clone(r.Weight),
		Versus: slices.Clone(r.Versus), Cluster: slices.Clone(r.Cluster), Strata: r.Strata,
	}
}

func TestEveryResultIsFiniteOrUndefined(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := anyRows(t)
		extreme := rapid.SampledFrom([]float64{0, 5e-324, 1e-310, 1e-200, 1e-17, Clip, 0.5, math.Nextafter(0.5, 1), 1 - 1e-16, 1})
		for i := range rapid.IntRange(0, len(rows.Risk)).Draw(t, "extremes") {
			rows.Risk[i] = extreme.Draw(t, "extreme")
		}
		if rows.Weight != nil {
			rows.Weight[0] = rapid.SampledFrom([]float64{0, 1e-50, 1, 1e9, 1e50}).Draw(t, "first weight")
		}
		if rapid.Bool().Draw(t, "clustered") {
			rows.Cluster = rapid.SliceOfN(rapid.Int32Range(0, 5), rows.Len(), rows.Len()).Draw(t, "cluster")
			rows.Strata = rapid.SampledFrom([]*Strata{nil, must(NewStrata([]int32{0, 1, 0, 1, 0, 1}))}).Draw(t, "strata")
		}
		given := rows.clone()
		s := Rank(rows)
		if s.needClusters() != nil {
			t.Skip("limits are then NaN")
		}
		ranked := s.rows.clone()
		for name, metric := range everyMetric {
			if forPlainRows[name] && s.needPlainRows() != nil {
				continue
			}
			values, err := metric(s)
			if err != nil && !isUndefined(err) || slices.ContainsFunc(values, func(v float64) bool { return !finite(v) }) {
				t.Errorf("%s = %v, %v", name, values, err)
			}
		}
		if !reflect.DeepEqual(rows, given) || !reflect.DeepEqual(s.rows, ranked) {
			t.Error("the rows were changed")
		}
	})
}

func TestWeightsAreRelativeAndZeroIsIgnored(t *testing.T) {
	plain, weighted := drifted.draw(seeded(1), 500), drifted.withWeights().draw(seeded(1), 500)
	equal, scaled := plain.clone(), weighted.clone()
	equal.Weight = slices.Repeat([]float64{3}, 500)
	for i := range scaled.Weight {
		scaled.Weight[i] *= 12345.6
	}
	padded := join(Rows{Risk: []float64{0.99, 0}, Event: []bool{false, true}, Weight: []float64{0, 0}}, weighted)
	for change, pair := range map[string][2]Rows{"equal": {plain, equal}, "scaled": {weighted, scaled}, "zero": {weighted, padded}} {
		for name, metric := range everyMetric {
			if forPlainRows[name] {
				continue
			}
			want, got := must(metric(Rank(pair[0]))), must(metric(Rank(pair[1])))
			for i := range want {
				near(t, name+" with "+change+" weights", got[i], want[i], 1e-9)
			}
		}
	}
}

func TestUndefinedMetricsGiveTheirReason(t *testing.T) {
	rising := []float64{0.1, 0.2, 0.3, 0.4}
	needBoth := []string{"AUC", "DeLong", "bootstrap", "Brier interval", "line", "in the large", "O/E"}
	for _, c := range []struct {
		rows      Rows
		reason    Undefined
		undefined []string
	}{
		{Rows{Risk: rising, Event: make([]bool, 4)}, errNoEvents, needBoth},
		{Rows{Risk: rising, Event: []bool{true, true, true, true}}, errAllEvents, needBoth},
		{Rows{Risk: []float64{0.2, 0.2, 0.2, 0.2}, Event: []bool{true, false, true, false}}, errConstant, []string{"DeLong", "line"}},
		{Rows{Risk: rising, Event: []bool{false, false, true, true}}, errSeparated, []string{"DeLong", "line"}},
		{Rows{Risk: rising, Event: []bool{true, true, false, false}}, errSeparated, []string{"DeLong", "line"}},
		{Rows{Risk: []float64{0.1, 0.2, 0.2, 0.4}, Event: []bool{false, true, false, true}}, errSeparated, []string{"line"}},
		{Rows{Risk: rising, Event: []bool{false, true, false, false}}, errTooFew, []string{"DeLong"}},
	} {
		for name, metric := range everyMetric {
			var want error
			if name == "smooth" || name == "ICI" || name == "E90" {
				name = "line" // a spline needs what a line does
			}
			if slices.Contains(c.undefined, name) {
				want = c.reason
			}
			if _, err := metric(Rank(c.rows)); !errors.Is(err, want) {
				t.Errorf("%s of %v: error %v, want %v", name, c.rows, err, want)
			}
		}
	}
	for name, metric := range everyMetric {
		for _, s := range []Sample{{}, Rank(Rows{Risk: []float64{0.5}, Event: []bool{true}, Weight: []float64{0}})} {
			if _, err := metric(s); !errors.Is(err, errEmpty) {
				t.Errorf("%s of no rows: error %v", name, err)
			}
		}
	}
}

func TestInvalidRowsAreRealErrors(t *testing.T) {
	risk, event := []float64{0.1, 0.2}, []bool{true, false}
	for want, rows := range map[string]Rows{
		"row 2 has risk 17":     {Risk: []float64{0.1, 17}, Event: event},
		"row 1 has risk NaN":    {Risk: []float64{math.NaN(), 0.1}, Event: event},
		"row 2 has risk -3":     {Risk: risk, Event: event, Versus: []float64{0.1, -3}},
		"row 2 has weight -1":   {Risk: risk, Event: event, Weight: []float64{1, -1}},
		"row 1 has weight +Inf": {Risk: risk, Event: event, Weight: []float64{math.Inf(1), 1}},
		"2 risks, 1 outcomes":   {Risk: risk, Event: event[:1]},
		"1 of the second model": {Risk: risk, Event: event, Versus: risk[:1]},
		"0 cluster numbers":     {Risk: risk, Event: event, Strata: must(NewStrata([]int32{0, 0}))},
		"numbered from 0":       {Risk: risk, Event: event, Cluster: []int32{0, -1}},
		"must have a stratum":   {Risk: risk, Event: event, Cluster: []int32{0, 2}, Strata: must(NewStrata([]int32{0, 0}))},
	} {
		for name, metric := range everyMetric {
			if _, err := metric(Rank(rows)); err == nil || isUndefined(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: error %v, want %q", name, err, want)
			}
		}
	}
}

func TestInvalidArgumentsAreRealErrors(t *testing.T) {
	s, weighted := Rank(drifted.draw(seeded(1), 100)), Rank(drifted.withWeights().draw(seeded(1), 100))
	errorOf := func(_ any, err error) error { return err }
	for i, err := range []error{
		errorOf(ECE(s, 0)), errorOf(ECE(s, 1<<30)), errorOf(NoiseFloor(s, 10, 0, 1)), errorOf(ECEInterval(s, 10, -1, 1)),
		errorOf(BootstrapAUC(s, 1<<30, 1)), errorOf(CalibrationCurve(s, 0, 0)), errorOf(CalibrationCurve(s, 5, -1)),
		errorOf(IsotonicNoise(s, 0, 10, 10, 10, 1)), errorOf(RepeatSplits(s, 0, 10, 10, 1)),
		errorOf(RepeatSplits(weighted, 10, 10, 10, 1)),
		errorOf(DrawSplit(NewGenerator(1), s.rows, -1)), errorOf(Brier(ShiftIntercept(s, math.NaN()))),
		errorOf(Alert(s, 0)), errorOf(Alert(s, 20)), errorOf(Alert(s, math.NaN())), errorOf(RiskGrid(s, 0)),
		errorOf(DecisionCurve(s, []float64{0.2, 0.1})), errorOf(Distribution(s, nil)), errorOf(SmoothCurve(must(FitSmooth(s)), []float64{0, 2})),
		errorOf(BootstrapAUC(weighted, 10, 1)), errorOf(FitIsotonic(weighted)), errorOf(IsotonicNoise(weighted, 10, 10, 10, 10, 1)),
		errorOf(AUCDifference(s)), errorOf(BrierDifference(s)), errorOf(BootstrapAUC(Rank(repeated(s.rows, 2)), 10, 1)),
	} {
		if err == nil || isUndefined(err) {
			t.Errorf("case %d: error %v", i, err)
		}
	}
}

func TestRisksOnEdges(t *testing.T) {
	for k, p := range []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1} {
		if got := binOf(p, 10); got != min(k, 9) {
			t.Errorf("%g is in bin %d", p, got)
		}
	}
	// From numpy.floor(100 * p): these products round to just under an integer.
	for p, want := range map[float64]int{0.29: 28, 0.57: 56, 0.58: 57} {
		if got := binOf(p, 100); got != want {
			t.Errorf("%g is in bin %d of 100, want %d", p, got, want)
		}
	}
	near(t, "ECE across an edge", must(ECE(Rank(Rows{Risk: []float64{0.09, 0.1}, Event: []bool{false, true}}), 10)), (0.09+0.9)/2, 1e-15)
	near(t, "Brier of certain events", must(Brier(Rank(Rows{Risk: []float64{1, 1}, Event: []bool{true, true}}))), 0, 0)

	event := []bool{false, true, false, true, true}
	exact := must(CalibrationLine(Rank(Rows{Risk: []float64{0, 0.3, 0.5, 0.6, 1}, Event: event})))
	clipped := must(CalibrationLine(Rank(Rows{Risk: []float64{Clip, 0.3, 0.5, 0.6, 1 - Clip}, Event: event})))
	if exact != clipped {
		t.Errorf("risks of 0 and 1 give %v, and clipped ones %v", exact, clipped)
	}
}

func TestFitsConvergeWhenCertainRisksMeetHeavyWeights(t *testing.T) {
	checkFits(t, Rank(Rows{
		Risk:   []float64{0.999, 0.7, 0.2, 0.125, 0, 0.25, 0.2, 0.7, 1},
		Event:  []bool{false, true, false, false, false, false, false, false, true},
		Weight: []float64{4.75, 0.875, 1, 2, 1, 0.25, 1, 35, 0.59375},
	}))
}
