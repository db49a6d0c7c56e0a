package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Design is a stratified cluster sample, ranked by risk.
type Design struct {
	rows Rows  // with their primary sampling units (PSUs) as clusters
	err  error // what was wrong with them; every jackknife returns it
}

// NewDesign takes the stratum and PSU of each row. PSUs are numbered within their
// stratum. One whose rows all have zero weight still counts as one that was sampled.
func NewDesign(rows Rows, stratum, psu []int) Design {
	if _, err := rows.validate(); err != nil {
		return Design{err: err}
	}
	if len(stratum) != rows.Len() || len(psu) != rows.Len() {
		return Design{err: fmt.Errorf("there are %d rows, %d strata and %d PSUs: give one of each per row", rows.Len(), len(stratum), len(psu))}
	}
	var stratumOf []int32
	numbers := map[[2]int]int32{}
	rows.Cluster = make([]int32, rows.Len())
	for i := range rows.Cluster {
		label := [2]int{stratum[i], psu[i]}
		number, seen := numbers[label]
		if !seen {
			if len(numbers) == maxUnits {
				return Design{err: fmt.Errorf("the jackknife takes at most %d PSUs", maxUnits)}
			}
			number = int32(len(numbers))
			numbers[label], stratumOf = number, append(stratumOf, int32(stratum[i]))
		}
		rows.Cluster[i] = number
	}
	var err error
	rows.Strata, err = NewStrata(stratumOf)
	return Design{rows.pick(rankOrder(rows.Risk)), err}
}

// maxUnits bounds the replicates, each of which is a pass over all rows.
const maxUnits = 1000

// Len is the number of rows.
func (d Design) Len() int { return d.rows.Len() }

// JackknifePrevalence is the weighted prevalence, Σ w·y / Σ w, with its
// delete-one-PSU jackknife standard error and t interval.
func JackknifePrevalence(d Design) (Estimate, error) { return jackknife(d, Prevalence, 0, 1) }

// JackknifeAUC is the weighted AUC with its delete-one-PSU jackknife standard
// error and t interval.
func JackknifeAUC(d Design) (Estimate, error) { return jackknife(d, AUC, 0, 1) }

// JackknifeECE is the weighted ECE with its delete-one-PSU jackknife standard
// error and t interval.
func JackknifeECE(d Design, bins int) (Estimate, error) {
	return jackknife(d, func(s Sample) (float64, error) { return ECE(s, bins) }, 0, 1)
}

// JackknifeShift is the weighted calibration-in-the-large, refitted on every
// replicate for its delete-one-PSU jackknife standard error and t interval.
func JackknifeShift(d Design) (Estimate, error) {
	return jackknife(d, func(s Sample) (float64, error) {
		if err := s.needBothOutcomes(); err != nil {
			return 0, err
		}
		fit, err := fitShift(s.forSums(), s.total)
		return fit.shift, err
	}, math.Inf(-1), math.Inf(1))
}

// jackknife applies the stratified jackknife (JKn) to a statistic θ from least
// to most. A replicate drops one of a stratum's m PSUs, and scales up the
// weights of the rest by m/(m − 1). Then
//
//	variance = Σ over replicates of (m − 1)/m · (θ replicate − θ)².
//
// The limits use Student's t on PSUs − strata degrees of freedom, and stay in
// θ's range.
func jackknife(d Design, statistic func(Sample) (float64, error), least, most float64) (Estimate, error) {
	rows, strata := d.rows, d.rows.Strata
	value, err := statistic(newSample(rows, nil))
	if err := cmp.Or(d.err, err); err != nil {
		return Estimate{}, err
	}
	replicate, factor, variance := rows, make([]float64, len(strata.of)), 0.0
	replicate.Weight = make([]float64, rows.Len())
	for dropped, stratum := range strata.of {
		scaleUp := bessel(strata.sampled[stratum])
		for psu := range factor {
			if factor[psu] = 1; strata.of[psu] == stratum {
				factor[psu] = indicator(psu != dropped) * scaleUp
			}
		}
		for i, psu := range rows.Cluster {
			replicate.Weight[i] = factor[psu] * weightAt(rows.Weight, i)
		}
		theta, err := statistic(newSample(replicate, nil))
		if err != nil {
			return Estimate{}, Undefined("the estimate rests on a single sampling unit")
		}
		variance += square(theta-value) / scaleUp
	}
	e := wald(value, variance, student(float64(len(strata.of)-len(slices.Compact(slices.Sorted(slices.Values(strata.of)))))))
	e.Lo, e.Hi = max(least, e.Lo), min(most, e.Hi)
	return e, nil
}
