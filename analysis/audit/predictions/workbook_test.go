package predictions

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// repack stores a workbook's parts again, uncompressed, after an edit.
func repack(tb testing.TB, book string, edit func(name, xml string) string) string {
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	if err != nil {
		tb.Fatal(err)
	}
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range archive.File {
		content, _ := fs.ReadFile(archive, part.Name)
		to, _ := w.CreateHeader(&zip.FileHeader{Name: part.Name, Method: zip.Store})
		_, _ = to.Write([]byte(edit(part.Name, string(content)))) // a buffer takes every write
	}
	w.Close()
	return out.String()
}

// sheetOf makes a workbook of the rows, with the ranges merged and a chart on a tab of its own.
func sheetOf(tb testing.TB, rows [][]any, merges ...string) string {
	book := excelize.NewFile()
	defer book.Close()
	err := book.AddChartSheet("Chart", &excelize.Chart{Type: excelize.Line, Series: []excelize.ChartSeries{{Values: "Sheet1!$A$1:$A$2"}}})
	for i := range rows {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &rows[i]))
	}
	for _, cells := range merges {
		from, to, _ := strings.Cut(cells, ":")
		err = errors.Join(err, book.MergeCell("Sheet1", from, to))
	}
	out, written := book.WriteToBuffer()
	if err = errors.Join(err, written); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func TestEachRowHasItsMergedValue(t *testing.T) {
	book := sheetOf(t, [][]any{
		{"Scores"}, {"site", "date", "risk", "event", "w"},
		{"A", "2024-03-17", 0.173, 1, 1.5}, {nil, "2024-11-02", 0.1, 0, 1234}, {nil, "2025-01-05", 0.7, 1, 2},
		{nil, "2025-03-07", 0, 0, 0.25}, {nil, nil, 1, 1, 1}, {"Source: the registry"},
	}, "A1:E1", "A3:A7", "B6:B7", "A8:E9")
	got, want := mustRead(t, cleanOptions(), book), mustRead(t, cleanOptions(), clean)
	equal(t, got.Periods, want.Periods)
	equal(t, got.Groups, want.Groups)
	equal(t, got.Excluded, Excluded{NotData: 1})
	equal(t, got.Settled.Sheet, "Sheet1")
}

func TestAFormulaWithoutItsResultIsNotBlank(t *testing.T) {
	book := repack(t, sheetOf(t, [][]any{{"risk", "event"}, {0.5, 1}, {0.25, 0}}), func(_, xml string) string {
		return strings.Replace(xml, "<v>0.25</v>", "<f>1/4</f><v/>", 1)
	})
	mustFail(t, plainOptions(), book, "row 3", "never calculated")
}

func TestADamagedWorkbookIsNeverReadInPart(t *testing.T) {
	whole := asWorkbook(t, sampleRows(400), false, "Scores")
	edited := func(old, replacement string) string {
		return repack(t, whole, func(_, xml string) string { return strings.Replace(xml, old, replacement, 1) })
	}
	const row = `<row r="300"`
	stored := edited("", "")
	equal(t, mustRead(t, cleanOptions(), stored).Rows, 400)
	for _, text := range []string{
		repack(t, whole, func(_, xml string) string { before, _, _ := strings.Cut(xml, row); return before }),
		edited(row, "\v"+row), edited(row, "<!--"+row), edited(row, "</sheetData>"+row), edited("</row>"+row, row),
		edited(row, `<row r="30"`), edited(`r="C300"`, `r="B300"`), edited(`r="C300"`, `t="s" r="C300"`), edited("</worksheet>", ""),
		strings.Replace(stored, "<v>0.1", "<v>0.9", 1),
	} {
		mustFail(t, cleanOptions(), text, "damaged")
	}
}

func TestAWorkbookThatExpandsAbsurdlyIsRefusedUnread(t *testing.T) {
	for size, want := range map[uint64]string{700 << 20: "100 times its size", 2 << 30: "limit of 1 GiB"} {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		if _, err := w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: size}); err != nil {
			t.Fatal(err)
		}
		w.Close()
		mustFail(t, cleanOptions(), out.String(), want)
	}
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files are not sparse by default")
	}
	o := plainOptions()
	o.File = filepath.Join(t.TempDir(), "sparse.csv")
	if err := errors.Join(os.WriteFile(o.File, []byte(clean), 0o600), os.Truncate(o.File, 16<<30+1)); err != nil {
		t.Fatal(err)
	}
	mustFail(t, o, "", "limit of 16 GiB")
}

func TestNumbersThatASheetHoldsAsText(t *testing.T) {
	o := plainOptions()
	o.Weight = "w"
	book := func(risk, weight any) string {
		return sheetOf(t, [][]any{{"risk", "event", "w"}, {0, 1, weight}, {risk, 0, 2.125}})
	}
	equal(t, mustRead(t, o, book("0,5", "1.646")).Periods[0].Weight, []float64{1646, 2.125})
	equal(t, mustRead(t, o, book("0.5", "1,646")).Periods[0].Weight, []float64{1646, 2.125})
	equal(t, mustRead(t, o, book("0.5", "1.646")).Periods[0].Weight, []float64{1.646, 2.125})
	mustFail(t, o, book(0.5, "1.646"), "row 2", "ambiguous")
}

func TestSecondsInASheetDoNotCountFromExcelsOrigin(t *testing.T) {
	o, book := timedOptions(), sheetOf(t, [][]any{{"risk", "event", "x"}, {0.5, 1, 1741340000}})
	mustFail(t, o, book, "row 2", "--date-origin")
	o.DateOrigin = "1970-01-01"
	equal(t, labels(mustRead(t, o, book)), []string{"2025"})
}

func TestASmallFileCannotTakeLong(t *testing.T) {
	mustFail(t, plainOptions(), sheetOf(t, [][]any{{"risk", "event"}, {"0.5" + strings.Repeat(" ", cell.MaxLabel), 1}}), "row 2", "longer than the limit")
	mustFail(t, timedOptions(), withColumn(1, series(600, strings.Repeat("x", 8000)+"%d", 0)...), "4 MiB")
}
