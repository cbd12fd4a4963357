// Package traversal searches graphs.
package traversal

import "tggsolve/state/graph"

// A Search visits a graph breadth first. It keeps its buffers, so that a search costs only what it reaches.
type Search struct {
	Graph graph.Graph
	// Reached lists the vertices that were reached since the last Reset, in order.
	Reached []int32

	parents   []int32 // by vertex: 1 + the vertex from which it was reached, or 0
	neighbors []int32
}

// Reset marks every vertex as not reached.
func (s *Search) Reset() {
	for _, v := range s.Reached {
		s.parents[v] = 0
	}
	s.Reached = s.Reached[:0]
}

// Extend reaches root, and every vertex that a path of allowed vertices joins to it. It
// returns those that are new.
func (s *Search) Extend(root int, isAllowed func(v int) bool) []int32 {
	if s.parents == nil {
		s.parents = make([]int32, s.Graph.Len())
	}
	start := len(s.Reached)
	if !s.HasReached(root) {
		s.parents[root] = int32(root + 1)
		s.Reached = append(s.Reached, int32(root))
	}
	for i := start; i < len(s.Reached); i++ {
		v := s.Reached[i]
		for _, u := range s.listNeighbors(int(v)) {
			if s.parents[u] == 0 && isAllowed(int(u)) {
				s.parents[u] = v + 1
				s.Reached = append(s.Reached, u)
			}
		}
	}
	return s.Reached[start:]
}

func (s *Search) listNeighbors(v int) []int32 {
	if g, ok := s.Graph.(*graph.Adjacency); ok {
		return g.Neighbors(v)
	}
	s.neighbors = s.Graph.AppendNeighbors(s.neighbors[:0], v)
	return s.neighbors
}

// HasReached reports whether v is in s.Reached.
func (s *Search) HasReached(v int) bool { return s.parents != nil && s.parents[v] != 0 }

// Parent returns the vertex from which v was reached, or [graph.None] for a root.
func (s *Search) Parent(v int) int {
	if !s.HasReached(v) || int(s.parents[v]-1) == v {
		return graph.None
	}
	return int(s.parents[v] - 1)
}

// ListPath returns a shortest path from the reached vertex v to the root from which it was reached.
func (s *Search) ListPath(v int) []int {
	var path []int
	for ; v != graph.None; v = s.Parent(v) {
		path = append(path, v)
	}
	return path
}

// CheckConnected resets s, and returns a [*graph.ClassError] unless the allowed vertices induce a connected graph.
func (s *Search) CheckConnected(isAllowed func(v int) bool) error {
	s.Reset()
	for v := range s.Graph.Len() {
		switch {
		case !isAllowed(v) || s.HasReached(v):
		case len(s.Reached) > 0:
			ends := []int{int(s.Reached[0]), v}
			return &graph.ClassError{Class: "connected", Witness: "no path joins", Vertices: ends}
		default:
			s.Extend(v, isAllowed)
		}
	}
	return nil
}
