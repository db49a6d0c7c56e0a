package audit

import (
	"math"
	"slices"

	"github.com/driftpress/driftpress/analysis/stats"
	"github.com/driftpress/driftpress/analysis/trace"
)

// The advice that a series, or the whole audit, can get.
const (
	keep             = "keep"
	updateIntercept  = "update the intercept"
	investigateSlope = "investigate the slope"
	tooLittleData    = "too little data"
	noLongerSeen     = "no longer seen"
)

// A standing is where one series stands now.
type standing struct {
	advice   string
	since    string // the first flagged period of the drift, if it drifts
	from, to string // the periods whose estimates are given
	measured optional[estimates]

	column       int
	approximate  bool // the estimates draw on a cell that shows its own only roughly
	evaluated    int  // periods, at any time
	approximated int  // of those, the ones shown only roughly
	flags        int  // flagged periods, at any time
	hidden       int  // of those, the ones whose total is not flagged
	flaggedNow   bool // the latest evaluated period is flagged
	leftFlagged  bool // a flag stood when its rows stopped
	shortfall    bool // a latest period lacks outcomes that the model expected
}

func (s standing) drifts() bool { return s.advice == updateIntercept || s.advice == investigateSlope }

// stand reads a series from its latest period backwards. A flag stands unless
// the periods after it, alone or pooled, exclude a material error; if they do
// before any flag is met, the model is sound.
func stand(own, totals []trace.Part[finding], limits criteria) standing {
	s := standing{advice: tooLittleData, column: own[0].Value.column}
	for _, f := range own {
		s.flags += bit(f.Value.Flagged)
		s.approximated += bit(f.Value.evaluated && f.Value.approximate)
		s.hidden += bit(f.Value.Flagged && !totals[f.Value.when].Value.Flagged)
	}
	evaluated, unjudged := latestFirst(own)
	s.evaluated = len(evaluated)
	if current, _ := latestFirst(totals); len(current) > 0 && own[len(own)-1].Value.when < current[0].Value.when {
		_, outcome := readBack(evaluated, limits)
		s.advice, s.leftFlagged = noLongerSeen, outcome == metFlag
		return s
	}
	s.shortfall = slices.ContainsFunc(unjudged, func(f finding) bool { return f.shortfall })
	if len(evaluated) == 0 {
		return s
	}

	s.flaggedNow = evaluated[0].Value.Flagged
	n, outcome := readBack(evaluated, limits)
	window := evaluated[:n]
	switch {
	case outcome == metFlag:
		drift := evaluated[:n+onset(evaluated[n-1:], limits)]
		s.advice, s.since = investigateSlope, drift[len(drift)-1].Level.Label
		if !window[n-1].Value.reshaped {
			s.advice, window = updateIntercept, sharpen(drift, n)
		}
	case outcome == cleared && !s.shortfall && !outweighed(window, unjudged):
		s.advice = keep
	default:
		window = evaluated[:1]
	}
	s.from, s.to = window[len(window)-1].Level.Label, window[0].Level.Label
	s.approximate = slices.ContainsFunc(window, func(f trace.Part[finding]) bool { return f.Value.approximate })
	s.measured = optional[estimates]{{Value: pool(disclosed(window))}}
	return s
}

// latestFirst returns the evaluated cells, and the cells that are later than them all.
func latestFirst(cells []trace.Part[finding]) (evaluated []trace.Part[finding], later []finding) {
	for _, c := range slices.Backward(cells) {
		if c.Value.evaluated {
			evaluated = append(evaluated, c)
		} else if evaluated == nil {
			later = append(later, c.Value)
		}
	}
	return evaluated, later
}

// outweighed reports whether more rows have come since the window than it holds,
// which makes it too old to vouch for the model.
func outweighed(window []trace.Part[finding], later []finding) bool {
	balance := 0
	for _, f := range window {
		balance += f.Value.rows
	}
	for _, f := range later {
		balance -= f.rows
	}
	return balance < 0
}

type reading int

const (
	unsettled reading = iota
	metFlag
	cleared
	clearedTooLate // only by older periods, which outvote a doubt about the latest
)

// readBack pools ever more of the latest cells, until it meets a flag or they
// exclude a material error. It returns how many it took.
func readBack(latest []trace.Part[finding], limits criteria) (int, reading) {
	doubted := false
	for i, f := range latest {
		if f.Value.Flagged {
			return i + 1, metFlag
		}
		pooled := pool(latest[:i+1])
		switch doubted = doubted || limits.doubts(pooled); {
		case limits.clears(pooled) && doubted:
			return i + 1, clearedTooLate
		case limits.clears(pooled):
			return i + 1, cleared
		}
	}
	return len(latest), unsettled
}

// onset goes back from a flag, through each earlier flag that the periods
// between do not clear, and counts the periods back to the first.
func onset(latest []trace.Part[finding], limits criteria) (back int) {
	for {
		n, outcome := readBack(latest[back+1:], limits)
		if outcome != metFlag {
			return back
		}
		back += n
	}
}

// sharpen adds earlier periods of a drift to its latest n, while the shift is
// imprecise and they agree with it to within two standard errors.
func sharpen(drift []trace.Part[finding], n int) []trace.Part[finding] {
	const preciseEnough = 0.05 // a standard error, in log odds
	for ; n < len(drift); n++ {
		sofar, earlier := pool(drift[:n]).shift, drift[n].Value.shift
		if agrees := math.Abs(sofar.Value-earlier.Value) <= 2*math.Hypot(sofar.SE, earlier.SE); sofar.SE <= preciseEnough || !agrees {
			break
		}
	}
	return drift[:n]
}

// pool averages the estimates of some periods, weighing each by its rows.
func pool(cells []trace.Part[finding]) estimates {
	if len(cells) == 1 {
		return cells[0].Value.estimates
	}
	n := len(cells)
	rows := make([]float64, n)
	ece, shift, ratio, slope := make([]stats.Estimate, n), make([]stats.Estimate, n), make([]stats.Estimate, n), make([]stats.Estimate, n)
	for i, c := range cells {
		f := c.Value
		rows[i], ece[i], shift[i], ratio[i], slope[i] = float64(f.rows), f.ece, f.shift, f.ratio, f.slope
	}
	return estimates{stats.Pool(ece, rows), stats.Pool(shift, rows), stats.Pool(ratio, rows), stats.Pool(slope, rows)}
}
