// Package figure makes a manuscript's exhibits: its tables and figures.
package figure

import (
	"html/template"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/quote"
)

// A Kind is a sort of exhibit, named as in the info string of its fenced block.
type Kind string

// The kinds of exhibit.
const (
	Table  Kind = "table"
	Figure Kind = "figure"
)

// A Fault is a mistake at a byte offset of a block's YAML.
type Fault struct {
	Offset  int
	Message string
}

// A Text is a string that the author typed, and where it starts in the YAML.
type Text struct {
	Value  string
	Offset int
}

// At returns the offset in the YAML of byte i of the value.
func (t Text) At(i int) int { return t.Offset + i }

// A Block is a parsed description of an exhibit.
type Block struct {
	Kind              Kind
	ID, Caption, Note Text
	Labels            []Text
}

// Parse reads the YAML of a fenced block.
func Parse(kind Kind, source []byte) (*Block, []Fault) { return &Block{Kind: kind}, nil }

// Resolve fills the block from the ledger.
func (b *Block) Resolve(ledger *trace.Ledger, bindings quote.Bindings) (*Exhibit, []Fault) {
	return &Exhibit{Kind: b.Kind, ID: b.ID.Value}, nil
}

// A Link is a row's link. The caller sets Href before rendering.
type Link struct {
	Target string
	Offset int
	Href   string
}

// An Exhibit is a table or figure with its values.
type Exhibit struct {
	Kind  Kind
	ID    string
	Empty bool
	Keys  []string
	Links []*Link
	Alt   string
}

// A Frame is what the page puts around an exhibit.
type Frame struct {
	Templates     *template.Template
	Root, Stem    string
	Label         string
	Caption, Note template.HTML
}

// A File is a download, by its path within the site.
type File struct {
	Path string
	Data []byte
}

// Render returns the exhibit's HTML and the files that it links to.
func (e *Exhibit) Render(frame Frame) (template.HTML, []File, error) { return "", nil, nil }

// A Grid is a table as plain text.
type Grid struct {
	Head    []string
	Numeric []bool
	Rows    []GridRow
}

// A GridRow is one row of a Grid.
type GridRow struct {
	Cells  []string
	Strong bool
}

// Grid returns the exhibit's cells as printed.
func (e *Exhibit) Grid() Grid { return Grid{} }
