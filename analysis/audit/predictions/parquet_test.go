package predictions

import (
	"bytes"
	"encoding/base64"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
)

// typedColumn writes a file whose column x has the type and the values.
func typedColumn(t *testing.T, node parquet.Node, values []any, options ...parquet.WriterOption) string {
	var out bytes.Buffer
	schema := parquet.NewSchema("", parquet.Group{"event": parquet.Int(32), "risk": parquet.Leaf(parquet.DoubleType), "x": node})
	w := parquet.NewWriter(&out, append(options, schema)...)
	for _, v := range values {
		row := parquet.Row{parquet.Int32Value(1), parquet.DoubleValue(0.5).Level(0, 0, 1), parquet.ValueOf(v).Level(0, 0, 2)}
		if _, err := w.WriteRows([]parquet.Row{row}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

type halfType struct{ parquet.Type }

func (halfType) LogicalType() *format.LogicalType {
	return &format.LogicalType{Value: &format.Float16Type{}}
}

// legacyLZ4 only claims to be that codec.
type legacyLZ4 struct{ compress.Codec }

func (legacyLZ4) CompressionCodec() format.CompressionCodec { return format.Lz4 }

func TestParquetLogicalTypes(t *testing.T) {
	o := plainOptions()
	o.Weight = "x"
	weights := func(node parquet.Node, values ...any) []float64 {
		return mustRead(t, o, typedColumn(t, node, values)).Periods[0].Weight
	}
	half := parquet.Leaf(halfType{parquet.FixedLenByteArrayType(2)})
	equal(t, weights(half, [2]byte{0x00, 0x3e}, [2]byte{0x01, 0x00}, [2]byte{0x00, 0x7e}, [2]byte{0xff, 0x7b}), []float64{1.5, 0x1p-24, 65504})
	equal(t, weights(parquet.Uint(32), uint32(math.MaxUint32)), []float64{math.MaxUint32})
	equal(t, weights(parquet.Uint(64), uint64(1<<63)), []float64{1 << 63})
	long := parquet.Decimal(20, 30, parquet.FixedLenByteArrayType(13))
	equal(t, weights(long, [13]byte{4: 1}), []float64{0.18446744073709551616})
	mustFail(t, o, typedColumn(t, half, []any{[2]byte{0x00, 0xbc}}), "negative")
	mustFail(t, o, typedColumn(t, parquet.Time(parquet.Millisecond), []any{int32(45_000)}), "times of day")
	mustFail(t, o, typedColumn(t, parquet.Int(32), []any{int32(1)}, parquet.Compression(legacyLZ4{&parquet.Lz4Raw})), "deprecated LZ4", "snappy")
}

func TestPandasPeriods(t *testing.T) {
	file := func(frequency string, ordinal int64) string {
		note := `{"columns": [{"field_name": "x", "numpy_type": "period[` + frequency + `]"}]}`
		return typedColumn(t, parquet.Int(64), []any{ordinal}, parquet.KeyValueMetadata("pandas", note))
	}
	for want, text := range map[string]string{"2025": file("D", 20154), "2025-03": file("M", 662), "2025-Q1": file("Q-DEC", 220), "2024": file("Y-DEC", 54)} {
		equal(t, labels(mustRead(t, timedOptions(), text)), []string{want})
	}
	mustFail(t, timedOptions(), file("Q-MAR", 220), "frequency Q-MAR", "to_timestamp")
}

func TestDurationsAreNotTakenForExcelDates(t *testing.T) {
	schema, _ := os.ReadFile("tabular/testdata/duration-schema.bin") // as pyarrow notes it for a column x
	durationNote := base64.StdEncoding.EncodeToString(schema)
	file := func(note string) string {
		return typedColumn(t, parquet.Int(64), []any{int64(45_000)}, parquet.KeyValueMetadata("ARROW:schema", note))
	}
	mustFail(t, timedOptions(), file(durationNote), "holds durations")
	const asDuration, asInteger = "AAES", "AAEC"
	equal(t, labels(mustRead(t, timedOptions(), file(strings.Replace(durationNote, asDuration, asInteger, 1)))), []string{"2023"})
}

func TestAPartitionedFolder(t *testing.T) {
	o := groupedBy("site")
	o.File, o.Time = t.TempDir(), "year"
	mustFail(t, o, "", "no Parquet files")
	write := func(name, content string) {
		name = filepath.Join(o.File, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	type row struct {
		Risk  float64 `parquet:"risk"`
		Event bool    `parquet:"event"`
	}
	part := asParquet(t, make([]row, MinNamed))
	write("year=2024/site=North%20East/0.parquet", part)
	write("year=2025/site=__HIVE_DEFAULT_PARTITION__/0.parquet", part)
	write("_SUCCESS", "")
	table := mustRead(t, o, "")
	equal(t, labels(table), []string{"2024", "2025"})
	equal(t, table.Groups[0].Levels, []string{"North East", MissingLevel})

	type reordered struct {
		Event bool    `parquet:"event"`
		Risk  float64 `parquet:"risk"`
	}
	write("year=2025/site=West/0.parquet", asParquet(t, []reordered{{true, 0.25}}))
	equal(t, mustRead(t, o, "").Periods[1].Risk[MinNamed], 0.25)
	if mustRead(t, o, "").SHA256 == table.SHA256 {
		t.Error("a further file leaves the checksum as it was")
	}
	write("year=2025/site=West/1.parquet", part[:len(part)-9])
	mustFail(t, o, "", "site=West/1.parquet", "cut short")
	write("notes.csv", clean)
	mustFail(t, o, "", "notes.csv", "not Parquet")
}
