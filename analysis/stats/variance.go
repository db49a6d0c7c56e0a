package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Every standard error comes from here. To first order, the error of an
// estimate is a sum with a term for each row: the row's weight times its
// influence. A measure states its influence; how the sum varies depends only
// on how the rows were sampled. For independent rows it is Σ term².

// variance is that of Σ w·influence(p, y), for an influence that is smooth in p.
func (s Sample) variance(influence func(p, y float64) float64) float64 {
	if rows := s.forErrors(); s.design == nil {
		terms := make([]float64, rows.Len())
		for i, p := range rows.Risk {
			terms[i] = weightAt(rows.Weight, i) * influence(p, indicator(rows.Event[i]))
		}
		return floats.Dot(terms, terms)
	}
	return s.covariance(1, func(b batch, totals [][]float64) { b.add(totals[0], influence) })[0][0]
}

// varianceOfTerms is that of a sum with the given term for each row, batch by batch.
func (s Sample) varianceOfTerms(terms []float64) float64 {
	if s.design == nil {
		return floats.Dot(terms, terms)
	}
	return s.covarianceOfTerms(terms)[0][0]
}

// covarianceOfTerms is that of several such sums.
func (s Sample) covarianceOfTerms(sums ...[]float64) matrix {
	if s.design != nil {
		return s.covariance(len(sums), func(b batch, totals [][]float64) {
			for j, terms := range sums {
				for i, cluster := range b.cluster {
					totals[j][cluster] += terms[b.from+i]
				}
			}
		})
	}
	result := newMatrix(len(sums))
	for j, row := range result {
		for l := range row {
			product, others := 0.0, sums[l]
			for i, term := range sums[j] {
				product += term * others[i]
			}
			row[l] = product
		}
	}
	return result
}

// covariance is that of k sums over clustered rows, where add adds the terms of a batch's rows to
// the totals of its clusters. With z for a cluster's k totals, each stratum of m
// clusters, whose mean total is z̄, contributes
//
//	m/(m − 1) · Σ (z − z̄)(z − z̄)ᵀ.
//
// It is NaN when the clusters leave no degree of freedom.
func (s Sample) covariance(k int, add func(b batch, totals [][]float64)) matrix {
	result, sums, totals := newMatrix(k), make([]float64, k), make([][]float64, k)
	for _, b := range s.design.batches {
		b.Rows = s.forErrors().slice(b.from, b.from+len(b.cluster))
		for j := range totals {
			totals[j] = append(totals[j][:0], make([]float64, b.strata[len(b.strata)-1].to)...)
		}
		add(b, totals)
		for _, stratum := range b.strata {
			factor := bessel(stratum.sampled)
			if s.design.freedom == 0 {
				factor = math.NaN()
			}
			for j, row := range result {
				z := totals[j][stratum.from:stratum.to]
				sums[j] += floats.Sum(z)
				for l := range row {
					row[l] += factor * floats.Dot(z, totals[l][stratum.from:stratum.to])
				}
			}
			if !stratum.continues {
				result.absorb(sums, -factor/float64(stratum.sampled))
			}
		}
	}
	for j := range result {
		result[j][j] = max(0, result[j][j])
	}
	return result
}

// effectiveSize is Kish's (Σ t)² / Σ t², where t is the weight that a cluster,
// or an independent row, has among the rows for which a term is 1.
func (s Sample) effectiveSize(among func(p, y float64) float64) float64 {
	if s.design == nil {
		return square(s.sum(among)) / s.variance(among)
	}
	squares := 0.0
	s.covariance(1, func(b batch, totals [][]float64) {
		b.add(totals[0], among)
		squares += floats.Dot(totals[0], totals[0])
	})
	return square(s.sum(among)) / squares
}

// bessel is m/(m − 1), which allows for a variance being taken about the
// sample's own mean.
func bessel(m int) float64 { return float64(m) / float64(m-1) }

// bessel is the factor for m independent rows. A design has already applied
// that of its clusters.
func (s Sample) bessel(m int) float64 {
	if s.design != nil {
		return 1
	}
	return bessel(m)
}
