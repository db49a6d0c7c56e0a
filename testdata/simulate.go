//go:build ignore

// Simulate writes example-scores.csv, the readmission scores of patients who do
// not exist. The model is calibrated, except at the East site from 2025 on,
// where the true log odds are 0.9 higher than it says.
//
//	go run testdata/simulate.go > testdata/example-scores.csv
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

func main() {
	const rows, days = 12_000, 549
	random := rand.New(rand.NewPCG(2024, 7))
	expit := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

	fmt.Println("Simulated data: no row describes a real person. Made by simulate.go.")
	fmt.Println("scored_at,site,sex,age,score,readmitted")
	for row := range rows {
		day := time.Date(2024, 7, 1+row*days/rows, 0, 0, 0, 0, time.UTC)
		site := []string{"North", "North", "South", "South", "East"}[random.IntN(5)]
		sex := []string{"F", "M"}[random.IntN(2)]
		age := 20 + random.IntN(70)
		logOdds := -1.8 + 0.02*float64(age-55) + 1.1*random.NormFloat64()
		truth := logOdds
		if site == "East" && day.Year() >= 2025 {
			truth += 0.9
		}
		outcome := "0"
		if random.Float64() < expit(truth) {
			outcome = "1"
		}
		if random.IntN(200) == 0 {
			outcome = "NA"
		}
		fmt.Printf("%s,%s,%s,%d,%.3f,%s\n", day.Format(time.DateOnly), site, sex, age, expit(logOdds), outcome)
	}
}
