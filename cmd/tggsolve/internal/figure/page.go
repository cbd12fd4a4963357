package figure

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
)

// A page is a display list. Its origin is the lower left corner, and items are painted in order.
type page struct {
	size  vg.Point
	items []any // of type shape, label or nestedPage
}

// A shape is a circle around its only point if radius is positive, and otherwise a polyline.
type shape struct {
	style
	points   []vg.Point
	radius   vg.Length
	isClosed bool
}

// A style has a nil colour for a fill or a stroke that is not painted.
type style struct {
	fill, stroke color.Color
	lineWidth    vg.Length
	dashes       []vg.Length
}

// A label is one line of text.
type label struct {
	text       string
	prose      string   // if not empty, the text with its formulas marked for [latex.Encoder.EncodeProse]
	position   vg.Point // on the baseline
	anchor     anchor
	fontSize   vg.Length
	color      color.Color
	isVertical bool // turned anticlockwise by 90° about its position
}

// An anchor is the fraction of a label's width that lies before its position.
type anchor float64

const (
	anchorStart  anchor = 0
	anchorMiddle anchor = 0.5
	anchorEnd    anchor = 1
)

type nestedPage struct {
	*page
	offset vg.Point
}

// A painter receives the items of a page, in the coordinates of the outermost page.
type painter interface {
	paintShape(shape)
	paintLabel(label)
}

// The accent colours are from Okabe and Ito's palette, which colour-blind readers can tell apart.
var (
	blue       = color.RGBA{R: 0x00, G: 0x72, B: 0xb2, A: 0xff}
	paleBlue   = color.RGBA{R: 0xc9, G: 0xe1, B: 0xf0, A: 0xff}
	vermilion  = color.RGBA{R: 0xd5, G: 0x5e, B: 0x00, A: 0xff}
	paleOrange = color.RGBA{R: 0xff, G: 0xd9, B: 0x8a, A: 0xff}
	paleYellow = color.RGBA{R: 0xff, G: 0xf3, B: 0xd6, A: 0xff}
	lightGrey  = color.Gray{Y: 0xc8}
	darkGrey   = color.Gray{Y: 0x70}
)

func newPage(width, height vg.Length) *page { return &page{size: vg.Point{X: width, Y: height}} }

func (p *page) addLine(s style, points ...vg.Point) {
	p.items = append(p.items, shape{style: s, points: points})
}

func (p *page) addPolygon(s style, points ...vg.Point) {
	p.items = append(p.items, shape{style: s, points: points, isClosed: true})
}

func (p *page) addRectangle(r vg.Rectangle, s style) {
	p.addPolygon(s, r.Min, vg.Point{X: r.Max.X, Y: r.Min.Y}, r.Max, vg.Point{X: r.Min.X, Y: r.Max.Y})
}

func (p *page) addCircle(center vg.Point, radius vg.Length, s style) {
	p.items = append(p.items, shape{style: s, points: []vg.Point{center}, radius: radius})
}

// addArrow draws from tail to tip, with a head that is headLength long.
func (p *page) addArrow(tail, tip vg.Point, headLength, lineWidth vg.Length, c color.Color) {
	base := moveTowards(tip, tail, headLength)
	halfBase := vg.Point{X: tip.Y - base.Y, Y: base.X - tip.X}.Scale(0.42)
	p.addLine(style{stroke: c, lineWidth: lineWidth}, tail, base)
	p.addPolygon(style{fill: c}, tip, base.Add(halfBase), base.Sub(halfBase))
}

func (p *page) addPage(child *page, offset vg.Point) {
	p.items = append(p.items, nestedPage{page: child, offset: offset})
}

func (p *page) paint(painter painter, offset vg.Point) {
	for _, item := range p.items {
		switch item := item.(type) {
		case shape:
			item.points = slices.Clone(item.points)
			for i := range item.points {
				item.points[i] = item.points[i].Add(offset)
			}
			painter.paintShape(item)
		case label:
			item.position = item.position.Add(offset)
			painter.paintLabel(item)
		case nestedPage:
			item.paint(painter, offset.Add(item.offset))
		}
	}
}

// stackPages centres the pages one below another. It skips those that are nil.
func stackPages(gap vg.Length, pages ...*page) *page {
	stack := newPage(0, -gap)
	pages = slices.DeleteFunc(slices.Clone(pages), func(p *page) bool { return p == nil })
	for _, p := range pages {
		stack.size = vg.Point{X: max(stack.size.X, p.size.X), Y: stack.size.Y + p.size.Y + gap}
	}
	top := stack.size.Y
	for _, p := range pages {
		stack.addPage(p, vg.Point{X: (stack.size.X - p.size.X) / 2, Y: top - p.size.Y})
		top -= p.size.Y + gap
	}
	return stack
}

// joinPages puts the pages side by side, aligned at the top.
func joinPages(gap vg.Length, pages ...*page) *page {
	row := newPage(-gap, 0)
	for _, p := range pages {
		row.size.Y = max(row.size.Y, p.size.Y)
	}
	for _, p := range pages {
		row.addPage(p, vg.Point{X: row.size.X + gap, Y: row.size.Y - p.size.Y})
		row.size.X += gap + p.size.X
	}
	return row
}

// flowPages puts the pages in centred rows that fit width. It returns nil if there are none.
func flowPages(width vg.Length, gap vg.Point, pages []*page) *page {
	const tolerance = 1e-6 // for pages that fill the width exactly
	var rows []*page
	for len(pages) > 0 {
		count := 1
		rowWidth := pages[0].size.X
		for count < len(pages) && rowWidth+gap.X+pages[count].size.X <= width+tolerance {
			rowWidth += gap.X + pages[count].size.X
			count++
		}
		rows = append(rows, joinPages(gap.X, pages[:count]...))
		pages = pages[count:]
	}
	if rows == nil {
		return nil
	}
	return stackPages(gap.Y, rows...)
}

// padPage returns a page of the given size, with p centred at its top.
func padPage(p *page, size vg.Point) *page {
	padded := &page{size: size}
	padded.addPage(p, vg.Point{X: (size.X - p.size.X) / 2, Y: size.Y - p.size.Y})
	return padded
}

// equalizePages pads each page to the greatest width and the greatest height.
func equalizePages(pages []*page) []*page {
	var size vg.Point
	for _, p := range pages {
		size = vg.Point{X: max(size.X, p.size.X), Y: max(size.Y, p.size.Y)}
	}
	for i, p := range pages {
		pages[i] = padPage(p, size)
	}
	return pages
}

func computeDistance(a, b vg.Point) vg.Length {
	return vg.Length(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)))
}

// moveTowards returns the point at the given distance from start in the direction of target.
func moveTowards(start, target vg.Point, distance vg.Length) vg.Point {
	return start.Add(target.Sub(start).Scale(distance / computeDistance(start, target)))
}

// formatLength rounds to 0.01 pt, which keeps files short, and never writes an exponent, which TeX cannot read.
func formatLength(length vg.Length) string { return string(appendLength(nil, length)) }

// appendLength appends formatLength(length). Integer arithmetic takes a fifth of the time of strconv.AppendFloat.
func appendLength(buffer []byte, length vg.Length) []byte {
	hundredths := int64(math.Round(100 * float64(length)))
	if hundredths < 0 {
		buffer, hundredths = append(buffer, '-'), -hundredths
	}
	buffer = strconv.AppendInt(buffer, hundredths/100, 10)
	if hundredths%100 != 0 {
		buffer = append(buffer, '.', '0'+byte(hundredths/10%10))
	}
	if hundredths%10 != 0 {
		buffer = append(buffer, '0'+byte(hundredths%10))
	}
	return buffer
}

func splitColor(c color.Color) (red, green, blue int) {
	rgba := color.RGBAModel.Convert(c).(color.RGBA)
	return int(rgba.R), int(rgba.G), int(rgba.B)
}
