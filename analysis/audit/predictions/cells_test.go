package predictions

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
)

func TestOutcomes(t *testing.T) {
	file := func(values ...string) string { return "risk;event\n0.1;" + strings.Join(values, "\n0.2;") + "\n" }
	o := plainOptions()
	for _, pair := range [][]string{{"0", "1"}, {"FALSE", "True"}, {"no", "YES"}, {"N", " y "}, {"0.0", "1,0"}} {
		equal(t, mustRead(t, o, file(pair...)).Periods[0].Event, []bool{false, true})
	}
	mustFail(t, o, file("alive", "dead"), "--positive", `"alive" and "dead"`)
	mustFail(t, o, file("1", "2"), "--positive")
	mustFail(t, o, file("maybe", "0", "1"), "line 2", `"maybe"`, "third")
	mustFail(t, o, file(numbered(1000)...), "line 4", "third")
	o.Positive = "Dead"
	equal(t, mustRead(t, o, file("alive", "dead")).Periods[0].Event, []bool{false, true})
	mustFail(t, o, file("alive", "dead", "ALIVE", "lost"), "line 5", `"lost"`)
	mustFail(t, o, file("alive", "died"), `--positive "Dead" is not in`)
	o.Positive = "0"
	equal(t, mustRead(t, o, file("0", "1")).Periods[0].Event, []bool{true, false})
}

func TestEveryExcludedRowIsCounted(t *testing.T) {
	o := cleanOptions()
	o.ID = "id"
	table := mustRead(t, o, clean+`6,,0.5,1,A,1
7,2025-03-07,,1,A,1
8,2025-03-07,.a,1,A,1
9,2025-03-07,#DIV/0!,1,A,1
10,2025-03-07,0.5,NULL,A,1
11,2025-03-07,0.5,.z,A,1
12,2025-03-07,0.5,1,A,
13,2025-03-07,0.5,1,A,0
,2025-03-07,0.5,1,A,1
5,2025-03-09,0.5,1,A,1
id,date,risk,event,site,w
Total,2025-03-07,12.5,4,,
,Source: the registry,,,,
(15 rows)
`)
	equal(t, table.Excluded, Excluded{NotData: 3, NoTime: 1, NoRisk: 4, NoOutcome: 2, NoWeight: 1, ZeroWeight: 1, NoID: 1, RepeatedID: 1})
	equal(t, table.Rows, 19)
	equal(t, table.Periods, mustRead(t, o, clean).Periods)
}

func TestPercentagesNeedASignOrTheScale(t *testing.T) {
	o, text := plainOptions(), "risk,event\n0.5,0\n17.3,1\n100%,1\n"
	mustFail(t, o, text, "line 3", "--scale percent")
	o.Scale = "percent"
	equal(t, mustRead(t, o, text).Periods[0].Risk, []float64{0.005, 0.173, 1})
}

func TestWeights(t *testing.T) {
	o := plainOptions()
	o.Weight = "x"
	equal(t, mustRead(t, o, withColumn(1, "1,234", "1.234", "1,234.5", "1.234,5", "1 234", "1,5", "0,125")).Periods[0].Weight,
		[]float64{1234, 1.234, 1234.5, 1234.5, 1234, 1.5, 0.125})
	mustFail(t, o, withColumn(1, "1", "-2"), "line 3", "negative")
	mustFail(t, o, withColumn(1, "1e200"), "line 2", "rescale")
	for _, weight := range []string{"1,234", "1.234"} {
		mustFail(t, o, "risk;event;x\n17%;1;536\n26%;1;"+weight+"\n", "line 3", "ambiguous", "thousands")
	}
	for text, want := range map[string]float64{
		"risk;event;x\n17%;1;1.234\n26%;1;0.5\n": 1.234, "risk;event;x\n17%;1;1.234\n26%;1;0,5\n": 1234,
		"risk;event;x\n17%;1;1.234\n26,5%;1;5\n": 1234, "risk,event,x\n17%,1,1.234\n": 1.234,
	} {
		equal(t, mustRead(t, o, text).Periods[0].Weight[0], want)
	}
}

func TestDates(t *testing.T) {
	o := plainOptions()
	o.Time, o.Period = "x", "month"
	for _, text := range []string{
		"2025-03-07", "2025-03-31 23:59:59", "2025-03-31T23:30:00-08:00", "2025-03-01T00:00:00.123Z", "2025/3/7", "20250307",
		"7 Mar 2025", "07-MAR-25", "7th March 2025", "Friday, March 7, 2025 9:05 PM", "07MAR2025", "07MAR2025:10:15:00",
		"17.03.2025", "3/17/2025", "3/17/2025 1:05 PM", "3/3/2025", "45723", "45747.99", "2025-03", "Mar 2025", "202503",
		"20250307101500", "20250307T101500Z", "2025年3月7日", "7. März 2025", "7 mars 2025",
		"15-MAR-25 10.15.00.000000 AM", "15-MAR-25 10.15.00.000000 PM +01:00", "15-MAR-2025 1.15.00 AM EUROPE/LONDON", "2025-03-07-10.15.00.000000", "17.3.2025 9.05",
		"202503071015", "20250307101500+0100", "Fri Mar 07 10:15:00 CET 2025", "Fri Mar  7 10:15:00 2025",
	} {
		t.Run(text, func(t *testing.T) { equal(t, labels(mustRead(t, o, withColumn(1, text))), []string{"2025-03"}) })
	}
	equal(t, labels(mustRead(t, o, withColumn(1, "07.03.2025", "13.04.2025"))), []string{"2025-03", "2025-04"})
	equal(t, labels(mustRead(t, o, withColumn(1, "3/7/2025", "4/13/2025"))), []string{"2025-03", "2025-04"})
	mustFail(t, o, withColumn(1, "3/7/2025"), "line 2", "--date-order dmy or mdy")
	mustFail(t, o, withColumn(1, "13/7/2025", "7/13/2025"), "line 3", "line 2", "--date-order")
	mustFail(t, o, withColumn(1, "2025-03-07", "2025-02-30"), "line 3", "not a date")
	mustFail(t, o, withColumn(1, "2025"), "longer than a month")
	mustFail(t, o, withColumn(1, "23807"), "--date-origin")
	mustFail(t, o, withColumn(1, "1741340000"), "--date-origin")
	mustFail(t, o, withColumn(1, numbered(maxDates+1)...), "distinct dates")

	o.DateOrder, o.DateOrigin = "dmy", "1960-01-01"
	equal(t, labels(mustRead(t, o, withColumn(1, "3/7/2025", "23807", "2056961700"))), []string{"2025-03", "2025-07"})
	mustFail(t, o, withColumn(1, "7/13/2025"), "does not fit --date-order dmy")
	o.Period = "quarter"
	equal(t, labels(mustRead(t, o, withColumn(1, "2025-04-01", "2025-03-31", "Q4 2024"))), []string{"2024-Q4", "2025-Q1", "2025-Q2"})
	o.Period = ""
	equal(t, labels(mustRead(t, o, withColumn(1, "2025-04-01", "2024-03-31"))), []string{"2024", "2025"})
	mustFail(t, o, withColumn(1, "2025-04-01", "2024-03-31", "in 2 days"), "line 4")
}

func TestLevels(t *testing.T) {
	o := plainOptions()
	o.Group = []string{"x"}
	table := mustRead(t, o, withColumn(4, "f", "F", " F ", "", "NULL", "Ward 10", "ward 10", "Ward 10", "Ward 2", "Ward 2", "Ward 2", "rare"))
	equal(t, table.Groups[0].Levels, []string{"F", "Ward 2", "Ward 10", pooledLevel, MissingLevel})
	counts := make([]int, 5)
	for _, level := range table.Periods[0].Level[0] {
		counts[level]++
	}
	equal(t, counts, []int{12, 12, 12, 4, 8})
	equal(t, mustRead(t, o, withColumn(11, "<img src=x>", "=1+1", "a-b", "a b", "1", "1.0")).Groups[0].Levels,
		[]string{"1", "<img src=x>", "=1+1", "a b", "a-b"})

	o.Bands = []string{"X=45,65"}
	equal(t, mustRead(t, o, withColumn(1, "44.9", "65", "45", "")).Groups[0].Levels,
		[]string{"under 45", "45 to under 65", "65 and over", MissingLevel})
	mustFail(t, o, withColumn(1, "90+"), "line 2", "not a number")
}

func TestEachPatientKeepsTheEarliestRowOfAPeriod(t *testing.T) {
	o := plainOptions()
	o.ID, o.Time = "id", "date"
	filler := strings.Repeat("c,2024-05-05,0.9,0\n", chunkSize/16)
	table := mustRead(t, o, "id,date,risk,event\na,2024-06-01,0.1,0\nb,2024-02-01,0.2,0\n"+filler+
		"a,2024-01-01,0.3,1\nb,2024-02-01,0.4,1\na,2025-01-01,0.5,1\n")
	equal(t, table.Periods[0].Risk, []float64{0.2, 0.3, 0.9})
	equal(t, table.Periods[0].Event, []bool{false, true, false})
	equal(t, table.Periods[1].Risk, []float64{0.5})
	equal(t, table.Excluded[RepeatedID], chunkSize/16+1)
}

// Decimals of every length, and those nearest to halfway between two floats, have the value that strconv gives.
func TestDecimalsAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for i := range 20_000 {
		halfway := new(big.Float).SetUint64(1<<53 | random.Uint64N(1<<53) | 1)
		text := halfway.SetMantExp(halfway, 12-random.IntN(80)).Text('f', random.IntN(24))
		shift := 2 * (i % 2)
		want, _ := strconv.ParseFloat(text+"e-"+strconv.Itoa(shift), 64)
		if got, ok := cell.ParseDecimal([]byte(text), shift); got != want || !ok {
			t.Fatalf("%s over 10^%d: got %v, want %v", text, shift, got, want)
		}
	}
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"0.173", "17,3 %", "1e-3", "1,234.5", ".", "NA", "0.12345678901234567", "7 Mar 2025 10:00", "07MAR25:1:2", "45723.5", "15-MAR-25 10.15.00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := cell.Cell{Text: []byte(text), Mark: '.'}
		want, err := strconv.ParseFloat(text, 64)
		standard := err == nil && strings.Trim(text, "0123456789.eE+-") == ""
		number, numberErr := c.Number()
		risk, riskErr := c.Proportion(false)
		if standard && (numberErr != nil || riskErr != nil || number != want || risk != want) {
			t.Fatalf("%q: got %v (%v) and %v (%v), want %v", text, number, numberErr, risk, riskErr, want)
		}
		if v, ok := cell.ParseDecimal([]byte(text), 0); ok {
			if want, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err != nil || v != want {
				t.Fatalf("%q: got %v, want %v (%v)", text, v, want, err)
			}
		}
		if percent, err := c.Proportion(true); err == nil && standard && math.Abs(percent*100-want) > 1e-12*math.Abs(want)+1e-300 {
			t.Fatalf("%q as a percentage is %v", text, percent)
		}
		if numberErr == nil && math.IsInf(number, 0) {
			t.Fatalf("%q is infinite", text)
		}
		column := dates.Column{Origin: dates.SASOrigin}
		if dates.DropClock(&c, dates.SASOrigin) == nil {
			if d, err := column.Parse(c.String()); err == nil && d.Year() > 9999 {
				t.Fatalf("%q is in the year %d", text, d.Year())
			}
		}
	})
}
