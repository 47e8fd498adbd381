// Package compare turns treatments' runs into tables of tests and summaries.
package compare

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"onoff/datasets/runs"
	"onoff/experiments/stats"
	"onoff/figures/results"
)

// A pair is two treatments, by index, and what comparing them gave.
type pair struct {
	a, b   int
	nA, nB int
	test   stats.Test
	a12    float64
}

func allPairs(treatments int) []pair {
	var pairs []pair
	for a := range treatments {
		for b := a + 1; b < treatments; b++ {
			pairs = append(pairs, pair{a: a, b: b})
		}
	}
	return pairs
}

// Unpaired compares every two treatments by Mann-Whitney's test.
func Unpaired(treatments []runs.Treatment) *results.Table {
	sorted, pairs := sortEach(treatments), allPairs(len(treatments))
	inParallel(len(pairs), func(i int) {
		p := &pairs[i]
		a, b := sorted[p.a], sorted[p.b]
		p.nA, p.nB, p.test = len(a), len(b), stats.MannWhitney(a, b)
		p.a12 = p.test.Statistic / (float64(p.nA) * float64(p.nB))
	})
	return pairTable(treatments, pairs)
}

// Paired compares every two treatments by a paired test, on the runs in which
// both are defined.
func Paired(treatments []runs.Treatment, test func(a, b []float64) stats.Test) *results.Table {
	sorted, pairs := sortEach(treatments), allPairs(len(treatments))
	inParallel(len(pairs), func(i int) {
		p := &pairs[i]
		a, b := treatments[p.a].Values, treatments[p.b].Values
		p.test = test(a, b)
		p.nA, p.nB = p.test.N, p.test.N
		if p.test.N == len(a) {
			p.a12 = stats.A12(sorted[p.a], sorted[p.b])
		} else {
			p.a12 = stats.A12(whereDefined(a, b), whereDefined(b, a))
		}
	})
	return pairTable(treatments, pairs)
}

// whereDefined returns the values, undefined wherever their partners are.
func whereDefined(values, partners []float64) []float64 {
	kept := slices.Clone(values)
	for i, partner := range partners {
		if math.IsNaN(partner) {
			kept[i] = partner
		}
	}
	return kept
}

func pairTable(treatments []runs.Treatment, pairs []pair) *results.Table {
	raw := make([]float64, len(pairs))
	for i, p := range pairs {
		raw[i] = p.test.P
	}
	holm := stats.Holm(raw)
	t := results.New("pairs", results.Text("a"), results.Text("b"), results.PValue("p"), results.PValue("p_holm"),
		results.Real("a12", 3), results.Real("statistic", 2), results.Int("n_a"), results.Int("n_b"))
	for i, p := range pairs {
		t.Row().Text(treatments[p.a].Name).Text(treatments[p.b].Name).Real(p.test.P).Real(holm[i]).
			Real(p.a12).Real(p.test.Statistic).Int(p.nA).Int(p.nB)
	}
	return t
}

// sortEach sorts each treatment once, for all the pairs that it is in.
func sortEach(treatments []runs.Treatment) [][]float64 {
	sorted := make([][]float64, len(treatments))
	inParallel(len(treatments), func(i int) { sorted[i] = stats.Sorted(treatments[i].Values) })
	return sorted
}

// inParallel calls do(0) to do(n-1) on every core.
func inParallel(n int, do func(i int)) {
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
				do(i - 1)
			}
		})
	}
	workers.Wait()
}
