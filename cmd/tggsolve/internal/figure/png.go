package figure

import (
	"image/color"
	"io"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	pngDotsPerInch   = 300
	maxPNGPixelCount = 24e6 // a larger figure gets a lower resolution
)

type pngPainter struct{ canvas *vgimg.Canvas }

func writePNG(w io.Writer, p *page) error {
	maxDotsPerInch := math.Sqrt(maxPNGPixelCount/float64(p.size.X*p.size.Y)) * float64(vg.Inch)
	canvas := vgimg.NewWith(
		vgimg.UseWH(p.size.X, p.size.Y),
		vgimg.UseDPI(int(min(pngDotsPerInch, maxDotsPerInch))),
		vgimg.UseBackgroundColor(color.Transparent),
	)
	p.paint(pngPainter{canvas: canvas}, vg.Point{})
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

func (p pngPainter) paintShape(s shape) {
	var path vg.Path
	path.Move(s.points[0].Add(vg.Point{X: s.radius}))
	if s.radius > 0 {
		path.Arc(s.points[0], s.radius, 0, 2*math.Pi)
	}
	for _, point := range s.points[1:] {
		path.Line(point)
	}
	if s.isClosed || s.radius > 0 {
		path.Close()
	}
	if s.fill != nil {
		p.canvas.SetColor(s.fill)
		p.canvas.Fill(path)
	}
	if s.stroke != nil {
		p.canvas.SetColor(s.stroke)
		p.canvas.SetLineWidth(s.lineWidth)
		p.canvas.SetLineDash(s.dashes, 0)
		p.canvas.Stroke(path)
	}
}

func (p pngPainter) paintLabel(l label) {
	face := findFontFace(l.fontSize)
	p.canvas.Push()
	defer p.canvas.Pop()
	p.canvas.Translate(l.position)
	if l.isVertical {
		p.canvas.Rotate(math.Pi / 2)
	}
	p.canvas.SetColor(l.color)
	p.canvas.FillString(face, vg.Point{X: -vg.Length(l.anchor) * face.Width(l.text)}, l.text)
}
