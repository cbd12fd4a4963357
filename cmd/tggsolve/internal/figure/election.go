package figure

import (
	"errors"
	"fmt"
	"image/color"
	"math/big"
	"slices"
	"strings"

	"tggsolve/cmd/internal/layout"

	"gonum.org/v1/plot/vg"

	"tggsolve/cmd/internal/heatmap"
	"tggsolve/internal/enum"
	"tggsolve/internal/numeral"
	"tggsolve/proofs/simulate"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// An Election is a graph with each vertex's probability of election.
type Election struct {
	Titles
	Input    graphio.Input
	Outcomes []Outcome     // drawn side by side; with none, the graph is bare
	Labels   []VertexLabel // nil selects the probability, and the names and initial weights if there are any
}

// An Outcome is the result of an [Election] under one rule set and rate law.
type Outcome struct {
	Name    string      // above its drawing, if there are several
	Tree    *graph.Tree // the rule set's spanning tree, or nil
	Initial State       // of which only the active vertices are shown

	Probabilities []*big.Rat          // by vertex; nil if there are Estimates
	Digits        int                 // of each probability; 0 means that they are exact, and allows fractions
	IsUniform     bool                // exactly
	Estimates     []simulate.Estimate // by vertex
	SampleName    string              // such as "1,000 runs from seed 1"
}

// A VertexLabel is one line of the text in a vertex.
type VertexLabel uint8

// The labels.
const (
	ProbabilityLabel VertexLabel = iota
	NameLabel                    // the name, or the coordinates
	WeightLabel                  // the initial weight
	NoLabel                      // only valid alone; the vertices are then small, which emphasises the edges
)

func (l VertexLabel) String() string { return enum.Format(l, "probability", "name", "weight", "none") }

// CheckVertexCount rejects an [Election] whose drawings have too many vertices in all for the format.
func CheckVertexCount(vertexCount int, format Format) error {
	const maxVertexCount, maxPGFVertexCount = 100_000, 2000
	if format == PGF {
		return checkCount("the vertex count of a PGF figure", vertexCount, maxPGFVertexCount)
	}
	return checkCount("the vertex count of a figure", vertexCount, maxVertexCount)
}

// listPanels returns the outcomes, or an empty one for a bare graph.
func (e Election) listPanels() ([]Outcome, error) {
	if e.Input.Graph == nil {
		return nil, errors.New("the figure has no graph")
	}
	for _, o := range e.Outcomes {
		if n := e.Input.Graph.Len(); len(o.Probabilities)+len(o.Estimates) != n || len(o.Initial) != n {
			return nil, fmt.Errorf("an outcome has %d probabilities, %d estimates and %d states for %d vertices",
				len(o.Probabilities), len(o.Estimates), len(o.Initial), n)
		}
	}
	if e.Outcomes == nil {
		return []Outcome{{Initial: make(State, e.Input.Graph.Len())}}, nil
	}
	return e.Outcomes, nil
}

func (e Election) chooseLabels() []VertexLabel {
	if slices.Contains(e.Labels, NoLabel) {
		return nil
	}
	if e.Labels != nil {
		return slices.Clone(e.Labels)
	}
	var labels []VertexLabel
	if !e.Input.HasPoints() || e.Outcomes == nil {
		labels = append(labels, NameLabel)
	}
	if e.Outcomes != nil {
		labels = append(labels, ProbabilityLabel)
	}
	if slices.ContainsFunc(e.Input.Weights, func(weight uint32) bool { return weight != 1 }) {
		labels = append(labels, WeightLabel)
	}
	return labels
}

// formatLabels returns the lines of text of each vertex.
func (e Election) formatLabels(o Outcome, labels []VertexLabel, names []string) [][]string {
	lines := make([][]string, e.Input.Graph.Len())
	appendLine := func(texts []string) {
		for v, s := range texts {
			lines[v] = append(lines[v], s)
		}
	}
	for _, label := range labels {
		switch {
		case label == NameLabel:
			appendLine(names)
		case label == WeightLabel && e.Input.Weights == nil:
			appendLine(slices.Repeat([]string{"w=1"}, len(lines)))
		case label == WeightLabel:
			for v, weight := range e.Input.Weights {
				lines[v] = append(lines[v], fmt.Sprint("w=", weight))
			}
		case o.Estimates != nil:
			values, margins := formatEstimates(o.Estimates)
			appendLine(values)
			appendLine(margins)
		case o.Probabilities != nil:
			appendLine(formatProbabilities(o.Probabilities, o.Digits))
		}
	}
	return lines
}

func (o Outcome) describeEstimates() string {
	return "Estimates with 95% confidence intervals: " + o.SampleName + "."
}

func (o Outcome) listProbabilities() (values []float64) {
	for _, estimate := range o.Estimates {
		values = append(values, estimate.Value)
	}
	for v, probability := range o.Probabilities {
		if v > 0 && numeral.AreEqual(probability, o.Probabilities[v-1]) {
			values = append(values, values[v-1])
			continue
		}
		value, _ := probability.Float64()
		values = append(values, value)
	}
	return values
}

func isZero(x *big.Rat) bool { return x.Sign() == 0 }

const panelGap vg.Length = 8

func (e Election) layOut(r *renderer) ([]*page, error) {
	outcomes, err := e.listPanels()
	if err != nil {
		return nil, err
	}
	if err := CheckVertexCount(len(outcomes)*e.Input.Graph.Len(), r.Format); err != nil {
		return nil, err
	}
	d := drawing{Layout: layout.Compute(e.Input.Graph), hasSmallVertices: slices.Contains(e.Labels, NoLabel)}
	fit := e.fitLabels(r, d, outcomes)
	d = fit.drawing
	scale, maxLabel := e.computeScale()
	var panels, entries, notes []*page
	for i, o := range outcomes {
		d.setTree(o.Tree)
		if entries == nil {
			entries = r.listTreeEntry(d)
		}
		panel := r.drawGraph(d, o.listStyles(scale, fit.lines[i]))
		if len(outcomes) > 1 {
			panel = stackPages(1, panel, r.newParagraph(o.Name, max(panel.size.X, minFrameWidth)))
		}
		panels = append(panels, panel)
		if o.Estimates != nil && notes == nil { // never omitted: the estimates would pass for exact values
			notes = append(notes, r.newParagraph(o.describeEstimates(), r.width()))
		}
	}
	var rows []*page
	for row := range slices.Chunk(panels, fit.columnCount) {
		rows = append(rows, joinPages(panelGap, row...))
	}
	entries = append(entries, e.listOutcomeEntries(r, maxLabel)...)
	if slices.Contains(fit.labels, WeightLabel) {
		entries = append(entries, r.newLines([]string{"w: initial weight"}, label{}))
	}
	footer := slices.Concat([]*page{fit.nameKey, r.newLegend(entries)}, notes, []*page{r.newDescription(e.Description)})
	return []*page{stackPages(sectionGap, stackPages(panelGap, rows...), stackPages(1, footer...))}, nil
}

func (o Outcome) listStyles(scale heatmap.Scale, lines [][]string) []vertexStyle {
	probabilities := o.listProbabilities()
	styles := make([]vertexStyle, len(lines))
	for v := range styles {
		styles[v] = vertexStyle{fill: color.White, lines: lines[v], isActive: o.Initial[v].IsActive}
		switch {
		case o.Probabilities != nil && isZero(o.Probabilities[v]):
			styles[v].isNeverElected = true
		case probabilities != nil:
			styles[v].fill = scale.Color(probabilities[v])
		}
	}
	return styles
}

func (e Election) listOutcomeEntries(r *renderer, maxLabel string) (entries []*page) {
	if e.Outcomes == nil {
		return nil
	}
	entries = append(entries, r.newVertexEntry("active", vertexStyle{fill: color.White, isActive: true}))
	if slices.ContainsFunc(e.Outcomes, func(o Outcome) bool { return slices.ContainsFunc(o.Probabilities, isZero) }) {
		neverElected := vertexStyle{fill: color.White, isNeverElected: true}
		entries = append(entries, r.newVertexEntry("never elected", neverElected))
	}
	uniformLabel := big.NewRat(1, int64(e.Input.Graph.Len())).RatString()
	if slices.ContainsFunc(e.Outcomes, func(o Outcome) bool { return !o.IsUniform }) {
		return append(entries, r.newColorBar(uniformLabel, maxLabel))
	}
	// A scale would suggest that the colours differ.
	return append(entries, r.newParagraph("each vertex has probability "+uniformLabel, r.width()))
}

// A labelFit is the scale of the drawings of an [Election], with the text that fits them.
type labelFit struct {
	drawing     drawing
	labels      []VertexLabel
	lines       [][][]string // by outcome and vertex
	nameKey     *page
	columnCount int // of drawings
}

// fitLabels scales d. Names that do not fit are replaced by numbers, which a key lists. Labels
// that would still be smaller than the minimum font size are omitted, the probability last.
func (e Election) fitLabels(r *renderer, d drawing, outcomes []Outcome) labelFit {
	labels := e.chooseLabels()
	var names, omitted []string
	var nameKey *page
	switch {
	case !slices.Contains(labels, NameLabel):
	case canNumberVertices(e.Input):
		var shortenedCount int
		names, shortenedCount = formatVertexNames(e.Input)
		if shortenedCount > 0 || e.scaleForLabels(r, d, outcomes, labels, names).drawing.fontSize == 0 {
			names, nameKey = r.abbreviateNames(e.Input, formatOrdinal)
		}
	default:
		names = r.listVertexNames(e.Input)
	}
	fit := e.scaleForLabels(r, d, outcomes, labels, names)
	for fit.drawing.fontSize == 0 && len(labels) > 0 {
		last := slices.Max(labels)
		omitted = append(omitted, last.String())
		labels = slices.DeleteFunc(labels, func(l VertexLabel) bool { return l == last })
		fit = e.scaleForLabels(r, d, outcomes, labels, names)
	}
	if omitted != nil {
		r.warnOfOmission("the vertex labels (" + strings.Join(omitted, ", ") + ")")
	}
	if slices.Contains(labels, NameLabel) {
		fit.nameKey = nameKey
	}
	return fit
}

// scaleForLabels returns the fit for the given labels. Its font size is 0 if they have no room.
func (e Election) scaleForLabels(
	r *renderer, d drawing, outcomes []Outcome, labels []VertexLabel, names []string,
) labelFit {
	fit := labelFit{drawing: d, labels: labels}
	labelUnit := r.computeLabelUnit(nil)
	for _, o := range outcomes {
		lines := e.formatLabels(o, labels, names)
		for v := range lines {
			if v == 0 || !slices.Equal(lines[v], lines[v-1]) {
				labelUnit = max(labelUnit, r.computeLabelUnit(lines[v]))
			}
		}
		fit.lines = append(fit.lines, lines)
	}
	fit.columnCount = r.fitDrawings(&fit.drawing, labelUnit, len(outcomes))
	return fit
}

// computeScale returns the colour scale that all outcomes share, and the label of its maximum.
func (e Election) computeScale() (scale heatmap.Scale, maxLabel string) {
	vertexCount := e.Input.Graph.Len()
	scale = heatmap.NewScale(vertexCount, 0)
	maxLabel = fmt.Sprint("2/", vertexCount)
	for _, o := range e.Outcomes {
		probabilities := o.listProbabilities()
		v := slices.Index(probabilities, slices.Max(probabilities))
		if probabilities[v] > scale.Max {
			scale = heatmap.NewScale(vertexCount, probabilities[v])
			maxLabel = e.formatLabels(o, []VertexLabel{ProbabilityLabel}, nil)[v][0]
		}
	}
	return scale, maxLabel
}

// newColorBar returns the two halves of the scale, with its centre between them.
func (r *renderer) newColorBar(centerLabel, maxLabel string) *page {
	const stepCount, stepWidth, margin = 8, 3, 2
	newHalf := func(startPosition float64) *page {
		bar := newPage(stepCount*stepWidth, lineHeight)
		box := vg.Rectangle{Min: vg.Point{Y: margin}, Max: vg.Point{X: bar.size.X, Y: lineHeight - margin}}
		for step := range stepCount { // each covers the rest of the bar, so that no seam shows
			rest := vg.Rectangle{Min: vg.Point{X: vg.Length(step * stepWidth), Y: margin}, Max: box.Max}
			bar.addRectangle(rest, style{fill: heatmap.ColorAt(startPosition + float64(step)/(stepCount-1))})
		}
		bar.addRectangle(box, style{stroke: color.Black, lineWidth: 0.4})
		return bar
	}
	newText := func(s string) *page { return r.newLines([]string{s}, label{}) }
	return flowPages(r.width(), vg.Point{X: margin}, []*page{
		newText("probability"),
		joinPages(margin, newText("0"), newHalf(-1), newText(centerLabel)),
		joinPages(margin, newHalf(0), newText(maxLabel)),
	})
}
