package figure

import (
	"io"
	"time"

	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
)

// A pdfPainter uses fpdf directly, because gonum's vgpdf garbles text outside
// code page 1252. It flips the y axis, which points down in fpdf.
type pdfPainter struct {
	document *fpdf.Fpdf
	height   vg.Length
}

func writePDF(w io.Writer, pages []*page) error {
	size := pages[0].size
	document := fpdf.NewCustom(&fpdf.InitType{
		UnitStr: "pt",
		Size:    fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()},
	})
	// Fixed dates and a sorted catalogue make the file reproducible.
	document.SetCreationDate(time.Unix(0, 0).UTC())
	document.SetModificationDate(time.Unix(0, 0).UTC())
	document.SetCatalogSort(true)
	document.AddUTF8FontFromBytes("LiberationSerif", "", liberationserifregular.TTF)
	document.SetFont("LiberationSerif", "", defaultFontSize.Points())
	document.SetLineJoinStyle("round")
	for _, p := range pages {
		document.AddPage()
		p.paint(pdfPainter{document: document, height: size.Y}, vg.Point{})
	}
	return document.Output(w)
}

func (p pdfPainter) convertPoint(point vg.Point) (x, y float64) {
	return point.X.Points(), (p.height - point.Y).Points()
}

func (p pdfPainter) paintShape(s shape) {
	operation := ""
	if s.fill != nil {
		operation = "F"
		p.document.SetFillColor(splitColor(s.fill))
	}
	if s.stroke != nil {
		operation += "D"
		var dashes []float64
		for _, dash := range s.dashes {
			dashes = append(dashes, dash.Points())
		}
		p.document.SetDrawColor(splitColor(s.stroke))
		p.document.SetLineWidth(s.lineWidth.Points())
		p.document.SetDashPattern(dashes, 0)
	}
	x, y := p.convertPoint(s.points[0])
	if s.radius > 0 {
		p.document.Circle(x, y, s.radius.Points(), operation)
		return
	}
	p.document.MoveTo(x, y)
	for _, point := range s.points[1:] {
		p.document.LineTo(p.convertPoint(point))
	}
	if s.isClosed {
		p.document.ClosePath()
	}
	p.document.DrawPath(operation)
}

func (p pdfPainter) paintLabel(l label) {
	x, y := p.convertPoint(l.position)
	p.document.SetFontSize(l.fontSize.Points())
	p.document.SetTextColor(splitColor(l.color))
	if l.isVertical {
		p.document.TransformBegin()
		defer p.document.TransformEnd()
		p.document.TransformRotate(90, x, y)
	}
	p.document.Text(x-float64(l.anchor)*p.document.GetStringWidth(l.text), y, l.text)
}
