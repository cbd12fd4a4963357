package solve_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/solve/poly"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
)

// A History starts the election from a later state. Here the first vertex of a
// path has been removed, and its neighbour has received its weight.
func ExampleExact_history() {
	g, err := state.Path(4)
	if err != nil {
		log.Fatal(err)
	}
	model := ctmc.Model{Graph: g, History: []graph.Step{{Vertex: 0, Index: 0}}}
	result, err := solve.Exact(context.Background(), model, solve.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Probabilities, result.Mean)
	// Output: [0/1 1/6 1/3 1/2] 7/12
}

func TestHistoryMatchesReference(t *testing.T) {
	grid, kTree := testkit.Must(state.Random(9, 3)), testkit.Must(chordal.NewRandomKTree(2, 8, 1))
	for name, model := range map[string]ctmc.Model{
		"completed":  {Graph: grid},
		"printed":    {Graph: grid, Rules: state.Printed()},
		"constant":   {Graph: grid, Rate: graph.ConstantRate},
		"weights":    {Graph: grid, Weights: []uint32{3, 1, 4, 1, 5, 9, 2, 6, 5}},
		"chordal":    {Graph: kTree, Rules: chordal.UniformRules()},
		"simplicial": {Graph: kTree, Rules: chordal.Rules()},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for steps := listNextSteps(t, model); len(steps) > 0; steps = listNextSteps(t, model) {
				model.History = append(slices.Clip(model.History), steps[random.IntN(len(steps))])
				expected := testkit.SolveReference(model)
				for _, engine := range listEngines(ctmc.Model{Graph: model.Graph, Rules: model.Rules}) {
					result, err := solve.Exact(t.Context(), model, solve.Options{Engine: engine})
					require.NoError(t, err)
					assert.Equal(t,
						fmt.Sprint(expected.Probabilities, expected.NoLeader, expected.Mean, expected.Variance),
						fmt.Sprint(result.Probabilities, result.NoLeader, result.Mean, result.Variance),
						"after %v", model.History)
				}
				assertTransientMatchesLiteralChain(t, model)
			}
			assert.Len(t, model.History, model.Graph.Len()-1)
		})
	}
}

func assertTransientMatchesLiteralChain(t *testing.T, model ctmc.Model) {
	t.Helper()
	options := solve.TransientOptions{Method: solve.Formulas, Times: []*big.Rat{big.NewRat(1, 2)}}
	actual := testkit.Must(solve.Transient(t.Context(), model, options))
	options.Literal = true
	expected := testkit.Must(solve.Transient(t.Context(), model, options))
	assert.Equal(t, expected.Points, actual.Points)
	assert.True(t, slices.EqualFunc(expected.Elected, actual.Elected, poly.Poly.Equal))
}

// The odds from the start are the odds after each move, weighted by its probability.
func TestHistoryOnLargeGraphs(t *testing.T) {
	for name, model := range map[string]ctmc.Model{
		"completed":  {Graph: testkit.Must(state.Rhombus(10, 10))},
		"chordal":    {Graph: testkit.Must(chordal.NewRandomKTree(2, 60, 1)), Rules: chordal.UniformRules()},
		"simplicial": {Graph: testkit.Must(chordal.NewRandomKTree(2, 60, 1)), Rules: chordal.Rules()},
	} {
		t.Run(name, func(t *testing.T) {
			options := solve.Options{Engine: solve.Tree, SkipMoments: true}
			expected := testkit.Must(solve.Exact(t.Context(), model, options)).Probabilities
			steps := listNextSteps(t, model)
			moveProbability := big.NewRat(1, int64(len(steps))) // every first move has the same rate
			actual := make([]big.Rat, len(expected))
			for _, step := range steps {
				model.History = []graph.Step{step}
				for v, p := range testkit.Must(solve.Exact(t.Context(), model, options)).Probabilities {
					actual[v].Add(&actual[v], p.Mul(p, moveProbability))
				}
			}
			for v := range expected {
				assert.Equal(t, expected[v].String(), actual[v].String())
			}
		})
	}
}

func TestHistoryRejectsImpossibleStep(t *testing.T) {
	for name, history := range map[string][]graph.Step{
		"inactive vertex": {{Vertex: 1}},
		"removed vertex":  {{Vertex: 0}, {Vertex: 0}},
		"missing vertex":  {{Vertex: 4}},
		"missing move":    {{Vertex: 0, Index: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			model := ctmc.Model{Graph: testkit.Must(state.Path(4)), History: history}
			_, err := solve.Exact(t.Context(), model, solve.Options{})
			assert.ErrorContains(t, err, "of the history")
		})
	}
}

func listNextSteps(t *testing.T, model ctmc.Model) (steps []graph.Step) {
	evaluator := testkit.Must(model.Compile()).NewEvaluator()
	require.NoError(t, evaluator.Reset())
	for _, v := range evaluator.CopyState().ListSurvivors() {
		for index := range testkit.Must(evaluator.ListMoves(v)) {
			steps = append(steps, graph.Step{Vertex: v, Index: index})
		}
	}
	return steps
}
