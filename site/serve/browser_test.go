package serve

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/driftpress/driftpress/site/browsertest"
)

const (
	inShadow = `document.querySelector("driftpress-preview").shadowRoot`
	overlay  = inShadow + `.querySelector("section")`
	banner   = inShadow + `.querySelector("p.stale")`
)

func reads(text string) string {
	return fmt.Sprintf(`document.querySelector("main").textContent == %q && %s.hidden`, text, overlay)
}

func says(pattern string) string {
	return banner + `.checkVisibility() && /` + pattern + `/.test(` + banner + `.innerText)`
}

func TestInBrowser(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)

	t.Run("edit, break, mend", func(t *testing.T) {
		p, tab := newProject(t, "one"), browser.Tab(t)
		tab.Open(p.url + "#top")
		tab.Wait(reads("one"))
		tab.Exec(`scrollTo(0, 1234)`)
		p.write("content/index.md", "<div>two</div>")
		tab.Wait(reads("two") + ` && document.readyState == "complete" && scrollY == 1234`)

		p.write("content/index.md", "<b>bold</b>!")
		tab.Wait(overlay + `.checkVisibility() && ` + overlay + `.innerText.includes("index.md:1:2: unknown key\n  <b>bold</b>!")`)
		tab.Exec(overlay + `.querySelector("button").click()`)
		p.write("content/index.md", "<b>bold</b>!")
		tab.Wait(overlay + `.hidden && ` + says("page is stale"))
		p.write("content/index.md", "three")
		tab.Wait(reads("three") + ` && scrollY == 1234 && ` + banner + `.hidden`)

		p.write("analysis/stats/ece.go", "package changed")
		warns := says("out of date: analysis.stats.ece.go.*Restart")
		tab.Wait(warns)
		tab.Open(p.url + "paper/")
		tab.Wait(warns)

		p.stop()
		tab.Wait(says("stale: driftpress serve has stopped"))
		p.write("content/index.md", "restarted")
		p.start(strings.TrimSuffix(strings.TrimPrefix(p.url, "http://"), "/"))
		tab.Wait(reads("restarted") + ` && ` + banner + `.hidden`)
		tab.Open("about:blank")
		for _, fault := range tab.TakeFaults() {
			if !strings.Contains(fault, eventsPath) { // which was cut off by the restart
				t.Error(fault)
			}
		}
	})

	t.Run("prose is patched and all else reloads", func(t *testing.T) {
		p, tab := newProject(t, `<p>a</p><figure>f</figure>`), browser.Tab(t)
		// Like a chart library, the site's script rewrites each figure.
		const draw = `document.querySelectorAll("figure").forEach(f => f.innerHTML = "<i>" + f.innerHTML + "</i>");`
		p.write("content/site.js", draw)
		p.await("the script", func(status) bool { return strings.Contains(p.get("site.js").body, draw) })
		tab.Open(p.url)
		for _, c := range []struct {
			file, text string
			patched    bool
		}{
			{"index.md", `<p>b</p><figure>f</figure>`, true},
			{"index.md", `<p>b <a href="#top">1</a> c</p><figure>f</figure>`, true},
			{"index.md", `<p>B <a href="#end">2</a> C</p><figure>f</figure>`, true},
			{"index.md", `<p>B <a href="#end">2</a> C</p><figure>f</figure><ul><li>new</li></ul>`, true},
			{"index.md", `<p id="p-1">a</p><figure>f</figure><ul><li>new</li></ul>`, true},
			{"index.md", `<p id="p-1">a</p><figure>f</figure><p id="p-2">b</p>`, true},
			{"index.md", `<p id="p-1"><span class="claim">new</span></p><p id="p-2">a</p><figure>f</figure><p id="p-3">b</p>`, true},
			{"index.md", `<figure>f</figure><p id="p-1">b</p>`, true},
			{"index.md", `<figure>f</figure><p id="p-1">b <span class="math">x</span></p>`, false},
			{"index.md", `<figure>f</figure><ul><li>new</li></ul>`, false},
			{"index.md", `<figure>g</figure><ul><li>new</li></ul>`, false},
			{"index.md", `<figure>g</figure><figure>h</figure>`, false},
			{"site.js", draw + `window.edited = true;`, false},
		} {
			tab.Wait(`document.readyState == "complete" && ` + overlay + ` && performance.getEntriesByName(location.href).length > 1`)
			tab.Exec(`window.samePage = true`)
			p.write("content/.new", c.text)
			must(t, os.Rename(p.path("content/.new"), p.path("content/"+c.file)))
			drawn := strings.NewReplacer("<figure>", "<figure><i>", "</figure>", "</i></figure>").Replace(c.text)
			tab.Wait(fmt.Sprintf(`window.edited || document.querySelector("main").innerHTML == %q`, drawn))
			if patched := browsertest.Eval[bool](tab, `!!window.samePage`); patched != c.patched {
				t.Errorf("%s: patched = %v", c.text, patched)
			}
		}

		tab.Wait(overlay + ` && performance.getEntriesByName(location.href).length > 1`)
		tab.Exec(`addEventListener("driftpress:replaced", e => { window.taken = e.detail; e.preventDefault() })`)
		p.write("content/site.js", draw)
		tab.Wait(`window.taken == "site.js"`)
		p.write("content/more.md", "broken!")
		tab.Wait(overlay + `.checkVisibility() && window.taken`) // still the same page
	})

	t.Run("first render fails", func(t *testing.T) {
		p, tab := newProject(t, "broken!"), browser.Tab(t)
		tab.Open(p.url)
		tab.Wait(overlay + `.checkVisibility()`)
		p.write("content/index.md", "mended")
		tab.Wait(reads("mended"))
		if faults := tab.TakeFaults(); len(faults) == 0 || !strings.Contains(faults[0], "503") {
			t.Errorf("faults = %q", faults)
		}
	})

	t.Run("more tabs than connections", func(t *testing.T) {
		p := newProject(t, "one")
		tabs := make([]*browsertest.Tab, 8)
		for i := range tabs {
			tabs[i] = browser.Tab(t)
			tabs[i].Open(p.url)
			tabs[i].Wait(reads("one"))
		}
		// The tab that was listening leaves, and later comes back.
		tabs[0].Exec(`void setTimeout(() => location.assign("offline.html"), 50)`)
		tabs[0].Wait(`document.body.textContent == "whole"`)
		p.write("content/index.md", "two")
		for _, tab := range tabs[1:] {
			tab.Wait(reads("two"))
		}
		tabs[0].Exec(`void setTimeout(() => history.back(), 50)`)
		tabs[0].Wait(reads("two"))
	})
}

// BenchmarkSave measures from a save to the page that shows it, apart from rendering.
func BenchmarkSave(b *testing.B) {
	browser := browsertest.Start(b)
	for name, c := range map[string]struct{ text, shownAt string }{
		"patch":  {"<p>%d</p>", `window.paintedAt`},
		"reload": {`<h1 id="h%[1]d">%[1]d</h1>`, `performance.getEntriesByType("navigation")[0].loadEventStart`},
	} {
		b.Run(name, func(b *testing.B) {
			p, tab := newProject(b, "<p>start</p>"), browser.Tab(b)
			tab.Open(p.url)
			tab.Wait(reads("start"))
			tab.Exec(`new MutationObserver(() => requestAnimationFrame(() => window.paintedAt = performance.now()))
				.observe(document.body, {subtree: true, childList: true})`)
			total := 0.0
			for i := 0; b.Loop(); i++ {
				saved := time.Now()
				p.write("content/index.md", fmt.Sprintf(c.text, i))
				time.Sleep(300 * time.Millisecond) // asking the browser meanwhile would slow it
				tab.Wait(reads(fmt.Sprint(i)) + ` && ` + c.shownAt)
				total += browsertest.Eval[float64](tab, `performance.timeOrigin + `+c.shownAt) - float64(saved.UnixMicro())/1000
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total/float64(b.N), "ms/save")
		})
	}
}
