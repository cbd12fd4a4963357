package ctmc

import (
	"context"
	"math/big"

	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/subtrees"
	"tggsolve/state/graph"
)

// A Model is a graph with a rule set, a rate law and initial weights. With only
// Graph set, to a triangular grid graph, it is the model that the paper analyses.
type Model struct {
	Graph   graph.Graph
	Rules   graph.RuleSet // nil selects the graph's default; see [Model.ResolveRules]
	Rate    graph.Rate
	Weights []uint32 // by vertex; nil means that each is 1

	// History starts the election from the state that these moves lead to. Times count from that state.
	History []graph.Step
}

// ResolveRules returns m.Rules if it is set, and otherwise the result of the graph's
// method DefaultRules, or nil if it has none.
func (m Model) ResolveRules() graph.RuleSet {
	if g, ok := m.Graph.(interface{ DefaultRules() graph.RuleSet }); ok && m.Rules == nil {
		return g.DefaultRules()
	}
	return m.Rules
}

// An Election is a validated [Model]. Results hold one, because it formats their states. Its fields are Graph,
// RulesName, Rate, TotalWeight and History, and those of the [graph.Program] that the rules compile to.
// Its methods for results are
//
//   - InitialWeight(v);
//   - FormatOneLabel(label), FormatLabels(state) and FormatState(state, order).
//
// Its other fields and methods serve the engines, and may change.
type Election = compiled.Election

// Compile validates the model and classifies its rules on its graph, in about linear time.
func (m Model) Compile() (*Election, error) {
	election, err := compiled.NewElection(m.Graph, m.ResolveRules(), m.Rate, m.Weights, m.History...)
	if err == nil && len(m.History) > 0 {
		err = election.NewEvaluator().Reset() // which replays the history
	}
	if err != nil {
		return nil, err
	}
	return election, nil
}

// A Size counts the states of a chain, including the absorbing ones, and its transitions.
type Size struct{ States, Transitions *big.Int }

// PredictSize returns the size of the chain without enumerating it. That is
// possible only under [graph.LeafRemoval], where the states are the subtrees.
func PredictSize(e *Election) (size Size, ok bool) {
	if e == nil || e.Kind != graph.LeafRemoval {
		return Size{}, false
	}
	size.States, size.Transitions = subtrees.Count(e.Tree)
	return size, true
}

// CountStates returns the size of the chain. It enumerates only under [graph.General] rules. Under
// [graph.PartialLeafRemoval] it takes a small fraction of that time, and it obeys the limit
// on states only where the count would not be quick.
func CountStates(ctx context.Context, m Model, options Options) (Size, error) {
	election, err := m.Compile()
	if err != nil {
		return Size{}, err
	}
	if size, ok := PredictSize(election); ok {
		return size, nil
	}
	e := enumerator.New(enumerator.Options(options))
	e.AcceptsFractions = true
	size, err := e.CountStates(ctx, election)
	return Size(size), err
}
