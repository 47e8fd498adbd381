package sheet

import (
	"bytes"
	"encoding/xml"
	"image/color"
	"image/png"
	"math"
	"regexp"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var red = color.NRGBA{R: 200, G: 30, B: 10, A: 255}

// sheetWith returns a red square in the top left corner, and a red text.
func sheetWith(text string) *Sheet {
	s := &Sheet{Width: vg.Inch, Height: 2 * vg.Inch}
	c := draw.NewCanvas(s, s.Width, 0)
	c.FillPolygon(red, []vg.Point{{}, {X: 36}, {X: 36, Y: -36}, {Y: -36}})
	style := TextStyle(20)
	style.Color = red
	c.FillText(style, vg.Point{X: 40, Y: -104}, text)
	return s
}

func TestPNGDecodes(t *testing.T) {
	data, err := sheetWith("█").PNG()
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	white := color.NRGBA{255, 255, 255, 255}
	for at, want := range map[[2]int]color.NRGBA{{0, 0}: red, {149, 149}: red, {150, 149}: white, {299, 599}: white, {195, 390}: red, {160, 390}: white} {
		if got := color.NRGBAModel.Convert(picture.At(at[0], at[1])); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}

func TestPDFEmbedsItsOwnSubset(t *testing.T) {
	names := map[string]bool{}
	for _, text := range []string{"α ≥ ε", "Größe"} {
		data, err := sheetWith(text).PDF()
		if err != nil || !bytes.Contains(data, []byte("/FontFile2")) {
			t.Fatalf("no embedded font (%v)", err)
		}
		names[string(regexp.MustCompile(`/BaseFont /[A-Z]{6}\+LiberationSans\n`).Find(data))] = true
	}
	if len(names) != 2 || names[""] {
		t.Errorf("the fonts are named %v", names)
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable(" Gro\u0308ße\n α\x00測"), "Größe α[U+0000][U+6E2C]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSVGTextStaysTextAndStatesItsLength(t *testing.T) {
	const text = `<b>"α"</b> style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`
	svg := sheetWith(text + "\n00").SVG()
	var parsed struct {
		Fonts string `xml:"font-family,attr"`
		Texts []struct {
			Text   string  `xml:",chardata"`
			Length float64 `xml:"textLength,attr"`
			Style  string  `xml:"style,attr"`
		} `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(svg, &parsed); err != nil || !bytes.HasPrefix(svg, []byte("<svg ")) || parsed.Fonts == "" || len(parsed.Texts) != 2 {
		t.Fatalf("%v in %s", err, svg)
	}
	// A digit of Helvetica is 0.556 ems wide.
	if digits := parsed.Texts[1]; parsed.Texts[0].Text != text || math.Abs(digits.Length-2*0.556*20) > 0.02 || digits.Style != "font-size:20px;fill:#C81E0A" {
		t.Errorf("the texts are %+v", parsed.Texts)
	}
}
