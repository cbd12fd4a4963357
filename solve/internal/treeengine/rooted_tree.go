package treeengine

import (
	"slices"

	"tggsolve/state/graph"
)

// A rootedTree is an election's tree with another root. The root and vertex 0 exchange indexes.
type rootedTree struct {
	*graph.Tree
	election *graph.Election
	root     int
}

// rootAtPeripheralVertex roots the tree at an end of a longest path. The long polynomial
// along that path is then multiplied only by those of short side branches.
func rootAtPeripheralVertex(election *graph.Election) (rootedTree, error) {
	original := election.Tree
	depths := make([]int32, len(original.Order))
	for _, v := range original.Order[1:] {
		depths[v] = depths[original.Parent[v]] + 1
	}
	t := rootedTree{election: election, root: slices.Index(depths, slices.Max(depths))}
	var err error
	t.Tree, err = graph.NewTree(len(depths), func(dst []int32, v int) []int32 {
		start := len(dst)
		dst = original.AppendNeighbors(dst, t.swapRoot(v))
		for i := start; i < len(dst); i++ {
			dst[i] = int32(t.swapRoot(int(dst[i])))
		}
		return dst
	})
	return t, err
}

// swapRoot converts an index of t to one of the graph, or the reverse.
func (t rootedTree) swapRoot(v int) int {
	switch v {
	case 0:
		return t.root
	case t.root:
		return 0
	}
	return v
}

func (t rootedTree) getLeafRate(u, v int) uint32 {
	return t.election.LeafRate(t.swapRoot(u), t.swapRoot(v))
}
