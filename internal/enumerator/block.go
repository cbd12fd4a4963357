package enumerator

import (
	"iter"
	"math/bits"
	"slices"

	"tggsolve/state/graph"
)

// A Label is a number that the visitor assigns to a state. The arcs of the next
// layer identify their sources by it.
type Label uint32

// An Arc is a transition, as stored at the state that it enters.
type Arc struct {
	Source Label
	Rate   uint32
}

// A Block is a part of one layer, with the arcs into each of its states.
// It is valid only until [Visitor.VisitBlock] returns.
type Block struct {
	Index         int // among the blocks of its layer
	SurvivorCount int

	codec    *codec
	records  []uint64
	entries  []entry
	arcs     []Arc // a row of rowWidth entries for each state
	rowWidth int

	moves     []storedMove     // if labels are stored
	fractions []graph.Fraction // that the rates index, if the enumerator holds fractions
}

// Len returns the number of states.
func (b *Block) Len() int { return len(b.entries) }

// Incoming returns the arcs into state i. Only the initial state has none.
func (b *Block) Incoming(i int) []Arc { return b.arcs[i*b.rowWidth : b.entries[i].nextArc] }

// ExitRate returns λ, the sum of the rates out of state i. It is 0 in an absorbing state.
// Like the rate of an arc, it is multiplied by the election's TimeScale.
func (b *Block) ExitRate(i int) uint32 { return getExitRate(b.getRecord(i)) }

// DecodeRate returns the true value of the rate of an arc, or of an exit rate.
func (b *Block) DecodeRate(rate uint32) graph.Fraction {
	if b.codec.hasFractions {
		return b.fractions[rate]
	}
	value := graph.NewInteger(int64(rate))
	if b.codec.TimeScale == 1 {
		return value
	}
	return value.Quo(graph.NewInteger(int64(b.codec.TimeScale)))
}

// Label returns the label of state i.
func (b *Block) Label(i int) Label { return Label(b.getRecord(i)[tagOffset]) }

// SetLabel sets the label of state i.
func (b *Block) SetLabel(i int, label Label) { setLabel(b.getRecord(i), label) }

// State returns the labels of state i.
func (b *Block) State(i int) graph.State { return b.codec.decodeState(b.getRecord(i)) }

// FindFirstSurvivor returns the least survivor of state i. In the last layer that is the leader.
func (b *Block) FindFirstSurvivor(i int) int {
	survivors := b.codec.getSurvivors(b.getRecord(i))
	word := slices.IndexFunc(survivors, func(word uint64) bool { return word != 0 })
	return 64*word + bits.TrailingZeros64(survivors[word])
}

// IterateMoves yields the vertex and the choice of each move of state i. It requires
// [Options.Literal], and is only for [Visitor.VisitBlock].
func (b *Block) IterateMoves(i int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for _, move := range b.codec.selectMoves(b.moves, b.getRecord(i)) {
			if !yield(int(move.vertex), int(move.choice)) {
				return
			}
		}
	}
}

func (b *Block) getRecord(i int) record { return b.records[i*b.codec.stride:] }

func (b *Block) clone() *Block {
	return &Block{
		Index: b.Index, SurvivorCount: b.SurvivorCount,
		codec: b.codec, records: slices.Clone(b.records), entries: slices.Clone(b.entries),
		arcs: slices.Clone(b.arcs[:b.Len()*b.rowWidth]), rowWidth: b.rowWidth,
		fractions: slices.Clone(b.fractions),
	}
}

// A StateList stores states in packed form. It is valid until its enumerator runs again.
type StateList struct {
	codec   *codec
	records []uint64 // without their transition bits
}

// AppendState appends state i of b.
func (l *StateList) AppendState(b *Block, i int) {
	l.codec = b.codec
	l.records = append(l.records, b.getRecord(i)[:b.codec.transitionsOffset]...)
}

// State returns the labels of the state at index, or nil if there is none.
func (l *StateList) State(index int) graph.State {
	if l.codec == nil || index < 0 || index >= len(l.records)/l.codec.transitionsOffset {
		return nil
	}
	return l.codec.decodeState(l.records[index*l.codec.transitionsOffset:])
}
