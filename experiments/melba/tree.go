package melba

import (
	"math/big"
	"slices"

	"onoff/datasets/samples"
	"onoff/experiments/learn"
	"onoff/experiments/melba/partition"
)

// Options are the settings of a diagnosis.
type Options struct {
	Tree learn.C45Options
	// Large is the number of tests from which a leaf is large. If 0, it is
	// twice the median of the non-empty leaves, and at least 5.
	Large int
	// MaxCombinations bounds the missing combinations that are listed.
	MaxCombinations int
}

// DefaultOptions give an unpruned tree with leaves as small as one test: it
// describes a suite, and predicts nothing.
func DefaultOptions() Options {
	return Options{Tree: learn.C45Options{Unpruned: true, MinLeaf: 1}, MaxCombinations: 1000}
}

// A Tree is the decision tree of some tests (activity 2).
type Tree struct {
	Tests  *Tests
	Rows   []int32
	Model  *learn.Tree
	Root   *Node
	Leaves []*Node // from left to right

	options Options
}

// A Node is a leaf, or a split with a child for each choice of a category.
type Node struct {
	Parent   *Node
	Choice   int // of the parent's category
	Category int // meaningless in a leaf
	Children []*Node
	Class    int32
	Rows     []int32 // the tests that reach the node

	splits big.Int // a bit for each category that is split on here or below
}

// Learn builds the tree of the tests in rows.
func Learn(tests *Tests, rows []int32, options Options) *Tree {
	t := &Tree{Tests: tests, Rows: rows, options: options, Model: learn.TrainC45(tests.samples(rows), options.Tree)}
	t.Root = &Node{Rows: rows}
	t.follow(t.Model.Root, t.Root)
	return t
}

// samples returns the learner's input. A category has the choice N/A only if
// a test needs it (section 2.1).
func (t *Tests) samples(rows []int32) *samples.Set {
	set := &samples.Set{Class: samples.Column{Name: partition.OutputColumn, Levels: t.Classes, Codes: pick(t.Class, rows)}}
	for c, category := range t.Spec.Categories {
		column := samples.Column{Name: category.Name, Levels: category.ChoiceNames(), Codes: pick(t.Choices[c], rows)}
		if slices.Contains(column.Codes, int32(len(category.Choices))) {
			column.Levels = append(column.Levels, partition.NotApplicable)
		}
		set.Attributes = append(set.Attributes, column)
	}
	return set
}

func pick(values, rows []int32) []int32 {
	picked := make([]int32, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// follow copies the model's subtree, sending the node's tests down it.
func (t *Tree) follow(from *learn.Node, n *Node) {
	if n.Class = int32(from.Class); from.Leaf() {
		t.Leaves = append(t.Leaves, n)
		return
	}
	n.Category = from.Attribute
	n.splits.SetBit(&n.splits, n.Category, 1)
	rows := t.Tests.divide(n.Category, n.Rows)
	for choice, below := range from.Children {
		child := &Node{Parent: n, Choice: choice, Rows: rows[choice]}
		n.Children = append(n.Children, child)
		t.follow(below, child)
		n.splits.Or(&n.splits, &child.splits)
	}
}

// divide returns the tests that have each choice of a category, N/A last.
func (t *Tests) divide(category int, rows []int32) [][]int32 {
	counts := t.tally(category, rows)
	parts, room := make([][]int32, len(counts)), make([]int32, len(rows))
	for choice, count := range counts {
		parts[choice], room = room[:0:count], room[count:]
	}
	for _, row := range rows {
		choice := t.Choices[category][row]
		parts[choice] = append(parts[choice], row)
	}
	return parts
}

// Path returns the choices that lead from the root to the node.
func (n *Node) Path() partition.Combination {
	if n.Parent == nil {
		return nil
	}
	return append(n.Parent.Path(), partition.Pair{Category: n.Parent.Category, Choice: n.Choice})
}

func (n *Node) splitsOn(category int) bool { return n.splits.Bit(category) == 1 }

// Wrong returns a leaf's misclassified tests.
func (t *Tree) Wrong(leaf *Node) []int32 {
	var wrong []int32
	for _, row := range leaf.Rows {
		if t.Tests.Class[row] != leaf.Class {
			wrong = append(wrong, row)
		}
	}
	return wrong
}

// Misclassified counts the tests whose class is not their leaf's.
func (t *Tree) Misclassified() (count int) {
	for _, leaf := range t.Leaves {
		count += len(t.Wrong(leaf))
	}
	return count
}

// largeSize returns the number of tests from which a leaf is large (case 4).
func (t *Tree) largeSize() int {
	if t.options.Large > 0 {
		return t.options.Large
	}
	var sizes []int
	for _, leaf := range t.Leaves {
		if len(leaf.Rows) > 0 {
			sizes = append(sizes, len(leaf.Rows))
		}
	}
	slices.Sort(sizes)
	return max(5, sizes[(len(sizes)-1)/2]+sizes[len(sizes)/2])
}
