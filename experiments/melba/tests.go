// Package melba diagnoses and refines a black-box test suite by the method of
// Briand, Labiche and Bawar, "Using Machine Learning to Refine Black-Box Test
// Specifications and Test Suites" (QSIC 2008). Section numbers and case
// numbers are the paper's; docs/melba.md gives our readings of it.
package melba

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"onoff/experiments/melba/condition"
	"onoff/experiments/melba/frames"
	"onoff/experiments/melba/partition"
)

// Tests are the abstract forms of a suite's tests: for each, a choice of every
// category and a class of output. A test is known by its row in the suite.
// Tests are safe for concurrent use.
type Tests struct {
	Spec    *partition.Spec
	Suite   *partition.Suite
	Choices [][]int32 // by category and row
	Classes []string
	Class   []int32 // by row

	scope    *condition.Scope
	concrete bool               // the choices come from conditions, where there are any
	space    *frames.Space      // nil if the spec has no constraints
	outputs  []partition.Choice // the output classes that are evaluated
	traits   func() *traits
}

// Abstract turns a suite's tests into abstract ones (activity 1 of the paper).
func Abstract(spec *partition.Spec, suite *partition.Suite) (*Tests, error) {
	if err := spec.CheckNames(); err != nil {
		return nil, err
	}
	t, err := abstract(spec, suite, true, spec.Outputs)
	if isAbstract(spec, suite, t) {
		if t, err = abstract(spec, suite, false, spec.Outputs); err != nil && namesClasses(spec, suite) {
			t, err = abstract(spec, suite, false, nil)
		}
	}
	if err != nil {
		return nil, err
	}
	t.traits = sync.OnceValue(t.findTraits)
	selects := func(c partition.Category) bool { return c.HasSelectors() }
	if len(spec.Exclusions) > 0 || slices.ContainsFunc(spec.Categories, selects) {
		t.space, err = frames.NewSpace(spec)
	}
	return t, err
}

func abstract(spec *partition.Spec, suite *partition.Suite, concrete bool, outputs []partition.Choice) (*Tests, error) {
	scope, err := condition.Bind(spec, suite, concrete, outputs)
	if err != nil {
		return nil, err
	}
	t := &Tests{Spec: spec, Suite: suite, Choices: make([][]int32, len(spec.Categories)), scope: scope, concrete: concrete, outputs: outputs}
	failures := make([]error, len(spec.Categories)) // in order, so that the message does not vary
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for c := range spec.Categories {
		group.Go(func() error {
			if category := &spec.Categories[c]; t.evaluates(c) {
				t.Choices[c], failures[c] = scope.Choose(category.Choices, fmt.Sprintf("category %q", category.Name))
			} else {
				t.Choices[c], failures[c] = namedChoices(spec, category, suite)
			}
			return failures[c]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(failures...)
	}
	if err := t.classify(); err != nil {
		return nil, err
	}
	return t, nil
}

// evaluates reports whether a category's choices come from its conditions.
func (t *Tests) evaluates(category int) bool {
	return t.concrete && t.Spec.Categories[category].HasConditions()
}

// Rows returns the rows from first up to, but not including, end.
func Rows(first, end int) []int32 {
	rows := make([]int32, end-first)
	for i := range rows {
		rows[i] = int32(first + i)
	}
	return rows
}

// has reports whether a test has a choice.
func (t *Tests) has(row int32, pair partition.Pair) bool {
	return int(t.Choices[pair.Category][row]) == pair.Choice
}

// alone counts a test's choices that are not to be combined with others.
func (t *Tests) alone(row int32) (count int) {
	for c := range t.Spec.Categories {
		if t.Spec.Categories[c].Alone(int(t.Choices[c][row])) {
			count++
		}
	}
	return count
}

// Unmet returns the tests in rows that meet none of a category's conditions.
func (t *Tests) Unmet(category int, rows []int32) []int32 {
	if !t.evaluates(category) {
		return nil
	}
	return t.divide(category, rows)[len(t.Spec.Categories[category].Choices)]
}

// tally counts the tests that have each choice of a category, N/A last.
func (t *Tests) tally(category int, rows []int32) []int {
	counts := make([]int, len(t.Spec.Categories[category].Choices)+1)
	for _, row := range rows {
		counts[t.Choices[category][row]]++
	}
	return counts
}

// allows reports whether the constraints allow a combination.
func (t *Tests) allows(combination partition.Combination) bool {
	return t.space == nil || t.space.Allows(combination)
}

// boundaries returns those of a category's conditions, if they are evaluated.
func (t *Tests) boundaries(category int) []condition.Boundary {
	if !t.evaluates(category) {
		return nil
	}
	return t.scope.Boundaries(t.Spec.Categories[category].Choices)
}
