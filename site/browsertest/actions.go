package browsertest

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Run runs any chromedp action in the tab and returns its result.
func Run[T any](t *Tab, action chromedp.Action[T]) T {
	t.tb.Helper()
	result, err := try(t, action)
	if err != nil {
		t.tb.Fatal(err)
	}
	return result
}

func try[T any](t *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Eval returns the value of a JavaScript expression, awaiting a promise.
func Eval[T any](t *Tab, expression string) T {
	t.tb.Helper()
	result, err := try(t, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		t.tb.Fatalf("%.300s: %v", expression, err)
	}
	return result
}

func call[P, R any](t *Tab, command cdp.Command[P, R], params P) {
	t.tb.Helper()
	if _, err := chromedp.Call(t.ctx, command, params); err != nil {
		t.tb.Fatalf("%s: %v", command.Method, err)
	}
}

// Open loads an address afresh, even when only its fragment is new.
func (t *Tab) Open(address string) {
	t.tb.Helper()
	document, _, _ := strings.Cut(address, "#")
	if current, err := try(t, chromedp.Evaluate[string]("location.href")); err != nil || strings.HasPrefix(current, document) {
		Run(t, chromedp.Navigate("about:blank"))
	}
	Run(t, chromedp.Navigate(address))
}

// Back presses the browser's Back button, and does not wait for the page.
func (t *Tab) Back() {
	t.tb.Helper()
	// A script that calls history.back can lose its page before it has answered.
	history, err := chromedp.Call(t.ctx, page.GetNavigationHistory, cdp.Empty{})
	if err != nil || history.CurrentIndex == 0 {
		t.tb.Fatalf("there is no page to go back to: %v", err)
	}
	call(t, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID})
}

// Exec runs JavaScript for its effect.
func (t *Tab) Exec(script string) {
	t.tb.Helper()
	Eval[chromedp.Void](t, script)
}

// Wait waits until a JavaScript expression is truthy. It outlasts navigations
// and works when the page's own scripts are off.
func (t *Tab) Wait(expression string) {
	t.tb.Helper()
	t.until(expression, func() (bool, error) { return try(t, chromedp.Evaluate[bool]("!!("+expression+")")) })
}

func (t *Tab) until(what string, done func() (bool, error)) {
	t.tb.Helper()
	// Asking ever less often leaves a busy browser the time to finish.
	for start := time.Now(); ; time.Sleep(min(5*time.Millisecond+time.Since(start)/8, 100*time.Millisecond)) {
		ok, err := done()
		if ok {
			return
		}
		if time.Since(start) > patience {
			t.tb.Fatalf("waited in vain for %s (last error: %v)", what, err)
		}
	}
}

// Visible returns a JavaScript expression for the first displayed element that
// matches a CSS selector.
func Visible(selector string) string {
	return "[...document.querySelectorAll(" + strconv.Quote(selector) + ")].find(e => e.checkVisibility())"
}

// Text waits for a displayed element and returns its text.
func (t *Tab) Text(selector string) string {
	t.tb.Helper()
	t.Wait(Visible(selector))
	return Eval[string](t, Visible(selector)+".innerText")
}

// Point waits for a displayed element, scrolls to it if it is covered or out
// of view, and returns the middle of its first line.
func (t *Tab) Point(selector string) (x, y float64) {
	t.tb.Helper()
	// Until then, a script may not be listening, and a font may move the element.
	t.Wait(Visible(selector) + ` && document.readyState === "complete" && document.fonts.status === "loaded"`)
	locate := `(e => {
		const middle = () => { const r = e.getClientRects()[0]; return [r.x + r.width / 2, r.y + r.height / 2] };
		if (!e.contains(document.elementFromPoint(...middle()))) e.scrollIntoView({block: "center", inline: "center", behavior: "instant"});
		return middle();
	})(` + Visible(selector) + `)`
	// The page may still be scrolling, so the place counts once it has stayed the same.
	at := Eval[[2]float64](t, locate)
	t.until(selector+" to come to rest", func() (bool, error) {
		time.Sleep(20 * time.Millisecond)
		before := at
		at = Eval[[2]float64](t, locate)
		return at == before, nil
	})
	return at[0], at[1]
}

// Click clicks an element with the mouse.
func (t *Tab) Click(selector string) {
	t.tb.Helper()
	Run(t, chromedp.MouseClickXY(t.Point(selector)))
}

// Hover moves the mouse over an element.
func (t *Tab) Hover(selector string) {
	t.tb.Helper()
	x, y := t.Point(selector)
	Run(t, chromedp.MouseEvent("mouseMoved", x, y))
}

// Tap touches an element, in a tab that [Tab.Phone] has set up.
func (t *Tab) Tap(selector string) {
	t.tb.Helper()
	Run(t, chromedp.TapXY(t.Point(selector)))
}

// Type presses keys; package chromedp/kb names the special ones.
func (t *Tab) Type(keys string) {
	t.tb.Helper()
	Run(t, chromedp.KeyEvent(keys))
}

// Phone makes the tab a touch screen 375 pixels wide.
func (t *Tab) Phone() {
	t.tb.Helper()
	Run(t, chromedp.EmulateViewport(375, 740, chromedp.EmulateTouch))
}

// Scheme sets the reader's preferred colour scheme to "light" or "dark".
func (t *Tab) Scheme(name string) {
	t.tb.Helper()
	call(t, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}},
	})
}

// DisableScripts turns the page's JavaScript off. [Eval] still works.
func (t *Tab) DisableScripts() {
	t.tb.Helper()
	call(t, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// Download clicks a link and returns what the browser saves under the given name.
func (t *Tab) Download(selector, name string) []byte {
	t.tb.Helper()
	dir := t.tb.TempDir()
	call(t, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	t.Click(selector)
	var data []byte
	t.until("the download of "+name, func() (done bool, err error) {
		data, err = os.ReadFile(filepath.Join(dir, name))
		return len(data) > 0, err
	})
	return data
}
