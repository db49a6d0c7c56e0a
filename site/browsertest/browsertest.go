// Package browsertest drives Chromium for tests. Every tab fails its test on a
// console error or on a request to another host. It knows nothing of the pages.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience bounds each step. It is long because tests share a busy machine.
const patience = 60 * time.Second

// A Browser is one running Chromium.
type Browser struct{ ctx context.Context }

// Start launches Chromium until the test ends, or skips the test when there is
// none on PATH.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	program := ""
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil {
			program = found
			break
		}
	}
	if program == "" {
		tb.Skip("Chromium is not on PATH")
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		// No name resolves, so a stray request is seen but never leaves the machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-proxy-server", true),
	})
	// The test's own context ends before its cleanups, which still need the browser.
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(tb.Context()), options...)
	ctx, stop := chromedp.NewContext(allocator)
	tb.Cleanup(func() { stop(); release() })
	if err := chromedp.Do(ctx); err != nil {
		tb.Fatalf("starting %s: %v", program, err)
	}
	return &Browser{ctx}
}

// A Tab is one page of a browser. Its methods end the test when they fail.
type Tab struct {
	tb  testing.TB
	ctx context.Context

	mu     sync.Mutex
	faults []string
}

// Tab opens a tab of 1280 by 900 pixels until the test ends, and then reports
// the faults that the test has not taken.
func (b *Browser) Tab(tb testing.TB) *Tab {
	tb.Helper()
	t := &Tab{tb: tb}
	ctx, closeTab := chromedp.NewContext(b.ctx, chromedp.WithListener(t.observe))
	t.ctx = ctx
	tb.Cleanup(func() {
		for _, fault := range t.TakeFaults() {
			tb.Error(fault)
		}
		closeTab()
	})
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 900)); err != nil {
		tb.Fatalf("opening a tab: %v", err)
	}
	return t
}

// TakeFaults returns and forgets the console errors and outside requests so far.
func (t *Tab) TakeFaults() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	faults := t.faults
	t.faults = nil
	return faults
}

func (t *Tab) observe(event any) {
	fault := ""
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		fault = "uncaught: " + e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			fault += " " + thrown.Description
		}
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			fault = "console.error:"
			for _, arg := range e.Args {
				fault += " " + string(arg.Value) + arg.Description
			}
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			fault = "browser error: " + e.Entry.Text + " " + e.Entry.URL
		}
	case *network.EventRequestWillBeSent:
		if isOutside(e.Request.URL) {
			fault = "outside request: " + e.Request.URL
		}
	}
	if fault != "" {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.faults = append(t.faults, fault)
	}
}

func isOutside(address string) bool {
	if strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "blob:") {
		return false
	}
	u, err := url.Parse(address)
	return err != nil || !slices.Contains([]string{"", "127.0.0.1", "localhost", "::1"}, u.Hostname())
}

// FileURL returns the address of a file, given its absolute path.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
