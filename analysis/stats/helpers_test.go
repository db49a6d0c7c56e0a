package stats

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests. -rapid.seed=0 explores others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "19", "rapid.nofailfile": "true", "rapid.checks": "200"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	debug.SetGCPercent(1000) // the heap is tiny, so collecting it would take a third of the time
	os.Exit(m.Run())
}

// A world is a population whose truth is known. Predicted log odds are normal,
// and the true ones are intercept + slope times those.
type world struct {
	mean, sd         float64
	intercept, slope float64
	weighted         bool // log-normal weights, larger at low risks, as in NHANES
}

var (
	calibrated = world{mean: -2.2, sd: 1.1, slope: 1}
	drifted    = world{mean: -2.2, sd: 1.1, intercept: 0.4, slope: 1}
	rare       = world{mean: -5, sd: 1, slope: 1}
)

func (w world) withWeights() world {
	w.weighted = true
	return w
}

func (w world) truth(p float64) float64 { return expit(w.intercept + w.slope*logit(p)) }

// risks returns the predicted and the true risk of a row, given how many standard deviations it is from the mean.
func (w world) risks() func(z float64) (predicted, truth float64) {
	factor := math.Exp(w.intercept)
	return func(z float64) (float64, float64) {
		x := w.mean + w.sd*z
		p := expit(x)
		if w.slope == 1 { // which spares an exponential
			return p, scaleOdds(p, factor)
		}
		return p, expit(w.intercept + w.slope*x)
	}
}

func (w world) draw(random *rand.Rand, n int) Rows {
	rows, risks := Rows{Risk: make([]float64, n), Event: make([]bool, n)}, w.risks()
	if w.weighted {
		rows.Weight = make([]float64, n)
	}
	for i := range n {
		z := random.NormFloat64()
		p, truth := risks(z)
		if rows.Risk[i], rows.Event[i] = p, random.Float64() < truth; w.weighted {
			rows.Weight[i] = math.Exp(0.7*random.NormFloat64() - 0.3*z)
		}
	}
	return rows
}

// A plan is a way to sample a world. Rows of one cluster share the given part
// of the variance of their log odds, and of the normal variate that decides
// their outcomes, which leaves each row's own distribution as it was.
type plan struct {
	clusters, meanSize int
	shared             float64
	stratified         bool // two clusters to a stratum
}

var (
	patients = plan{clusters: 600, meanSize: 4, shared: 0.8}
	psus     = plan{clusters: 30, meanSize: 60, shared: 0.05, stratified: true}
)

func (w world) sample(random *rand.Rand, by plan) Rows {
	room, risks := by.clusters*by.meanSize*5/4, w.risks()
	rows := Rows{Risk: make([]float64, 0, room), Event: make([]bool, 0, room), Cluster: make([]int32, 0, room)}
	var stratumOf []int32
	for cluster := range int32(by.clusters) {
		riskier, sicker := random.NormFloat64(), random.NormFloat64()
		around := func(common float64) float64 {
			return math.Sqrt(by.shared)*common + math.Sqrt(1-by.shared)*random.NormFloat64()
		}
		for range 1 + random.IntN(2*by.meanSize-1) {
			z := around(riskier)
			p, truth := risks(z)
			rows.Risk = append(rows.Risk, p)
			rows.Event = append(rows.Event, math.Erfc(around(sicker)/math.Sqrt2)/2 < truth)
			rows.Cluster = append(rows.Cluster, cluster)
			if w.weighted {
				rows.Weight = append(rows.Weight, math.Exp(0.7*random.NormFloat64()-0.3*z))
			}
		}
		stratumOf = append(stratumOf, cluster/2)
	}
	if by.stratified {
		rows.Strata = must(NewStrata(stratumOf))
	}
	return rows
}

// drawBy follows a plan, or draws n independent rows if that is the zero plan.
func (w world) drawBy(random *rand.Rand, by plan, n int) Rows {
	if by.clusters == 0 {
		return w.draw(random, n)
	}
	return w.sample(random, by)
}

// withVersus adds a second model, whose log odds are the first's ± versusNoise.
func withVersus(rows Rows, random *rand.Rand) Rows {
	rows.Versus = make([]float64, rows.Len())
	factors := [2]float64{math.Exp(-versusNoise), math.Exp(versusNoise)}
	for i, p := range rows.Risk {
		rows.Versus[i] = scaleOdds(p, factors[bit(random.NormFloat64() > 0)])
	}
	return rows
}

const versusNoise = 0.6

// population is the world itself, by quadrature: at each risk on a fine grid,
// an event and a non-event weighted by their probabilities.
func (w world) population() Sample {
	var rows Rows
	for z := -7.0; z < 7; z += 0.001 {
		p, density := expit(w.mean+w.sd*z), math.Exp(-z*z/2-0.3*z*indicator(w.weighted))
		for _, noise := range []float64{-versusNoise, versusNoise} {
			rows.Risk = append(rows.Risk, p, p)
			rows.Versus = append(rows.Versus, expit(logit(p)+noise), expit(logit(p)+noise))
			rows.Event = append(rows.Event, true, false)
			rows.Weight = append(rows.Weight, density*w.truth(p), density*(1-w.truth(p)))
		}
	}
	return Rank(rows)
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// anyRows generates awkward rows: ties, risks of 0 and 1 and on bin edges, and
// half the time weights, some of them zero.
func anyRows(t *rapid.T) Rows {
	rows := unweightedRows(t)
	if rapid.Bool().Draw(t, "weighted") {
		weight := rapid.OneOf(rapid.Float64Range(0.1, 50), rapid.SampledFrom([]float64{0, 1, 1, 2}))
		rows.Weight = rapid.SliceOfN(weight, len(rows.Risk), len(rows.Risk)).Draw(t, "weight")
		rows.Weight[0]++
	}
	return rows
}

func unweightedRows(t *rapid.T) Rows {
	n := rapid.IntRange(2, 80).Draw(t, "n")
	edge := rapid.Map(rapid.IntRange(0, 10), func(k int) float64 { return float64(k) / 10 })
	return Rows{
		Risk:  rapid.SliceOfN(rapid.OneOf(edge, rapid.Float64Range(0.001, 0.999)), n, n).Draw(t, "risk"),
		Event: rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "event"),
	}
}

// must panics on an error, which fails the test with its stack.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if within := math.Abs(got-want) <= tolerance; !within {
		t.Errorf("%s = %.14g, want %.14g ± %g", what, got, want, tolerance)
	}
}

func isUndefined(err error) bool {
	_, undefined := errors.AsType[Undefined](err)
	return undefined
}

// The plain definitions, on rows in any order.

func plainAUC(rows Rows) float64 {
	var concordant, pairs float64
	for i, p := range rows.Risk {
		for j, q := range rows.Risk {
			if rows.Event[i] && !rows.Event[j] {
				w := weightAt(rows.Weight, i) * weightAt(rows.Weight, j)
				concordant += w * outranks(p, q)
				pairs += w
			}
		}
	}
	return concordant / pairs
}

func outranks(p, q float64) float64 { return indicator(p > q) + indicator(p == q)/2 }

func plainECE(rows Rows, bins int) float64 {
	gaps, weight := make([]float64, bins), 0.0
	for i, p := range rows.Risk {
		w := weightAt(rows.Weight, i)
		gaps[min(int(math.Floor(p*float64(bins))), bins-1)] += w * (indicator(rows.Event[i]) - p)
		weight += w
	}
	return floats.Norm(gaps, 1) / weight
}

// plainMean is Σ w·term(p, y) / Σ w.
func plainMean(rows Rows, term func(p, y float64) float64) float64 {
	var sum, weight float64
	for i, p := range rows.Risk {
		sum += weightAt(rows.Weight, i) * term(p, indicator(rows.Event[i]))
		weight += weightAt(rows.Weight, i)
	}
	return sum / weight
}

// join adds b's rows to a, whose storage it may reuse.
func join(a, b Rows) Rows {
	return Rows{Risk: append(a.Risk, b.Risk...), Event: append(a.Event, b.Event...), Weight: append(a.Weight, b.Weight...)}
}
