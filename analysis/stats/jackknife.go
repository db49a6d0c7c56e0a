package stats

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Design is a stratified cluster sample: rows with the stratum and primary
// sampling unit (PSU) of each. PSUs are numbered within their stratum. A PSU
// whose rows all have zero weight still counts as one that was sampled.
type Design struct {
	Rows         Rows
	Stratum, PSU []int
}

// JackknifePrevalence is the weighted prevalence, Σ w·y / Σ w, with its
// delete-one-PSU jackknife standard error and t interval.
func JackknifePrevalence(d Design) (Estimate, error) {
	survey, err := newSurvey(d)
	if err != nil {
		return Estimate{}, err
	}
	events, weight := survey.weightByUnit()
	return survey.jackknife(0, 1, func(factor []float64) float64 {
		return floats.Dot(factor, events) / floats.Dot(factor, weight)
	})
}

// JackknifeECE is the weighted ECE with its delete-one-PSU jackknife standard
// error and t interval.
func JackknifeECE(d Design, bins int) (Estimate, error) {
	survey, err := newSurvey(d)
	if err := cmp.Or(checkBins(bins), err); err != nil {
		return Estimate{}, err
	}
	_, weight := survey.weightByUnit()
	gaps := survey.table(bins) // Σ w(y − p) by bin and PSU
	for i, p := range d.Rows.Risk {
		gaps[binOf(p, bins)][survey.unitOf[i]] += weightAt(d.Rows.Weight, i) * (indicator(d.Rows.Event[i]) - p)
	}
	return survey.jackknife(0, 1, func(factor []float64) float64 {
		sum := 0.0
		for _, gap := range gaps {
			sum += math.Abs(floats.Dot(factor, gap))
		}
		return sum / floats.Dot(factor, weight)
	})
}

// JackknifeAUC is the weighted AUC with its delete-one-PSU jackknife standard
// error and t interval.
func JackknifeAUC(d Design) (Estimate, error) {
	survey, err := newSurvey(d)
	if err != nil {
		return Estimate{}, err
	}
	events, weight := survey.weightByUnit()
	others := floats.SubTo(weight, weight, events)
	if floats.Sum(events) == 0 {
		return Estimate{}, errNoEvents
	}
	if floats.Sum(others) == 0 {
		return Estimate{}, errAllEvents
	}
	concordant := survey.pairsByUnit()
	return survey.jackknife(0, 1, func(factor []float64) float64 {
		sum := 0.0
		for unit, pairs := range concordant {
			sum += factor[unit] * floats.Dot(factor, pairs)
		}
		return sum / (floats.Dot(factor, events) * floats.Dot(factor, others))
	})
}

// JackknifeShift is the weighted calibration-in-the-large, refitted on every
// replicate for its delete-one-PSU jackknife standard error and t interval.
func JackknifeShift(d Design) (Estimate, error) {
	survey, err := newSurvey(d)
	if err != nil {
		return Estimate{}, err
	}
	if _, err := CalibrationInTheLarge(Rank(d.Rows)); err != nil {
		return Estimate{}, err
	}
	replicate := Rows{Risk: d.Rows.Risk, Event: d.Rows.Event, Weight: make([]float64, len(d.Rows.Risk))}
	return survey.jackknife(math.Inf(-1), math.Inf(1), func(factor []float64) float64 {
		for i, unit := range survey.unitOf {
			replicate.Weight[i] = factor[unit] * weightAt(d.Rows.Weight, i)
		}
		if sum := total(replicate); sum.observed > 0 && sum.observed < sum.weight {
			if shift, _, converged := fitShift(replicate, sum); converged {
				return shift
			}
		}
		return math.NaN()
	})
}

// jackknife applies the stratified jackknife (JKn) to a statistic θ from least
// to most, given as a function of a factor on each PSU's weights. A replicate
// drops one of a stratum's m PSUs, and scales up the rest by m/(m − 1). Then
//
//	variance = Σ over replicates of (m − 1)/m · (θ replicate − θ)².
//
// The limits use Student's t on PSUs − strata degrees of freedom, and stay in
// θ's range.
func (s survey) jackknife(least, most float64, statistic func(factor []float64) float64) (Estimate, error) {
	factor := slices.Repeat([]float64{1}, s.units)
	value, variance := statistic(factor), 0.0
	if math.IsNaN(value) {
		return Estimate{}, Undefined("every weight is zero")
	}
	for _, stratum := range s.strata {
		for _, dropped := range stratum {
			for _, unit := range stratum {
				factor[unit] = indicator(unit != dropped) * bessel(len(stratum))
			}
			variance += square(statistic(factor)-value) / bessel(len(stratum))
		}
		for _, unit := range stratum {
			factor[unit] = 1
		}
	}
	if math.IsNaN(variance) {
		return Estimate{}, Undefined("the estimate rests on a single sampling unit")
	}
	se := math.Sqrt(variance)
	t := distuv.StudentsT{Sigma: 1, Nu: float64(s.units - len(s.strata))}.Quantile(0.975)
	return Estimate{Value: value, SE: se, Lo: max(least, value-t*se), Hi: min(most, value+t*se)}, nil
}

// survey is a design whose PSUs are numbered from 0 across all strata.
type survey struct {
	rows   Rows
	units  int
	unitOf []int   // by row
	strata [][]int // the units of each, in order of the strata's labels
}

// maxUnits bounds the AUC's table of pairs of PSUs.
const maxUnits = 1000

func newSurvey(d Design) (survey, error) {
	n := len(d.Rows.Risk)
	if err := d.Rows.validate(); err != nil {
		return survey{}, err
	}
	if len(d.Stratum) != n || len(d.PSU) != n {
		return survey{}, fmt.Errorf("there are %d rows, %d strata and %d PSUs: give one of each per row", n, len(d.Stratum), len(d.PSU))
	}
	if n == 0 {
		return survey{}, errEmpty
	}
	s := survey{rows: d.Rows, unitOf: make([]int, n)}
	numbers, strata := map[[2]int]int{}, map[int][]int{}
	for i, stratum := range d.Stratum {
		label := [2]int{stratum, d.PSU[i]}
		unit, seen := numbers[label]
		if !seen {
			unit = len(numbers)
			numbers[label], strata[stratum] = unit, append(strata[stratum], unit)
		}
		s.unitOf[i] = unit
	}
	s.units = len(numbers)
	for _, stratum := range slices.Sorted(maps.Keys(strata)) {
		if len(strata[stratum]) == 1 {
			return survey{}, fmt.Errorf("stratum %d has only one PSU, so its variance cannot be estimated: merge it with a similar stratum", stratum)
		}
		s.strata = append(s.strata, strata[stratum])
	}
	return s, checkCount("PSUs", s.units, maxUnits)
}

// table returns zeros in the given number of rows, with a column for each PSU.
func (s survey) table(rows int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*s.units), s.units))
}

// weightByUnit returns each PSU's Σ w·y and Σ w.
func (s survey) weightByUnit() (events, weight []float64) {
	events, weight = make([]float64, s.units), make([]float64, s.units)
	for i, unit := range s.unitOf {
		w := weightAt(s.rows.Weight, i)
		events[unit] += w * indicator(s.rows.Event[i])
		weight[unit] += w
	}
	return events, weight
}

// pairsByUnit returns the weight of concordant pairs, by the PSU of the event
// and then that of the non-event.
func (s survey) pairsByUnit() [][]float64 {
	order := rankOrder(s.rows.Risk)
	rows, unitOf := s.rows.pick(order), gather(s.unitOf, order)
	pairs, passed := s.table(s.units), make([]float64, s.units)
	// Tied non-events are passed by halves, one before their events and one after.
	passHalf := func(from, to int) {
		for i := from; i < to; i++ {
			passed[unitOf[i]] += weightAt(rows.Weight, i) * indicator(!rows.Event[i]) / 2
		}
	}
	for from, to := range ties(rows.Risk) {
		passHalf(from, to)
		for i := from; i < to; i++ {
			if rows.Event[i] {
				floats.AddScaled(pairs[unitOf[i]], weightAt(rows.Weight, i), passed)
			}
		}
		passHalf(from, to)
	}
	return pairs
}
