// Package manuscript turns Markdown that quotes a ledger into a page.
package manuscript

import (
	"html/template"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/problem"
	"github.com/driftpress/driftpress/site/quote"
)

type file struct {
	name string
	text []byte
}

func (f *file) problem(offset int, message string) problem.Problem {
	return problem.At(f.name, f.text, offset, message)
}

// A Document is a parsed manuscript. It is read-only and safe to share.
type Document struct{}

// Parse reads a manuscript.
func Parse(name, path string, text []byte) *Document { return &Document{} }

// A Variant is one of the pages that a document makes.
type Variant struct {
	Path     string
	Bindings quote.Bindings
}

// Variants applies the front matter's each, when and unless.
func (d *Document) Variants(ledger *trace.Ledger) ([]Variant, problem.List) { return nil, nil }

// Options are what all pages of a site share.
type Options struct {
	Ledger       *trace.Ledger
	Bibliography *Bibliography
	Templates    *template.Template
	Draft        bool
	URL          string
	Reserved     []string
}

// Render resolves the document as one of its variants.
func (d *Document) Render(variant Variant, options Options) *Page { return &Page{} }

// A Bibliography holds the works that manuscripts can cite.
type Bibliography struct{}

// ParseBibliography reads CSL JSON or CSL YAML.
func ParseBibliography(name string, text []byte) (*Bibliography, problem.List) {
	return &Bibliography{}, nil
}

// Opaque stands in checked text for anything that was not typed as prose.
const Opaque = "\uFFFC"

// A Typed is a number that was typed, at a byte offset of the checked text.
type Typed struct {
	Offset int
	Text   string
}

// TypedNumbers returns the numbers of plain text that ought to be traced.
func TypedNumbers(text string, literals []string) []Typed { return nil }
