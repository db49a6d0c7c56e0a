package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// headerRows is how far down a file the column names may be, under its titles.
const headerRows = 100

// Absent is the position of a column that is not there.
const Absent = -1

// A Column is one that is wanted, with the flag that asks for it and its position.
type Column struct {
	Flag, Name string
	At         int
}

// A Header is a row of column names, and where the wanted ones are in it.
type Header struct {
	Names         []string
	Wanted        []Column
	Risk, Outcome int // positions, by which a row of data is known
	// Quantities are the positions of numbers whose thousands may be separated.
	Quantities []int

	forms [][]string // of the names, by likeness
	found int        // of the columns that options name
	clash error      // a wanted name fits two columns
	width int        // of the row, counting unnamed columns at its end
}

// likenesses are ever looser ways for a name to match. The first that finds a
// column decides, so "Risk" and "risk" can still be told apart.
var likenesses = []func(string) string{cell.Tidy, cell.Fold, func(name string) string { return wordBreaks.Replace(cell.Fold(name)) }}

var wordBreaks = strings.NewReplacer(" ", "", "_", "", "-", "", ".", "")

// NewHeader takes a row of names, none of which is wanted yet.
func NewHeader(names []string) *Header {
	h := &Header{width: len(names), forms: make([][]string, len(likenesses))}
	for i, like := range likenesses {
		h.forms[i] = make([]string, len(names))
		for at, name := range names {
			if name != "" { // as most of a sheet may be
				h.forms[i][at] = like(name)
			}
		}
	}
	for h.Names = h.forms[0]; len(h.Names) > 0 && h.Names[len(h.Names)-1] == ""; {
		h.Names = h.Names[:len(h.Names)-1]
	}
	return h
}

// Find gives the position of the column of that name, and of a second, or absent.
func (h *Header) Find(name string) (first, second int) {
	for i, like := range likenesses {
		form := like(name)
		if first = slices.Index(h.forms[i], form); first == Absent || form == "" {
			continue
		}
		if next := slices.Index(h.forms[i][first+1:], form); next >= 0 {
			return first, first + 1 + next
		}
		return first, Absent
	}
	return Absent, Absent
}

// Want adds the column that a flag names, if any, and gives its position.
func (h *Header) Want(flag, name string) int {
	if cell.Fold(name) == "" {
		return Absent
	}
	at, second := h.Find(name)
	if at != Absent {
		h.found++
	}
	if second != Absent {
		h.clash = fmt.Errorf("columns %d and %d are both named %q (%s); rename one", at+1, second+1, name, flag)
	}
	h.Wanted = append(h.Wanted, Column{flag, name, at})
	return at
}

// Offer adds a column that no flag names, unless it is wanted already.
func (h *Header) Offer(flag string, at int) int {
	if at == Absent || h.NameAt(at) != "" {
		return Absent
	}
	h.Wanted = append(h.Wanted, Column{flag, h.Names[at], at})
	return at
}

// NameAt is the name by which the column at a position is wanted, if it is.
func (h *Header) NameAt(at int) string {
	if i := slices.IndexFunc(h.Wanted, func(c Column) bool { return c.At == at }); i >= 0 {
		return h.Wanted[i].Name
	}
	return ""
}

// Complete reports whether every wanted column is there.
func (h *Header) Complete() bool { return h.found > 0 && h.NameAt(Absent) == "" }

// better reports whether h is likelier than an earlier row to be the column
// names: it has more of the wanted ones or, if neither has any, more fields.
func (h *Header) better(earlier *Header) bool {
	return h.found > earlier.found || earlier.found == 0 && len(h.Names) > len(earlier.Names)
}

// check explains a wanted column that is absent, or present twice.
func (h *Header) check() error {
	if h.Wanted == nil {
		return errors.New("there are no column names: the file is blank")
	}
	var lacking []string
	for _, w := range h.Wanted {
		if w.At == Absent {
			lacking = append(lacking, fmt.Sprintf("%q (%s)", w.Name, w.Flag))
		}
	}
	if lacking == nil {
		return h.clash
	}
	var names []string
	for _, name := range h.Names {
		if name != "" {
			names = append(names, cell.Quoted(name))
		}
	}
	return fmt.Errorf("no column is named %s; the columns are %s", strings.Join(lacking, " or "), listed(names))
}

func listed(names []string) string {
	if more := len(names) - 200; more > 0 {
		return fmt.Sprintf("%s, and %d more", listed(names[:200]), more)
	}
	return strings.Join(names, ", ")
}
