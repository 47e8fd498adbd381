package figures

import (
	"cmp"
	"math"
	"slices"

	"onoff/figures/results"
)

// Curves draws a line for each series, with a band for its interval. A value
// that is NaN leaves a gap.
type Curves struct {
	Table     *results.Table
	X, Y      string // numeric columns
	Low, High string // optional numeric columns: the interval
	Series    string // optional text column: a line for each value
	Facet     string // optional text column: a small panel for each value

	XLabel, YLabel string   // by default, the columns' names
	Only           []string // the series shown unless the style says otherwise; nil for all

	// Reference names a series. A second panel then shows each series'
	// difference from it, scaled to tell apart the curves that end close to it.
	Reference string
	// Zoom adds a second panel that enlarges the ends of the leading curves.
	Zoom bool

	Rule     *Rule // a horizontal line
	Markers  bool  // mark every point, as suits a few iterations or swept values
	LogX     bool  // leaves out points whose x is not positive
	FromZero bool  // the y axis includes 0
}

func (c Curves) data() *results.Table { return c.Table }

func (c Curves) series() seriesSet {
	return seriesSet{all: distinct(c.Table, c.Series), only: c.Only, named: c.Series != ""}
}

func (c Curves) draw(b *board) {
	rows := rowsBy(c.Table, c.Facet, c.Series)
	var panels []panel
	for _, facet := range distinct(c.Table, c.Facet) {
		var curves []curve
		for _, name := range b.shown {
			if found := rows[[2]string{facet, name}]; found != nil {
				curves = append(curves, curve{name, c.samples(found)})
			}
		}
		if curves != nil {
			panels = append(panels, c.panel(b.label(facet), curves))
		}
	}
	if panels == nil {
		panels = []panel{c.panel("", nil)}
	}
	var keys []string
	if c.Series != "" {
		keys = b.shown
	}
	b.legend(keys, true, c.Rule)
	g := grid{board: b, xLabel: b.axisLabel(c.X, c.XLabel), yLabel: b.axisLabel(c.Y, c.YLabel), markEvery: c.Markers}
	for _, p := range panels {
		g.cells = append(g.cells, cell{p, c.detail(b, p)})
	}
	g.draw()
}

// optionalNumbers returns a reader of a column that gives NaN if there is none.
func optionalNumbers(t *results.Table, column string) func(row int) float64 {
	if column == "" {
		return func(int) float64 { return math.NaN() }
	}
	values := t.Numbers(column)
	return func(row int) float64 { return values[row] }
}

func (c Curves) samples(rows []int) []sample {
	xs, ys := c.Table.Numbers(c.X), c.Table.Numbers(c.Y)
	low, high := optionalNumbers(c.Table, c.Low), optionalNumbers(c.Table, c.High)
	samples := make([]sample, 0, len(rows))
	for _, row := range rows {
		if x := xs[row]; onScale(x, c.LogX) {
			samples = append(samples, sample{x, ys[row], low(row), high(row)})
		}
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return cmp.Compare(a.x, b.x) })
	return samples
}

// panel chooses the axes for some curves.
func (c Curves) panel(title string, curves []curve) panel {
	var ys extent
	for _, each := range curves {
		ys.includeSamples(each.samples)
	}
	if c.Rule != nil {
		ys.include(c.Rule.Value)
	}
	if c.FromZero || ys.low > 0 && ys.low < ys.high/8 {
		ys.include(0)
	}
	y := newAxis(ys, false, 0.05)
	if ys.low == 0 && (!c.Markers || ys.high == 0) {
		y.low = 0
	}
	y.whole = c.Table.Column(c.Y).Kind == results.IntKind
	return panel{title: title, x: c.xAxis(curves), y: y, curves: curves, rule: c.Rule}
}

func (c Curves) xAxis(curves []curve) axis {
	const fewValues = 8
	var xs extent
	var values []float64
	for _, each := range curves {
		for _, s := range each.samples {
			xs.include(s.x)
			if len(values) <= fewValues && !slices.Contains(values, s.x) {
				values = append(values, s.x)
			}
		}
	}
	var share float64
	if c.Markers || len(values) <= fewValues {
		share = 0.04
	} else if !c.LogX && xs.low > 0 && xs.low < xs.high/20 {
		xs.include(0)
	}
	x := newAxis(xs, c.LogX, share)
	x.whole = c.Table.Column(c.X).Kind == results.IntKind
	if len(values) <= fewValues {
		x.preferred = slices.Sorted(slices.Values(values))
	}
	return x
}

// detail returns the second panel, if there is one.
func (c Curves) detail(b *board, main panel) *detail {
	reference := slices.IndexFunc(main.curves, func(each curve) bool { return each.name == c.Reference })
	decimals := c.Table.Column(c.Y).Decimals
	switch {
	case len(main.curves) < 2:
		return nil
	case c.Reference != "" && reference >= 0:
		p := differences(main, main.curves[reference])
		return &detail{panel: p, label: b.label("Difference from") + " " + b.label(c.Reference), endings: p.endings(decimals, true)}
	case c.Zoom || c.Reference != "": // the style may hide the reference
		p := zoomed(main)
		return &detail{panel: p, label: b.label("Enlarged"), endings: p.endings(decimals, false), zoom: true}
	}
	return nil
}
