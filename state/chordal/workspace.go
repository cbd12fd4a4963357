package chordal

import (
	"slices"

	"tggsolve/internal/traversal"
	"tggsolve/state/graph"
)

// A workspace answers questions about the survivors of a chordal graph, with one goroutine's buffers.
type workspace struct {
	*searchOrder
	search            traversal.Search
	neighbors, clique []int32
	sizes             []uint32
}

func newWorkspace(order *searchOrder) workspace {
	order.sortNeighborsOnce.Do(order.sortNeighbors)
	return workspace{searchOrder: order, search: traversal.Search{Graph: order.graph}}
}

// sortNeighbors lists the neighbours of each vertex from the latest to the earliest.
func (o *searchOrder) sortNeighbors() {
	storage := make([]int32, 2*o.graph.CountEdges())
	o.sortedNeighbors = make([][]int32, o.graph.Len())
	o.laterCounts = make([]int32, o.graph.Len())
	for v := range o.sortedNeighbors {
		degree := len(o.graph.Neighbors(v))
		o.sortedNeighbors[v], storage = storage[:0:degree], storage[degree:]
	}
	for _, v := range slices.Backward(o.vertices) {
		o.laterCounts[v] = int32(len(o.sortedNeighbors[v]))
		for _, u := range o.graph.Neighbors(int(v)) {
			o.sortedNeighbors[u] = append(o.sortedNeighbors[u], v)
		}
	}
}

// appendNeighbors appends the surviving neighbours of v other than excluded, from the latest to the earliest.
func (w *workspace) appendNeighbors(dst []int32, s *graph.View, v, excluded int) []int32 {
	neighbors, survivors, length := w.sortedNeighbors[v], s.Survivors(), len(dst)
	dst = slices.Grow(dst, len(neighbors))[:length+len(neighbors)]
	for _, u := range neighbors { // without a branch on survival, which is unpredictable
		dst[length] = u
		isAlive := int(survivors[u>>6] >> (u & 63) & 1)
		if int(u) == excluded {
			isAlive = 0
		}
		length += isAlive
	}
	return dst[:length]
}

// isClique reports whether vertices, sorted from the latest in the search order to the earliest, are mutually
// adjacent. The earlier neighbours of the first one form a clique, so it is enough that they include the others.
func (w *workspace) isClique(vertices []int32) bool {
	if len(vertices) < 2 {
		return true
	}
	rest := vertices[1:]
	for _, u := range w.sortedNeighbors[vertices[0]][w.laterCounts[vertices[0]]:] {
		if u == rest[0] {
			if rest = rest[1:]; len(rest) == 0 {
				return true
			}
		}
	}
	return false
}

// isSimplicial reports whether v is simplicial once excluded is removed. It leaves those neighbours in w.clique.
func (w *workspace) isSimplicial(s *graph.View, v, excluded int) bool {
	w.clique = w.appendNeighbors(w.clique[:0], s, v, excluded)
	return w.isClique(w.clique)
}
