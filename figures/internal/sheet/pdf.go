package sheet

import (
	"bytes"
	"crypto/sha256"
	"image"
	"image/color"
	"math"
	"slices"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// fpdf calls an embedded font "utf8" and its family. This family makes that as
// long as the proper name, which can then replace it without moving any object.
const pdfFamily = "xxxliberationsans"

// PDF returns the drawing as one page, with the glyphs that its text uses
// embedded as a TrueType font.
func (s *Sheet) PDF() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: s.Width.Points(), Ht: s.Height.Points()}})
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddUTF8FontFromBytes(pdfFamily, "", slices.Clone(liberationsansregular.TTF)) // fpdf writes into it
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	c := &pdfCanvas{doc: doc, height: s.Height}
	vg.Initialize(c)
	c.Push()
	s.replay(c)
	c.Pop()
	var file bytes.Buffer
	if err := doc.Output(&file); err != nil {
		return nil, err
	}
	return bytes.ReplaceAll(file.Bytes(), []byte("/utf8"+pdfFamily), []byte("/"+s.subsetTag()+"+LiberationSans")), nil
}

// subsetTag returns the six capitals that tell this subset of the font from
// others. Without them, tools that merge a paper's fonts drop letters.
func (s *Sheet) subsetTag() string {
	hash := sha256.New()
	for _, text := range s.texts() {
		hash.Write([]byte(text.String))
	}
	tag := hash.Sum(nil)[:6]
	for i, b := range tag {
		tag[i] = 'A' + b%26
	}
	return string(tag)
}

// A pdfCanvas is a [vg.Canvas] for text and straight edges, which is all that
// the charts draw. It replaces gonum's vgpdf, which has only 8-bit text, so no
// Greek, and whose bytes differ between runs.
type pdfCanvas struct {
	doc    *fpdf.Fpdf
	height vg.Length // fpdf's y grows downwards
	pen
	saved []pen
}

type pen struct {
	color  color.NRGBA
	width  vg.Length
	dashes []vg.Length
	offset vg.Length
}

func (c *pdfCanvas) SetLineWidth(width vg.Length) { c.width = width }

func (c *pdfCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	c.dashes, c.offset = dashes, offset
}

func (c *pdfCanvas) SetColor(ink color.Color) {
	if ink == nil {
		ink = color.Black
	}
	c.color = color.NRGBAModel.Convert(ink).(color.NRGBA)
}

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Push() {
	c.saved = append(c.saved, c.pen)
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.pen, c.saved = c.saved[len(c.saved)-1], c.saved[:len(c.saved)-1]
	c.doc.TransformEnd()
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.width <= 0 {
		return
	}
	dashes := make([]float64, len(c.dashes))
	for i, dash := range c.dashes {
		dashes[i] = dash.Points()
	}
	c.doc.SetDashPattern(dashes, c.offset.Points())
	c.doc.SetLineWidth(c.width.Points())
	c.doc.SetDrawColor(c.rgb())
	c.paint(path, "D")
}

func (c *pdfCanvas) Fill(path vg.Path) {
	c.doc.SetFillColor(c.rgb())
	c.paint(path, "F")
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.doc.SetFont(pdfFamily, "", face.Font.Size.Points())
	c.doc.SetFillColor(c.rgb())
	c.doc.SetTextColor(c.rgb())
	c.doc.Text(at.X.Points(), (c.height - at.Y).Points(), text)
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.doc.SetErrorf("cannot draw an image in PDF")
}

func (c *pdfCanvas) rgb() (r, g, b int) { return int(c.color.R), int(c.color.G), int(c.color.B) }

func (c *pdfCanvas) paint(path vg.Path, operation string) {
	if c.color.A < 255 {
		c.doc.SetAlpha(float64(c.color.A)/255, "Normal")
		defer c.doc.SetAlpha(1, "Normal")
	}
	for _, part := range path {
		switch x, y := part.Pos.X.Points(), (c.height - part.Pos.Y).Points(); part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetErrorf("cannot draw a curved path in PDF")
		}
	}
	c.doc.DrawPath(operation)
}
