// Package check holds a built site to a fresh run of its analysis, and compares
// two sites. It reads what was published, not the manuscripts behind it, and
// runs no analysis itself.
package check

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
)

// A Site is a built site, or as much of one as its name leads to.
type Site struct {
	Ledger *trace.Ledger

	results []byte
	// A site is a folder, the contents of an offline.html, or a results.json
	// with at most the passages that lay beside it.
	folder fs.FS
	files  map[string][]byte
	single bool // set for an offline.html
}

// Open reads a site folder, a results.json or an offline.html.
func Open(name string) (*Site, error) {
	s, err := open(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a site folder, its results.json or its offline.html", name, err)
	}
	return s, nil
}

func open(name string) (*Site, error) {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("not found")
	} else if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return openFolder(os.DirFS(name))
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(strings.ToLower(filepath.Ext(name)), ".htm") {
		return openOffline(data)
	}
	s := &Site{results: data}
	if filepath.Base(name) == site.ResultsFile {
		// A results.json that was copied away has no sentences, and needs none.
		if passages, err := os.ReadFile(filepath.Join(filepath.Dir(name), site.PassagesFile)); err == nil {
			s.files = map[string][]byte{site.PassagesFile: passages}
		}
	}
	s.Ledger, err = trace.Parse(data)
	return s, err
}

func openOffline(document []byte) (*Site, error) {
	files, err := site.ReadOffline(document)
	if err != nil {
		return nil, err
	}
	s := &Site{results: files[site.ResultsFile], files: files, single: true}
	s.Ledger, err = trace.Parse(s.results)
	return s, err
}

func openFolder(folder fs.FS) (*Site, error) {
	results, err := fs.ReadFile(folder, site.ResultsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("not a site: it has no %s", site.ResultsFile)
	} else if err != nil {
		return nil, err
	}
	ledger, err := trace.Parse(results)
	return &Site{Ledger: ledger, results: results, folder: folder}, err
}

var errMissing = errors.New("missing")

// read returns one of the site's files, or errMissing.
func (s *Site) read(name string) ([]byte, error) {
	if data, ok := s.files[name]; ok {
		return data, nil
	}
	if s.folder == nil {
		return nil, errMissing
	}
	data, err := fs.ReadFile(s.folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		err = errMissing
	}
	return data, err
}

// htmlFiles lists the site's pages and any other HTML among them.
func (s *Site) htmlFiles() ([]string, error) {
	names := slices.Collect(maps.Keys(s.files))
	var err error
	if s.folder != nil {
		err = fs.WalkDir(s.folder, ".", func(name string, d fs.DirEntry, err error) error {
			if err != nil || name == "." {
				return err
			}
			if !d.IsDir() {
				names = append(names, name)
			} else if _, nested := fs.Stat(s.folder, path.Join(name, site.ResultsFile)); nested == nil || strings.HasPrefix(d.Name(), ".") {
				return fs.SkipDir // a repository's files, or another site inside this one
			}
			return nil
		})
	}
	return slices.DeleteFunc(names, func(name string) bool { return path.Ext(name) != ".html" || name == site.OfflineFile }), err
}

// readPassages returns nil for a site that came without them.
func (s *Site) readPassages() ([]site.Passage, error) {
	script, err := s.read(site.PassagesFile)
	if errors.Is(err, errMissing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return site.ReadPassages(script)
}
