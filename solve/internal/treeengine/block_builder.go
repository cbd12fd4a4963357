package treeengine

import (
	"math/bits"
	"slices"

	"tggsolve/internal/twinrule"
	"tggsolve/state/graph"
)

// A blockBuilder applies the rule to the transitions into one block, and collects them by labelling.
type blockBuilder struct {
	block
	rule      twinrule.Rule
	twinClass twinrule.TwinClass
	orbits    []twinRange // those in C

	earlierLabels []uint32 // by twin, before the transition that is being added

	states        []labelling
	sortedIndexes []int32    // of the states, in the order of their labels
	inflows       [][]inflow // by state
	inflowCount   int
}

// A twinRange locates the twins of one orbit in a labelling.
type twinRange struct{ orbitIndex, start, end int }

// A choice is a twin that the rule may choose, and the number of interchangeable ones that it stands for.
type choice struct{ twin, count int }

func (s *blockSolver) newBlockBuilder(target block) *blockBuilder {
	twinCount := target.countTwinsBefore(len(target.clique.vertices))
	storage := make([]uint32, 3*twinCount) // one allocation, because a large graph has millions of blocks
	b := &blockBuilder{
		orbits: make([]twinRange, 0, bits.OnesCount32(uint32(target.twins))),
		block:  target, rule: s.election.Twins,
		earlierLabels: storage[:twinCount],
		twinClass: twinrule.TwinClass{
			Labels: storage[twinCount : 2*twinCount], RemovedCounts: storage[2*twinCount:],
			IsNeighbor:   make([]bool, twinCount),
			RemovedCount: s.countRemoved(&target, target.twins), IsFinal: target.twins == target.clique.fullMask(),
		},
	}
	for index, count := range b.counts[:len(b.clique.vertices)] {
		if b.twins.has(index) {
			start := b.countTwinsBefore(index)
			b.orbits = append(b.orbits, twinRange{orbitIndex: index, start: start, end: start + int(count)})
			fill(b.twinClass.RemovedCounts[start:][:count], s.countRemoved(&target, 1<<index))
		}
	}
	return b
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}

// setEarlierState describes the state before a removal that is adjacent to neighbors. The
// orbits of earlierTwins were simplicial, and their twins had the given labels.
func (b *blockBuilder) setEarlierState(earlierTwins, neighbors vertexMask, labels []uint32) {
	clear(b.earlierLabels)
	for _, r := range b.orbits {
		fill(b.twinClass.IsNeighbor[r.start:r.end], neighbors.has(r.orbitIndex))
		if earlierTwins.has(r.orbitIndex) {
			labels = labels[copy(b.earlierLabels[r.start:r.end], labels):]
		}
	}
}

// addTransition divides the flux rate × source from the earlier state among the rule's choices.
func (b *blockBuilder) addTransition(source polyIndex, rate graph.Fraction) {
	var buffer [maxCliqueSize]choice
	choices, candidateCount := b.listChoices(buffer[:])
	for _, c := range choices {
		copy(b.twinClass.Labels, b.earlierLabels)
		b.rule.Relabel(b.twinClass, c.twin)
		index := b.findState(b.twinClass.Labels)
		share := inflow{source: source, rate: scaleRate(rate, c.count, candidateCount)}
		b.inflows[index] = append(b.inflows[index], share)
	}
	b.inflowCount += len(choices)
}

// scaleRate returns rate × numerator/denominator. That factor is mostly 1.
func scaleRate(rate graph.Fraction, numerator, denominator int) graph.Fraction {
	if numerator == denominator {
		return rate
	}
	return rate.Mul(graph.NewInteger(int64(numerator))).Quo(graph.NewInteger(int64(denominator)))
}

// listChoices returns the rule's candidates, and their total count. If it has none, the one choice is no twin.
func (b *blockBuilder) listChoices(buffer []choice) (choices []choice, candidateCount int) {
	copy(b.twinClass.Labels, b.earlierLabels)
	choices = buffer[:0]
	for _, r := range b.orbits {
		for twin := r.start; twin < r.end; {
			count := countRepeats(b.earlierLabels[twin:r.end])
			if b.rule.IsCandidate(b.twinClass, twin) {
				choices = append(choices, choice{twin: twin, count: count})
				candidateCount += count
			}
			twin += count
		}
	}
	if candidateCount == 0 {
		choices = append(choices, choice{twin: graph.None, count: 1})
	}
	return choices, max(candidateCount, 1)
}

// findState returns the index of the state with these labels, which it sorts within each orbit.
func (b *blockBuilder) findState(labels []uint32) int {
	if b.twinClass.IsFinal && len(labels) == 1 { // a leader has one state, whatever its history
		labels[0] = 1
	}
	for _, r := range b.orbits {
		if r.end-r.start > 1 {
			slices.Sort(labels[r.start:r.end])
		}
	}
	compareLabels := func(index int32, target []uint32) int { return slices.Compare(b.states[index].labels, target) }
	position, exists := slices.BinarySearchFunc(b.sortedIndexes, labels, compareLabels)
	if !exists {
		b.sortedIndexes = slices.Insert(b.sortedIndexes, position, int32(len(b.states)))
		b.states = append(b.states, labelling{labels: slices.Clone(labels)})
		b.inflows = append(b.inflows, nil)
	}
	return int(b.sortedIndexes[position])
}
