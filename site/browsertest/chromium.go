package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// unusedFeatures draw the window's own toolbar and pop-ups as web pages, or start
// processes ahead of need, at more cost than most tests.
const unusedFeatures = "Translate,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup," +
	"PreloadTopChromeWebUI,SpareRendererForSitePerProcess,OptimizationGuideOnDeviceModel,OptimizationHints,MediaRouter"

// thrift halves the cost of a test. Pages are laid out at their full size, but only a corner
// is turned into pixels, and each page uses the scripts that the one before it compiled.
var thrift = []chromedp.ExecAllocatorOption{
	chromedp.Flag("kiosk", true),
	chromedp.Flag("screen-info", "{64x64}"),
	chromedp.Flag("in-process-gpu", true),
	chromedp.Flag("disable-dev-shm-usage", false),
	chromedp.Flag("disable-features", unusedFeatures+",RenderDocument,PaintHolding,ScriptStreaming,BackgroundResourceFetch"),
}

// isTimed is true for a benchmark, which must see a page as a reader's browser would draw it.
func isTimed(tb testing.TB) bool {
	_, timed := tb.(*testing.B)
	return timed
}

func launchChromium(tb testing.TB) *Browser {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program(tb, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", unusedFeatures),
		chromedp.Flag("process-per-site", true),
		// No name resolves, so a stray request fails, which is a fault, and never leaves the machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-quic", true),
	)
	if !isTimed(tb) {
		options = append(options, thrift...)
	}
	// The test's own context ends before its cleanups, which still need the browser.
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(tb.Context()), options...)
	tb.Cleanup(release)
	first := openTab(tb, allocator)
	// A tab costs more to open than most pages, so each test hands its own on.
	idle := []*devTools{first}
	return &Browser{func(tb testing.TB, scripts Scripts) driver {
		if len(idle) == 0 {
			idle = append(idle, openTab(tb, first.ctx))
		}
		c := idle[len(idle)-1]
		idle = idle[:len(idle)-1]
		off := emulation.SetScriptExecutionDisabledParams{Value: !bool(scripts)}
		must(tb, errors.Join(call(c, emulation.SetScriptExecutionDisabled, off), c.scheme("light")))
		tb.Cleanup(func() { idle = append(idle, c) })
		return c
	}}
}

// openTab opens a tab that lasts as long as the browser, and acts as if it were in front.
func openTab(tb testing.TB, parent context.Context) *devTools {
	tb.Helper()
	c := &devTools{cornerOnly: !isTimed(tb)}
	c.ctx, _ = chromedp.NewContext(parent, chromedp.WithListener(c.observe), chromedp.WithNewWindow(false))
	must(tb, chromedp.Do(c.ctx))
	// No test reads what these three domains report.
	must(tb, errors.Join(call(c, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		call(c, css.Disable, cdp.Empty{}), call(c, dom.Disable, cdp.Empty{}), call(c, network.Disable, cdp.Empty{})))
	return c
}

// devTools works a tab of Chromium.
type devTools struct {
	ctx        context.Context
	cornerOnly bool

	mu     sync.Mutex
	faults []string
}

func run[T any](c *devTools, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func call[P, R any](c *devTools, command cdp.Command[P, R], parameters P) error {
	return failure(chromedp.Call(c.ctx, command, parameters))
}

func failure[T any](_ T, err error) error { return err }

func (c *devTools) eval(expression string) (json.RawMessage, error) {
	return run(c, chromedp.Evaluate[json.RawMessage](expression, chromedp.EvalAwaitPromise))
}

func (c *devTools) open(address string) error {
	return load(c, page.Navigate, page.NavigateParams{URL: address})
}

func (c *devTools) reload() error { return load(c, page.Reload, page.ReloadParams{}) }

// load waits for the page that a command brings.
func load[P, R any](c *devTools, command cdp.Command[P, R], parameters P) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	loads := chromedp.Events(ctx, page.LoadEventFired)
	if err := call(c, command, parameters); err != nil {
		return err
	}
	for _, err := range loads {
		return err
	}
	return ctx.Err()
}

func (c *devTools) back() error {
	// A script that calls history.back can lose its page before it has answered.
	history, err := chromedp.Call(c.ctx, page.GetNavigationHistory, cdp.Empty{})
	if err != nil || history.CurrentIndex == 0 {
		return errors.Join(errors.New("there is no page to go back to"), err)
	}
	entry := page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID}
	return call(c, page.NavigateToHistoryEntry, entry)
}

func (c *devTools) point(x, y float64, click bool) error {
	if click {
		return failure(run(c, chromedp.MouseClickXY(x, y)))
	}
	return failure(run(c, chromedp.MouseEvent("mouseMoved", x, y)))
}

func (c *devTools) press(keys string) error {
	if keys == BackTabulator {
		return failure(run(c, chromedp.KeyEvent(Tabulator, chromedp.KeyModifiers(kb.ModifierShift))))
	}
	return failure(run(c, chromedp.KeyEvent(keys)))
}

func (c *devTools) resize(width, height int) error {
	return c.emulate(width, height, false)
}

func (c *devTools) emulate(width, height int, touch bool) error {
	size := emulation.SetDeviceMetricsOverrideParams{Width: int64(width), Height: int64(height), DeviceScaleFactor: 1, DontSetVisibleSize: &c.cornerOnly}
	return errors.Join(call(c, emulation.SetDeviceMetricsOverride, size),
		call(c, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: touch}))
}

func (c *devTools) pdf() ([]byte, error) { return run(c, chromedp.PrintToPDF()) }

func (c *devTools) scheme(name string) error {
	return call(c, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}, {Name: "prefers-reduced-motion", Value: "reduce"}},
	})
}

func (c *devTools) takeFaults() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	faults := c.faults
	c.faults = nil
	return faults
}

func (c *devTools) observe(event any) {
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
	}
	if fault != "" {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.faults = append(c.faults, fault)
	}
}

// chromium returns the tab's driver, for the actions that only Chromium offers.
func (t *Tab) chromium() *devTools {
	t.tb.Helper()
	c, ok := t.driver.(*devTools)
	if !ok {
		t.tb.Fatal("this action needs Chromium")
	}
	return c
}

// Phone makes a tab of Chromium a touch screen 375 pixels wide.
func (t *Tab) Phone() {
	t.tb.Helper()
	t.must(t.chromium().emulate(375, 740, true))
}

// Tap touches an element, in a tab that [Tab.Phone] has set up.
func (t *Tab) Tap(selector string) {
	t.tb.Helper()
	t.must(failure(run(t.chromium(), chromedp.TapXY(t.Point(selector)))))
}

// Scheme sets the preferred colour scheme of a tab of Chromium to "light" or "dark".
func (t *Tab) Scheme(name string) {
	t.tb.Helper()
	t.must(t.chromium().scheme(name))
}

// Download clicks a link and returns what Chromium saves under the given name.
func (t *Tab) Download(selector, name string) []byte {
	t.tb.Helper()
	dir := t.tb.TempDir()
	behaviour := browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}
	t.must(call(t.chromium(), browser.SetDownloadBehavior, behaviour))
	t.Click(selector)
	var data []byte
	until(t.tb, "the download of "+name, func() (done bool, err error) {
		data, err = os.ReadFile(filepath.Join(dir, name))
		return len(data) > 0, err
	})
	return data
}
