package manuscript

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/quote"
)

type frontMatter struct {
	title, subtitle, shortTitle, description, abstract *fragment

	authors     []Author
	date        Date
	keywords    []string
	literals    []string
	layout      string
	selection   quote.Selection
	selectionAt int
}

var (
	frontFields = append([]string{
		"title", "subtitle", "short-title", "authors", "author", "date", "keywords", "abstract", "description", "literals", "layout",
	}, selectionFields...)
	// layouts starts with the default.
	layouts = []string{"paper", "home", "page", "wide"}

	frontStart = regexp.MustCompile(`\A\n*---[ \t]*\n`)
	frontEnd   = regexp.MustCompile(`(?m)^(?:---|\.\.\.)[ \t]*\n`)
)

// readFrontMatter returns the offset at which the body starts.
func (d *Document) readFrontMatter() int {
	start := len(frontStart.Find(d.text))
	if start == 0 {
		return 0
	}
	end := frontEnd.FindIndex(d.text[start:])
	if end == nil {
		d.fail(bytes.IndexByte(d.text, '-'), "the front matter is never closed; end it with a line of ---")
		return len(d.text)
	}
	y, f := d.readYAML(start, start+end[0]), &d.front
	markdown := map[string]field{}
	y.fields(y.root, frontFields, func(name string, value ast.Node) {
		switch name {
		case "title", "subtitle", "short-title", "description", "abstract":
			markdown[name] = y.field(value)
		case "author", "authors":
			for _, item := range items(value) {
				f.authors = append(f.authors, y.author(item))
			}
		case "date":
			f.date = y.date(value)
		case "keywords":
			f.keywords = y.commaList(value)
		case "literals":
			for _, literal := range y.strings(value) {
				f.literals = append(f.literals, literal, typographic.Replace(literal))
			}
			f.literals = distinct(f.literals)
		case "layout":
			if f.layout = y.string(value); !slices.Contains(layouts, f.layout) {
				d.fail(y.place(value), "%v", trace.Unknown("layout", f.layout, layouts))
				f.layout = layouts[0]
			}
		case "only", "except":
			setSelection(&f.selection, name, y.commaList(value), "")
		default:
			setSelection(&f.selection, name, nil, y.string(value))
		}
		if f.selectionAt == 0 && slices.Contains(selectionFields, name) {
			f.selectionAt = y.place(value)
		}
	})
	if lacksEach(f.selection) {
		d.fail(f.selectionAt, lacksEachMessage)
	}
	// Markdown is read last, when the literals are known.
	f.title, f.subtitle = d.parseLine(markdown["title"]), d.parseLine(markdown["subtitle"])
	f.shortTitle, f.description = d.parseLine(markdown["short-title"]), d.parseLine(markdown["description"])
	if abstract := markdown["abstract"]; abstract.value != "" {
		f.abstract = d.parse(blockSyntax, []byte(abstract.value+"\n"), abstract.at)
	}
	return start + end[1]
}

// meta returns the fields that are plain text on the page.
func (f *frontMatter) meta(s scope) Meta {
	// These two stand only in navigation and tags, so they add nothing to the
	// page's counts; but a false claim in them is as false.
	traced, literals := s.page.Traced, s.page.Literals
	plain := func(line *fragment) string {
		w := s.write(s.line(line))
		for _, claim := range w.claims {
			s.judge(claim, string(w.plain[claim.Start:claim.End]), w.words())
		}
		return w.words()
	}
	meta := Meta{
		ShortTitle: plain(f.shortTitle), Description: plain(f.description),
		Authors: f.authors, Date: f.date, Keywords: f.keywords, Layout: f.layout,
	}
	s.page.Traced, s.page.Literals = traced, literals
	return meta
}

// commaList reads a list, or one line with commas.
func (y yamlReader) commaList(n ast.Node) (list []string) {
	line, ok := scalar(n)
	if !ok {
		return y.strings(n)
	}
	for item := range strings.SplitSeq(line, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

var orcidPattern = regexp.MustCompile(`^(?:(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])$`)

func (y yamlReader) author(n ast.Node) (a Author) {
	if name, ok := scalar(n); ok {
		a.Name = strings.TrimSpace(name)
	} else {
		y.fields(n, []string{"name", "affiliation", "affiliations", "orcid", "email"}, func(name string, value ast.Node) {
			switch name {
			case "name":
				a.Name = y.joined(value, " ", "given", "family", "literal")
			case "email":
				a.Email = y.string(value)
			case "orcid":
				if m := orcidPattern.FindStringSubmatch(y.string(value)); m != nil {
					a.ORCID = m[1]
				} else {
					y.fail(y.place(value), "an ORCID has four groups of four digits, as in 0000-0002-1825-0097")
				}
			default:
				for _, item := range items(value) {
					a.Affiliations = append(a.Affiliations, y.joined(item, ", ", "department", "name", "city", "state", "country"))
				}
			}
		})
	}
	if a.Name == "" {
		y.fail(y.place(n), "this author has no name")
	}
	return a
}

// joined reads text that Quarto also lets an author give in parts.
func (y yamlReader) joined(n ast.Node, separator string, names ...string) string {
	if _, ok := n.(*ast.MappingNode); !ok {
		return y.string(n)
	}
	parts := make([]string, len(names))
	y.fields(n, names, func(name string, value ast.Node) { parts[slices.Index(names, name)] = y.string(value) })
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// dateForms pairs the layouts of a day, a month and a year.
var dateForms = []Date{{"2006-01-02", "2 January 2006"}, {"2006-01", "January 2006"}, {"2006", "2006"}}

func parseDate(typed string) (Date, bool) {
	for _, form := range dateForms {
		for _, layout := range []string{form.ISO, form.Text} {
			if t, err := time.Parse(layout, typed); err == nil {
				return Date{t.Format(form.ISO), t.Format(form.Text)}, true
			}
		}
	}
	return Date{}, false
}

func (y yamlReader) date(n ast.Node) Date {
	typed := y.string(n)
	date, ok := parseDate(typed)
	if !ok && typed != "" {
		y.fail(y.place(n), "cannot read the date %q; give a fixed one, such as 2026-03-07, 2026-03 or 2026", typed)
	}
	return date
}
