package graphio

import (
	"errors"
	"strings"

	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

// ChooseDefaultRules returns the rule set of the graph's class: completed for a triangular
// grid graph, polyominoid on the square lattice, leaf for a tree without coordinates, and
// otherwise chordal. Compiling it rejects a graph that is not chordal.
func (in Input) ChooseDefaultRules() (graph.RuleSet, error) {
	if in.Graph == nil || in.Graph.Len() == 0 {
		return nil, errors.New("the input's Graph is nil or has no vertices")
	}
	if g, ok := in.Graph.(interface{ DefaultRules() graph.RuleSet }); ok {
		return g.DefaultRules(), nil
	}
	if g, ok := in.Graph.(*DefectiveGraph); ok {
		return nil, g.Defect
	}
	if in.Graph.CountEdges() == in.Graph.Len()-1 {
		return tree.Rules(), nil
	}
	return chordal.UniformRules(), nil
}

func listOtherClassRules() []graph.RuleSet {
	return []graph.RuleSet{tree.Rules(), polyominoid.Rules(), chordal.UniformRules(), chordal.Rules()}
}

// FindRules returns the built-in rule set that has the given name, for any class of graph.
func FindRules(name string) (rules graph.RuleSet, ok bool) {
	if gridRules := state.FindBuiltInRules(name); gridRules != nil {
		return gridRules, true
	}
	for _, rules := range listOtherClassRules() {
		if strings.EqualFold(rules.GetName(), name) {
			return rules, true
		}
	}
	return nil, false
}

// ListRuleNames returns the name of every built-in rule set.
func ListRuleNames() []string {
	names := state.ListBuiltInRuleNames()
	for _, rules := range listOtherClassRules() {
		names = append(names, rules.GetName())
	}
	return names
}
