package figure

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r2"

	. "tggsolve/internal/testkit"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

func TestLayoutSeparatesVertices(t *testing.T) {
	for name, g := range map[string]graph.Graph{
		"one vertex":    Must(tree.NewStar(1)),
		"one edge":      Must(tree.NewStar(2)),
		"star":          Must(tree.NewStar(40)),
		"tree":          Must(tree.NewRandom(60, 1)),
		"radial star":   Must(tree.NewStar(maxStressVertexCount + 1)),
		"h-v tree":      Must(tree.NewRandom(maxStressVertexCount+1, 1)),
		"clique":        Must(chordal.NewRandomKTree(11, 12, 1)),
		"3-tree":        Must(chordal.NewRandomKTree(3, 30, 1)),
		"radial 2-tree": Must(chordal.NewRandomKTree(2, maxStressVertexCount+1, 1)),
	} {
		t.Run(name, func(t *testing.T) {
			l := computeLayout(g)
			assert.Equal(t, l, computeLayout(g))
			for v, position := range l.positions {
				for _, other := range l.positions[:v] {
					require.Greater(t, r2.Norm(r2.Sub(position, other)), 0.999)
				}
			}
		})
	}
}

func TestNoEdgePassesThroughAVertexOfASmallGraph(t *testing.T) {
	for seed := range uint64(8) {
		for _, g := range []graph.Graph{Must(tree.NewRandom(20, seed)), Must(chordal.NewRandomKTree(2, 10, seed))} {
			t.Run(fmt.Sprint(g.Len(), "/", seed), func(t *testing.T) {
				l := computeLayout(g)
				for _, edge := range l.edges {
					for v := range l.positions {
						if offset, isClose := findEdgeOffset(l.positions, edge, v); isClose {
							assert.Greater(t, r2.Norm(offset), ringRadius)
						}
					}
				}
			})
		}
	}
}

func TestLargeTreeIsCompactAndHasNoCrossing(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := Must(tree.NewRandom(2000, seed))
			l := computeLayout(g)
			assert.Less(t, l.size.X*l.size.Y, 15*float64(g.Len()))
			totalEdgeLength := 0.0
			for _, edge := range l.edges {
				totalEdgeLength += r2.Norm(r2.Sub(l.positions[edge[0]], l.positions[edge[1]]))
			}
			// Each crossing and each edge through a vertex adds at least 2 to the cost.
			assert.InDelta(t, totalEdgeLength, computeLayoutCost(l.positions, l.edges), 1)
		})
	}
}

func BenchmarkComputeLayout(b *testing.B) {
	for _, vertexCount := range []int{maxStressVertexCount, 100_000} {
		g := Must(chordal.NewRandomKTree(2, vertexCount, 1))
		b.Run(fmt.Sprint(vertexCount), func(b *testing.B) {
			for b.Loop() {
				computeLayout(g)
			}
		})
	}
}
