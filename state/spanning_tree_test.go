package state_test

import (
	"math/big"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/subtrees"
	. "tggsolve/internal/testkit"
	"tggsolve/state"
)

// isTreeEdgeByDefinition restates the table of trees in docs/model.md edge by edge, for d in E, NE and SE.
func isTreeEdgeByDefinition(family state.TreeFamily, g *state.GridGraph, v int, d state.Direction) bool {
	hasUpCell, hasDownCell := g.HasCell(v, state.E), g.HasCell(v, state.SE)
	isOmitted := map[state.Direction]bool{state.NE: hasUpCell}
	switch family {
	case state.StandardFamily:
		isOmitted[state.NE] = hasUpCell && hasDownCell
		isOmitted[state.E] = hasUpCell || hasDownCell
	case state.Radius1Family:
		isOmitted[state.E] = hasDownCell
	case state.ThirdFamily:
		isOmitted[state.E] = hasDownCell && g.HasCell(g.Neighbor(v, state.SE), state.E)
		isOmitted[state.SE] = hasDownCell && !isOmitted[state.E]
	}
	return !isOmitted[d]
}

func transformGraph(g *state.Graph, symmetry state.Symmetry) *state.Graph {
	var edges []state.Edge
	for v, d := range g.IterateEdges() {
		edge := g.Edge(v, d)
		edges = append(edges, state.Edge{A: symmetry.TransformPoint(edge.A), B: symmetry.TransformPoint(edge.B)})
	}
	return Must(Must(state.NewGridGraph(edges, symmetry.TransformPoint(g.Point(0)))).ValidateTGG())
}

func TestEveryTreeMatchesItsDefinitionAndSpans(t *testing.T) {
	trees := state.ListSpanningTrees()
	require.Len(t, trees, 30)
	for i, tree := range trees {
		t.Run(tree.String(), func(t *testing.T) {
			symmetry := tree.Symmetry()
			for seed := range 20 {
				g := NewRandomGraph(int64(100*i+seed), 80)
				image := transformGraph(g, symmetry)
				spanningTree, err := tree.Build(image)
				require.NoError(t, err)
				for v, d := range g.IterateEdges() {
					imageVertex := image.FindVertex(symmetry.TransformPoint(g.Point(v)))
					imageNeighbor := image.Neighbor(imageVertex, symmetry.TransformDirection(d))
					expected := isTreeEdgeByDefinition(tree.Family(), g.GridGraph, v, d)
					require.Equal(t, expected, spanningTree.HasEdge(imageVertex, imageNeighbor))
				}
			}
		})
	}
}

func TestSubtreeCountsMatchReferenceSolver(t *testing.T) {
	require.NoError(t, quick.Check(func(seed int64) bool {
		g := NewRandomGraph(seed, 14)
		expected := SolveReference(ctmc.Model{Graph: g})
		tree := Must(state.StandardTree.Build(g))
		stateCount, transitionCount := subtrees.Count(tree)
		var sumBySize uint64
		for _, count := range subtrees.CountBySize(tree) {
			sumBySize += count
		}
		return assert.Equal(t, []int{expected.States, expected.States, expected.Transitions},
			[]int{int(stateCount.Int64()), int(sumBySize), int(transitionCount.Int64())})
	}, NewQuickConfig(100)))
}

// The recurrence counts the subtrees rooted at each vertex, and the edges that leave them towards a child.
func TestLargeSubtreeCountsMatchRecurrence(t *testing.T) {
	one := big.NewInt(1)
	for _, g := range []*state.Graph{Must(state.Random(3000, 1)), NewComb(300, 2), Must(state.Rhombus(40, 40))} {
		tree := Must(state.StandardTree.Build(g))
		rootedCounts, cutEdgeCounts := make([]*big.Int, g.Len()), make([]*big.Int, g.Len())
		expectedStates, expectedTransitions := new(big.Int), new(big.Int)
		for _, v := range slices.Backward(tree.Order) {
			rootedCount, cutEdgeCount := big.NewInt(1), new(big.Int)
			for _, child := range tree.Children(v) {
				factor := new(big.Int).Add(rootedCounts[child], one)
				childEdgeCount := new(big.Int).Add(cutEdgeCounts[child], one)
				cutEdgeCount.Mul(cutEdgeCount, factor)
				cutEdgeCount.Add(cutEdgeCount, childEdgeCount.Mul(childEdgeCount, rootedCount))
				rootedCount.Mul(rootedCount, factor)
			}
			rootedCounts[v] = rootedCount
			cutEdgeCounts[v] = cutEdgeCount
			expectedStates.Add(expectedStates, rootedCount)
			expectedTransitions.Add(expectedTransitions, cutEdgeCount)
			if v != 0 {
				expectedTransitions.Add(expectedTransitions, rootedCount)
			}
		}
		actualStates, actualTransitions := subtrees.Count(tree)
		assert.Greater(t, expectedStates.BitLen(), 128)
		assert.Equal(t, expectedStates.String(), actualStates.String())
		assert.Equal(t, expectedTransitions.String(), actualTransitions.String())
	}
}

func BenchmarkCompileMillionVertices(b *testing.B) {
	g := Must(state.Rhombus(1000, 1000))
	for _, name := range state.ListBuiltInRuleNames() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Must(state.FindBuiltInRules(name).Compile(g))
			}
		})
	}
}
