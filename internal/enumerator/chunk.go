package enumerator

import (
	"iter"

	"tggsolve/internal/compiled"
	"tggsolve/internal/ranked"
	"tggsolve/state/graph"
)

// An Arc is a transition, as stored at the state that it enters.
type Arc = ranked.Arc

// A Chunk is a range of the states of a layer, with the arcs into each. It is not safe for concurrent use.
type Chunk struct {
	Index         int // among the chunks of its layer
	Start         int // the index in the layer of its first state
	SurvivorCount int

	decoder   *decoder
	exitRates []uint32

	rankedChunk *ranked.Chunk // nil if the states are hashed
	arcLists    ranked.ArcLists
	hasArcLists bool
	survivors   graph.Set // scratch

	codec      *codec
	records    []uint64
	arcs       []Arc
	arcOffsets []uint32
	moves      []storedMove
	fractions  []graph.Fraction // that the rates index, if the decoder has fractions
}

// Len returns the number of states.
func (b *Chunk) Len() int { return len(b.exitRates) }

// Incoming returns the arcs into state i. Only the initial state has none.
func (b *Chunk) Incoming(i int) []Arc {
	if b.rankedChunk == nil {
		return b.arcs[b.arcOffsets[i]:b.arcOffsets[i+1]]
	}
	if !b.hasArcLists {
		b.rankedChunk.ListArcs(&b.arcLists)
		b.hasArcLists = true
	}
	return b.arcLists.Incoming(i)
}

// AddInflows adds Σ rate·value(source) over the arcs into each state of b, much faster than a loop over
// [Chunk.Incoming]. A value has width components. sums has one for each state of b, and previous for
// each state of the previous layer.
func AddInflows[T ranked.Number](b *Chunk, sums, previous []T, width int) {
	if b.rankedChunk != nil && width <= ranked.MaxNarrowWidth {
		ranked.AddInflows(b.rankedChunk, sums, previous, width)
		return
	}
	for i := range b.Len() {
		ranked.AddArcs(sums[i*width:][:width], previous, b.Incoming(i), width)
	}
}

// ExitRate returns λ, the sum of the rates out of state i. It is 0 in an absorbing state.
// Like the rate of an arc, it is multiplied by the election's TimeScale.
func (b *Chunk) ExitRate(i int) uint32 { return b.exitRates[i] }

// ExitRates returns [Chunk.ExitRate] for each state. The caller must not modify them.
func (b *Chunk) ExitRates() []uint32 { return b.exitRates }

// DecodeRate returns the true value of the rate of an arc, or of an exit rate.
func (b *Chunk) DecodeRate(rate uint32) graph.Fraction {
	return b.decoder.decodeRate(b.fractions, rate)
}

// State returns the labels of state i.
func (b *Chunk) State(i int) graph.State { return b.decoder.decodeState(b.loadWords(i)) }

// FindFirstSurvivor returns the least survivor of state i. In the last layer that is the leader.
func (b *Chunk) FindFirstSurvivor(i int) int {
	for v := range graph.Set(b.loadWords(i)).All() {
		return v
	}
	return graph.None
}

// IterateMoves yields the vertex and the choice of each move of state i. It requires [Options.Literal].
func (b *Chunk) IterateMoves(i int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for _, move := range b.codec.selectMoves(b.moves, b.records[i*b.codec.stride:]) {
			if !yield(int(move.vertex), int(move.choice)) {
				return
			}
		}
	}
}

// loadWords returns the survivors of state i, followed by any stored labels.
func (b *Chunk) loadWords(i int) []uint64 {
	if b.rankedChunk == nil {
		return b.records[i*b.codec.stride:][survivorsOffset:b.codec.movesOffset]
	}
	b.survivors = b.rankedChunk.StoreSurvivors(b.survivors, i)
	return b.survivors
}

// A decoder interprets the packed states and rates of one run.
type decoder struct {
	*compiled.Election
	layout       *compiled.Evaluator // unpacks stored labels; nil if the survivors determine the weights
	hasFractions bool                // a rate is an index of a fraction
}

func (d *decoder) decodeRate(fractions []graph.Fraction, rate uint32) graph.Fraction {
	if d.hasFractions {
		return fractions[rate]
	}
	value := graph.NewInteger(int64(rate))
	if d.TimeScale == 1 {
		return value
	}
	return value.Quo(graph.NewInteger(int64(d.TimeScale)))
}

// decodeState returns the labels in words. If they are not stored, each survivor
// has received the removed branches that were attached to it.
func (d *decoder) decodeState(words []uint64) graph.State {
	if d.layout != nil {
		return d.layout.UnpackWords(words)
	}
	weights, survivors := make(graph.State, d.Graph.Len()), graph.Set(words)
	for v, parent := range d.Tree.Parent {
		isAlive := survivors.Has(v)
		if isAlive {
			weights[v] += d.InitialWeight(v)
		}
		if parent == graph.None || isAlive == survivors.Has(int(parent)) {
			continue
		}
		if isAlive {
			weights[v] += d.BranchWeight(int(parent), v)
		} else {
			weights[parent] += d.BranchWeight(v, int(parent))
		}
	}
	return weights
}

// A StateList stores states in packed form.
type StateList struct {
	decoder decoder
	count   int
	words   []uint64
}

// AppendState appends state i of b.
func (l *StateList) AppendState(b *Chunk, i int) {
	l.decoder = *b.decoder
	l.words = append(l.words, b.loadWords(i)...)
	l.count++
}

// State returns the labels of the state at index, or nil if there is none.
func (l *StateList) State(index int) graph.State {
	if index < 0 || index >= l.count {
		return nil
	}
	return l.decoder.decodeState(l.words[index*(len(l.words)/l.count):])
}
