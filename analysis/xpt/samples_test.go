package xpt

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func openSample(t *testing.T, name string) *os.File {
	t.Helper()
	dir := os.Getenv("DRIFTPRESS_TEST_XPT")
	if dir == "" {
		t.Skip("DRIFTPRESS_TEST_XPT is not set")
	}
	f, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

// The expected values come from R's foreign package, and pyreadstat for version 8.
func TestPublicSamples(t *testing.T) {
	records, err := csv.NewReader(openSample(t, "expected.csv")).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%d records, error %v", len(records), err)
	}
	byFile := map[string][][]string{}
	for _, record := range records[1:] {
		byFile[record[0]] = append(byFile[record[0]], record[1:])
	}
	for file, expected := range byFile {
		members, err := readAll(openSample(t, file))
		if err != nil || len(members) != len(expected) {
			t.Errorf("%s: %d members, error %v", file, len(members), err)
			continue
		}
		for i, m := range members {
			rows, missing, sum, magnitude := 0, 0, 0.0, 0.0
			for _, c := range m.Columns {
				rows = len(c.Numbers) + len(c.Texts)
				for _, x := range c.Numbers {
					if math.IsNaN(x) {
						missing++
					} else {
						sum, magnitude = sum+x, magnitude+math.Abs(x)
					}
				}
			}
			shape := fmt.Sprintf("%s,%d,%d,%d", m.Name, rows, len(m.Columns), missing)
			wantSum, err := strconv.ParseFloat(expected[i][4], 64)
			if err != nil || shape != strings.Join(expected[i][:4], ",") || math.Abs(sum-wantSum) > 1e-14*magnitude {
				t.Errorf("%s: got %s and sum %v, want %v", file, shape, sum, expected[i])
			}
		}
	}
}

func TestLongNamesAndLabelsWrittenBySAS(t *testing.T) {
	r := NewReader(openSample(t, "pyreadstat_dates_xpt_v8.xpt"))
	m, err := r.NextMember()
	if err != nil {
		t.Fatal(err)
	}
	rows, err := r.NextRows()
	if err != nil {
		t.Fatal(err)
	}
	moment, _ := m.Column("dt")
	day, _ := m.Column("dates")
	dayAsText, _ := m.Column("string_dates")
	if len(moment.Label) != 57 || !moment.IsDateTime() || !day.IsDate() {
		t.Errorf("columns %+v and %+v", moment, day)
	}
	if n, s := rows.Number(0, day), string(rows.Text(0, dayAsText)); n != -2 || s != "1959-12-30" {
		t.Errorf("the first day is %v, or %q", n, s)
	}
}

func TestDamagedSampleIsRefused(t *testing.T) {
	src, err := gzip.NewReader(openSample(t, "damaged/BPXO_L.xpt.gz"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := readAll(src); err == nil || !strings.Contains(err.Error(), "line ends") {
		t.Errorf("error = %v", err)
	}
}
