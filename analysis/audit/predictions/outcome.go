package predictions

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// outcomeClass gives one name to all the ways of writing the same outcome.
func outcomeClass(text string) string {
	text = cell.Fold(text)
	switch text {
	case "true", "t", "yes", "y":
		return "1"
	case "false", "f", "no", "n":
		return "0"
	}
	if v, ok := cell.ParseDecimal([]byte(text), 0); ok {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return text
}

// settleOutcomes gives 1 for each code of the outcome column that is an event.
func (s *scan) settleOutcomes() (*[256]int, error) {
	// The first spelling of each class, in the file's order.
	var classes []cell.Entry
	find := func(class string) int {
		return slices.IndexFunc(classes, func(e cell.Entry) bool { return outcomeClass(e.Text) == class })
	}
	for _, e := range inFileOrder(s.outcomes.entries[1:]) {
		if find(outcomeClass(e.Text)) < 0 {
			classes = append(classes, e)
		}
	}
	positive := outcomeClass(cmp.Or(s.Positive, "1"))
	odd := slices.IndexFunc(classes, func(e cell.Entry) bool {
		class := outcomeClass(e.Text)
		return class != "0" && class != "1"
	})
	switch {
	case len(classes) > 2:
		a, b, third := 0, 1, 2
		if no, yes := find("0"), find("1"); no >= 0 && yes >= 0 {
			a, b, third = no, yes, odd
		}
		return nil, cell.ErrorAt(classes[third].Line,
			"%s in column %q is a third outcome beside %s and %s; correct it, or blank it to leave the row out",
			cell.Quoted(classes[third].Text), s.Outcome, cell.Quoted(classes[a].Text), cell.Quoted(classes[b].Text))
	case s.Positive == "" && odd >= 0:
		return nil, cell.ErrorAt(classes[odd].Line,
			"column %q holds %s, not 0/1, true/false or yes/no; say which value is the event with --positive",
			s.Outcome, listTexts(classes))
	case s.Positive != "" && find(positive) < 0 && len(classes) > 0:
		return nil, fmt.Errorf("--positive %q is not in column %q, which holds %s", s.Positive, s.Outcome, listTexts(classes))
	}
	var events [256]int
	for code, e := range s.outcomes.entries {
		if outcomeClass(e.Text) == positive {
			events[code] = 1
		}
	}
	return &events, nil
}

func inFileOrder(entries []cell.Entry) []cell.Entry {
	return slices.SortedFunc(slices.Values(entries), func(a, b cell.Entry) int { return cmp.Compare(a.Line, b.Line) })
}

func listTexts(classes []cell.Entry) string {
	if len(classes) == 1 {
		return "only " + cell.Quoted(classes[0].Text)
	}
	return cell.Quoted(classes[0].Text) + " and " + cell.Quoted(classes[1].Text)
}
