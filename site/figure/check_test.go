package figure

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/driftpress/driftpress/analysis/trace"
)

// scaled returns a ledger in which the numbers that pick accepts are multiplied.
func scaled(factor float64, pick func(key string) bool) *trace.Ledger {
	l := inventLedger()
	for key, e := range l.Values {
		if x, ok := e.Value.Number(); ok && pick(key) {
			e.Value = trace.Number(x * factor)
		}
	}
	return l
}

func TestHonestExhibitsPass(t *testing.T) {
	elsewhere := scaled(1+1e-13, func(string) bool { return true })
	for _, f := range gallery(t) {
		if found := build(t, string(f.Data)).mismatches(t, elsewhere); len(found) > 0 {
			t.Errorf("%s: %v", f.Name, found)
		}
	}
}

func TestAChangedValueShowsInEveryForm(t *testing.T) {
	const everywhere = "chart tooltip drawing a.csv a.svg"
	for _, c := range []struct{ id, key, places string }{
		{"fig-drift", "auc.2005-2006", everywhere},
		{"fig-drift", "auc.2005-2006.lo", everywhere},
		{"fig-drift", "floor.2021-2023", everywhere},
		{"fig-drift", "param.alarm", everywhere},
		{"fig-blocks", "ece.black.2003-2004.q3", everywhere},
		{"fig-blocks", "shift.2003-2004", everywhere},
		{"fig-months", "ratio.2020-06", everywhere},
		{"fig-curves", "curve.white.2017-2018.3.predicted", everywhere},
		{"fig-curves", "curve.male.2003-2004.3.observed.hi", "chart tooltip a.csv"},
		{"tbl-drift", "auc.mean.hi", "a.csv"},
	} {
		places := ""
		for _, m := range sample(t, c.id).mismatches(t, scaled(1.2, func(key string) bool { return key == c.key })) {
			if places += m.Where; m.Key != c.key {
				t.Errorf("%s: %v", c.key, m)
			}
		}
		for place := range strings.FieldsSeq(c.places) {
			if !strings.Contains(places, place) {
				t.Errorf("%s: nothing is reported of the %s", c.key, place)
			}
		}
	}
}

func TestEditsAreCaught(t *testing.T) {
	for _, c := range []struct{ name, id, form, find, put string }{
		{"datum", "fig-drift", "html", `\[0\.5,0\.80(\d+,)`, "[0.5,0.81$1"},
		{"datum without its key", "fig-drift", "html", `\[0\.5,0\.8\d+,\d+,`, "[0.5,0.84,-1,"},
		{"datum over another cycle", "fig-drift", "html", `\[0\.5,0\.8`, "[3.5,0.8"},
		{"datum on a numeric axis", "fig-curves", "html", `"data":\[\[0\.04`, `"data":[[0.14`},
		{"tooltip", "fig-drift", "html", `("auc.2003-2004"),"0.800"`, `$1,"0.900"`},
		{"chart's range", "fig-drift", "html", `"min":0\.7,`, `"min":0.6,`},
		{"range of another view", "fig-curves", "html", `(chart-layout-template(?s:.*?)data-scale="0 0.8 0) 0.8`, "$1 0.9"},
		{"chart's data", "fig-drift", "html", `"views":`, `"views"`},
		{"inline marker", "fig-drift", "html", `(<svg x="[\d.]+%" y=")`, "${1}1"},
		{"inline line", "fig-drift", "html", `d="M5\.56 `, `d="M5.56 1`},
		{"inline tick", "fig-drift", "html", `>0\.85</text>`, ">0.95</text>"},
		{"tick and its number", "fig-drift", "html", `data-tick="0.85"([^>]*)>0\.85<`, `data-tick="0.95"$1>0.95<`},
		{"marker", "fig-drift", "svg", `(<path transform="translate\([\d.]+ )([\d.]+\)" data-y)`, "${1}1$2"},
		{"mark's keys", "fig-drift", "svg", ` data-y="[^"]*"`, ""},
		{"scale", "fig-drift", "svg", `data-scale="0 9 0.7`, `data-scale="0 9 0.6`},
		{"x tick", "fig-curves", "svg", `(data-axis="x(?s:.*?))>20%<`, "$1>30%<"},
		{"value", "fig-drift", "csv", `,0\.80`, ",0.81"},
		{"value and key", "tbl-drift", "csv", `4000(.*),n\.2003-2004`, "4001$1,"},
		{"flag", "tbl-drift", "csv", `true`, "false"},
		{"undefined value", "fig-dodged", "csv", `,,shift`, ",0.5,shift"},
		{"text", "tbl-hostile", "csv", `\{a\|b\},\{a\|b\}`, "{a|b},ab"},
	} {
		b := sample(t, c.id)
		text := map[string]*string{"html": &b.html, "svg": &b.svg, "csv": &b.csv}[c.form]
		pattern := regexp.MustCompile(c.find)
		at := pattern.FindStringSubmatchIndex(*text)
		if at == nil {
			t.Errorf("%s: nothing to edit", c.name)
			continue
		}
		*text = (*text)[:at[0]] + string(pattern.ExpandString(nil, c.put, *text, at)) + (*text)[at[1]:]
		if len(b.mismatches(t, ledger())) == 0 {
			t.Errorf("an edited %s passes", c.name)
		}
	}
}

// A published file is anyone's, so no content may crash a check.
func FuzzCheck(f *testing.F) {
	b := build(f, "id: fig-a\nx: {each: group.sex}\nseries: [{y: \"ece.{group}.2003-2004\", interval: bars}]")
	for _, seed := range []string{b.html, b.svg, b.csv} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range append(CheckFile("a.csv", []byte(text), ledger()), CheckFile("a.svg", []byte(text), ledger())...) {
			if m.Shown == m.Want {
				t.Errorf("%v is no mismatch", m)
			}
		}
		if document, err := html.Parse(strings.NewReader(text)); err == nil {
			CheckHTML(document, ledger())
		}
	})
}
