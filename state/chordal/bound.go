package chordal

import (
	"math/big"
	"slices"
)

// maxStateLowerBound is where the bound saturates, far above any chain that can be enumerated.
const maxStateLowerBound = 1_000_000_000_000_000_000

// computeStateLowerBound returns the size of the largest of three families of reachable
// survivor sets: the complements of the descendant-closed sets of an elimination tree, the
// subsets of a maximum clique, and the complements of the sets of simplicial vertices.
func (o *searchOrder) computeStateLowerBound() *big.Int {
	const maxExponent = 62
	simplicialCount := 0
	for v := 0; v < o.graph.Len() && simplicialCount < maxExponent; v++ {
		if _, _, isFound := o.findNonAdjacentPair(o.graph.Neighbors(v)); !isFound {
			simplicialCount++
		}
	}
	bound := int64(1)<<min(max(o.maxCliqueSize, simplicialCount), maxExponent) - 1
	if bound < maxStateLowerBound {
		// A central root gives a path n²/4 descendant-closed sets, and an end only n.
		bound = max(bound, searchMaximumCardinality(o.graph, o.findCentroid()).countDescendantClosedSets())
	}
	return big.NewInt(min(bound, maxStateLowerBound))
}

// findCentroid returns the deepest vertex whose branch of the elimination tree holds most vertices.
func (o *searchOrder) findCentroid() int32 {
	descendantCounts := make([]int, len(o.vertices))
	for _, v := range slices.Backward(o.vertices[1:]) {
		if 2*(descendantCounts[v]+1) > len(o.vertices) {
			return v
		}
		descendantCounts[o.parents[v]] += descendantCounts[v] + 1
	}
	return o.vertices[0]
}

// countDescendantClosedSets counts those without the root, as f(v) = Π (1 + f(child)). Each
// can be removed from the leaves up, because all later neighbours of a vertex are its descendants.
// Under "chordal", each removal can activate the parent.
func (o *searchOrder) countDescendantClosedSets() int64 {
	counts := slices.Repeat([]int64{1}, len(o.vertices))
	for _, v := range slices.Backward(o.vertices[1:]) {
		parent, factor := o.parents[v], counts[v]+1
		if counts[parent] > maxStateLowerBound/factor {
			return maxStateLowerBound
		}
		counts[parent] *= factor
	}
	return counts[o.vertices[0]]
}
