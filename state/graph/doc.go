// Package graph describes an election without any geometry. It is all that the
// packages ctmc and solve know of a graph or of its rules.
//
// A [RuleSet] is compiled for one [Graph] into a [Program], whose [Rule] says how vertices are
// removed. A ctmc.Model adds the [Rate] law and the initial weights.
//
// To try a rule that transfers weights, fill in a [LocalRules]. For any other, write a script
// (package state/script), or implement [RuleSet] and [Rule].
package graph
