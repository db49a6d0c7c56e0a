package stats

import "math"

// cubics stand for k smooth functions of the log odds and the outcome, where
// millions of rows would each need a logarithm and an exponential. Odds that agree in
// their leading bits form a band, under 1% wide, within which each function is
// the cubic through four of its values. That leaves an error of about 10⁻¹¹,
// except in a band where a function bends sharply, whose rows are taken one by one.
type cubics struct {
	k, first int
	pieces   []cubic // by band, outcome and function
	sharp    []bool  // by band
	values   func(logOdds, y float64, z []float64)
}

// A cubic holds the coefficients of 1, t, t² and t³, for t from 0 to 3 across a band.
type cubic [4]float64

func (c *cubic) at(t float64) float64 { return c[0] + c[1]*t + (c[2]+c[3]*t)*(t*t) }

// bandBits is how many of a float's trailing bits vary within a band.
const bandBits = 52 - 7

func bandOf(p float64) (band int, t float64) {
	bits := math.Float64bits(odds(clip(p)))
	return int(bits >> bandBits), float64(int64(bits%(1<<bandBits))) * (3.0 / (1 << bandBits))
}

// newCubics covers some ranked risks, given a function that sets z to the k values,
// which must be of the order of 1.
func newCubics(risk []float64, k int, values func(logOdds, y float64, z []float64)) cubics {
	first, _ := bandOf(risk[0])
	last, _ := bandOf(risk[len(risk)-1])
	pieces, sharp, z := make([]cubic, 0, (last-first+1)*2*k), make([]bool, last-first+1), make([]float64, 5*k)
	places := [...]float64{0, 1, 2, 3, 1.5} // the last tests the cubic through the others
	for band := first; band <= last; band++ {
		foot, head := math.Float64frombits(uint64(band)<<bandBits), math.Float64frombits(uint64(band+1)<<bandBits)
		for y := range 2 {
			for i, t := range places {
				values(math.Log(foot+(head-foot)*t/3), float64(y), z[i*k:][:k])
			}
			for j := range k { // by Newton's forward differences
				a, b, c, d := z[j], z[k+j], z[2*k+j], z[3*k+j]
				d1, d2, d3 := b-a, c-2*b+a, d-3*c+3*b-a
				piece := cubic{a, d1 - d2/2 + d3/3, (d2 - d3) / 2, d3 / 6}
				pieces = append(pieces, piece)
				sharp[band-first] = sharp[band-first] || math.Abs(piece.at(places[4])-z[4*k+j]) > 1e-10
			}
		}
	}
	return cubics{k, first, pieces, sharp, values}
}

// add adds each row's weight times the functions to the totals of its cluster.
func (c cubics) add(b batch, totals [][]float64) {
	z := make([]float64, c.k)
	for i, p := range b.Risk {
		band, t := bandOf(p)
		w, cluster := weightAt(b.Weight, i), b.cluster[i]
		if c.sharp[band-c.first] {
			c.values(logOdds(p), indicator(b.Event[i]), z)
			for j, column := range totals {
				column[cluster] += w * z[j]
			}
			continue
		}
		pieces := c.pieces[(2*(band-c.first)+bit(b.Event[i]))*c.k:][:len(totals)]
		for j, column := range totals {
			column[cluster] += w * pieces[j].at(t)
		}
	}
}
