package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const sampleCells = `<row r="1"><c r="A1" t="s"><v>1</v></c><c r='C1' t = "inlineStr"><is><r><rPr><b/></rPr><t>a &amp; </t></r><r><t>b_x000D_</t></r>` +
	`<rPh><t>hint</t></rPh></is></c></row> <row/><!-- </row> --><row r="5"><c><f>A1</f><v>2</v></c><c/><c t="str"><v><![CDATA[<&>]]>&#233;</v></c></row><!-- -->`

// scanCells reads a workbook's first sheet, without its empty rows.
func scanCells(book string) (rows [][]string, err error) {
	opened, err := Open(io.NewSectionReader(strings.NewReader(book), 0, int64(len(book))))
	if err != nil {
		return nil, err
	}
	r, err := opened.Rows(opened.Tabs[0])
	if err != nil {
		return nil, err
	}
	for r.Next() {
		var row []string
		for _, value := range r.Cells {
			row = append(row, value.String())
		}
		if row != nil {
			rows = append(rows, row)
		}
	}
	return rows, r.err
}

func excelizeCells(book string) (rows [][]string, err error) {
	opened, err := excelize.OpenReader(strings.NewReader(book))
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	rows, err = opened.GetRows("Sheet1", excelize.Options{RawCellValue: true})
	return slices.DeleteFunc(rows, func(row []string) bool { return len(row) == 0 }), err
}

// withCells makes a workbook of one sheet, whose shared strings are "zero" and "one & <two>".
func withCells(t *testing.T, cells string) string {
	book := excelize.NewFile()
	defer book.Close()
	err := book.SetSheetRow("Sheet1", "A1", &[]string{"zero", "one & <two>"})
	packed, written := book.WriteToBuffer()
	if err = errors.Join(err, written); err != nil {
		t.Fatal(err)
	}
	parts, _ := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range parts.File { // a buffer takes every write
		if part.Name != "xl/worksheets/sheet1.xml" {
			_ = w.Copy(part)
			continue
		}
		to, _ := w.CreateHeader(&zip.FileHeader{Name: part.Name, Method: zip.Store})
		fmt.Fprintf(to, "<?xml version=\"1.0\"?>\n<worksheet><sheetData>%s</sheetData></worksheet>", cells)
	}
	w.Close()
	return out.String()
}

func TestSheetMarkup(t *testing.T) {
	prefixed := strings.NewReplacer("<!", "<!", "<&", "<&", "</", "</x:", "<", "\x00").Replace(sampleCells)
	for _, cells := range []string{sampleCells, strings.ReplaceAll(prefixed, "\x00", "<x:")} {
		rows, err := scanCells(withCells(t, cells))
		equal(t, err, nil)
		equal(t, rows, [][]string{{"one & <two>", "", "a & b\r"}, {"2", "", "<&>é"}})
	}
}

// Valid sheets, in every style that the seed chooses, have the cells that excelize finds.
func FuzzSheetAgainstExcelize(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed, `a <b> & "c" é`)
	}
	f.Fuzz(func(t *testing.T, seed uint64, text string) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(options ...string) string { return options[random.IntN(len(options))] }
		var escaped, cells strings.Builder
		_ = xml.EscapeText(&escaped, []byte("["+strings.ReplaceAll(text, "_x", "")+"]")) // a builder takes every write
		space := func() string { return pick("", "", "\n  ", "<!-- <c> -->") }
		for line := 1 + random.IntN(2); line < 8; line += 1 + random.IntN(2) {
			fmt.Fprintf(&cells, `<row%s r="%d">`, pick("", ` spans="1:9"`), line)
			for column := 1 + random.IntN(3); column < 40; column += 1 + random.IntN(20) {
				place, _ := excelize.CoordinatesToCellName(column, line)
				cells.WriteString(space() + "<c" + pick("", ` r="`+place+`"`, ` s="0" r = '`+place+`'`) + strings.ReplaceAll(pick(
					`/>`, `></c>`, `><v>0.25</v></c>`, ` t="b"><v>1</v></c>`, ` t="s">`+space()+`<v>1</v></c>`, ` t="e"><f>1/0</f><v>#DIV/0!</v></c>`,
					` t="str"><f t="shared" si="0"/><v>@</v></c>`, ` t="inlineStr"><is><t xml:space="preserve">@</t></is></c>`,
					` t="inlineStr"><is><r><t>@</t></r><r><rPr><i/></rPr><t><![CDATA[&lt;]]></t></r></is></c>`,
				), "@", escaped.String()))
			}
			cells.WriteString("</row>" + space())
		}
		edited := withCells(t, cells.String())
		want, wantErr := excelizeCells(edited)
		got, err := scanCells(edited)
		if err = errors.Join(err, wantErr); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%s\ngot  %q (%v)\nwant %q", cells.String(), got, err, want)
		}
	})
}

// Any markup is read or refused, and rows that encoding/xml finds are never lost.
func FuzzSheetMarkup(f *testing.F) {
	f.Add(sampleCells)
	f.Fuzz(func(t *testing.T, cells string) {
		content := []byte("<worksheet><sheetData>" + cells + "</sheetData></worksheet>")
		r := Rows{width: 8, strings: &sharedStrings{[]byte("ab"), []uint32{1, 2}}}
		r.rest, _, r.err = splitSheet(content)
		rows := 0
		for r.err == nil && r.Next() {
			rows++
		}
		var want struct {
			Rows []struct{} `xml:"sheetData>row"`
		}
		if r.err == nil && xml.Unmarshal(content, &want) == nil {
			equal(t, rows, len(want.Rows))
		}
	})
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
