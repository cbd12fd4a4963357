// Package graph describes an election without any geometry. It is all that the
// packages ctmc and solve know of a graph or of its rules.
//
// A [RuleSet] is compiled for one [Graph] into a [Program], which says how
// vertices are removed and whether that is leaf removal on a [Tree]. An
// [Election] adds the [Rate] law and the initial weights.
//
// To try a rule of your own, fill in a [LocalRules]. To add a class of graphs,
// implement [RuleSet].
package graph
