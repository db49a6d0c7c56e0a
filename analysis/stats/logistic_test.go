package stats

import (
	"math"
	"testing"
)

// predictors are correlated, and far from standardised.
func predictors(n, count int) (columns [][]float64, event []bool) {
	random := seeded(3)
	columns = make([][]float64, count)
	for range n {
		shared, logOdds := random.NormFloat64(), -2.5
		for j := range columns {
			x := shared + random.NormFloat64()
			columns[j] = append(columns[j], 50+float64(j+1)*x)
			logOdds += 0.6 * x / float64(j+1)
		}
		event = append(event, random.Float64() < expit(logOdds))
	}
	return columns, event
}

func TestFitLogisticSolvesThePenalisedScoreEquations(t *testing.T) {
	columns, event := predictors(500, 3)
	for _, penalty := range []float64{0, 1, 100} {
		model := must(FitLogistic(columns, event, penalty))
		risk := model.Predict(columns)
		rows := Rows{Risk: risk, Event: event}
		near(t, "intercept's score", plainMean(rows, func(p, y float64) float64 { return y - p }), 0, 1e-12)
		for j, column := range columns {
			var score, sum, squares float64
			for i, x := range column {
				z := (x - model.Mean[j]) / model.SD[j]
				score, sum, squares = score+z*(indicator(event[i])-risk[i]), sum+z, squares+z*z
			}
			near(t, "score", score, penalty*model.Coef[j], 1e-9)
			near(t, "standardised mean", sum/500, 0, 1e-12)
			near(t, "population variance", squares/500, 1, 1e-12)
		}
	}
}

func TestFitLogisticOnAwkwardData(t *testing.T) {
	x, separated, mixed := []float64{1, 2, 3, 4}, []bool{false, false, true, true}, []bool{false, true, false, true}
	for _, c := range []struct {
		name      string
		columns   [][]float64
		event     []bool
		penalty   float64
		undefined bool
	}{
		{"separation", [][]float64{x}, separated, 0, true},
		{"separation but for a tie", [][]float64{{1, 2, 2, 4}}, separated, 0, true},
		{"repeated predictor", [][]float64{x, x}, mixed, 0, true},
		{"constant predictor", [][]float64{{2, 2, 2, 2}}, mixed, 1, true},
		{"one outcome", [][]float64{x}, make([]bool, 4), 1, true},
		{"no rows", [][]float64{nil}, nil, 1, true},
		{"missing value", [][]float64{{1, 2, math.NaN(), 4}}, mixed, 1, false},
		{"short column", [][]float64{x[:3]}, mixed, 1, false},
		{"negative penalty", [][]float64{x}, mixed, -1, false},
	} {
		if model, err := FitLogistic(c.columns, c.event, c.penalty); err == nil || isUndefined(err) != c.undefined {
			t.Errorf("%s: got %v and error %v, want an error with undefined = %t", c.name, model, err, c.undefined)
		}
	}
	model := must(FitLogistic([][]float64{x}, separated, 1))
	if model.Coef[0] <= 0 {
		t.Errorf("a penalty should give separated outcomes a positive coefficient, got %v", model)
	}
	if risk := model.Predict([][]float64{x, x}); risk != nil {
		t.Errorf("two columns for one predictor gave %v", risk)
	}
}
