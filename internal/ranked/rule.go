package ranked

import (
	"encoding/binary"
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/state/graph"
)

// A leafRule is an election's rule on its spanning tree.
type leafRule struct {
	*compiled.Election
	edgeStarts []int32 // the edges of v are edges[edgeStarts[v]:edgeStarts[v+1]]
	edges      []edge
	neighbors  []int32 // scratch
}

// An edge leads to a tree neighbour, and has the rate of a removal into it.
type edge struct {
	receiver int32
	rate     uint32
}

func (r *leafRule) compile(election *compiled.Election) {
	r.Election = election
	r.edgeStarts = append(r.edgeStarts[:0], 0)
	r.edges = r.edges[:0]
	for v := range r.Tree.Order {
		r.neighbors = r.Tree.AppendNeighbors(r.neighbors[:0], v)
		for _, u := range r.neighbors {
			r.edges = append(r.edges, edge{receiver: u, rate: r.LeafRate(v, int(u))})
		}
		r.edgeStarts = append(r.edgeStarts, int32(len(r.edges)))
	}
}

// boundRateSum bounds the sum of the rates out of a state, and of those into one. The arcs into a state remove
// different branches, so they are also the removals of some leaves of one larger subtree.
func (r *leafRule) boundRateSum() uint64 { return uint64(r.MaxExitRate) }

// findEdge returns min(degree, 2) for the degree of v among survivors. If that is 1, it also returns the edge.
func (r *leafRule) findEdge(v int, survivors graph.Set) (found edge, degree int) {
	for _, e := range r.edges[r.edgeStarts[v]:r.edgeStarts[v+1]] {
		if survivors.Has(int(e.receiver)) {
			if degree == 1 {
				return edge{}, 2
			}
			found, degree = e, 1
		}
	}
	return found, degree
}

// findRemoval returns the edge along which the survivor v is removed. Its rate is 0 if v is inactive.
func (r *leafRule) findRemoval(v int, survivors graph.Set) edge {
	found, degree := r.findEdge(v, survivors)
	if degree != 1 || r.Kind != graph.LeafRemoval && r.FindReceiver(v, survivors) == graph.None {
		return edge{}
	}
	return found
}

// appendDependencies appends the vertices whose survival findRemoval reads for v. Some may repeat.
func (r *leafRule) appendDependencies(dst []int32, v int) []int32 {
	if r.Kind != graph.LeafRemoval {
		dst = r.AppendDependencies(dst, v)
	}
	return r.Tree.AppendNeighbors(dst, v)
}

func addMember(s graph.Set, v int) { s[v>>6] |= 1 << (v & 63) }

// differWithin reports whether a member of mask is in just one of a and b.
func differWithin(a, b, mask graph.Set) bool {
	for i, word := range mask {
		if (a[i]^b[i])&word != 0 {
			return true
		}
	}
	return false
}

// storeUnion overwrites dst with a ∪ b, and returns it.
func storeUnion(dst, a, b graph.Set) graph.Set {
	dst = append(dst[:0], a...)
	for i, word := range b {
		dst[i] |= word
	}
	return dst
}

// resetSlice returns length zero values, in the storage of s if they fit.
func resetSlice[S ~[]T, T any](s S, length int) S {
	s = slices.Grow(s[:0], length)[:length]
	clear(s)
	return s
}

// encodeSet overwrites dst with the bytes of s, for use as the key of a map.
func encodeSet(dst []byte, s graph.Set) []byte {
	dst = dst[:0]
	for _, word := range s {
		dst = binary.LittleEndian.AppendUint64(dst, word)
	}
	return dst
}
