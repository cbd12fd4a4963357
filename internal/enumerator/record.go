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
//	weights      a field for each vertex; absent if the survivors determine them
//	rates        a field for each vertex; present only under a global rule
//	transitions  a bit for each transition, set if it is enabled
//
// The survivors and the weights identify the state, and determine the rest.
type record = []uint64

const (
	keyOffset       = 0
	tagOffset       = 1
	survivorsOffset = 2
)

func getExitRate(r record) uint32 { return uint32(r[tagOffset] >> 32) }

func setExitRate(r record, exitRate uint32) { r[tagOffset] = uint64(exitRate) << 32 }

func setLabel(r record, label Label) { r[tagOffset] = r[tagOffset]>>32<<32 | uint64(label) }

func (c *codec) getSurvivors(r record) graph.Set { return r[survivorsOffset:c.weightsOffset] }

func (c *codec) getField(r record, offset int, v int32) uint64 {
	bit := uint(v) * c.fieldBits
	return r[uint(offset)+bit/64] >> (bit % 64) & (1<<c.fieldBits - 1)
}

func (c *codec) addWeight(r record, v int32, weight uint64) {
	bit := uint(v) * c.fieldBits
	r[uint(c.weightsOffset)+bit/64] += weight << (bit % 64)
}

func (c *codec) getRate(r record, t *transition) uint32 {
	if c.fieldBits == 0 {
		return t.rate
	}
	offset := c.weightsOffset
	if c.Global != nil {
		offset = c.ratesOffset
	}
	return c.Rate.ApplyTo(uint32(c.getField(r, offset, t.vertex)))
}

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

// decodeState returns the weights in r. If they are not stored, each survivor
// has received the removed branches that were attached to it.
func (c *codec) decodeState(r record) graph.State {
	weights := make(graph.State, c.vertexCount)
	if c.fieldBits != 0 {
		c.unpackFields(weights, r[c.weightsOffset:])
		return weights
	}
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

func (c *codec) unpackFields(values []uint32, words []uint64) {
	fieldBits, mask := c.fieldBits, uint64(1)<<c.fieldBits-1
	for v := range values {
		bit := uint(v) * fieldBits
		values[v] = uint32(words[bit/64] >> (bit % 64) & mask)
	}
}

// An evaluator applies the rules to records. Each worker has its own.
type evaluator struct {
	*codec
	err error // the last violation of a rule's contract

	weights graph.State // scratch for a global rule
	rates   []uint32
}

// initializeRecord fills r with the initial state.
func (e *evaluator) initializeRecord(r record) {
	clear(r)
	if e.Global != nil {
		e.Global.Initialize(e.weights, e.rates)
		e.packGlobalState(r)
		return
	}
	for v := range e.vertexCount {
		e.getSurvivors(r).Toggle(v)
		if e.fieldBits != 0 {
			e.addWeight(r, int32(v), uint64(e.InitialWeight(v)))
		}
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
	receiver := e.Local.FindReceiver(int(v), survivors)
	if receiver == graph.None {
		return 0
	}
	vertex := &e.vertices[v]
	for i := vertex.firstIndex; i < vertex.firstIndex+vertex.count; i++ {
		if t := &e.transitions[i]; int(t.receiver) == receiver && survivors.Has(receiver) {
			r[e.transitionsOffset+int(i>>6)] |= 1 << (i & 63)
			return e.getRate(r, t)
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
			return c.getRate(r, &c.transitions[64*(word-c.transitionsOffset)+bits.TrailingZeros64(bit)])
		}
	}
	return 0
}

// removeVertex applies t to the words that identify r.
func (c *codec) removeVertex(r record, t *transition) {
	c.getSurvivors(r).Toggle(int(t.vertex))
	if c.fieldBits != 0 {
		weight := c.getField(r, c.weightsOffset, t.vertex)
		c.addWeight(r, t.vertex, -weight)
		c.addWeight(r, t.receiver, weight)
	}
}

// applyTransition turns r into its successor by t under a local rule, except for the key.
func (e *evaluator) applyTransition(r record, t *transition) {
	graph.Set(r[e.transitionsOffset:]).Toggle(int(t.index))
	exitRate := getExitRate(r) - e.getRate(r, t) - e.disableTransition(r, t.receiver)
	e.removeVertex(r, t)
	exitRate += e.enableTransition(r, t.receiver)
	for _, v := range e.dependents[t.vertex] {
		if v != t.receiver && e.getSurvivors(r).Has(int(v)) {
			exitRate -= e.disableTransition(r, v)
			exitRate += e.enableTransition(r, v)
		}
	}
	setExitRate(r, exitRate)
}
