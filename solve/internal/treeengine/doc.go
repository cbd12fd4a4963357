// Package treeengine solves an election without enumerating states: leaf removal by the edges
// of its tree, and a [twinrule.Rule] by the blocks that [blockSolver] describes.
//
// For the tree edge u→v, suppose that v is never removed. Let F(t) be the probability
// that u has been removed into v by time t, and G(t) the probability that u has become
// a leaf. Branches are independent, so G is the product of F over the edges into u from
// its other neighbours. With r the rate of u as a leaf,
//
//	F' = r·(G − F),   F(0) = 0.
//
// G − F is the probability that u is a surviving leaf. Only u and v survive with
// probability (G − F)_(u→v)·(G − F)_(v→u), and from that state u elects v at rate r.
package treeengine
