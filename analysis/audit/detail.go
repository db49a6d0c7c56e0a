package audit

import (
	"slices"

	"github.com/driftpress/driftpress/analysis/evaluate"
	"github.com/driftpress/driftpress/analysis/trace"
)

// The ledger holds every cell's metrics. These bounds keep a report of
// thousands of cells small enough to read and to mail.
const (
	mostCurves   = 120  // of flagged cells, shared equally among the groups
	mostListed   = 2000 // cells whose groups' tables list every period
	briefLatest  = 6    // latest periods in a group's tables beyond that
	briefFlagged = 3    // and earlier flagged ones
	briefCurves  = 24   // latest totals that then get a curve
)

// chooseDetail decides which cells the tables list, and records a calibration
// curve for each total and flagged cell.
func (a *audit) chooseDetail(all trace.Node[census]) {
	evaluate.CurvePoints(a.root, a.Settings)
	trace.Each(a.series, func(_ int, s series) {
		listing, curves := a.root.In("listing").At(s.Level), a.root.In("curve").At(s.Level)
		brief := trace.Derive1(listing.Claim("brief", "The tables list only the latest periods and the latest flags"), isBrief, s.cells[0])
		listed := trace.Derive2(listing.Step("cells", "Cells that the tables list"), chooseListed, s.history, brief)
		a.root.Dimension("listed."+s.Key, "Period", trace.Levels(listed))

		most := trace.Derive2(curves.Value("most", "Most curves", trace.Fixed(0)), shareCurves, all, s.cells[0])
		chosen := trace.Derive2(curves.Step("cells", "Cells that get a curve"), chooseCurves, s.history, most)
		trace.Derive1(curves.Claim("any", "There is a curve to show"), anyChosen, chosen)
		periods := trace.Levels(chosen)
		a.root.Dimension("curve."+s.Key, "Period", periods)
		a.root.Dimension("latest-curve."+s.Key, "Period", periods[:min(len(periods), 1)])
		trace.Fan(chosen, func(_ int, period trace.Level, c trace.Node[cell]) {
			rows := trace.Derive1(curves.At(period).Step("rows", "Rows"), members, c)
			set := a.Settings
			set.CurvePoints = trace.Derive4(curves.At(period).Step("most-points", "Most points that give away no small count"), safePoints, c, rows, a.CurvePoints, a.CurveEvents)
			evaluate.Curve(curves.At(period), rows, set)
		})
	})
}

// shareCurves gives each group an equal share of the curves, and the totals
// one a period. A very long report has fewer of both.
func shareCurves(all census, first cell) int {
	switch {
	case isBrief(first):
		return 1
	case first.column != everyone:
		return max(1, mostCurves/(len(all)-1))
	case isLong(all):
		return briefCurves
	}
	return len(all[0].Value)
}

func isLong(all census) bool { return countTested(all, 1) > mostListed }

// isBrief holds for the groups of a report with very many cells.
func isBrief(first cell) bool { return first.terse }

// chooseListed takes every period or, to be brief, the latest ones and the
// latest flags before them.
func chooseListed(history []trace.Part[finding], brief bool) (listed []trace.Part[finding]) {
	for _, f := range slices.Backward(history) {
		if n := len(listed); !brief || n < briefLatest || f.Value.Flagged && n < briefLatest+briefFlagged {
			listed = append(listed, f)
		}
	}
	slices.Reverse(listed)
	return listed
}

// chooseCurves takes the latest evaluated totals, or a group's latest flagged
// cells. A curve would give away hidden events, so approximate cells have none.
func chooseCurves(findings []trace.Part[finding], most int) (chosen []trace.Part[cell]) {
	for _, part := range slices.Backward(findings) {
		f := part.Value
		if wanted := f.column == everyone || f.Flagged; wanted && len(chosen) < most && f.evaluated && !f.approximate && f.bothOutcomes() {
			chosen = append(chosen, trace.Part[cell]{Level: part.Level, Value: f.cell})
		}
	}
	return chosen
}

// anyChosen reports whether there is a cell in the list.
func anyChosen(cells []trace.Part[cell]) bool { return len(cells) > 0 }
