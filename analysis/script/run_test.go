package script

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftpress/driftpress/analysis/trace"
)

func TestFailuresNameTheirLine(t *testing.T) {
	const inR, inPython = "source('driftpress.R')\n", "from driftpress import *\n"
	for _, c := range []struct{ script, text, want string }{
		{"a.R", inR + "f <- function() {\n  stop('no rows')\n}\nf()", "a.R:3: no rows"},
		{"a.R", inR + "options(error = traceback)\nlog(nothing)\nrecord('n', 1)", "a.R:3: object 'nothing' not found"},
		{"a.R", inR + "x <- (1\ny <- 2", "a.R:3: unexpected symbol"},
		{"a.R", inR + `read.csv("C:\data")`, `a.R:2: '\d' is an unrecognized escape in character string`},
		{"a.R", "\ufeff" + inR, "a.R:1: R cannot read the byte-order mark"},
		{"a.R", inR + "quit(status = 3)", "a.R did not finish: exit status 3"},
		{"a.R", inR + "record('n', 1); tools::pskill(Sys.getpid(), tools::SIGKILL)", "a.R did not finish"},
		{"a.R", inR + "rm(list = ls())\nrecord('n', 1)", `add: source("driftpress.R")`},
		{"a.R", "unlink('driftpress.R')\n" + inR, "driftpress init . --lang r"},
		{"a.R", inR + "record('n', 1)\nrecord('n', 2)", `a.R:3: the key "n" is already recorded at a.R:2`},
		{"a.R", inR + "record('t', mtcars, by = 'cyl')", `a.R:2: by does not identify the rows: more than one is "6"`},
		{"a.R", inR + "record('t', iris, by = 'species')", `unknown column "species"; the nearest is "Species"`},
		{"a.R", inR + "record('t', iris)", "t has 150 rows; say with by which columns"},
		{"a.R", inR + "record('t', data.frame(g = 1:501, x = 1), by = 'g')", "a.R:2: g has 501 levels, which is the size of raw data"},
		{"a.R", inR + "record('t', data.frame(patient_id = 1:101, x = 1), by = 'patient_id')", "patient_id has 101 levels"},
		{"a.R", inR + "record('t', fitted(lm(Sepal.Width ~ 1, iris)))", "t has 150 levels"},
		{"a.R", inR + "record('t', runif(1e6))", "the size of raw data"},
		{"a.R", inR + "record('t', 1:3)", "t has 3 values and no names"},
		{"a.R", inR + "record('t', array(1:8, c(2, 2, 2)))", "t has 8 values and no names"},
		{"a.R", inR + "record('t', mtcars$nothing)", "t is empty"},
		{"a.R", inR + "record('t', lm(mpg ~ wt, mtcars))", "t is of the class lm"},
		{"a.R", inR + "record('t', rawToChar(as.raw(0xe9)))", "not valid in its encoding"},
		{"a.R", inR + "png('p.png'); plot(1)\nrecord('p', 'p.png')", "a.R:3: p.png"},
		{"a.R", inR + "record('p', 'old.svg')", "this run did not write it"},
		{"a.R", inR + "param('k', 1)", "a.R:2: param.k is like 1, not many"},
		{"a.R", inR + "param('j', 1)", `unknown parameter "param.k"; the nearest is "param.j"`},
		{"a.R", inR + "cat('\n', file = 'a.R', append = TRUE)", "a.R changed while the analysis ran"},
		{"a.py", inPython + "def f():\n    return 1 / 0\nf()", "a.py:3: ZeroDivisionError: division by zero"},
		{"a.py", inPython + "import broken", "broken.py:2: SyntaxError"},
		{"a.py", inPython + "x = (1\n", "a.py:2: SyntaxError"},
		{"a.py", inPython + "raise SystemExit('no')", "a.py did not finish: exit status 1"},
		{"a.py", "record('n', 1)", "from driftpress import param, record"},
		{"a.py", inPython + "param('k', 1.5)", "a.py:2: ValueError: param.k is like 1.5, not many"},
		{"a.py", inPython + "param('j', 1)\nparam('j', 2)", "a.py:3: param.j has the default 2 here, and 1 at a.py:2"},
		{"a.py", inPython + "record('x', [{'a': 1}, {'a': 2}])", "a.py:2: x has 2 values and no names"},
		{"a.py", inPython + "record('param.x', 1)", "kept for inputs"},
		{"a.py", inPython + "record('x', 1, format='pct')", `unknown format "pct"`},
		{"a.py", inPython + "record('x', 'plot.pdf')", "plot.pdf is not a PNG, SVG or JPEG file"},
		{"a.py", inPython + "record('x', [{'a': 1, 'b': [1, 2]}])", `the column "b" holds lists`},
	} {
		t.Run(c.want, func(t *testing.T) {
			need(t, languageOf(c.script))
			t.Parallel()
			p := newPaper(t, "-- old.svg --\n<svg/>\n-- broken.py --\n\ndef\n-- "+c.script+" --\n"+c.text, c.script)
			_, _, err := p.Run(t.Context(), map[string]string{"param.k": "many"})
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestBadPapersAreRefusedBeforeTheyRun(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	p := newPaper(t, "-- a.R --\n-- a.do --\n-- ../b.R --\n")
	for _, c := range []struct{ script, interpreter, want string }{
		{"a.R", "", "Rscript is not on the PATH; install R"},
		{"a.R", "env/bin/Rscript", "the interpreter env/bin/Rscript, which site.yaml names"},
		{"b.R", "", "b.R, which site.yaml names, is not in the paper's folder"},
		{"../b.R", "", "must lie inside the paper's folder"},
		{"a.do", "", "must end in .R or .py"},
	} {
		p.Scripts, p.Interpreter = []string{c.script}, c.interpreter
		if _, _, err := p.Run(t.Context(), nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// The child prints while it runs, which is the signal to cancel. It will not end when asked to.
func TestCancellingEndsTheScriptAndItsChildren(t *testing.T) {
	need(t, python)
	t.Parallel()
	p := newPaper(t, `-- child.py --
import signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
print("ready")
while True:
    open("alive", "w").close()
    time.sleep(0.01)
-- a.py --
import subprocess, sys
try:
    subprocess.Popen([sys.executable, "child.py"], stderr=subprocess.DEVNULL).wait()
finally:
    open("tidied", "w").close()
`, "a.py")
	ctx, cancel := context.WithCancel(t.Context())
	console, output := io.Pipe()
	p.Output = output
	go func() {
		_, _ = console.Read(make([]byte, 1))
		cancel()
		_, _ = io.Copy(io.Discard, console)
	}()
	if _, _, err := p.Run(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	output.Close()
	if _, err := os.Stat(filepath.Join(p.Dir, "tidied")); err != nil && runtime.GOOS != "windows" {
		t.Error("the script had no time to tidy up")
	}
	alive := filepath.Join(p.Dir, "alive")
	os.Remove(alive)
	time.Sleep(300 * time.Millisecond)
	if _, err := os.Stat(alive); err == nil {
		t.Error("the child still runs")
	}
}

func TestCodeReadsOnlyThePapersScripts(t *testing.T) {
	p := newPaper(t, "-- a.R --\n1\r\n-- new.R --\n-- .env --\n-- ../b.R --\n", "a.R", "./new.R")
	code, err := p.Code(&trace.Ledger{Sources: map[string]string{"a.R": "", "gone.R": ""}})
	if names := slices.Sorted(maps.Keys(code.Files)); err != nil || !slices.Equal(names, []string{"a.R", "new.R"}) || string(code.Files["a.R"]) != "1\n" {
		t.Errorf("got %q, %v", code.Files, err)
	}
	names := []string{"../b.R", ".env", filepath.Join(p.Dir, "a.R")}
	if os.Symlink("../b.R", filepath.Join(p.Dir, "link.R")) == nil {
		names = append(names, "link.R")
	}
	for _, name := range names {
		if _, err := p.Code(&trace.Ledger{Sources: map[string]string{name: ""}}); err == nil {
			t.Errorf("%s was read", name)
		}
	}
}

func TestInputsAreWhatIsDeclaredOrRead(t *testing.T) {
	need(t, python)
	p := newPaper(t, "-- data/a.csv --\n-- extra.txt --\n-- other.py --\n-- a.py --\nopen('extra.txt'); open('out.csv', 'w')\n", "a.py")
	ledger, _ := mustRun(t, p, nil)
	code, data := p.Inputs(ledger)
	if !slices.Equal(code, []string{"a.py"}) || !slices.Equal(data, []string{"data", "data/a.csv", "extra.txt"}) {
		t.Errorf("got %v and %v", code, data)
	}
}

func TestRStartsWithALargerHeapUnlessTheUserSetsOne(t *testing.T) {
	need(t, r)
	p := newPaper(t, "-- a.R --\nlibrary(stats)\nsource('driftpress.R')\nrecord('large', gc()[1, 3] > 2e6)\nrecord('passed', Sys.getenv('R_NSIZE'))\n", "a.R")
	for size, want := range map[string]string{"": `true ""`, "1M": `false "1M"`} {
		t.Setenv("R_NSIZE", size)
		ledger, _ := mustRun(t, p, nil)
		if got := fact(ledger, "large", "=") + " " + fact(ledger, "passed", "="); got != want {
			t.Errorf("with R_NSIZE=%s: got %s, want %s", size, got, want)
		}
	}
}
