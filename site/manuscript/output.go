package manuscript

import (
	"bytes"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/site/internal/english"
	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// An output takes everything in three forms at once, so that the page, its
// export and its passages cannot disagree.
type output struct {
	html, markdown []byte

	// plain is the text of the current paragraph, and the rest are places in it.
	plain  []byte
	values []Mention
	claims []claimMention
	// unbroken are the stretches within which no sentence ends.
	unbroken []english.Stretch

	// headingEnd is the length of html after the last heading.
	headingEnd int
	lastList   writtenList
}

// words returns the plain text written.
func (w *output) words() string { return strings.TrimSpace(string(w.plain)) }

func (w *output) rich() Rich { return Rich{template.HTML(w.html), w.words()} }

// text writes words that every form must show as they are.
func (w *output) text(s string) {
	w.pageText(s)
	w.markdown = pandoc.AppendText(w.markdown, s)
}

// pageText writes words that the export leaves to pandoc.
func (w *output) pageText(s string) {
	w.html = append(w.html, html.EscapeString(s)...)
	w.plain = append(w.plain, s...)
}

// markup writes syntax, which has no plain form.
func (w *output) markup(html, markdown string) {
	w.html = append(w.html, html...)
	w.markdown = append(w.markdown, markdown...)
}

// tag writes HTML alone.
func (w *output) tag(parts ...string) {
	for _, part := range parts {
		if len(part) > cap(w.html)-len(w.html) { // append grows too slowly for a page of charts
			w.html = slices.Grow(w.html, len(w.html)+len(part))
		}
		w.html = append(w.html, part...)
	}
}

// open writes a start tag, from pairs of name and value. It leaves out the
// attributes whose value is empty.
func (w *output) open(name string, pairs ...string) {
	w.tag("<", name)
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			w.tag(" ", pairs[i], `="`, html.EscapeString(pairs[i+1]), `"`)
		}
	}
	w.tag(">")
}

// whole runs write, within whose words no sentence may end, and returns their place.
func (w *output) whole(write func()) english.Stretch {
	start := len(w.plain)
	write()
	w.unbroken = append(w.unbroken, english.Stretch{Start: start, End: len(w.plain)})
	return w.unbroken[len(w.unbroken)-1]
}

// wholePlain writes the plain form of a value, code or maths.
func (w *output) wholePlain(s string) english.Stretch {
	return w.whole(func() { w.plain = append(w.plain, s...) })
}

// withheld runs write, and takes back and returns the Markdown that it wrote.
func (w *output) withheld(write func()) []byte {
	start := len(w.markdown)
	write()
	markdown := bytes.Clone(w.markdown[start:])
	w.markdown = w.markdown[:start]
	return markdown
}

// indent writes the Markdown of blocks behind a marker, as in a list.
func (w *output) indent(first, rest string, blocks []byte) {
	for line := range bytes.Lines(append(bytes.TrimRight(blocks, "\n"), '\n')) {
		if len(line) == 1 {
			first = strings.TrimRight(first, " ")
		}
		w.markdown = append(append(w.markdown, first...), line...)
		first = rest
	}
}
