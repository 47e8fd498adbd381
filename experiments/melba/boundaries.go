package melba

import (
	"math/rand/v2"
	"slices"

	"onoff/experiments/melba/partition"
)

// traits numbers the choices and the boundary values, and lists each test's.
// A program that rejects a test does nothing with its other inputs, so a test
// with an error choice has the traits of that category only, and a test with
// two has none.
type traits struct {
	of    [][]int32 // by row
	count int32
}

func (t *Tests) findTraits() *traits {
	const valid, twoErrors = -1, -2
	first, count := t.choiceNumbers()
	found := &traits{make([][]int32, t.Suite.Len()), count}
	rejectedFor := slices.Repeat([]int{valid}, t.Suite.Len()) // a category
	for c, category := range t.Spec.Categories {
		for row, choice := range t.Choices[c] {
			if category.Alone(int(choice)) && category.Choices[choice].Then.Mark == partition.Error {
				if rejectedFor[row] == valid {
					rejectedFor[row] = c
				} else {
					rejectedFor[row] = twoErrors
				}
			}
		}
	}
	counting := func(category int) []int32 {
		return slices.DeleteFunc(Rows(0, t.Suite.Len()), func(row int32) bool { return rejectedFor[row] != valid && rejectedFor[row] != category })
	}
	for c, category := range t.Spec.Categories {
		rows := counting(c)
		for _, row := range rows {
			found.of[row] = append(found.of[row], first[c]+t.Choices[c][row])
		}
		if t.evaluates(c) {
			found.addEdges(t, category.Choices, rows)
		}
	}
	found.addEdges(t, t.outputs, counting(valid))
	return found
}

func (found *traits) addEdges(t *Tests, choices []partition.Choice, rows []int32) {
	var row int32
	record := func(value int) { found.of[row] = append(found.of[row], found.count+int32(value)) }
	for _, edge := range t.scope.Edges(choices) {
		for _, row = range rows {
			edge.Find(int(row), record)
		}
		found.count += int32(edge.Count)
	}
}

// keepBoundaries keeps few tests that reach every leaf and have every trait,
// and then any choice that only rejected tests have.
func keepBoundaries(t *Tree, rng *rand.Rand) []int32 {
	traits := t.Tests.traits()
	leafOf := make([]int32, t.Tests.Suite.Len())
	for i, leaf := range t.Leaves {
		for _, row := range leaf.Rows {
			leafOf[row] = traits.count + int32(i)
		}
	}
	var buffer []int32
	rows := Shuffled(t.Rows, rng)
	kept := cover(rows, int(traits.count)+len(t.Leaves), func(row int32) []int32 {
		buffer = append(append(buffer[:0], leafOf[row]), traits.of[row]...)
		return buffer
	})
	for c, choices := range t.Tests.Choices {
		counts := t.Tests.tally(c, kept)
		for _, row := range rows {
			if counts[choices[row]]++; counts[choices[row]] == 1 {
				kept = append(kept, row)
			}
		}
	}
	return kept
}

// cover is the greedy set cover: it takes the row that has the most elements
// not yet covered, until none has any. Gains only fall, so rows wait in buckets
// by their last known gain, and only the best bucket is counted again.
func cover(rows []int32, elements int, of func(row int32) []int32) (kept []int32) {
	covered := make([]bool, elements)
	var buckets [][]int32
	for _, row := range rows {
		size := len(of(row))
		for len(buckets) <= size {
			buckets = append(buckets, nil)
		}
		buckets[size] = append(buckets[size], row)
	}
	for best := len(buckets) - 1; best > 0; best-- {
		for _, row := range buckets[best] {
			has, gain := of(row), 0
			for _, element := range has {
				if !covered[element] {
					gain++
				}
			}
			if gain < best {
				buckets[gain] = append(buckets[gain], row)
				continue
			}
			kept = append(kept, row)
			for _, element := range has {
				covered[element] = true
			}
		}
	}
	return kept
}
