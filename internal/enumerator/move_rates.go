package enumerator

import (
	"iter"

	"tggsolve/state/graph"
)

// IterateMoveRates yields the rate of each move of state i, where arcs have the sums of the moves
// that lead to one state. It yields nothing unless the states are hashed.
func (c *Chunk) IterateMoveRates(i int) iter.Seq[graph.Fraction] {
	return func(yield func(graph.Fraction) bool) {
		if c.rankedChunk != nil {
			return
		}
		for _, move := range c.codec.selectMoves(c.moves, c.records[i*c.codec.stride:]) {
			if !yield(c.DecodeRate(move.rate)) {
				return
			}
		}
	}
}
