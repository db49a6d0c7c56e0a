package stats

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Design is a stratified cluster sample: rows with the stratum and primary
// sampling unit (PSU) of each. PSUs are numbered within their stratum. A PSU
// whose rows all have zero weight still counts as one that was sampled.
type Design struct {
	Rows         Rows
	Stratum, PSU []int
}

// Len is the number of rows.
func (d Design) Len() int { return d.Rows.Len() }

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
		fit, err := fitShift(s.forSums, s.total)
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
	rows, err := d.ranked()
	if err != nil {
		return Estimate{}, err
	}
	value, err := statistic(newSample(rows, nil))
	if err != nil {
		return Estimate{}, err
	}
	strata, replicate, variance := rows.Strata, rows, 0.0
	replicate.Weight = make([]float64, len(rows.Risk))
	for dropped, stratum := range strata.of {
		scaleUp := bessel(strata.sampled[stratum])
		factor := slices.Repeat([]float64{1}, len(strata.of))
		for psu := range factor {
			if strata.of[psu] == stratum {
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
	e := wald(value, variance, student(float64(len(strata.of)-len(strata.sampled))))
	e.Lo, e.Hi = max(least, e.Lo), min(most, e.Hi)
	return e, nil
}

// maxUnits bounds the replicates, each of which is a pass over all rows.
const maxUnits = 1000

// ranked returns the rows in order of risk, with their PSUs as clusters.
func (d Design) ranked() (Rows, error) {
	rows, n := d.Rows, len(d.Rows.Risk)
	if _, err := rows.validate(); err != nil {
		return Rows{}, err
	}
	if len(d.Stratum) != n || len(d.PSU) != n {
		return Rows{}, fmt.Errorf("there are %d rows, %d strata and %d PSUs: give one of each per row", n, len(d.Stratum), len(d.PSU))
	}
	if n == 0 {
		return Rows{}, errEmpty
	}
	var names []string
	var stratumOf []int32
	numbers := map[[2]int]int32{}
	rows.Cluster = make([]int32, n)
	for i, stratum := range d.Stratum {
		label := [2]int{stratum, d.PSU[i]}
		number, seen := numbers[label]
		if !seen {
			if len(numbers) == maxUnits {
				return Rows{}, fmt.Errorf("the jackknife takes at most %d PSUs", maxUnits)
			}
			name := strconv.Itoa(stratum)
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
			number = int32(len(numbers))
			numbers[label], stratumOf = number, append(stratumOf, int32(slices.Index(names, name)))
		}
		rows.Cluster[i] = number
	}
	var err error
	rows.Strata, err = NewStrata(stratumOf, names)
	return rows.pick(rankOrder(rows.Risk)), err
}
