package tree_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/subtrees"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

func TestRulesAreUniformByLiteralEnumeration(t *testing.T) {
	graphs := []graph.Graph{Must(state.Path(5)), Must(tree.NewStar(1)), Must(tree.NewStar(9))}
	for seed := range 40 {
		graphs = append(graphs, Must(tree.NewRandom(1+seed%13, uint64(seed))))
	}
	for _, g := range graphs {
		model := ctmc.Model{Graph: g, Rules: tree.Rules()}
		result := Must(solve.Exact(t.Context(), model, solve.Options{Engine: solve.States, Literal: true}))
		assert.True(t, result.Uniform())
		subtreeCount, _ := subtrees.Count(Must(model.Compile()).Tree)
		assert.Equal(t, subtreeCount.String(), result.States.String())
	}
}

func TestRulesRejectOtherGraphsWithWitness(t *testing.T) {
	for expected, edges := range map[string][][2]int{
		"the graph is not a tree: it has the cycle 1, 3, 2": {{0, 1}, {1, 2}, {2, 3}, {3, 1}},
		"the graph is not connected: no path joins 0, 2":    {{0, 1}, {2, 3}},
	} {
		_, err := tree.Rules().Compile(Must(graph.NewAdjacency(4, edges)))
		var classErr *graph.ClassError
		require.ErrorAs(t, err, &classErr)
		assert.EqualError(t, err, expected)
	}
}

func TestShapesRejectInvalidSizes(t *testing.T) {
	_, err := tree.NewStar(0)
	assert.ErrorContains(t, err, "vertex count is 0")
	_, err = tree.NewRandom(graph.MaxVertices+1, 1)
	assert.ErrorAs(t, err, new(*graph.LimitError))
}

func TestNewRandomIsDeterminedBySeed(t *testing.T) {
	first := Must(tree.NewRandom(100, 1))
	assert.Equal(t, first, Must(tree.NewRandom(100, 1)))
	assert.NotEqual(t, first, Must(tree.NewRandom(100, 2)))
}

// Of the 16 labelled trees of four vertices, 4 are stars.
func TestNewRandomHasTheDistributionOfLabelledTrees(t *testing.T) {
	const sampleCount = 4000
	starCount := 0
	for seed := range uint64(sampleCount) {
		g := Must(tree.NewRandom(4, seed))
		for v := range g.Len() {
			starCount += len(g.Neighbors(v)) / 3
		}
	}
	assert.InDelta(t, 0.25, float64(starCount)/sampleCount, 0.03)
}

func ExampleRules() {
	star, _ := tree.NewStar(3)
	model := ctmc.Model{Graph: star, Rules: tree.Rules(), Weights: []uint32{2, 1, 1}}
	result, err := solve.Exact(context.Background(), model, solve.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Probabilities)
	// Output: [1/4 3/8 3/8]
}

func BenchmarkCompileMillionVertices(b *testing.B) {
	for b.Loop() {
		Must(tree.Rules().Compile(Must(tree.NewRandom(1_000_000, 1))))
	}
}
