package chordal

import (
	"math/big"
	"slices"

	"tggsolve/state/graph"
)

// maxStateLowerBound is where the bound saturates, far above any chain that can be enumerated.
const maxStateLowerBound = 1_000_000_000_000_000_000

// computeStateLowerBound returns the size of the largest of three families of reachable
// survivor sets: the complements of the descendant-closed sets of an elimination tree, the
// subsets of a maximum clique, and the complements of the sets of simplicial vertices.
func (r *listRule) computeStateLowerBound() *big.Int {
	// A central root gives a path n²/4 descendant-closed sets, and an end only n.
	closedSetCount := searchMaximumCardinality(r.graph, r.findCentroid()).countDescendantClosedSets()
	weights := make(graph.State, r.graph.Len())
	rates := make([]uint32, r.graph.Len())
	r.Initialize(weights, rates)
	simplicialCount := len(slices.DeleteFunc(rates, func(rate uint32) bool { return rate == 0 }))
	const maxExponent = 62
	subsetCount := int64(1)<<min(max(r.maxCliqueSize, simplicialCount), maxExponent) - 1
	return big.NewInt(min(max(closedSetCount, subsetCount), maxStateLowerBound))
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
