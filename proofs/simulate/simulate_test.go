package simulate_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

func runSample(t *testing.T, m ctmc.Model, runCount int) *simulate.Sample {
	return Must(simulate.Run(t.Context(), m, runCount, 1, ctmc.Options{}))
}

func assertSampleMatchesChain(t *testing.T, m ctmc.Model, seed uint64) bool {
	sample := Must(simulate.Run(t.Context(), m, 10_000, seed, ctmc.Options{}))
	expected := Must(solve.Exact(t.Context(), m, solve.Options{}))
	expectedMean, _ := expected.Mean.Float64()
	return assert.False(t, Must(sample.TestChiSquare(expected.Probabilities, expected.NoLeader)).Rejects()) &&
		assert.InDelta(t, expectedMean, sample.MeanDuration, 5*sample.MeanError)
}

// newPawGraph returns a triangle with a pendant vertex.
func newPawGraph() graph.Graph {
	return Must(graph.NewAdjacency(4, [][2]int{{0, 1}, {1, 2}, {0, 2}, {2, 3}}))
}

func TestSampleMatchesChainOnRandomTGGModels(t *testing.T) {
	modelCount := 80
	if testing.Short() {
		modelCount = 8
	}
	require.NoError(t, quick.Check(func(seed int64) bool {
		return assertSampleMatchesChain(t, NewRandomModel(seed, 12), uint64(seed))
	}, NewQuickConfig(modelCount)))
}

func TestSampleMatchesChainOnEveryClass(t *testing.T) {
	firstRule := graph.LocalRules{Name: "first", FindReceiver: func(g graph.Graph, v int, survivors graph.Set) int {
		return int(append(graph.ListSurvivingNeighbors(g, v, survivors), graph.None)[0])
	}}
	for name, m := range map[string]ctmc.Model{
		"tree":          {Graph: Must(tree.NewRandom(9, 1)), Rules: tree.Rules()},
		"weighted star": {Graph: Must(tree.NewStar(4)), Rules: tree.Rules(), Weights: []uint32{1, 7, 2, 4}},
		"weighted TGG":  {Graph: NewCounterexampleGraph(), Rules: state.Printed(), Weights: []uint32{3, 1, 4, 1, 5}},
		"polyominoid":   {Graph: Must(polyominoid.NewRectangle(3, 3)), Rules: polyominoid.Rules()},
		"k-tree":        {Graph: Must(chordal.NewRandomKTree(2, 8, 1)), Rules: chordal.Rules()},
		"simplicial":    {Graph: newPawGraph(), Rules: chordal.Rules()},
		"chordal":       {Graph: Must(chordal.NewRandomKTree(3, 9, 1)), Rules: chordal.UniformRules()},
		"history":       {Graph: newPawGraph(), Rules: chordal.UniformRules(), History: []graph.Step{{Vertex: 3}}},
		"user's rule":   {Graph: newPawGraph(), Rules: firstRule},
	} {
		for _, m.Rate = range []graph.Rate{graph.WeightRate, graph.ConstantRate} {
			t.Run(fmt.Sprint(name, "/", m.Rate), func(t *testing.T) { assertSampleMatchesChain(t, m, 1) })
		}
	}
}

func TestSingleVertexIsElectedAtTimeZero(t *testing.T) {
	for _, rules := range []graph.RuleSet{tree.Rules(), chordal.Rules()} {
		m := ctmc.Model{Graph: Must(graph.NewAdjacency(1, nil)), Rules: rules}
		assert.Equal(t, &simulate.Sample{Runs: 3, Wins: []int64{3}}, runSample(t, m, 3))
	}
}

func TestSampleIsIndependentOfWorkerCount(t *testing.T) {
	run := func(seed uint64, workers int) *simulate.Sample {
		m := ctmc.Model{Graph: NewCounterexampleGraph()}
		return Must(simulate.Run(t.Context(), m, 20_000, seed, ctmc.Options{Workers: workers}))
	}
	assert.Equal(t, run(1, 1), run(1, 4))
	assert.NotEqual(t, run(1, 1), run(2, 1))
}

func TestRunRejectsInvalidArguments(t *testing.T) {
	newRule := func(receiver int) graph.RuleSet {
		return graph.LocalRules{FindReceiver: func(graph.Graph, int, graph.Set) int { return receiver }}
	}
	path := Must(state.Path(3))
	for name, test := range map[string]struct {
		model    ctmc.Model
		runCount int
		expected string
	}{
		"zero model":            {expected: "Graph is nil"},
		"negative run count":    {model: ctmc.Model{Graph: path}, runCount: -1, expected: "run count -1"},
		"largest run count":     {model: ctmc.Model{Graph: path}, runCount: math.MaxInt, expected: "33,333,333,333"},
		"receiver out of range": {model: ctmc.Model{Graph: path, Rules: newRule(99)}, expected: "receiver 99"},
		"own receiver": {
			model:    ctmc.Model{Graph: path, Rules: newRule(1)},
			expected: "receiver 1 is not a surviving neighbour (at vertex 1",
		},
		"quadratic run": {
			model:    ctmc.Model{Graph: Must(tree.NewStar(200_000)), Rules: chordal.Rules()},
			expected: "one simulated run",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := simulate.Run(t.Context(), test.model, test.runCount, 1, ctmc.Options{})
			assert.ErrorContains(t, err, test.expected)
		})
	}
}

func TestCancellationInterruptsOneRun(t *testing.T) {
	const vertexCount = 10_000
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	callCount := 0
	rules := graph.LocalRules{Radius: 1, FindReceiver: func(_ graph.Graph, v int, survivors graph.Set) int {
		callCount++
		if callCount > vertexCount {
			cancel()
		}
		if v+1 < vertexCount && (v == 0 || !survivors.Has(v-1)) {
			return v + 1
		}
		return graph.None
	}}
	_, err := simulate.TraceRun(ctx, ctmc.Model{Graph: Must(state.Path(vertexCount)), Rules: rules}, 1)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Less(t, callCount, vertexCount+1000)
}

func TestTraceIsTheFirstRun(t *testing.T) {
	for name, m := range map[string]ctmc.Model{
		"local":      {Graph: Must(state.Hexagon(3))},
		"records":    {Graph: Must(chordal.NewRandomKTree(2, 19, 1)), Rules: chordal.UniformRules()},
		"simplicial": {Graph: Must(chordal.NewRandomKTree(2, 19, 1)), Rules: chordal.Rules()},
	} {
		t.Run(name, func(t *testing.T) {
			events := Must(simulate.TraceRun(t.Context(), m, 1))
			sample := runSample(t, m, 1)
			labels := slices.Repeat([]string{"N"}, m.Graph.Len())
			for _, event := range events {
				if !event.IsRelabelling {
					labels[event.Vertex] += event.Label.String()
				}
			}
			for v, history := range labels {
				assert.Regexp(t, []string{`^N(AN)*AB$`, `^N(AN)*A?L$`}[sample.Wins[v]], history)
			}
			assert.InDelta(t, sample.MeanDuration, events[len(events)-1].Time, 0)
		})
	}
}

func ExampleRun() {
	star, _ := tree.NewStar(3)
	model := ctmc.Model{Graph: star, Rules: tree.Rules(), Rate: graph.ConstantRate}
	sample, _ := simulate.Run(context.Background(), model, 100_000, 1, ctmc.Options{})
	least, greatest := sample.EstimateRange()
	fmt.Printf("%.2f to %.2f; rejects uniformity: %v\n", least.Value, greatest.Value, sample.TestUniformity().Rejects())
	// Output: 0.25 to 0.50; rejects uniformity: true
}

func BenchmarkRun(b *testing.B) {
	const removalCount = 4_000_000
	for name, m := range map[string]ctmc.Model{
		"rhombus:10":             {Graph: Must(state.Rhombus(10, 10))},
		"rhombus:100":            {Graph: Must(state.Rhombus(100, 100))},
		"rhombus:1000":           {Graph: Must(state.Rhombus(1000, 1000))},
		"star:100000":            {Graph: Must(tree.NewStar(100_000)), Rules: tree.Rules()},
		"star:1000000":           {Graph: Must(tree.NewStar(1_000_000)), Rules: tree.Rules()},
		"chordal/ktree:3x100000": {Graph: Must(chordal.NewRandomKTree(3, 100_000, 1)), Rules: chordal.UniformRules()},
		"ktree:3x100":            {Graph: Must(chordal.NewRandomKTree(3, 100, 1)), Rules: chordal.Rules()},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Must(simulate.Run(b.Context(), m, removalCount/m.Graph.Len(), 1, ctmc.Options{}))
			}
			ReportTimePerItem(b, removalCount, "removal")
		})
	}
}
