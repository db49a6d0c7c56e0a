// Package site renders a ledger and a folder of manuscripts as a static web site.
package site

import (
	"errors"
	"io/fs"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/problem"
)

// Files that every site holds.
const (
	ResultsFile   = "results.json"
	OfflineFile   = "offline.html"
	PassagesFile  = "data/passages.js"
	ResultsScript = "data/results.js"
)

// A Site renders one ledger.
type Site struct{}

// Options say what to render.
type Options struct {
	Content           fs.FS
	ContentName       string
	Templates, Static fs.FS
	Draft             bool
}

// A Result is a rendered site.
type Result struct {
	Files                 map[string][]byte
	Warnings              problem.List
	Pages, Traced, Claims int
}

// A Passage is a sentence, table or figure.
type Passage struct {
	Page, Anchor, Kind, Text string
	Keys                     []string
}

var errPending = errors.New("site: not written yet")

// New starts the work that depends only on the ledger and the source.
func New(ledger *trace.Ledger, code trace.Code) (*Site, error) { return &Site{}, nil }

// Render renders every file but offline.html.
func (s *Site) Render(options Options) (*Result, error) { return nil, errPending }

// Offline returns offline.html.
func (r *Result) Offline() ([]byte, error) { return nil, errPending }

// Build renders a whole site and writes it to dir.
func Build(dir string, ledger *trace.Ledger, code trace.Code, options Options) (*Result, error) {
	return nil, errPending
}

// ReadPassages reads PassagesFile.
func ReadPassages(script []byte) ([]Passage, error) { return nil, errPending }

// Unpack returns the JSON that a data script carries.
func Unpack(script []byte) ([]byte, error) { return nil, errPending }

// ReadOffline reads offline.html.
func ReadOffline(html []byte) (map[string][]byte, error) { return nil, errPending }
