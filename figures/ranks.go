package figures

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"onoff/figures/internal/sheet"
	"onoff/figures/results"
)

// CriticalDifference is Demšar's diagram: mean ranks on an axis, best first,
// with bars that join those which differ by less than CD.
type CriticalDifference struct {
	Table  *results.Table
	Series string // text column
	Rank   string // numeric column: the mean rank, where 1 is best
	CD     float64
}

func (c CriticalDifference) data() *results.Table { return c.Table }

func (c CriticalDifference) series() seriesSet { return seriesSet{all: c.Table.Distinct(c.Series)} }

type ranked struct {
	name string
	rank float64
}

func (c CriticalDifference) draw(b *board) {
	var entries []ranked
	scale := extent{1, float64(max(2, c.Table.Len())), true}
	for row, name := range c.Table.Texts(c.Series) {
		if rank := c.Table.Numbers(c.Rank)[row]; finite(rank) && slices.Contains(b.shown, name) {
			entries = append(entries, ranked{name, rank})
			scale.include(math.Floor(rank), math.Ceil(rank))
		}
	}
	slices.SortStableFunc(entries, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	half := (len(entries) + 1) / 2
	best, worst := entries[:half], slices.Clone(entries[half:])
	slices.Reverse(worst)
	x := newAxis(scale, false, 0)
	x.whole, x.from, x.to = true, b.sideWidth(best), b.Width-b.sideWidth(worst)

	c.drawGauge(b, x)
	line := b.Height + 1.6*b.em
	for _, t := range x.ticks(func(label string) vg.Length { return b.textWidth(label) + 0.5*b.em }) {
		b.Line(axisPen, pt(x.at(t.value), line-b.tickLength()), pt(x.at(t.value), line))
		b.write(pt(x.at(t.value), line-0.95*b.em), alignMiddle, black, t.label)
	}
	b.Line(axisPen, pt(x.from, line), pt(x.to, line))
	groups := cliques(entries, c.CD)
	top := line + times(len(groups), 0.5*b.em) + 0.7*b.em
	b.Height = max(b.drawSide(best, x, line, top, -1), b.drawSide(worst, x, line, top, 1))
	for i, group := range groups {
		y := line + times(i+1, 0.5*b.em) + 0.2*b.em
		b.Line(sheet.Pen{Color: black, Width: 0.24 * b.em}, pt(x.at(group.low)-0.2*b.em, y), pt(x.at(group.high)+0.2*b.em, y))
	}
	b.Height += 0.2 * b.em
	b.paragraph(b.axisLabel(c.Rank, "Mean rank (1 is best)"), x.from, x.to)
}

// drawGauge shows the critical difference as a length, cut off at the axis's end.
func (c CriticalDifference) drawGauge(b *board, x axis) {
	if !finite(c.CD) || c.CD <= 0 {
		return
	}
	end, y, text := x.at(x.low+c.CD), b.Height+1.5*b.em, "CD = "+typeset(c.CD, 2)
	b.Line(axisPen, pt(x.from, y), pt(min(end, x.to), y))
	for _, at := range []vg.Length{x.from, end} {
		if at <= x.to {
			b.Line(axisPen, pt(at, y-0.25*b.em), pt(at, y+0.25*b.em))
		}
	}
	b.write(pt(max((x.from+min(end, x.to))/2, margin+b.textWidth(text)/2), y-0.85*b.em), alignMiddle, black, text)
	b.Height = y + 0.2*b.em
}

// cliques returns the largest ranges of sorted ranks whose ends differ by less than cd.
func cliques(entries []ranked, cd float64) []extent {
	var found []extent
	reached := 0
	for first := range entries {
		last := first
		for last+1 < len(entries) && entries[last+1].rank-entries[first].rank < cd {
			last++
		}
		if last > first && last > reached {
			found, reached = append(found, extent{entries[first].rank, entries[last].rank, true}), last
		}
	}
	return found
}

func (b *board) rankLabel(e ranked) []string {
	return b.wrap(b.label(e.name)+" ("+typeset(e.rank, 2)+")", 0.31*b.Width, 3)
}

// sideWidth is the room that names need beside the axis.
func (b *board) sideWidth(entries []ranked) vg.Length {
	var widest vg.Length
	for _, e := range entries {
		widest = max(widest, b.textWidth(b.rankLabel(e)...))
	}
	return margin + widest + 0.7*b.em
}

// drawSide leads each rank to its name, left of the axis for direction -1 and
// right for 1, and returns how far down it drew.
func (b *board) drawSide(entries []ranked, x axis, line, top, direction vg.Length) vg.Length {
	edge, anchor := x.to, alignStart
	if direction < 0 {
		edge, anchor = x.from, alignEnd
	}
	for _, e := range entries {
		lines := b.rankLabel(e)
		height := times(len(lines), b.leading()) + 0.1*b.em
		pen, at, y := axisPen, x.at(e.rank), top+height/2
		if b.allMarked() {
			pen = sheet.Pen{Color: b.marks[e.name].color(), Width: b.em / 11}
		}
		b.Line(pen, pt(at, line), pt(at, y), pt(edge+direction*0.35*b.em, y))
		if b.allMarked() {
			b.stamp(b.marks[e.name], pt(at, y))
		}
		b.write(pt(edge+direction*0.7*b.em, y), anchor, black, lines...)
		top += height
	}
	return top
}
