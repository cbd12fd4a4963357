package state

import (
	"errors"
	"fmt"

	"tggsolve/state/graph"
)

// Compile returns the rules for g, which must be a [*Graph]. The kind is [graph.LeafRemoval]
// if the rules remove only leaves, and g has no subgraph with a leaf that they miss.
func (s *RuleSet) Compile(g graph.Graph) (graph.Program, error) {
	s = s.resolveDefault()
	if !s.isInitialized {
		return graph.Program{}, errors.New("the RuleSet is a zero value; create it with NewRuleSet")
	}
	tgg, ok := g.(*Graph)
	if !ok || tgg.Len() == 0 {
		return graph.Program{}, &graph.ClassError{
			Class:   "a triangular grid graph",
			Witness: fmt.Sprintf("the rule set %q needs coordinates on the triangular grid", s.name),
		}
	}
	rule := &gridRule{rules: s, grid: tgg.GridGraph, outerCellMask: s.outerCellMask}
	transfer := &graph.WeightTransfer{
		Graph: g, FindReceiver: rule.newReceiverFinder(), AppendDependencies: rule.appendDependencies,
		FindRuleName: rule.findRuleName,
	}
	program := transfer.Program()
	analysis := s.Lemma()
	if !analysis.RemovesOnlyLeaves() {
		return program, nil
	}
	tree, err := analysis.Tree.Build(tgg)
	if err != nil {
		return graph.Program{}, err
	}
	program.Tree = tree
	program.Kind = graph.LeafRemoval
	if analysis.canMissLeaf(tgg) {
		program.Kind = graph.PartialLeafRemoval
	}
	return program, nil
}

// A gridRule evaluates a rule set on one graph.
type gridRule struct {
	neighborhoodEvaluator
	rules *RuleSet
}

// newReceiverFinder returns [graph.WeightTransfer.FindReceiver]. A method value would add a call to every evaluation.
// If this function were inlined, the calls within its result would not be.
//
//go:noinline
func (r *gridRule) newReceiverFinder() func(v int, survivors graph.Set) int {
	incidentEdges, matchedSpokes := r.grid.incidentEdges, r.rules.matchedSpokes
	return func(v int, survivors graph.Set) int {
		neighbors := r.findSurvivingNeighbors(v, survivors)
		// Most vertices have a set of edges that no rule names.
		if matchedSpokes>>(neighbors&incidentEdges[v]&AllDirections)&1 == 0 {
			return graph.None
		}
		rule := r.rules.lookUpRule(r.evaluate(v, survivors, neighbors))
		if rule == nil {
			return graph.None
		}
		return r.grid.Neighbor(v, rule.To)
	}
}

// findRuleName returns the name of the rule that activates v, or "". A trace of a run shows it.
func (r *gridRule) findRuleName(v int, survivors graph.Set) string {
	rule := r.rules.lookUpRule(r.evaluate(v, survivors, r.findSurvivingNeighbors(v, survivors)))
	if rule == nil {
		return ""
	}
	return rule.Name
}
