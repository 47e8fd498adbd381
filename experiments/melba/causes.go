package melba

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"onoff/experiments/melba/condition"
	"onoff/experiments/melba/partition"
)

// A cause says why tests with equal choices have different outputs.
type cause struct {
	number           string // of the case; empty if nothing explains them
	category         int    // that is ill-defined, in case 1.2
	evidence, action string
}

// explain looks for one change to the specification that ends all conflicts.
func (d *diagnoser) explain() cause {
	if len(d.conflicts) == 0 || !d.Tests.concrete {
		return cause{}
	}
	for c := range d.Tests.Spec.Categories {
		for _, boundary := range d.Tests.boundaries(c) {
			if d.fixedByShifting(c, boundary) {
				name := d.Tests.Spec.Categories[c].Name
				return cause{"1.2", c,
					fmt.Sprintf("No such conflict is left if %s takes the other choice where %s.", name, boundary),
					fmt.Sprintf("In category %s, move the case %s to the other side (< for <=, >= for >, or the reverse).", name, boundary)}
			}
		}
	}
	return d.missingThreshold()
}

func (d *diagnoser) fixedByShifting(category int, boundary condition.Boundary) bool {
	t := d.Tests
	ev := t.scope.Evaluator()
	on := func(row int32) bool { return boundary.Gap(ev.At(int(row))) == 0 }
	for _, group := range d.conflicts {
		if !slices.ContainsFunc(group, func(row int32) bool { return on(row) != on(group[0]) }) {
			return false // the boundary does not part these tests
		}
	}
	shifted := t.scope.ChooseShifted(t.Spec.Categories[category].Choices, boundary)
	if shifted == nil {
		return false
	}
	after := d.signatures.with(-1, category, t.Choices[category], d.Rows).with(1, category, shifted, d.Rows)
	return determines(after, t.Class, d.Rows)
}

// inputs returns the columns that may hold a test's inputs. The one that names
// the tests is among them only if a condition reads it.
func (d *diagnoser) inputs() []*partition.Column {
	suite := d.Tests.Suite
	return slices.DeleteFunc(slices.Clone(suite.Columns), func(c *partition.Column) bool {
		return c == suite.Output || c == suite.IDs && !d.read[c] || c.Name == ""
	})
}

// missingThreshold gives case 1.1 if just one input ends all conflicts by a
// threshold, and no category might as well be ill-defined.
func (d *diagnoser) missingThreshold() cause {
	var parting []*partition.Column
	var sides string
	for _, column := range d.inputs() {
		if low, high, ok := d.threshold(func(row int) float64 { return column.Numbers[row] }); ok {
			parting = append(parting, column)
			sides = fmt.Sprintf("%s <= %s from %s >= %s", column.Name, decimal(low), column.Name, decimal(high))
		}
	}
	if len(parting) != 1 {
		return cause{}
	}
	c := cause{number: "1.1", evidence: "No such conflict is left if the choices tell " + sides + ".", action: "Add a category that tells " + sides + "."}
	for i, category := range d.Tests.Spec.Categories {
		if d.Tests.evaluates(i) && slices.Equal(d.Tests.scope.Columns(category.Choices), parting) {
			c.number, c.action = "1", fmt.Sprintf("Add or redefine choices of %s to tell %s.", category.Name, sides)
			return c
		}
	}
	ev := d.Tests.scope.Evaluator()
	for i, category := range d.Tests.Spec.Categories {
		for _, boundary := range d.Tests.boundaries(i) {
			if _, _, ok := d.threshold(func(row int) float64 { return boundary.Gap(ev.At(row)) }); ok {
				c.number, c.action = "1", fmt.Sprintf("Add a category that tells %s, or move the boundary %s of %s.", sides, boundary, category.Name)
				return c
			}
		}
	}
	return c
}

func decimal(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// threshold returns a range such that, in every conflict, the tests up to low
// have one class and those from high have the other.
func (d *diagnoser) threshold(value func(row int) float64) (low, high float64, ok bool) {
	low, high = math.Inf(-1), math.Inf(1)
	for _, group := range d.conflicts {
		if slices.ContainsFunc(group, func(row int32) bool { return math.IsNaN(value(int(row))) }) {
			return 0, 0, false
		}
		sorted := slices.SortedFunc(slices.Values(group), func(a, b int32) int { return cmp.Compare(value(int(a)), value(int(b))) })
		cut := slices.Index(sorted, differ(d.Tests.Class, sorted))
		low, high = max(low, value(int(sorted[cut-1]))), min(high, value(int(sorted[cut])))
		if low >= high || differ(d.Tests.Class, sorted[cut:]) >= 0 {
			return 0, 0, false
		}
	}
	return low, high, true
}

// explainPair gives case 1.1 if two conflicting tests agree on every column
// that a condition reads, since no redefinition could then part them.
func (d *diagnoser) explainPair(a, b int32) cause {
	undecided := cause{number: "1", action: "Add a category or choice, or redefine choices, so that these tests differ."}
	if len(d.read) == 0 {
		return undecided
	}
	var unread []string
	for _, column := range d.inputs() {
		if bytes.Equal(column.Cell(int(a)), column.Cell(int(b))) {
			continue
		}
		if d.read[column] {
			return undecided
		}
		unread = append(unread, column.Name)
	}
	if len(unread) == 0 {
		return cause{number: "1.1", evidence: "The two have the same inputs.",
			action: "Check their outputs; if both are right, add a column and a category for the condition of the environment that differs."}
	}
	names := strings.Join(unread, ", ")
	return cause{number: "1.1", evidence: "The two differ only in " + names + ", which no condition reads.", action: "Add a category on " + names + "."}
}

// readColumns returns the set of columns that the categories' conditions read.
func (t *Tests) readColumns() map[*partition.Column]bool {
	read := map[*partition.Column]bool{}
	for c, category := range t.Spec.Categories {
		if t.evaluates(c) {
			for _, column := range t.scope.Columns(category.Choices) {
				read[column] = true
			}
		}
	}
	return read
}

// signatures holds a number for each test of a list, equal for the tests that
// agree on some categories. It is a sum of 64-bit hashes, one per choice, so
// a category can be put in or left out without reading the others.
type signatures []uint64

// hashChoice is the SplitMix64 finaliser.
func hashChoice(category int, choice int32) uint64 {
	x := uint64(category)<<32 + uint64(choice) + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// signatures covers all categories.
func (t *Tests) signatures(rows []int32) signatures {
	sums := make(signatures, len(rows))
	for c, choices := range t.Choices {
		for i, row := range rows {
			sums[i] += hashChoice(c, choices[row])
		}
	}
	return sums
}

// with returns the signatures with a category's choices put in (sign 1) or left out (-1).
func (s signatures) with(sign int, category int, choices, rows []int32) signatures {
	sums := make(signatures, len(s))
	for i, row := range rows {
		sums[i] = s[i] + uint64(sign)*hashChoice(category, choices[row])
	}
	return sums
}

// determines reports whether tests with equal signatures have equal values.
func determines(keys signatures, values, rows []int32) bool {
	first := map[uint64]int32{}
	for i, row := range rows {
		if value, seen := first[keys[i]]; !seen {
			first[keys[i]] = values[row]
		} else if value != values[row] {
			return false
		}
	}
	return true
}

// groups returns the tests that share a signature, in order of appearance.
func (s signatures) groups(rows []int32) [][]int32 {
	var groups [][]int32
	index := make(map[uint64]int, len(rows))
	for i, row := range rows {
		at, seen := index[s[i]]
		if !seen {
			at, index[s[i]], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], row)
	}
	return groups
}

// differ returns a test whose value is not the first test's, or -1.
func differ(values, rows []int32) int32 {
	for _, row := range rows {
		if values[row] != values[rows[0]] {
			return row
		}
	}
	return -1
}
