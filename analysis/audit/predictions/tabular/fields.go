package tabular

import (
	"bytes"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// addFields takes a row of a text file or a sheet, where people also leave
// empty rows, notes, sums and further headers.
func (h *Header) addFields(to Coder, fields []cell.Cell, line int, inText bool) error {
	if risk := h.Risk; len(fields) != len(h.Names) || len(fields[risk].Text) == 0 || fields[risk].Text[0]-'0' > 9 {
		var err error
		if fields, err = h.sift(to, fields, line, inText); fields == nil {
			return err
		}
	}
	err := to.Add(fields, line)
	if err != nil && (slices.Contains(totals, cell.Fold(fields[0].String())) || isRule(fields)) {
		to.NotData()
		return nil
	}
	return err
}

// sift judges a row of another length than the header, or whose risk does not
// begin with a digit. It returns the row, with every wanted column, if it may be data.
func (h *Header) sift(to Coder, fields []cell.Cell, line int, inText bool) ([]cell.Cell, error) {
	filled := len(fields)
	for filled > 0 && len(cell.Trim(fields[filled-1].Text)) == 0 {
		filled--
	}
	switch {
	case filled == 0:
		return nil, nil
	case len(fields) == 1 && h.isUnsplitRow(fields[0].Text):
		return nil, cell.ErrorAt(line, "a whole row is in one field; if exports were joined, write them all in the same way")
	case len(fields) == 1 && (inText || h.Risk > 0 && h.Outcome > 0):
		to.NotData()
		return nil, nil
	case inText && (len(fields) < len(h.Names) || filled > h.width):
		return nil, cell.ErrorAt(line, "there are %d fields where the header has %d; look for a separator outside quotes, or a file cut short",
			len(fields), len(h.Names))
	}
	for _, column := range h.Wanted {
		for len(fields) <= column.At {
			fields = append(fields, cell.Cell{})
		}
	}
	if risk := fields[h.Risk].Text; len(risk) > 0 && risk[0] > '9' && strings.EqualFold(string(cell.Trim(risk)), h.Names[h.Risk]) {
		return nil, h.passHeader(to, fields, line)
	}
	return fields, nil
}

// isUnsplitRow tells a row that has another separator, or quotes around it all, from a note.
func (h *Header) isUnsplitRow(text []byte) bool {
	return slices.ContainsFunc([]byte(separators), func(separator byte) bool {
		fields := bytes.Split(text, []byte{separator})
		return len(fields) >= len(h.Names) && isRisk(bytes.Trim(fields[h.Risk], `"`))
	})
}

// passHeader passes over a repeated header, unless the rows beneath it would be misread.
func (h *Header) passHeader(to Coder, fields []cell.Cell, line int) error {
	again := NewHeader(texts(fields))
	for _, column := range h.Wanted {
		if at, _ := again.Find(column.Name); at != column.At {
			return cell.ErrorAt(line, "a further header has no column %q in the same place as the first; if exports were joined, give them the same columns", column.Name)
		}
	}
	to.NotData()
	return nil
}

// isRisk reports whether a field is a proportion or a percentage.
func isRisk(field []byte) bool {
	risk, err := (&cell.Cell{Text: field}).Proportion(true)
	return err == nil && risk >= 0 && risk <= 1
}

// isRule reports whether a row is the dashes that a database client draws under its header.
func isRule(fields []cell.Cell) bool {
	return !slices.ContainsFunc(fields, func(field cell.Cell) bool { return len(bytes.Trim(field.Text, "- ")) > 0 })
}

// totals are the labels of a row of sums, which is known by also making no sense as data.
var totals = []string{"total", "totals", "total:", "grand total", "sum"}

func texts(fields []cell.Cell) []string {
	all := make([]string, len(fields))
	for i, field := range fields {
		all[i] = field.String()
	}
	return all
}
