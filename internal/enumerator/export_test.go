package enumerator

import "tggsolve/state/graph"

// ProvesMoreStatesThan runs the sampler on a chain of any size.
func ProvesMoreStatesThan(election *graph.Election, limit float64) bool {
	c := codec{hashVertex: hashVertex}
	c.compile(election, false)
	return newSampler(&c).provesMoreStatesThan(limit)
}

// UseConstantHash gives the same key to every state that is not ranked.
func (e *Enumerator) UseConstantHash() {
	e.codec.hashVertex = func(int32) uint64 { return 0 }
	e.codec.labelMultiplier = 0
}
