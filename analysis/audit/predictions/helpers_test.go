package predictions

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // hundreds of small reads would otherwise spend their time collecting
	m.Run()
}

// clean is the file that every awkward form of it must agree with.
const clean = `id,date,risk,event,site,w
1,2024-03-17,0.173,1,A,1.5
2,2024-11-02,0.1,0,A,1234
3,2025-01-05,0.7,1,A,2
4,2025-03-07,0,0,A,0.25
5,2025-03-07,1,1,A,1
`

func cleanOptions() Options {
	return Options{File: "-", Risk: "risk", Outcome: "event", Time: "date", Period: "month", Group: []string{"site"}, Weight: "w"}
}

func plainOptions() Options { return Options{File: "-", Risk: "risk", Outcome: "event"} }

// readSmall is Read, but for letting a period have as few rows as these tests' files do.
func readSmall(o Options, text string) (*Table, error) {
	p, err := newPlan(o)
	if err != nil {
		return nil, err
	}
	p.fewest = 1
	return p.readNamed(strings.NewReader(text))
}

func mustRead(tb testing.TB, o Options, text string) *Table {
	tb.Helper()
	table, err := readSmall(o, text)
	if err != nil {
		tb.Fatal(err)
	}
	return table
}

func mustFail(t *testing.T, o Options, text string, wants ...string) {
	t.Helper()
	_, err := readSmall(o, text)
	if err == nil {
		t.Fatalf("no error; want one with %q", wants)
	}
	for _, want := range wants {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("error %q lacks %q", err, want)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func sameAsClean(t *testing.T, o Options, text string) {
	t.Helper()
	got, want := mustRead(t, o, text), mustRead(t, cleanOptions(), clean)
	equal(t, got.Periods, want.Periods)
	equal(t, got.Excluded, want.Excluded)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write([]byte(text)) // a buffer takes every write
	w.Close()
	return out.String()
}

// withColumn makes a file whose column x holds each value the given number of times.
func withColumn(times int, values ...string) string {
	var text strings.Builder
	text.WriteString("risk\tevent\tx\n")
	for _, v := range values {
		text.WriteString(strings.Repeat("0.5\t1\t"+v+"\n", times))
	}
	return text.String()
}

func numbered(n int) []string {
	values := make([]string, n)
	for i := range values {
		values[i] = fmt.Sprintf("P%05d", i)
	}
	return values
}

// renamed gives withColumn's column another name.
func renamed(column, text string) string { return strings.Replace(text, "\tx\n", "\t"+column+"\n", 1) }

func labels(table *Table) (labels []string) {
	for _, p := range table.Periods {
		labels = append(labels, p.Label)
	}
	return labels
}

// Files larger than these are read in several batches.
const (
	chunkSize = 1 << 20 // bytes
	batchRows = 6000    // of sampleRows, in a workbook or a transport file
)
