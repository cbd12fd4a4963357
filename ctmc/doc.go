// Package ctmc builds the continuous-time Markov chain (CTMC) of Proposition 5.3.
//
// From state S, an active vertex v leads to S − v at rate r(v), and the exit rate
// λ(S) is the sum of those rates. Every transition removes one vertex, so the chain
// is acyclic and layered: each layer is reached only from the one before.
//
// A [Model] defines the chain. [CountStates] gives its size, [IterateStates] streams
// its states with two layers in memory, and [NewGenerator] stores it as a sparse matrix.
package ctmc
