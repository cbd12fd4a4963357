package treeengine

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"tggsolve/internal/twinrule"
	"tggsolve/state/graph"
)

// A blockBuilder applies the rule to the transitions into one block, and collects them by labelling.
type blockBuilder struct {
	rule   twinrule.Rule
	clique *clique
	twins  vertexMask

	class         twinrule.TwinClass
	earlierLabels []uint32

	states       []labelling
	stateIndexes map[string]int // by the encoding of the labels
	inflows      [][]inflow     // by state
	inflowCount  int
	key          []byte // scratch
}

func (s *blockSolver) newBlockBuilder(k *clique, twins vertexMask) *blockBuilder {
	twinCount := bits.OnesCount32(uint32(twins))
	b := &blockBuilder{
		rule: s.election.Twins, clique: k, twins: twins,
		earlierLabels: make([]uint32, twinCount), stateIndexes: map[string]int{},
		class: twinrule.TwinClass{
			Labels: make([]uint32, twinCount), IsNeighbor: make([]bool, twinCount),
			RemovedCount: countRemoved(k, twins), IsFinal: twins == k.fullMask(),
		},
	}
	for index := range k.vertices {
		if twins.has(index) {
			b.class.RemovedCounts = append(b.class.RemovedCounts, countRemoved(k, 1<<index))
		}
	}
	return b
}

// countRemoved returns the total size of the components of G − K that are adjacent to mask.
func countRemoved(k *clique, mask vertexMask) uint32 {
	size := k.fullSize
	for _, g := range k.groups {
		if g.mask&mask != 0 {
			size += g.size
		}
	}
	return size
}

// setEarlierState describes the state before a removal that is adjacent to neighbors. The vertices
// of earlierTwins were simplicial, and had the labels in first and then those in second.
func (b *blockBuilder) setEarlierState(earlierTwins, neighbors vertexMask, first, second []uint32) {
	var buffer [maxCliqueSize]uint32
	labels := append(append(buffer[:0], first...), second...)
	i := 0
	for index := range b.clique.vertices {
		if !b.twins.has(index) {
			continue
		}
		b.class.IsNeighbor[i] = neighbors.has(index)
		b.earlierLabels[i] = 0
		if earlierTwins.has(index) {
			b.earlierLabels[i], labels = labels[0], labels[1:]
		}
		i++
	}
}

// addTransition divides the flux rate × source from the earlier state among the rule's choices.
func (b *blockBuilder) addTransition(source polyIndex, rate graph.Fraction) {
	copy(b.class.Labels, b.earlierLabels)
	choiceCount := b.rule.CountChoices(b.class)
	rate = rate.Quo(graph.NewInteger(int64(choiceCount)))
	for choice := range choiceCount {
		copy(b.class.Labels, b.earlierLabels)
		b.rule.Relabel(b.class, choice)
		index := b.findState(b.class.Labels)
		b.inflows[index] = append(b.inflows[index], inflow{source: source, rate: rate})
	}
	b.inflowCount += choiceCount
}

func (b *blockBuilder) findState(labels []uint32) int {
	if b.class.IsFinal && len(labels) == 1 { // a leader has one state, whatever its history
		labels[0] = 1
	}
	b.key = b.key[:0]
	for _, label := range labels {
		b.key = binary.LittleEndian.AppendUint32(b.key, label)
	}
	index, exists := b.stateIndexes[string(b.key)]
	if !exists {
		index = len(b.states)
		b.stateIndexes[string(b.key)] = index
		b.states = append(b.states, labelling{labels: slices.Clone(labels)})
		b.inflows = append(b.inflows, nil)
	}
	return index
}
