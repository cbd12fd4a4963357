package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/limits"
	. "tggsolve/internal/testkit"
	"tggsolve/state/graph"
)

func TestNewAdjacency(t *testing.T) {
	t.Run("repeated edges count once", func(t *testing.T) {
		g := Must(graph.NewAdjacency(4, [][2]int{{2, 0}, {0, 1}, {0, 2}, {1, 0}}))
		assert.Equal(t, 2, g.CountEdges())
		assert.Equal(t, []int32{1, 2}, g.Neighbors(0))
		assert.Equal(t, []int32{0}, g.Neighbors(2))
		assert.Empty(t, g.Neighbors(3))
	})
	for expected, edge := range map[string][2]int{"is a loop": {1, 1}, "outside [0, 2]": {0, 3}} {
		t.Run(expected, func(t *testing.T) {
			_, err := graph.NewAdjacency(3, [][2]int{edge})
			assert.ErrorContains(t, err, expected)
		})
	}
}

func TestNewTreeReportsWitness(t *testing.T) {
	for expected, edges := range map[string][][2]int{
		"the graph is not a tree: it has the cycle 1, 4, 3, 2": {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 1}},
		"the graph is not connected: no path joins 0, 3":       {{0, 1}, {1, 2}, {3, 4}},
	} {
		t.Run(expected, func(t *testing.T) {
			_, err := graph.NewTree(5, Must(graph.NewAdjacency(5, edges)).AppendNeighbors)
			assert.EqualError(t, err, expected)
		})
	}
}

func TestLimitErrorNamesAmounts(t *testing.T) {
	require.NoError(t, limits.Check(graph.Size, "x", graph.ExactAmount, 5, 5))
	for expected, err := range map[string]error{
		"x is 2,000, which exceeds the limit of 1,000": limits.Check(
			graph.Size, "x", graph.ExactAmount, 2000, 1000),
		"x is at least 2.0 KiB, which exceeds the limit of 1.0 KiB": limits.Check(
			graph.Memory, "x", graph.LowerBound, 2048, 1024),
		"x is estimated at 2.5e+12, which exceeds the limit of 1e+11": limits.Check(
			graph.Work, "x", graph.Estimate, 2.5e12, 1e11),
		"x exceeds the limit of 7": &graph.LimitError{Quantity: "x", Limit: 7},
	} {
		t.Run(expected, func(t *testing.T) { assert.EqualError(t, err, expected) })
	}
}
