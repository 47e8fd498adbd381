package compare

import (
	"math"

	"onoff/datasets/runs"
	"onoff/experiments/stats"
	"onoff/figures/results"
)

// Summary describes each treatment: its mean with a 95% interval, and its quartiles.
func Summary(treatments []runs.Treatment) *results.Table {
	sorted := sortEach(treatments)
	t := results.New("summary", results.Text("treatment"), results.Int("n"), results.Int("undefined"))
	decimals := decimalsFor(sorted)
	for _, name := range []string{"mean", "low", "high", "min", "q1", "median", "q3", "max"} {
		t.Columns = append(t.Columns, results.Real(name, decimals))
	}
	for i, treatment := range treatments {
		mean, undefined := stats.Mean(treatment.Values)
		interval := stats.MeanInterval(treatment.Values)
		row := t.Row().Text(treatment.Name).Int(len(sorted[i])).Int(undefined).Real(mean).Real(interval.Low).Real(interval.High)
		for quarter := range 5 {
			row = row.Real(stats.Quantile(sorted[i], float64(quarter)/4))
		}
	}
	return t
}

// decimalsFor gives even the treatment with the smallest values four digits.
func decimalsFor(sorted [][]float64) int {
	decimals := 2
	for _, values := range sorted {
		if size := max(-stats.Quantile(values, 0), stats.Quantile(values, 1)); size > 0 {
			decimals = max(decimals, 3-int(math.Floor(math.Log10(size))))
		}
	}
	return decimals
}
