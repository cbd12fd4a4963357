package state_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
	"tggsolve/state"
)

// pairEdges returns the edges (x0,y0)-(x1,y1), (x2,y2)-(x3,y3), ...
func pairEdges(coordinates ...int) (edges []state.Edge) {
	for endpoints := range slices.Chunk(PairCoordinates(coordinates...), 2) {
		edges = append(edges, state.Edge{A: endpoints[0], B: endpoints[1]})
	}
	return edges
}

func TestShapeCounts(t *testing.T) {
	for name, test := range map[string]struct {
		graph    *state.Graph
		expected []int // vertices, edges and cells
	}{
		"triangle":        {graph: Must(state.Triangle(4)), expected: []int{10, 18, 9}},
		"rhombus":         {graph: Must(state.Rhombus(2, 3)), expected: []int{6, 9, 4}},
		"hexagon":         {graph: Must(state.Hexagon(3)), expected: []int{19, 42, 24}},
		"path":            {graph: Must(state.Path(4)), expected: []int{4, 3, 0}},
		"single vertex":   {graph: Must(state.Hexagon(1)), expected: []int{1, 0, 0}},
		"duplicate point": {graph: NewGridTGG(0, 0, 1, 0, 0, 0), expected: []int{2, 1, 0}},
		"non-induced": {
			graph: Must(state.NewGraphFromEdges(pairEdges(0, 0, 1, 0, 0, 1, 0, 0))), expected: []int{3, 2, 0},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := test.graph
			assert.Equal(t, test.expected, []int{g.Len(), g.CountEdges(), state.CountCells(g.GridGraph)})
			assert.Equal(t, name != "non-induced", g.IsInduced())
			assert.Equal(t, g, Must(g.ValidateTGG()))
		})
	}
}

func TestInvalidGraphsAreRejected(t *testing.T) {
	getError := func(_ *state.Graph, err error) error { return err }
	ring := PairCoordinates(1, 0, 0, 1, -1, 1, -1, 0, 0, -1, 1, -1)
	openRhombus := pairEdges(0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 0, 1, 0, 1, 0, 0)
	for expected, err := range map[string]error{
		"no vertices": getError(state.NewGraph(nil)),
		"components: no path joins (0,0) to (1,1)": getError(state.NewGraph(PairCoordinates(0, 0, 1, 1))),
		"a hole at (0,0)":                          getError(state.NewGraph(ring)),
		"edge from (1,0) to (0,1) is missing":      getError(state.NewGraphFromEdges(openRhombus)),
		"(0,0) and (1,1) are not neighbours":       getError(state.NewGraphFromEdges(pairEdges(0, 0, 1, 1))),
		"are not neighbours":                       getError(state.NewGraphFromEdges(pairEdges(0, 0, math.MinInt, 0))),
		"coordinate is outside [-1e15, 1e15]":      getError(state.NewGraph(PairCoordinates(1<<62, 0))),
		"shape size is 0":                          getError(state.Triangle(0)),
		"limit of 4,000,000":                       getError(state.Rhombus(1<<40, 1<<40)),
		"exceeds the limit":                        getError(state.Hexagon(2000)),
	} {
		assert.ErrorContains(t, err, expected)
	}
}

func TestZeroGraphIsEmpty(t *testing.T) {
	g := new(state.Graph)
	assert.Empty(t, g.Points())
	assert.Empty(t, maps.Collect(g.IterateEdges()))
	assert.Equal(t, []int{0, 0, 0}, []int{g.Len(), g.CountEdges(), state.CountCells(g.GridGraph)})
	assert.True(t, g.IsInduced())
	_, err := g.ValidateTGG()
	assert.ErrorContains(t, err, "no vertices")
	_, err = state.StandardTree.Build(g)
	assert.ErrorContains(t, err, "no vertices")
}

func TestHoleWitnessIsTheRemovedVertexOrEdge(t *testing.T) {
	g := Must(state.Hexagon(4))
	for v, point := range g.Points() {
		_, err := g.InduceSubgraph(func(u int) bool { return u != v }).ValidateTGG()
		if g.IncidentEdges(v) != state.AllDirections {
			assert.NoError(t, err)
			continue
		}
		assert.Equal(t, &state.ShapeError{Kind: state.MissingPoint, A: point, Count: 1}, err)
		var hole *state.ShapeError
		_, err = g.RemoveEdge(v, state.E).ValidateTGG()
		require.ErrorAs(t, err, &hole)
		assert.ElementsMatch(t, []state.Point{point, point.Step(state.E)}, []state.Point{hole.A, hole.B})
	}
}

func TestNeighborhoodRoundTripsThroughItsGraph(t *testing.T) {
	require.NoError(t, quick.Check(func(seed int64) bool {
		g := NewRandomGraph(seed, 40)
		for v := range g.Len() {
			local := g.Neighborhood(v).BuildGraph()
			if local.Neighborhood(local.FindVertex(state.Point{})) != g.Neighborhood(v) {
				return false
			}
		}
		return true
	}, NewQuickConfig(100)))
}

func TestRandomIsDeterminedBySeed(t *testing.T) {
	points := Must(state.Random(500, 7)).Points()
	assert.Len(t, points, 500)
	assert.Equal(t, points, Must(state.Random(500, 7)).Points())
	assert.NotEqual(t, points, Must(state.Random(500, 8)).Points())
}

func TestOffsetConversionRoundsDown(t *testing.T) {
	assert.Equal(t, state.Point{X: 1, Y: -1}, state.Offset.ToAxial(state.Point{X: 0, Y: -1}))
	assert.Equal(t, state.Point{X: 0, Y: 3}, state.Offset.FromAxial(state.Point{X: -1, Y: 3}))
}

func TestEnumsFormatValuesOutOfRange(t *testing.T) {
	assert.Equal(t, "state.Coords(9)", state.Coords(9).String())
	assert.Equal(t, "state.Direction(9)", state.Direction(9).String())
	assert.Equal(t, "state.TreeFamily(9)", state.TreeFamily(9).String())
}
