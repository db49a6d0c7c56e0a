package manuscript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/site/internal/csl"
)

func TestWorksAsOtherToolsWriteThem(t *testing.T) {
	const ames = `"author": [{"family": "Ames", "given": "Bo"}], "type": "article-journal", "title": "Beta", "container-title": "J Ex"`
	dated := func(date string) string { return `[{"id": "a", ` + ames + `, "issued": ` + date + `}]` }
	for _, c := range []struct{ name, text, want string }{
		{"a.json", `[{"id": "a", "type": "journal-article", "title": ["<scp>BMI</scp> &amp;amp; <i>E. coli</i> at P < 0.05 & <jats:italic>x</jats:italic>"],
			"author": [{"name": "The Study Group", "sequence": "first"}, {}, {"family": "Ames", "given": "Bo"}],
			"container-title": ["Journal of Examples"], "short-container-title": ["J. Ex."], "article-number": "e7", "issued": {"date-parts": [[2020]]}}]`,
			"The Study Group, Ames B. BMI &amp; <em>E. coli</em> at P &lt; 0.05 &amp; x. J Ex. 2020:e7."},
		{"a.yaml", "references:\n- id: a\n  title: Risk of *e. Coli* in [eGFR]{.nocase}, [bmi]{.smallcaps} and CO~2~ at m^2^ \\* 2\n  DOI: 10.1/a\\_b\n  issued: 2020",
			`Risk of <em>e. Coli</em> in eGFR, bmi and CO<sub>2</sub> at m<sup>2</sup> * 2. 2020. <a href="https://doi.org/10.1/a_b">`},
		{"a.json", `[{"id": "a", "title": "A *star* and a ~tilde~ <i>unclosed"}]`, "A *star* and a ~tilde~ unclosed."},
		{"a.json", dated(`"2014-12-31/2015-01-01"`), "J Ex. 2014."},
		{"a.json", dated(`{"literal": "30-Mar-2020"}`), "J Ex. 2020."},
		{"a.json", dated(`{"raw": "2019-3-4"}`), "J Ex. 2019."},
		{"a.json", dated(`{"date-parts": [[2015, 14], [2016, 16]]}`), "J Ex. 2015."},
		{"a.json", dated(`{"date-parts": [[null]]}`), "J Ex.</li>"},
		{"a.json", dated(`{"literal": "in press"}`), "J Ex. in press."},
	} {
		options := testOptions(t)
		options.Bibliography = &csl.Bibliography{}
		if problems := options.Bibliography.Read(c.name, []byte(c.text)); problems != nil {
			t.Fatal(problems)
		}
		if body := string(mustRender(t, "[@a]", options).Body); !strings.Contains(body, c.want) {
			t.Errorf("no %q in %s", c.want, body)
		}
	}
}

func TestAWorkListedTwiceIsOneWork(t *testing.T) {
	options := testOptions(t)
	options.Bibliography = &csl.Bibliography{}
	const works = `[{"id": "a", "title": "One", "DOI": "10.1/X", "note": "private"}, {"id": "a", "title": "One", "DOI": "10.1/X"},
		{"id": "b", "title": "One", "DOI": "https://doi.org/10.1/x"}, {"id": "c", "title": "Another chapter", "DOI": "10.1/X"}]`
	if problems := options.Bibliography.Read("a.json", []byte(works)); problems != nil {
		t.Fatal(problems)
	}
	page := mustRender(t, "[@a] [@b] [@c]", options)
	if n := strings.Count(string(page.Body), "<li"); n != 2 {
		t.Errorf("%d references, want 2", n)
	}
	if text := string(page.Markdown); !strings.Contains(text, "[@a] [@a] [@c]") || strings.Contains(text, "private") {
		t.Errorf("the export is %s", text)
	}
}

func TestEveryKeyOfTheBibliographyResolves(t *testing.T) {
	keys := []string{"doi:10.1016/S0140(03)1-X", "O'Neil2020", "smith 2020", "smith", "a;b*c*", "(x)", "eq-5d", "a{b", "x--y."}
	options := testOptions(t)
	options.Bibliography = &csl.Bibliography{}
	for i, key := range keys {
		if problems := options.Bibliography.Read("a.json", fmt.Appendf(nil, `[{"id": %q, "title": "Work %c"}]`, key, 'A'+i)); problems != nil {
			t.Fatal(problems)
		}
	}
	for i, key := range keys {
		page := mustRender(t, fmt.Sprintf("See [@%s, p. 3], and -@%[1]s too.", key), options)
		if got, want := page.Passages[0].Text+" "+page.Passages[2].Text, fmt.Sprintf("See [1, p. 3], and [1] too. Work %c.", 'A'+i); got != want {
			t.Errorf("%s: got %q, want %q", key, got, want)
		}
	}
	if text := string(mustRender(t, "[@{smith 2020}]", options).Markdown); !strings.Contains(text, "[@{smith%202020}]") || !strings.Contains(text, `"smith%202020"`) {
		t.Errorf("the export is %s", text)
	}
}

func TestAListOfNamesMayEndInOthers(t *testing.T) {
	for _, last := range []string{"others", "et al."} {
		options := testOptions(t)
		options.Bibliography = &csl.Bibliography{}
		if problems := options.Bibliography.Read("a.json", fmt.Appendf(nil, `[{"id": "a", "title": "B", "author": [{"family": "Ames"}, {"literal": %q}]}]`, last)); problems != nil {
			t.Fatal(problems)
		}
		page := mustRender(t, "@a", options)
		if got := page.Passages[0].Text + " " + page.Passages[2].Text; got != "Ames et al. [1] Ames, et al. B." || !strings.Contains(string(page.Markdown), `"others"`) {
			t.Errorf("%s: got %q, and the export %s", last, got, page.Markdown)
		}
	}
}

func TestControlCharactersLeaveAWork(t *testing.T) {
	options := testOptions(t)
	if problems := options.Bibliography.Read("a.json", []byte(`[{"id": "padded", "title": "Fixed\u001bwidth\u0000"}]`)); problems != nil {
		t.Fatal(problems)
	}
	if body := string(mustRender(t, "[@padded]", options).Body); !strings.Contains(body, ">Fixed width.<") {
		t.Errorf("got %q", body)
	}
}
