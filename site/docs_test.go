package site_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis"
)

// documented returns the fenced block of docs/publishing.md that starts with the given text.
func documented(t *testing.T, start string) string {
	t.Helper()
	text, err := os.ReadFile("../docs/publishing.md")
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)```\\w+\r?\n(" + regexp.QuoteMeta(start) + ".*?)```").FindSubmatch(text)
	if block == nil {
		t.Fatalf("no block starts with %q", start)
	}
	return string(block[1])
}

func runIn(t *testing.T, dir, input string, command ...string) {
	t.Helper()
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skipf("%s is not on PATH", command[0])
	}
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
}

func TestDocumentedWorkflowPassesActionlint(t *testing.T) {
	runIn(t, t.TempDir(), documented(t, "name: Publish"), "actionlint", "-")
}

func TestDocumentedSettingsAndStyle(t *testing.T) {
	options := content("site.yaml", documented(t, "title:"), "drift.md", home(""), "subgroups.md", home(""))
	options.Static = folder("css/custom.css", documented(t, ":root"))
	result := render(t, newSite(t, ledger(), code), options)
	mustHold(t, result, "index.html", `<a href="subgroups.html">Subgroups</a>`, "https://example.org/drift/")
	mustHold(t, result, "static/css/site.css", "#7a2048")
}

func TestArchiveAloneConvertsToWord(t *testing.T) {
	l := recorded(t)
	result := render(t, newSite(t, l, analysis.Code()), studies)
	open := func(data []byte) fs.FS {
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		return archive
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, open(result.Files["drift.zip"])); err != nil {
		t.Fatal(err)
	}
	runIn(t, dir, "", "pandoc", "drift.md", "-o", "drift.docx")
	data, err := os.ReadFile(filepath.Join(dir, "drift.docx"))
	if err != nil {
		t.Fatal(err)
	}
	word := open(data)
	text, _ := fs.ReadFile(word, "word/document.xml")
	for _, want := range []string{l.Values["policy.2017-2018.never"].Text(), "<w:tbl>", "<m:oMath>", "References"} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the Word file lacks %s", want)
		}
	}
	figures, _ := fs.Glob(word, "word/media/*.svg")
	if want := bytes.Count(result.Files["drift.html"], []byte(`<figure class="exhibit chart`)); len(figures) != want || want == 0 {
		t.Errorf("the Word file has %d figures, want %d", len(figures), want)
	}
}
