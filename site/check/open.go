// Package check holds a built site to a fresh run of its analysis, and compares
// two sites. It reads what was published, not the manuscripts behind it, and
// runs no analysis itself.
package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
)

// A Site is a built site, or as much of one as its name leads to.
type Site struct {
	Ledger *trace.Ledger

	results  []byte
	files    map[string][]byte // pages, downloads and data scripts
	folder   fs.FS             // set for a whole folder
	passages []byte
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
		s.passages, _ = os.ReadFile(filepath.Join(filepath.Dir(name), site.PassagesFile))
	}
	s.Ledger, err = trace.Parse(data)
	return s, err
}

func openOffline(document []byte) (*Site, error) {
	files, err := site.ReadOffline(document)
	if err != nil {
		return nil, err
	}
	return fromFiles(files)
}

func openFolder(folder fs.FS) (*Site, error) {
	if _, err := fs.Stat(folder, site.ResultsFile); err != nil {
		return nil, fmt.Errorf("not a site: it has no %s", site.ResultsFile)
	}
	files := map[string][]byte{}
	err := fs.WalkDir(folder, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case d.IsDir() && name != ".":
			// A repository's files, or another site inside this one, are not ours to judge.
			if _, nested := fs.Stat(folder, path.Join(name, site.ResultsFile)); nested == nil || strings.HasPrefix(d.Name(), ".") {
				return fs.SkipDir
			}
		case isPage(name) || isDownload(name) || name == site.ResultsFile || name == site.ResultsScript || name == site.PassagesFile:
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s, err := fromFiles(files)
	if err == nil {
		s.folder = folder
	}
	return s, err
}

func fromFiles(files map[string][]byte) (*Site, error) {
	ledger, err := trace.Parse(files[site.ResultsFile])
	return &Site{Ledger: ledger, results: files[site.ResultsFile], files: files, passages: files[site.PassagesFile]}, err
}

func isPage(name string) bool { return path.Ext(name) == ".html" }

func isDownload(name string) bool {
	return strings.HasPrefix(name, "downloads/") && (path.Ext(name) == ".csv" || path.Ext(name) == ".svg")
}

func (s *Site) readPassages() ([]site.Passage, error) {
	if s.passages == nil {
		return nil, nil
	}
	return site.ReadPassages(s.passages)
}
