package verdict

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/driftpress/driftpress/analysis/audit/predictions"
	"github.com/driftpress/driftpress/analysis/stats"
)

// A hospital is a simulated source of rows, with columns of units, sexes and ages.
type hospital struct {
	*rand.Rand
	days, periodDays, rows int
	units                  []unit
	mean, spread           float64 // of the model's log odds
	visits, apart          int     // the most rows that a patient has, and the most days between them
	weightSpread           float64 // of the log weights

	truth func(v *visit) float64 // what the true log odds add to the model's
	score func(v *visit) float64 // what those in the file add
	blank func(v *visit) bool    // whether the outcome is missing
	lost  func(v *visit) bool    // whether an event goes unrecorded
}

// A unit has a share of the rows, a share of old patients, and a case mix that adds to their log odds.
type unit struct{ share, old, mix float64 }

// oldAge is what it adds to the model's log odds.
const oldAge = 0.5

type visit struct {
	day, unit, sex, old, patient int
	x                            float64 // the model's log odds
	grade                        int     // the file's risk, as a place in grades
	event                        bool
}

// grades are the risks that a file can hold. They are few, so that rows sort fast.
var grades = func() (risks [24 * gradesPerLogit]float64) {
	for i := range risks {
		risks[i] = expit(float64(i)/gradesPerLogit - 12)
	}
	return risks
}()

const gradesPerLogit = 128

func (h *hospital) between(lo, hi float64) float64 { return lo + (hi-lo)*h.Float64() }

func (h *hospital) logBetween(lo, hi float64) float64 {
	return math.Exp(h.between(math.Log(lo), math.Log(hi)))
}

func (h *hospital) sign() float64 { return float64(2*h.IntN(2) - 1) }

// newHospital has a calibrated model. Seeds take months, quarters and years in
// turn, and half of the files stop part of the way through a period.
func newHospital(seed int, stream uint64) *hospital {
	h := &hospital{Rand: rand.New(rand.NewPCG(uint64(seed), stream)), periodDays: []int{30, 90, 360}[seed%3], visits: 1}
	h.days = 360*(2+bit(h.periodDays == 360)+h.IntN(3)) - h.IntN(2)*h.IntN(h.periodDays)
	h.rows = int(h.logBetween(10_000, 60_000))
	h.mean, h.spread = logit(h.logBetween(0.03, 0.3)), h.between(0.7, 1.4)
	nothing, never := func(*visit) float64 { return 0 }, func(*visit) bool { return false }
	h.truth, h.score, h.blank, h.lost = nothing, nothing, never, never
	h.divide(2 + h.IntN(6))
	return h
}

func (h *hospital) periods() int { return (h.days-1)/h.periodDays + 1 }

func (h *hospital) divide(units int) {
	h.units = make([]unit, units)
	total := 0.0
	for i := range h.units {
		h.units[i] = unit{h.between(1, 3), 0.3, h.between(-0.4, 0.4)}
		total += h.units[i].share
	}
	for i := range h.units {
		h.units[i].share /= total
	}
}

// enlarge gives the first unit most of the rows, or nearly.
func (h *hospital) enlarge() {
	share := h.between(0.4, 0.75)
	scale := (1 - share) / (1 - h.units[0].share)
	for i := range h.units {
		h.units[i].share *= scale
	}
	h.units[0].share = share
}

// repeat gives patients several rows, either daily or months apart. It returns
// the most by which that can inflate a variance.
func (h *hospital) repeat(most int) float64 {
	h.visits, h.apart = 2+h.IntN(most-1), []int{1, 120}[h.IntN(2)]
	return float64(2*h.visits+1) / 3
}

// Series of the simulated columns.
const firstUnit = 1

func (h *hospital) oldSeries() int { return firstUnit + len(h.units) + 3 }

var spareVisits = sync.Pool{New: func() any { return new([]visit) }}

// draw simulates a file. A patient's rows share their luck, and so mostly their outcome.
func (h *hospital) draw() Data {
	spare := spareVisits.Get().(*[]visit)
	defer spareVisits.Put(spare)
	*spare = slices.Grow(*spare, h.rows+h.visits)
	visits, patients := *spare, 0
	for ; len(visits) < h.rows; patients++ {
		v, luck := visit{day: h.IntN(h.days), sex: h.IntN(2), patient: patients}, h.Float64()
		for u := h.Float64(); v.unit < len(h.units)-1 && u > h.units[v.unit].share; v.unit++ {
			u -= h.units[v.unit].share
		}
		v.old = bit(h.Float64() < h.units[v.unit].old)
		v.x = h.mean + h.units[v.unit].mix + oldAge*(float64(v.old)-0.3) + h.spread*h.NormFloat64()
		for left := h.IntN(h.visits); ; left-- {
			visits = append(visits, v)
			at := &visits[len(visits)-1]
			at.grade = min(max(int((v.x+h.score(at)+12)*gradesPerLogit+0.5), 0), len(grades)-1)
			at.event = luck < expit(v.x+h.truth(at)) && !h.lost(at)
			if left == 0 {
				break
			}
			v.day, v.x = (v.day+1+h.IntN(h.apart))%h.days, v.x+0.1*h.NormFloat64()
		}
	}
	data := Data{Levels: []int{len(h.units), 2, 2}, Periods: make([]predictions.Period, h.periods()), Days: make([]predictions.Day, h.days), Clusters: patients * bit(h.visits > 1)}
	for t := range data.Periods {
		data.Missing = append(data.Missing, make([]int, h.oldSeries()+1))
		room := h.rows * h.periodDays / h.days * 11 / 10
		data.Periods[t] = predictions.Period{
			Risk: make([]float64, 0, room), Event: make([]bool, 0, room),
			Level: [][]uint8{make([]uint8, 0, room), make([]uint8, 0, room), make([]uint8, 0, room)},
		}
	}
	for day := range data.Days {
		data.Days[day] = predictions.Day{Day: day, Period: day / h.periodDays, ByLevel: make([]predictions.Count, h.oldSeries())}
	}
	// Copied a few at a time, scattered visits are fetched together.
	var next [256]visit
	for order := range slices.Chunk(byGrade(visits), len(next)) {
		for k, i := range order {
			next[k] = visits[i]
		}
		for k := range order {
			h.file(&data, &next[k])
		}
	}
	return data
}

func byGrade(visits []visit) []int32 {
	var next [len(grades) + 1]int
	for i := range visits {
		next[visits[i].grade+1]++
	}
	for grade := range grades {
		next[grade+1] += next[grade]
	}
	order := make([]int32, len(visits))
	for i := range visits {
		order[next[visits[i].grade]] = int32(i)
		next[visits[i].grade]++
	}
	return order
}

func (h *hospital) file(data *Data, v *visit) {
	day := &data.Days[v.day]
	p := &data.Periods[day.Period]
	groups := [...]int{firstUnit + v.unit, firstUnit + len(h.units) + v.sex, h.oldSeries() - 1 + v.old}
	if h.blank(v) {
		data.Missing[day.Period][Everyone]++
		for _, series := range groups {
			data.Missing[day.Period][series]++
		}
		day.Missing++
		return
	}
	day.Rows, day.Events, day.Expected = day.Rows+1, day.Events+bit(v.event), day.Expected+grades[v.grade]
	for _, series := range groups {
		own := &day.ByLevel[series-1]
		own.Rows, own.Events, own.Expected = own.Rows+1, own.Events+bit(v.event), own.Expected+grades[v.grade]
	}
	p.Risk, p.Event = append(p.Risk, grades[v.grade]), append(p.Event, v.event)
	for c, level := range []int{v.unit, v.sex, v.old} {
		p.Level[c] = append(p.Level[c], uint8(level))
	}
	if h.visits > 1 {
		p.Cluster = append(p.Cluster, int32(v.patient))
	}
	if h.weightSpread > 0 {
		p.Weight = append(p.Weight, math.Exp(h.weightSpread*h.NormFloat64()))
	}
}

// average is that of f over the log odds of patients whose case mix is given.
func (h *hospital) average(mix float64, f func(x float64) float64) float64 {
	sum, total := 0.0, 0.0
	for z := -4.0; z <= 4; z += 0.5 {
		density := math.Exp(-z * z / 2)
		sum, total = sum+density*f(h.mean+mix+h.spread*z), total+density
	}
	return sum / total
}

// rate is that of events, if all log odds are shifted.
func (h *hospital) rate(shift float64) (rate float64) {
	for _, u := range h.units {
		rate += u.share * (u.old*h.average(shift+u.mix+0.7*oldAge, expit) + (1-u.old)*h.average(shift+u.mix-0.3*oldAge, expit))
	}
	return rate
}

// events is about how many the file will hold.
func (h *hospital) events() float64 { return float64(h.rows) * h.rate(0) }

// evidence is the χ² that one row is expected to give against the model, if a line is added to its log odds.
func (h *hospital) evidence(mix float64, l line) float64 {
	return h.average(mix, func(x float64) float64 { return stats.Deviance(expit(x+l.shift+l.tilt*x), expit(x)) })
}

// size gives the file the rows that make a fault z standard errors, from the
// evidence in an average row. It reports whether that many are within reason.
func (h *hospital) size(z, evidence float64) bool {
	h.rows = int(min(z*z/evidence, 1e9))
	return h.rows >= 2000 && h.rows <= 100_000
}

// onset is a day from a fifth of the way through to a quarter before the end,
// and no later than the start of the last period.
func (h *hospital) onset() int {
	return int(h.between(float64(h.days)/5, float64(min(h.days-90, (h.periods()-1)*h.periodDays))))
}

// after is the share of the rows from a day on.
func (h *hospital) after(day int) float64 { return 1 - float64(day)/float64(h.days) }

// age is how many days before the end of the file a visit was.
func (h *hospital) age(v *visit) float64 { return float64(h.days - v.day) }
