package ranked

import (
	"math/bits"

	"tggsolve/state/graph"
)

// A survivorTable numbers distinct sets of survivors within one part of the cut. A record is
// a hash, the survivors, and the leaves: those with at most one tree neighbour among them.
type survivorTable struct {
	rule              *leafRule
	setLength, stride int // in words
	count             int
	records           []uint64
	slots             []uint32 // 1 + an index, by open addressing on the high bits of the hash
	hashShift         uint
}

// reset empties t for about expectedCount sets.
func (t *survivorTable) reset(rule *leafRule, expectedCount int) {
	t.rule = rule
	t.setLength = (len(rule.Tree.Order) + 63) / 64
	t.stride = 1 + 2*t.setLength
	t.count = 0
	t.records = t.records[:0]
	t.resizeSlots(expectedCount)
}

func (t *survivorTable) resizeSlots(expectedCount int) {
	const slotsPerSet = 4
	indexBits := bits.Len(uint(slotsPerSet * (expectedCount + 1)))
	t.slots = resetSlice(t.slots, 1<<indexBits)
	t.hashShift = uint(64 - indexBits)
	for i := range t.count {
		slot := t.records[i*t.stride] >> t.hashShift
		for t.slots[slot] != 0 {
			slot = (slot + 1) % uint64(len(t.slots))
		}
		t.slots[slot] = uint32(i + 1)
	}
}

func (t *survivorTable) survivors(i int) graph.Set { return t.records[i*t.stride+1:][:t.setLength] }

func (t *survivorTable) leaves(i int) graph.Set {
	return t.records[i*t.stride+1+t.setLength:][:t.setLength]
}

func (t *survivorTable) countBytes() int { return 8*cap(t.records) + 4*cap(t.slots) }

// addPart adds the first set. No removal leads to it, so it takes no slot.
func (t *survivorTable) addPart(part graph.Set) {
	t.records = resetSlice(t.records, t.stride)
	t.count = 1
	copy(t.survivors(0), part)
	for v := range part.All() {
		if _, degree := t.rule.findEdge(v, part); degree <= 1 {
			addMember(t.leaves(0), v)
		}
	}
}

// internSuccessor returns the index in t of set i of source, without its leaf v.
func (t *survivorTable) internSuccessor(source *survivorTable, i, v int, receiver int32) (index int, isNew bool) {
	record := source.records[i*t.stride:][:t.stride]
	hash := record[0] + hashVertex(v)
	slot := hash >> (t.hashShift & 63)
	for ; t.slots[slot] != 0; slot = (slot + 1) & uint64(len(t.slots)-1) {
		index = int(t.slots[slot] - 1)
		if t.records[index*t.stride] == hash && isSetWithout(t.survivors(index), record[1:], v) {
			return index, false
		}
	}
	index = t.count
	t.count++
	t.slots[slot] = uint32(t.count)
	t.records = append(growGeometrically(t.records, t.stride), record...)
	t.records[index*t.stride] = hash
	survivors, leaves := t.survivors(index), t.leaves(index)
	survivors.Toggle(v)
	leaves.Toggle(v)
	if survivors.Has(int(receiver)) {
		if _, degree := t.rule.findEdge(int(receiver), survivors); degree <= 1 {
			addMember(leaves, int(receiver))
		}
	}
	if 2*t.count > len(t.slots) {
		t.resizeSlots(t.count)
	}
	return index, true
}

// isSetWithout reports whether s is superset without its member v.
func isSetWithout(s, superset graph.Set, v int) bool {
	differenceCount := 0
	for i, word := range superset[:len(s)] {
		if word != s[i] {
			differenceCount++
		}
	}
	return differenceCount == 1 && s[v>>6] == superset[v>>6]^1<<(v&63)
}

// hashVertex returns the Zobrist hash of v.
func hashVertex(v int) uint64 {
	z := uint64(v+1) * 0x9e3779b97f4a7c15
	return (z ^ z>>31) * 0xbf58476d1ce4e5b9
}

// growGeometrically makes room for count more elements. It doubles, where append would add a quarter.
func growGeometrically[T any](s []T, count int) []T {
	if len(s)+count <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+count), s...)
}
