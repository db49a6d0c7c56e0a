package compact_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/internal/compact"
)

// results returns the results.json of an audit in outline, with a plot.
func results(tb testing.TB, cells int) []byte {
	tb.Helper()
	values := map[string]*trace.Entry{
		"plot": {Kind: trace.KindPlot, Value: trace.Text("00"), Image: &trace.Image{Type: "image/png", Data: []byte("a picture")}},
	}
	for i := range cells {
		stem, tail := fmt.Sprintf("ward.w%d.", i), fmt.Sprintf(", ward: “%d”, 2024", i)
		values[stem+"rows"] = &trace.Entry{Kind: trace.KindStep, Label: "Rows" + tail, Inputs: []string{"file"}}
		for j, name := range []string{"auc", "auc.lo", "ece"} {
			values[stem+name] = &trace.Entry{Value: trace.Number(float64(i-j) / 7), Label: name + ", \"exact\"" + tail, Inputs: []string{stem + "rows"}}
		}
	}
	data, err := (&trace.Ledger{Values: values}).JSON()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestCellsShareTheirFormsAndImagesStayApart(t *testing.T) {
	whole := results(t, 200)
	table, images := compact.Split(whole)
	forms, _, _ := bytes.Cut(table, []byte{0})
	if n := bytes.Count(forms, []byte("\n")); n > 12 {
		t.Errorf("%d forms for four measures:\n%.2000s", n, forms)
	}
	if picture := "YSBwaWN0dXJl"; bytes.Contains(table, []byte(picture)) || string(images) != picture+"\n" {
		t.Errorf("the images are %q", images)
	}
	if back, err := compact.Join(table, images); err != nil || !bytes.Equal(back, whole) {
		t.Errorf("the results do not come back: %v", err)
	}
}

// A script's table shares no stem with its inputs, and its keys may hold anything.
func TestAnyEntriesShareFormsThatStayJSON(t *testing.T) {
	values := map[string]*trace.Entry{"": {Value: trace.Number(1), Inputs: []string{`a"]b`}}}
	for i := range 200 {
		values[fmt.Sprintf(`cell.a%d"é`, i)] = &trace.Entry{Value: trace.Number(float64(i)), Label: fmt.Sprintf(`, <a%d>\`, i), Inputs: []string{"line:3"}}
	}
	whole, err := (&trace.Ledger{Values: values}).JSON()
	table, images := compact.Split(whole)
	if back, _ := compact.Join(table, images); err != nil || !bytes.Equal(back, whole) {
		t.Errorf("the results do not come back: %v", err)
	}
	forms, _, _ := strings.Cut(string(table), "\x00")
	if n := strings.Count(forms, "\n"); n > 8 {
		t.Errorf("%d forms for one measure:\n%.2000s", n, forms)
	}
	standIns := strings.NewReplacer("\x01", `"`, "\x02", `"`, "\x03", "0", "\x04", "", "\x05", `"`, "\x06", `"`, "\x07", "") // as the page's script has them
	for form := range strings.Lines(forms) {
		if entry := "{" + strings.TrimRight(standIns.Replace(form), ",\n") + "}"; form[0] == 1 && !json.Valid([]byte(entry)) {
			t.Errorf("a page cannot read %q", form)
		}
	}
}

func FuzzJoinUndoesSplit(f *testing.F) {
	f.Add(results(f, 3))
	table, _ := compact.Split(results(f, 2))
	f.Add(table)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = compact.Join(data, data)
		if strings.ContainsAny(string(data), "\x00\x01\x02\x03\x04\x05\x06\x07\x08") {
			return // no JSON holds these
		}
		if back, err := compact.Join(compact.Split(data)); err != nil || !bytes.Equal(back, data) {
			t.Errorf("%q came back as %q, %v", data, back, err)
		}
	})
}
