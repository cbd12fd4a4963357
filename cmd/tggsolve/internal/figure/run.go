package figure

import (
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"tggsolve/cmd/internal/layout"

	"gonum.org/v1/plot/vg"

	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// CheckRunVertexCount rejects a graph that is too large for a [Run], whose size is quadratic in the vertex count.
func CheckRunVertexCount(vertexCount int) error {
	const maxVertexCount = 300
	return checkCount("the vertex count of a run's frames", vertexCount, maxVertexCount)
}

// A Run is one election as frames: the initial state, and the state after each removal. They are
// the pages of a PDF, an animation in SVG, and a grid in PNG and PGF.
type Run struct {
	Titles
	Input     graphio.Input
	Tree      *graph.Tree // the rule set's spanning tree, or nil
	LabelName string      // what [VertexState.Label] is, such as "weight"
	Initial   State
	Steps     []Step // in order of time
}

// A Step is one removal of a [Run].
type Step struct {
	Time     float64
	Vertex   int
	Receiver int    // or graph.None
	Rule     string // may be empty
	State    State  // after the removal
}

// A frame is the state after one step.
type frame struct {
	title    string // the program's text
	event    string // may hold the user's names
	styles   []vertexStyle
	removed  int // or graph.None
	receiver int // or graph.None
}

func (run Run) layOut(r *renderer) ([]*page, error) {
	if run.Initial == nil {
		return nil, errors.New("the run has no initial state")
	}
	if err := CheckRunVertexCount(len(run.Initial)); err != nil {
		return nil, err
	}
	var names []string
	var nameKey *page
	if canAbbreviateNames(run.Input) {
		names, nameKey = r.abbreviateNames(run.Input, formatLetter)
	} else {
		names = r.listVertexNames(run.Input)
	}
	sheet := runSheet{Run: run, names: names, nameKey: nameKey}
	pages := sheet.draw(r)
	fitsPage := func() bool { return sheet.hasLabels && pages[0].size.Y+2*r.margin() <= maxPGFHeight }
	if r.hasDefaultPage() && !fitsPage() && run.showsNames() {
		sheet.isCompact = true
		pages = sheet.draw(r)
	}
	if r.hasDefaultPage() && !fitsPage() {
		r.isWide = true
		if pages = sheet.draw(r); !fitsPage() {
			r.isWide = false
			pages = sheet.draw(r)
		}
	}
	if !sheet.hasLabels {
		r.warnOfOmission("the names and " + run.LabelName + "s")
	}
	return pages, nil
}

// A runSheet is a [Run] with the choices that its size depends on.
type runSheet struct {
	Run
	names   []string
	nameKey *page // nil unless the names are abbreviations

	// isCompact moves the names out of the states, to a frame of their own. Each
	// vertex then holds one line of text instead of two, and is half as wide.
	isCompact bool
	hasLabels bool // set by draw
}

func (s *runSheet) draw(r *renderer) []*page {
	frames := s.buildFrames()
	labelUnit, textWidth := minTransferUnit, minFrameWidth
	if s.isCompact {
		labelUnit, textWidth = minCompactTransferUnit, minCompactFrameWidth
	}
	for _, f := range frames {
		for _, style := range f.styles {
			labelUnit = max(labelUnit, r.computeLabelUnit(style.lines))
		}
	}
	d := drawing{Layout: layout.Compute(s.Input.Graph)}
	d.setTree(s.Tree)
	r.fitDrawings(&d, labelUnit, 1)
	isGrid := r.Format == PNG || r.Format == PGF
	frameWidth := r.width()
	if isGrid {
		frameWidth = r.fitFrameGrid(&d, labelUnit, textWidth, len(frames))
	}
	if s.isCompact {
		d.setUnit(min(d.unit, labelUnit), labelUnit)
	}
	s.hasLabels = d.fontSize > 0
	pages := make([]*page, len(frames))
	for i, f := range frames {
		pages[i] = r.drawFrame(d, f, frameWidth)
	}
	footer := stackPages(1, s.nameKey, s.newLegend(r, d), r.newDescription(s.Description))
	pages = equalizePages(pages)
	if isGrid {
		gridWidth := r.width()
		if r.canGrow() {
			gridWidth = max(gridWidth, growingGridColumnCount*(pages[0].size.X+frameGap))
		}
		pages = []*page{flowPages(gridWidth, vg.Point{X: frameGap, Y: frameGap}, pages)}
	}
	for i, p := range pages {
		pages[i] = stackPages(sectionGap, p, footer)
	}
	return pages
}

const (
	minTransferUnit        vg.Length = 20 // leaves room for an arrow
	minCompactTransferUnit vg.Length = 14
	minFrameWidth          vg.Length = 68 // of the text under a frame
	minCompactFrameWidth   vg.Length = 58 // three fit a column
	frameGap               vg.Length = 10
	growingGridColumnCount           = 4
)

// fitFrameGrid scales d for as many columns as keep the labels, and returns the width of a column.
func (r *renderer) fitFrameGrid(d *drawing, labelUnit, textWidth vg.Length, frameCount int) vg.Length {
	neededWidth := max(textWidth, vg.Length(d.Size.X+layoutMargin)*labelUnit)
	if r.canGrow() {
		d.setUnit(min(d.unit, 1.5*labelUnit), labelUnit)
		return max(neededWidth, vg.Length(d.Size.X+layoutMargin)*d.unit)
	}
	columnCount := vg.Length(max(1, min(frameCount, int((r.width()+frameGap)/(neededWidth+frameGap)))))
	width := (r.width()+frameGap)/columnCount - frameGap
	d.setUnit(min(d.unit, 1.2*labelUnit, computeMaxUnit(d.Size, vg.Point{X: width, Y: maxPageSize})), labelUnit)
	return width
}

func (s *runSheet) buildFrames() (frames []frame) {
	state, names := s.Initial, s.names
	if s.isCompact {
		styles := make([]vertexStyle, len(names))
		for v, name := range names {
			styles[v] = vertexStyle{fill: color.White, lines: []string{name}}
		}
		frames = append(frames, frame{title: "vertex names", styles: styles, removed: graph.None, receiver: graph.None})
	}
	frames = append(frames, frame{
		title: "$t = 0$", event: "initial state", styles: s.listStyles(state),
		removed: graph.None, receiver: graph.None,
	})
	for _, step := range s.Steps {
		state = step.State
		event := names[step.Vertex] + " is removed"
		if step.Receiver != graph.None {
			event = names[step.Vertex] + " dies into " + names[step.Receiver]
		}
		if step.Rule != "" {
			event += " by " + step.Rule
		}
		frames = append(frames, frame{
			title: fmt.Sprintf("$t = %.3g$", step.Time), event: event, styles: s.listStyles(state),
			removed: step.Vertex, receiver: step.Receiver,
		})
	}
	last := &frames[len(frames)-1]
	if survivors := state.listSurvivors(); len(survivors) == 1 {
		last.event += "; " + names[survivors[0]] + " is elected"
	} else {
		last.event += "; deadlock, with no leader"
	}
	return frames
}

// showsNames is false for a large lattice graph, whose coordinates would not fit its vertices.
func (run Run) showsNames() bool { return !run.Input.HasPoints() || canAbbreviateNames(run.Input) }

func (s *runSheet) listStyles(state State) []vertexStyle {
	styles := state.listStyles(true)
	if !s.showsNames() || s.isCompact {
		return styles
	}
	prefix := "" // keeps two numbers in one vertex apart
	if slices.ContainsFunc(s.names, isInteger) {
		prefix = s.LabelName[:1] + "="
	}
	for v := range styles {
		if state[v].IsAlive && isInteger(state[v].Label) {
			styles[v].lines[0] = prefix + state[v].Label
		}
		styles[v].lines = slices.Insert(styles[v].lines, 0, s.names[v])
	}
	return styles
}

func isInteger(s string) bool {
	_, err := strconv.Atoi(s)
	return err == nil
}

func (r *renderer) drawFrame(d drawing, f frame, width vg.Length) *page {
	p := r.drawGraph(d, f.styles)
	if f.receiver != graph.None {
		tail, target := d.center(f.removed), d.center(f.receiver)
		p.addArrow(tail, moveTowards(target, tail, ringRadius*d.unit), min(9, d.unit/4), min(2, d.unit/15), vermilion)
	}
	if f.removed != graph.None {
		p.addCircle(d.center(f.removed), removedRadius*d.unit, style{fill: vermilion})
	}
	width = max(width, p.size.X)
	return stackPages(1, p, r.newProseLine(f.title), r.newParagraph(f.event, width))
}

func (s *runSheet) newLegend(r *renderer, d drawing) *page {
	removal := r.newArrowEntry("transfer", vermilion)
	if !slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Receiver != graph.None }) {
		removal = r.newPointEntry("just removed", func(p *page, center vg.Point) {
			p.addCircle(center, originRadius, style{fill: vermilion})
		})
	}
	entries := append(r.listTreeEntry(d),
		r.newVertexEntry("active", activeStyle), removal, r.newVertexEntry("leader", leaderStyle))
	switch {
	case d.fontSize == 0:
	case s.showsNames() && !s.isCompact:
		entries = append(entries, r.newParagraph("under each name: its "+s.LabelName, r.width()))
	default:
		entries = append(entries, r.newParagraph("in each vertex: its "+s.LabelName, r.width()))
	}
	return r.newLegend(entries)
}

func (r *renderer) newArrowEntry(name string, c color.Color) *page {
	const symbolWidth, headLength, lineWidth = 13, 5, 1
	return r.newLegendEntry(name, r.width(), symbolWidth, func(p *page, left, right vg.Point) {
		p.addArrow(left, right, headLength, lineWidth, c)
	})
}
