package enumerator

import (
	"tggsolve/state/graph"
)

// A deltaCache remembers what a transition adds to each word of a record, where the survivors
// determine the weights. That depends only on the survivors that the affected vertices' rules
// read, and those form few patterns, so most states are built without evaluating a rule.
type deltaCache struct {
	masks        []graph.Set // by transition: the vertices of its patterns; nil until the first use in a run
	entries      []uint64    // direct-mapped: 1 + a transition's index, a pattern, and a delta
	entryLength  int
	dependencies []int32 // scratch
}

const (
	deltaCacheBits = 12
	// minStatesForDeltaCache keeps small chains, which repeat no pattern, from initialising the cache.
	minStatesForDeltaCache = 128
)

// getMask returns the vertices whose survival determines the delta of t.
func (d *deltaCache) getMask(c *codec, t *transition) graph.Set {
	survivorWords := c.labelsOffset - survivorsOffset
	if d.masks == nil {
		d.masks = make([]graph.Set, len(c.transitions))
		d.entryLength = 1 + survivorWords + c.stride
		d.entries = make([]uint64, d.entryLength<<deltaCacheBits)
	}
	if d.masks[t.index] == nil {
		d.dependencies = append(d.dependencies[:0], t.vertex, t.receiver)
		d.dependencies = append(d.dependencies, c.dependents[t.vertex]...)
		for _, v := range d.dependencies[1:] {
			d.dependencies = c.AppendDependencies(d.dependencies, int(v))
		}
		mask := make(graph.Set, survivorWords)
		for _, v := range d.dependencies {
			mask[v/64] |= 1 << (v % 64)
		}
		d.masks[t.index] = mask
	}
	return d.masks[t.index]
}

// getDelta returns the successor of source by t, minus source. It is valid until the next call.
func (d *deltaCache) getDelta(e *evaluator, t *transition, mask graph.Set, source record) record {
	survivors := source[survivorsOffset:][:len(mask)]
	tag := uint64(t.index) + 1
	hash := t.keyDelta
	for i, word := range mask {
		hash = (hash ^ hash>>32 ^ word&survivors[i]) * keyMultiplier
	}
	entry := d.entries[int(hash>>(64-deltaCacheBits))*d.entryLength:][:d.entryLength]
	pattern, delta := entry[1:][:len(mask)], entry[1+len(mask):]
	difference := entry[0] ^ tag
	for i, word := range mask {
		difference |= pattern[i] ^ word&survivors[i]
	}
	if difference == 0 {
		return delta
	}
	entry[0] = tag
	for i, word := range mask {
		pattern[i] = word & survivors[i]
	}
	copy(delta, source)
	e.applyTransition(delta, t)
	setLabel(delta, Label(source[tagOffset]))
	for i, word := range source {
		delta[i] -= word
	}
	delta[keyOffset] = t.keyDelta
	return delta
}
