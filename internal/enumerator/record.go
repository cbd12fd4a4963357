package enumerator

import (
	"fmt"
	"iter"
	"math/bits"

	"tggsolve/state/graph"
)

// A record is a state, packed into words:
//
//	key          a hash that changes by addition when a vertex is removed
//	tag          the exit rate λ in the high half, the visitor's label in the low half
//	survivors    a bit for each vertex
//	labels       the rest of [graph.Evaluator.Words]; absent if the survivors determine the weights
//	moves        the range of the state's moves in those of its partition; present with the labels
//	transitions  a bit for each transition, set if it is enabled
//
// The survivors and the labels identify the state, and determine the rest.
type record = []uint64

const (
	keyOffset       = 0
	tagOffset       = 1
	survivorsOffset = 2
)

func getExitRate(r record) uint32 { return uint32(r[tagOffset] >> 32) }

func setExitRate(r record, exitRate uint32) { r[tagOffset] = uint64(exitRate) << 32 }

func setLabel(r record, label Label) { r[tagOffset] = r[tagOffset]>>32<<32 | uint64(label) }

func (c *codec) getSurvivors(r record) graph.Set { return r[survivorsOffset:c.labelsOffset] }

// iterateEnabled yields the transitions that are enabled in r.
func (c *codec) iterateEnabled(r record) iter.Seq[*transition] {
	return func(yield func(*transition) bool) {
		for i, word := range r[c.transitionsOffset:c.stride] {
			for ; word != 0; word &= word - 1 {
				if !yield(&c.transitions[64*i+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

// decodeState returns the labels in r. If they are not stored, each survivor
// has received the removed branches that were attached to it.
func (c *codec) decodeState(r record) graph.State {
	if c.storesLabels {
		return c.layout.UnpackWords(r[survivorsOffset:])
	}
	weights := make(graph.State, c.vertexCount)
	survivors := c.getSurvivors(r)
	for v, parent := range c.Tree.Parent {
		isAlive := survivors.Has(v)
		if isAlive {
			weights[v] += c.InitialWeight(v)
		}
		if parent == graph.None || isAlive == survivors.Has(int(parent)) {
			continue
		}
		if isAlive {
			weights[v] += c.BranchWeight(int(parent), v)
		} else {
			weights[parent] += c.BranchWeight(v, int(parent))
		}
	}
	return weights
}

// An evaluator applies the rules to records. Each worker has its own.
type evaluator struct {
	*codec
	err error // the last violation of a rule's contract
}

// initializeRecord fills r with the initial state.
func (e *evaluator) initializeRecord(r record) {
	clear(r)
	for v := range e.vertexCount {
		e.getSurvivors(r).Toggle(v)
	}
	var exitRate uint32
	for v := range int32(e.vertexCount) {
		exitRate += e.enableTransition(r, v)
	}
	setExitRate(r, exitRate)
}

// enableTransition enables the transition, if any, that the local rule gives the
// survivor v. It returns its rate, or 0.
func (e *evaluator) enableTransition(r record, v int32) uint32 {
	survivors := e.getSurvivors(r)
	receiver := e.FindReceiver(int(v), survivors)
	if receiver == graph.None {
		return 0
	}
	vertex := &e.vertices[v]
	for i := vertex.firstIndex; i < vertex.firstIndex+vertex.count; i++ {
		if t := &e.transitions[i]; int(t.receiver) == receiver && survivors.Has(receiver) {
			r[e.transitionsOffset+int(i>>6)] |= 1 << (i & 63)
			return t.rate
		}
	}
	e.err = fmt.Errorf("rule set %q: receiver %d of vertex %d is not a surviving neighbour", e.RulesName, receiver, v)
	return 0
}

// disableTransition disables the transition, if any, of v. It returns its rate, or 0.
func (c *codec) disableTransition(r record, v int32) uint32 {
	vertex := &c.vertices[v]
	for word := int(vertex.firstWord); word < int(vertex.endWord); word++ {
		if bit := r[word] & vertex.mask; bit != 0 {
			r[word] ^= bit
			return c.transitions[64*(word-c.transitionsOffset)+bits.TrailingZeros64(bit)].rate
		}
	}
	return 0
}

// applyTransition turns r into its successor by t, except for the key.
func (e *evaluator) applyTransition(r record, t *transition) {
	graph.Set(r[e.transitionsOffset:]).Toggle(int(t.index))
	exitRate := getExitRate(r) - t.rate - e.disableTransition(r, t.receiver)
	e.getSurvivors(r).Toggle(int(t.vertex))
	exitRate += e.enableTransition(r, t.receiver)
	for _, v := range e.dependents[t.vertex] {
		if v != t.receiver && e.getSurvivors(r).Has(int(v)) {
			exitRate -= e.disableTransition(r, v)
			exitRate += e.enableTransition(r, v)
		}
	}
	setExitRate(r, exitRate)
}
