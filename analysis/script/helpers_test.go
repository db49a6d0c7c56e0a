package script

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/driftpress/driftpress/analysis/trace"
)

// TestMain has the interpreters speak English, in a locale that knows no UTF-8.
func TestMain(m *testing.M) {
	os.Setenv("LC_ALL", "C")
	os.Setenv("LANGUAGE", "en")
	// Idle threads of these libraries spin.
	for _, name := range []string{"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"} {
		os.Setenv(name, "1")
	}
	m.Run()
}

// need skips a test unless it can run scripts of a language with the given packages.
func need(t *testing.T, l *language, packages ...string) {
	t.Helper()
	program, err := l.interpreter("", "", false)
	if testing.Short() || err != nil {
		t.Skipf("runs %s", l.name)
	}
	if len(packages) == 0 {
		return
	}
	list := `"` + strings.Join(packages, `", "`) + `"`
	probe := map[*language][]string{
		r:      {"--default-packages=NULL", "-e", "find.package(c(" + list + "))"},
		python: {"-c", "import importlib.util as u; assert all(map(u.find_spec, [" + list + "]))"},
	}
	if exec.Command(program, probe[l]...).Run() != nil {
		t.Skipf("needs %s with %s", l.name, list)
	}
}

func write(t testing.TB, dir, name string, content []byte) {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// newPaper makes a folder that holds the helpers, and the files of an archive.
func newPaper(t *testing.T, archive string, scripts ...string) Paper {
	t.Helper()
	p := Paper{Dir: filepath.Join(t.TempDir(), "a paper"), Scripts: scripts}
	for _, l := range []*language{r, python} {
		write(t, p.Dir, l.helper, read(t, "helper/"+l.helper))
	}
	// R starts in half the time without methods. The starters run with every default.
	write(t, p.Dir, ".Renviron", []byte("R_DEFAULT_PACKAGES=datasets,utils,grDevices,graphics,stats\n"))
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, p.Dir, file.Name, file.Data)
		if strings.HasPrefix(file.Name, "data/") {
			p.Data = []string{"data"}
		}
	}
	return p
}

func mustRun(t *testing.T, p Paper, overrides map[string]string) (*trace.Ledger, trace.Code) {
	t.Helper()
	var console strings.Builder
	p.Output = &console
	ledger, code, err := p.Run(t.Context(), overrides)
	if err != nil {
		t.Fatalf("%v\n%s", err, &console)
	}
	return ledger, code
}

// fact returns one thing about an entry or a dimension, as a paper's "want" file writes it.
func fact(ledger *trace.Ledger, key, what string) string {
	if what == "levels" {
		var levels []string
		for _, level := range ledger.Dimensions[key].Levels {
			levels = append(levels, level.Key)
		}
		return strings.Join(levels, " ")
	}
	if what == "used" {
		return fmt.Sprint(slices.ContainsFunc(ledger.Software, func(s trace.Software) bool { return s.Name == key && s.Version != "" }))
	}
	e := ledger.Values[key]
	if e == nil {
		return "absent"
	}
	if what == "holds" && e.File != nil {
		return fmt.Sprint(e.File.Rows, e.File.Columns)
	}
	var spans []string
	for _, span := range e.Statements {
		spans = append(spans, fmt.Sprintf("%s:%d-%d", span.File, span.Line, span.Last))
	}
	value, _ := e.Value.MarshalJSON()
	reason, _ := e.Value.Reason()
	return map[string]string{
		"=": string(value), "prints": e.Text(), "reason": reason, "label": e.Label, "kind": string(e.Kind),
		"at": fmt.Sprintf("%s:%d", e.Source.File, e.Source.Line), "follows": strings.Join(spans, " "),
		"inputs": strings.Join(e.Inputs, " "), "test": e.Test, "stated": fmt.Sprint(e.Stated),
	}[what]
}
