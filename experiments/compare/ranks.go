package compare

import (
	"onoff/datasets/runs"
	"onoff/experiments/stats"
	"onoff/figures/results"
)

// Ranked compares the treatments' mean ranks within runs: all at once by
// Friedman's test, and every two by Nemenyi's.
func Ranked(treatments []runs.Treatment) *results.Table {
	k := len(treatments)
	blocks := make([][]float64, len(treatments[0].Values))
	for run := range blocks {
		blocks[run] = make([]float64, k)
		for i, treatment := range treatments {
			blocks[run][i] = treatment.Values[run]
		}
	}
	all, pairs := stats.Friedman(blocks), allPairs(k)
	rank, critical := all.MeanRanks, stats.NemenyiCD(k, all.N, 0.05)
	inParallel(len(pairs), func(i int) {
		p := &pairs[i]
		p.test.P = stats.NemenyiP(rank[p.a]-rank[p.b], k, all.N)
	})
	t := results.New("ranks", results.Text("a"), results.Text("b"), results.PValue("p_nemenyi"),
		results.Real("rank_a", 2), results.Real("rank_b", 2), results.Real("critical_difference", 2),
		results.PValue("p_friedman"), results.Real("statistic", 2), results.Int("n"))
	for _, p := range pairs {
		t.Row().Text(treatments[p.a].Name).Text(treatments[p.b].Name).Real(p.test.P).
			Real(rank[p.a]).Real(rank[p.b]).Real(critical).Real(all.P).Real(all.Statistic).Int(all.N)
	}
	return t
}
