package figure

import (
	"image/color"
	"math"

	"tggsolve/cmd/internal/layout"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot/vg"

	"tggsolve/cmd/internal/heatmap"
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
	fill           color.Color
	lines          []string
	isActive       bool
	isRemoved      bool
	isNeverElected bool
}

// A drawing is a graph at one scale.
type drawing struct {
	layout.Layout
	tree     *graph.Tree // drawn in bold, unless it is nil
	unit     vg.Length
	fontSize vg.Length // 0 if there is no room for labels

	hasSmallVertices bool
}

func (d *drawing) setTree(tree *graph.Tree) {
	d.tree = nil
	if len(d.Edges) >= len(d.Positions) { // in a tree, bold edges would distinguish nothing
		d.tree = tree
	}
}

func (d drawing) pageSize() vg.Point {
	return vg.Point{X: vg.Length(d.Size.X + layoutMargin), Y: vg.Length(d.Size.Y + layoutMargin)}.Scale(d.unit)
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
func computeMaxUnit(size r2.Vec, area vg.Point) vg.Length {
	return min(area.X/vg.Length(size.X+layoutMargin), area.Y/vg.Length(size.Y+layoutMargin))
}

// maxArea returns the largest area for a drawing, which leaves room for its legend.
func (r *renderer) maxArea() vg.Point {
	const legendHeight = 50
	switch {
	case r.canGrow():
		return vg.Point{X: maxPageSize, Y: maxPageSize - legendHeight}
	case r.Format == PGF:
		return vg.Point{X: r.width(), Y: max(maxPGFHeight-legendHeight, r.width())}
	}
	return vg.Point{X: r.width(), Y: maxPageSize - legendHeight}
}

// fitDrawings chooses the unit and the font size for count copies of d, whose labels
// need labelUnit. It returns the greatest number of columns that keeps the labels.
func (r *renderer) fitDrawings(d *drawing, labelUnit vg.Length, count int) (columnCount int) {
	const maxColumnCount, maxAspectRatio = 4, 1.5
	divideArea := func(area vg.Point) vg.Point {
		rowCount := vg.Length((count + columnCount - 1) / columnCount)
		return vg.Point{X: (area.X+panelGap)/vg.Length(columnCount) - panelGap, Y: area.Y / rowCount}
	}
	widestCount := min(count, maxColumnCount, max(1, int((r.maxArea().X+panelGap)/(minFrameWidth+panelGap))))
	columnCount = widestCount
	for columnCount > 1 && computeMaxUnit(d.Size, divideArea(r.maxArea())) < labelUnit {
		columnCount--
	}
	if computeMaxUnit(d.Size, divideArea(r.maxArea())) < labelUnit { // the labels are lost anyway
		columnCount = min(2, widestCount)
	}
	area := divideArea(r.maxArea())
	maxUnit := computeMaxUnit(d.Size, area)
	unit := min(preferredUnit, computeMaxUnit(d.Size, divideArea(vg.Point{X: r.width(), Y: preferredHeight})))
	if r.Width != 0 {
		unit = computeMaxUnit(d.Size, vg.Point{X: area.X, Y: min(area.Y, maxAspectRatio*area.X)})
	}
	if labelUnit <= maxUnit {
		unit = max(unit, labelUnit)
	} else if r.canGrow() {
		unit = maxUnit
	}
	d.setUnit(unit, labelUnit)
	return columnCount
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

func (d drawing) center(v int) vg.Point { return d.convertPosition(d.Positions[v]) }

func (d drawing) convertPosition(position r2.Vec) vg.Point {
	return vg.Point{X: vg.Length(position.X + layoutMargin/2), Y: vg.Length(position.Y + layoutMargin/2)}.Scale(d.unit)
}

func chooseEdgeStyle(isTreeEdge, hasTree bool, unit vg.Length) style {
	switch {
	case isTreeEdge:
		return style{stroke: color.Black, lineWidth: min(3, unit/13)}
	case hasTree:
		return style{stroke: darkGrey, lineWidth: min(0.6, unit/36)}
	}
	return style{stroke: color.Black, lineWidth: min(0.9, unit/24)}
}

// drawGraph returns the graph, with a style for each vertex.
func (r *renderer) drawGraph(d drawing, styles []vertexStyle) *page {
	p := &page{size: d.pageSize()}
	thinWidth := min(0.6, d.unit/30)
	for edge, route := range d.IterateRoutes() {
		s := chooseEdgeStyle(d.tree != nil && d.tree.HasEdge(edge[0], edge[1]), d.tree != nil, d.unit)
		if styles[edge[0]].isRemoved || styles[edge[1]].isRemoved {
			s = style{stroke: lightGrey, lineWidth: thinWidth}
		}
		points := make([]vg.Point, len(route))
		for i, position := range route {
			points[i] = d.convertPosition(position)
		}
		p.addLine(s, points...)
	}
	vertexUnit := d.unit
	if d.hasSmallVertices {
		vertexUnit /= 2
	}
	for v, s := range styles {
		center := d.center(v)
		if s.isRemoved {
			p.addCircle(center, removedRadius*d.unit, style{fill: lightGrey})
			continue
		}
		addVertex(p, center, vertexUnit, s)
		if d.fontSize > 0 {
			r.addCenteredLines(p, s.lines, center, d.fontSize, heatmap.ChooseTextColor(s.fill))
		}
	}
	return p
}

// removedRadius is the radius of a removed vertex, as a fraction of the unit.
const removedRadius = 0.09

func addVertex(p *page, center vg.Point, unit vg.Length, s vertexStyle) {
	if s.isActive {
		p.addCircle(center, ringRadius*unit, style{fill: color.White, stroke: color.Black, lineWidth: min(1, unit/24)})
	}
	disc := style{fill: s.fill, stroke: color.Black, lineWidth: min(0.6, unit/30)}
	if s.isNeverElected {
		const dashCount = 8
		period := 2 * math.Pi * discRadius * unit / dashCount
		disc.stroke = vermilion
		disc.lineWidth = min(1.3, unit/12)
		disc.dashes = []vg.Length{0.6 * period, 0.4 * period}
	}
	p.addCircle(center, discRadius*unit, disc)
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
	return []*page{r.newLineEntry("tree", chooseEdgeStyle(true, true, max(d.unit, 20)))}
}
