package predictions

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestCleanFile(t *testing.T) {
	table := mustRead(t, cleanOptions(), clean)
	table.Timeline, table.Days = nil, nil
	equal(t, table, &Table{
		Settled: Settled{Scale: "proportion", Positive: "1", Encoding: "utf-8", DecimalMark: "point", PeriodOrder: "calendar"},
		Format:  "text", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(clean))), Rows: 5, Unit: "month",
		Groups: []Group{{"site", []string{pooledLevel}}},
		Periods: []Period{
			{Label: "2024-03", Risk: []float64{0.173}, Event: []bool{true}, Weight: []float64{1.5}, Level: [][]uint8{{0}}},
			{Label: "2024-11", Risk: []float64{0.1}, Event: []bool{false}, Weight: []float64{1234}, Level: [][]uint8{{0}}},
			{Label: "2025-01", Risk: []float64{0.7}, Event: []bool{true}, Weight: []float64{2}, Level: [][]uint8{{0}}},
			{Label: "2025-03", Risk: []float64{0, 1}, Event: []bool{false, true}, Weight: []float64{0.25, 1}, Level: [][]uint8{{0, 0}}},
		},
	})
	equal(t, mustRead(t, cleanOptions(), gzipped(clean)), mustRead(t, cleanOptions(), clean))
}

// asR writes the clean file with row names, and a column whose quotes are escaped.
func asR(separator string) string {
	text := `"date"|"risk"|"event"|"site"|"w"|"note"` + "\n"
	for _, line := range strings.Fields(clean)[1:] {
		f := strings.Split(line, ",")
		text += fmt.Sprintf("%q|%q|%s|%s|%q|%s|%q\n", f[0], f[1], f[2], f[3], f[4], f[5], `a "5" inch cut`)
	}
	return strings.ReplaceAll(text, "|", separator)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(replace(",", "\t", "\n", "\r\n"))
		return text
	}
	for name, text := range map[string]string{
		"semicolons":          replace(",", ";"),
		"tabs":                replace(",", "\t"),
		"bars":                replace(",", "|"),
		"decimal commas":      replace(",", ";", ".", ",", "1234", "1.234"),
		"quoted commas":       replace("0.173", `"0,173"`, "0.1", `"0,1"`, "1.5", `"1,5"`),
		"thousands":           replace("1234", `"1,234"`),
		"BOM":                 "\ufeff" + clean,
		"UTF-16LE":            utf16(unicode.LittleEndian),
		"UTF-16BE":            utf16(unicode.BigEndian),
		"CRLF":                replace("\n", "\r\n"),
		"CR":                  replace("\n", "\r"),
		"no final newline":    strings.TrimSpace(clean),
		"titles":              "sep=,\nScores, \"final\n\nrisk,by,site,and,month,for,all,of,us\n" + clean,
		"empty rows":          replace("\n", "\n\n,,,,,\n  \n"),
		"headers":             replace("risk", " RISK ", "event", "Event\u00a0", "date", "Da_te"),
		"all quoted":          regexp.MustCompile(`[^,\n]+`).ReplaceAllString(clean, `"$0"`),
		"spaces":              regexp.MustCompile(`[^,\n]+`).ReplaceAllString(clean, ` "$0" `),
		"trailing separator":  replace("\n", ",\n"),
		"quoted newline":      replace("\n2,", "\n\"2\n\"\"b\"\",\","),
		"stray quote":         replace("\n2,", "\n5'2\","),
		"percent signs":       replace("0.173", "17.3%", ",0.1,", ",10 %,", "0.7", "7e1%"),
		"exponents":           replace("0.173", "1.73E-01", ",0,0,", ",-0.0,0.0,"),
		"rounding errors":     replace(",0,0,", ",-1e-17,0,", ",1,1,A", ",1.0000000000000002,1,A"),
		"R's write.table":     asR(" "),
		"R's with tabs":       asR("\t"),
		"unquoted row names":  strings.TrimPrefix(clean, "id,"),
		"a note on two lines": replace(",w\n", ",w,note\n", "1.5\n", "1.5,\"a,\nb,c,d,e,f,g,h\"\n", "\n", ",\n"),
		"full-width digits":   replace("0.173", "０．１７３"),
	} {
		t.Run(name, func(t *testing.T) { sameAsClean(t, cleanOptions(), text) })
	}
}

func TestOtherEncodings(t *testing.T) {
	o := plainOptions()
	o.Group = []string{"x"}
	text := withColumn(11, "Bern", "Z\xfcrich")
	mustFail(t, o, text, "line 13", "--encoding")
	o.Encoding = "utf-8"
	mustFail(t, o, text, "line 13")
	o.Encoding = "latin-1"
	equal(t, mustRead(t, o, text).Groups[0].Levels, []string{"Bern", "Zürich"})

	unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(clean)
	o = cleanOptions()
	mustFail(t, o, unmarked, "line ", "--encoding")
	o.Encoding = "UTF-16LE"
	sameAsClean(t, o, unmarked)
}

func TestBadFiles(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		wants []string
	}{
		"wrong name":      {"Title\nid;score;Event\n1;0.5;1\n", []string{`"risk" (--risk)`, `"id", "score", "Event"`}},
		"name twice":      {"risk,event,risk\n0.1,1,0.2\n", []string{"columns 1 and 3"}},
		"empty":           {"", []string{"empty"}},
		"blank":           {"\n\n", []string{"no column"}},
		"header only":     {"risk,event\n", []string{"no rows"}},
		"nothing usable":  {"risk,event\nNA,1\n0.5,\n", []string{"no risk (1); no outcome (1)"}},
		"extra field":     {"risk,event\n0,5,1\n", []string{"line 2", "3 fields"}},
		"cut short":       {"risk,event,site\n0.5,1,A\n0.5,1", []string{"line 3", "2 fields"}},
		"open quote":      {"risk,event,x\n0.5,1,\"a\nb\"\n0.5,1,\"a\n0.5,1,b\n", []string{"line 4", "never closed"}},
		"after quote":     {"risk,event,x\n0.5,1,\"a\"b\n", []string{"line 2", "closing quote"}},
		"endless row":     {"risk,event\n" + strings.Repeat("9", 3*chunkSize), []string{"line 2", "1 MiB"}},
		"cut gzip":        {gzipped(withColumn(9000, "a"))[:200], []string{"cut short"}},
		"old Excel":       {"\xd0\xcf\x11\xe0\xa1\xb1", []string{".xls"}},
		"Stata":           {"<stata_dta><header>", []string{"Stata .dta", "export delimited"}},
		"old Stata":       {"\x72\x02\x01\x00\x05", []string{"Stata .dta"}},
		"SPSS":            {"$FL2@(#) SPSS", []string{"SPSS .sav"}},
		"R":               {gzipped("X\n\x00\x00\x00\x03"), []string{"R .rds", "write.csv"}},
		"SAS":             {strings.Repeat("\x00", 12) + "\xc2\xea\x81\x60", []string{"sas7bdat", "PROC EXPORT"}},
		"stray quotes":    {"risk,x,event\n0.1,a,0\n0.2,\"b,1\n0.3,c,0\n0.4,6\",1\n", []string{"line 3", "to line 5", "stray quote"}},
		"unnamed last":    {"id,risk,event\n1,0.5,1,0\n2,0.5,0,1\n", []string{"line 2", "4 fields"}},
		"word for a risk": {"risk,event\n0.5,1\nabout 0.5,1\n", []string{"line 3", `"about 0.5"`, "not a number"}},
		"infinite risk":   {"risk,event\ninf,1\n", []string{"line 2", "not a number"}},
		"negative risk":   {"risk,event\n-0.2,1\n", []string{"line 2", "log odds"}},
		"over 100%":       {"risk,event\n120%,1\n", []string{"line 2", "between 0 and 100%"}},
	} {
		t.Run(name, func(t *testing.T) { mustFail(t, plainOptions(), c.text, c.wants...) })
	}
}

func TestBadOptions(t *testing.T) {
	for want, edit := range map[string]func(*Options){
		"month, quarter, year": func(o *Options) { o.Period = "week" },
		"needs --time":         func(o *Options) { o.Time = "" },
		"different columns":    func(o *Options) { o.Outcome = "Risk" },
		"windows-1252":         func(o *Options) { o.Encoding = "klingon" },
		"increasing cuts":      func(o *Options) { o.Bands = []string{"w=5,2"} },
		"identifies patients":  func(o *Options) { o.ID = "site" },
		"--sheet is for":       func(o *Options) { o.Sheet = "Data" },
		"--date-origin":        func(o *Options) { o.DateOrigin = "SAS" },
		"limit of 8":           func(o *Options) { o.Group = numbered(9) },
	} {
		o := cleanOptions()
		edit(&o)
		mustFail(t, o, clean, want)
	}
}

// A file of several chunks, whose quoted notes look like rows, gives the rows
// that a plain sort gives, at any core count.
func TestChunksAndSorting(t *testing.T) {
	type row struct {
		risk, weight float64
		event        bool
	}
	var (
		want []row
		text strings.Builder
	)
	random := rand.New(rand.NewPCG(1, 2))
	text.WriteString("note,risk,event,w\n")
	for i := range 50_000 {
		r := row{random.Float64(), float64(i + 1), random.IntN(2) == 1}
		r.risk = []float64{r.risk, r.risk * 1e-9, float64(random.IntN(11)) / 10}[i%3]
		fmt.Fprintf(&text, "\"a\n\"\"b,0.5,1,1\nc,0.5,1,1\n\",%v,%v,%v\n", r.risk, r.event, r.weight)
		want = append(want, r)
	}
	rank := map[bool]int{true: 1}
	slices.SortFunc(want, func(a, b row) int {
		if a.risk != b.risk {
			return cmp.Compare(a.risk, b.risk)
		}
		return cmp.Or(rank[a.event]-rank[b.event], cmp.Compare(a.weight, b.weight)) // weights count the rows
	})
	o := plainOptions()
	o.Weight = "w"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		p := mustRead(t, o, text.String()).Periods[0]
		equal(t, len(p.Risk), len(want))
		for i, r := range want {
			if got := (row{p.Risk[i], p.Weight[i], p.Event[i]}); got != r {
				t.Fatalf("%d cores, row %d: got %v, want %v", cores, i, got, r)
			}
		}
	}
	bad := text.String() + "x,first,1,1\n" + strings.Repeat("x,later,1,1\n", 100_000)
	mustFail(t, o, bad, "line 200002", `"first"`)
}

// Run it with -fuzzminimizetime 5x. Coverage varies with the timing of the
// workers, so the fuzzer otherwise spends most of its time shrinking inputs.
func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add(asR(" "))
	f.Add(strings.NewReplacer(",", ";", ".", ",", "2024-03-17", "17/3/24 10:15").Replace(clean))
	for _, format := range []string{"parquet", "xpt", "xlsx"} {
		f.Add(encoders[format](f, sampleRows(3)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		o := cleanOptions()
		o.ID = "w"
		table, err := readSmall(o, text)
		if err != nil {
			return
		}
		rows := 0
		for _, n := range table.Excluded {
			rows += n
		}
		for _, p := range table.Periods {
			rows += len(p.Risk)
			if !slices.IsSorted(p.Risk) || !(p.Risk[0] >= 0 && p.Risk[len(p.Risk)-1] <= 1 && slices.Min(p.Weight) > 0) {
				t.Fatalf("bad period %+v", p)
			}
		}
		equal(t, rows, table.Rows)
	})
}

func TestADatabaseClientsRuleAndFooterAreNotData(t *testing.T) {
	table := mustRead(t, cleanOptions(), strings.Replace(clean, "\n", "\n--,----,----,-----,----,-\n", 1)+"\n(5 rows affected)\n")
	equal(t, table.Periods, mustRead(t, cleanOptions(), clean).Periods)
	equal(t, table.Excluded, Excluded{NotData: 2})
}

func TestJoinedExportsMustAgree(t *testing.T) {
	_, rows, _ := strings.Cut(clean, "\n")
	mustFail(t, cleanOptions(), clean+strings.ReplaceAll(rows, ",", "\t"), "line 7", "in one field")
	mustFail(t, cleanOptions(), clean+`"6,2025-03-07,0.5,1,A,1"`, "line 7", "in one field")
	mustFail(t, cleanOptions(), clean+"id,date,risk,w,site,event\n6,2025-03-07,0.5,1,A,0\n", "line 7", "further header", `"event"`)
	equal(t, mustRead(t, cleanOptions(), clean+clean).Excluded, Excluded{NotData: 1})
}
