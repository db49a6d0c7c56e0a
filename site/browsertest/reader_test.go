package browsertest_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/site/browsertest"
)

var (
	visible = browsertest.Visible
	quoted  = strconv.Quote
)

// A reader is a tab with the checks that the tests share.
type reader struct {
	*browsertest.Tab
	tb testing.TB
}

func (r reader) expect(expression, failure string) {
	r.tb.Helper()
	if !browsertest.Eval[bool](r.Tab, "!!("+expression+")") {
		r.tb.Errorf("%s (%s)", failure, expression)
	}
}

func (r reader) number(expression string) float64 {
	r.tb.Helper()
	return browsertest.Eval[float64](r.Tab, expression)
}

func (r reader) text(expression string) string {
	r.tb.Helper()
	return browsertest.Eval[string](r.Tab, expression)
}

func squeeze(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

// inOrder checks that a text holds some phrases in the given order, whatever its spacing and case.
func (r reader) inOrder(text string, phrases ...string) {
	r.tb.Helper()
	rest := squeeze(text)
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, squeeze(phrase)); !found {
			r.tb.Errorf("%q is missing or out of order in:\n%.1200s", phrase, text)
			return
		}
	}
}

// settled waits for a page's data, fonts, charts and maths.
func (r reader) settled() {
	r.tb.Helper()
	r.Wait(`window.driftpress?.loaded && document.fonts.status === "loaded" &&
		!document.querySelector(".current figure.chart:not([data-drawn]), .current .math:not(:has(math))")`)
}

func (r reader) settle(address string) {
	r.tb.Helper()
	r.Open(address)
	r.settled()
}

// turnTo shows another page of the site that is open, as a link to it would.
func (r reader) turnTo(p place, page string) {
	r.tb.Helper()
	if p.single {
		r.Exec("location.hash = " + quoted(page))
		r.Wait("driftpress.page().id === " + quoted(page))
	} else {
		r.Open(p.at(page, ""))
	}
	r.settled()
}

// find searches as a reader does, by the "/" key.
func (r reader) find(query string) {
	r.tb.Helper()
	r.Type("/")
	r.Wait(`document.activeElement.matches(".finder input")`)
	r.paste(query)
}

// paste replaces the text of the field that has the focus.
func (r reader) paste(text string) {
	r.tb.Helper()
	r.Exec(`document.activeElement.value = ` + quoted(text) + `; document.activeElement.dispatchEvent(new Event("input", {bubbles: true}))`)
}

// panelShows waits until the panel shows a key.
func (r reader) panelShows(key string) {
	r.tb.Helper()
	r.Wait(visible(".sheet .key") + "?.textContent === " + quoted(key))
}

func (r reader) panelCloses() {
	r.tb.Helper()
	r.Wait(`document.querySelector(".sheet").hidden && !/key=|line=/.test(location.hash)`)
}

func topOf(selector string) string { return visible(selector) + "?.getBoundingClientRect().top" }

// goesTo brings an element into view, and returns a check that waits for it to stand at the same height.
func (r reader) goesTo(selector string) (isThere func()) {
	r.tb.Helper()
	r.Point(selector)
	top := r.number(topOf(selector))
	return func() {
		r.tb.Helper()
		r.Wait(fmt.Sprintf("Math.abs(%s - %f) < 3", topOf(selector), top))
	}
}

// sees waits until an element is the only one highlighted, and is in view.
func (r reader) sees(selector string) {
	r.tb.Helper()
	r.Wait(`(all => all.length === 1 && all[0] === ` + visible(selector) + `)(document.querySelectorAll(".opened, .targeted")) &&
		(top => top >= 0 && top < innerHeight)(` + topOf(selector) + `)`)
}
