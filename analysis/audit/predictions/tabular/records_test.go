package tabular

import (
	"encoding/csv"
	"reflect"
	"strings"
	"testing"
)

func FuzzRecords(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "\"a\n\"\"b\",c\n\"\",\n", "a\"b, \"c\" ,d", "\"open\n,", strings.Repeat("é,\"a,\"\"\",12345\n", 8)} {
		f.Add(seed, uint8(5), false)
		f.Add(seed, uint8(100), true)
	}
	f.Fuzz(func(t *testing.T, text string, cut uint8, fromR bool) {
		d := dialect{separator: ',', newline: '\n'}
		if fromR {
			d.separator, d.backslashes = ' ', true
		}
		split := func(parts ...string) (all [][]string, ok bool) {
			for _, part := range parts {
				for r := (records{dialect: d, text: []byte(part)}); r.more(); {
					blank := r.text[r.at] == '\n'
					fields, err := r.next()
					if err != nil {
						return nil, false
					}
					var record []string
					for _, field := range fields {
						record = append(record, field.String())
					}
					if !blank {
						all = append(all, record)
					}
				}
			}
			return all, true
		}
		whole, ok := split(text)
		end := d.wholeRecords([]byte(text[:min(int(cut), len(text))]))
		equal(t, end, d.lastRecordEnd([]byte(text[:min(int(cut), len(text))]), 0))
		inParts, _ := split(text[:end], text[end:])
		equal(t, inParts, whole)

		standard := csv.NewReader(strings.NewReader(text))
		standard.FieldsPerRecord = -1
		if want, err := standard.ReadAll(); err == nil && !fromR && !strings.Contains(text, "\r") {
			equal(t, ok, true)
			equal(t, whole, want)
		}
	})
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
