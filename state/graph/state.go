package graph

import (
	"iter"
	"math/bits"
)

// A State is the election at one time: the label of each vertex, which is 0 once the vertex is removed.
// Labels are weights, unless the program has a FormatLabel. Equal states are equal slices.
type State []uint32

// IsAlive reports whether v survives.
func (s State) IsAlive(v int) bool { return s[v] != 0 }

// ListSurvivors returns the surviving vertices in increasing order.
func (s State) ListSurvivors() []int {
	var survivors []int
	for v := range s {
		if s.IsAlive(v) {
			survivors = append(survivors, v)
		}
	}
	return survivors
}

// A Set is a bit set of vertices.
type Set []uint64

// NewFullSet returns the set of the vertices 0 to vertexCount−1.
func NewFullSet(vertexCount int) Set {
	s := make(Set, (vertexCount+63)/64)
	for v := range vertexCount {
		s.Toggle(v)
	}
	return s
}

// Has reports whether v is in s.
func (s Set) Has(v int) bool { return s[v>>6]>>(v&63)&1 != 0 }

// Toggle removes v from s if it is a member, and adds it otherwise.
func (s Set) Toggle(v int) { s[v>>6] ^= 1 << (v & 63) }

// All yields the members in increasing order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// A Transition is a move, as results describe it.
type Transition struct {
	Vertex   int
	Receiver int // of the vertex's weight; [None] unless the rule is a [WeightTransfer]
	Rate     Fraction
	Name     string // if the rule set names its moves
}

// A Step selects a move of a state: the one at this index among the moves of this vertex.
type Step struct{ Vertex, Index int }
