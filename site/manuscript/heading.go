package manuscript

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// headingLinks is a context in which, as in pandoc, [Methods] leads to the heading
// of those words unless a link of that name is defined.
type headingLinks struct {
	parser.Context
	byTitle map[string]parser.Reference
}

func (c *headingLinks) Reference(label string) (parser.Reference, bool) {
	reference, ok := c.Context.Reference(label)
	if !ok {
		reference, ok = c.byTitle[label]
	}
	return reference, ok
}

// A headingParser notes each heading for headingLinks.
type headingParser struct{ parser.BlockParser }

var plainHeading = regexp.MustCompile(`^([^{}]+?)\s*(?:\{(?:#([\w.:-]+))?[^{}]*\})?$`)

func (h headingParser) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	h.BlockParser.Close(node, reader, pc)
	m := plainHeading.FindSubmatch(node.Lines().Value(reader.Source()))
	if links, ok := pc.(*headingLinks); ok && m != nil && links.byTitle[util.ToLinkReference(m[1])] == nil {
		id := cmp.Or(string(m[2]), slug(string(m[1])))
		links.byTitle[util.ToLinkReference(m[1])] = parser.NewReference(m[1], []byte("#"+id), nil)
	}
}

func (w writer) heading(n *ast.Heading) {
	a, title, level := w.attributes[n], w.apart(), n.Level
	title.inHeading = true
	title.children(n)
	if w.document.demoted {
		level = min(level+1, 6)
	}
	if a.has("supplement") {
		w.supplement = cmp.Or(w.supplement, "S")
	}
	// Sections have no numbers, so a reference to one prints its title.
	if a.id = w.declareID(a); w.surveying && strings.HasPrefix(a.id, "sec-") {
		w.labels[a.id] = label{word: title.words(), supplementary: w.supplement != ""}
	}
	w.titled(level, a, title)
}

// titled writes a heading whose id, if it has one, is already declared. Any
// other takes its id from its words.
func (w writer) titled(level int, a attributes, title writer) {
	w.section = title.words()
	if a.id == "" {
		a.id = w.uniqueID(cmp.Or(slug(w.section), "section"))
	}
	if a.has("supplement") {
		w.markup("", "\\newpage\n\n")
	}
	tag := "h" + strconv.Itoa(level)
	w.open(tag, "id", a.id, "class", a.class())
	// In Word the title has a style of its own, and sections start at the top level.
	w.markup(string(title.html)+"</"+tag+">\n", strings.Repeat("#", level-1)+" "+pandoc.Line(title.markdown)+"\n\n")
	w.headingEnd = len(w.html)
	w.page.Headings = append(w.page.Headings, Heading{level, a.id, w.section})
	title.wholePassage(headingKind, a.id)
}

// afterHeading reports whether a heading was the last thing written.
func (w writer) afterHeading() bool { return w.headingEnd > 0 && w.headingEnd == len(w.html) }

// slug returns the words in small letters, joined by hyphens.
func slug(title string) string {
	title = strings.NewReplacer("’", "", "'", "").Replace(strings.ToLower(title))
	return strings.Join(strings.FieldsFunc(title, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_'
	}), "-")
}
