package figure

import (
	"fmt"
	"image/color"
	"math/big"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"tggsolve/ctmc"
	"tggsolve/internal/enum"
	"tggsolve/internal/numeral"
	"tggsolve/proofs/simulate"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// An Election is a graph with its rule set's spanning tree, its active
// vertices, and each vertex's probability of election.
type Election struct {
	Model ctmc.Model
	Input graphio.Input

	Probabilities []*big.Rat          // by vertex; nil if there are Estimates
	AreRounded    bool                // whether only the digits that [ChooseDecimalDigits] asks for are correct
	Estimates     []simulate.Estimate // by vertex
	SampleName    string              // such as "1,000 runs from seed 1"

	Labels []VertexLabel // nil selects the probability, and the names and initial weights if there are any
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

// CheckVertexCount rejects a graph that is too large for an [Election] in the format.
func CheckVertexCount(vertexCount int, format Format) error {
	const maxVertexCount, maxPGFVertexCount = 100_000, 2000
	if format == PGF {
		return checkCount("the vertex count of a PGF figure", vertexCount, maxPGFVertexCount)
	}
	return checkCount("the vertex count of a figure", vertexCount, maxVertexCount)
}

func (e Election) getCaption() string {
	if e.Estimates != nil {
		return formatModelCaption("Estimated probability of election", e.Input, e.Model)
	}
	return formatModelCaption("Probability of election", e.Input, e.Model)
}

func (e Election) compile() (*graph.Election, error) {
	election, err := e.Model.Compile()
	if err == nil && len(e.Probabilities)+len(e.Estimates) != election.Graph.Len() {
		err = fmt.Errorf("the figure has %d probabilities and %d estimates for %d vertices",
			len(e.Probabilities), len(e.Estimates), election.Graph.Len())
	}
	return election, err
}

func (e Election) chooseLabels(election *graph.Election) []VertexLabel {
	if slices.Contains(e.Labels, NoLabel) {
		return nil
	}
	if e.Labels != nil {
		return e.Labels
	}
	labels := []VertexLabel{ProbabilityLabel}
	if !e.Input.HasPoints() {
		labels = slices.Insert(labels, 0, NameLabel)
	}
	if !election.HasUnitWeights() {
		labels = append(labels, WeightLabel)
	}
	return labels
}

// formatLabels returns the lines of text of each vertex.
func (e Election) formatLabels(election *graph.Election, labels []VertexLabel, listNames func() []string) [][]string {
	lines := make([][]string, election.Graph.Len())
	appendLine := func(texts []string) {
		for v, s := range texts {
			lines[v] = append(lines[v], s)
		}
	}
	for _, label := range labels {
		switch {
		case label == NameLabel:
			appendLine(listNames())
		case label == WeightLabel:
			for v := range lines {
				lines[v] = append(lines[v], formatWeight(election.InitialWeight(v)))
			}
		case e.Estimates != nil:
			values, margins := formatEstimates(e.Estimates)
			appendLine(values)
			appendLine(margins)
		default:
			appendLine(formatProbabilities(e.Probabilities, !e.AreRounded))
		}
	}
	return lines
}

func formatWeight(weight uint32) string { return fmt.Sprint("w=", weight) }

func (e Election) describeEstimates() string {
	return "Estimates with 95% confidence intervals: " + e.SampleName + "."
}

func (e Election) layOut(r *renderer) ([]*page, error) {
	election, err := e.compile()
	if err != nil {
		return nil, err
	}
	if err := CheckVertexCount(election.Graph.Len(), r.Format); err != nil {
		return nil, err
	}
	d := newDrawing(election)
	d.hasSmallVertices = slices.Contains(e.Labels, NoLabel)
	lines, labels, nameKey := e.fitLabels(r, &d, election)
	shades, maxLabel := e.computeShades()
	initial := newReplay(election)
	graphPage := r.drawGraph(d, func(v int) vertexStyle {
		return vertexStyle{fill: computeShadeColor(shades[v]), lines: lines[v], isActive: initial.isActive(v)}
	})

	entries := append(r.listTreeEntry(d), r.newVertexEntry("active", vertexStyle{fill: color.White, isActive: true}))
	if e.isUniform() { // a scale would suggest that the shades differ
		uniform := "each vertex has probability " + e.Probabilities[0].RatString()
		entries = append(entries, r.newParagraph(uniform, r.getWidth(), false))
	} else {
		entries = append(entries, r.newColorBar(maxLabel))
	}
	if slices.Contains(labels, WeightLabel) {
		entries = append(entries, r.newLines([]string{"w: initial weight"}, label{}))
	}
	var estimateNote *page // never omitted: without it the estimates would pass for exact values
	if e.Estimates != nil {
		estimateNote = r.newParagraph(e.describeEstimates(), r.getWidth(), false)
	}
	description := r.newDescription(DescribeModel(e.Input, e.Model), r.getWidth())
	footer := stackPages(1, nameKey, r.newLegend(entries), estimateNote, description)
	return []*page{stackPages(blockGap, graphPage, footer)}, nil
}

// isUniform reports whether the probabilities are exact and equal.
func (e Election) isUniform() bool {
	differsFromFirst := func(x *big.Rat) bool { return !numeral.AreEqual(x, e.Probabilities[0]) }
	return e.Estimates == nil && !e.AreRounded && !slices.ContainsFunc(e.Probabilities, differsFromFirst)
}

// fitLabels scales d. Names that do not fit are replaced by numbers, which nameKey lists. Labels
// that would still be smaller than the minimum font size are omitted, the probability last.
func (e Election) fitLabels(
	r *renderer, d *drawing, election *graph.Election,
) (lines [][]string, labels []VertexLabel, nameKey *page) {
	labels = slices.Clone(e.chooseLabels(election))
	tryNames := func(names []string) bool {
		lines = e.formatLabels(election, labels, func() []string { return names })
		labelUnit := r.computeLabelUnit(nil)
		for v := range lines {
			if v == 0 || !slices.Equal(lines[v], lines[v-1]) {
				labelUnit = max(labelUnit, r.computeLabelUnit(lines[v]))
			}
		}
		r.fitDrawing(d, labelUnit)
		return d.fontSize > 0
	}
	var names, omitted []string
	switch {
	case !slices.Contains(labels, NameLabel):
	case canNumberVertices(e.Input):
		var shortenedCount int
		if names, shortenedCount = formatVertexNames(e.Input); shortenedCount > 0 || !tryNames(names) {
			names, nameKey = r.numberVertices(e.Input)
		}
	default:
		names = r.listVertexNames(e.Input)
	}
	for !tryNames(names) && len(labels) > 0 {
		last := slices.Max(labels)
		omitted = append(omitted, last.String())
		labels = slices.DeleteFunc(labels, func(l VertexLabel) bool { return l == last })
		if last == NameLabel {
			nameKey = nil
		}
	}
	if omitted != nil {
		r.warnf("the vertex labels (%s) are omitted, because they do not fit at %g pt; %s",
			strings.Join(omitted, ", "), minFontSize, r.describeSizeRemedy())
	}
	return lines, labels, nameKey
}

func (r *renderer) describeSizeRemedy() string {
	if r.canGrow() {
		return "the page has the largest size that PDF allows"
	}
	return "use a larger --width, or a PDF without --width"
}

// computeShades returns each probability as a fraction of the scale's maximum, and the label of that
// maximum. It is at least 2/n, so that a uniform probability is always in the lighter half of the scale.
func (e Election) computeShades() (shades []float64, maxLabel string) {
	vertexCount := len(e.Probabilities) + len(e.Estimates)
	shades = make([]float64, vertexCount)
	maximum := big.NewRat(2, int64(max(2, vertexCount)))
	for v, estimate := range e.Estimates {
		shades[v] = estimate.Value
	}
	for v, probability := range e.Probabilities {
		shades[v], _ = probability.Float64()
	}
	maxValue, _ := maximum.Float64()
	v := slices.Index(shades, slices.Max(shades))
	if e.Estimates != nil {
		maxValue = max(maxValue, shades[v])
		scaleEnd := simulate.Estimate{Value: maxValue, Low: maxValue}
		values, _ := formatEstimates(append(slices.Clip(e.Estimates), scaleEnd))
		maxLabel = values[vertexCount]
	} else {
		if shades[v] > maxValue {
			maximum = e.Probabilities[v]
			maxValue = shades[v]
		}
		maxLabel = formatLikeProbabilities(maximum, e.Probabilities, !e.AreRounded)
	}
	for v := range shades {
		shades[v] /= maxValue
	}
	return shades, maxLabel
}

// computeShadeColor interpolates from white at 0 to dark blue at 1. The luminance is monotonic, for greyscale print.
func computeShadeColor(shade float64) color.Color {
	darkness := shade * (0.45 + 0.55*shade)
	interpolate := func(dark float64) uint8 { return uint8(255 - (255-dark)*darkness) }
	return color.RGBA{R: interpolate(0x00), G: interpolate(0x54), B: interpolate(0x96), A: 0xff}
}

func (r *renderer) newColorBar(maxLabel string) *page {
	const stepCount, stepWidth, margin = 12, 3, 2
	bar := newPage(stepCount*stepWidth, lineHeight)
	box := vg.Rectangle{Min: vg.Point{Y: margin}, Max: vg.Point{X: bar.size.X, Y: lineHeight - margin}}
	for step := range stepCount { // each covers the rest of the bar, so that no seam shows
		rest := vg.Rectangle{Min: vg.Point{X: vg.Length(step * stepWidth), Y: margin}, Max: box.Max}
		bar.addRectangle(rest, style{fill: computeShadeColor(float64(step) / (stepCount - 1))})
	}
	bar.addRectangle(box, style{stroke: color.Black, lineWidth: 0.4})
	start := r.newLines([]string{"probability 0"}, label{anchor: anchorEnd})
	end := r.newLines([]string{maxLabel}, label{})
	if entry := joinPages(margin, start, bar, end); entry.size.X <= r.getWidth() {
		return entry
	}
	return joinPages(margin, r.newLines([]string{"0"}, label{}), bar, end)
}
