package layout

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r2"

	. "tggsolve/internal/testkit"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/tree"
)

func TestLayoutSeparatesVertices(t *testing.T) {
	for name, g := range map[string]graph.Graph{
		"one vertex":    Must(tree.NewStar(1)),
		"one edge":      Must(tree.NewStar(2)),
		"star":          Must(tree.NewStar(40)),
		"tree":          Must(tree.NewRandom(60, 1)),
		"radial star":   Must(tree.NewStar(maxStressVertexCount + 1)),
		"radial tree":   Must(tree.NewRandom(maxStressVertexCount+1, 1)),
		"clique":        Must(chordal.NewRandomKTree(11, 12, 1)),
		"3-tree":        Must(chordal.NewRandomKTree(3, 30, 1)),
		"radial 2-tree": Must(chordal.NewRandomKTree(2, maxStressVertexCount+1, 1)),
	} {
		t.Run(name, func(t *testing.T) {
			l := Compute(g)
			assert.Equal(t, l, Compute(g))
			for v, position := range l.Positions {
				for _, other := range l.Positions[:v] {
					require.Greater(t, r2.Norm(r2.Sub(position, other)), 0.999)
				}
			}
		})
	}
}

// measureClearance returns the least distance from a polyline to a vertex that is not an end of its edge.
func measureClearance(l Layout, edge [2]int, route []r2.Vec) float64 {
	clearance := math.Inf(1)
	for v, position := range l.Positions {
		for i := 1; i < len(route) && v != edge[0] && v != edge[1]; i++ {
			_, offset := projectOnSegment(position, route[i-1], route[i])
			clearance = min(clearance, r2.Norm(offset))
		}
	}
	return clearance
}

func buildShapes(argument string, seed uint64) (graphs []graph.Graph) {
	for _, shape := range Must(graphio.ParseShapes(argument)) {
		graphs = append(graphs, Must(shape.BuildInput(seed)).Graph)
	}
	return graphs
}

// The browser page draws straight edges between the positions.
func TestStraightEdgesClearTheVerticesOfSmallGraphs(t *testing.T) {
	largest := fmt.Sprint(MaxClearedVertexCount)
	for seed, argument := range []string{
		"ktree:1..4x5..14", "ktree:2x12", "ktree:2..3x" + largest, "complete:1..12", "complete:" + largest,
		"star:3..12", "star:" + largest, "tree:" + largest, "cycle:3..8", "triangle:4", "rectangle:3x3",
	} {
		t.Run(argument, func(t *testing.T) {
			for _, g := range buildShapes(argument, uint64(seed)) {
				l := Compute(g)
				for edge, route := range l.IterateRoutes() {
					require.Len(t, route, 2)
					require.Greater(t, measureClearance(l, edge, route), 0.999*Clearance)
				}
			}
		})
	}
}

func TestRoutesBendAroundVertices(t *testing.T) {
	collinear := Layout{Positions: []r2.Vec{{X: 0}, {X: 1}, {X: 2}, {X: 3}}, Edges: [][2]int{{0, 3}}}
	assert.Zero(t, measureClearance(collinear, collinear.Edges[0], []r2.Vec{{X: 0}, {X: 3}}))
	for name, l := range map[string]Layout{
		"collinear":     collinear,
		"radial 2-tree": Compute(buildShapes("ktree:2x500", 1)[0]),
		"radial tree":   Compute(buildShapes("tree:1000", 1)[0]),
	} {
		t.Run(name, func(t *testing.T) {
			bentCount := 0
			for edge, route := range l.IterateRoutes() {
				require.Equal(t, l.Positions[edge[0]], route[0])
				require.Equal(t, l.Positions[edge[1]], route[len(route)-1])
				require.Greater(t, measureClearance(l, edge, route), RouteClearance)
				bentCount += min(1, len(route)-2)
			}
			assert.Positive(t, bentCount)
		})
	}
}

func BenchmarkCompute(b *testing.B) {
	for _, vertexCount := range []int{maxStressVertexCount, 100_000} {
		g := Must(chordal.NewRandomKTree(2, vertexCount, 1))
		b.Run(fmt.Sprint(vertexCount), func(b *testing.B) {
			for b.Loop() {
				Compute(g)
			}
		})
	}
}
