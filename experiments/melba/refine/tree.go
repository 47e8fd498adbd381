package refine

import (
	"fmt"

	"onoff/experiments/melba"
	"onoff/figures"
	"onoff/figures/results"
)

// mostNodes is as many as a page can show.
const mostNodes = 120

// TreeFigure draws a tree, or as many of its top levels as can be read.
func TreeFigure(name, caption string, tree *melba.Tree) figures.Figure {
	table := results.New(name, results.Int("depth"), results.Text("choice"), results.Text("label"), results.Text("note"), results.Int("misclassified"))
	deepest, whole := readableDepth(tree.Root)
	var add func(n *melba.Node, depth int, choice string)
	add = func(n *melba.Node, depth int, choice string) {
		row, note := table.Row().Int(depth).Text(choice), fmt.Sprintf("%d tests", len(n.Rows))
		if len(n.Rows) == 1 {
			note = "1 test"
		}
		if n.Children == nil {
			wrong := len(tree.Wrong(n))
			if wrong > 0 {
				note += fmt.Sprintf(", %d wrong", wrong)
			}
			row.Text(tree.Tests.Classes[n.Class]).Text(note).Int(wrong)
			return
		}
		category := &tree.Tests.Spec.Categories[n.Category]
		if depth == deepest {
			row.Text(category.Name + " ...").Text(note).Int(0)
			return
		}
		row.Text(category.Name).Text(note).Int(0)
		for i, child := range n.Children {
			add(child, depth+1, category.ChoiceName(i))
		}
	}
	add(tree.Root, 0, "")
	if tree.Misclassified() > 0 {
		caption += " Leaves that misclassify tests stand out."
	}
	if !whole {
		caption += " Only the top levels are drawn."
	}
	chart := figures.Tree{Table: table, Depth: "depth", Edge: "choice", Label: "label", Note: "note", Flag: "misclassified"}
	return figures.Figure{Name: name, Caption: caption, Chart: chart, Wide: true}
}

// readableDepth returns the depth down to which there are at most mostNodes.
func readableDepth(root *melba.Node) (depth int, whole bool) {
	for level, nodes := []*melba.Node{root}, 1; ; depth++ {
		var next []*melba.Node
		for _, n := range level {
			next = append(next, n.Children...)
		}
		if level, nodes = next, nodes+len(next); len(next) == 0 || nodes > mostNodes {
			return depth, len(next) == 0
		}
	}
}
