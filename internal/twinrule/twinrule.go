// Package twinrule is the contract between the rules on chordal graphs and the block recursion that solves them.
package twinrule

// A Rule certifies that a rule on a chordal graph removes only simplicial vertices, and
// acts on one twin class at a time. A twin class is a maximal set of adjacent simplicial
// survivors. Its labels and rates depend only on the removed components that are adjacent
// to it, so the tree engine can solve the election without its states. The rule must
// treat the twins alike, whatever their order.
type Rule interface {
	// Order lists the vertices so that the earlier neighbours of each form a clique.
	Order() []int32
	// IsCandidate reports whether the rule may choose twin i after a removal.
	// It chooses uniformly among its candidates.
	IsCandidate(twinClass TwinClass, i int) bool
	// Relabel sets the label of every twin after a removal. chosen is a candidate, or −1 if there are none.
	Relabel(twinClass TwinClass, chosen int)
	// ComputeWeight returns the rate of twin i before the rate law, or 0 if it is inactive.
	// isFinal reports that the twins are all the survivors, of which there are at least two.
	ComputeWeight(labels []uint32, i int, isFinal bool) uint32
}

// A TwinClass is a twin class just after the removal of a neighbour.
// Its slices have an element for each twin.
type TwinClass struct {
	Labels        []uint32 // 0 for a twin that was not simplicial before
	IsNeighbor    []bool   // of the vertex that was just removed
	RemovedCounts []uint32 // the total size of the removed components that are adjacent to the twin
	RemovedCount  uint32   // the same for the whole twin class
	IsFinal       bool     // the twins are all the survivors
}
