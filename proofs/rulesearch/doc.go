// Package rulesearch finds every rule set that is uniform on all induced
// triangular grid graphs (TGGs), and a non-uniform graph for any other.
//
// On induced TGGs a rule set is a table. Each entry is an arc of one to five
// consecutive neighbours, with a flag for the outer cell of each side between them,
// and maps to a receiver or to inactive. A rule for any other set of neighbours
// disconnects some graph or opens a hole in it, so it cannot be uniform.
//
// [Search] backtracks over those tables, and solves test graphs exactly. It assumes no
// spanning tree. Only afterwards does [state.RuleSet.Lemma] prove each result for every size.
package rulesearch
