// Package study measures MELBA against mutants: what its added tests kill and
// what its reductions lose, each beside a random suite of the same size.
// Suites are made first and scored after, so no mutant steers one.
package study

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"onoff/experiments/melba"
	"onoff/experiments/stream"
	"onoff/figures/results"
)

// Kills lists, for each row of a suite, the mutants that the test kills.
type Kills struct {
	ByRow   [][]int32
	Mutants int
}

// Count returns the number of mutants that the tests kill.
func (k Kills) Count(rows []int32) (killed int) {
	dead := make([]bool, k.Mutants)
	for _, row := range rows {
		for _, mutant := range k.ByRow[row] {
			if !dead[mutant] {
				dead[mutant] = true
				killed++
			}
		}
	}
	return killed
}

// The steps of a trial before its reductions, which go by their rules' names.
const (
	Start     = "start"
	Augmented = "augmented"
)

// Trials take starting suites through MELBA's process. The rest of the tests,
// in random order, are the candidates.
type Trials struct {
	Subject, Name string
	Tests         *melba.Tests
	Kills         Kills
	Given         []int32 // the starting suite, or nil for a random one
	Size          int     // of a random starting suite
}

// NewTable returns an empty table of trials. random_killed is the score of a
// suite of the same size whose tests were added, or kept, at random.
func NewTable() *results.Table {
	return results.New("trials", results.Text("subject"), results.Text("start"), results.Int("repetition"), results.Text("step"),
		results.Int("tests"), results.Int("misclassified"), results.Int("killed"), results.Int("random_killed"))
}

// Run returns a row for each step of each repetition.
func (t Trials) Run(ctx context.Context, seed int64, repetitions int) (*results.Table, error) {
	table, options := NewTable(), melba.DefaultOptions()
	for repetition := range repetitions {
		key := stream.Seed(seed).For("melba", t.Subject, t.Name).Nth(repetition)
		record := func(step string, tree *melba.Tree, random float64) {
			table.Row().Text(t.Subject).Text(t.Name).Int(repetition + 1).Text(step).
				Int(len(tree.Rows)).Int(tree.Misclassified()).Int(t.Kills.Count(tree.Rows)).Real(random)
		}
		start, candidates := t.draw(key.For(Start).Rand())
		first := melba.Learn(t.Tests, start, options)
		record(Start, first, math.NaN())
		tree, err := first.Augment(ctx, candidates, nil)
		if err != nil {
			return nil, err
		}
		added := sample(candidates, len(tree.Rows)-len(start), key.For(Augmented).Rand())
		record(Augmented, tree, float64(t.Kills.Count(slices.Concat(start, added))))
		for _, rule := range melba.Reductions {
			rng := key.For(rule.Name).Rand()
			kept := tree.Reduce(rule, rng)
			record(rule.Name, melba.Learn(t.Tests, kept, options), float64(t.Kills.Count(sample(tree.Rows, len(kept), rng))))
		}
	}
	return table, nil
}

func (t Trials) draw(rng *rand.Rand) (start, candidates []int32) {
	all := melba.Shuffled(melba.Rows(0, t.Tests.Suite.Len()), rng)
	if t.Given == nil {
		return all[:t.Size], all[t.Size:]
	}
	given := make([]bool, len(all))
	for _, row := range t.Given {
		given[row] = true
	}
	return t.Given, slices.DeleteFunc(all, func(row int32) bool { return given[row] })
}

func sample(rows []int32, size int, rng *rand.Rand) []int32 { return melba.Shuffled(rows, rng)[:size] }
