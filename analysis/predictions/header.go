package predictions

import (
	"fmt"
	"slices"
	"strings"
)

// headerRows is how far down a file the column names may be, under its titles.
const headerRows = 100

// A header is a row of column names, and where the wanted ones are in it.
type header struct {
	names []string
	at    []int // for each wanted column, its position or absent
	found int
	width int // of the row, counting unnamed columns at its end
}

func (p *plan) newHeader(names []string) header {
	h := header{names: make([]string, len(names)), width: len(names)}
	folded := make([]string, len(names))
	for i, name := range names {
		h.names[i], folded[i] = tidy(name), fold(name)
	}
	for len(h.names) > 0 && h.names[len(h.names)-1] == "" {
		h.names = h.names[:len(h.names)-1]
	}
	for _, w := range p.wanted {
		at := slices.Index(h.names, tidy(w.name))
		if at < 0 {
			at = slices.Index(folded, fold(w.name))
		}
		if h.at = append(h.at, at); at != absent {
			h.found++
		}
	}
	return h
}

func (h header) complete() bool { return h.found > 0 && h.found == len(h.at) }

// better reports whether h is likelier than an earlier row to be the column
// names: it has more of the wanted ones or, if neither has any, more fields.
func (h header) better(earlier header) bool {
	return h.found > earlier.found || earlier.found == 0 && len(h.names) > len(earlier.names)
}

// check explains a wanted column that is absent, or present twice.
func (h header) check(p *plan) error {
	var lacking []string
	for i, w := range p.wanted {
		if h.found == 0 || h.at[i] == absent {
			lacking = append(lacking, fmt.Sprintf("%q (%s)", w.name, w.flag))
			continue
		}
		exact := h.names[h.at[i]] == tidy(w.name)
		for j, name := range h.names {
			if j != h.at[i] && (name == tidy(w.name) || !exact && fold(name) == fold(w.name)) {
				return fmt.Errorf("columns %d and %d are both named %q (%s); rename one", h.at[i]+1, j+1, w.name, w.flag)
			}
		}
	}
	if lacking == nil {
		return nil
	}
	var names []string
	for _, name := range h.names[:min(len(h.names), 200)] {
		names = append(names, quoted(name))
	}
	if more := len(h.names) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	if names == nil {
		names = []string{"none: the file is blank"}
	}
	return fmt.Errorf("no column is named %s; the columns are %s", strings.Join(lacking, " or "), strings.Join(names, ", "))
}

// addFields adds a row of a text file or sheet, where people also leave empty
// rows, notes and further headers.
func (c *coder) addFields(h *header, fields [][]byte, line int) error {
	filled := len(fields)
	for filled > 0 && len(trim(fields[filled-1])) == 0 {
		filled--
	}
	switch {
	case filled == 0:
		return nil
	case len(fields) == 1 && (!c.inWorkbook || h.at[riskAt] > 0 && h.at[outcomeAt] > 0):
		return c.exclude(NotData)
	case !c.inWorkbook && (len(fields) < len(h.names) || filled > h.width):
		return errorAt(line, "there are %d fields where the header has %d; look for a separator outside quotes, or a file cut short",
			len(fields), len(h.names))
	}
	for i, at := range h.at {
		c.row[i].text, c.row[i].kind = nil, textCell
		if at < len(fields) {
			c.row[i].text = fields[at]
		}
	}
	if risk := c.row[riskAt].text; len(risk) > 0 && risk[0] > '9' && strings.EqualFold(string(trim(risk)), h.names[h.at[riskAt]]) {
		return c.exclude(NotData)
	}
	return c.add(line)
}
