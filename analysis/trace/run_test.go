package trace_test

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftpress/driftpress/analysis/trace"
)

// thisFile is the name under which the runtime's package path puts these tests.
const thisFile = "analysis/trace_test/run_test.go"

func start(t testing.TB, overrides map[string]string) (*trace.Run, []string) {
	text, err := os.ReadFile("run_test.go")
	if err != nil {
		t.Fatal(err)
	}
	code := trace.Code{Module: "github.com/driftpress/driftpress", Files: map[string][]byte{thisFile: text}}
	return trace.Start("test", code, overrides), strings.Split(string(text), "\n")
}

func finish(t testing.TB, run *trace.Run) *trace.Ledger {
	ledger, err := run.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return ledger
}

type excuse string

func (e excuse) Error() string  { return string(e) }
func (e excuse) Reason() string { return string(e) }

func divide(a, b float64) (float64, error) {
	if b == 0 {
		return 0, excuse("the divisor is zero")
	}
	return a / b, nil
}

func double(x float64) float64 {
	return 2 * x
}

// opensWithCall starts with a call that the compiler inlines.
func opensWithCall(x float64) float64 { return double(x) }

func first[T any](items []T) T { return items[0] }

func broken(float64) (float64, error) { return 0, errors.New("the disk is on fire") }

type estimate struct{ Value, Lo, UpperLimit float64 }

func around(x float64) (estimate, error) {
	_, err := divide(1, x)
	return estimate{x, x - 1, x + 1}, err
}

func halves(x float64) []trace.Part[float64] {
	return []trace.Part[float64]{{Level: trace.Level{Key: "b", Label: "Big"}, Value: x}, {Level: trace.Level{Key: "a", Label: "Small"}, Value: x / 2}}
}

func number(s trace.Scope, name string, x float64) trace.Node[float64] {
	return trace.Param(s, trace.Parameter[float64]{Name: name, Label: name, Default: x, Max: 100})
}

func TestEntriesKnowTheirLineFunctionAndInputs(t *testing.T) {
	run, lines := start(t, nil)
	root := run.Root()
	a, b := number(root, "a", 6), number(root, "b", 3)
	scope := root.In("drift").At(trace.Level{Key: "2017", Label: "the year 2017"})
	ratio := trace.Try2(scope.Value("ratio", "Ratio", trace.Fixed(1)), divide, a, b)
	trace.Derive1(scope.Value("double", "Double", trace.Format{}), double, ratio)
	trace.Derive1(scope.Value("inlined", "Inlined", trace.Format{}), opensWithCall, scope.Number("double"))
	trace.Derive1(scope.Value("generic", "Generic", trace.Format{}), first[float64], trace.All(b, a, b))
	ledger := finish(t, run)

	for key, want := range map[string]struct {
		text, function string
		inputs         []string
	}{
		"ratio":   {"2.0", "divide", []string{"param.a", "param.b"}},
		"double":  {"4", "double", []string{"drift.2017.ratio"}},
		"inlined": {"8", "opensWithCall", []string{"drift.2017.double"}},
		"generic": {"3", "first", []string{"param.b", "param.a"}},
	} {
		e := ledger.Values["drift.2017."+key]
		if e.Text() != want.text || !slices.Equal(e.Inputs, want.inputs) || !strings.HasSuffix(e.Label, ", the year 2017") {
			t.Errorf("%s = %+v", key, e)
		}
		if e.Source.File != thisFile || !strings.Contains(lines[e.Source.Line-1], `scope.Value("`+key+`"`) {
			t.Errorf("%s was asked for at %v", key, e.Source)
		}
		if f := e.Function; f.Name != "trace_test."+want.function || !strings.HasPrefix(lines[f.Source.Line-1], "func "+want.function) {
			t.Errorf("%s was computed by %v", key, f)
		}
	}
	if got := ledger.Values["drift.2017.inlined"].Definition; got != "It starts with a call that the compiler inlines." {
		t.Errorf("definition = %q", got)
	}
	if got := ledger.Ancestors("drift.2017.inlined"); len(got) != 4 || !got["param.a"] {
		t.Errorf("ancestors = %v", got)
	}
}

var interval = trace.Metric{Name: "x", Label: "X", Format: trace.Fixed(1), Fields: []trace.Metric{{Name: "lo", Label: "low"}, {Name: "upper-limit", Label: "high"}}}

func TestStructsAndSlicesAreRecordedPartByPart(t *testing.T) {
	run, _ := start(t, nil)
	root := run.Root()
	trace.Try1(root.Of(interval), around, number(root, "a", 6))
	parts := trace.Derive1(root.Value("half", "Half", trace.Format{}), halves, root.Number("x.lo"))
	root.Dimension("size", "Size", trace.Levels(parts))
	trace.Fan(parts, func(_ int, level trace.Level, part trace.Node[float64]) {
		trace.Derive1(root.At(level).Value("double", "Double", trace.Format{}), double, part)
	})
	ledger := finish(t, run)

	for key, want := range map[string]string{
		"x": "X: 6.0", "x.lo": "X, low: 5.0", "x.upper-limit": "X, high: 7.0", "half.a": "Half, Small: 2.5", "b.double": "Double, Big: 10",
	} {
		if e := ledger.Values[key]; e.Label+": "+e.Text() != want {
			t.Errorf("%s is %s: %s, want %s", key, e.Label, e.Text(), want)
		}
	}
	if ledger.Values["x.lo"].Source != ledger.Values["x"].Source || !ledger.Ancestors("a.double")["param.a"] {
		t.Error("a part has lost its step")
	}
	if levels := ledger.Dimensions["size"].Levels; levels[0].Key != "b" || levels[1].Key != "a" {
		t.Errorf("levels = %v", levels)
	}
}

func TestUndefinedSpreadsWithItsReason(t *testing.T) {
	run, _ := start(t, map[string]string{"param.a": "0"})
	root := run.Root()
	trace.Try1(root.Of(interval), around, number(root, "a", 6))
	after := trace.Derive1(root.Value("after", "After", trace.Format{}), double, root.Number("x.lo"))
	usable := trace.GatherDefined(make([]trace.Level, 2), []trace.Node[float64]{after, number(root, "b", 3)})
	trace.Derive1(root.Step("usable", "Usable"), first[trace.Part[float64]], usable)
	ledger := finish(t, run)

	for _, key := range []string{"x", "x.lo", "after"} {
		if reason, _ := ledger.Values[key].Value.Reason(); reason != "the divisor is zero" {
			t.Errorf("%s has reason %q", key, reason)
		}
	}
	if got := ledger.Values["usable"].Inputs; !slices.Equal(got, []string{"after", "param.b"}) {
		t.Errorf("an undefined input must still count: %v", got)
	}
	if got := ledger.Overrides(); !reflect.DeepEqual(got, map[string]string{"param.a": "0"}) {
		t.Errorf("overrides = %v", got)
	}
}

type scale float64

func (s scale) times(x float64) float64 { return float64(s) * x }

func TestMistakesFailTheRun(t *testing.T) {
	hidden := 2.0
	count := trace.Parameter[int]{Name: "n", Label: "Count", Default: 5, Min: 1, Max: 9}
	slot := func(s trace.Scope) trace.Slot { return s.Value("y", "Y", trace.Format{}) }
	for name, c := range map[string]struct {
		overrides map[string]string
		body      func(trace.Scope, trace.Node[float64])
		want      string
	}{
		"closure": {want: "must be a declared function", body: func(s trace.Scope, a trace.Node[float64]) {
			trace.Derive1(slot(s), func(x float64) float64 { return x * hidden }, a)
		}},
		"method value": {want: "must be a declared function", body: func(s trace.Scope, a trace.Node[float64]) {
			trace.Derive1(slot(s), scale(hidden).times, a)
		}},
		"repeated key": {want: `key "y" is already recorded`, body: func(s trace.Scope, a trace.Node[float64]) {
			trace.Derive1(slot(s), double, trace.Derive1(slot(s), double, a))
		}},
		"error": {want: "Y: the disk is on fire", body: func(s trace.Scope, a trace.Node[float64]) {
			trace.Derive1(s.Step("z", "Z"), double, trace.Try1(slot(s), broken, a))
		}},
		"unknown key": {want: `the nearest is "param.a"`, body: func(s trace.Scope, _ trace.Node[float64]) { s.Number("parm.a") }},
		"wrong type":  {want: "is not a bool", body: func(s trace.Scope, _ trace.Node[float64]) { s.Bool("param.a") }},
		"no fields": {want: "lists no fields", body: func(s trace.Scope, _ trace.Node[float64]) {
			trace.Constant(slot(s), struct{ X int }{1})
		}},
		"unknown parameter": {want: `unknown parameter "param.m"`, overrides: map[string]string{"param.m": "1"}},
		"out of range":      {want: `from 1 to 9, not "10"`, overrides: map[string]string{"param.n": "10"}},
		"not whole":         {want: "must be a whole number", overrides: map[string]string{"param.n": "1.5"}},
		"not a number":      {want: `must be a number from 0 to 100, not "NaN"`, overrides: map[string]string{"param.a": "NaN"}},
	} {
		t.Run(name, func(t *testing.T) {
			run, _ := start(t, c.overrides)
			trace.Param(run.Root(), count)
			if a := number(run.Root(), "a", 6); c.body != nil {
				c.body(run.Root(), a)
			}
			if _, err := run.Finish(); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestCodeMustHoldTheCaller(t *testing.T) {
	run := trace.Start("test", trace.Code{Module: "example.org/other"}, nil)
	number(run.Root(), "a", 1)
	if err := run.Err(); err == nil || !strings.Contains(err.Error(), "not among the embedded source") {
		t.Errorf("got %v", err)
	}
}

func TestCodeIgnoresTestsAndLineEnds(t *testing.T) {
	read := func(text string) map[string]string {
		code, err := trace.ReadCode("m", "analysis", fstest.MapFS{"a.go": {Data: []byte(text)}, "a_test.go": {}, "notes.txt": {}})
		if err != nil {
			t.Fatal(err)
		}
		return code.Digests()
	}
	unix := read("package a\n")
	if len(unix) != 1 || len(trace.ChangedSources(unix, read("package a\r\n"))) != 0 {
		t.Errorf("digests = %v", unix)
	}
	if got := trace.ChangedSources(unix, read("package b\n")); !slices.Equal(got, []string{"analysis/a.go"}) {
		t.Errorf("changed = %v", got)
	}
}

func load(name string) (float64, trace.File, error) {
	return 0, trace.File{SHA256: "ab12", Rows: 3, URL: "https://example.org/" + name, Note: "a copy"}, nil
}

// sample returns a ledger with every kind of entry and value.
func sample(t testing.TB) *trace.Ledger {
	run, _ := start(t, map[string]string{"param.a": "0.125"})
	root := run.Root()
	zero := trace.Load(root.In("file").Step("DATA", "Data"), load, "DATA")
	trace.Try1(root.Of(interval), around, number(root, "a", 6))
	trace.Try2(root.Value("none", "None", trace.Percent(1)), divide, zero, zero)
	trace.Derive1(root.Step("step", "Step"), double, zero)
	trace.Constant(root.Value("text", "Text", trace.Format{}), "a\\b\t\"</script>\n")
	trace.Constant(root.Claim("true", "It holds"), true)
	trace.Constant(root.Value("tiny", "Tiny", trace.Format{}), -1.2e-60)
	root.Dimension("size", "Size", []trace.Level{{Key: "a", Label: "<b>"}})
	return finish(t, run)
}
