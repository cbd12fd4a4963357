package graph

import (
	"strconv"

	"tggsolve/internal/enum"
)

// A State is the election at one time: the weight of each vertex, which is 0
// once the vertex is removed. Equal states are equal slices.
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

// FormatWeights lists the weights of the given vertices, with - for a removed vertex, as in "- 2 1".
func (s State) FormatWeights(order []int) string {
	text := make([]byte, 0, 3*len(order))
	for _, v := range order {
		text = append(text, ' ')
		if s.IsAlive(v) {
			text = strconv.AppendUint(text, uint64(s[v]), 10)
		} else {
			text = append(text, '-')
		}
	}
	return string(text[min(1, len(text)):])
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

// A Transition is the removal of one vertex from a state.
type Transition struct {
	Vertex   int
	Receiver int // of the vertex's weight; [None] under a [GlobalRule]
	Rate     uint32
}

// A Rate is the law that gives the removal rate of an active vertex.
type Rate uint8

const (
	// WeightRate is the paper's law: the rate of a vertex is its weight, or
	// under a [GlobalRule] the rate that the rule assigns.
	WeightRate Rate = iota
	// ConstantRate is the non-uniform control: every active vertex has rate 1.
	ConstantRate
)

// String returns "weight" or "constant".
func (r Rate) String() string { return enum.Format(r, "weight", "constant") }

// ApplyTo returns the rate of an active vertex that has the given weight.
func (r Rate) ApplyTo(weight uint32) uint32 {
	if r == ConstantRate {
		return 1
	}
	return weight
}
