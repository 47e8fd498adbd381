package figures

import (
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

// A picture is a figure read back from its SVG file.
type picture struct {
	ViewBox string `xml:"viewBox,attr"`
	Texts   []struct {
		X         float64 `xml:"x,attr"`
		Y         float64 `xml:"y,attr"`
		Size      float64 `xml:"font-size,attr"`
		Length    float64 `xml:"textLength,attr"`
		Transform string  `xml:"transform,attr"`
		String    string  `xml:",chardata"`
	} `xml:"text"`
	Lines    []drawnPath `xml:"polyline"`
	Polygons []drawnPath `xml:"polygon"`
}

type drawnPath struct {
	Points string `xml:"points,attr"`
	Stroke string `xml:"stroke,attr"`
}

func numbersIn(text string) []float64 {
	var numbers []float64
	for field := range strings.FieldsSeq(text) {
		v, _ := strconv.ParseFloat(field, 64)
		numbers = append(numbers, v)
	}
	return numbers
}

func pictureOf(t *testing.T, f Figure, style Style) picture {
	shown, err := chooseSeries([]Figure{f}, style)
	if err != nil {
		t.Fatal(err)
	}
	var p picture
	if err := xml.Unmarshal(f.draw(style, shown[0], assignMarks(nil, []Figure{f}, shown)).SVG(), &p); err != nil {
		t.Fatal(err)
	}
	return p
}

// flaws lists ink outside the picture and texts that touch each other.
func (p picture) flaws() []string {
	size := numbersIn(p.ViewBox)[2:]
	inside := func(coordinates ...float64) bool {
		for i, v := range coordinates {
			if !(v >= -0.05 && v <= size[i%2]+0.05) {
				return false
			}
		}
		return true
	}
	var found []string
	for _, path := range slices.Concat(p.Lines, p.Polygons) {
		if !inside(numbersIn(path.Points)...) {
			found = append(found, fmt.Sprintf("the path %.60s is outside", path.Points))
		}
	}
	var boxes [][4]float64
	for _, text := range p.Texts {
		box := [4]float64{text.X, text.Y - 0.72*text.Size, text.X + text.Length, text.Y + 0.15*text.Size}
		if text.Transform != "" {
			box = [4]float64{text.X - 0.72*text.Size, text.Y - text.Length, text.X + 0.15*text.Size, text.Y}
		}
		if !inside(box[:]...) {
			found = append(found, fmt.Sprintf("%q is outside", text.String))
		}
		for i, other := range boxes {
			if box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3] {
				found = append(found, fmt.Sprintf("%q touches %q", text.String, p.Texts[i].String))
			}
		}
		boxes = append(boxes, box)
	}
	return found
}

func TestNothingOverlapsOrLeavesTheFigure(t *testing.T) {
	sections := append(ordinarySections(), awkwardSection())
	for _, style := range []Style{DefaultStyle(), {Width: "acm", FontSize: 10}, {Width: "ieee-wide", FontSize: 7}, {Width: "6cm", FontSize: 8}} {
		for _, s := range sections {
			for _, f := range s.Figures {
				if flaws := pictureOf(t, f, style).flaws(); flaws != nil {
					t.Errorf("%s at %s: %s", f.Name, style.Width, flaws[0])
				}
			}
		}
	}
}

func TestAnyNumbersDraw(t *testing.T) {
	values := []float64{0, 1, 2, 3, -1, 0.1, 1 + 1e-13, 1 + 1e-8, 1e9, -1e15, 1e99, 1e-99, 1e-300, 5e-324, math.MaxFloat64, math.NaN(), math.Inf(1)}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 400 {
		table := curveTable(subjects[:1], strategies[:2], random.IntN(7))
		for _, column := range []string{"tests", "faults_mean", "low", "high"} {
			numbers := make([]float64, table.Len())
			for row := range numbers {
				numbers[row] = values[random.IntN(len(values))]
			}
			table.SetNumbers(column, numbers)
		}
		log := round%2 == 0
		for _, chart := range []Chart{
			curvesOf(table, func(c *Curves) { c.LogX, c.Reference = log, "on-off" }),
			curvesOf(table, func(c *Curves) { c.LogX, c.Zoom, c.Markers = log, true, true }),
			dotsOf(table, func(d *Dots) { d.LogX, d.X = log, "faults_mean" }),
		} {
			p := pictureOf(t, Figure{Chart: chart}, DefaultStyle())
			for _, path := range slices.Concat(p.Lines, p.Polygons) {
				if slices.ContainsFunc(numbersIn(path.Points), func(v float64) bool { return !(math.Abs(v) < 1000) }) {
					t.Fatalf("round %d: %T draws through %s", round, chart, path.Points)
				}
			}
		}
	}
}

// A reader who measures the line against the tick labels gets the table's values.
func TestCurveMatchesItsAxes(t *testing.T) {
	p := pictureOf(t, Figure{Chart: pointsOf([]float64{100, 200, 300}, 2, 8, 4)}, DefaultStyle())
	centres := map[string][2]float64{}
	for _, text := range p.Texts {
		centres[text.String] = [2]float64{text.X + text.Length/2, text.Y - middleToBaseline*text.Size}
	}
	want := []float64{centres["100"][0], centres["2"][1], centres["200"][0], centres["8"][1], centres["300"][0], centres["4"][1]}
	got := numbersIn(p.Lines[slices.IndexFunc(p.Lines, func(l drawnPath) bool { return l.Stroke == "#0072b2" })].Points)
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.03 }) {
		t.Errorf("the line passes through %v, want %v", got, want)
	}
}

func TestDifferencesAreScaledToTheCloseCurves(t *testing.T) {
	flat := func(name string, y float64) curve {
		return curve{name, []sample{{1, 0, 0, 0}, {2, y, y - 0.1, y + 0.1}}}
	}
	main := panel{x: axis{low: 1, high: 2}, y: axis{high: 35}, curves: []curve{flat("a", 32), flat("b", 32.8), flat("c", 31.9), flat("d", 18)}}
	p := differences(main, main.curves[0])
	var got []string
	for _, e := range p.endings(2, true) {
		got = append(got, e.name+" "+e.text)
	}
	if want := []string{"b +0.80", "a 0.00", "c −0.10", "d −14.00"}; !slices.Equal(got, want) {
		t.Errorf("endings %q, want %q", got, want)
	}
	if p.y.low > -0.2 || p.y.low < -0.5 || p.y.high < 0.9 || p.y.high > 1.2 {
		t.Errorf("the scale is %g to %g", p.y.low, p.y.high)
	}
}

func TestCliquesMayOverlap(t *testing.T) {
	entries := []ranked{{"a", 1.964}, {"b", 2}, {"c", 2.893}, {"d", 3.143}}
	if got, want := cliques(entries, 1.12), []extent{{1.964, 2.893, true}, {2.893, 3.143, true}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTicks(t *testing.T) {
	for want, a := range map[string]axis{
		"0 100 200 300 400 500":   {high: 500},
		"−0.2 −0.1 0.0 0.1 0.2":   {low: -0.25, high: 0.29},
		"1 2":                     {low: 0.9, high: 2.1, whole: true},
		"0.5 1 2 5":               {low: 0.4, high: 6, log: true},
		"1 10 100 1000 10,000":    {low: 1, high: 1e4, log: true},
		"0.025 0.05 0.1":          {low: 0.02, high: 0.11, log: true, preferred: []float64{0.025, 0.05, 0.1}},
		"0 1e+09 2e+09 3e+09":     {high: 3.9e9},
		"31.90 31.95 32.00 32.05": {low: 31.88, high: 32.07},
	} {
		a.to = 200
		var labels []string
		for _, each := range a.ticks(func(string) vg.Length { return 30 }) {
			labels = append(labels, each.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestThinKeepsPeaks(t *testing.T) {
	points := make([]vg.Point, 100_000)
	for i := range points {
		points[i].X = vg.Length(i) / 500
	}
	points[31_415].Y, points[31_420].Y = 50, -50
	kept := thin(points)
	for _, i := range []int{0, 31_415, 31_420, len(points) - 1} {
		if !slices.Contains(kept, points[i]) || len(kept) > 8 {
			t.Fatalf("kept %v", kept)
		}
	}
}

func TestSeriesKeepDistinctMarks(t *testing.T) {
	var figures []Figure
	for _, series := range [][]string{strategies, subjects, {"space", "on-off", "new"}} {
		figures = append(figures, Figure{Chart: curvesOf(curveTable(subjects[:1], series, 1), func(*Curves) {})})
	}
	shown, _ := chooseSeries(figures, DefaultStyle())
	marks := assignMarks([]string{"scout"}, figures, shown)
	if marks["scout"] != 0 {
		t.Errorf("the report's first series has mark %d", marks["scout"])
	}
	for _, series := range shown {
		markers := map[marker]bool{}
		for _, name := range series {
			markers[markMarkers[marks[name]]] = true
		}
		if len(markers) != len(series) {
			t.Errorf("%q have %d markers", series, len(markers))
		}
	}
}

func TestShadesDarkenInGrey(t *testing.T) {
	before := math.Inf(1)
	for i := range shadeSteps + 1 {
		c := shade(float64(i) / shadeSteps)
		grey := 0.299*float64(c.R) + 0.587*float64(c.G) + 0.114*float64(c.B)
		if grey >= before {
			t.Errorf("step %d is no darker than the one before", i)
		}
		before = grey
	}
}

func TestTreeShowsEveryLeafOrSaysSo(t *testing.T) {
	for levels, want := range map[int]int{2: 4, 8: 256, 9: 298} {
		leaves, last := 0, ""
		for _, text := range pictureOf(t, Figure{Chart: treeOf(levels, true, "y", "n"), Wide: true}, DefaultStyle()).Texts {
			leaves, last = leaves+strings.Count(text.String, "isosceles"), text.String
		}
		if cut := strings.Contains(last, "422 more branches"); leaves != want || cut != (levels == 9) {
			t.Errorf("%d levels show %d leaves and end with %q", levels, leaves, last)
		}
	}
}

func TestWideFigureTakesOneColumnIfThatIsEnough(t *testing.T) {
	for levels, want := range map[int]float64{2: 251.06, 3: 514.07} {
		p := pictureOf(t, Figure{Chart: treeOf(levels, true, "y", "n"), Wide: true}, DefaultStyle())
		if got := numbersIn(p.ViewBox)[2]; got != want {
			t.Errorf("%d levels are %g points wide, want %g", levels, got, want)
		}
	}
}
