package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A project is a folder under preview. Its page shows the text of every .md
// file in content/, and fails to render if that has a "!".
type project struct {
	tb      testing.TB
	dir     string
	url     string
	stop    func()
	renders atomic.Int32
}

func newProject(tb testing.TB, text string) *project {
	p := &project{tb: tb, dir: tb.TempDir()}
	p.write("content/index.md", text)
	p.write("analysis/stats/ece.go", "package stats")
	p.write("data/DEMO.XPT", "rows")
	p.start("127.0.0.1:0")
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, text string) {
	p.tb.Helper()
	must(p.tb, os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	must(p.tb, os.WriteFile(p.path(name), []byte(text), 0o666))
}

func (p *project) render() (map[string][]byte, error) {
	p.renders.Add(1)
	text := ""
	for _, pattern := range []string{"content/*.md", "content/*/*/*.md"} {
		paths, _ := filepath.Glob(p.path(pattern))
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			text += string(data)
		}
	}
	if strings.Contains(text, "!") {
		return nil, errors.New("index.md:1:2: unknown key\n  " + text)
	}
	page := []byte(`<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'self' data:; style-src 'unsafe-inline'">` +
		`<link rel="icon" href="data:,"><body style="height:5000px"><main id="top">` + text + `</main><script src="/site.js"></script></body>`)
	script, _ := os.ReadFile(p.path("content/site.js"))
	return map[string][]byte{"index.html": page, "paper/index.html": page, "site.js": append(script, "// big"...)}, nil
}

func (p *project) start(addr string) {
	ctx, cancel := context.WithCancel(context.Background())
	ready, done := make(chan string), make(chan error, 1)
	go func() {
		done <- Run(ctx, Options{
			Addr:   addr,
			Render: p.render,
			Slow: func(name string) ([]byte, bool) {
				return []byte(`<link rel="icon" href="data:,"><body>whole</body>`), name == "offline.html"
			},
			Watch: []string{p.path("content"), p.path("templates")},
			Stale: []string{p.path("analysis"), p.path("data")},
			Ready: func(url string) { ready <- url },
		})
	}()
	select {
	case p.url = <-ready:
	case err := <-done:
		p.tb.Error(err)
	}
	p.stop = sync.OnceFunc(func() {
		cancel()
		must(p.tb, <-done)
	})
	p.tb.Cleanup(p.stop)
}

type answer struct {
	code   int
	header http.Header
	body   string
}

// get takes headers as pairs of name and value.
func (p *project) get(path string, headers ...string) answer {
	p.tb.Helper()
	request, err := http.NewRequestWithContext(p.tb.Context(), http.MethodGet, p.url+path, nil)
	must(p.tb, err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(p.tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(p.tb, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

// await follows the events until one satisfies done, and returns it.
func (p *project) await(what string, done func(status) bool) (s status) {
	p.tb.Helper()
	client := http.Client{Timeout: 20 * time.Second}
	response, err := client.Get(p.url + eventsPath[1:])
	must(p.tb, err)
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			if must(p.tb, json.Unmarshal([]byte(data), &s)); done(s) {
				return s
			}
		}
	}
	p.tb.Fatalf("waited in vain for %s; the last status was %+v", what, s)
	return s
}

func (p *project) shows(text string) status {
	p.tb.Helper()
	return p.await(text, func(s status) bool {
		page := p.get("").body
		return s.Error == "" && strings.Contains(page, ">"+text+"<") && strings.Contains(page, s.Version)
	})
}

func TestServesTheSiteAndNothingElse(t *testing.T) {
	t.Parallel()
	p := newProject(t, "one")
	for path, want := range map[string]string{
		"":             "</script></body>",
		"paper":        "</script></body>",
		"paper/?q=1":   "</script></body>",
		"site.js":      "// big",
		"offline.html": "<body>whole</body>",
		scriptPath[1:]: "})();",
	} {
		if got := p.get(path); got.code != http.StatusOK || !strings.HasSuffix(strings.TrimSpace(got.body), want) {
			t.Errorf("/%s: %+v", path, got)
		}
	}
	for _, path := range []string{"content/index.md", "../data/DEMO.XPT", "%2e%2e/data/DEMO.XPT", "serve.go", "_driftpress/embed.go"} {
		if got := p.get(path); got.code != http.StatusNotFound {
			t.Errorf("/%s: %+v", path, got)
		}
	}
	for host, want := range map[string]int{"localhost:80": 200, "[::1]:8000": 200, "example.org": 403, "127.0.0.1.example.org:80": 403} {
		if got := p.get("", "Host", host); got.code != want {
			t.Errorf("Host %s: status %d, want %d", host, got.code, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	t.Parallel()
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0", "8000"} {
		if err := Run(t.Context(), Options{Addr: addr}); err == nil || !strings.Contains(err.Error(), "loopback") {
			t.Errorf("%s: error = %v", addr, err)
		}
	}
	taken, err := listen("localhost:0")
	must(t, err)
	defer taken.Close()
	if err := Run(t.Context(), Options{Addr: taken.Addr().String()}); err == nil || !strings.Contains(err.Error(), "another port") {
		t.Errorf("on a port in use, error = %v", err)
	}
}

func TestBrowserKeepsWhatDidNotChange(t *testing.T) {
	t.Parallel()
	p := newProject(t, "one")
	page, asset := p.get("").header.Get("ETag"), p.get("site.js").header.Get("ETag")
	p.write("content/index.md", "two")
	p.shows("two")
	if a, b := p.get("", "If-None-Match", page).code, p.get("site.js", "If-None-Match", asset).code; a != 200 || b != 304 {
		t.Errorf("the page has status %d and the asset %d", a, b)
	}
}

func TestEveryWayOfSaving(t *testing.T) {
	t.Parallel()
	p := newProject(t, "one")
	rename := func(from, to string) { must(t, os.Rename(p.path(from), p.path(to))) }

	for _, text := range []string{"renamed over", "and again"} {
		p.write("content/.index.md.tmp", text)
		rename("content/.index.md.tmp", "content/index.md")
		p.shows(text)
	}
	rename("content/index.md", "content/index.md~")
	p.write("content/index.md", "a")
	p.shows("a")

	p.write("content/new/deep/page.md", "b")
	p.shows("ab")
	p.write("content/new/deep/page.md", "c")
	p.shows("ac")
	rename("content/new", "content/moved")
	p.write("content/index.md", "A")
	p.shows("Ac")
	p.write("content/moved/deep/page.md", "d")
	p.shows("Ad")

	must(t, os.RemoveAll(p.path("content")))
	p.shows("")
	for _, text := range []string{"another branch", "edited there"} {
		p.write("content/index.md", text)
		p.shows(text)
	}
}

func TestScratchFilesAndNeighboursCauseNoRender(t *testing.T) {
	t.Parallel()
	p := newProject(t, "one")
	before := p.shows("one")
	for _, name := range []string{".index.md.swp", "index.md~", "#index.md#", "4913", "index.md___jb_tmp___", ".git/index", "../notes.md"} {
		p.write("content/"+name, "x")
	}
	time.Sleep(100 * time.Millisecond)
	if n := p.renders.Load(); n != 1 {
		t.Errorf("%d renders", n)
	}

	// A folder that did not exist is watched too, and a render that changes nothing reloads nothing.
	p.write("templates/unused.html", "x")
	if after := p.await("a render", func(status) bool { return p.renders.Load() > 1 }); after.Version != before.Version {
		t.Error("the version changed")
	}
}

func TestFailedRenders(t *testing.T) {
	t.Parallel()
	p := newProject(t, "broken!")
	if got := p.get(""); got.code != http.StatusServiceUnavailable || !strings.Contains(got.body, scriptPath) {
		t.Errorf("before any good render: %+v", got)
	}
	p.write("content/index.md", "good")
	good := p.shows("good")

	p.write("content/.new", "bad!")
	must(t, os.Rename(p.path("content/.new"), p.path("content/index.md")))
	bad := p.await("the error", func(s status) bool { return s.Error == "index.md:1:2: unknown key\n  bad!" })
	if bad.Version != good.Version || !strings.Contains(p.get("").body, ">good<") {
		t.Error("the last good site is gone")
	}
}

func TestOnlyRealChangesMakeNumbersStale(t *testing.T) {
	t.Parallel()
	p := newProject(t, "one")
	stale := func(want ...string) {
		t.Helper()
		p.await(strings.Join(want, " "), func(s status) bool { return slices.Equal(s.Stale, want) })
	}
	p.write("analysis/stats/ece.go", "package stats")
	p.write("analysis/stats/ece_test.go", "package stats")
	p.write("analysis/notes.txt", "x")
	info, err := os.Stat(p.path("data/DEMO.XPT"))
	must(t, err)
	p.write("data/DEMO.XPT", "rowz")
	must(t, os.Chtimes(p.path("data/DEMO.XPT"), info.ModTime(), info.ModTime()))
	stale("data/DEMO.XPT")

	p.write("data/DEMO.XPT", "rows")
	stale()
	p.write("analysis/fresh/auc.go", "package fresh")
	must(t, os.Rename(p.path("analysis/stats"), p.path("elsewhere")))
	stale("analysis/fresh/auc.go", "analysis/stats/ece.go")
	if n := p.renders.Load(); n != 1 {
		t.Errorf("%d renders", n)
	}
}
