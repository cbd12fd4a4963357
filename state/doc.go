// Package state defines the triangular grid: its points, triangular grid graphs
// (TGGs), their spanning trees, and the rule sets of the election on them.
//
// A [GridGraph] is any set of grid points and edges. A [Graph] is one that has been
// validated as a TGG. Vertices are numbered by x and then y, regardless of the input
// order, so equal graphs give identical results.
//
// A vertex or a [Direction] that is passed to an accessor is an index, and must be in range as for a slice.
//
// A [RuleSet] says which vertices are active and which neighbour receives their weight.
// [RuleSet.Lemma] decides, for TGGs of every size, whether a rule set is leaf removal
// on a [SpanningTree].
//
// The subpackages tree, polyominoid and chordal define the other graph classes.
package state
