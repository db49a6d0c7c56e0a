package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/driftpress/driftpress/analysis/stats"
)

// A term is one departure from the model: a line that is added to the log odds
// of a series' rows within a window. Where terms share rows they add up.
type term struct {
	series int
	Window
	tilts bool // otherwise the line is a shift alone
	line
	since int     // the period in which its drift began, which may be before the window
	lag   float64 // how far the window's mean may fall short of today's shift
}

// ridge is the precision of a prior so wide that it only keeps a fit finite,
// where rows have one outcome or two terms hold the same rows.
const ridge = 1e-4

// fit refits all the terms together, by logistic regression with the model's
// log odds as an offset, and leaves every block's sums at the result.
func (s *study) fit() {
	const mostSteps, settled = 60, 1e-4
	for range mostSteps {
		s.applyTerms()
		if len(s.terms) == 0 {
			return
		}
		var step mat.VecDense
		var factors mat.Cholesky
		gradient, information := s.normalEquations(func(b *sums) moments { return b.information })
		if !factors.Factorize(information) {
			return
		}
		_ = factors.SolveVecTo(&step, gradient) // good enough even where the matrix is called ill-conditioned
		longest := mat.Norm(&step, math.Inf(1))
		if longest < settled {
			return
		}
		for i := range s.terms {
			// A term that has settled is left alone, so that its blocks need no new sums.
			if shift, tilt := step.AtVec(2*i), step.AtVec(2*i+1); max(math.Abs(shift), math.Abs(tilt)) >= settled {
				s.terms[i].shift += shift / max(longest, 1)
				s.terms[i].tilt += tilt / max(longest, 1)
			}
		}
	}
	s.applyTerms()
}

// eachBlock calls visit for every block, with the terms that apply to it.
func (s *study) eachBlock(visit func(b *block, terms []int)) {
	bySeries := make([][]int, len(s.column))
	for i, t := range s.terms {
		bySeries[t.series] = append(bySeries[t.series], i)
	}
	var terms []int
	for i := range s.blocks {
		b := &s.blocks[i]
		terms = terms[:0]
		for _, series := range b.series {
			for _, j := range bySeries[series] {
				if s.terms[j].Holds(b.period) {
					terms = append(terms, j)
				}
			}
		}
		visit(b, terms)
	}
}

func (s *study) applyTerms() {
	s.eachBlock(func(b *block, terms []int) {
		var offset line
		for _, i := range terms {
			offset = line{offset.shift + s.terms[i].shift, offset.tilt + s.terms[i].tilt}
		}
		if offset != b.offset {
			b.offset, b.sums, s.tallied = offset, b.sumsAt(offset), nil
		}
	})
}

// normalEquations returns the gradient of the log likelihood, and a matrix of
// the chosen moments. Term i has its shift at 2i and its tilt at 2i + 1.
func (s *study) normalEquations(chosen func(*sums) moments) (*mat.VecDense, *mat.SymDense) {
	n := 2 * len(s.terms)
	gradient, matrix := make([]float64, n), make([]float64, n*n)
	s.eachBlock(func(b *block, terms []int) {
		m, scores := chosen(&b.sums), [2]float64{b.sums.excess(), b.sums.tilted}
		for _, i := range terms {
			for k := range 1 + bit(s.terms[i].tilts) {
				gradient[2*i+k] += scores[k]
				for _, j := range terms {
					for l := range 1 + bit(s.terms[j].tilts) {
						matrix[(2*i+k)*n+2*j+l] += m[k+l]
					}
				}
			}
		}
	})
	prior := ridge * s.blocks[0].sums.weight / float64(s.blocks[0].rows) // on the scale of the weights
	for i, t := range s.terms {
		for k, coefficient := range []float64{t.shift, t.tilt} {
			gradient[2*i+k] -= prior * coefficient
			matrix[(2*i+k)*(n+1)] += prior
		}
	}
	return mat.NewVecDense(n, gradient), mat.NewSymDense(n, matrix)
}

// standardErrors returns that of each term's shift, from the
// sandwich variance of the joint fit, inflated for clustering.
func (s *study) standardErrors() []float64 {
	errors := slices.Repeat([]float64{math.Inf(1)}, len(s.terms))
	if len(s.terms) == 0 {
		return errors
	}
	_, information := s.normalEquations(func(b *sums) moments { return b.information })
	_, variance := s.normalEquations(func(b *sums) moments { return b.variance })
	var factors mat.Cholesky
	if !factors.Factorize(information) {
		return errors
	}
	var bread mat.SymDense
	_ = factors.InverseTo(&bread) // as in fit
	var sandwich mat.Dense
	sandwich.Product(&bread, variance, &bread)
	for i, t := range s.terms {
		errors[i] = math.Sqrt(sandwich.At(2*i, 2*i) * s.design(t.series, t.From).level)
	}
	return errors
}

// misfit is the deviance of all rows as corrected, less a constant, on the scale of χ².
func (s *study) misfit() float64 {
	var total sums
	misfit := 0.0
	for i := range s.blocks {
		b := &s.blocks[i]
		total.add(&b.sums)
		risk := b.offset.risks()
		for j := range b.points {
			at := &b.points[j]
			misfit += at.w * stats.Deviance(at.wy/at.w, min(max(risk(at), clip), 1-clip))
		}
	}
	return misfit * total.information[0] / total.variance[0] / s.design(Everyone, 0).level
}
