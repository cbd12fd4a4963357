package figure

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/vg"

	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

func TestVertexLabels(t *testing.T) {
	e := newCounterexample(t, state.Printed())
	assert.Equal(t, []string{"0", "1/10", "2/5", "1/5", "3/10"}, listSVGText(t, e, Options{})[0][:5])
	e.Input.Weights = []uint32{7, 1, 1, 1, 1}
	assert.Equal(t, []string{"0", "w=7"}, listSVGText(t, e, Options{})[0][:2])
	e.Labels = []VertexLabel{NameLabel}
	assert.Equal(t, []string{"(0,0)", "(1,−1)"}, listSVGText(t, e, Options{})[0][:2])
}

func TestLabelsThatDoNotFitAreOmitted(t *testing.T) {
	e := newElection(t, Must(state.Triangle(20)), state.Completed())
	var warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	assert.Contains(t, string(render(t, e, Options{Format: SVG, Warn: warn})), ">1/210<")
	assert.Empty(t, warnings)
	source := string(render(t, e, Options{Format: PGF, Warn: warn}))
	assert.Equal(t, 1, strings.Count(source, "1/210"), "only the legend")
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "(probability) are omitted")
}

func TestProbabilitiesShareOneFormat(t *testing.T) {
	for input, expected := range map[string]string{
		"0 3/14 1/2":         "0 3/14 1/2",
		"1/100000 1/100000":  "1/100000 1/100000",
		"1/2 8731/31104 0":   "0.500 0.281 0",
		"1/2 1/3000 1/90000": "5.00e−1 3.33e−4 1.11e−5",
	} {
		t.Run(input, func(t *testing.T) {
			var values []*big.Rat
			for field := range strings.FieldsSeq(input) {
				values = append(values, ParseRat(field))
			}
			assert.Equal(t, strings.Fields(expected), formatProbabilities(values, 0))
		})
	}
	assert.Equal(t, []string{"0.500"}, formatProbabilities([]*big.Rat{big.NewRat(1, 2)}, 3))
}

func TestEstimatesAreAlwaysMarked(t *testing.T) {
	e := newCounterexample(t, state.Printed())
	e.Outcomes[0].Probabilities = nil
	e.Outcomes[0].Estimates = slices.Repeat([]simulate.Estimate{{Value: 0.2004, Low: 0.1851, High: 0.2161}}, 5)
	e.Outcomes[0].SampleName = "9 runs"
	text := listSVGText(t, e, Options{OmitDescription: true})[0]
	assert.Equal(t, []string{"0.200", "±0.017"}, text[:2])
	assert.Contains(t, strings.Join(text, " "), "Estimates with 95% confidence intervals: 9 runs.")
}

func TestTextShowsTheTreeOfTheRuleSet(t *testing.T) {
	g := Must(state.Triangle(2))
	for rules, expected := range map[*state.RuleSet][]string{
		state.Completed(): {"    (1/3)", "    /   \\", "[1/3] . (1/3)"},
		state.Radius1():   {"    (1/3)", "    .   \\", "[1/3]---(1/3)"},
	} {
		t.Run(rules.GetName(), func(t *testing.T) {
			lines, _, err := newElection(t, g, rules).FormatText(0)
			require.NoError(t, err)
			assert.Equal(t, expected, lines)
		})
	}
}

func TestOutlineListsEveryEdgeOnce(t *testing.T) {
	g := Must(graph.NewAdjacency(4, [][2]int{{0, 1}, {1, 2}, {0, 2}, {2, 3}}))
	lines := FormatInput(graphio.Input{Graph: g, Names: []string{"a", "b", "c", "d"}}, nil, 3)
	assert.Equal(t, []string{"c", "+- a", "+- b ~ a", "`- d @"}, lines)
}

func TestRunFrames(t *testing.T) {
	frames := listSVGText(t, newPathRun(), Options{})
	require.Len(t, frames, 3)
	assert.Equal(t, []string{"b", "2", "c", "1", "t = 0.5", "a dies into b by R1", "a:", "(0,0)"}, frames[1][:8])
	assert.Contains(t, frames[2], "b dies into c; c is elected")
	assert.Contains(t, string(render(t, newPathRun(), Options{Format: PDF})), "/Count 3")
}

func TestChainDirection(t *testing.T) {
	computeSize := func(c Chain) vg.Point { return Must(c.layOut(new(renderer)))[0].size }
	assert.Less(t, computeSize(newPathChain(true)).Y, computeSize(newPathChain(false)).Y)
	assert.Subset(t, listSVGText(t, newPathChain(true), Options{})[0], []string{"3", "1/3", "active"})
}

func TestRatesAvoidCrossings(t *testing.T) {
	arrows := []arrow{
		{tip: vg.Point{X: 60, Y: 60}, rate: "1"},
		{tail: vg.Point{X: 42}, tip: vg.Point{X: -18, Y: 60}, rate: "2"}, // crosses at the first position that is tried
	}
	p := new(page)
	new(renderer).addRates(p, arrows)
	assert.Greater(t, arrows[1].computeDistanceTo(p.items[1].(label).position), vg.Length(4))
}

func TestNeverElectedVerticesAreMarked(t *testing.T) {
	assert.Contains(t, listSVGText(t, newCounterexample(t, state.Printed()), Options{})[0], "never elected")
	assert.NotContains(t, listSVGText(t, newCounterexample(t, state.Completed()), Options{})[0], "never elected")
}

func TestRuleDiagramsNameEveryRule(t *testing.T) {
	var expected []string
	for _, rule := range state.Completed().Rules() {
		expected = append(expected, rule.Name)
	}
	assert.Equal(t, expected, listSVGText(t, RuleDiagrams{Rules: state.Completed().Rules()}, Options{})[0][:17])
}

func TestCurves(t *testing.T) {
	t.Run("one model names its vertices", func(t *testing.T) {
		text := listSVGText(t, newCurves(t, "", state.Printed()), Options{})[0]
		assert.Subset(t, text, []string{"(1,0)", "(0,0)", "P(T ≤ t)", "0.0", "1.0", "time t"})
	})
	t.Run("several share one legend", func(t *testing.T) {
		curves := newCurves(t, "", state.Printed(), state.Completed())
		assert.Equal(t, 1, strings.Count(string(render(t, curves, Options{})), ">printed<"))
		extremes := curves.listSeries(Elected)
		require.Len(t, extremes, 3)
		for i, expected := range []float64{0.4, 0, 0.2} {
			assert.InDelta(t, expected, extremes[i].points[20].Y, 1e-3)
		}
	})
	t.Run("a tiny range moves its exponent to the title", func(t *testing.T) {
		solutions := []TransientSolution{solveCurve(t, state.Completed(), big.NewRat(1, 1e9))}
		curves := Curves{Solutions: solutions, Quantities: []Quantity{Finished}}
		assert.Contains(t, listSVGText(t, curves, Options{})[0], "P(T ≤ t) / 10^(-36)")
	})
}
