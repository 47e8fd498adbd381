package melba

import (
	"context"
	"iter"
	"slices"

	"onoff/experiments/melba/partition"
)

// A gap is a combination that the tree suggests and no test has (section 4.3):
// the path to an empty leaf, or the path to a branch and one more choice.
type gap struct {
	branch
	extra *partition.Pair // nil for an empty leaf
}

// A branch is a node, with the candidate tests that would reach it.
type branch struct {
	node       *Node
	candidates []int32
}

func (g gap) combination() partition.Combination {
	if g.extra == nil {
		return g.node.Path()
	}
	return append(g.node.Path(), *g.extra)
}

// filledBy reports whether a candidate that reaches the gap's branch has its combination.
func (g gap) filledBy(t *Tests, row int32) bool { return g.extra == nil || t.has(row, *g.extra) }

// filler returns the first candidate that has the combination, or -1.
func (g gap) filler(t *Tests) int32 {
	if at := slices.IndexFunc(g.candidates, func(row int32) bool { return g.filledBy(t, row) }); at >= 0 {
		return g.candidates[at]
	}
	return -1
}

// branches returns the nodes below the root, level by level. Error and single
// choices are not combined (footnote 3), so their branches are left out, and
// so are the candidates that have one.
func (t *Tree) branches(candidates []int32) []branch {
	all := []branch{{t.Root, t.Tests.combinable(candidates)}}
	for i := 0; i < len(all); i++ {
		n := all[i].node
		if n.Children == nil {
			continue
		}
		reaching := t.Tests.divide(n.Category, all[i].candidates)
		for choice, child := range n.Children {
			if !t.Tests.Spec.Categories[n.Category].Alone(choice) {
				all = append(all, branch{child, reaching[choice]})
			}
		}
	}
	return all[1:]
}

// gaps yields the empty leaves, then the combinations of each branch with the
// categories that matter in its siblings' subtrees; those near the root first.
func (t *Tree) gaps(branches []branch) iter.Seq[gap] {
	return func(yield func(gap) bool) {
		for _, b := range branches {
			if len(b.node.Rows) == 0 && !yield(gap{branch: b}) {
				return
			}
		}
		for _, b := range branches {
			if len(b.node.Rows) > 0 && !t.siblingGaps(b, yield) {
				return
			}
		}
	}
}

func (t *Tree) siblingGaps(b branch, yield func(gap) bool) bool {
	parent := b.node.Parent
	for c := range t.Tests.Spec.Categories {
		if c == parent.Category || !parent.splitsOn(c) || b.node.splitsOn(c) {
			continue
		}
		category, tested := &t.Tests.Spec.Categories[c], t.Tests.tally(c, b.node.Rows)
		for choice := range category.Choices {
			if tested[choice] == 0 && !category.Alone(choice) && !yield(gap{b, &partition.Pair{Category: c, Choice: choice}}) {
				return false
			}
		}
	}
	return true
}

// untested returns the choices that no test has.
func (t *Tree) untested() []partition.Pair {
	var pairs []partition.Pair
	for c, category := range t.Tests.Spec.Categories {
		for choice, count := range t.Tests.tally(c, t.Rows)[:len(category.Choices)] {
			if count == 0 {
				pairs = append(pairs, partition.Pair{Category: c, Choice: choice})
			}
		}
	}
	return pairs
}

// candidateWith returns the first of the candidates that have a choice and the
// fewest error or single choices, which could mask it. It is -1 if none has it.
func (t *Tests) candidateWith(pair partition.Pair, candidates []int32) int32 {
	best, fewest := int32(-1), len(t.Spec.Categories)+1
	for _, row := range candidates {
		if t.has(row, pair) {
			if count := t.Marks(row); count < fewest {
				best, fewest = row, count
			}
		}
	}
	return best
}

// Additions returns candidates that have the untested choices and the missing
// combinations, one for each at most. Of those that would do, it takes the first.
func (t *Tree) Additions(candidates []int32) []int32 {
	var added []int32
	taken := make([]bool, t.Tests.Suite.Len())
	take := func(row int32) {
		if row >= 0 {
			added, taken[row] = append(added, row), true
		}
	}
	reached := slices.DeleteFunc(t.branches(candidates), func(b branch) bool { return len(b.candidates) == 0 })
	for g := range t.gaps(reached) {
		if !slices.ContainsFunc(g.candidates, func(row int32) bool { return taken[row] && g.filledBy(t.Tests, row) }) {
			take(g.filler(t.Tests))
		}
	}
	for _, pair := range t.untested() {
		if !slices.ContainsFunc(added, func(row int32) bool { return t.Tests.has(row, pair) }) {
			take(t.Tests.candidateWith(pair, candidates))
		}
	}
	return added
}

// Augment adds candidates and learns again until none is left to add (activity
// 4). It calls each, unless nil, with every new tree, and returns the last.
// A test that was added fills no later gap, so the rounds come to an end.
func (t *Tree) Augment(ctx context.Context, candidates []int32, each func(*Tree)) (*Tree, error) {
	for ctx.Err() == nil {
		added := t.Additions(candidates)
		if len(added) == 0 {
			return t, nil
		}
		if t = Learn(t.Tests, slices.Concat(t.Rows, added), t.options); each != nil {
			each(t)
		}
	}
	return nil, ctx.Err()
}

// Complete is Augment, but goes on where the tree suggests nothing more: any
// untested combination could still change it. It adds the first candidate of
// each that the constraints allow.
func (t *Tree) Complete(ctx context.Context, candidates []int32, each func(*Tree)) (*Tree, error) {
	t, err := t.Augment(ctx, candidates, each)
	if err != nil {
		return nil, err
	}
	tests, rows := t.Tests, slices.Clone(t.Rows)
	all := slices.Concat(t.Rows, tests.combinable(candidates))
	tested := map[uint64]bool{}
	var disallowed []int32
	for i, signature := range tests.signatures(all) {
		switch {
		case i < len(t.Rows) || tested[signature]:
		case tests.space.Allows(tests.frame(all[i])):
			rows = append(rows, all[i])
		default:
			disallowed = append(disallowed, all[i])
		}
		tested[signature] = true
	}
	// A test may have a choice of a category that its frame leaves out.
	for more := disallowed != nil; more; {
		before := len(rows)
		for combination := range tests.space.Untested(tests.Choices, tests.combinable(rows)) {
			if row := tests.firstWith(combination, slices.Concat(rows[before:], disallowed)); row >= 0 && !slices.Contains(rows[before:], row) {
				rows = append(rows, row)
			}
		}
		more = len(rows) > before && ctx.Err() == nil
	}
	if len(rows) == len(t.Rows) {
		return t, nil
	}
	if t = Learn(tests, rows, t.options); each != nil {
		each(t)
	}
	return t.Augment(ctx, candidates, each)
}

// firstWith returns the first of some tests that has a combination, or -1.
func (t *Tests) firstWith(combination partition.Combination, rows []int32) int32 {
	if at := slices.IndexFunc(rows, func(row int32) bool { return t.hasAll(row, combination) }); at >= 0 {
		return rows[at]
	}
	return -1
}

// Suggested yields the combinations that the tree suggests (section 4.3) and
// that the constraints allow.
func (t *Tree) Suggested() iter.Seq[partition.Combination] {
	return func(yield func(partition.Combination) bool) {
		for g := range t.gaps(t.branches(nil)) {
			if combination := g.combination(); t.Tests.space.Allows(combination) && !yield(combination) {
				return
			}
		}
	}
}

// Untested yields combinations that no test without an error or single choice
// has, until each untested frame holds one.
func (t *Tree) Untested() iter.Seq[partition.Combination] {
	return t.Tests.space.Untested(t.Tests.Choices, t.Tests.combinable(t.Rows))
}
