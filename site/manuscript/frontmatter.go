package manuscript

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/driftpress/driftpress/analysis/spelling"
	"github.com/driftpress/driftpress/site/internal/pandoc"
	"github.com/driftpress/driftpress/site/internal/quote"
	"github.com/driftpress/driftpress/site/internal/yamltree"
)

type frontMatter struct {
	// Meta holds the fields that are no Markdown.
	Meta
	title, subtitle, shortTitle, description, abstract *fragment

	literals    []string
	selection   quote.Selection
	selectionAt int
	// supplement goes before the numbers of a supplement's tables and figures.
	supplement     string
	bibliographies []Link
}

var (
	frontFields = append([]string{
		"title", "subtitle", "short-title", "authors", "author", "date", "keywords", "abstract", "description", "literals", "layout",
		"affiliations", "affiliation", "institute", "shorttitle", "supplement", "bibliography", "csl", "toc", "draft",
	}, selectionFields...)
	// layouts starts with the default.
	layouts = []string{"paper", "home", "page", "wide"}

	frontStart = regexp.MustCompile(`\A\n*---[ \t]*\n`)
	frontEnd   = regexp.MustCompile(`(?m)^(?:---|\.\.\.)[ \t]*\n`)
)

// readFrontMatter returns the offset at which the body starts.
func (d *Document) readFrontMatter() int {
	start := len(frontStart.Find(d.report.Text))
	if start == 0 {
		return 0
	}
	end := frontEnd.FindIndex(d.report.Text[start:])
	if end == nil {
		d.report.Fail(bytes.IndexByte(d.report.Text, '-'), "the front matter is never closed; end it with a line of ---")
		return len(d.report.Text)
	}
	y, f := yamlReader{yamltree.Reader{Fail: d.report.Fail}}, &d.front
	y.Ignore = func(field yamltree.Field) { d.ignore(field.Offset, field.Name) }
	markdown := map[string]field{}
	var people, places []*yamltree.Node
	y.Fields(y.Parse(string(d.report.Text[:start+end[0]]), start), frontFields, func(name string, value *yamltree.Node) {
		switch name {
		case "title", "subtitle", "short-title", "shorttitle", "description", "abstract":
			markdown[strings.Replace(name, "shorttitle", "short-title", 1)] = field{y.Text(value).Value, value.Text.At}
		case "author", "authors":
			people = append(people, value.Items()...)
		case "affiliations", "affiliation", "institute":
			places = append(places, value.Items()...)
		case "supplement":
			f.supplement = y.supplement(value)
		case "bibliography":
			for _, item := range value.Items() {
				f.bibliographies = append(f.bibliographies, Link{Path: d.beside(y.String(item)), file: d.report.Source, offset: item.Offset})
			}
		case "csl":
			if f.CSL = y.String(value); !strings.Contains(f.CSL, "://") {
				f.CSL = d.beside(f.CSL)
			}
		case "toc":
			f.NoContents = !y.boolean(value)
		case "draft":
			if y.boolean(value) {
				d.report.Fail(value.Offset, "every page here is published; to hold this one back, start its file's name with a dot")
			}
		case "date":
			f.Date = y.date(value)
		case "keywords":
			if f.Keywords = y.commaList(value); value.Kind == yamltree.Scalar && strings.Contains(value.Text.Value, ";") {
				f.Keywords = split(value.Text.Value, ";")
			}
		case "literals":
			for _, literal := range y.Strings(value) {
				f.literals = append(f.literals, literal, pandoc.Typographic.Replace(literal))
			}
			f.literals = distinct(f.literals)
		case "layout":
			if f.Layout = y.String(value); !slices.Contains(layouts, f.Layout) {
				d.report.Fail(value.Offset, "%v", spelling.Unknown("layout", f.Layout, layouts))
				f.Layout = layouts[0]
			}
		case "only", "except":
			setSelection(&f.selection, name, y.commaList(value), "")
		default:
			setSelection(&f.selection, name, nil, y.String(value))
		}
		if f.selectionAt == 0 && slices.Contains(selectionFields, name) {
			f.selectionAt = value.Offset
		}
	})
	f.Authors = y.authors(people, places)
	if lacksEach(f.selection) {
		d.report.Fail(f.selectionAt, lacksEachMessage)
	}
	// Markdown is read last, when the literals are known.
	f.title, f.subtitle = d.parseLine(markdown["title"]), d.parseLine(markdown["subtitle"])
	f.shortTitle, f.description = d.parseLine(markdown["short-title"]), d.parseLine(markdown["description"])
	if abstract := markdown["abstract"]; abstract.value != "" {
		f.abstract = d.parse(blockSyntax, []byte(abstract.value+"\n"), abstract.at)
	}
	return start + end[1]
}

// beside returns the path in the content folder of a file that the document names.
func (d *Document) beside(name string) string { return path.Join(path.Dir(d.path), name) }

var supplementPrefix = regexp.MustCompile(`^\pL$`)

// supplement reads true, which stands for S, or another letter.
func (y yamlReader) supplement(n *yamltree.Node) string {
	if letter := y.String(n); supplementPrefix.MatchString(letter) {
		return letter
	}
	if y.boolean(n) {
		return "S"
	}
	return ""
}

// A yamlReader adds the forms of front matter to YAML's own.
type yamlReader struct{ yamltree.Reader }

// commaList reads a list, or one line with commas.
func (y yamlReader) commaList(n *yamltree.Node) []string {
	if n.Kind != yamltree.Scalar {
		return y.Strings(n)
	}
	return split(n.Text.Value, ",")
}

func split(line, separator string) (list []string) {
	for item := range strings.SplitSeq(line, separator) {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

// boolean reads true or false, and the yes or no that R Markdown's YAML allows.
func (y yamlReader) boolean(n *yamltree.Node) bool {
	typed := strings.ToLower(y.String(n))
	if !slices.Contains([]string{"true", "yes", "false", "no", ""}, typed) {
		y.Fail(n.Offset, "expected true or false here")
	}
	return typed == "true" || typed == "yes"
}

// dateForms gives the layouts of a day, a month and a year: first for machines,
// then for readers, then others that cannot be misread.
var dateForms = [][]string{
	{"2006-01-02", "2 January 2006", "January 2, 2006", "2 January, 2006", "2 Jan 2006", "Jan 2, 2006", "2006-1-2", "2006/1/2"},
	{"2006-01", "January 2006", "Jan 2006"},
	{"2006", "2006"},
}

func parseDate(typed string) (Date, bool) {
	for _, form := range dateForms {
		for _, layout := range form {
			if t, err := time.Parse(layout, typed); err == nil {
				return Date{t.Format(form[0]), t.Format(form[1])}, true
			}
		}
	}
	return Date{}, false
}

func (y yamlReader) date(n *yamltree.Node) Date {
	typed := y.String(n)
	date, ok := parseDate(typed)
	if !ok && typed != "" {
		y.Fail(n.Offset, "cannot read the date %q; give a fixed one, such as 2026-03-07, 2026-03 or 2026", typed)
	}
	return date
}
