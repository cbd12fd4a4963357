package treeengine

import (
	"slices"

	"tggsolve/internal/intern"
	"tggsolve/state/graph"
)

// listEdgeOrbits returns one edge of each orbit under the symmetries of the tree that fix vertex 0 and
// preserve the rates. The edges of an orbit have equal equations, which are solved once.
// An edge is given by its endpoint that is further from vertex 0.
func listEdgeOrbits(rates edgeRates) (representatives []int32) {
	tree := rates.election.Tree
	// Two branches are isomorphic if their edges have equal rates, and their children match one for one.
	isomorphismTypes := make([]uint32, len(tree.Order))
	descriptions := intern.NewPool[[]inflow](inflowsHasher{})
	for _, v := range slices.Backward(tree.Order[1:]) {
		var children []inflow
		for _, child := range tree.Children(v) {
			children = append(children, inflow{source: isomorphismTypes[child], rate: graph.NewInteger(1)})
		}
		u, parent := int(v), int(tree.Parent[v])
		edge := inflow{source: rates.leafRate(u, parent), rate: rates.toFraction(rates.leafRate(parent, u))}
		isomorphismTypes[v] = descriptions.Intern(append(mergeInflows(children), edge))
	}
	orbits := make([]uint32, len(tree.Order)) // by vertex; 0 at the root
	pool := intern.NewComparablePool[[2]uint32]()
	for _, v := range tree.Order[1:] {
		orbits[v] = 1 + pool.Intern([2]uint32{orbits[tree.Parent[v]], isomorphismTypes[v]})
		if len(pool.Values) > len(representatives) {
			representatives = append(representatives, v)
		}
	}
	return representatives
}
