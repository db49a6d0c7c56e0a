package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/content"
	"github.com/driftpress/driftpress/static"
	"github.com/driftpress/driftpress/templates"
)

// Init writes the built-in content, templates and style sheets into dir. If any
// file there would change, it writes nothing.
func Init(dir string) error {
	files, err := editableFiles()
	if err != nil {
		return err
	}
	var missing, conflicts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if !exists(target) {
			missing = append(missing, name)
		} else if data, err := os.ReadFile(target); err != nil || !bytes.Equal(data, files[name]) {
			conflicts = append(conflicts, target)
		}
	}
	if len(conflicts) > 0 {
		return fmt.Errorf("init never overwrites, and these already exist: %s\nChoose a new folder", strings.Join(conflicts, ", "))
	}
	for _, name := range missing {
		if err := create(filepath.Join(dir, filepath.FromSlash(name)), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// editableFiles leaves out what an edit could not affect or should not: Go
// files, the printed values that the analysis embeds, and scripts and fonts.
func editableFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	add := func(folder string, fsys fs.FS, wanted func(name string) bool) error {
		return fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && wanted(name) {
				files[path.Join(folder, name)], err = fs.ReadFile(fsys, name)
			}
			return err
		})
	}
	return files, errors.Join(
		add("content", content.FS, func(name string) bool { return path.Ext(name) != ".go" && path.Ext(name) != ".csv" }),
		add("templates", templates.FS, func(name string) bool { return path.Ext(name) == ".html" }),
		add("static", static.FS, func(name string) bool { return path.Ext(name) == ".css" && !strings.HasPrefix(name, "lib/") }),
	)
}

// create writes a new file whole, or leaves none.
func create(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
