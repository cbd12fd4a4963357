package state

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// The lemma decides part (c) from the neighbourhood alone. This test removes the vertex and compares the trees.
func TestIsChangedByRemovalMatchesRemoval(t *testing.T) {
	neighborhoods := Completed().listNeighborhoods()
	require.Len(t, neighborhoods, 1584)
	require.Len(t, ListSpanningTrees(), 30)
	for _, n := range neighborhoods {
		g := n.BuildGraph()
		origin := g.FindVertex(Point{})
		survivors := g.InduceSubgraph(func(v int) bool { return v != origin })
		for _, tree := range ListSpanningTrees() {
			isChanged := false
			for v, d := range survivors.IterateEdges() {
				wasTreeEdge := tree.HasEdge(g, g.FindVertex(survivors.Point(v)), d)
				isChanged = isChanged || wasTreeEdge != tree.HasEdge(survivors, v, d)
			}
			require.Equal(t, isChanged, tree.isChangedByRemoval(n), "%v in %+v", tree, n)
		}
	}
}
