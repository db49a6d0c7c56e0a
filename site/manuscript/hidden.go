package manuscript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/yuin/goldmark/ast"
)

// hidingClasses are those by which Quarto keeps words from a reader. What they
// hide leaves the tree while it is parsed, so that no output can come by it.
var hidingClasses = []string{"content-hidden", "content-visible", "hidden", "d-none"}

const hideMend = "only a block or a span can be hidden; put this between ::: {.content-hidden} and :::"

var hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)

var formatConditions = []string{"when-format", "unless-format"}

// A visibility says where a block or a span shows.
type visibility uint8

const (
	shown visibility = iota
	pageOnly
	hidden
)

func (a attributes) hides() bool {
	return slices.ContainsFunc(hidingClasses, a.has)
}

// visibility judges attributes as Quarto does for the format html. The export
// shows no more than the page, and nothing that is hidden from another format.
func (p parsing) visibility(a attributes) visibility {
	for _, class := range a.classes {
		for _, hiding := range hidingClasses[:2] {
			if class != hiding && levenshtein.ComputeDistance(strings.ToLower(class), hiding) <= 2 {
				p.fail(a.pos, "the class .%s hides nothing; write .%s", class, hiding)
			}
		}
	}
	when, unless := a.get("when-format"), a.get("unless-format")
	conditional := when.name+unless.name != ""
	applies := (when.name == "" || isHTML(when.value)) && !isHTML(unless.value)
	switch {
	case a.has("hidden") || a.has("d-none") || a.has("content-hidden") && applies || a.has("content-visible") && !applies:
		return hidden
	case a.has("content-hidden"):
		return pageOnly
	case conditional && !a.has("content-visible"):
		p.fail(a.pos, "a format's condition needs the class .content-hidden or .content-visible")
	}
	return shown
}

func isHTML(format string) bool { return strings.HasPrefix(strings.TrimSpace(format), "html") }

var noteMarks = regexp.MustCompile(`\[\^([^\s\[\]]+)\]`)

// hide empties a block whose source is given. A footnote that only hidden words
// refer to is hidden too, and no fault.
func (p parsing) hide(n ast.Node, source []byte) {
	n.RemoveChildren(n)
	for _, m := range noteMarks.FindAllSubmatch(source, -1) {
		p.document.referred[string(m[1])] = true
	}
}

// limit runs write, and keeps its words out of the export if they are for the page only.
func (w writer) limit(v visibility, write func(writer)) {
	switch v {
	case shown:
		write(w)
	case pageOnly:
		w.offPaper = true
		w.withheld(func() { write(w) })
	}
}
