// Package browsertest drives Chromium, Firefox and WebKit for tests, behind one
// set of actions. A tab fails its test on a script error and, in Chromium, on a
// console error or a failed request, as any to another host is. It knows nothing of the pages.
// Browsers ask for reduced motion, since they paint each frame without a graphics card.
package browsertest

import (
	"encoding/json"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience bounds each step. It is long because tests share a busy machine.
const patience = 60 * time.Second

// An Engine is a family of browsers.
type Engine string

// The engines that [Launch] can start.
const (
	Chromium Engine = "Chromium"
	Firefox  Engine = "Firefox"
	WebKit   Engine = "WebKit"
)

// Scripts says whether a tab runs the scripts of its pages. [Eval] works either way.
type Scripts bool

// The two settings of [Scripts].
const (
	RunsScripts   Scripts = true
	BlocksScripts Scripts = false
)

// A driver works one tab by the protocol of its browser.
type driver interface {
	eval(expression string) (json.RawMessage, error)
	open(address string) error
	back() error
	reload() error
	point(x, y float64, click bool) error
	press(keys string) error
	resize(width, height int) error
	pdf() ([]byte, error)
	takeFaults() []string
}

// A Browser is one running browser.
type Browser struct {
	newTab func(testing.TB, Scripts) driver
}

// Start launches Chromium.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	return Launch(tb, Chromium)
}

// Launch runs a browser until the test ends. It skips the test under -short, or
// when the browser or its driver is not on PATH.
func Launch(tb testing.TB, engine Engine) *Browser {
	tb.Helper()
	if testing.Short() {
		tb.Skip("a browser takes seconds")
	}
	switch engine {
	case Firefox:
		return launchFirefox(tb)
	case WebKit:
		return launchWebKit(tb)
	default:
		return launchChromium(tb)
	}
}

// program returns the first of the names that is on PATH, or skips the test.
func program(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			return found
		}
	}
	tb.Skipf("%s is not on PATH", names[0])
	return ""
}

// A Tab is one page of a browser. Its methods end the test when they fail.
type Tab struct {
	tb     testing.TB
	driver driver
}

// Tab opens a tab of 1280 by 900 pixels until the test ends, and then reports
// the faults that the test has not taken. Only Chromium has several at once.
func (b *Browser) Tab(tb testing.TB) *Tab {
	tb.Helper()
	return b.TabThat(tb, RunsScripts)
}

// TabThat is like [Browser.Tab], with a choice about scripts.
func (b *Browser) TabThat(tb testing.TB, scripts Scripts) *Tab {
	tb.Helper()
	t := &Tab{tb, b.newTab(tb, scripts)}
	tb.Cleanup(func() {
		for _, fault := range t.TakeFaults() {
			tb.Error(fault)
		}
		// The tab's next test must not hear of this test's server going away.
		if protocol, _ := try[string](t, "location.protocol"); protocol == "http:" {
			t.Open("about:blank")
			t.TakeFaults()
		}
	})
	t.Resize(1280, 900)
	return t
}

// TakeFaults returns and forgets the errors so far.
func (t *Tab) TakeFaults() []string { return t.driver.takeFaults() }

func (t *Tab) must(err error) {
	t.tb.Helper()
	must(t.tb, err)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// FileURL returns the address of a file, given its absolute path.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
