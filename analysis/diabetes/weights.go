package diabetes

import (
	"github.com/driftpress/driftpress/analysis/diabetes/nhanes"
	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

var weighted = trace.Level{Key: "weighted", Label: "survey-weighted"}

const jackknife = "from a jackknife: drop each of a stratum's m sampling units (SDMVPSU within SDMVSTRA) in turn, " +
	"and multiply the weights of its others by m/(m − 1). The variance is the sum, over all units, of (m − 1)/m times " +
	"the squared change from the whole sample's estimate"

// inPopulation returns a metric as it is under the survey weights, with its
// standard error and limits.
func inPopulation(metric trace.Metric, name string) trace.Metric {
	metric.Definition += " In every count and sum, a person counts as many times as their survey weight."
	metric.Fields = evaluate.LimitsOf("weighted "+name,
		"the estimate ± its standard error times Student's t, with as many degrees of freedom as sampling units less strata. "+
			"The standard error is "+jackknife)
	metric.Fields = append(metric.Fields, trace.Metric{Name: "se", Label: "jackknife standard error",
		Phrase:     "jackknife standard error of " + name,
		Definition: "The standard error of weighted " + name + ", " + jackknife + "."})
	return metric
}

// weighCycles evaluates the model for the population that each cycle stands
// for, with errors that respect the survey's strata and clusters.
func (s *study) weighCycles() {
	trace.Each(s.cycles, func(_ int, c *cycle) {
		scope := s.root.At(weighted).At(c.Level)
		c.design = trace.Derive2(scope.Step("design", "Predictions with their survey design").Phrase("weighted by "+c.weightColumn),
			withDesign, c.predictions, c.eligible)
		trace.Try1(scope.Of(inPopulation(evaluate.Prevalence, "prevalence")), stats.JackknifePrevalence, c.design)
		trace.Try1(scope.Of(inPopulation(evaluate.AUC, "AUC")), stats.JackknifeAUC, c.design)
		trace.Try2(scope.Of(inPopulation(evaluate.ECE, "ECE")), stats.JackknifeECE, c.design, s.Bins)
	})
}

// weighLevel asks whether the model predicts too few events in the population
// too, or only among those whom the survey chose to examine.
func (s *study) weighLevel() {
	trace.Each(s.cycles, func(_ int, c *cycle) {
		scope := s.root.At(weighted).At(c.Level)
		trace.Try1(scope.Of(inPopulation(evaluate.Shift, "calibration-in-the-large")), stats.JackknifeShift, c.design)
	})
}

// withDesign gives each prediction its participant's survey weight, stratum and
// primary sampling unit.
func withDesign(predictions stats.Rows, people nhanes.Survey) stats.Design {
	predictions.Weight = surveyWeights(people)
	stratum, psu := make([]int, len(people)), make([]int, len(people))
	for i, p := range people {
		stratum[i], psu[i] = p.Stratum, p.PSU
	}
	return stats.NewDesign(predictions, stratum, psu)
}

func surveyWeights(people nhanes.Survey) []float64 {
	return column(people, func(p *nhanes.Participant) float64 { return p.Weight })
}
