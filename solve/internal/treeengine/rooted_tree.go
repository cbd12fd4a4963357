package treeengine

import (
	"slices"

	"tggsolve/state/graph"
)

// A rootedTree is an election's tree with another root. The root and vertex 0 exchange indexes.
type rootedTree struct {
	*graph.Tree
	rates edgeRates
	root  int
}

func (r edgeRates) rootAtVertexZero() rootedTree { return rootedTree{Tree: r.election.Tree, rates: r} }

// rootAtPeripheralVertex roots the tree at an end of a longest path. The long polynomial
// along that path is then multiplied only by those of short side branches.
func (r edgeRates) rootAtPeripheralVertex() (rootedTree, error) {
	original := r.election.Tree
	depths := make([]int32, len(original.Order))
	for _, v := range original.Order[1:] {
		depths[v] = depths[original.Parent[v]] + 1
	}
	t := rootedTree{rates: r, root: slices.Index(depths, slices.Max(depths))}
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

func (t rootedTree) leafRate(u, v int) uint32 {
	return t.rates.leafRate(t.swapRoot(u), t.swapRoot(v))
}
