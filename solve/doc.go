// Package solve answers questions about an election.
//
// [Exact] gives each vertex's probability of election, and the mean and variance of the
// absorption time, as fractions. One engine sweeps the states of the chain, and another
// solves an equation for each edge of a spanning tree, or each block of a
// chordal graph. [Transient] solves the forward equations of Proposition 5.3 over time, by uniformization
// with a rigorous error bound, or as exact formulas. By default a planner chooses among them from cost estimates.
//
// Nothing here assumes that the election is uniform, or any closed form.
package solve
