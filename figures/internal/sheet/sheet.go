// Package sheet records a gonum/plot drawing once and writes it as PDF, SVG and
// PNG. The same drawing always gives the same bytes.
//
// A sheet's origin is its top left corner. As on any canvas y grows upwards, so
// the drawing lies at negative y. A chart can thus be laid out downwards, and
// learn its height last:
//
//	s := &sheet.Sheet{Width: 3 * vg.Inch}
//	c := draw.NewCanvas(s, s.Width, 0)
//	c.FillText(sheet.TextStyle(8), vg.Point{Y: -10}, sheet.Printable(name))
//	s.Height = 10
//	pdf, err := s.PDF()
package sheet

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Sheet is a [vg.Canvas] that holds a drawing on white. It is not safe for
// concurrent use, even to write two formats at once.
type Sheet struct {
	recorder.Canvas
	Width, Height vg.Length
}

// Stroke draws a path, without the points that would not show.
func (s *Sheet) Stroke(path vg.Path) {
	if len(path) > 2 || len(path) == 2 && path[0].Pos != path[1].Pos {
		s.Canvas.Stroke(thin(path))
	}
}

// Fill paints a path's inside, without the points that would not show.
func (s *Sheet) Fill(path vg.Path) {
	if len(path) > 0 {
		s.Canvas.Fill(thin(path))
	}
}

// replay draws the sheet on a canvas whose origin is its bottom left corner.
func (s *Sheet) replay(c vg.Canvas) {
	c.Translate(vg.Point{Y: s.Height})
	if err := s.ReplayOn(c); err != nil {
		panic(err) // only for a font that gonum/plot does not have
	}
}

// texts returns the lines of text in the order in which they were drawn.
func (s *Sheet) texts() []*recorder.FillString {
	var texts []*recorder.FillString
	for _, action := range s.Actions {
		if text, ok := action.(*recorder.FillString); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// SVG returns the drawing as one element, which can also stand in an HTML page.
//
// It adds to vgsvg's output what readers without Liberation Sans need: other
// fonts to use, and each text's length, so that a wider font stays inside.
func (s *Sheet) SVG() []byte {
	const (
		ownFont = "style=\"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;"
		root    = `<svg font-family="'Liberation Sans', Arial, Helvetica, 'Nimbus Sans', sans-serif" stroke-linejoin="round"`
	)
	c := vgsvg.New(s.Width, s.Height)
	c.SetColor(color.White)
	c.Fill(vg.Rectangle{Max: vg.Point{X: s.Width, Y: s.Height}}.Path())
	s.replay(c)
	var file bytes.Buffer
	_, _ = c.WriteTo(&file) // a buffer takes every write
	_, rest, _ := bytes.Cut(file.Bytes(), []byte("<svg"))
	svg := append(make([]byte, 0, file.Len()), root...)
	for _, text := range s.texts() {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte(ownFont)) // users' quotation marks are escaped
		svg = fmt.Appendf(append(svg, before...), `textLength="%.2f" lengthAdjust="spacingAndGlyphs" style="`, Ems(text.String)*text.Size)
	}
	return append(svg, rest...)
}

// thin drops the points of a long line or polygon that would not show in print,
// and keeps every peak. A curve of any length then takes a few kilobytes.
func thin(path vg.Path) vg.Path {
	const longestKept = 24 // more than a marker has
	if len(path) <= longestKept {
		return path
	}
	end := len(path)
	if path[end-1].Type == vg.CloseComp {
		end--
	}
	if slices.ContainsFunc(path[1:end], func(c vg.PathComp) bool { return c.Type != vg.LineComp }) {
		return path
	}
	return append(simplify(vg.Path{path[0]}, extremes(path[:end])), path[end:]...)
}

// extremes keeps the first, highest, lowest and last point of each narrow slice.
func extremes(path vg.Path) []vg.Point {
	const slice = 0.4 // points
	var kept []vg.Point
	for first := 0; first < len(path); {
		top, bottom, next := first, first, first+1
		for ; next < len(path) && math.Abs(float64(path[next].Pos.X-path[first].Pos.X)) < slice; next++ {
			if path[next].Pos.Y > path[top].Pos.Y {
				top = next
			}
			if path[next].Pos.Y < path[bottom].Pos.Y {
				bottom = next
			}
		}
		for _, i := range slices.Compact([]int{first, min(top, bottom), max(top, bottom), next - 1}) {
			kept = append(kept, path[i].Pos)
		}
		first = next
	}
	return kept
}

// simplify extends a path by all but the first point of Douglas and Peucker's
// approximation of a line.
func simplify(path vg.Path, points []vg.Point) vg.Path {
	const tolerance = 0.05 // points
	first, last := points[0], points[len(points)-1]
	chord := last.Sub(first)
	length := max(chord.Dot(chord), 1e-12)
	farthest, squared := 0, vg.Length(tolerance*tolerance)
	for i, p := range points[:len(points)-1] {
		p = p.Sub(first)
		if off := p.Sub(chord.Scale(max(0, min(p.Dot(chord)/length, 1)))); off.Dot(off) > squared {
			farthest, squared = i, off.Dot(off)
		}
	}
	if farthest == 0 {
		path.Line(last)
		return path
	}
	return simplify(simplify(path, points[:farthest+1]), points[farthest:])
}
