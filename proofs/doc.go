// Package proofs checks the paper's claims on one graph ([Verify]) and on every small
// graph ([RunCensus]). [ComputeErrata] recomputes a witness for each of the paper's errors.
//
// The check for graphs of every size is [state.RuleSet.Lemma], on which the engines also
// rely. The subpackage rulesearch finds every rule set that passes it, and the
// subpackage simulate runs the distributed algorithm itself.
package proofs
