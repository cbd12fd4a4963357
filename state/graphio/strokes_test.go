package graphio_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graphio"
)

// drawStrokes draws g as a witness is printed, with a random third of the diagonal edges dotted. g needs a
// horizontal edge, or the picture might have no stroke. Its least x and y are those of origin.
func drawStrokes(g *state.Graph, origin state.Point, random *rand.Rand) string {
	const size = 80
	rows := make([][]byte, size)
	for i := range rows {
		rows[i] = bytes.Repeat([]byte{' '}, 2*size)
	}
	locate := func(p state.Point) (row, column int) {
		return size - 1 - 2*(p.Y-origin.Y), 4*(p.X-origin.X) + 2*(p.Y-origin.Y)
	}
	for v, d := range g.IterateEdges() {
		row, column := locate(g.Point(v))
		endRow, endColumn := locate(g.Edge(v, d).B)
		stroke := map[state.Direction]byte{state.E: '-', state.NE: '/', state.SE: '\\'}[d]
		if d != state.E && random.IntN(3) == 0 {
			stroke = '.'
		}
		rows[row][column], rows[endRow][endColumn] = 'o', 'o'
		rows[(row+endRow)/2][(column+endColumn)/2] = stroke
	}
	return string(bytes.Join(rows, []byte{'\n'}))
}

func TestStrokesGiveTheDrawnEdges(t *testing.T) {
	checkedCount := 0
	require.NoError(t, quick.Check(func(seed int64) bool {
		g := NewRandomGraph(seed, 15)
		origin, hasHorizontalEdge := g.Point(0), false
		for v, point := range g.Points() {
			origin.Y = min(origin.Y, point.Y)
			hasHorizontalEdge = hasHorizontalEdge || g.IncidentEdges(v).Has(state.E)
		}
		if !hasHorizontalEdge {
			return true
		}
		picture := drawStrokes(g, origin, rand.New(rand.NewPCG(uint64(seed), 0)))
		in, err := decodeString("f", picture, graphio.Options{})
		require.NoError(t, err, picture)
		require.Equal(t, g.Len(), in.Graph.Len(), picture)
		for v, point := range g.Points() {
			require.Equal(t, state.Point{X: point.X - origin.X, Y: point.Y - origin.Y}, in.Point(v), picture)
			require.Equal(t, g.AppendNeighbors(nil, v), in.Graph.AppendNeighbors(nil, v), picture)
		}
		checkedCount++
		return true
	}, NewQuickConfig(200)))
	require.Greater(t, checkedCount, 100)
}
