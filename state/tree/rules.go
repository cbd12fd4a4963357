// Package tree defines the election on trees, in which each leaf is removed into
// its neighbour, and generates trees.
package tree

import (
	"errors"

	"tggsolve/state/graph"
)

// Rules returns the rule set "leaf". It accepts any [graph.Graph] that is a tree,
// and rejects another with a [*graph.ClassError] that gives a cycle or two components.
func Rules() graph.RuleSet { return ruleSet{} }

type ruleSet struct{}

func (ruleSet) GetName() string { return "leaf" }

func (ruleSet) Compile(g graph.Graph) (graph.Program, error) {
	if g == nil {
		return graph.Program{}, errors.New("the graph is nil")
	}
	tree, err := graph.NewTree(g.Len(), g.AppendNeighbors)
	if err != nil {
		return graph.Program{}, err
	}
	transfer := &graph.WeightTransfer{
		Graph: g, FindReceiver: leafRule{tree: tree}.findReceiver, AppendDependencies: tree.AppendNeighbors,
	}
	program := transfer.Program()
	program.Kind, program.Tree = graph.LeafRemoval, tree
	return program, nil
}

type leafRule struct{ tree *graph.Tree }

func (r leafRule) findReceiver(v int, survivors graph.Set) int {
	receiver := int(r.tree.Parent[v])
	if receiver != graph.None && !survivors.Has(receiver) {
		receiver = graph.None
	}
	for _, child := range r.tree.Children(int32(v)) {
		if !survivors.Has(int(child)) {
			continue
		}
		if receiver != graph.None {
			return graph.None
		}
		receiver = int(child)
	}
	return receiver
}
