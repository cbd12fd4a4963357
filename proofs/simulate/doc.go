// Package simulate runs the distributed election with exponential clocks, and
// tests the sample against a distribution.
//
// It is an independent check of the solvers. It evaluates the same rules, or their
// distributed form, but reads no spanning tree, no class of the rules and no Markov chain.
package simulate
