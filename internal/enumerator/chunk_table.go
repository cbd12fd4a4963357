package enumerator

import (
	"math"
	"math/bits"
	"slices"
)

// A chunkTable is a chunk under construction, with a hash table of its states.
//
// The ordinal of a state is 1 + its index, so that 0 can mark an empty slot.
type chunkTable struct {
	records      []uint64
	recordLength int
	arcsPerState int

	slots    []uint32 // ordinals, by open addressing on the high bits of the key
	keyShift uint
	entries  []entry // by ordinal
	arcs     []Arc   // a list of arcsPerState elements for each state
}

// An entry is the key of a state, and the unused part of its list of arcs.
type entry struct {
	key             uint64
	nextArc, endArc uint32
}

const (
	minArcsPerState = 4
	maxChunkArcs    = math.MaxUint32 // the range of an entry's indexes
	// Slots are small, so a sparse table is cheaper than the collisions of a dense one.
	initialSlotsPerState, minSlotsPerState = 16, 2
)

// resetTable empties t for a chunk of about stateCount states.
func (t *chunkTable) resetTable(stateCount int) {
	t.records = t.records[:0]
	t.arcsPerState = max(t.arcsPerState, minArcsPerState)
	t.entries = append(t.entries[:0], entry{})
	t.resizeSlots(stateCount)
}

func (t *chunkTable) resizeSlots(stateCount int) {
	indexBits := bits.Len(uint(initialSlotsPerState * stateCount))
	t.slots = resizeSlice(t.slots, 1<<indexBits)
	t.keyShift = uint(64 - indexBits)
	clear(t.slots)
	for i, e := range t.entries[1:] {
		index := int(e.key >> t.keyShift)
		for t.slots[index] != 0 {
			index = (index + 1) % len(t.slots)
		}
		t.slots[index] = uint32(i + 1)
	}
}

// reserveStates makes room for count more calls of appendState.
func (t *chunkTable) reserveStates(count int) {
	ordinalCount := len(t.entries) + count
	if minSlotsPerState*ordinalCount > len(t.slots) {
		t.resizeSlots(ordinalCount)
	}
	if ordinalCount > cap(t.entries) {
		t.entries = slices.Grow(t.entries, 2*ordinalCount)
	}
	if wordCount := ordinalCount * t.recordLength; wordCount > cap(t.records) {
		t.records = slices.Grow(t.records, 2*wordCount)
	}
	if arcCount := ordinalCount * t.arcsPerState; arcCount > len(t.arcs) {
		t.arcs = append(t.arcs, make([]Arc, arcCount)...)
	}
}

// findSlot returns the slot of the state that has this key and has the words of identity
// from survivorsOffset on, or else the empty slot where it belongs.
func (t *chunkTable) findSlot(key uint64, identity []uint64) *uint32 {
	for index := key >> (t.keyShift & 63); ; index = (index + 1) & uint64(len(t.slots)-1) {
		slot := &t.slots[index]
		if *slot == 0 || t.entries[*slot].key == key && t.hasIdentity(*slot, identity) {
			return slot
		}
	}
}

func (t *chunkTable) hasIdentity(ordinal uint32, identity []uint64) bool {
	return slices.Equal(identity, t.getRecord(ordinal)[survivorsOffset:][:len(identity)])
}

// appendState puts a state without arcs in an empty slot, and returns its record for the caller to fill.
func (t *chunkTable) appendState(slot *uint32, key uint64) record {
	ordinal, start := len(t.entries), len(t.records)
	*slot = uint32(ordinal)
	t.entries = t.entries[:ordinal+1]
	firstArc := (ordinal - 1) * t.arcsPerState
	t.entries[ordinal] = entry{key: key, nextArc: uint32(firstArc), endArc: uint32(firstArc + t.arcsPerState)}
	t.records = t.records[:start+t.recordLength]
	return t.records[start:]
}

func (t *chunkTable) appendArc(ordinal uint32, arc Arc) {
	e := &t.entries[ordinal]
	if e.nextArc == e.endArc {
		t.growArcLists()
	}
	t.arcs[e.nextArc] = arc
	e.nextArc++
}

// growArcLists raises the number of arcs that each state can hold.
func (t *chunkTable) growArcLists() {
	oldCapacity := t.arcsPerState
	capacity := oldCapacity + 1 + oldCapacity/8
	arcs := make([]Arc, len(t.arcs)/oldCapacity*capacity)
	for i := range len(t.entries) - 1 {
		e := &t.entries[i+1]
		inDegree := copy(arcs[i*capacity:], t.arcs[i*oldCapacity:e.nextArc])
		e.nextArc = uint32(i*capacity + inDegree)
		e.endArc = uint32((i + 1) * capacity)
	}
	t.arcs = arcs
	t.arcsPerState = capacity
}

func (t *chunkTable) getRecord(ordinal uint32) record {
	return t.records[int(ordinal-1)*t.recordLength:]
}
