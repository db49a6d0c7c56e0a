// Package manuscript turns Markdown that quotes a ledger into a page.
//
// The work has three stages. [Parse] builds goldmark's tree and finds the
// faults that need no ledger, typed numbers among them. [Document.Resolve]
// surveys a page for its labels and citations, so that a reference may point
// forward, or to another page. [Resolved.Write] then walks the tree again, and
// writes HTML, Markdown and plain text at once.
//
// Each feature of the syntax has one file, with its node, parser and output.
// The package reads no files, and knows no layout and no statistics.
package manuscript

import (
	"cmp"
	"html/template"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/internal/csl"
	"github.com/driftpress/driftpress/site/internal/exhibit"
	"github.com/driftpress/driftpress/site/internal/problem"
	"github.com/driftpress/driftpress/site/internal/quote"
)

// Limits that keep a runaway manuscript from stalling a build.
const (
	maxBytes    = 2 << 20
	maxDepth    = 64
	maxBrackets = 500
	maxRepeats  = 100_000
)

// A Document is a parsed manuscript. It is read-only and safe to share.
type Document struct {
	report problem.Report
	path   string
	front  frontMatter
	body   *fragment
	notes  map[string]noteDefinition
	// referred holds the labels of the footnotes that the text refers to.
	referred map[string]bool
	// blocks holds the sound tables and figures by their text, and earlier those
	// of the last version, while this one is read.
	blocks, earlier map[blockText]*exhibit.Block
	// demoted is set when sections start at #, the level of the page's title.
	demoted bool
	// chunkLabels are those of refused chunks, to which a reference is no further fault.
	chunkLabels []string
	// ignored names the fields and attributes of other tools that have no effect
	// here, and ignoredAt is the place of the first.
	ignored   []string
	ignoredAt int
	// oddKeys are keys of the bibliography that the syntax alone would cut short.
	oddKeys []string
}

func (d *Document) ignore(offset int, name string) {
	if len(d.ignored) == 0 {
		d.ignoredAt = offset
	}
	d.ignored = append(d.ignored, name)
}

// notices returns the one notice of all that is ignored.
func (d *Document) notices() problem.List {
	if len(d.ignored) == 0 {
		return nil
	}
	notice := d.report.Problem(d.ignoredAt, "ignored, since they have no effect here: "+strings.Join(distinct(slices.Clone(d.ignored)), ", "))
	notice.Excerpt = ""
	return problem.List{notice}
}

// Bibliographies lists the files of works that the front matter names.
func (d *Document) Bibliographies() []Link { return d.front.bibliographies }

// Parse reads a manuscript. Messages call it name, and path is its place in
// the content folder, such as "papers/drift.md". Faults surface in each page
// that [Resolved.Write] returns.
//
// If the file was read before, earlier is that version, and otherwise nil. A
// draft takes over from it each table and figure that has not changed.
func Parse(name, path string, text []byte, earlier *Document) *Document {
	return parseDocument(name, path, text, earlier, nil)
}

func parseDocument(name, path string, text []byte, earlier *Document, oddKeys []string) *Document {
	d := &Document{
		report: problem.NewReport(name, text), path: path, oddKeys: oddKeys,
		notes: map[string]noteDefinition{}, referred: map[string]bool{}, blocks: map[blockText]*exhibit.Block{},
	}
	if earlier != nil {
		d.earlier = earlier.blocks
		defer func() { d.earlier = nil }()
	}
	d.front.Layout = layouts[0]
	if !d.report.Readable() {
		return d
	}
	if len(d.report.Text) > maxBytes {
		d.report.Fail(0, "a manuscript may hold at most %d MiB; split it into pages", maxBytes>>20)
		return d
	}
	start := d.readFrontMatter()
	d.body = d.parse(blockSyntax, d.report.Text[start:], func(i int) int { return start + i })
	d.checkNotes()
	return d
}

// A Variant is one of the pages that a document makes.
type Variant struct {
	// Path starts at the top of the site, such as "papers/drift.html".
	Path     string
	Bindings quote.Bindings
}

// Variants applies the front matter's each, when and unless. A document that
// makes no page returns its faults here, so that they are still reported.
func (d *Document) Variants(ledger *trace.Ledger) ([]Variant, problem.List) {
	repeats, err := d.front.selection.Expand(ledger, nil)
	if err != nil {
		return nil, append(slices.Clone(d.report.Problems), d.report.Problem(d.front.selectionAt, err.Error()))
	}
	if len(repeats) == 0 {
		return nil, slices.Clone(d.report.Problems)
	}
	variants := make([]Variant, len(repeats))
	for i, bindings := range repeats {
		stem := strings.TrimSuffix(d.path, path.Ext(d.path))
		for _, binding := range bindings {
			stem += "-" + binding.Level.Key
		}
		variants[i] = Variant{stem + ".html", bindings}
	}
	return variants, nil
}

// Options are what all pages of a site share.
type Options struct {
	Ledger *trace.Ledger
	// Bibliography may be nil.
	Bibliography *csl.Bibliography
	// Templates defines "exhibit", the frame of a table or figure.
	Templates *template.Template
	// Draft marks a false claim instead of failing on it, and keeps the
	// exhibits for the next version of the document.
	Draft bool
	// URL is the site's public address, if known. The Markdown export uses it
	// for links to other pages.
	URL string
	// Notice is plain text that opens the Markdown export, such as the warning
	// that a parameter was changed.
	Notice string
	// Reserved lists the ids that the page's layout uses.
	Reserved []string
}

// A Resolved is a page whose labels are known, but which is not yet written.
type Resolved struct {
	first   *build
	variant Variant
}

// Resolve numbers all that a variant holds. It may run concurrently.
func (d *Document) Resolve(variant Variant, options Options) *Resolved {
	// The front matter may name the bibliography, so the first reading cannot know its keys.
	if odd := cutShort(d.report.Text, options.Bibliography.OddKeys()); odd != nil {
		d = parseDocument(d.report.Name, d.path, d.report.Text, d, odd)
	}
	w := newWriter(d, variant, options, &survey{labels: map[string]label{}, exhibits: map[occasion]filled{}})
	w.surveying = true
	w.wholePage()
	return &Resolved{w.build, variant}
}

// Write finishes the page, given the targets of all pages of the site. Call it once.
func (r *Resolved) Write(targets []Target) *Page {
	d := r.first.document
	w := newWriter(d, r.variant, r.first.Options, r.first.survey)
	w.targets = targets
	maps.Copy(w.ids, r.first.declared) // an id that is made up gives way to the author's
	for i, cited := range w.cited {
		w.cited[i].id = w.uniqueID(cited.id)
	}
	titleBlock, page := w.wholePage(), w.page
	for _, passage := range page.Passages {
		for _, key := range passage.Keys {
			if e := w.Ledger.Values[key]; e != nil && e.Stated {
				page.Stated++
			}
		}
	}
	page.Body, page.Markdown = template.HTML(w.html), slices.Concat(titleBlock, w.notice(), w.markdown)
	page.Problems, page.Warnings = slices.Concat(d.report.Problems, w.Problems), append(page.Warnings, d.notices()...)
	return page
}

// wholePage fills in the page's Meta, writes its body, and returns the export's title block.
func (w writer) wholePage() []byte {
	front, meta := &w.document.front, &w.page.Meta
	*meta = front.Meta
	title, subtitle := w.title(front.title), w.title(front.subtitle)
	meta.Title, meta.Subtitle = title.rich(), subtitle.rich()
	abstract := w.abstract(front.abstract)
	w.blocks(w.document.body)
	meta.ShortTitle = cmp.Or(w.plainField(front.shortTitle), meta.Title.Text)
	meta.Description = cmp.Or(w.plainField(front.description), meta.Description)
	if w.surveying {
		return nil
	}
	if len(w.cited) > 0 && !w.referencesPlaced {
		if !w.afterHeading() {
			heading := w.apart()
			heading.text("References")
			w.titled(2, attributes{}, heading)
		}
		w.references()
	}
	w.footnotes()
	return w.titleBlock(title, subtitle, abstract)
}

// title writes a title or subtitle, which is a passage only if it quotes the ledger.
func (w writer) title(f *fragment) *output {
	if w = w.apart().line(f); len(w.values)+len(w.claims) > 0 {
		w.wholePassage(headingKind, "")
	}
	return w.output
}

func (w writer) abstract(f *fragment) *output {
	first, meta := len(w.page.Passages), &w.page.Meta
	w.section = "Abstract"
	w = w.apart().blocks(f)
	w.section = ""
	var sentences []string
	for _, passage := range w.page.Passages[first:] {
		sentences = append(sentences, passage.Text)
		// A run-in heading, such as "Background.", describes nothing.
		if meta.Description == "" && strings.Count(passage.Text, " ") > 2 {
			meta.Description = passage.Text
		}
	}
	meta.Abstract = Rich{template.HTML(w.html), strings.Join(sentences, " ")}
	return w.output
}

// plainField returns the words of a field that stands only in navigation and tags.
// It adds nothing to the page's counts; but a false claim in it is as false.
func (w writer) plainField(f *fragment) string {
	traced, cited, literals := w.page.Traced, w.page.Cited, w.page.Literals
	w = w.apart().line(f)
	for _, claim := range w.claims {
		w.judge(claim, string(w.plain[claim.Start:claim.End]), w.words())
	}
	w.page.Traced, w.page.Cited, w.page.Literals = traced, cited, literals
	return w.words()
}
