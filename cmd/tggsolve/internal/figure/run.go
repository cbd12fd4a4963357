package figure

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"tggsolve/ctmc"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// MaxRunVertexCount is the size of the largest graph of a [Run], whose size is quadratic in it.
const MaxRunVertexCount = 300

// A Run is one election as frames: the initial state, and the state after each removal. They are
// the pages of a PDF, an animation in SVG, and a grid in PNG and PGF.
type Run struct {
	Model    ctmc.Model
	Input    graphio.Input
	Seed     uint64    // of the simulation
	Removals []Removal // in order of time
}

// A Removal is one step of a [Run].
type Removal struct {
	Time   float64
	Vertex int
}

// A frame is the state after one step.
type frame struct {
	title    string // the program's text
	event    string // may hold the user's names
	styles   []vertexStyle
	removed  int // or graph.None
	receiver int // or graph.None, as under a global rule
}

func (run Run) getCaption() string {
	return formatModelCaption(fmt.Sprint("One run from seed ", run.Seed), run.Input, run.Model)
}

func (run Run) layOut(r *renderer) ([]*page, error) {
	election, err := run.Model.Compile()
	if err != nil {
		return nil, err
	}
	if err := checkCount("the vertex count of a run's frames", election.Graph.Len(), MaxRunVertexCount); err != nil {
		return nil, err
	}
	frames, err := run.buildFrames(election, r.listVertexNames(run.Input))
	if err != nil {
		return nil, err
	}
	labelUnit := minTransferUnit
	for _, f := range frames {
		for _, s := range f.styles {
			labelUnit = max(labelUnit, r.computeLabelUnit(s.lines))
		}
	}
	d := newDrawing(election)
	r.fitDrawing(&d, labelUnit)
	isGrid := r.Format == PNG || r.Format == PGF
	frameWidth := r.getWidth()
	if isGrid {
		frameWidth = r.fitFrameGrid(&d, labelUnit, len(frames))
	}
	if d.fontSize == 0 {
		r.warnf("the weights are omitted, because they do not fit at %g pt; %s", minFontSize, r.describeSizeRemedy())
	}
	pages := make([]*page, len(frames))
	for i, f := range frames {
		pages[i] = r.drawFrame(d, f, frameWidth)
	}
	pages = equalizePages(pages)
	description := DescribeModel(run.Input, run.Model)
	if run.Input.Seed == nil { // a random shape has the same seed, and names it
		description += fmt.Sprint("; seed: ", run.Seed)
	}
	footer := stackPages(1, run.newLegend(r, d, election), r.newDescription(description, r.getWidth()))
	if isGrid {
		gridWidth := r.getWidth()
		if r.canGrow() {
			gridWidth = max(gridWidth, growingGridColumnCount*(pages[0].size.X+frameGap))
		}
		pages = []*page{flowPages(gridWidth, vg.Point{X: frameGap, Y: frameGap}, pages)}
	}
	for i, p := range pages {
		pages[i] = stackPages(blockGap, p, footer)
	}
	return pages, nil
}

const (
	minTransferUnit        vg.Length = 20 // leaves room for an arrow
	frameGap               vg.Length = 10
	growingGridColumnCount           = 4
)

// fitFrameGrid scales d for as many columns as keep the labels, and returns the width of a column.
func (r *renderer) fitFrameGrid(d *drawing, labelUnit vg.Length, frameCount int) vg.Length {
	const minFrameWidth = 68 // of the text under a frame
	neededWidth := max(minFrameWidth, vg.Length(d.size.X+layoutMargin)*labelUnit)
	if r.canGrow() {
		d.setUnit(min(d.unit, 1.5*labelUnit), labelUnit)
		return max(neededWidth, vg.Length(d.size.X+layoutMargin)*d.unit)
	}
	columnCount := vg.Length(max(1, min(frameCount, int((r.getWidth()+frameGap)/(neededWidth+frameGap)))))
	width := (r.getWidth()+frameGap)/columnCount - frameGap
	d.setUnit(min(d.unit, 1.2*labelUnit, computeMaxUnit(d.size, width, maxPageSize)), labelUnit)
	return width
}

func (run Run) buildFrames(election *graph.Election, names []string) ([]frame, error) {
	state := newReplay(election)
	frames := []frame{{title: "t = 0", event: "initial state", removed: graph.None, receiver: graph.None}}
	frames[0].styles = run.listStyles(state, names)
	for i, removal := range run.Removals {
		previous := slices.Clone(state.weights)
		receiver, err := state.removeVertex(removal.Vertex)
		if err != nil {
			return nil, fmt.Errorf("step %d of the run: %w", i+1, err)
		}
		f := frame{
			title:   fmt.Sprintf("step %d, t = %.3f", i+1, removal.Time),
			event:   names[removal.Vertex] + " is removed",
			styles:  run.listStyles(state, names),
			removed: removal.Vertex, receiver: receiver,
		}
		if receiver != graph.None {
			f.event = fmt.Sprintf("%s passes weight %d to %s", names[f.removed], previous[f.removed], names[receiver])
		}
		frames = append(frames, f)
	}
	last := &frames[len(frames)-1]
	if survivors := state.weights.ListSurvivors(); len(survivors) == 1 {
		last.event += "; " + names[survivors[0]] + " is elected"
		last.styles[survivors[0]] = vertexStyle{fill: blue, lines: last.styles[survivors[0]].lines}
	} else if !slices.ContainsFunc(survivors, state.isActive) {
		last.event += "; deadlock, with no leader"
	}
	return frames, nil
}

func (run Run) listStyles(state *replay, names []string) []vertexStyle {
	styles := make([]vertexStyle, len(state.weights))
	for v, weight := range state.weights {
		styles[v] = vertexStyle{fill: color.White, isRemoved: weight == 0, isActive: state.isActive(v)}
		styles[v].lines = []string{strconv.Itoa(int(weight))}
		if !run.Input.HasPoints() { // a name may be a number too
			styles[v].lines = []string{names[v], formatWeight(weight)}
		}
		if styles[v].isActive {
			styles[v].fill = paleOrange
		}
	}
	return styles
}

func (r *renderer) drawFrame(d drawing, f frame, width vg.Length) *page {
	p := r.drawGraph(d, func(v int) vertexStyle { return f.styles[v] })
	if f.receiver != graph.None {
		tail, target := d.getCenter(f.removed), d.getCenter(f.receiver)
		p.addArrow(tail, moveTowards(target, tail, ringRadius*d.unit), min(9, d.unit/4), min(2, d.unit/15), vermilion)
	}
	if f.removed != graph.None {
		p.addCircle(d.getCenter(f.removed), removedRadius*d.unit, style{fill: vermilion})
	}
	width = max(width, p.size.X)
	return stackPages(1, p, r.newParagraph(f.title, width, true), r.newParagraph(f.event, width, false))
}

func (run Run) newLegend(r *renderer, d drawing, election *graph.Election) *page {
	removal := r.newArrowEntry("transfer", vermilion)
	if election.Global != nil {
		removal = r.newPointEntry("just removed", func(p *page, center vg.Point) {
			p.addCircle(center, originRadius, style{fill: vermilion})
		})
	}
	weightKey := "numbers: weights"
	if !run.Input.HasPoints() {
		weightKey = "w: weight"
	}
	return r.newLegend(append(r.listTreeEntry(d),
		r.newVertexEntry("active", vertexStyle{fill: paleOrange, isActive: true}),
		removal,
		r.newVertexEntry("elected", vertexStyle{fill: blue}),
		r.newLines([]string{weightKey}, label{}),
	))
}

func (r *renderer) newArrowEntry(name string, c color.Color) *page {
	const symbolWidth, headLength, lineWidth = 13, 5, 1
	return r.newLegendEntry(name, r.getWidth(), symbolWidth, func(p *page, left, right vg.Point) {
		p.addArrow(left, right, headLength, lineWidth, c)
	})
}
