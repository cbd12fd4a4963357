package figure

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/vg"

	"tggsolve/cmd/internal/layout"
	. "tggsolve/internal/testkit"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

func buildShape(name string, seed uint64) graphio.Input {
	return Must(Must(graphio.ParseShapes(name))[0].BuildInput(seed))
}

// A shapeRecorder collects the shapes of a page, which every format paints as they are.
type shapeRecorder struct{ shapes []shape }

func (r *shapeRecorder) paintShape(s shape) { r.shapes = append(r.shapes, s) }
func (*shapeRecorder) paintLabel(label)     {}

// measureEdgeClearance returns the least gap between a line and a circle that is not centred on one of its ends.
func measureEdgeClearance(p *page) vg.Length {
	var recorder shapeRecorder
	p.paint(&recorder, vg.Point{})
	clearance := vg.Length(math.Inf(1))
	for _, line := range recorder.shapes {
		for _, circle := range recorder.shapes {
			center := circle.points[0]
			if line.radius > 0 || circle.radius == 0 || center == line.points[0] ||
				center == line.points[len(line.points)-1] {
				continue
			}
			for i := 1; i < len(line.points); i++ {
				distance := arrow{tail: line.points[i-1], tip: line.points[i]}.computeDistanceTo(center)
				clearance = min(clearance, distance-circle.radius-(line.lineWidth+circle.lineWidth)/2)
			}
		}
	}
	return clearance
}

func TestEdgesClearTheVertices(t *testing.T) {
	drawActiveVertices := func(l layout.Layout, format Format) *page {
		r := &renderer{Format: format}
		d := drawing{Layout: l}
		r.fitDrawings(&d, r.computeLabelUnit([]string{"10", "1/12"}), 1)
		return r.drawGraph(d, slices.Repeat([]vertexStyle{activeStyle}, len(l.Positions)))
	}
	for _, name := range []string{"ktree:2x12", "ktree:3x20", "complete:7", "star:20", "hexagon:3", "tree:600"} {
		l := layout.Compute(buildShape(name, 1).Graph)
		for _, format := range []Format{SVG, PDF, PNG, PGF} {
			t.Run(fmt.Sprint(name, "/", format), func(t *testing.T) {
				assert.Positive(t, measureEdgeClearance(drawActiveVertices(l, format)))
			})
		}
	}
	t.Run("an edge under a vertex is detected", func(t *testing.T) {
		p := new(page)
		p.addLine(style{}, vg.Point{}, vg.Point{X: 20})
		p.addCircle(vg.Point{X: 10, Y: 2}, 3, style{})
		assert.Negative(t, measureEdgeClearance(p))
	})
}

// newFanChain has laneCount states below the initial one, in each of which a vertex has the given label.
func newFanChain(laneCount int, label string) Chain {
	c := Chain{Input: buildShape("complete:4", 1), LabelName: "label", Nodes: []Node{{State: parseState("1111")}}}
	for range laneCount {
		c.Nodes[0].Outgoing = append(c.Nodes[0].Outgoing, Arc{Target: len(c.Nodes), Rate: "7"})
		state := parseState("-111")
		state[1].Label = label
		c.Nodes = append(c.Nodes, Node{State: state, VisitProbability: big.NewRat(1, int64(laneCount))})
	}
	return c
}

func TestChainsKeepTheirLabelsInPGF(t *testing.T) {
	for name, test := range map[string]struct {
		chain         Chain
		label, figure string
	}{
		"in a column": {newFanChain(5, "9"), " 9}", `\begin{figure}`},
		"on a page":   {newFanChain(9, "9"), " 9}", `\begin{figure*}`},
		"turned":      {newFanChain(14, "9"), " 9}", `\begin{figure*}`},
		"with a key":  {newFanChain(5, "(10,20)"), " (10,20)}", `\begin{figure}`},
	} {
		t.Run(name, func(t *testing.T) {
			options := Options{Format: PGF, Label: "a", Warn: func(message string) { t.Error(message) }}
			source := string(render(t, test.chain, options))
			assert.Contains(t, source, test.label)
			assert.Contains(t, source, test.figure)
		})
	}
	t.Run("a bare picture that is wider than a column is reported", func(t *testing.T) {
		var warnings []string
		render(t, newFanChain(9, "9"), Options{Format: PGF, Warn: func(s string) { warnings = append(warnings, s) }})
		require.Len(t, warnings, 1)
		assert.Contains(t, warnings[0], "put it in figure*")
	})
}

func TestChainStatesHaveSeparateFrames(t *testing.T) {
	c := newFanChain(6, "9")
	var recorder shapeRecorder
	Must(c.layOut(&renderer{Format: PGF}))[0].paint(&recorder, vg.Point{})
	frames := slices.DeleteFunc(recorder.shapes, func(s shape) bool { return !s.isClosed || s.stroke == nil })
	require.Len(t, frames, len(c.Nodes))
	for i := 2; i < len(frames); i++ {
		assert.Greater(t, frames[i].points[0].X, frames[i-1].points[1].X+1)
	}
}

// newRun removes the vertices in order, which need not be an election.
func newRun(in graphio.Input) Run {
	weights := strings.Repeat("8", in.Graph.Len())
	run := Run{Input: in, LabelName: "weight", Initial: parseState(weights), Description: "rules: leaf; rate: weight"}
	for v := range in.Graph.Len() - 1 {
		state := parseState(strings.Repeat("-", v+1) + weights[v+1:])
		run.Steps = append(run.Steps, Step{Time: 0.125, Vertex: v, Receiver: graph.None, Rule: "R2.5", State: state})
	}
	return run
}

func TestRunsOfEightVerticesFitAPage(t *testing.T) {
	for seed, name := range []string{
		"tree:8", "tree:8", "star:8", "ktree:2x8", "complete:8", "random:8", "random:8", "path:8", "rectangle:1x8",
	} {
		t.Run(name, func(t *testing.T) {
			r := &renderer{Format: PGF, Warn: func(message string) { t.Error(message) }}
			p := r.finishPage(Must(newRun(buildShape(name, uint64(seed))).layOut(r))[0])
			assert.LessOrEqual(t, p.size.Y, maxPGFHeight)
			assert.LessOrEqual(t, p.size.X, wideWidth)
			p.paint(boundsChecker{t: t, renderer: r, size: p.size}, vg.Point{})
		})
	}
}

func TestFormatLength(t *testing.T) {
	for length, expected := range map[vg.Length]string{
		0: "0", -0.004: "0", -0.05: "-0.05", 1.5: "1.5", 12.999: "13", 14_000.25: "14000.25",
	} {
		assert.Equal(t, expected, formatLength(length))
	}
}
