package stats

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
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
	fit := ridgeFit{event: event, penalty: penalty, design: [][]float64{make([]float64, len(event))}}
	floats.AddConst(1, fit.design[0])
	for j, column := range columns {
		model.Mean[j], model.SD[j] = stat.PopMeanStdDev(column, nil)
		standardised := make([]float64, len(column))
		for i, x := range column {
			standardised[i] = (x - model.Mean[j]) / model.SD[j]
		}
		fit.design = append(fit.design, standardised)
	}

	coef := make([]float64, len(fit.design))
	coef[0] = logit(float64(countEvents(event)) / float64(len(event)))
	if !maximise(fit, coef, 1e-6) {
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
	if err := bothOutcomes(len(event), countEvents(event)); err != nil {
		return err
	}
	for j, column := range columns {
		if floats.Min(column) == floats.Max(column) {
			return Undefined(fmt.Sprintf("predictor %d is the same for everyone", j+1))
		}
	}
	return nil
}

// ridgeFit is the penalised likelihood. The design's first column is all ones.
type ridgeFit struct {
	design  [][]float64
	event   []bool
	penalty float64
}

func (f ridgeFit) logOdds(coef []float64) []float64 {
	logOdds := make([]float64, len(f.event))
	for j, column := range f.design {
		floats.AddScaled(logOdds, coef[j], column)
	}
	return logOdds
}

func (f ridgeFit) logLikelihood(coef []float64) float64 {
	sum := -f.penalty * floats.Dot(coef[1:], coef[1:]) / 2
	for i, logOdds := range f.logOdds(coef) {
		sum += logChance(f.event[i], logOdds)
	}
	return sum
}

func (f ridgeFit) newtonStep(coef, step []float64) bool {
	residual, variance := f.logOdds(coef), make([]float64, len(f.event))
	for i, logOdds := range residual {
		q := expit(logOdds)
		residual[i], variance[i] = indicator(f.event[i])-q, q*(1-q)
	}
	score, information := mat.NewVecDense(len(coef), nil), mat.NewSymDense(len(coef), nil)
	weighted := make([]float64, len(f.event))
	for j, column := range f.design {
		penalty := f.penalty * indicator(j > 0)
		score.SetVec(j, floats.Dot(column, residual)-penalty*coef[j])
		floats.MulTo(weighted, column, variance)
		for k := range j {
			information.SetSym(k, j, floats.Dot(weighted, f.design[k]))
		}
		information.SetSym(j, j, floats.Dot(weighted, column)+penalty)
	}
	var factors mat.Cholesky
	return factors.Factorize(information) && factors.Cond() < 1e13 &&
		factors.SolveVecTo(mat.NewVecDense(len(step), step), score) == nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
