package audit_test

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/content"
	"github.com/driftpress/driftpress/site"
	"github.com/driftpress/driftpress/site/browsertest"
)

func reportOptions(tb testing.TB) site.Options {
	manuscripts, err := fs.Sub(content.FS, "audit")
	if err != nil {
		tb.Fatal(err)
	}
	return site.Options{Content: manuscripts, ContentName: "content/audit"}
}

func (r results) render() *site.Result {
	r.Helper()
	s, err := site.New(r.Ledger, code)
	if err != nil {
		r.Fatal(err)
	}
	report, err := s.Render(reportOptions(r))
	if err != nil {
		r.Fatal(err)
	}
	return report
}

func TestEveryKindOfAuditHasAReport(t *testing.T) {
	flat := model{mean: -2.2, sd: 1.1, truth: func(x float64) float64 { return -0.73 + 0.6*x }}
	several := newFile(1)
	for i := range 6 {
		several.draw("2025", fmt.Sprint("s", i), 1500, shifted(float64(i%2)*2-1))
	}
	plain, weighted := options(), options()
	plain.Time, plain.Group = "", nil
	weighted.Weight, weighted.ID, weighted.Positive = "w", "risk", "true"
	for name, c := range map[string]struct {
		results
		verdict string
	}{
		"no time or groups": {run(t, plain, string(newFile(1).draw("", "", 8000, calibrated).text)), "Keep the model"},
		"one row":           {run(t, plain, "risk,event\n1,1\n"), "Too little data"},
		"wide intervals":    {newFile(2).draw("2025", "A", 400, calibrated).draw("2025", "B", 5, calibrated).audit(t), "Too little data"},
		"outcomes not in":   {newFile(1).draw("2024", "A", 5000, shifted(1)).draw("2025", "B", 5000, calibrated).exactly("2026", "B", 2000, 0).audit(t), "outcomes are all in"},
		"a group stops":     {newFile(1).draw("2024", "A", 3000, shifted(1)).draw("2025", "B", 5000, calibrated).audit(t), "only late"},
		"many drifts":       {several.audit(t), "Further groups have drifted"},
		"slope and level": {
			run(t, weighted, string(newFile(1).draw("2025", "A", 4000, flat).draw("2025", "B", 2000, shifted(1)).draw("2025", "C", 9000, calibrated).text)),
			"Investigate the slope",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.TB = t
			files := c.render().Files
			index := string(files["index.html"])
			if !strings.Contains(index, c.verdict) || strings.Count(index, `class="verdict `) != 1 {
				t.Errorf("the first page lacks %q, or has several verdicts:\n%s", c.verdict, c.entry("verdict.text").Text())
			}
			if _, hasGroups := files["groups.html"]; hasGroups != (len(c.Dimensions["series"].Levels) > 1) {
				t.Errorf("the page of groups exists: %v", hasGroups)
			}
		})
	}
}

func TestALongReportListsTheLatestPeriodsAndFlags(t *testing.T) {
	f := newFile(1)
	for cell := range 41 * 50 {
		f.exactly(fmt.Sprint("p", cell/50), fmt.Sprint("s", cell%50), 1, 0)
	}
	r := f.draw("p3", "s7", 3000, shifted(1)).audit(t)
	var listed []string
	for _, period := range r.Dimensions["listed.subgroup.site.s7"].Levels {
		listed = append(listed, period.Key)
	}
	if got := strings.Join(listed, " "); got != "p3 p35 p36 p37 p38 p39 p40" || len(r.Dimensions["listed.drift"].Levels) != 41 {
		t.Errorf("the group's tables list %s", got)
	}
	if page := r.render().Files["results-subgroup.site.s7.html"]; !strings.Contains(string(page), "too many cells to list") {
		t.Error("the group's page does not say that it is brief")
	}
}

var hostileNames = []string{`<img src=x onerror="window.hacked=1">`, `</script><script>window.hacked=1</script>`, `=1+1`, `{{ rows.read }} *a* a|b\c`, `{period}`}

func TestHostileNamesStayTextInTheBrowser(t *testing.T) {
	f := newFile(1)
	for _, period := range []string{"<b>before", "<i>later"} {
		f.draw(period, "sound", 30_000, calibrated)
		for _, name := range hostileNames[:4] {
			f.draw(period, name, 700, shifted(1.1))
		}
		f.draw(period, hostileNames[4], 400, calibrated)
	}
	dir := t.TempDir()
	if _, err := site.Build(dir, f.audit(t).Ledger, code, reportOptions(t)); err != nil {
		t.Fatal(err)
	}
	checkNoFormulas(t, dir)

	browser := browsertest.Start(t)
	const drawn = `[...document.querySelectorAll(".chart-panel")].filter(p => p.checkVisibility()).map(p => !!p.querySelector("[data-drawn]"))`
	for _, start := range []string{"index.html", site.OfflineFile} {
		tab := browser.Tab(t)
		shows := func(texts ...string) {
			t.Helper()
			for _, text := range texts {
				tab.Wait(fmt.Sprintf(`document.body.innerText.includes(%q)`, text))
			}
			if browsertest.Eval[bool](tab, `"hacked" in window || !!document.querySelector("img[src=x]")`) {
				t.Fatalf("%s: a group's name ran as markup", start)
			}
		}
		allDrawn := func(panels int) { tab.Wait(fmt.Sprintf(`%s.filter(Boolean).length == %d`, drawn, panels)) }

		tab.Open(browsertest.FileURL(filepath.Join(dir, start)))
		shows(append([]string{"Update the intercept", "since <b>before"}, hostileNames[:4]...)...)
		allDrawn(2)
		tab.Click(`.verdict a[data-key="standing.subgroup.site.1-1.now.shift"]`)
		shows("Shift to add to the log odds, site: =1+1")
		tab.Type("\u001b")

		tab.Click(`[id$="tbl-standing"] a[href*="results-subgroup.site.img"]`)
		shows("Full results", hostileNames[0], "risks too low")
		allDrawn(4)
		tab.Phone()
		tab.Wait(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
	}
}

// checkNoFormulas looks for cells that a spreadsheet would compute.
func checkNoFormulas(t *testing.T, dir string) {
	downloads, _ := filepath.Glob(filepath.Join(dir, "downloads", "*", "*.csv"))
	named := false
	for _, name := range downloads {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\ufeff"))).ReadAll()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, row := range rows {
			for _, cell := range row {
				if named = named || strings.Contains(cell, "=1+1"); strings.HasPrefix(cell, "=") {
					t.Errorf("%s holds the formula %q", name, cell)
				}
			}
		}
	}
	if !named {
		t.Error("no download names the group")
	}
}
