package tabular

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// manySheets has the rows in its last sheet, and in each of the others a cell at the far right of every row.
func manySheets(sheets, rowsEach int) string {
	var out bytes.Buffer
	w, tabs, links := zip.NewWriter(&out), new(strings.Builder), new(strings.Builder)
	write := func(name, format, content string) {
		to, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		fmt.Fprintf(to, format, content) // a buffer takes every write
	}
	for i := range sheets {
		rows := strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, rowsEach)
		if i == sheets-1 {
			rows = `<row><c t="str"><v>risk</v></c><c t="str"><v>event</v></c></row><row><c><v>0.5</v></c><c><v>1</v></c></row>`
		}
		write(fmt.Sprint(i), "<worksheet><sheetData>%s</sheetData></worksheet>", rows)
		fmt.Fprintf(tabs, `<sheet name="S%d" id="%[1]d"/>`, i)
		fmt.Fprintf(links, `<Relationship Id="%d" Type="worksheet" Target="%[1]d"/>`, i)
	}
	write("_rels/.rels", "<links>%s</links>", `<Relationship Type="officeDocument" Target="book.xml"/>`)
	write("book.xml", "<workbook><sheets>%s</sheets></workbook>", tabs.String())
	write("_rels/book.xml.rels", "<links>%s</links>", links.String())
	w.Close()
	return out.String()
}

func TestManySheets(t *testing.T) {
	scan := func(book, sheet, want string) {
		t.Helper()
		src, err := Open(strings.NewReader(book))
		equal(t, err, nil)
		var got string
		err = src.Scan(Request{
			Sheet: sheet, Choose: func(h *Header) { h.Risk, h.Outcome = h.Want("--risk", "risk"), h.Want("--outcome", "event") },
			Begin: func(_ *Header, f Facts) { got = "read " + f.Sheet }, NewCoder: func() Coder { return new(textCoder) },
		})
		if got += fmt.Sprint(err); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	most := manySheets(1000, 0)
	scan(most, "", "read S999<nil>")
	scan(most, "other", "S199, and 800 more")
	scan(manySheets(1001, 0), "", "limit of 1000 sheets")

	defer func(limit int) { maxSearched = limit }(maxSearched)
	maxSearched = 20_000
	scan(manySheets(3, 1), "", "too many wide sheets")
	scan(manySheets(3, 1), "S2", "read S2<nil>")
}
