package figures

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"onoff/figures/internal/sheet"
	"onoff/figures/results"
)

// Tree draws a decision tree from a table with a row for each node, in
// preorder: the root first, and each node before its children.
type Tree struct {
	Table *results.Table
	Depth string // numeric column: 0 for the root
	Edge  string // text column: the answer that leads to the node; empty for the root
	Label string // text column: what an inner node asks, or a leaf's class
	Note  string // optional text column: shown after a leaf's class, such as "24 tests, 2 wrong"
	Flag  string // optional numeric column: nodes above 0 stand out, such as impure leaves
}

func (t Tree) data() *results.Table { return t.Table }

func (Tree) series() seriesSet { return seriesSet{} }

type node struct {
	edge, label, note string
	flagged           bool
	depth             int
	parent            *node
	children          []*node
}

var (
	flagTint = rgb(0xfbdcc0)
	flagPen  = sheet.Pen{Color: rgb(0xb84a00), Width: 1.2}
	leafTint = rgb(0xe6eff7)
)

// draw draws the tree from the top down if it fits, and as an outline if not.
func (t Tree) draw(b *board) {
	nodes := t.nodes()
	if len(nodes) == 0 {
		return
	}
	for _, ems := range []vg.Length{16, 11, 8} {
		d := diagram{board: b, textRoom: ems * b.em}
		if root, ok := d.arrange(nodes[0]); ok && root.width <= b.Width-2*margin {
			d.drawNode(root, (b.Width-root.width)/2, b.Height)
			return
		}
	}
	b.drawOutline(nodes)
}

func (t Tree) nodes() []*node {
	flag := optionalNumbers(t.Table, t.Flag)
	var nodes, path []*node
	for row, depth := range t.Table.Numbers(t.Depth) {
		n := &node{
			edge:    sheet.Printable(t.Table.Texts(t.Edge)[row]),
			label:   sheet.Printable(t.Table.Texts(t.Label)[row]),
			flagged: flag(row) > 0,
			depth:   int(depth),
		}
		if t.Note != "" {
			n.note = sheet.Printable(t.Table.Texts(t.Note)[row])
		}
		if path = append(path[:n.depth], n); n.depth > 0 {
			n.parent = path[n.depth-1]
			n.parent.children = append(n.parent.children, n)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// drawBox draws a node's box. A flagged one has a heavy edge, which shows in grey too.
func (b *board) drawBox(n *node, corners []vg.Point) {
	tint, pen := white, axisPen
	switch {
	case n.flagged:
		tint, pen = flagTint, flagPen
	case n.children == nil:
		tint = leafTint
	}
	b.Fill(tint, corners...)
	b.Outline(pen, corners...)
}

// A diagram draws a tree from the top down.
type diagram struct {
	*board
	textRoom vg.Length
}

// A subtree is a node with its text in lines, and the width of all under it.
type subtree struct {
	*node
	edge, label, note []string
	below             []subtree
	width, belowWidth vg.Length
}

// arrange reports false if some text would have to be cut.
func (d diagram) arrange(n *node) (subtree, bool) {
	const mostLines = 3
	lines := func(text string) []string { return d.wrap(text, d.textRoom, mostLines+1) }
	s := subtree{node: n, edge: lines(n.edge), label: lines(n.label)}
	if n.children == nil {
		s.note = lines(n.note)
	}
	for _, child := range n.children {
		arranged, ok := d.arrange(child)
		if s.belowWidth += arranged.width; !ok || s.belowWidth > d.Width {
			return s, false
		}
		s.below = append(s.below, arranged)
	}
	s.width = max(s.belowWidth, d.textWidth(slices.Concat(s.edge, s.label, s.note)...)+1.3*d.em)
	return s, max(len(s.edge), len(s.label), len(s.note)) <= mostLines && times(n.depth, 4*d.em) < pageHeight
}

// middle returns where a node lies in its subtree: over its children if there is room.
func (d diagram) middle(s subtree) vg.Length {
	if s.below == nil {
		return s.width / 2
	}
	first, last := s.below[0], s.below[len(s.below)-1]
	between := (d.middle(first) + s.belowWidth - last.width + d.middle(last)) / 2
	half := d.textWidth(slices.Concat(s.edge, s.label)...)/2 + 0.65*d.em
	return clamp(between+(s.width-s.belowWidth)/2, half, s.width-half)
}

func (d diagram) drawNode(s subtree, left, top vg.Length) {
	x, half := left+d.middle(s), d.textWidth(slices.Concat(s.label, s.note)...)/2+0.35*d.em
	split := top + 0.2*d.em + times(len(s.label), d.leading())
	bottom := split + times(len(s.note), d.leading()) + 0.2*d.em
	d.drawBox(s.node, box(x-half, top, x+half, bottom))
	d.write(pt(x, (top+0.2*d.em+split)/2), alignMiddle, black, s.label...)
	d.write(pt(x, (split+bottom-0.2*d.em)/2), alignMiddle, darkGrey, s.note...)
	d.Height = max(d.Height, bottom)

	var edgeHeight vg.Length
	for _, child := range s.below {
		edgeHeight = max(edgeHeight, times(len(child.edge), d.leading()))
	}
	bar := bottom + 0.6*d.em
	answer, next := bar+0.5*d.em+edgeHeight/2, bar+edgeHeight+d.em
	left += (s.width - s.belowWidth) / 2
	for _, child := range s.below {
		at, gap := left+d.middle(child), times(len(child.edge), d.leading())/2
		d.Line(axisPen, pt(x, bottom), pt(x, bar), pt(at, bar), pt(at, answer-gap))
		d.write(pt(at, answer), alignMiddle, black, child.edge...)
		d.Line(axisPen, pt(at, answer+gap), pt(at, next))
		d.drawNode(child, left, next)
		left += child.width
	}
}
