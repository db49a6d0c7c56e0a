// Package workspace finds the content, templates and static files that a
// command is to render, and writes out an editable copy of the built-in ones.
// It knows nothing of what the files say.
package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/driftpress/driftpress/content"
	"github.com/driftpress/driftpress/site"
)

// A Workspace holds the three folders on disk. One that is "" is built in.
type Workspace struct {
	content, templates, static string
	// Analysis lists the folder of the analysis source, in a checkout of driftpress.
	Analysis []string
}

// Open returns the workspace at dir, which is either a folder that [Init] wrote
// or a folder of manuscripts. With no dir it is the current folder, if that is a
// checkout of driftpress, and otherwise the built-in files.
func Open(dir string) (Workspace, error) {
	var w Workspace
	if inCheckout() {
		w = under(".")
		w.Analysis = []string{"analysis"}
	}
	if dir == "" {
		return w, nil
	}
	if !isDir(dir) {
		return w, fmt.Errorf("--content %s is not a folder; `driftpress init %[1]s` makes one", dir)
	}
	chosen := Workspace{content: filepath.Clean(dir)}
	switch {
	case isDir(filepath.Join(dir, "content")) && !exists(filepath.Join(dir, "site.yaml")):
		chosen = under(dir)
	case filepath.Base(chosen.content) == "content":
		chosen = under(filepath.Dir(chosen.content))
	}
	chosen.Analysis = w.Analysis
	return chosen, nil
}

func under(root string) Workspace {
	return Workspace{content: filepath.Join(root, "content"), templates: filepath.Join(root, "templates"), static: filepath.Join(root, "static")}
}

func inCheckout() bool {
	module, err := os.ReadFile("go.mod")
	first, _, _ := bytes.Cut(module, []byte("\n"))
	return err == nil && string(bytes.TrimSpace(first)) == "module github.com/driftpress/driftpress" && isDir("content")
}

// Options returns what to render for the site at sub within the content folder;
// "." is the folder itself. A sub-site that the workspace lacks is built in.
func (w Workspace) Options(sub string) (site.Options, error) {
	options := site.Options{Templates: onDisk(w.templates), Static: onDisk(w.static)}
	if dir := filepath.Join(w.content, sub); w.content != "" && (sub == "." || isDir(dir)) {
		options.Content, options.ContentName = os.DirFS(dir), filepath.ToSlash(dir)
		return options, nil
	}
	var err error
	options.ContentName = path.Join("content", sub)
	options.Content, err = fs.Sub(content.FS, sub)
	return options, err
}

// Folders returns the folders whose edits change the site.
func (w Workspace) Folders() []string {
	return slices.DeleteFunc([]string{w.content, w.templates, w.static}, func(dir string) bool { return dir == "" })
}

func onDisk(dir string) fs.FS {
	if !isDir(dir) {
		return nil
	}
	return os.DirFS(dir)
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}
