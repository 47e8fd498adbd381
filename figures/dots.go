package figures

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"onoff/figures/internal/sheet"
	"onoff/figures/results"
)

// Dots draws a mean and its interval on each named row.
type Dots struct {
	Table     *results.Table
	Row       string // text column: the rows' names
	X         string // numeric column
	Low, High string // optional numeric columns: the interval
	Series    string // optional text column: a dot for each value on every row
	Group     string // optional text column: rows are listed under its values

	XLabel string // by default, the column's name
	// Only lists the series shown unless the style says otherwise; nil for all.
	// Without a Series column, the rows are the series.
	Only []string

	Rule *Rule // a vertical line
	LogX bool  // for ratios; leaves out values that are not positive
}

func (d Dots) data() *results.Table { return d.Table }

func (d Dots) series() seriesSet {
	if d.Series == "" {
		return seriesSet{all: d.Table.Distinct(d.Row), only: d.Only}
	}
	return seriesSet{all: d.Table.Distinct(d.Series), only: d.Only, named: true}
}

// A dot is a value, its interval and its text. What cannot be drawn is NaN.
type dot struct {
	mark         mark
	x, low, high float64
	text         string
}

// A dotRow is a name with a place for each series, or else a group's heading.
type dotRow struct {
	lines   []string
	dots    []*dot // nil where a series has no value
	heading bool
}

func (d Dots) draw(b *board) {
	rows := d.rows(b)
	var keys []string
	if d.Series != "" {
		keys = b.shown
	}
	b.legend(keys, false, d.Rule)
	x := d.axis(b, rows)
	// Several series on many rows are packed closer, to keep within a page.
	pitch := clamp(60*b.em/vg.Length(max(1, len(rows)*len(keys))), 0.32*b.em, 0.62*b.em)
	tops := []vg.Length{b.Height}
	for i, row := range rows {
		tops = append(tops, tops[i]+max(times(len(row.lines), b.leading())+0.2*b.em, times(len(row.dots), pitch)+0.6*b.em))
	}
	bottom := tops[len(rows)] + 0.15*b.em
	stripes := 0
	for i, row := range rows {
		if stripes++; row.heading {
			stripes = 0
		} else if len(keys) > 1 && stripes%2 == 1 {
			b.Fill(rgb(0xf3f3f3), box(x.from, tops[i], x.to, tops[i+1])...)
		}
	}
	b.drawXAxis(x, tops[0], bottom)
	if d.Rule != nil && finite(d.drawable(d.Rule.Value)) {
		b.Line(rulePen, pt(x.at(d.Rule.Value), tops[0]), pt(x.at(d.Rule.Value), bottom))
	}
	for i, row := range rows {
		d.drawRow(b, row, x, (tops[i]+tops[i+1])/2, pitch)
	}
	b.Height = bottom + b.xAxisHeight()
	b.paragraph(b.axisLabel(d.X, d.XLabel), x.from, x.to)
}

func (d Dots) drawable(v float64) float64 {
	if !onScale(v, d.LogX) {
		return math.NaN()
	}
	return v
}

func (d Dots) rows(b *board) []dotRow {
	var rows []dotRow
	for _, group := range distinct(d.Table, d.Group) {
		part := d
		if d.Group != "" {
			part.Table = d.Table.Where(d.Group, group)
		}
		members := part.members(b)
		if d.Group != "" && members != nil {
			rows = append(rows, dotRow{lines: b.wrap(b.label(group), b.Width-2*margin, 2), heading: true})
		}
		rows = append(rows, members...)
	}
	return rows
}

// members returns the rows of a chart that has one group.
func (d Dots) members(b *board) []dotRow {
	names, series := d.Table.Distinct(d.Row), b.shown
	if d.Series == "" {
		names, series = b.shown, []string{""}
	}
	found, marked := rowsBy(d.Table, d.Row, d.Series), b.allMarked()
	low, high := optionalNumbers(d.Table, d.Low), optionalNumbers(d.Table, d.High)
	var rows []dotRow
	for _, name := range names {
		row := dotRow{lines: b.wrap(b.label(name), 0.38*b.Width, 3), dots: make([]*dot, len(series))}
		for i, each := range series {
			for _, at := range found[[2]string{name, each}] {
				row.dots[i] = &dot{b.marks[each], d.drawable(d.Table.Numbers(d.X)[at]), d.drawable(low(at)), d.drawable(high(at)), d.text(at)}
				if d.Series == "" && marked {
					row.dots[i].mark = b.marks[name]
				}
			}
		}
		if slices.ContainsFunc(row.dots, func(each *dot) bool { return each != nil }) {
			rows = append(rows, row)
		}
	}
	return rows
}

// text gives a value and, since its marker can hide a narrow interval, the
// interval too if that is symmetric.
func (d Dots) text(row int) string {
	x := d.Table.Column(d.X)
	below, above := x.Numbers()[row]-optionalNumbers(d.Table, d.Low)(row), optionalNumbers(d.Table, d.High)(row)-x.Numbers()[row]
	if math.Abs(above-below) <= 1e-9*above {
		return cellText(x, row) + " ± " + typeset(above, x.Decimals)
	}
	return cellText(x, row)
}

// axis spans the values, between the names and, with one dot a row, the numbers.
func (d Dots) axis(b *board, rows []dotRow) axis {
	var xs extent
	var namesWidth, numbersWidth vg.Length
	for _, row := range rows {
		for _, each := range row.dots {
			if each != nil {
				xs.include(each.x, each.low, each.high)
				namesWidth = max(namesWidth, b.textWidth(row.lines...))
			}
			if len(row.dots) == 1 {
				numbersWidth = max(numbersWidth, b.textWidth(each.text))
			}
		}
	}
	if d.Rule != nil {
		xs.include(d.drawable(d.Rule.Value))
	}
	if d.Group != "" {
		namesWidth += 0.8 * b.em
	}
	x := newAxis(xs, d.LogX, 0.05)
	x.from, x.to = margin+namesWidth+0.5*b.em, b.Width-margin-min(numbersWidth, 0.3*b.Width)-0.6*b.em
	x.whole = d.Table.Column(d.X).Kind == results.IntKind
	return x
}

func (d Dots) drawRow(b *board, row dotRow, x axis, middle, pitch vg.Length) {
	if row.heading {
		half := times(len(row.lines), b.leading()) / 2
		b.Fill(lightGrey, box(0, middle-half, b.Width, middle+half)...)
		b.write(pt(margin+0.1*b.em, middle), alignStart, black, row.lines...)
		return
	}
	b.write(pt(x.from-0.5*b.em, middle), alignEnd, black, row.lines...)
	if len(row.dots) == 1 {
		b.Line(gridPen, pt(x.from, middle), pt(x.to, middle))
		b.write(pt(b.Width-margin, middle), alignEnd, darkGrey, b.wrap(row.dots[0].text, 0.3*b.Width, 1)...)
	}
	for i, each := range row.dots {
		if each == nil {
			continue
		}
		y := middle + times(2*i+1-len(row.dots), pitch)/2
		if finite(each.low) && finite(each.high) {
			b.Line(sheet.Pen{Color: each.mark.color(), Width: b.em / 8}, pt(x.at(each.low), y), pt(x.at(each.high), y))
		}
		if finite(each.x) {
			b.stamp(each.mark, pt(x.at(each.x), y))
		}
	}
}
