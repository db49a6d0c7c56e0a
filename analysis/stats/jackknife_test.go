package stats

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type survey struct {
	Rows         Rows
	Stratum, PSU []int
}

func (s survey) design() Design { return NewDesign(s.Rows, s.Stratum, s.PSU) }

// plainJackknife reweights every row for every replicate.
func plainJackknife(d survey, units map[int]int, statistic func(Rows) float64) (value, se float64) {
	value = statistic(d.Rows)
	variance := 0.0
	for stratum, count := range units {
		m := float64(count)
		for dropped := range count {
			replicate := Rows{Risk: d.Rows.Risk, Event: d.Rows.Event}
			for i := range d.Rows.Risk {
				w := weightAt(d.Rows.Weight, i)
				if d.Stratum[i] == stratum {
					w *= indicator(d.PSU[i] != dropped) * m / (m - 1)
				}
				replicate.Weight = append(replicate.Weight, w)
			}
			variance += (m - 1) / m * square(statistic(replicate)-value)
		}
	}
	return value, math.Sqrt(variance)
}

func TestJackknifeMatchesReweightedReplicates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Seven PSUs in three strata leave 4 degrees of freedom.
		const student = 2.7764451052
		strata, psus := []int{7, 7, 3, 3, 3, 90, 90}, []int{0, 1, 0, 1, 2, 0, 1}
		d := survey{Rows: anyRows(t)}
		if len(d.Rows.Risk) < len(strata) {
			t.Skip("too few rows to fill the PSUs")
		}
		for i := range d.Rows.Risk {
			d.Stratum, d.PSU = append(d.Stratum, strata[i%7]), append(d.PSU, psus[i%7])
		}
		check := func(name string, statistic func(Rows) float64, jackknife func(Design) (Estimate, error)) {
			value, se := plainJackknife(d, map[int]int{7: 2, 3: 3, 90: 2}, statistic)
			got, err := jackknife(d.design())
			if math.IsNaN(se) && isUndefined(err) {
				return
			}
			near(t, name, must(got, err).Value, value, 1e-12)
			near(t, name+" SE", got.SE, se, 1e-12)
			near(t, name+" lower limit", got.Lo, max(0, value-student*se), 1e-9)
			near(t, name+" upper limit", got.Hi, min(1, value+student*se), 1e-9)
		}
		check("prevalence", func(r Rows) float64 { return plainMean(r, func(_, y float64) float64 { return y }) }, JackknifePrevalence)
		check("AUC", plainAUC, JackknifeAUC)
		check("ECE", func(r Rows) float64 { return plainECE(r, 10) }, func(d Design) (Estimate, error) { return JackknifeECE(d, 10) })
	})
}

func TestJackknifeShiftMatchesRefittedReplicates(t *testing.T) {
	const student = 2.7764451052 // four strata of two PSUs
	d := survey{Rows: drifted.draw(seeded(2), 800)}
	d.Rows.Weight = nil
	for i := range d.Rows.Risk {
		d.Stratum, d.PSU, d.Rows.Weight = append(d.Stratum, i%4), append(d.PSU, i/4%2), append(d.Rows.Weight, float64(i%5))
	}
	value, se := plainJackknife(d, map[int]int{0: 2, 1: 2, 2: 2, 3: 2}, func(r Rows) float64 {
		return must(CalibrationInTheLarge(Rank(r))).Value
	})
	got := must(JackknifeShift(d.design()))
	near(t, "shift", got.Value, value, 1e-9)
	near(t, "SE", got.SE, se, 1e-9)
	near(t, "lower limit", got.Lo, value-student*se, 1e-8)

	clear(d.Rows.Event)
	if _, err := JackknifeShift(d.design()); !isUndefined(err) {
		t.Errorf("with no events: %v", err)
	}
}

func TestJackknifeRefusesABadDesign(t *testing.T) {
	rows := drifted.draw(seeded(1), 4)
	for want, d := range map[string]survey{
		"stratum 148 has only one PSU": {rows, []int{1, 1, 148, 148}, []int{1, 2, 1, 1}},
		"4 rows, 4 strata and 2 PSUs":  {rows, []int{1, 1, 2, 2}, []int{1, 2}},
	} {
		if _, err := JackknifePrevalence(d.design()); err == nil || isUndefined(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
