package enumerator

import (
	"math/bits"

	"tggsolve/internal/arena"
)

// A builder builds one block at a time, in tables that fit the cache. Each worker
// has its own, so there are no locks.
type builder struct {
	evaluator
	blockTable
	deltas deltaCache
	moveLinker

	headers [groupSize][survivorsOffset]uint64 // of the current group of sources
	scratch record

	arenas          [2]arena.Arena[uint64] // for even and odd layers
	currentArena    *arena.Arena[uint64]
	reportedWords   int // of the arenas, as last added to the enumerator's total
	transitionCount int64
	_               [64]byte // prevents false sharing between workers
}

func (b *builder) reset(c *codec) {
	b.codec = c
	b.block.codec = c
	b.deltas.masks = nil
	b.err = nil
	b.transitionCount = 0
	b.scratch = resizeSlice(b.scratch, c.stride)
	b.moveLinker.rule = nil
}

// buildBlock builds the block that the inflows lead to, or the initial state if there are none.
func (b *builder) buildBlock(inflows []inflow) {
	maxSourceCount := 0
	for _, in := range inflows {
		maxSourceCount = max(maxSourceCount, in.source.stateCount)
	}
	b.resetTable(maxSourceCount)
	b.reserveStates(1)
	switch {
	case b.storesLabels:
		b.startLabelledBlock(len(inflows) == 0)
	case len(inflows) == 0:
		b.initializeRecord(b.appendState(&b.slots[0], 0))
	}
	for _, in := range inflows {
		b.linkInflow(in)
	}
	b.publishBlock()
}

// linkInflow applies each transition to a group of sources at a time. The group stays in the
// L1 cache, and repeats of one transition take the same branches.
func (b *builder) linkInflow(in inflow) {
	p := in.source
	groupCount := countGroups(p.stateCount)
	for group := range groupCount {
		records := p.records[group*groupSize*b.stride:]
		if b.hasExactKeys {
			b.loadHeaders(records)
		}
		for remaining := in.mask; remaining != 0; remaining &= remaining - 1 {
			bit := bits.TrailingZeros64(remaining)
			column := in.firstColumn + bits.OnesCount64(p.enabled[in.word]&(1<<bit-1))
			switch sources, t := p.columns[column*groupCount+group], &b.transitions[64*in.word+bit]; {
			case sources == 0:
			case b.storesLabels:
				b.linkMoves(t, p, records, sources)
			default:
				b.linkTransition(t, records, sources)
			}
		}
	}
}

// loadHeaders copies the keys and tags of a group. Sequential reads hide the latency of memory,
// which the scattered reads of the inner loop would not.
func (b *builder) loadHeaders(records []uint64) {
	stride := b.stride
	for i := 0; i < groupSize && i*stride < len(records); i++ {
		b.headers[i] = [survivorsOffset]uint64(records[i*stride:])
	}
}

// linkTransition adds the arc of t from each record whose bit is set in sources.
func (b *builder) linkTransition(t *transition, records []uint64, sources uint64) {
	if b.hasExactKeys {
		sources = b.linkKnownStates(t, sources)
	}
	if sources == 0 {
		return
	}
	sourceCount := bits.OnesCount64(sources)
	b.reserveStates(sourceCount)
	if b.hasExactKeys && sourceCount > 1 && len(b.entries) >= minStatesForDeltaCache {
		b.linkNewStates(t, records, sources)
		return
	}
	for ; sources != 0; sources &= sources - 1 {
		source := records[bits.TrailingZeros64(sources)*b.stride:][:b.stride]
		b.linkLocal(t, source)
	}
}

// linkKnownStates is the inner loop of the enumeration. It adds the arc wherever
// the first probe finds the successor, and returns the other sources.
func (b *builder) linkKnownStates(t *transition, sources uint64) uint64 {
	for remaining := sources; remaining != 0; remaining &= remaining - 1 {
		header := &b.headers[bits.TrailingZeros64(remaining)%groupSize]
		key := header[keyOffset] + t.keyDelta
		e := &b.entries[b.slots[key>>(b.keyShift&63)]]
		if next := e.nextArc; e.key == key && next < e.endArc {
			e.nextArc++
			b.arcs[next] = Arc{Source: Label(header[tagOffset]), Rate: t.rate}
			sources ^= remaining & -remaining
		}
	}
	return sources
}

// linkNewStates is linkLocal for exact keys, with the rule evaluated through the cache.
func (b *builder) linkNewStates(t *transition, records []uint64, sources uint64) {
	mask := b.deltas.getMask(b.codec, t)
	for ; sources != 0; sources &= sources - 1 {
		source := records[bits.TrailingZeros64(sources)*b.stride:][:b.stride]
		key := source[keyOffset] + t.keyDelta
		slot := b.findSlot(key, nil)
		if *slot == 0 {
			delta := b.deltas.getDelta(&b.evaluator, t, mask, source)[:len(source)]
			successor := b.appendState(slot, key)[:len(source)]
			for i, word := range source {
				successor[i] = word + delta[i]
			}
		}
		b.appendArc(*slot, Arc{Source: Label(source[tagOffset]), Rate: t.rate})
	}
}

// linkLocal adds the arc of t from source, and the successor if it is new.
func (b *builder) linkLocal(t *transition, source record) {
	key := source[keyOffset] + t.keyDelta
	var identity []uint64
	if !b.hasExactKeys {
		copy(b.scratch, source[:b.labelsOffset])
		b.getSurvivors(b.scratch).Toggle(int(t.vertex))
		identity = b.scratch[survivorsOffset:b.labelsOffset]
	}
	slot := b.findSlot(key, identity)
	if *slot == 0 {
		successor := b.appendState(slot, key)
		copy(successor, source)
		successor[keyOffset] = key
		b.applyTransition(successor, t)
	}
	b.appendArc(*slot, Arc{Source: Label(source[tagOffset]), Rate: t.rate})
}
