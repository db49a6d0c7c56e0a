//go:build ignore

// Predictions writes a simulated file for timing the audit, in the format that
// its name ends with: .csv, .csv.gz, .parquet, .xpt or .xlsx. Risks are not
// rounded, and the rows cover 120 months and 50 wards as well as 4 sites.
//
//	go run testdata/predictions.go ROWS FILE
package main

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/driftpress/driftpress/analysis/xpt/xpttest"
)

type row struct {
	Site   string  `parquet:"site,dict"`
	Ward   string  `parquet:"ward,dict"`
	Day    int32   `parquet:"date,date"` // since 1970
	Risk   float64 `parquet:"risk"`
	Event  int32   `parquet:"event"`
	Weight float64 `parquet:"weight"`
}

func (r row) date() time.Time { return time.Unix(int64(r.Day)*86400, 0).UTC() }

func simulate(n int) []row {
	const firstDay, days = 16801, 3653 // 2016 to 2025
	random, rows := rand.New(rand.NewPCG(3, 4)), make([]row, n)
	for i := range rows {
		risk := 1 / (1 + math.Exp(1.8-random.NormFloat64()))
		rows[i] = row{
			Site: "site " + strconv.Itoa(random.IntN(4)), Ward: "ward " + strconv.Itoa(random.IntN(50)),
			Day: firstDay + random.Int32N(days), Risk: risk, Weight: float64(50+random.IntN(200)) / 100,
		}
		if random.Float64() < risk {
			rows[i].Event = 1
		}
	}
	return rows
}

func writeCSV(w io.Writer, rows []row) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "site,ward,date,risk,event,weight")
	for _, r := range rows {
		fmt.Fprintf(out, "%s,%s,%s,%v,%d,%v\n", r.Site, r.Ward, r.date().Format(time.DateOnly), r.Risk, r.Event, r.Weight)
	}
	return out.Flush()
}

func writeGzip(w io.Writer, rows []row) error {
	zipped := gzip.NewWriter(w)
	return errors.Join(writeCSV(zipped, rows), zipped.Close())
}

func writeParquet(w io.Writer, rows []row) error {
	return parquet.Write(w, rows, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<20))
}

func writeTransport(w io.Writer, rows []row) error {
	const daysFrom1960 = 3653
	c := []xpttest.Column{{Name: "site"}, {Name: "ward"}, {Name: "date", Format: "DATE"}, {Name: "risk"}, {Name: "event"}, {Name: "weight"}}
	for _, r := range rows {
		c[0].Texts, c[1].Texts = append(c[0].Texts, r.Site), append(c[1].Texts, r.Ward)
		for j, x := range []float64{float64(r.Day + daysFrom1960), r.Risk, float64(r.Event), r.Weight} {
			c[2+j].Numbers = append(c[2+j].Numbers, x)
		}
	}
	_, err := w.Write(xpttest.Encode(xpttest.Member{Name: "SCORES", Columns: c}))
	return err
}

func writeWorkbook(w io.Writer, rows []row) error {
	book := excelize.NewFile()
	sheet, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	err = sheet.SetRow("A1", []any{"site", "ward", "date", "risk", "event", "weight"})
	for i, r := range rows {
		err = errors.Join(err, sheet.SetRow("A"+strconv.Itoa(i+2), []any{r.Site, r.Ward, r.date(), r.Risk, r.Event, r.Weight}))
	}
	return errors.Join(err, sheet.Flush(), book.Write(w))
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: go run testdata/predictions.go ROWS FILE")
	}
	n, err := strconv.Atoi(os.Args[1])
	write := map[string]func(io.Writer, []row) error{
		".csv": writeCSV, ".gz": writeGzip, ".parquet": writeParquet, ".xpt": writeTransport, ".xlsx": writeWorkbook,
	}[filepath.Ext(os.Args[2])]
	if err != nil || write == nil {
		log.Fatal("give a number of rows, and a file that ends with .csv, .csv.gz, .parquet, .xpt or .xlsx")
	}
	file, err := os.Create(os.Args[2])
	if err == nil {
		err = errors.Join(write(file, simulate(n)), file.Close())
	}
	if err != nil {
		log.Fatal(err)
	}
}
