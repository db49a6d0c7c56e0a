package browsertest

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

// Keys for [Tab.Type]. BackTabulator is Shift with Tab, and is typed on its own.
const (
	Tabulator     = kb.Tab
	BackTabulator = kb.Shift + kb.Tab
	Enter         = kb.Enter
	Escape        = kb.Escape
	ArrowDown     = kb.ArrowDown
	PageDown      = kb.PageDown
)

func try[T any](t *Tab, expression string) (result T, err error) {
	raw, err := t.driver.eval(expression)
	if err == nil {
		err = json.Unmarshal(raw, &result)
	}
	return result, err
}

// Eval returns the value of a JavaScript expression, awaiting a promise.
func Eval[T any](t *Tab, expression string) T {
	t.tb.Helper()
	result, err := try[T](t, expression)
	if err != nil {
		t.tb.Fatalf("%.300s: %v", expression, err)
	}
	return result
}

// Exec runs JavaScript statements for their effect.
func (t *Tab) Exec(script string) {
	t.tb.Helper()
	Eval[bool](t, "(() => {\n"+script+"\n;return true })()")
}

// Open loads an address afresh, even when only its fragment is new.
func (t *Tab) Open(address string) {
	t.tb.Helper()
	document, _, _ := strings.Cut(address, "#")
	if current, err := try[string](t, "location.href"); err != nil || strings.HasPrefix(current, document) {
		t.must(t.driver.open("about:blank"))
	}
	t.must(t.driver.open(address))
}

// Back presses the browser's Back button, and need not wait for the page.
func (t *Tab) Back() {
	t.tb.Helper()
	t.must(t.driver.back())
}

// Reload presses the browser's Reload button.
func (t *Tab) Reload() {
	t.tb.Helper()
	t.must(t.driver.reload())
}

// Resize sets the size of the window.
func (t *Tab) Resize(width, height int) {
	t.tb.Helper()
	t.must(t.driver.resize(width, height))
}

// Wait waits until a JavaScript expression is truthy. It outlasts navigations
// and works when the page's own scripts are off.
func (t *Tab) Wait(expression string) {
	t.tb.Helper()
	until(t.tb, expression, func() (bool, error) { return try[bool](t, "!!("+expression+")") })
}

func until(tb testing.TB, what string, done func() (bool, error)) {
	tb.Helper()
	// Asking ever less often leaves a busy browser the time to finish.
	for start := time.Now(); ; time.Sleep(min(10*time.Millisecond+time.Since(start)/4, 250*time.Millisecond)) {
		if ok, err := done(); ok {
			return
		} else if time.Since(start) > patience {
			tb.Fatalf("waited in vain for %s (last error: %v)", what, err)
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
	// Until the page has loaded, a script may not be listening, and a font may move the element.
	locate := `(e => {
		if (!e || document.readyState !== "complete" || document.fonts.status !== "loaded") return [];
		const middle = () => { const r = e.getClientRects()[0]; return [r.x + r.width / 2, r.y + r.height / 2] };
		if (!e.contains(document.elementFromPoint(...middle()))) e.scrollIntoView({block: "center", inline: "center", behavior: "instant"});
		return middle();
	})(` + Visible(selector) + `)`
	// The page may still be scrolling, so the place counts once it has stayed the same.
	until(t.tb, selector+" to show and come to rest", func() (bool, error) {
		at, err := try[[]float64](t, locate)
		if len(at) == 0 {
			return false, err
		}
		same := at[0] == x && at[1] == y
		if x, y = at[0], at[1]; !same {
			time.Sleep(15 * time.Millisecond) // with the poll's own pause, more than a frame
		}
		return same, nil
	})
	return x, y
}

// Click clicks an element with the mouse.
func (t *Tab) Click(selector string) {
	t.tb.Helper()
	t.ClickAt(t.Point(selector))
}

// ClickAt clicks a point of the window.
func (t *Tab) ClickAt(x, y float64) {
	t.tb.Helper()
	t.must(t.driver.point(x, y, true))
}

// HoverAt moves the mouse to a point of the window.
func (t *Tab) HoverAt(x, y float64) {
	t.tb.Helper()
	t.must(t.driver.point(x, y, false))
}

// Type presses keys.
func (t *Tab) Type(keys string) {
	t.tb.Helper()
	t.must(t.driver.press(keys))
}

// A Sheet is one printed page.
type Sheet struct {
	Text string
	// Margin shows its left eighth.
	Margin image.Image
}

// TextOf returns the text of all the sheets.
func TextOf(sheets []Sheet) string {
	var text strings.Builder
	for _, sheet := range sheets {
		text.WriteString(sheet.Text)
	}
	return text.String()
}

// Sheets prints the page, and reads each sheet back with Poppler.
func (t *Tab) Sheets() []Sheet {
	t.tb.Helper()
	pdf, err := t.driver.pdf()
	t.must(err)
	convert := func(name string, arguments ...string) *bytes.Buffer {
		cmd := exec.CommandContext(t.tb.Context(), program(t.tb, name), arguments...)
		cmd.Stdin = bytes.NewReader(pdf)
		output, err := cmd.Output()
		t.must(err)
		return bytes.NewBuffer(output)
	}
	texts, pictures := convert("pdftotext", "-raw", "-", "-").String(), convert("pdftoppm", "-png", "-r", "40", "-W", "42", "-")
	var sheets []Sheet
	for text := range strings.SplitSeq(strings.TrimSuffix(texts, "\f"), "\f") {
		picture, err := png.Decode(pictures)
		t.must(err)
		sheets = append(sheets, Sheet{text, picture})
	}
	return sheets
}
