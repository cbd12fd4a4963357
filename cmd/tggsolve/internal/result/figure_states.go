package result

import (
	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/ctmc"
	"tggsolve/state/graph"
)

// NewFigureState returns s for a figure, with no vertex marked as active.
func NewFigureState(election *ctmc.Election, s graph.State) figure.State {
	state := make(figure.State, len(s))
	for v, label := range election.FormatLabels(s) {
		state[v] = figure.VertexState{IsAlive: s.IsAlive(v), Label: label}
	}
	return state
}

// computeInitialState returns the initial state of j for a figure, and the rule set's spanning tree if it has one.
func computeInitialState(j job.Job) (figure.State, *graph.Tree, error) {
	election, err := j.Model().Compile()
	if err != nil {
		return nil, nil, err
	}
	evaluator := election.NewEvaluator()
	if err := evaluator.Reset(); err != nil {
		return nil, nil, err
	}
	transitions, err := evaluator.ListTransitions()
	state := NewFigureState(election, evaluator.CopyState())
	for _, transition := range transitions {
		state[transition.Vertex].IsActive = true
	}
	return state, election.Tree, err
}

// nameLabels returns what a vertex is labelled with.
func nameLabels(election *ctmc.Election) string {
	switch {
	case election.FormatLabel == nil:
		return "weight"
	case election.DefinesRates:
		return "label"
	}
	return "rate"
}
