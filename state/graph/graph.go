package graph

import (
	"errors"
	"fmt"
	"iter"
	"slices"
)

// None is the index of a vertex that does not exist.
const None = -1

// A Graph is an immutable simple graph on the vertices 0 to Len()−1.
type Graph interface {
	// Len returns the number of vertices. It is 0 for a nil or zero graph.
	Len() int
	// CountEdges returns the number of edges.
	CountEdges() int
	// AppendNeighbors appends the neighbours of v to dst, in a fixed order.
	AppendNeighbors(dst []int32, v int) []int32
}

// An Adjacency is a [Graph] without coordinates, stored as sorted adjacency lists.
type Adjacency struct {
	offsets   []int32 // the neighbours of v are neighbors[offsets[v]:offsets[v+1]]
	neighbors []int32
}

// NewAdjacency returns the graph with the given edges. A repeated edge counts
// once, in either direction. A loop is an error.
func NewAdjacency(vertexCount int, edges [][2]int) (*Adjacency, error) {
	if err := checkEdges(vertexCount, edges); err != nil {
		return nil, err
	}
	offsets := make([]int32, vertexCount+1)
	for _, edge := range edges {
		offsets[edge[0]]++
		offsets[edge[1]]++
	}
	for v := range vertexCount {
		offsets[v+1] += offsets[v]
	}
	// Each list is filled backwards, which moves its offset from its end to its start.
	neighbors := make([]int32, 2*len(edges))
	for _, edge := range edges {
		for end, v := range edge {
			offsets[v]--
			neighbors[offsets[v]] = int32(edge[1-end])
		}
	}
	length := 0
	for v := range vertexCount {
		list := neighbors[offsets[v]:offsets[v+1]]
		slices.Sort(list)
		offsets[v] = int32(length)
		length += copy(neighbors[length:], slices.Compact(list))
	}
	offsets[vertexCount] = int32(length)
	return &Adjacency{offsets: offsets, neighbors: neighbors[:length]}, nil
}

func checkEdges(vertexCount int, edges [][2]int) error {
	if vertexCount < 1 {
		return fmt.Errorf("vertex count is %d; expected at least 1", vertexCount)
	}
	if err := checkCount("the vertex count", vertexCount, MaxVertices); err != nil {
		return err
	}
	if err := checkCount("the edge count", len(edges), MaxEdges); err != nil {
		return err
	}
	for _, edge := range edges {
		if min(edge[0], edge[1]) < 0 || max(edge[0], edge[1]) >= vertexCount {
			return fmt.Errorf("edge %v has an endpoint outside [0, %d]", edge, vertexCount-1)
		}
		if edge[0] == edge[1] {
			return fmt.Errorf("edge %v is a loop", edge)
		}
	}
	return nil
}

// Len returns the number of vertices.
func (g *Adjacency) Len() int {
	if g == nil {
		return 0
	}
	return max(0, len(g.offsets)-1)
}

// CountEdges returns the number of edges.
func (g *Adjacency) CountEdges() int { return len(g.neighbors) / 2 }

// AppendNeighbors appends the neighbours of v to dst, in increasing order.
func (g *Adjacency) AppendNeighbors(dst []int32, v int) []int32 {
	return append(dst, g.Neighbors(v)...)
}

// Neighbors returns the neighbours of v in increasing order. The caller must not modify them.
func (g *Adjacency) Neighbors(v int) []int32 { return g.neighbors[g.offsets[v]:g.offsets[v+1]] }

// HasEdge reports whether u and v are adjacent vertices.
func (g *Adjacency) HasEdge(u, v int) bool {
	if min(u, v) < 0 || max(u, v) >= g.Len() {
		return false
	}
	if len(g.Neighbors(u)) > len(g.Neighbors(v)) {
		u, v = v, u
	}
	_, isFound := slices.BinarySearch(g.Neighbors(u), int32(v))
	return isFound
}

// ConvertToAdjacency returns g itself, or a copy of it without coordinates.
func ConvertToAdjacency(g Graph) (*Adjacency, error) {
	if g == nil || g.Len() == 0 {
		return nil, errors.New("the graph is nil or has no vertices")
	}
	if adjacency, ok := g.(*Adjacency); ok {
		return adjacency, nil
	}
	edges := make([][2]int, 0, g.CountEdges())
	for u, v := range IterateEdges(g) {
		edges = append(edges, [2]int{u, v})
	}
	return NewAdjacency(g.Len(), edges)
}

// IterateEdges yields each edge once, with the lower endpoint first.
func IterateEdges(g Graph) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var neighbors []int32
		for u := range g.Len() {
			neighbors = g.AppendNeighbors(neighbors[:0], u)
			for _, v := range neighbors {
				if int(v) > u && !yield(u, int(v)) {
					return
				}
			}
		}
	}
}
