package figure

import (
	"bufio"
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"

	"tggsolve/cmd/tggsolve/internal/latex"
)

// A pgfPainter sets text in the document's own font. It replaces gonum's vgtex,
// which escapes nothing, fixes no bounding box and can only centre text.
type pgfPainter struct {
	w       *bufio.Writer
	encoder latex.Encoder
	// The latest commands, which are not repeated.
	fillCommand, strokeCommand string
}

// writePGF writes a bare pgfpicture, or a figure float if the user set a caption or a label.
func (r *renderer) writePGF(w *bufio.Writer, p *page, defaultCaption string) {
	const captionHeight = 150
	painter := &pgfPainter{w: w}
	w.WriteString(r.FormatHeader("pgf", max(p.size.X, defaultWidth).Points()*1.01, p.size.Y.Points()+captionHeight))
	begin, end := `\begin{figure}[htbp]`, `\end{figure}`
	if r.isWide {
		begin, end = latex.FormatWideFloat("figure")
	}
	if r.HasCaptionOrLabel() {
		w.WriteString(begin + "\n\\centering\\sloppy\n")
	}
	fmt.Fprintf(w, "\\noindent\\begin{pgfpicture}\n\\pgfpathrectangle{\\pgfpointorigin}%s\n", formatPGFPoint(p.size))
	w.WriteString("\\pgfusepath{use as bounding box}\n\\pgfsetroundjoin\n")
	p.paint(painter, vg.Point{})
	w.WriteString("\\end{pgfpicture}%\n")
	if r.HasCaptionOrLabel() {
		w.WriteString(r.FormatCaption(&painter.encoder, defaultCaption) + "\n" + end + "\n")
	}
	w.WriteString(r.FormatFooter())
	painter.encoder.ReportMissing(r.Warn)
}

func formatPGFPoint(p vg.Point) string {
	return `{\pgfqpoint{` + formatLength(p.X) + "bp}{" + formatLength(p.Y) + "bp}}"
}

func formatPGFColor(c color.Color) string {
	red, green, blue := splitColor(c)
	return fmt.Sprintf("{%.3f,%.3f,%.3f}", float64(red)/255, float64(green)/255, float64(blue)/255)
}

func (p *pgfPainter) updateState(latest *string, command string) {
	if command != *latest {
		*latest = command
		p.w.WriteString(command + "\n")
	}
}

func (p *pgfPainter) paintShape(s shape) {
	var operations []string
	if s.fill != nil {
		operations = append(operations, "fill")
		p.updateState(&p.fillCommand, `\definecolor{tggsolve}{rgb}`+formatPGFColor(s.fill)+`\pgfsetfillcolor{tggsolve}`)
	}
	if s.stroke != nil {
		operations = append(operations, "stroke")
		dashes := ""
		for _, dash := range s.dashes {
			dashes += "{" + formatLength(dash) + "bp}"
		}
		p.updateState(&p.strokeCommand, fmt.Sprintf(
			`\definecolor{tggsolve}{rgb}%s\pgfsetstrokecolor{tggsolve}\pgfsetlinewidth{%sbp}\pgfsetdash{%s}{0bp}`,
			formatPGFColor(s.stroke), formatLength(s.lineWidth), dashes))
	}
	if s.radius > 0 {
		p.w.WriteString(`\pgfpathcircle` + formatPGFPoint(s.points[0]) + "{" + formatLength(s.radius) + "bp}")
	} else {
		p.w.WriteString(`\pgfpathmoveto` + formatPGFPoint(s.points[0]))
	}
	for _, point := range s.points[1:] {
		p.w.WriteString("\n\\pgfpathlineto" + formatPGFPoint(point))
	}
	if s.isClosed {
		p.w.WriteString(`\pgfpathclose`)
	}
	p.w.WriteString(`\pgfusepath{` + strings.Join(operations, ",") + "}\n")
}

var pgfAnchors = map[anchor]string{anchorStart: ",left", anchorMiddle: "", anchorEnd: ",right"}

func (p *pgfPainter) paintLabel(l label) {
	source := p.encoder.EncodeText(l.text)
	if l.prose != "" {
		source = p.encoder.EncodeProse(l.prose)
	}
	keys := "base" + pgfAnchors[l.anchor] + ",at=" + formatPGFPoint(l.position)
	if l.isVertical {
		keys += ",rotate=90"
	}
	fmt.Fprintf(p.w, "\\pgftext[%s]{\\color[rgb]%s%s %s}\n",
		keys, formatPGFColor(l.color), latex.FormatFontSize(l.fontSize.Points()), source)
	// The end of the text's colour restores the document's, not PGF's.
	p.fillCommand = ""
	p.strokeCommand = ""
}
