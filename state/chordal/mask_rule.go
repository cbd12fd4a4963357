package chordal

import (
	"math/bits"

	"tggsolve/state/graph"
)

// maxMaskVertices is the largest vertex count for which a set of vertices fits a word.
const maxMaskVertices = 64

// A maskRule makes the update of a [listRule] with one word for each set of vertices.
type maskRule struct {
	*listRule
	closedNeighborhoods [maxMaskVertices]uint64
}

func newMaskRule(rule *listRule) *maskRule {
	r := &maskRule{listRule: rule}
	for v := range rule.graph.Len() {
		r.closedNeighborhoods[v] = 1 << v
		for _, u := range rule.graph.Neighbors(v) {
			r.closedNeighborhoods[v] |= 1 << u
		}
	}
	return r
}

func (r *maskRule) RemoveVertex(weights graph.State, rates []uint32, v int) (isDeterminedBySurvivors bool) {
	var survivors uint64
	for u, weight := range weights {
		survivors |= uint64(min(weight, 1)) << (u & 63)
	}
	removed := ^survivors
	survivors &^= 1 << v
	neighbors := r.closedNeighborhoods[v] & survivors
	weight := weights[v]
	weights[v] = 0
	rates[v] = 0
	wasClique := neighbors == survivors
	if !wasClique && !r.updateNeighbors(weights, rates, v, weight, removed, survivors) {
		return true
	}
	var buffer [maxMaskVertices]int32
	clique := buffer[:0]
	for rest := survivors; rest != 0; rest &= rest - 1 {
		clique = append(clique, int32(bits.TrailingZeros64(rest)))
	}
	if !wasClique {
		fixCliqueWeights(weights, clique)
	}
	setCliqueRates(weights, rates, clique)
	return false
}

// updateNeighbors transfers the weight of v and activates its neighbours. The set removed
// excludes v, and so does survivors. It reports whether the survivors are now a clique.
func (r *maskRule) updateNeighbors(
	weights graph.State, rates []uint32, v int, weight uint32, removed, survivors uint64,
) (isClique bool) {
	neighbors := r.closedNeighborhoods[v] & survivors
	var reachable uint64 // the vertices adjacent to a surviving neighbour
	for rest := neighbors; rest != 0; rest &= rest - 1 {
		u := bits.TrailingZeros64(rest)
		weights[u] += weight
		reachable |= r.closedNeighborhoods[u]
	}
	for roots := r.closedNeighborhoods[v] & reachable & removed; roots != 0; {
		component, closure := r.findComponent(roots&-roots, removed)
		roots &^= component
		for rest := closure & neighbors; rest != 0; rest &= rest - 1 {
			weights[bits.TrailingZeros64(rest)] -= uint32(bits.OnesCount64(component))
		}
	}
	for rest := neighbors; rest != 0; rest &= rest - 1 {
		u := bits.TrailingZeros64(rest)
		neighborhood := r.closedNeighborhoods[u] & survivors
		if rates[u] != 0 || r.isClique(neighborhood) {
			rates[u] = weights[u]
			isClique = isClique || neighborhood == survivors
		}
	}
	return isClique
}

// findComponent returns the component of removed that contains root, alone and with its neighbours.
func (r *maskRule) findComponent(root, removed uint64) (component, closure uint64) {
	for frontier := root; frontier != 0; frontier = closure & removed &^ component {
		component |= frontier
		for ; frontier != 0; frontier &= frontier - 1 {
			closure |= r.closedNeighborhoods[bits.TrailingZeros64(frontier)]
		}
	}
	return component, closure
}

func (r *maskRule) isClique(vertices uint64) bool {
	for rest := vertices; rest != 0; rest &= rest - 1 {
		if vertices&^r.closedNeighborhoods[bits.TrailingZeros64(rest)] != 0 {
			return false
		}
	}
	return true
}
