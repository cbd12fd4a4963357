package figure

import (
	"bytes"
	"compress/zlib"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/plot/vg"

	"tggsolve/cmd/tggsolve/internal/latex"
	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

// newElection has an outcome for each rule set, in which vertex 0 is active.
func newElection(t *testing.T, g graph.Graph, ruleSets ...graph.RuleSet) Election {
	t.Helper()
	e := Election{Caption: "A caption.", Input: graphio.Input{Name: "g", Graph: g}}
	for _, rules := range ruleSets {
		m := ctmc.Model{Graph: g, Rules: rules}
		result, err := solve.Exact(t.Context(), m, solve.Options{})
		require.NoError(t, err)
		o := Outcome{
			Name: rules.GetName(), Tree: Must(m.Compile()).Tree, Initial: make(State, g.Len()),
			Probabilities: result.Probabilities, IsUniform: result.Uniform(),
		}
		o.Initial[0].IsActive = true
		e.Outcomes = append(e.Outcomes, o)
		e.Description = "rules: " + rules.GetName()
	}
	return e
}

func newCounterexample(t *testing.T, rules ...graph.RuleSet) Election {
	t.Helper()
	return newElection(t, NewCounterexampleGraph(), rules...)
}

// parseState reads one character for each vertex of a path: its weight, or - if it is removed. The ends are active.
func parseState(weights string) State {
	s := make(State, len(weights))
	for v, weight := range weights {
		s[v] = VertexState{IsAlive: weight != '-', Label: string(weight)}
	}
	survivors := s.listSurvivors()
	s[survivors[0]].IsActive = true
	s[survivors[len(survivors)-1]].IsActive = true
	return s
}

func newPathRun() Run {
	return Run{
		Input: graphio.Input{Graph: Must(state.Path(3))}, LabelName: "weight", Initial: parseState("111"),
		Steps: []Step{
			{Time: 0.5, Vertex: 0, Receiver: 1, Rule: "R1", State: parseState("-21")},
			{Time: 2, Vertex: 1, Receiver: 2, State: parseState("--3")},
		},
	}
}

func newPathChain(isHorizontal bool) Chain {
	third := big.NewRat(1, 3)
	return Chain{Input: newPathRun().Input, LabelName: "weight", IsHorizontal: isHorizontal, Nodes: []Node{
		{State: parseState("111"), Outgoing: []Arc{{Target: 1, Rate: "1"}, {Target: 2, Rate: "1"}}},
		{State: parseState("-21"), Outgoing: []Arc{{Target: 3, Rate: "2"}, {Target: 4, Rate: "1"}}},
		{State: parseState("12-"), Outgoing: []Arc{{Target: 4, Rate: "1"}, {Target: 5, Rate: "2"}}},
		{State: parseState("--3"), VisitProbability: third},
		{State: parseState("-3-"), VisitProbability: third},
		{State: parseState("3--"), VisitProbability: third},
	}}
}

func solveCurve(t *testing.T, rules graph.RuleSet, endTime *big.Rat) TransientSolution {
	t.Helper()
	g := NewCounterexampleGraph()
	options := solve.TransientOptions{Times: Must(solve.DivideTimeRange(endTime, 20))}
	result := Must(solve.Transient(t.Context(), ctmc.Model{Graph: g, Rules: rules}, options))
	return TransientSolution{Name: rules.GetName(), Input: graphio.Input{Graph: g}, Points: result.Points}
}

func newCurves(t *testing.T, description string, ruleSets ...graph.RuleSet) Curves {
	t.Helper()
	curves := Curves{Quantities: []Quantity{Finished, Elected, MeanSurvivors}, Description: description}
	for _, rules := range ruleSets {
		curves.Solutions = append(curves.Solutions, solveCurve(t, rules, big.NewRat(8, 1)))
	}
	return curves
}

// listFigures returns one figure of each kind, with name wherever the user's text can appear.
func listFigures(t *testing.T, name string) map[string]Figure {
	t.Helper()
	rules := state.Printed().WithName(name)
	counterexample := newCounterexample(t, rules)
	star := newElection(t, Must(tree.NewStar(3)), tree.Rules())
	star.Input.Names = []string{name, "b", "c"}
	failingCase := FailingCase{
		Title: name, Neighborhood: rules.Lemma().Missed[0], Rule: &rules.Rules()[0],
		IsTreeEdge: state.StandardTree.HasEdge,
	}
	return map[string]Figure{
		"grid":             counterexample,
		"large grid":       newElection(t, Must(state.Triangle(20)), state.Completed()),
		"side by side":     newCounterexample(t, rules, state.Completed(), state.Radius1()),
		"bare":             newCounterexample(t),
		"tree":             star,
		"polyominoid":      newElection(t, Must(polyominoid.NewRectangle(3, 2)), polyominoid.Rules()),
		"chordal":          newElection(t, Must(chordal.NewRandomKTree(2, 7, 1)), chordal.Rules()),
		"chain":            newPathChain(false),
		"horizontal chain": newPathChain(true),
		"run":              newPathRun(),
		"curves":           newCurves(t, name, rules),
		"comparison":       newCurves(t, name, rules, state.Completed()),
		"sizes": ValuePlot{AxisTitles: []string{"mean"}, Families: []Family{{Name: name, Models: []ModelValues{
			{X: 3, Values: []float64{0}}, {X: 10, Values: []float64{2}},
		}}}},
		"rules": RuleDiagrams{Rules: rules.Rules()[:2], IsMarked: []bool{true, false}, MarkMeaning: name},
		"cases": FailingCases{Description: name, Cases: []FailingCase{failingCase, failingCase}},
	}
}

func render(t *testing.T, figure Figure, options Options) []byte {
	t.Helper()
	var output bytes.Buffer
	require.NoError(t, Write(&output, figure, options))
	return output.Bytes()
}

// listSVGText returns the text of each frame.
func listSVGText(t *testing.T, figure Figure, options Options) (frames [][]string) {
	t.Helper()
	var document struct {
		Groups []struct {
			Text []string `xml:"text"`
		} `xml:"g"`
	}
	require.NoError(t, xml.Unmarshal(render(t, figure, options), &document))
	for _, group := range document.Groups {
		frames = append(frames, group.Text)
	}
	return frames
}

// A boundsChecker fails its test for an item outside the page, and for small text.
type boundsChecker struct {
	t        *testing.T
	renderer *renderer
	size     vg.Point
}

func (c boundsChecker) checkPoint(p vg.Point, item any) {
	const tolerance = 0.01
	isInside := min(p.X, p.Y) > -tolerance && p.X < c.size.X+tolerance && p.Y < c.size.Y+tolerance
	require.True(c.t, isInside, "%v of %v is outside the page %v", p, item, c.size)
}

func (c boundsChecker) paintShape(s shape) {
	for _, p := range s.points {
		c.checkPoint(p.Add(vg.Point{X: s.radius, Y: s.radius}), s)
		c.checkPoint(p.Sub(vg.Point{X: s.radius, Y: s.radius}), s)
	}
}

func (c boundsChecker) paintLabel(l label) {
	require.GreaterOrEqual(c.t, l.fontSize, minFontSize)
	extent := vg.Point{X: c.renderer.measureText(l.text, l.fontSize)}
	if l.isVertical {
		extent = vg.Point{Y: extent.X}
	}
	start := l.position.Sub(extent.Scale(vg.Length(l.anchor)))
	c.checkPoint(start, l)
	c.checkPoint(start.Add(extent), l)
}

func TestPGFFitsItsWidth(t *testing.T) {
	for name, figure := range listFigures(t, strings.Repeat("Long_name", 12)) {
		for _, width := range []Width{0, minWidth, 345} {
			t.Run(fmt.Sprint(name, "/", float64(width)), func(t *testing.T) {
				r := &renderer{Format: PGF, Width: width}
				p := r.finishPage(Must(figure.layOut(r))[0])
				if width == 0 {
					assert.Less(t, p.size.X, latex.ColumnWidth*lengthsByUnit["pt"])
				} else {
					assert.InDelta(t, float64(width), float64(p.size.X), 1e-6)
				}
				p.paint(boundsChecker{t: t, renderer: r, size: p.size}, vg.Point{})
			})
		}
	}
}

func TestOutputIsReproducible(t *testing.T) {
	first, second := listFigures(t, "é"), listFigures(t, "é")
	delete(first, "large grid")
	for name := range first {
		for _, format := range []Format{SVG, PDF, PGF} {
			t.Run(fmt.Sprint(name, "/", format), func(t *testing.T) {
				options := Options{Format: format}
				assert.True(t, bytes.Equal(render(t, first[name], options), render(t, second[name], options)))
			})
		}
	}
}

func TestBackground(t *testing.T) {
	figure := newCounterexample(t, state.Printed())
	getCornerAlpha := func(isOpaque bool) uint32 {
		image := Must(png.Decode(bytes.NewReader(render(t, figure, Options{Format: PNG, IsOpaque: isOpaque}))))
		_, _, _, alpha := image.At(2, 2).RGBA()
		return alpha
	}
	assert.Zero(t, getCornerAlpha(false))
	assert.EqualValues(t, 0xffff, getCornerAlpha(true))
}

func TestNamesAreEscaped(t *testing.T) {
	figure := newCounterexample(t, state.Printed().WithName("<b>&a_b%\\end\x1b"))
	assert.Contains(t, listSVGText(t, figure, Options{})[0], `rules: <b>&a_b%\end\x1b`)
	pgfSource := string(render(t, figure, Options{Format: PGF}))
	assert.Contains(t, strings.ReplaceAll(pgfSource, `\nolinebreak[3]`, ""), `\&a\_`)
	assert.NotContains(t, string(render(t, figure, Options{OmitDescription: true})), "rules:")
}

func TestPDFTextIsUnicode(t *testing.T) {
	var warnings []string
	options := Options{Format: PDF, Warn: func(message string) { warnings = append(warnings, message) }}
	document := render(t, newCounterexample(t, state.Printed().WithName("e\u0301λ图")), options)
	stream := regexp.MustCompile(`(?s)stream\n(.*?)\nendstream`).FindSubmatch(document)[1]
	content := Must(io.ReadAll(Must(zlib.NewReader(bytes.NewReader(stream)))))
	expected := Must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String("éλ[U+56FE]"))
	assert.Contains(t, string(content), expected)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "PDF output cannot typeset U+56FE")
}

func TestPGFFloatAndDocument(t *testing.T) {
	figure := newCounterexample(t, state.Printed())
	assert.NotContains(t, string(render(t, figure, Options{Format: PGF})), `\begin{figure}`)
	assert.Regexp(t,
		`(?s)^% v1\n\\documentclass.*\\begin\{figure\}.*`+
			`\\caption\{A caption.*\\label\{a\}.*document\}\n$`,
		string(render(t, figure, Options{Format: PGF, Label: "a", Standalone: true, Provenance: "v1"})))
}

func TestInvalidArgumentsAreErrors(t *testing.T) {
	valid := newCounterexample(t, state.Printed())
	assert.ErrorContains(t, Write(io.Discard, valid, Options{Format: PDF, Caption: "a"}), "the format is PDF")
	assert.ErrorContains(t, Write(io.Discard, valid, Options{Format: 9}), "Format(9)")
	assert.ErrorContains(t, Write(io.Discard, valid, Options{Width: 1}), "is outside")
	invalidFigures := []Figure{
		Election{}, Election{Input: valid.Input, Outcomes: []Outcome{{}}},
		Chain{}, Run{}, Curves{}, ValuePlot{}, FailingCases{},
	}
	for _, figure := range invalidFigures {
		assert.Error(t, Write(io.Discard, figure, Options{}), "%T", figure)
	}
	assert.ErrorAs(t, CheckVertexCount(2001, PGF), new(*graph.LimitError))
}

func TestWidthFlag(t *testing.T) {
	for argument, expected := range map[string]float64{"2in": 144, "50.8 MM": 144, "144.54pt": 144, "5.08cm": 144} {
		var width Width
		require.NoError(t, width.Set(argument))
		assert.InDelta(t, expected, float64(width), 1e-9, argument)
	}
	for _, argument := range []string{"", "200", "8em", "-8cm", "1cm", "nanpt", "1e9in"} {
		assert.Error(t, new(Width).Set(argument), argument)
	}
}
