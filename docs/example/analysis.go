package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/driftpress/driftpress/analysis/trace"
)

var (
	correlation = trace.Metric{Name: "r", Label: "Correlation", Format: trace.Fixed(3),
		Definition: "Pearson's correlation of x and y."}
	highest = trace.Metric{Name: "highest", Label: "Highest y", Format: trace.Fixed(2),
		Definition: "The largest value of y."}
)

func analyse(root trace.Scope) {
	tolerance := trace.Param(root, trace.Parameter[float64]{Name: "tolerance", Default: 0.001, Max: 1,
		Label: "Tolerance", Definition: "Correlations that differ by less than this count as the same."})
	sets := trace.Load(root.In("file").Step("quartet", "Anscombe's quartet"), readSets, "quartet.csv")
	root.Dimension("set", "Data set", trace.Levels(sets))

	trace.Fan(sets, func(_ int, set trace.Level, rows trace.Node[points]) {
		scope := root.In("set").At(set)
		trace.Derive1(scope.Of(correlation), pearson, rows)
		trace.Derive1(scope.Of(highest), highestY, rows)
	})
	trace.Derive2(root.Claim("alike", "The correlations agree"), agree, root.Series("set.*.r", trace.Levels(sets)), tolerance)
}

type points struct{ x, y []float64 }

// readSets reads a table with an x and a y column for each set.
func readSets(name string) ([]trace.Part[points], trace.File, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, trace.File{}, err
	}
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		return nil, trace.File{}, err
	}
	columns := make([][]float64, len(records[0]))
	for _, record := range records[1:] {
		for j, cell := range record {
			value, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				return nil, trace.File{}, err
			}
			columns[j] = append(columns[j], value)
		}
	}
	var sets []trace.Part[points]
	for i, name := range []string{"I", "II", "III", "IV"} {
		sets = append(sets, trace.Part[points]{Level: trace.Level{Key: name, Label: "Set " + name}, Value: points{columns[2*i], columns[2*i+1]}})
	}
	return sets, trace.File{SHA256: fmt.Sprintf("%x", sha256.Sum256(data)), Rows: len(records) - 1}, nil
}

// pearson is the correlation of x and y.
func pearson(p points) float64 { return stat.Correlation(p.x, p.y, nil) }

// highestY is the largest y.
func highestY(p points) float64 { return slices.Max(p.y) }

// agree holds when every value is within the tolerance of the first.
func agree(values []trace.Part[float64], tolerance float64) bool {
	return !slices.ContainsFunc(values, func(v trace.Part[float64]) bool {
		return max(v.Value-values[0].Value, values[0].Value-v.Value) >= tolerance
	})
}
