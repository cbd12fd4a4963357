package figure

import (
	"cmp"
	"errors"
	"image/color"
	"math"
	"math/big"
	"slices"

	"tggsolve/cmd/internal/layout"

	"gonum.org/v1/plot/vg"

	"tggsolve/state/graphio"
)

// The limits of a [Chain].
const (
	MaxChainStates      = 200
	MaxChainVertexCount = 400
)

// A Chain is the state diagram of a small chain.
type Chain struct {
	Titles
	Input        graphio.Input
	Nodes        []Node // the initial state first, and each before its targets
	LabelName    string // what [VertexState.Label] is, such as "weight"
	IsHorizontal bool   // run from left to right, not downwards
}

// A Node is a state of a [Chain].
type Node struct {
	State            State
	Outgoing         []Arc
	VisitProbability *big.Rat
}

// An Arc is a transition of a [Chain].
type Arc struct {
	Target int // an index of [Chain.Nodes]
	Rate   string
}

const (
	chainLaneGap vg.Length = 5
	// framePadding separates a state from its frame. It is taken from the gap between lanes.
	framePadding vg.Length = 1.25
	// minChainLaneWidth is the room that a rate or a probability needs.
	minChainLaneWidth vg.Length = 30
)

// A chainDiagram is a chain at one scale. By default its layers run down the page, and the states of a
// layer stand side by side in lanes. An "oriented" point or size is given for that default: X crosses the
// lanes and Y follows the layers. A horizontal diagram swaps the two, in [chainDiagram.orient].
type chainDiagram struct {
	Chain
	layers  [][]int   // of nodes, by the number of removed vertices
	offsets []float64 // by node, in lanes from the middle of its layer

	state       drawing
	laneWidth   vg.Length
	arrowLength vg.Length
	hasNumbers  bool // the rates and the probabilities
}

func (c Chain) layOut(r *renderer) ([]*page, error) {
	if len(c.Nodes) == 0 {
		return nil, errors.New("the chain has no state")
	}
	diagram := chainDiagram{Chain: c, state: drawing{Layout: layout.Compute(c.Input.Graph)}}
	diagram.orderLayers()
	diagram.fit(r)
	var keyEntries []*page
	if diagram.state.fontSize == 0 {
		diagram.Nodes, keyEntries = r.abbreviateLabels(c.Nodes)
		diagram.fit(r)
	}
	if diagram.state.fontSize == 0 && r.hasDefaultPage() {
		diagram.widen(r)
	}
	switch {
	case !diagram.hasNumbers:
		r.warnOfOmission("the " + c.LabelName + "s, rates and probabilities")
	case diagram.state.fontSize == 0:
		r.warnOfOmission("the " + c.LabelName + "s")
	}
	var entries []*page
	var labelKey *page
	if diagram.state.fontSize > 0 {
		labelKey = r.newColumnLegend(keyEntries)
		entries = append(entries, r.newVertexEntry("survivor, with its "+c.LabelName, vertexStyle{fill: color.White}))
	}
	entries = append(entries, r.newVertexEntry("active", activeStyle), r.newVertexEntry("leader", leaderStyle))
	if diagram.hasNumbers {
		entries = append(entries, r.newArrowEntry("transition, with its rate", darkGrey),
			r.newLines([]string{"absorption probability"}, label{color: blue}))
	}
	footer := stackPages(1, labelKey, r.newLegend(entries), r.newDescription(c.Description))
	return []*page{stackPages(sectionGap, diagram.draw(r), footer)}, nil
}

// orderLayers sorts each layer by the mean offset of its states' sources. This barycentre heuristic avoids crossings.
func (d *chainDiagram) orderLayers() {
	sources := make([][]int, len(d.Nodes))
	for i, node := range d.Nodes {
		depth := len(node.State) - len(node.State.listSurvivors())
		if depth == len(d.layers) {
			d.layers = append(d.layers, nil)
		}
		d.layers[depth] = append(d.layers[depth], i)
		for _, arc := range node.Outgoing {
			sources[arc.Target] = append(sources[arc.Target], i)
		}
	}
	d.offsets = make([]float64, len(d.Nodes))
	for _, layer := range d.layers {
		for _, i := range layer {
			for _, source := range sources[i] {
				d.offsets[i] += d.offsets[source] / float64(len(sources[i]))
			}
		}
		slices.SortStableFunc(layer, func(a, b int) int { return cmp.Compare(d.offsets[a], d.offsets[b]) })
		for lane, i := range layer {
			d.offsets[i] = float64(lane) - float64(len(layer)-1)/2
		}
	}
}

func (d *chainDiagram) countLanes() vg.Length {
	return vg.Length(len(slices.MaxFunc(d.layers, func(a, b []int) int { return len(a) - len(b) })))
}

// orient converts a size on the page to an oriented one, and back.
func (d *chainDiagram) orient(size vg.Point) vg.Point {
	if d.IsHorizontal {
		return vg.Point{X: size.Y, Y: size.X}
	}
	return size
}

// probabilitySize is the oriented room of an absorption probability, which follows its state.
func (d *chainDiagram) probabilitySize() vg.Point {
	return d.orient(vg.Point{X: minChainLaneWidth, Y: lineHeight})
}

// fit chooses the scale, and omits the labels, and then the other numbers, if they do not fit.
func (d *chainDiagram) fit(r *renderer) {
	var labelUnit vg.Length
	for _, node := range d.Nodes {
		for _, style := range node.State.listStyles(true) {
			labelUnit = max(labelUnit, r.computeLabelUnit(style.lines))
		}
	}
	laneCount, layerCount := d.countLanes(), vg.Length(len(d.layers))
	area := d.orient(r.maxArea())
	length := area.Y - d.probabilitySize().Y - 2*framePadding*layerCount
	d.arrowLength = min(24+3*laneCount, length/layerCount/2)
	if r.isWide { // the arrows yield to the labels, as far as their rates allow
		labelledLength := d.orient(drawing{Layout: d.state.Layout, unit: 1.01 * labelUnit}.pageSize()).Y
		d.arrowLength = min(d.arrowLength, max(2*lineHeight, (length-layerCount*labelledLength)/(layerCount-1)))
	}
	maxStateSize := d.orient(vg.Point{
		X: area.X/laneCount - min(chainLaneGap, area.X/laneCount/5),
		Y: (length - (layerCount-1)*d.arrowLength) / layerCount,
	})
	unit := 1.15 * labelUnit
	switch {
	case r.Width != 0 && d.IsHorizontal: // the lanes must fit the height of a slide
		unit = 1.05 * labelUnit
	case r.Width != 0:
		unit = preferredUnit
	}
	d.state.setUnit(min(unit, computeMaxUnit(d.state.Size, maxStateSize)), labelUnit)
	stateSize := d.orient(d.state.pageSize())
	d.laneWidth = min(area.X/laneCount, max(stateSize.X+3*chainLaneGap, 1.5*d.probabilitySize().X))
	if d.IsHorizontal && !r.isWide {
		const slideAspectRatio = 0.43 // of the area that a 16:9 slide leaves above a legend and a caption
		gap := slideAspectRatio*r.width()/laneCount - stateSize.X
		if r.canGrow() {
			gap = maxPageSize
		}
		d.laneWidth = min(d.laneWidth, stateSize.X+min(2*chainLaneGap, max(2*framePadding+1, gap)))
	}
	d.hasNumbers = d.laneWidth >= d.probabilitySize().X && d.arrowLength >= 2*lineHeight
	if !d.hasNumbers {
		d.state.fontSize = 0
	}
}

// widen gives d the width of a page, if that makes room for its labels. If its
// layers are still too wide, it also turns d, because a page is higher than it is wide.
func (d *chainDiagram) widen(r *renderer) {
	r.isWide = true
	for _, isHorizontal := range []bool{d.IsHorizontal, true} {
		wide := *d
		wide.IsHorizontal = isHorizontal
		wide.fit(r)
		if wide.state.fontSize > 0 {
			*d = wide
			return
		}
	}
	r.isWide = false
}

// drawState returns a state in its frame, which shows where one state ends and the next begins.
func (d *chainDiagram) drawState(r *renderer, state State) *page {
	content := r.drawGraph(d.state, state.listStyles(d.state.fontSize > 0))
	padding := min(framePadding, d.laneWidth/25)
	framed := newPage(content.size.X+2*padding, content.size.Y+2*padding)
	framed.addRectangle(vg.Rectangle{Max: framed.size}, style{stroke: darkGrey, lineWidth: min(0.3, padding/2)})
	framed.addPage(content, vg.Point{X: padding, Y: padding})
	return framed
}

// An arrow is an [Arc] on the page.
type arrow struct {
	tail, tip vg.Point
	rate      string
}

func (d *chainDiagram) draw(r *renderer) *page {
	stateSize := d.orient(d.drawState(r, d.Nodes[0].State).size)
	pitch := stateSize.Y + d.arrowLength
	p := &page{size: d.orient(vg.Point{
		X: d.laneWidth * d.countLanes(), Y: pitch*vg.Length(len(d.layers)) - d.arrowLength + d.probabilitySize().Y,
	})}
	// locate returns the point on the page at an oriented offset from the centre of a node.
	locate := func(depth, node int, offset vg.Point) vg.Point {
		position := d.orient(offset.Add(vg.Point{
			X: (d.countLanes()/2 + vg.Length(d.offsets[node])) * d.laneWidth,
			Y: vg.Length(depth)*pitch + stateSize.Y/2,
		}))
		return vg.Point{X: position.X, Y: p.size.Y - position.Y}
	}
	probabilities := d.formatAbsorptionProbabilities()
	var arrows []arrow
	for depth, layer := range d.layers {
		for _, i := range layer {
			state := d.drawState(r, d.Nodes[i].State)
			p.addPage(state, locate(depth, i, vg.Point{}).Sub(state.size.Scale(0.5)))
			if probability, isAbsorbing := probabilities[i]; isAbsorbing && d.hasNumbers {
				center := locate(depth, i, vg.Point{Y: (stateSize.Y + d.probabilitySize().Y) / 2})
				r.addCenteredLines(p, []string{probability}, center, defaultFontSize, blue)
			}
			for _, arc := range d.Nodes[i].Outgoing {
				spread := vg.Length(math.Tanh((d.offsets[arc.Target]-d.offsets[i])/1.5)) * stateSize.X / 2.5
				exit := vg.Point{X: spread, Y: stateSize.Y / 2}
				entry := exit.Scale(-1)
				a := arrow{tail: locate(depth, i, exit), tip: locate(depth+1, arc.Target, entry), rate: arc.Rate}
				p.addArrow(a.tail, a.tip, min(4.5, d.arrowLength/4), min(0.5, d.arrowLength/30), darkGrey)
				arrows = append(arrows, a)
			}
		}
	}
	if d.hasNumbers {
		r.addRates(p, arrows)
	}
	return p
}

func (d *chainDiagram) formatAbsorptionProbabilities() map[int]string {
	var indexes []int
	var values []*big.Rat
	for i, node := range d.Nodes {
		if len(node.Outgoing) == 0 {
			indexes = append(indexes, i)
			values = append(values, node.VisitProbability)
		}
	}
	labels := map[int]string{}
	for k, label := range formatProbabilities(values, 0) {
		labels[indexes[k]] = label
	}
	return labels
}

// addRates puts each rate on its arrow: at the first of several points that is clear
// of the other arrows and of the earlier rates, or else at the one that is farthest from them.
func (r *renderer) addRates(p *page, arrows []arrow) {
	const sufficientClearance vg.Length = 5
	var centers []vg.Point
	for i, a := range arrows {
		var best vg.Point
		bestClearance := vg.Length(-1)
		for _, fraction := range [...]vg.Length{0.35, 0.27, 0.43, 0.2, 0.51, 0.59, 0.14, 0.67, 0.74} {
			candidate := a.tail.Add(a.tip.Sub(a.tail).Scale(fraction))
			clearance := sufficientClearance
			for _, center := range centers {
				clearance = min(clearance, computeDistance(candidate, center)/2)
			}
			for k, other := range arrows {
				if k != i {
					clearance = min(clearance, other.computeDistanceTo(candidate))
				}
			}
			if clearance > bestClearance {
				best, bestClearance = candidate, clearance
			}
		}
		centers = append(centers, best)
		halfSize := vg.Point{X: r.measureText(a.rate, minFontSize)/2 + 0.6, Y: 0.45 * minFontSize}
		p.addRectangle(vg.Rectangle{Min: best.Sub(halfSize), Max: best.Add(halfSize)}, style{fill: color.White})
		r.addCenteredLines(p, []string{a.rate}, best, minFontSize, color.Black)
	}
}

func (a arrow) computeDistanceTo(point vg.Point) vg.Length {
	direction := a.tip.Sub(a.tail)
	fraction := min(1, max(0, point.Sub(a.tail).Dot(direction)/direction.Dot(direction)))
	return computeDistance(point, a.tail.Add(direction.Scale(fraction)))
}
