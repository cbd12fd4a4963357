package figure

import (
	"bufio"
	"fmt"
	"html"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
)

// frameSeconds is the time for which an animation shows each page.
const frameSeconds = 2

// An svgPainter flips the y axis, which points down in SVG.
type svgPainter struct {
	w      *bufio.Writer
	height vg.Length
}

// writeSVG writes several pages as the frames of a looping animation. A viewer without animation shows the first.
func writeSVG(w *bufio.Writer, pages []*page) {
	size := pages[0].size
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]spt" height="%[2]spt" viewBox="0 0 %[1]s %[2]s"
 font-family="Liberation Serif, Times New Roman, Times, serif" stroke-linejoin="round">
`, formatLength(size.X), formatLength(size.Y))
	painter := svgPainter{w: w, height: size.Y}
	for i, p := range pages {
		if len(pages) == 1 {
			w.WriteString("<g>\n")
		} else {
			w.WriteString(formatFrameStart(i, len(pages)))
		}
		p.paint(painter, vg.Point{})
		w.WriteString("</g>\n")
	}
	w.WriteString("</svg>\n")
}

func formatFrameStart(index, frameCount int) string {
	visibility := "hidden"
	if index == 0 {
		visibility = "visible"
	}
	start, end := float64(index)/float64(frameCount), float64(index+1)/float64(frameCount)
	return fmt.Sprintf(`<g visibility="%s"><animate attributeName="visibility" values="hidden;visible;hidden" `+
		`keyTimes="0;%.6f;%.6f" calcMode="discrete" dur="%ds" repeatCount="indefinite"/>`+"\n",
		visibility, start, end, frameCount*frameSeconds)
}

func formatSVGColor(c color.Color) string {
	if c == nil {
		return "none"
	}
	red, green, blue := splitColor(c)
	return fmt.Sprintf("#%02x%02x%02x", red, green, blue)
}

func (s svgPainter) formatPoint(p vg.Point) (x, y string) {
	return formatLength(p.X), formatLength(s.height - p.Y)
}

func (s svgPainter) paintShape(shape shape) {
	if shape.radius > 0 {
		x, y := s.formatPoint(shape.points[0])
		fmt.Fprintf(s.w, `<circle cx="%s" cy="%s" r="%s"`, x, y, formatLength(shape.radius))
	} else {
		s.w.WriteString(`<path d="`)
		for i, point := range shape.points {
			buffer := append(s.w.AvailableBuffer(), "ML"[min(i, 1)])
			buffer = append(appendLength(buffer, point.X), ',')
			s.w.Write(appendLength(buffer, s.height-point.Y))
		}
		if shape.isClosed {
			s.w.WriteString("Z")
		}
		s.w.WriteString(`"`)
	}
	fmt.Fprintf(s.w, ` fill="%s"`, formatSVGColor(shape.fill))
	if shape.stroke != nil {
		fmt.Fprintf(s.w, ` stroke="%s" stroke-width="%s"`, formatSVGColor(shape.stroke), formatLength(shape.lineWidth))
	}
	if len(shape.dashes) > 0 {
		var dashes []string
		for _, dash := range shape.dashes {
			dashes = append(dashes, formatLength(dash))
		}
		fmt.Fprintf(s.w, ` stroke-dasharray="%s"`, strings.Join(dashes, " "))
	}
	s.w.WriteString("/>\n")
}

var svgAnchors = map[anchor]string{anchorStart: "start", anchorMiddle: "middle", anchorEnd: "end"}

func (s svgPainter) paintLabel(l label) {
	x, y := s.formatPoint(l.position)
	fmt.Fprintf(s.w, `<text x="%s" y="%s" font-size="%s" text-anchor="%s" fill="%s"`,
		x, y, formatLength(l.fontSize), svgAnchors[l.anchor], formatSVGColor(l.color))
	if l.isVertical {
		fmt.Fprintf(s.w, ` transform="rotate(-90 %s %s)"`, x, y)
	}
	s.w.WriteString(">" + html.EscapeString(l.text) + "</text>\n")
}
