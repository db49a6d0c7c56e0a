package offline_test

import (
	"bytes"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/site/offline"
	"github.com/driftpress/driftpress/templates"
)

func bind(tb testing.TB, files map[string][]byte, pages ...offline.Page) []byte {
	tb.Helper()
	layout := template.Must(template.ParseFS(templates.FS, "*.html")).Lookup("offline.html")
	document, err := offline.Bind(offline.Site{Pages: pages, Files: files, Scripts: []string{"boot.js", "site.js"}}, layout)
	if err != nil {
		tb.Fatal(err)
	}
	return document
}

func read(tb testing.TB, document []byte) map[string][]byte {
	tb.Helper()
	files, err := offline.Read(document)
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

func TestPagesAreRewritten(t *testing.T) {
	files := map[string][]byte{"a b.csv": []byte("x,y\n"), "sub/dot.svg": []byte("<svg/>"), "unused.txt": nil}
	for before, want := range map[template.HTML]string{
		`<h2 id="x">id="y"</h2>`:                       `<h2 id="sub/a.html:x">id="y"</h2>`,
		`<a href="#x">`:                                `<a href="#sub/a.html:x">`,
		`<a href='../index.html#key=a.b'>`:             `<a href="#index.html:key=a.b">`,
		`<a download href="../a%20b.csv">`:             `<a  href="#file:a%20b.csv">`,
		`<a href="../offline.html">`:                   `<a href="#index.html">`,
		`<a href="https://example.org/?a&amp;b">`:      `<a href="https://example.org/?a&amp;b">`,
		`<img alt="&lt;&#34;" src="dot.svg">`:          `<img alt="&lt;&#34;" src="data:image/svg+xml;base64,PHN2Zy8+">`,
		`<p aria-describedby="x y" data-id="z">`:       `<p aria-describedby="sub/a.html:x sub/a.html:y" data-id="z">`,
		`<div><script>"<a id=x></div>"</script></div>`: `<div><script>"<a id=x></div>"</script></div>`,
	} {
		got := read(t, bind(t, files, offline.Page{Path: "index.html", Body: "Home"}, offline.Page{Path: "sub/a.html", Body: before}))
		if string(got["sub/a.html"]) != want {
			t.Errorf("%s became %s, want %s", before, got["sub/a.html"], want)
		}
		if _, held := got["unused.txt"]; held || strings.Contains(want, "#file:") != bytes.Equal(got["a b.csv"], files["a b.csv"]) {
			t.Errorf("%s: the file must hold just the downloads that are linked", before)
		}
	}
}

func TestPagesBeyondTheBudgetArePacked(t *testing.T) {
	large := strings.Repeat("<p>Much the same.</p>", 200_000) + `<li id="end">a &lt; <b>b</b><details>Folded</details></li>`
	document := bind(t, nil,
		offline.Page{Path: "index.html", Body: `<a href="large.html#end">Go</a>`},
		offline.Page{Path: "large.html", Body: template.HTML(large)},
		offline.Page{Path: "small.html", Body: "<p>Still plain.</p>"})
	if len(document) > 100_000 || !bytes.Contains(document, []byte("Still plain.")) || !bytes.Contains(document, []byte(`id="large.html:end">a &lt; b</i>`)) {
		t.Errorf("want a small file with the small page plain and the linked anchor kept, got %d bytes", len(document))
	}
	if string(read(t, document)["large.html"]) != strings.Replace(large, `"end"`, `"large.html:end"`, 1) {
		t.Error("the packed page does not read back")
	}
}

func TestTextStaysPlainInOrderUpToFiveMegabytes(t *testing.T) {
	pages := []offline.Page{{Path: "index.html", Body: "Home", IsText: true}}
	for i := range 9 {
		body := template.HTML(strings.Repeat(fmt.Sprintf("<p>On page %d.</p>", i), 60_000))
		pages = append(pages, offline.Page{Path: fmt.Sprintf("%d.html", i), Body: body, IsText: i != 2})
	}
	document, plain := bind(t, nil, pages...), ""
	for i := range 9 {
		if bytes.Contains(document, fmt.Appendf(nil, "On page %d.", i)) {
			plain += strconv.Itoa(i)
		}
	}
	if plain != "0134" || len(document) > 5e6 {
		t.Errorf("pages %s are plain, in %d bytes", plain, len(document))
	}
}

func TestWhatIsOutOfSightIsPackedApart(t *testing.T) {
	page := `<p>Before<details><details>` + strings.Repeat("folded ", 600_000) + `</details></details><details>Short</details><script type="application/json">[1]</script>After</p>`
	document := bind(t, nil, offline.Page{Path: "index.html", Body: template.HTML(page)})
	if !bytes.Contains(document, []byte("Short")) || bytes.Contains(document, []byte("folded")) {
		t.Error("want the text plain and the long part packed")
	}
	if string(read(t, document)["index.html"]) != page {
		t.Error("the page does not read back")
	}
}

func TestAFileCutShortIsRefused(t *testing.T) {
	document := bind(t, nil, offline.Page{Path: "index.html", Body: "Home"})
	if _, err := offline.Read(document[:len(document)-20]); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(bind(f, map[string][]byte{"a.csv": []byte("a")}, offline.Page{Path: "index.html", Body: `<div><a href="a.csv">A</a></div>`}))
	f.Add([]byte(`</div><div data-path=a><script data-file=b>AAAA`))
	f.Fuzz(func(t *testing.T, document []byte) {
		if files, err := offline.Read(document); err == nil && len(files) == 0 {
			t.Error("read nothing without an error")
		}
	})
}
