package testkit

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"tggsolve/state/graph"
)

// ListGraphsInClass returns, by vertex count, the connected graphs of up to maxVertexCount ≤ 8 vertices
// that rules accept, up to isomorphism. The class must be closed under removing some vertex.
func ListGraphsInClass(rules graph.RuleSet, maxVertexCount int) [][]*graph.Adjacency {
	graphs := [][]*graph.Adjacency{nil, {Must(graph.NewAdjacency(1, nil))}}
	for vertexCount := 2; vertexCount <= maxVertexCount; vertexCount++ {
		var extensions []*graph.Adjacency
		isListed := map[uint64]bool{}
		for _, g := range graphs[vertexCount-1] {
			for neighbors := uint64(1); neighbors < 1<<g.Len(); neighbors++ {
				extended := addVertex(g, graph.Set{neighbors})
				if _, err := rules.Compile(extended); err != nil {
					continue
				}
				if code := computeCanonicalCode(extended); !isListed[code] {
					isListed[code] = true
					extensions = append(extensions, extended)
				}
			}
		}
		graphs = append(graphs, extensions)
	}
	return graphs
}

func addVertex(g *graph.Adjacency, neighbors graph.Set) *graph.Adjacency {
	var edges [][2]int
	for u, v := range graph.IterateEdges(g) {
		edges = append(edges, [2]int{u, v})
	}
	for u := range neighbors.All() {
		edges = append(edges, [2]int{u, g.Len()})
	}
	return Must(graph.NewAdjacency(g.Len()+1, edges))
}

// computeCanonicalCode returns the least adjacency bit matrix over the orders of the vertices by degree.
func computeCanonicalCode(g *graph.Adjacency) uint64 {
	compareDegrees := func(u, v int) int { return cmp.Compare(len(g.Neighbors(u)), len(g.Neighbors(v))) }
	order := slices.SortedFunc(graph.NewFullSet(g.Len()).All(), compareDegrees)
	leastCode := uint64(math.MaxUint64)
	var permute func(index int, code uint64)
	permute = func(index int, code uint64) {
		if index == len(order) {
			leastCode = min(leastCode, code)
		}
		for i := index; i < len(order) && compareDegrees(order[index], order[i]) == 0; i++ {
			order[index], order[i] = order[i], order[index]
			var row uint64
			for j, u := range order[:index] {
				if g.HasEdge(u, order[index]) {
					row |= 1 << j
				}
			}
			permute(index+1, bits.RotateLeft64(code, 8)|row)
			order[index], order[i] = order[i], order[index]
		}
	}
	permute(0, 0)
	return leastCode
}
