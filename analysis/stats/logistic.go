package stats

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Model is a logistic regression on standardised predictors.
type Model struct {
	Intercept float64
	Coef      []float64 // log odds per standard deviation of each predictor
	Mean, SD  []float64 // of each predictor in the development rows
}

// FitLogistic fits a ridge logistic regression. Each column is standardised by
// its mean and population standard deviation. The fit maximises
//
//	log-likelihood − ½ · penalty · Σ Coef²,
//
// so the intercept is not penalised.
func FitLogistic(columns [][]float64, event []bool, penalty float64) (Model, error) {
	if err := checkPredictors(columns, event, penalty); err != nil {
		return Model{}, err
	}
	model := Model{Mean: make([]float64, len(columns)), SD: make([]float64, len(columns))}
	fit := newRegression([][]float64{slices.Repeat([]float64{1}, len(event))}, event, nil, penalty)
	for j, column := range columns {
		model.Mean[j], model.SD[j] = stat.PopMeanStdDev(column, nil)
		standardised := make([]float64, len(column))
		for i, x := range column {
			standardised[i] = (x - model.Mean[j]) / model.SD[j]
		}
		fit.columns = append(fit.columns, standardised)
	}

	coef := make([]float64, len(fit.columns))
	coef[0] = logit(float64(countEvents(event)) / float64(len(event)))
	if !fit.maximise(coef, 1e-6) {
		return Model{}, Undefined("the predictors separate the outcomes perfectly, or repeat one another")
	}
	model.Intercept, model.Coef = coef[0], coef[1:]
	return model, nil
}

// Predict gives each row's risk: expit(Intercept + Σ Coef · (x − Mean) / SD).
// It returns nil unless there is one column per predictor, all of one length.
func (m Model) Predict(columns [][]float64) []float64 {
	if len(columns) == 0 || len(columns) != len(m.Coef) || !floats.EqualLengths(columns...) {
		return nil
	}
	risk := make([]float64, len(columns[0]))
	for i := range risk {
		logOdds := m.Intercept
		for j, column := range columns {
			logOdds += m.Coef[j] * (column[i] - m.Mean[j]) / m.SD[j]
		}
		risk[i] = expit(logOdds)
	}
	return risk
}

func checkPredictors(columns [][]float64, event []bool, penalty float64) error {
	if !finite(penalty) || penalty < 0 {
		return fmt.Errorf("the penalty must be 0 or more, not %g", penalty)
	}
	for j, column := range columns {
		if len(column) != len(event) {
			return fmt.Errorf("predictor %d has %d values for %d outcomes: give one per row", j+1, len(column), len(event))
		}
		for i, x := range column {
			if !finite(x) {
				return fmt.Errorf("predictor %d is %g in row %d: leave out rows with missing values", j+1, x, i+1)
			}
		}
	}
	if err := total(Rows{Risk: make([]float64, len(event)), Event: event}).needBothOutcomes(); err != nil {
		return err
	}
	for j, column := range columns {
		if floats.Min(column) == floats.Max(column) {
			return Undefined(fmt.Sprintf("predictor %d is the same for everyone", j+1))
		}
	}
	return nil
}
