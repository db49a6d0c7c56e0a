package serve

import (
	"context"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// A rerunner is an analysis whose result is its script and its data, joined.
// Each run also writes a file among the data, which is never the same twice.
type rerunner struct {
	*project
	runs   atomic.Int32
	result atomic.Pointer[string]
}

func (r *rerunner) read(name string) string {
	data, _ := os.ReadFile(r.path(name))
	return string(data)
}

func (r *rerunner) run(ctx context.Context) bool {
	n := r.runs.Add(1)
	result := r.read("script") + r.read("data/rows")
	if strings.HasPrefix(result, "endless") {
		<-ctx.Done()
		return false
	}
	if result += r.read("lib/helper"); result == "needy2" {
		r.write("log", strconv.Itoa(int(n)))
		return false
	}
	r.write("data/output", strconv.Itoa(int(n)))
	r.result.Store(&result)
	return true
}

func (r *rerunner) until(what string, holds func() bool) {
	r.tb.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.tb.Fatalf("never: %s", what)
		}
	}
}

func (r *rerunner) shows(text string) {
	r.tb.Helper()
	r.until("the page shows "+text, func() bool { return strings.HasPrefix(r.get("").body, text) })
}

func TestAnAnalysisRunsAgainOnlyWhenItsInputsChange(t *testing.T) {
	t.Parallel()
	r := &rerunner{project: &project{tb: t, dir: t.TempDir()}}
	r.write("script", "a")
	r.write("data/rows", "1")
	r.write("data/output", "0")
	r.write("content/index.md", "x")
	ctx, cancel := context.WithCancel(t.Context())
	ready, done := make(chan string), make(chan error)
	go func() {
		done <- Run(ctx, Options{
			Watch: []string{r.path("content")}, Ready: func(url string) { ready <- url },
			Analysis: &Analysis{Run: r.run, Folder: r.dir, Inputs: func() (code, data []string) {
				return []string{r.path("script")}, []string{r.path("data")}
			}},
			Render: func() (map[string][]byte, error) {
				if result := r.result.Load(); result != nil {
					return map[string][]byte{"index.html": []byte(*result + r.read("content/index.md"))}, nil
				}
				return nil, nil
			},
		})
	}()
	r.url = <-ready
	defer func() { cancel(); must(t, <-done) }()

	// The second run shows that the changing file is the analysis's own.
	r.shows("a1x")
	r.until("a second run", func() bool { return r.read("data/output") == "2" })
	r.await("its end", func(s status) bool { return !s.Running })
	r.write("content/index.md", "y")
	r.shows("a1y")
	time.Sleep(3 * copySettles)
	if runs := r.runs.Load(); runs != 2 {
		t.Errorf("%d runs after an edit to the prose, want 2", runs)
	}

	r.write("data/rows", "2")
	r.shows("a2y")

	// Prose renders during a run, and an edit to the script ends the run.
	before := r.runs.Load()
	r.write("script", "endless")
	r.until("an endless run", func() bool { return r.runs.Load() > before })
	r.write("content/index.md", "z")
	r.shows("a2z")
	r.write("script", "b")
	r.shows("b2z")

	// After a failure any file may be the cure, but for prose, packages and the run's own log.
	r.write("script", "needy")
	r.until("a failed run", func() bool { return r.read("log") != "" })
	r.await("its end", func(s status) bool { return !s.Running })
	before = r.runs.Load()
	r.write("content/index.md", "!")
	r.write("env/pyvenv.cfg", "")
	r.shows("b2!")
	time.Sleep(3 * copySettles)
	if runs := r.runs.Load() - before; runs != 0 {
		t.Errorf("%d more runs of a script that still fails", runs)
	}
	r.write("lib/helper", "+")
	r.shows("needy2+!")
}
