package figures

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"onoff/figures/results"
)

// Heatmap shades a cell for each row and column by a value from 0 to 1.
// Columns are sorted from the highest mean value to the lowest. Where there
// are more than can be seen, neighbours are averaged.
type Heatmap struct {
	Table  *results.Table
	Row    string // text column: the series, such as strategies
	Column string // text column, such as faults
	Value  string // numeric column
	Facet  string // optional text column: a panel for each value, with columns of its own

	XLabel, ValueLabel string   // by default, the columns' names
	Only               []string // the rows shown unless the style says otherwise; nil for all
}

func (h Heatmap) data() *results.Table { return h.Table }

func (h Heatmap) series() seriesSet { return seriesSet{all: h.Table.Distinct(h.Row), only: h.Only} }

// A heatColumn has a value for each row shown, or NaN.
type heatColumn struct {
	name   string
	values []float64
	mean   float64
}

func (h Heatmap) draw(b *board) {
	facets := distinct(h.Table, h.Facet)
	byFacet := rowsBy(h.Table, h.Facet, "")
	var names []string
	for _, name := range b.shown {
		names = append(names, slices.Concat(b.wrap(b.label(name), 0.35*b.Width, 1), []string{""})[0])
	}
	left := margin + b.textWidth(names...) + 0.4*b.em
	across := gridColumns(max(1, len(facets)), b.Width-left, 15*b.em)
	pitch := (b.Width - left) / vg.Length(across)
	columns, named := map[string][]heatColumn{}, true
	for _, facet := range facets {
		columns[facet] = h.columns(byFacet[[2]string{facet}], b.shown)
		named = named && b.roomForNames(columns[facet], pitch-0.7*b.em)
	}
	h.drawScale(b)
	for row := range slices.Chunk(facets, across) {
		top := b.Height + b.titleHeight(h.Facet)
		for i, name := range names {
			b.write(pt(left-0.4*b.em, top+times(2*i+1, b.heatRowHeight())/2), alignEnd, black, name)
		}
		for i, facet := range row {
			from, to := left+times(i, pitch), left+times(i+1, pitch)-0.7*b.em
			b.drawTitle(b.label(facet), from, top, to)
			b.Height = max(b.Height, b.drawHeat(columns[facet], named, from, top, to))
		}
	}
	b.paragraph(b.axisLabel(h.Column, cmp.Or(h.XLabel, heading(h.Column)+", ranked")), left, b.Width-0.7*b.em)
}

// roomForNames reports whether each column can have its whole name under it.
func (b *board) roomForNames(columns []heatColumn, width vg.Length) bool {
	return times(len(columns), b.em) <= width && !slices.ContainsFunc(columns, func(c heatColumn) bool { return b.textWidth(b.label(c.name)) > 8*b.em })
}

func (b *board) heatRowHeight() vg.Length { return 1.08 * b.em }

// columns gathers a table's rows, from the highest mean to the lowest.
func (h Heatmap) columns(rows []int, shown []string) []heatColumn {
	series, names, values := h.Table.Texts(h.Row), h.Table.Texts(h.Column), h.Table.Numbers(h.Value)
	var columns []heatColumn
	index := map[string]int{}
	for _, row := range rows {
		if _, ok := index[names[row]]; !ok {
			index[names[row]] = len(columns)
			columns = append(columns, heatColumn{name: names[row], values: slices.Repeat([]float64{math.NaN()}, len(shown))})
		}
		if i := slices.Index(shown, series[row]); i >= 0 {
			columns[index[names[row]]].values[i] = values[row]
		}
	}
	for i := range columns {
		columns[i].mean = finiteMean(columns[i].values)
	}
	slices.SortStableFunc(columns, func(a, b heatColumn) int { return cmp.Compare(b.mean, a.mean) })
	return columns
}

func finiteMean(values []float64) float64 {
	var sum, count float64
	for _, v := range values {
		if finite(v) {
			sum, count = sum+v, count+1
		}
	}
	return sum / count
}

// drawHeat draws one panel and its axis, and returns how far down it drew.
func (b *board) drawHeat(columns []heatColumn, named bool, left, top, right vg.Length) vg.Length {
	const narrowest = 1.2 // points
	cells := min(len(columns), int((right-left)/narrowest))
	for row := range b.shown {
		shades := make([]color.NRGBA, cells)
		for i := range shades {
			var values []float64
			for _, column := range columns[i*len(columns)/cells : (i+1)*len(columns)/cells] {
				values = append(values, column.values[row])
			}
			shades[i] = shade(finiteMean(values))
		}
		y := top + times(row, b.heatRowHeight())
		b.drawStrip(shades, left, y, right, y+b.heatRowHeight()-0.06*b.em)
	}
	bottom := top + times(len(b.shown), b.heatRowHeight())
	x := axis{low: 0.5, high: float64(max(1, len(columns))) + 0.5, from: left, to: right, whole: true}
	if !named {
		b.drawXAxis(x, bottom, bottom)
		return bottom + b.xAxisHeight()
	}
	var longest vg.Length
	for i, column := range columns {
		name := b.label(column.name)
		b.writeUpwards(pt(x.at(float64(i+1)), bottom+0.3*b.em), alignEnd, name)
		longest = max(longest, b.textWidth(name))
	}
	return bottom + longest + 0.6*b.em
}

// drawStrip paints cells from left to right. Each reaches under the next, so
// that no seam shows between them.
func (b *board) drawStrip(shades []color.NRGBA, left, top, right, bottom vg.Length) {
	width := (right - left) / vg.Length(len(shades))
	for start, end := 0, 0; start < len(shades); start = end {
		for end < len(shades) && shades[end] == shades[start] {
			end++
		}
		from, to := left+times(start, width), left+times(end, width)
		b.Fill(shades[start], box(from, top, min(to+width/2, right), bottom)...)
		if shades[start] == white {
			b.Line(axisPen, pt(from+width/4, (top+bottom)/2), pt(to-width/4, (top+bottom)/2))
		}
	}
}

func (h Heatmap) drawScale(b *board) {
	b.paragraph(b.axisLabel(h.Value, h.ValueLabel), 0, b.Width)
	shades := make([]color.NRGBA, shadeSteps+1)
	for i := range shades {
		shades[i] = shade(float64(i) / shadeSteps)
	}
	x := axis{low: 0, high: 1, from: b.Width/2 - 6*b.em, to: b.Width/2 + 6*b.em, preferred: []float64{0, 0.5, 1}}
	top, bottom := b.Height+0.1*b.em, b.Height+0.75*b.em
	b.drawStrip(shades, x.from, top, x.to, bottom)
	b.drawXAxis(x, bottom, bottom)
	b.Height = bottom + b.xAxisHeight()
}

const shadeSteps = 50

// shade runs from pale yellow to dark blue, darker at every step so that it
// reads the same in grey. An undefined value is white.
func shade(v float64) color.NRGBA {
	if !finite(v) {
		return white
	}
	stops := [...]uint32{0xfbf8cc, 0xa1dab4, 0x41b6c4, 0x2c7fb8, 0x1b2a78}
	at := math.Round(clamp(v, 0, 1)*shadeSteps) / shadeSteps * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	from, to := rgb(stops[i]), rgb(stops[i+1])
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (at-float64(i))*(float64(b)-float64(a)))) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}
