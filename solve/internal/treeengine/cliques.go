package treeengine

import (
	"cmp"
	"encoding/binary"
	"slices"

	"tggsolve/state/graph"
)

// This file works on an [orbitGraph], so each of its vertices is an orbit. Sizes count the election's vertices.

// A vertexMask is a subset of a clique, by index in its vertices.
type vertexMask uint32

// maxCliqueSize is the capacity of a vertexMask, and far more than the work limit allows.
const maxCliqueSize = 30

func (m vertexMask) has(index int) bool { return m>>index&1 != 0 }

// A clique is a set K of mutually adjacent vertices, with the components of G − K. A component
// is full if it is adjacent to all of K. Any other is a full component of a subset of K.
type clique struct {
	vertices       []int32 // ascending
	fullComponents []fullComponent
	fullSize       uint32 // of all the full components
	groups         []componentGroup

	prefixes, suffixes []polyIndex // element i is the product over the first, or the last, i full components
	blocks             map[blockKey][]labelling
}

func (k *clique) fullMask() vertexMask { return 1<<len(k.vertices) - 1 }

// A fullComponent is a branch of the elimination tree, or the only full component that is not one.
type fullComponent struct {
	root         int32 // of the branch, or [graph.None]
	size         uint32
	lastVertices []int32   // its surviving common neighbours of the clique, one of which is removed last
	removalCDF   polyIndex // oneIndex until it is solved
}

// A componentGroup is the components of G − K that have one boundary, a proper subset of K.
// They are the full components of that boundary, except the one that contains the rest of K.
type componentGroup struct {
	mask     vertexMask
	boundary *clique
	excluded int
	size     uint32
}

// A cliqueIndex finds the components around a clique without a search of the graph.
//
// The parent of v in the elimination tree is its latest earlier neighbour. The branch of v is
// a component of the graph without the earlier neighbours of v, and is adjacent to all of them.
type cliqueIndex struct {
	graph       *orbitGraph
	preorder    []uint32 // by vertex: its branch is the next branchSizes[v] indexes
	branchSizes []uint32
	branchRoots map[string][]int32 // by the key of their earlier neighbours, in preorder

	cliques      []*clique
	cliquesByKey map[string]*clique
	key          []byte // scratch
}

// listEarlierNeighbors returns, by vertex, the ascending neighbours that precede it in order, and its parent.
func listEarlierNeighbors(g graph.Graph, order []int32) (earlier [][]int32, parents []int32) {
	ranks := make([]int, len(order))
	for rank, v := range order {
		ranks[v] = rank
	}
	earlier, parents = make([][]int32, len(order)), slices.Repeat([]int32{graph.None}, len(order))
	var neighbors []int32
	for _, v := range order[1:] {
		neighbors = g.AppendNeighbors(neighbors[:0], int(v))
		neighbors = slices.DeleteFunc(neighbors, func(u int32) bool { return ranks[u] > ranks[v] })
		slices.Sort(neighbors)
		earlier[v] = slices.Clone(neighbors)
		parents[v] = slices.MaxFunc(neighbors, func(a, b int32) int { return cmp.Compare(ranks[a], ranks[b]) })
	}
	return earlier, parents
}

func newCliqueIndex(g *orbitGraph) *cliqueIndex {
	order := g.order
	x := &cliqueIndex{
		graph: g, preorder: make([]uint32, len(order)), branchSizes: slices.Clone(g.sizes),
		branchRoots: map[string][]int32{}, cliquesByKey: map[string]*clique{},
	}
	earlier, parents := listEarlierNeighbors(g, order)
	for _, v := range slices.Backward(order[1:]) {
		x.branchSizes[parents[v]] += x.branchSizes[v]
	}
	assignedCounts := slices.Repeat([]uint32{1}, len(order)) // by vertex: the indexes of its branch in use
	for _, v := range order[1:] {
		parent := parents[v]
		x.preorder[v] = x.preorder[parent] + assignedCounts[parent]
		assignedCounts[parent] += x.branchSizes[v]
		key := string(x.encodeKey(earlier[v], ^vertexMask(0)))
		x.branchRoots[key] = append(x.branchRoots[key], v) // siblings, so in preorder
	}
	for _, v := range order[1:] {
		x.findClique(earlier[v])
	}
	return x
}

// encodeKey returns the key of a subset of vertices. It is valid until the next call.
func (x *cliqueIndex) encodeKey(vertices []int32, mask vertexMask) []byte {
	x.key = x.key[:0]
	for i, v := range vertices {
		if mask.has(i) {
			x.key = binary.LittleEndian.AppendUint32(x.key, uint32(v))
		}
	}
	return x.key
}

// findClique returns the clique of the ascending vertices.
func (x *cliqueIndex) findClique(vertices []int32) *clique {
	if k := x.cliquesByKey[string(x.encodeKey(vertices, ^vertexMask(0)))]; k != nil {
		return k
	}
	key := string(x.key)
	k := &clique{vertices: slices.Clone(vertices), fullSize: uint32(len(x.graph.orbits))}
	for _, v := range vertices {
		k.fullSize -= x.graph.sizes[v]
	}
	x.findGroups(k)
	x.findFullComponents(k, x.branchRoots[key])
	x.cliquesByKey[key] = k
	x.cliques = append(x.cliques, k)
	return k
}

// extendClique returns k with its common neighbour v, which sorts at index.
func (x *cliqueIndex) extendClique(k *clique, v int32, index int) *clique {
	var buffer [maxCliqueSize]int32
	return x.findClique(slices.Insert(append(buffer[:0], k.vertices...), index, v))
}

func (x *cliqueIndex) findGroups(k *clique) {
	var subset []int32
	for mask := vertexMask(1); mask < k.fullMask(); mask++ {
		if x.branchRoots[string(x.encodeKey(k.vertices, mask))] == nil { // then it has only one full component
			continue
		}
		subset = subset[:0]
		var outsideVertex int32
		for i, v := range k.vertices {
			if mask.has(i) {
				subset = append(subset, v)
			} else {
				outsideVertex = v
			}
		}
		boundary := x.findClique(subset)
		excluded := x.locateNeighbor(boundary, outsideVertex)
		if size := boundary.fullSize - boundary.fullComponents[excluded].size; size > 0 {
			k.groups = append(k.groups, componentGroup{mask: mask, boundary: boundary, excluded: excluded, size: size})
			k.fullSize -= size
		}
	}
}

func (x *cliqueIndex) findFullComponents(k *clique, branchRoots []int32) {
	remainingSize := k.fullSize
	for _, root := range branchRoots {
		k.fullComponents = append(k.fullComponents, fullComponent{root: root, size: x.branchSizes[root]})
		remainingSize -= x.branchSizes[root]
	}
	if remainingSize > 0 {
		k.fullComponents = append(k.fullComponents, fullComponent{root: graph.None, size: remainingSize})
	}
	if k.fullSize == 0 {
		return
	}
	countNeighbors := func(v int32) int { return len(x.graph.Neighbors(int(v))) }
	pivot := slices.MinFunc(k.vertices, func(a, b int32) int { return countNeighbors(a) - countNeighbors(b) })
	for _, u := range x.graph.Neighbors(int(pivot)) {
		isDistant := func(v int32) bool { return !x.graph.HasEdge(int(u), int(v)) }
		if !x.graph.isRemoved(u) && !slices.ContainsFunc(k.vertices, isDistant) {
			component := &k.fullComponents[x.locateNeighbor(k, u)]
			component.lastVertices = append(component.lastVertices, u)
		}
	}
}

// locateNeighbor returns the index of the full component that contains a common neighbour v of k.
func (x *cliqueIndex) locateNeighbor(k *clique, v int32) int {
	compareBranch := func(c fullComponent, target uint32) int {
		switch {
		case c.root == graph.None || x.preorder[c.root] > target:
			return 1
		case x.preorder[c.root]+x.branchSizes[c.root] <= target:
			return -1
		}
		return 0
	}
	if index, isInBranch := slices.BinarySearchFunc(k.fullComponents, x.preorder[v], compareBranch); isInBranch {
		return index
	}
	return len(k.fullComponents) - 1
}
