package figure

import (
	"fmt"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"tggsolve/cmd/tggsolve/internal/latex"
)

// A panel is one pair of axes.
type panel struct {
	title  string // with each formula between dollar signs
	series []series
	// startsAtData starts the horizontal axis at the first point instead of at 0.
	startsAtData bool
}

// shareLegend leaves only the legend of the last panel, for panels that have the same series.
func shareLegend(panels []panel) {
	for _, p := range panels[:len(panels)-1] {
		for i := range p.series {
			p.series[i].name = ""
		}
	}
}

// drawPanels stacks the panels with their axes aligned, each above its legend.
func (r *renderer) drawPanels(panels []panel, xTitle string) *page {
	const singleAspectRatio, stackAspectRatio, minPanelHeight = 0.58, 0.82, 70
	width := r.width()
	height := max(minPanelHeight, min(singleAspectRatio*width, stackAspectRatio*width/vg.Length(len(panels))))
	canvases := make([]draw.Canvas, len(panels))
	plots := make([]*plot.Plot, len(panels))
	pages := make([]*page, len(panels))
	var dataLeft vg.Length
	for i, p := range panels {
		isLast := i == len(panels)-1
		pages[i] = newPage(width, height)
		if isLast {
			pages[i].size.Y += lineHeight
		}
		plots[i] = newPlot(p, plotTextHandler{Fonts: font.DefaultCache, renderer: r, page: pages[i]}, xTitle)
		if !isLast {
			plots[i].X.Label.Text = ""
		}
		canvases[i] = draw.Crop(draw.NewCanvas(&plotCanvas{page: pages[i]}, width, pages[i].size.Y), 1, -1, 1, -1)
		dataLeft = max(dataLeft, plots[i].DataCanvas(canvases[i]).Min.X)
	}
	var parts []*page
	for i, p := range plots {
		p.Y.Label.Padding += dataLeft - p.DataCanvas(canvases[i]).Min.X
		p.Draw(canvases[i])
		var entries []*page
		transformX, transformY := p.Transforms(new(p.DataCanvas(canvases[i])))
		for _, s := range panels[i].series {
			for _, point := range s.markers {
				const markerRadius = 1.6
				center := vg.Point{X: transformX(point.X), Y: transformY(point.Y)}
				pages[i].addCircle(center, markerRadius, style{fill: s.style.stroke})
			}
			if s.name != "" {
				entries = append(entries, r.newLineEntry(s.name, s.style))
			}
		}
		parts = append(parts, pages[i], r.newColumnLegend(entries))
	}
	return stackPages(2, parts...)
}

func newPlot(p panel, handler plotTextHandler, xTitle string) *plot.Plot {
	const (
		headroom         = 1.03
		maxIntervalCount = 6
		minTickSpacing   = 16   // in points, including the panel's share of the time axis
		tickLabelGap     = 0.15 // as a fraction of the label's height
	)
	result := plot.New()
	result.BackgroundColor = nil
	grid := plotter.NewGrid()
	grid.Vertical = draw.LineStyle{Color: color.Gray{Y: 0xdd}, Width: 0.3}
	grid.Horizontal = grid.Vertical
	result.Add(grid)
	for _, s := range p.series {
		lineStyle := draw.LineStyle{Color: s.style.stroke, Width: s.style.lineWidth, Dashes: s.style.dashes}
		result.Add(&plotter.Line{XYs: s.points, LineStyle: lineStyle})
	}
	result.Y.Max *= headroom
	if p.series[0].markers != nil {
		result.X.Max *= headroom
	}
	if !p.startsAtData {
		result.X.Min = 0
	}
	result.Y.Min = 0
	configureAxis(&result.X, xTitle, maxIntervalCount, handler)
	configureAxis(&result.Y, p.title, min(maxIntervalCount, float64(handler.page.size.Y/minTickSpacing)), handler)
	result.X.Tick.Label.YAlign -= tickLabelGap
	return result
}

// configureAxis puts ticks at round numbers that have
// the same number of decimal places. An extreme power of ten moves to the title.
func configureAxis(axis *plot.Axis, title string, maxIntervalCount float64, handler plottext.Handler) {
	const maxPlainExponent, minAxisRange = 4, 1e-300
	if axis.Max-axis.Min < minAxisRange {
		axis.Max = axis.Min + max(1, math.Abs(axis.Min))
	}
	length := axis.Max - axis.Min
	exponent := int(math.Floor(math.Log10(length / maxIntervalCount)))
	multiple := 1
	for length > maxIntervalCount*float64(multiple)*math.Pow10(exponent) {
		multiple = map[int]int{1: 2, 2: 5, 5: 1}[multiple]
		if multiple == 1 {
			exponent++
		}
	}
	labelExponent := exponent
	if max(exponent, -exponent) > maxPlainExponent {
		title += fmt.Sprintf(" $/ 10^(%d)$", exponent)
		labelExponent = 0
	}
	var ticks plot.ConstantTicks
	const tolerance = 1e-9 // of rounding at the ends of the axis
	spacing := float64(multiple) * math.Pow10(exponent)
	first := math.Ceil(axis.Min/spacing - tolerance)
	for i := range int(axis.Max/spacing+tolerance-first) + 1 {
		step := (first + float64(i)) * float64(multiple)
		text := strconv.FormatFloat(step*math.Pow10(labelExponent), 'f', max(0, -labelExponent), 64)
		ticks = append(ticks, plot.Tick{Value: max(axis.Min, min(axis.Max, step*math.Pow10(exponent))), Label: text})
	}
	axis.Tick.Marker = ticks
	axis.Tick.Length = 3
	axis.Padding = 0
	axis.Label.Text = title
	axis.Label.Padding = 1
	for _, textStyle := range [...]*plottext.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
		textStyle.Font.Size = defaultFontSize
		textStyle.Handler = handler
	}
}

// A plotCanvas puts the lines of a gonum plot on a page. Text bypasses it, through
// [plotTextHandler], so the embedded recorder receives nothing that is visible.
type plotCanvas struct {
	recorder.Canvas
	page  *page
	style style
}

func (c *plotCanvas) SetColor(stroke color.Color)                 { c.style.stroke = stroke }
func (c *plotCanvas) SetLineWidth(width vg.Length)                { c.style.lineWidth = width }
func (c *plotCanvas) SetLineDash(dashes []vg.Length, _ vg.Length) { c.style.dashes = dashes }

// Stroke adds a path, which in a plot of lines is one polyline.
func (c *plotCanvas) Stroke(path vg.Path) {
	points := make([]vg.Point, len(path))
	for i, component := range path {
		points[i] = component.Pos
	}
	if len(points) > 1 {
		c.page.addLine(c.style, points...)
	}
}

// A plotTextHandler measures a plot's text for the output format, and adds it to a page as labels.
type plotTextHandler struct {
	plottext.Plain
	renderer *renderer
	page     *page
}

func (h plotTextHandler) Box(text string, f font.Font) (width, height, depth vg.Length) {
	_, height, depth = h.Plain.Box(text, f)
	return h.renderer.measureText(latex.RemoveFormulaMarks(text), f.Size), height, depth
}

func (h plotTextHandler) Draw(_ vg.Canvas, text string, textStyle plottext.Style, position vg.Point) {
	// The digits span the height that gonum reserves, from YBottom (0) to YTop (-1).
	rise := (vg.Length(textStyle.YAlign)+0.5)*textStyle.Height(text) - baselineDrop*textStyle.Font.Size
	l := label{prose: text, anchor: anchor(-textStyle.XAlign), isVertical: textStyle.Rotation != 0}
	l.position = position.Add(vg.Point{Y: rise})
	if l.isVertical {
		l.position = position.Sub(vg.Point{X: rise})
	}
	h.renderer.addLabel(h.page, l)
}
