package layout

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
