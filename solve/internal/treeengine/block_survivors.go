package treeengine

import (
	"iter"
	"math/bits"

	"tggsolve/internal/poly"
	"tggsolve/state/graph"
)

// computeMeanSurvivors subtracts the expected number of removals from the initial survivors. The twin class
// of the block (K, C) exists with the block's probability, times that of K − C not being simplicial.
func (s *blockSolver) computeMeanSurvivors() poly.Poly {
	var removalRates []inflow
	for _, k := range s.cliques { // the elections have visited every clique
		if s.hasRemovedVertex(k) {
			continue
		}
		for twins := k.fullMask(); twins > 0; twins-- {
			coverProbability, isPossible := s.computeCoverProbability(k, k.fullMask()&^twins)
			if !isPossible {
				continue
			}
			for b := range s.iterateBlocks(k, twins) {
				for _, state := range s.solveBlock(b) {
					source := s.multiply(state.probability, coverProbability)
					removalRates = append(removalRates, inflow{source: source, rate: state.exitRate})
				}
			}
		}
	}
	removalCount := s.polys.Values[s.solveEquation(graph.Fraction{}, removalRates, allMoments)]
	return poly.One.Scale(int64(len(s.graph.orbits) - len(s.election.History))).Sub(removalCount)
}

// computeCoverProbability returns the probability that each vertex of mask is adjacent to a
// surviving component whose boundary is within mask. It is a sum by inclusion and exclusion,
// over the vertices whose components are all removed.
func (s *blockSolver) computeCoverProbability(k *clique, mask vertexMask) (probability polyIndex, isPossible bool) {
	var coveredMask vertexMask
	for _, g := range k.groups {
		if g.mask&^mask == 0 {
			coveredMask |= g.mask
		}
	}
	if coveredMask != mask {
		return 0, false
	}
	summands := []inflow{{source: oneIndex, rate: graph.NewInteger(1)}}
	for subset := mask; subset > 0; subset = (subset - 1) & mask {
		product := oneIndex
		for _, g := range k.groups {
			if g.mask&^mask == 0 && g.mask&subset != 0 {
				product = s.multiply(product, s.multiplyGroup(g))
			}
		}
		sign := 1 - 2*(bits.OnesCount32(uint32(subset))%2)
		summands = append(summands, inflow{source: product, rate: graph.NewInteger(int64(sign))})
	}
	return s.intern(s.sumInflows(summands)), true
}

// iterateBlocks yields the blocks of k that have these twins, with each number of vertices from each of their orbits.
func (s *blockSolver) iterateBlocks(k *clique, twins vertexMask) iter.Seq[block] {
	return func(yield func(block) bool) {
		for b := s.newCompleteBlock(k, twins); yield(b); {
			index := 0
			for ; index < len(k.vertices) && (b.counts[index] == 1 || !twins.has(index)); index++ {
				b.counts[index] = s.graph.sizes[k.vertices[index]]
			}
			if index == len(k.vertices) {
				return
			}
			b.counts[index]--
		}
	}
}
