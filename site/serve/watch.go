package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// One save or copy is several events, and is over after this much quiet.
const (
	saveSettles = 4 * time.Millisecond
	copySettles = 100 * time.Millisecond
)

// watch calls changed at once, and again after every burst of changes at any depth
// of the roots, until ctx is done. A change during the call brings another call.
// Folders come, go and move, so each round watches them afresh.
func watch(ctx context.Context, roots []string, settle time.Duration, changed func()) error {
	for ctx.Err() == nil {
		notify, err := fsnotify.NewWatcher()
		if err != nil {
			return fmt.Errorf("cannot watch for changes: %w", err)
		}
		for _, root := range roots {
			err = cmp.Or(err, addTree(notify, resolve(root)))
		}
		if err != nil {
			return errors.Join(err, notify.Close())
		}
		changed()
		awaitBurst(ctx, notify, within(roots), settle)
		go notify.Close() // which takes longer than a render
	}
	return nil
}

func addTree(notify *fsnotify.Watcher, root string) (failed error) {
	// The parent tells when the root is made or replaced, as a change of git
	// branch may do. Everything else works without it.
	_ = notify.Add(filepath.Dir(root))
	walk(root, func(path string, d fs.DirEntry) {
		if !d.IsDir() || failed != nil {
			return
		}
		if err := notify.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			failed = fmt.Errorf("cannot watch %s: %w; the system's limit on watches or open files may be too low", path, err)
		}
	})
	return failed
}

// awaitBurst returns when some changes that matter have been followed by quiet, or ctx is done.
func awaitBurst(ctx context.Context, notify *fsnotify.Watcher, matters func(path string) bool, settle time.Duration) {
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-quiet:
			return
		case event := <-notify.Events:
			if event.Op != fsnotify.Chmod && matters(filepath.Clean(event.Name)) {
				quiet = time.After(settle)
			}
		case err := <-notify.Errors:
			// Unless a file only came and went, events were lost, and anything may have changed.
			if !errors.Is(err, fs.ErrNotExist) {
				quiet = time.After(settle)
			}
		}
	}
}

// within returns a test of whether a path is one of the roots, or under one and no scratch file.
func within(roots []string) func(path string) bool {
	isRoot := map[string]bool{}
	for _, root := range roots {
		isRoot[resolve(root)] = true
	}
	return func(path string) bool {
		for !isRoot[path] && !isScratch(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
		return isRoot[path]
	}
}

// resolve returns a path as events will name it.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}

// walk visits top and what is under it, apart from scratch files, installed packages,
// built sites and whatever cannot be read. Folders may vanish at any time, so that is no error.
func walk(top string, visit func(path string, d fs.DirEntry)) {
	_ = filepath.WalkDir(top, func(path string, d fs.DirEntry, _ error) error {
		switch {
		case d == nil:
		case path == top || !isScratch(path) && (!d.IsDir() || !isGenerated(path)):
			visit(path, d)
		case d.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

func isGenerated(folder string) bool {
	return slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta", "offline.html"}, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(folder, mark))
		return err == nil
	})
}

// scratch matches hidden files, packages, and what Vim, Emacs, JetBrains, Kate and Office
// leave beside a file while editing it.
var scratch = regexp.MustCompile(`^(\.|~\$|#.*#$|4913$|node_modules$|renv$|__pycache__$)|(~|\.sw[a-px]|\.tmp|\.kate-swp|\.crswap|___jb_\w+___)$`)

func isScratch(path string) bool { return scratch.MatchString(filepath.Base(path)) }
