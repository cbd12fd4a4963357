package polyominoid_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/subtrees"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
)

// newRandomGraph removes random vertices from a rectangle, and random edges too if seed is odd.
func newRandomGraph(seed uint64, side int) *polyominoid.Graph {
	random := rand.New(rand.NewPCG(seed, 0))
	g := Must(polyominoid.NewRectangle(side, side))
	for range random.IntN(2 * side * side) {
		v := random.IntN(g.Len())
		grid := g.Grid().InduceSubgraph(func(u int) bool { return u != v })
		if seed%2 == 1 && random.IntN(2) == 0 {
			grid = g.Grid().RemoveEdge(v, state.Direction(random.IntN(2)))
		}
		if subgraph, err := polyominoid.NewGraphFromGrid(grid); err == nil {
			g = subgraph
		}
	}
	return g
}

// The rule and the tree of a vertex depend only on the 3×3 block around it.
func TestRuleIsLeafRemovalInEveryNeighborhood(t *testing.T) {
	block := Must(polyominoid.NewRectangle(3, 3)).Grid()
	var edges []state.Edge
	for v, d := range block.IterateEdges() {
		edges = append(edges, block.Edge(v, d))
	}
	center := state.Point{X: 1, Y: 1}
	leafCount := 0
	for mask := range 1 << len(edges) {
		var subset []state.Edge
		for i, edge := range edges {
			if mask>>i&1 != 0 {
				subset = append(subset, edge)
			}
		}
		g, err := polyominoid.NewGraphFromEdges(subset)
		if err != nil || !slices.Contains(g.Points(), center) {
			continue
		}
		v := g.Grid().FindVertex(center)
		election := Must(compiled.NewElection(g, polyominoid.Rules(), graph.WeightRate, nil))
		receiver := election.FindReceiver(v, graph.NewFullSet(g.Len()))
		treeNeighbors := election.Tree.AppendNeighbors(nil, v)
		if len(treeNeighbors) != 1 {
			require.Equal(t, graph.None, receiver, subset)
			continue
		}
		leafCount++
		require.Equal(t, int(treeNeighbors[0]), receiver, subset)
		rest := Must(polyominoid.NewGraphFromGrid(g.Grid().InduceSubgraph(func(u int) bool { return u != v })))
		for u, d := range rest.Grid().IterateEdges() {
			original := g.Grid().FindVertex(rest.Point(u))
			require.Equal(t, g.TreeEdges(original).Has(d), rest.TreeEdges(u).Has(d), subset)
		}
	}
	assert.Positive(t, leafCount)
}

func TestRulesAreUniformByLiteralEnumeration(t *testing.T) {
	nonInducedCount := 0
	for seed := range uint64(60) {
		g := newRandomGraph(seed, 4)
		if !g.IsInduced() {
			nonInducedCount++
		}
		model := ctmc.Model{Graph: g}
		result := Must(solve.Exact(t.Context(), model, solve.Options{Engine: solve.States, Literal: true}))
		assert.True(t, result.Uniform())
		subtreeCount, _ := subtrees.Count(Must(model.Compile()).Tree)
		assert.Equal(t, subtreeCount.String(), result.States.String())
	}
	assert.Positive(t, nonInducedCount)
}

func TestNewRectangle(t *testing.T) {
	g := Must(polyominoid.NewRectangle(3, 4))
	assert.Equal(t, []int{12, 17, 6}, []int{g.Len(), g.CountEdges(), polyominoid.CountSquares(g)})
	assert.True(t, g.IsInduced())
	assert.Equal(t, g, Must(polyominoid.NewGraph(g.Points())))
}

func TestInvalidGraphsHaveWitnesses(t *testing.T) {
	getError := func(_ *polyominoid.Graph, err error) error { return err }
	ring := PairCoordinates(0, 0, 0, 1, 0, 2, 1, 0, 1, 2, 2, 0, 2, 1, 2, 2)
	domino := Must(polyominoid.NewRectangle(3, 2)).Grid()
	diagonal := state.Edge{A: state.Point{Y: 1}, B: state.Point{X: 1}}
	for expected, err := range map[string]error{
		"a hole at (1,1)":                      getError(polyominoid.NewGraph(ring)),
		"edge from (1,0) to (1,1) is missing":  getError(polyominoid.NewGraphFromGrid(domino.RemoveEdge(2, state.NE))),
		"no path joins (0,1) to (1,0)":         getError(polyominoid.NewGraph([]state.Point{diagonal.A, diagonal.B})),
		"not neighbours on the square lattice": getError(polyominoid.NewGraphFromEdges([]state.Edge{diagonal})),
		"no vertices":                          getError(polyominoid.NewGraph(nil)),
		"is nil":                               getError(polyominoid.NewGraphFromGrid(nil)),
		"expected at least 1":                  getError(polyominoid.NewRectangle(2, 0)),
	} {
		assert.ErrorContains(t, err, expected)
	}
}

func BenchmarkCompileMillionVertices(b *testing.B) {
	for b.Loop() {
		Must(polyominoid.Rules().Compile(Must(polyominoid.NewRectangle(1000, 1000))))
	}
}
