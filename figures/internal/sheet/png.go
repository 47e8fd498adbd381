package sheet

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"github.com/klauspost/compress/zlib"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	printDPI  = 300
	maxPixels = 6e6 // a full page at printDPI; larger drawings get fewer dots an inch
)

// PNG returns the drawing at 300 dots an inch.
func (s *Sheet) PNG() ([]byte, error) {
	squareInches := float64(s.Width / vg.Inch * s.Height / vg.Inch)
	dpi := max(1, math.Floor(min(printDPI, math.Sqrt(maxPixels/squareInches))))
	pixels := image.NewRGBA(image.Rect(0, 0, int(s.Width.Dots(dpi)+0.5), int(s.Height.Dots(dpi)+0.5)))
	painter := gg.NewContextForRGBA(pixels) // vgimg would copy the pixels
	painter.SetLineCapButt()
	painter.InvertY()
	s.replay(pngCanvas{vgimg.NewWith(vgimg.UseImageWithContext(pixels, painter), vgimg.UseDPI(int(dpi)))})
	return encodePNG(pixels, dpi)
}

// A pngCanvas fills the outlines of glyphs, which is sharper and quicker than
// the resampled bitmaps that vgimg draws.
type pngCanvas struct{ *vgimg.Canvas }

func (c pngCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.Push()
	defer c.Pop()
	c.Translate(at)
	c.Scale(face.Font.Size.Points(), face.Font.Size.Points())
	for _, r := range text {
		g := glyphOf(r)
		c.Fill(g.outline)
		c.Translate(vg.Point{X: g.advance})
	}
}

// encodePNG writes opaque pixels, and the resolution by which word processors
// size a picture. image/png cannot write a resolution, and tries five filters
// on each row. With none, a figure is as small and takes a third of the time.
func encodePNG(pixels *image.RGBA, dpi float64) ([]byte, error) {
	const (
		bitDepth, trueColor = 8, 2
		inMetres            = 1
	)
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	var data bytes.Buffer
	deflater, err := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	row := make([]byte, 1+3*width+1) // the filter's number, the colours, and room for the last alpha
	for from := range slices.Chunk(pixels.Pix, pixels.Stride) {
		for x := range width {
			*(*[4]byte)(row[1+3*x:]) = [4]byte(from[4*x:])
		}
		if _, err := deflater.Write(row[:len(row)-1]); err != nil {
			return nil, err
		}
	}
	if err := deflater.Close(); err != nil {
		return nil, err
	}
	number := func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	chunk := func(kind string, fields ...[]byte) []byte {
		body := append([]byte(kind), slices.Concat(fields...)...)
		return binary.BigEndian.AppendUint32(append(number(len(body)-len(kind)), body...), crc32.ChecksumIEEE(body))
	}
	perMetre := number(int(math.Round(dpi / 0.0254)))
	return slices.Concat(
		[]byte("\x89PNG\r\n\x1a\n"),
		chunk("IHDR", number(width), number(height), []byte{bitDepth, trueColor, 0, 0, 0}),
		chunk("pHYs", perMetre, perMetre, []byte{inMetres}),
		chunk("IDAT", data.Bytes()),
		chunk("IEND"),
	), nil
}
