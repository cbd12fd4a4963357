package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot/vg"

	"tggsolve/state/graph"
)

// The proportions of a vertex, as fractions of the unit, which is the least distance between two vertices.
const (
	discRadius = 0.36
	ringRadius = 0.425 // of an active vertex
	// layoutMargin is what a drawing needs, across and up, beyond the centres of its outermost vertices.
	layoutMargin = 0.9
)

const (
	preferredUnit vg.Length = 42
	// preferredHeight lets a drawing with its legend fit a slide. It is exceeded only to keep the labels.
	preferredHeight vg.Length = 165
)

// A vertexStyle is the appearance of one vertex.
type vertexStyle struct {
	fill      color.Color
	lines     []string
	isActive  bool
	isRemoved bool
}

// A drawing is a graph at one scale.
type drawing struct {
	layout
	tree     *graph.Tree // drawn in bold, unless it is nil
	unit     vg.Length
	fontSize vg.Length // 0 if there is no room for labels

	hasSmallVertices bool
}

func newDrawing(election *graph.Election) drawing {
	d := drawing{layout: computeLayout(election.Graph)}
	if election.Graph.CountEdges() >= election.Graph.Len() { // in a tree, bold edges would distinguish nothing
		d.tree = election.Tree
	}
	return d
}

// computeLabelUnit returns the least unit at which a disc holds the lines at the minimum font size.
func (r *renderer) computeLabelUnit(lines []string) vg.Length {
	const padding, digitHalfHeight = 0.6, 0.36
	radius := 0.0
	for i, line := range lines {
		halfHeight := (math.Abs(float64(len(lines)-1)/2-float64(i)) + digitHalfHeight) * minFontSize.Points()
		radius = max(radius, math.Hypot(r.measureText(line, minFontSize).Points()/2, halfHeight))
	}
	return vg.Length(radius+padding) / discRadius
}

// computeMaxUnit returns the unit at which a layout of the given size fills the area.
func computeMaxUnit(size r2.Vec, width, height vg.Length) vg.Length {
	return min(width/vg.Length(size.X+layoutMargin), height/vg.Length(size.Y+layoutMargin))
}

// getMaxArea returns the largest area for a drawing, which leaves room for its legend.
func (r *renderer) getMaxArea() (width, height vg.Length) {
	const legendHeight = 50
	switch {
	case r.canGrow():
		return maxPageSize, maxPageSize - legendHeight
	case r.Format == PGF:
		return r.getWidth(), max(maxPGFHeight-legendHeight, r.getWidth())
	}
	return r.getWidth(), maxPageSize - legendHeight
}

// fitDrawing chooses the unit and the font size of d for labels that need labelUnit.
func (r *renderer) fitDrawing(d *drawing, labelUnit vg.Length) {
	maxWidth, maxHeight := r.getMaxArea()
	maxUnit := computeMaxUnit(d.size, maxWidth, maxHeight)
	unit := min(preferredUnit, computeMaxUnit(d.size, r.getWidth(), preferredHeight))
	if r.Width != 0 {
		const maxAspectRatio = 1.5
		unit = computeMaxUnit(d.size, maxWidth, min(maxHeight, maxAspectRatio*maxWidth))
	}
	if labelUnit <= maxUnit {
		unit = max(unit, labelUnit)
	} else if r.canGrow() {
		unit = maxUnit
	}
	d.setUnit(unit, labelUnit)
}

// setUnit also sets the largest whole font size that the labels have room for.
func (d *drawing) setUnit(unit, labelUnit vg.Length) {
	d.unit = unit
	d.fontSize = 0
	if unit >= labelUnit {
		fontSize := vg.Length(math.Floor(float64(minFontSize * (unit / labelUnit))))
		d.fontSize = min(fontSize, max(defaultFontSize, min(maxFontSize, vg.Length(math.Floor(float64(unit)/5)))))
	}
}

func (d drawing) getCenter(v int) vg.Point {
	position := d.positions[v]
	return vg.Point{X: vg.Length(position.X + layoutMargin/2), Y: vg.Length(position.Y + layoutMargin/2)}.Scale(d.unit)
}

func getEdgeStyle(isTreeEdge, hasTree bool, unit vg.Length) style {
	switch {
	case isTreeEdge:
		return style{stroke: color.Black, lineWidth: min(3, unit/13)}
	case hasTree:
		return style{stroke: darkGrey, lineWidth: min(0.6, unit/36)}
	}
	return style{stroke: color.Black, lineWidth: min(0.9, unit/24)}
}

// drawGraph returns the graph, with each vertex in the style that getStyle gives.
func (r *renderer) drawGraph(d drawing, getStyle func(v int) vertexStyle) *page {
	p := newPage(vg.Length(d.size.X+layoutMargin)*d.unit, vg.Length(d.size.Y+layoutMargin)*d.unit)
	styles := make([]vertexStyle, len(d.positions))
	for v := range styles {
		styles[v] = getStyle(v)
	}
	thinWidth := min(0.6, d.unit/30)
	for _, edge := range d.edges {
		s := getEdgeStyle(d.tree != nil && d.tree.HasEdge(edge[0], edge[1]), d.tree != nil, d.unit)
		if styles[edge[0]].isRemoved || styles[edge[1]].isRemoved {
			s = style{stroke: lightGrey, lineWidth: thinWidth}
		}
		p.addLine(s, d.getCenter(edge[0]), d.getCenter(edge[1]))
	}
	vertexUnit := d.unit
	if d.hasSmallVertices {
		vertexUnit /= 2
	}
	for v, s := range styles {
		center := d.getCenter(v)
		if s.isRemoved {
			p.addCircle(center, removedRadius*d.unit, style{fill: lightGrey})
			continue
		}
		addVertex(p, center, vertexUnit, s)
		if d.fontSize > 0 {
			r.addCenteredLines(p, s.lines, center, d.fontSize, chooseTextColor(s.fill))
		}
	}
	return p
}

// removedRadius is the radius of a removed vertex, as a fraction of the unit.
const removedRadius = 0.09

func addVertex(p *page, center vg.Point, unit vg.Length, s vertexStyle) {
	outlineWidth := min(0.6, unit/30)
	if s.isActive {
		p.addCircle(center, ringRadius*unit, style{fill: color.White, stroke: color.Black, lineWidth: min(1, unit/24)})
	}
	p.addCircle(center, discRadius*unit, style{fill: s.fill, stroke: color.Black, lineWidth: outlineWidth})
}

func chooseTextColor(background color.Color) color.Color {
	const minLuminanceForBlackText = 125
	if color.GrayModel.Convert(background).(color.Gray).Y < minLuminanceForBlackText {
		return color.White
	}
	return color.Black
}

func (r *renderer) newVertexEntry(name string, s vertexStyle) *page {
	const unit = 11
	return r.newPointEntry(name, func(p *page, center vg.Point) {
		if s.isActive { // wider than to scale, so that both circles can be seen
			p.addCircle(center, 4.5, style{fill: color.White, stroke: color.Black, lineWidth: 0.7})
			p.addCircle(center, 3, style{fill: s.fill, stroke: color.Black, lineWidth: 0.4})
		} else {
			addVertex(p, center, unit, s)
		}
	})
}

// listTreeEntry returns the legend entry for the tree, if d shows one.
func (r *renderer) listTreeEntry(d drawing) []*page {
	if d.tree == nil {
		return nil
	}
	return []*page{r.newLineEntry("tree", getEdgeStyle(true, true, max(d.unit, 20)))}
}
