package predictions

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// visits has the patient in the weight too, and the risk's complement as a second risk.
func visits(column string, rows, patients int) string {
	random := rand.New(rand.NewPCG(5, 6))
	var text strings.Builder
	text.WriteString(column + ",date,risk,other,event,w\n")
	for range rows {
		patient, risk := 1+random.IntN(patients), float64(random.IntN(1024))/1024
		fmt.Fprintf(&text, "A%d,%d-01-01,%v,%v,%d,%d\n", patient, 2023+random.IntN(3), risk, 1-risk, random.IntN(2), patient)
	}
	return text.String()
}

func TestClustersAndSecondRisksStayWithTheirRows(t *testing.T) {
	o, text := plainOptions(), visits("PAT_MRN_ID", 60_000, 20_000)
	o.Time, o.Weight, o.Versus = "date", "w", "other"
	table := mustRead(t, o, text)
	equal(t, table.Settled.Cluster, "PAT_MRN_ID")
	equal(t, table.Settled.ClusterFound, true)
	patientOf, patients := make([]float64, table.Clusters), map[float64]bool{}
	for _, p := range table.Periods {
		for row, cluster := range p.Cluster {
			if known := patientOf[cluster]; known != 0 && known != p.Weight[row] || p.Versus[row] != 1-p.Risk[row] {
				t.Fatalf("row %d of %s has another's cluster or second risk", row, p.Label)
			}
			patientOf[cluster], patients[p.Weight[row]] = p.Weight[row], true
		}
	}
	equal(t, table.Clusters, len(patients))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	equal(t, mustRead(t, o, text), table)
}

func TestWhichColumnGivesTheClusters(t *testing.T) {
	for _, c := range []struct {
		text, id, cluster string
		want              int
	}{
		{text: visits("patient_id", 900, 20), want: 20},
		{text: visits("patient_id", 900, 20), cluster: "None"},
		{text: visits("patient_id", 900, 1)},
		{text: visits("patient_id", 20, 1e9)},
		{text: visits("household", 900, 20)},
		{text: visits("household", 900, 20), cluster: "household", want: 20},
		{text: visits("who", 900, 20), id: "who", want: 20},
		{text: visits("who", 900, 20), id: "who", cluster: "none"},
		{text: visits("mrn", 900, 20) + strings.Repeat(",2024-01-01,0.5,0.5,1,1\n", 3), want: 23},
	} {
		o := plainOptions()
		o.Time, o.ID, o.Cluster = "date", c.id, c.cluster
		table := mustRead(t, o, c.text)
		equal(t, table.Clusters, c.want)
		equal(t, table.Periods[0].Cluster != nil, c.want > 0)
		equal(t, table.Settled.Cluster != "", c.want > 0)
	}
	o := plainOptions()
	o.Cluster = "x"
	mustFail(t, o, withColumn(5, "a"), "one cluster")
}

func TestAColumnThatCountsUpIsOfClustersOnlyIfItRepeats(t *testing.T) {
	file := func(ids []string) string { return renamed("id", withColumn(1, ids...)) }
	ids := series(3000, "%d", 1)
	equal(t, mustRead(t, plainOptions(), file(ids)).Settled.Cluster, "")
	for _, firstRun := range []int{256, 2000} { // at the end of a block, and within one
		table := mustRead(t, plainOptions(), file(slices.Concat(ids[:firstRun], ids)))
		equal(t, table.Clusters, len(ids))
		equal(t, table.Periods[0].Cluster[:firstRun], table.Periods[0].Cluster[firstRun:2*firstRun])
	}
	o := plainOptions()
	o.Cluster = "id"
	table := mustRead(t, o, file(ids))
	equal(t, table.Settled.Cluster, "id")
	equal(t, table.Clusters, 0)
}

func TestClustersLieWithinStrata(t *testing.T) {
	o, text := plainOptions(), "risk,event,s,psu\n0.1,0,10,1\n0.2,0,10,2\n0.3,0,9,1\n0.4,0,9,2\n0.5,0,9,2\n0.6,0,,1\n0.7,0,9,\n"
	o.Strata, o.Cluster = "s", "psu"
	table := mustRead(t, o, text)
	equal(t, []int{table.Strata, table.Clusters}, []int{2, 4})
	equal(t, table.Periods[0].Stratum, []int32{1, 1, 0, 0, 0})
	equal(t, table.Excluded, Excluded{NoStratum: 2})
	mustFail(t, o, text+"0.1,0,77,1\n0.1,0,77,1\n", `stratum "77"`)
	o.Cluster = ""
	equal(t, mustRead(t, o, text).Strata, 2)
	mustFail(t, o, text+"0.1,0,77,1\n", `stratum "77"`)
}

func TestRoundedIdentifiersAreRefused(t *testing.T) {
	o := plainOptions()
	o.ID = "x"
	for _, id := range []string{"1.00000E+11", "1E+11", "1,23457E+15", "1.23457e+11", "1.23456789012346E+17"} {
		mustFail(t, o, withColumn(1, "7", id), "line 3", "rounded")
		mustFail(t, plainOptions(), renamed("mrn", withColumn(1, id)), "--cluster none")
	}
	table := mustRead(t, o, withColumn(1, "1e+05", "1.23456789012E+11", "12E45", "7", "7.0"))
	equal(t, table.Excluded, Excluded{RepeatedID: 1})
}

func TestAPatientsRowWithAnOutcomeIsKept(t *testing.T) {
	o := plainOptions()
	o.ID, o.Time = "id", "date"
	table := mustRead(t, o, "id,date,risk,event\na,2024-01-01,0.1,\na,2024-02-01,0.2,1\nb,2024-01-01,0.3,\nb,2024-02-01,0.4,\n")
	equal(t, table.Periods[0].Risk, []float64{0.2})
	equal(t, table.Excluded, Excluded{RepeatedID: 2, NoOutcome: 1})
}
