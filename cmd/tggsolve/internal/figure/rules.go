package figure

import (
	"errors"
	"image/color"
	"slices"

	"tggsolve/cmd/internal/layout"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot/vg"

	"tggsolve/state"
)

// maxDiagramCount is the number of rules or cases in the largest figure.
const maxDiagramCount = 1000

// RuleDiagrams is a rule set, as one small diagram a rule.
type RuleDiagrams struct {
	Titles
	Rules []state.Rule
	// IsMarked says which of the rules to highlight, and may be nil. MarkMeaning is its legend entry.
	IsMarked    []bool
	MarkMeaning string
}

// FailingCases is the neighbourhoods in which a rule set is not leaf removal.
type FailingCases struct {
	Titles
	Cases []FailingCase
}

// A FailingCase is one neighbourhood of the origin.
type FailingCase struct {
	Title        string
	Neighborhood state.Neighborhood
	Rule         *state.Rule // the rule that fires, or nil
	IsTreeEdge   TreeEdgeFunc
}

// A TreeEdgeFunc reports whether the edge from v in direction d is in a spanning tree of g.
type TreeEdgeFunc = func(g *state.GridGraph, v int, d state.Direction) bool

// A diagramGrid is the common frame of several diagrams around the origin of the triangular grid.
type diagramGrid struct {
	low, high r2.Vec // the bounds of their points
	unit      vg.Length
	cellWidth vg.Length
}

const (
	diagramMargin           = 0.4 // in units
	diagramGap    vg.Length = 3
)

// newDiagramGrid divides the width into columns of at least minCellWidth, for diagrams that cover the points.
func (r *renderer) newDiagramGrid(points []state.Point, minCellWidth, maxUnit vg.Length) diagramGrid {
	var grid diagramGrid
	for _, point := range points {
		position := layout.ConvertGridPoint(point)
		grid.low = r2.Vec{X: min(grid.low.X, position.X), Y: min(grid.low.Y, position.Y)}
		grid.high = r2.Vec{X: max(grid.high.X, position.X), Y: max(grid.high.Y, position.Y)}
	}
	columnCount := max(1, int((r.width()+diagramGap)/(minCellWidth+diagramGap)))
	grid.cellWidth = (r.width()+diagramGap)/vg.Length(columnCount) - diagramGap
	grid.unit = min(maxUnit, grid.cellWidth/vg.Length(grid.high.X-grid.low.X+2*diagramMargin))
	return grid
}

func (g diagramGrid) newPage() *page {
	size := r2.Sub(g.high, g.low)
	return newPage(vg.Length(size.X+2*diagramMargin)*g.unit, vg.Length(size.Y+2*diagramMargin)*g.unit)
}

func (g diagramGrid) locate(point state.Point) vg.Point {
	position := r2.Sub(layout.ConvertGridPoint(point), g.low)
	return vg.Point{X: vg.Length(position.X + diagramMargin), Y: vg.Length(position.Y + diagramMargin)}.Scale(g.unit)
}

func (g diagramGrid) addReceiverArrow(p *page, direction state.Direction) {
	origin, receiver := g.locate(state.Point{}), g.locate(state.Point{}.Step(direction))
	p.addArrow(origin, moveTowards(receiver, origin, neighborRadius), min(7, 0.42*g.unit), 1.4, vermilion)
}

// padCell gives a diagram with its title the width of a column.
func (g diagramGrid) padCell(parts ...*page) *page {
	cell := stackPages(0, parts...)
	return padPage(cell, vg.Point{X: g.cellWidth, Y: cell.size.Y})
}

const neighborRadius, originRadius vg.Length = 1.9, 3

func addOrigin(p *page, center vg.Point) {
	p.addCircle(center, originRadius, style{fill: color.White, stroke: color.Black, lineWidth: 0.9})
}

func addNeighbor(p *page, center vg.Point) {
	p.addCircle(center, neighborRadius, style{fill: color.Black})
}

func addCross(p *page, center vg.Point, c color.Color) {
	const arm = 1.5
	for _, diagonal := range [...]vg.Point{{X: arm, Y: arm}, {X: arm, Y: -arm}} {
		p.addLine(style{stroke: c, lineWidth: 0.6}, center.Sub(diagonal), center.Add(diagonal))
	}
}

// listOuterCellCorners returns the corners of the cell beyond a side of the origin's hexagon, the farthest last.
func listOuterCellCorners(side state.Direction) [3]state.Point {
	first := state.Point{}.Step(side)
	return [3]state.Point{first, state.Point{}.Step(side.Rotate(1)), first.Step(side.Rotate(1))}
}

var (
	markedFrameStyle   = style{fill: paleYellow, stroke: color.Black, lineWidth: 1.1}
	requiredCellStyle  = style{fill: paleBlue, stroke: color.Black, lineWidth: 0.6}
	forbiddenCellStyle = style{stroke: darkGrey, lineWidth: 0.6, dashes: []vg.Length{1.5, 1.2}}
)

func (d RuleDiagrams) layOut(r *renderer) ([]*page, error) {
	rules := d.Rules
	if err := checkCount("the rule count of a figure", len(rules), maxDiagramCount); err != nil {
		return nil, err
	}
	var points []state.Point
	var required, forbidden state.DirectionSet
	for _, rule := range rules {
		required |= rule.Requires
		forbidden |= rule.Forbids
	}
	for direction := range state.DirectionCount {
		points = append(points, state.Point{}.Step(direction))
		if (required | forbidden).Has(direction) {
			points = append(points, listOuterCellCorners(direction)[2])
		}
	}
	const minCellWidth, maxUnit = 33, 15
	grid := r.newDiagramGrid(points, minCellWidth, maxUnit)
	cells := make([]*page, len(rules))
	for i, rule := range rules {
		cells[i] = grid.padCell(grid.drawRule(rule), r.newParagraph(rule.Name, grid.cellWidth))
	}
	for i, cell := range equalizePages(cells) {
		frame := style{stroke: lightGrey, lineWidth: 0.4} // without one, adjacent diagrams read as one grid
		if d.IsMarked != nil && d.IsMarked[i] {
			frame = markedFrameStyle
		}
		cells[i] = &page{size: cell.size}
		cells[i].addRectangle(vg.Rectangle{Max: cell.size}, frame)
		cells[i].addPage(cell, vg.Point{})
	}
	entries := []*page{
		r.newPointEntry("active vertex", addOrigin),
		r.newPointEntry("neighbour", addNeighbor),
		r.newPointEntry("no neighbour", func(p *page, center vg.Point) { addCross(p, center, darkGrey) }),
		r.newArrowEntry("to the receiver", vermilion),
	}
	if required != 0 {
		entries = append(entries, r.newCellEntry("required cell", requiredCellStyle))
	}
	if forbidden != 0 {
		entries = append(entries, r.newCellEntry("forbidden cell", forbiddenCellStyle))
	}
	if slices.Contains(d.IsMarked, true) {
		entries = append(entries, r.newPointEntry(d.MarkMeaning, func(p *page, center vg.Point) {
			halfSize := vg.Point{X: 3.5, Y: 3.5}
			p.addRectangle(vg.Rectangle{Min: center.Sub(halfSize), Max: center.Add(halfSize)}, markedFrameStyle)
		}))
	}
	footer := stackPages(1, r.newLegend(entries), r.newDescription(d.Description))
	diagrams := flowPages(r.width(), vg.Point{X: diagramGap, Y: diagramGap}, cells)
	return []*page{stackPages(sectionGap, diagrams, footer)}, nil
}

func (r *renderer) newCellEntry(name string, s style) *page {
	return r.newPointEntry(name, func(p *page, center vg.Point) {
		p.addPolygon(s, center.Add(vg.Point{X: -4.3, Y: 3.5}), center.Add(vg.Point{X: 4.3, Y: 3.5}),
			center.Add(vg.Point{Y: -4}))
	})
}

func (g diagramGrid) drawRule(rule state.Rule) *page {
	p := g.newPage()
	origin := g.locate(state.Point{})
	edgeStyle := style{stroke: color.Black, lineWidth: 0.6}
	for side := range state.DirectionCount {
		cell := listOuterCellCorners(side)
		first, second, corner := g.locate(cell[0]), g.locate(cell[1]), g.locate(cell[2])
		switch {
		case rule.Requires.Has(side):
			p.addPolygon(requiredCellStyle, first, second, corner)
			addNeighbor(p, corner)
		case rule.Forbids.Has(side):
			p.addPolygon(forbiddenCellStyle, first, second, corner)
		}
		if rule.Neighbours.Sides().Has(side) {
			p.addLine(edgeStyle, first, second)
		}
	}
	for direction := range state.DirectionCount {
		neighbor := g.locate(state.Point{}.Step(direction))
		if !rule.Neighbours.Has(direction) {
			addCross(p, neighbor, darkGrey)
			continue
		}
		p.addLine(edgeStyle, origin, neighbor)
		addNeighbor(p, neighbor)
	}
	g.addReceiverArrow(p, rule.To)
	addOrigin(p, origin)
	return p
}

func (f FailingCases) layOut(r *renderer) ([]*page, error) {
	if len(f.Cases) == 0 {
		return nil, errors.New("the rule set has no failing case to draw")
	}
	if err := checkCount("the case count of a figure", len(f.Cases), maxDiagramCount); err != nil {
		return nil, err
	}
	var points []state.Point
	for _, c := range f.Cases {
		points = append(points, c.Neighborhood.BuildGraph().Points()...)
	}
	const minCellWidth, maxUnit = 80, 18
	grid := r.newDiagramGrid(points, minCellWidth, maxUnit)
	cells := make([]*page, len(f.Cases))
	for i, c := range f.Cases {
		cells[i] = grid.padCell(grid.drawCase(c), r.newParagraph(c.Title, grid.cellWidth))
	}
	entries := []*page{
		r.newPointEntry("tested vertex", addOrigin),
		r.newLineEntry("tree", chooseEdgeStyle(true, true, grid.unit)),
	}
	if slices.ContainsFunc(f.Cases, func(c FailingCase) bool { return c.Rule != nil }) {
		entries = append(entries, r.newArrowEntry("to the receiver", vermilion))
	}
	footer := stackPages(1, r.newLegend(entries), r.newDescription(f.Description))
	diagrams := flowPages(r.width(), vg.Point{X: diagramGap, Y: 2 * diagramGap}, cells)
	return []*page{stackPages(sectionGap, diagrams, footer)}, nil
}

func (g diagramGrid) drawCase(c FailingCase) *page {
	p := g.newPage()
	neighborhood := c.Neighborhood.BuildGraph()
	for v, direction := range neighborhood.IterateEdges() {
		isTreeEdge := c.IsTreeEdge != nil && c.IsTreeEdge(neighborhood, v, direction)
		point := neighborhood.Point(v)
		p.addLine(chooseEdgeStyle(isTreeEdge, true, g.unit), g.locate(point), g.locate(point.Step(direction)))
	}
	if c.Rule != nil {
		g.addReceiverArrow(p, c.Rule.To)
	}
	for _, point := range neighborhood.Points() {
		addNeighbor(p, g.locate(point))
	}
	addOrigin(p, g.locate(state.Point{}))
	return p
}
