package treeengine

import (
	"encoding/binary"
	"slices"

	"tggsolve/state/graph"
)

// A block is a twin class C, with its closed neighbourhood K. See [blockSolver].
// It stands for every choice of as many vertices from each orbit.
type block struct {
	clique *clique               // the orbits that have a vertex in K
	twins  vertexMask            // those that are in C
	counts [maxCliqueSize]uint32 // by orbit of the clique: its vertices in K, which are all of them outside C
}

// A blockKey identifies a block among those of its clique.
type blockKey struct {
	twins         vertexMask
	encodedCounts string // empty if every orbit is complete
}

// A labelling is one state of a block.
type labelling struct {
	labels      []uint32         // by twin: orbit by orbit, and ascending within each
	rates       []graph.Fraction // by twin; 0 for an inactive one
	exitRate    graph.Fraction
	probability polyIndex // summed over the choices of vertices, and the orders of the labels
}

// findIncompleteOrbits returns the orbits of b that have lost some of their vertices.
func (s *blockSolver) findIncompleteOrbits(b *block) (mask vertexMask) {
	for index, orbit := range b.clique.vertices {
		if b.counts[index] < s.graph.sizes[orbit] {
			mask |= 1 << index
		}
	}
	return mask
}

func (s *blockSolver) encodeBlock(b *block) blockKey {
	var encoded []byte
	if s.findIncompleteOrbits(b) != 0 {
		for _, count := range b.counts[:len(b.clique.vertices)] {
			encoded = binary.AppendUvarint(encoded, uint64(count))
		}
	}
	return blockKey{twins: b.twins, encodedCounts: string(encoded)}
}

// newCompleteBlock returns the block of k that has every vertex of its orbits.
func (s *blockSolver) newCompleteBlock(k *clique, twins vertexMask) block {
	b := block{clique: k, twins: twins}
	for index, orbit := range k.vertices {
		b.counts[index] = s.graph.sizes[orbit]
	}
	return b
}

// addTwin returns b with one more twin from an orbit, which is in C or else adjacent to all of K.
// It also returns the index of that orbit in the new clique.
func (s *blockSolver) addTwin(b block, orbit int32) (extended block, index int) {
	index, isInClique := slices.BinarySearch(b.clique.vertices, orbit)
	if isInClique {
		b.counts[index]++
		return b, index
	}
	lowerTwins := b.twins & (1<<index - 1)
	b.clique = s.extendClique(b.clique, orbit, index)
	b.twins = lowerTwins | 1<<index | (b.twins^lowerTwins)<<1
	copy(b.counts[index+1:], b.counts[index:])
	b.counts[index] = 1
	return b, index
}

// countTwinsBefore returns the offset, in a labelling, of the orbit at index.
func (b *block) countTwinsBefore(index int) (twinCount int) {
	for i, count := range b.counts[:index] {
		if b.twins.has(i) {
			twinCount += int(count)
		}
	}
	return twinCount
}

// countRemoved returns the total size of the components of G − K that are adjacent to the orbits in mask.
// A removed vertex of an incomplete orbit is adjacent to all of K, and so is its whole component.
func (s *blockSolver) countRemoved(b *block, mask vertexMask) uint32 {
	size := b.clique.fullSize
	for index, orbit := range b.clique.vertices {
		if b.counts[index] < s.graph.sizes[orbit] {
			size += s.graph.sizes[orbit] - b.counts[index]
			mask |= 1 << index
		}
	}
	for _, g := range b.clique.groups {
		if g.mask&mask != 0 {
			size += g.size
		}
	}
	return size
}

// countRepeats returns the length of the run of equal values that starts labels.
func countRepeats(labels []uint32) (count int) {
	for count < len(labels) && labels[count] == labels[0] {
		count++
	}
	return count
}
