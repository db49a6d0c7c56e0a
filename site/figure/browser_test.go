package figure

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/site/browsertest"
	"github.com/driftpress/driftpress/static"
)

// galleryPage writes the gallery as one page, and returns its address.
func galleryPage(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("testdata/page.html")
	if err != nil {
		t.Fatal(err)
	}
	var exhibits strings.Builder
	for _, f := range gallery(t) {
		exhibits.WriteString(build(t, string(f.Data)).html)
	}
	path := filepath.Join(t.TempDir(), "index.html")
	if err := os.WriteFile(path, []byte(strings.Replace(string(page), "<!-- exhibits -->", exhibits.String(), 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(filepath.Join(filepath.Dir(path), "static"), static.FS); err != nil {
		t.Fatal(err)
	}
	return browsertest.FileURL(path)
}

// aim puts an element of class target over a static marker, for the pointer to go to.
func aim(tab *browsertest.Tab, id, key string) {
	tab.Exec(fmt.Sprintf(`{
		document.querySelector(".target")?.remove();
		const marker = document.querySelector('#%s .marks svg[x] > [data-y="%s"]').parentNode;
		const target = Object.assign(document.createElement("i"), {className: "target"});
		const live = marker.closest(".chart-plot").querySelector(".chart-live");
		target.style = "position: absolute; width: 2px; height: 2px; z-index: 9";
		for (const [side, axis] of [["left", "x"], ["top", "y"]])
			target.style[side] = "calc(9px + (100%% - 20px) * " + parseFloat(marker.getAttribute(axis)) / 100 + ")";
		live.append(target);
	}`, id, key))
}

const (
	allDrawn = `[...document.querySelectorAll(".chart-live")].every((e) => "drawn" in e.dataset)`
	heights  = `[...document.querySelectorAll("figure")].map((f) => f.offsetHeight)`
	// collisions lists the level x labels that touch a neighbour.
	collisions = `[...document.querySelectorAll(".chart-foot")].flatMap((foot) => {
		const labels = [...foot.querySelectorAll("text:not([transform])")].map((t) => [t.textContent, t.getBoundingClientRect()]).filter(([, r]) => r.width);
		return labels.filter(([, a]) => labels.some(([, b]) => a !== b && a.top === b.top && a.left < b.right && b.left < a.right)).map(([text]) => text);
	})`
)

func seriesNames(id string) string {
	return `[...new Set(echarts.getInstanceByDom(` + browsertest.Visible("#"+id+" .chart-live") + `).getOption().series.filter((s) => !s.silent).map((s) => s.name))].join()`
}

func TestInBrowser(t *testing.T) {
	browser, address := browsertest.Start(t), galleryPage(t)
	tab := browser.Tab(t)
	tab.Open(address)
	tab.Wait(allDrawn)
	tab.Exec(`driftpress.figures.draw(document)`)
	expect := func(what, expression, want string) {
		t.Helper()
		if got := browsertest.Eval[string](tab, "String("+expression+")"); got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}

	plain := browser.Tab(t)
	plain.DisableScripts()
	plain.Open(address)
	plain.Wait(browsertest.Visible("#fig-drift .marks"))
	if with, without := browsertest.Eval[[]int](tab, heights), browsertest.Eval[[]int](plain, heights); !slices.Equal(with, without) {
		t.Errorf("the charts shift the page: %v, from %v", with, without)
	}

	expect("the furthest that a live point lies from its static marker", `Math.max(...[...document.querySelectorAll(".marks svg[x] > path")].map((path) => {
		const plot = path.closest(".chart-plot"), chart = echarts.getInstanceByDom(plot.querySelector(".chart-live"));
		const datum = chart.getOption().series.filter((s) => s.type === "scatter").flatMap((s) => s.data).find((d) => d[2] === path.dataset.y);
		const [x, y] = chart.convertToPixel("grid", datum), at = (axis) => parseFloat(path.parentNode.getAttribute(axis)) / 100;
		return Math.hypot(x - 10 - at("x") * plot.clientWidth, y - 10 - at("y") * plot.clientHeight);
	})) < 1`, "true")
	expect("labels that collide", collisions, "")

	tab.Open(address)
	tab.Wait(allDrawn)
	aim(tab, "fig-drift", "auc.2005-2006")
	tab.Hover(".target")
	if got := tab.Text("#fig-drift .chart-tooltip"); !strings.Contains(got, "2005-2006") || !strings.Contains(got, "0.774 to 0.810") {
		t.Errorf("the tooltip reads %q", got)
	}
	tab.Click(".target")
	expect("a click within a band", "opened", "auc.2005-2006")

	aim(tab, "fig-hostile", "odd.h4")
	tab.Hover(".target")
	if got := tab.Text("#fig-hostile .chart-tooltip"); !strings.Contains(got, hostileLabels[0]+" · {a|b}") || !strings.Contains(got, "{a|b} <i>") {
		t.Errorf("the tooltip reads %q", got)
	}

	const drawnSeries = `echarts.getInstanceByDom(document.querySelector("#fig-dodged .chart-live")).getOption().series.length`
	before := browsertest.Eval[int](tab, drawnSeries)
	tab.Click("#fig-dodged .chart-legend button")
	expect("series after a toggle", seriesNames("fig-dodged"), "Non-Hispanic Black,Mexican American,Shift")
	expect("the points and their intervals go", drawnSeries, fmt.Sprint(before-2))
	expect("the button", `document.querySelector("#fig-dodged button").ariaPressed`, "false")

	choose := func(i int, key string) {
		tab.Exec(fmt.Sprintf(`{const s = document.querySelectorAll("#fig-curves select")[%d]; s.value = %q; s.dispatchEvent(new Event("change"))}`, i, key))
	}
	firstKey := `echarts.getInstanceByDom(` + browsertest.Visible("#fig-curves .chart-live") + `).getOption().series.at(-1).data[0][2]`
	choose(1, "male")
	choose(0, "2003-2004")
	expect("the chosen data", firstKey, "curve.male.2003-2004.1.observed")
	expect("the chosen title", browsertest.Visible("#fig-curves .chart-title")+".textContent", "Men, 2003-2004")
	expect("the chosen table", `[...document.querySelectorAll("#fig-curves .chart-data :not([hidden]) > table caption")].map((c) => c.textContent)`, "2003-2004, Men")
	choose(1, "white")
	choose(0, "2017-2018")
	expect("the first view again", firstKey, "curve.white.2017-2018.1.observed")

	tab.Exec(`document.documentElement.dataset.theme = "dark"; document.dispatchEvent(new Event("driftpress:theme"))`)
	expect("the dark colour", `getComputedStyle(document.querySelector("#fig-drift .chart-live path[stroke-width='2']")).stroke`,
		browsertest.Eval[string](tab, `getComputedStyle(document.querySelector("#fig-drift .series-1")).color`))

	expect("the light colour is gone", fmt.Sprintf(`document.querySelector('.chart-live [stroke=%q]')`, palette[1]), "null")

	tab.Phone()
	tab.Wait(`[...document.querySelectorAll(".chart-live")].every((e) => echarts.getInstanceByDom(e).getWidth() === e.clientWidth && e.clientWidth < 375)`)
	expect("the page's width", "document.documentElement.scrollWidth", "375")
	expect("labels that collide on a phone", collisions, "")
	aim(tab, "fig-groups", "ece.old.2021-2023")
	tab.Tap(".target")
	tab.Wait(`opened.at(-1) === "ece.old.2021-2023"`)
}
