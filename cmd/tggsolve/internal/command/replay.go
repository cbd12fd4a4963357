package command

import (
	"fmt"
	"strconv"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/state/graph"
)

// A replay applies given removals to an election, to find the weights and the active vertices after each.
type replay struct {
	election  *graph.Election
	weights   graph.State
	survivors graph.Set
	rates     []uint32 // only under a global rule
}

func newReplay(election *graph.Election) *replay {
	vertexCount := election.Graph.Len()
	r := &replay{election: election, weights: make(graph.State, vertexCount), survivors: graph.NewFullSet(vertexCount)}
	for v := range vertexCount {
		r.weights[v] = election.InitialWeight(v)
	}
	if election.Global != nil {
		r.rates = make([]uint32, vertexCount)
		election.Global.Initialize(r.weights, r.rates)
	}
	return r
}

func (r *replay) isActive(v int) bool {
	if r.election.Global != nil {
		return r.rates[v] > 0
	}
	return r.weights.IsAlive(v) && r.election.Local.FindReceiver(v, r.survivors) != graph.None
}

// removeVertex returns the receiver of the weight of v, which is [graph.None] under a global rule.
func (r *replay) removeVertex(v int) (receiver int, err error) {
	if v < 0 || v >= len(r.weights) || !r.isActive(v) {
		return graph.None, fmt.Errorf("vertex %d is removed, but is not active", v)
	}
	if r.election.Global != nil {
		r.election.Global.RemoveVertex(r.weights, r.rates, v)
		return graph.None, nil
	}
	receiver = r.election.Local.FindReceiver(v, r.survivors)
	r.weights[receiver] += r.weights[v]
	r.weights[v] = 0
	r.survivors.Toggle(v)
	return receiver, nil
}

// snapshot returns the current state for a figure.
func (r *replay) snapshot() figure.State {
	state := newFigureState(r.weights)
	for v := range state {
		state[v].IsActive = r.isActive(v)
	}
	return state
}

// newFigureState marks no vertex as active.
func newFigureState(weights graph.State) figure.State {
	state := make(figure.State, len(weights))
	for v, weight := range weights {
		state[v] = figure.VertexState{IsAlive: weights.IsAlive(v), Label: strconv.Itoa(int(weight))}
	}
	return state
}

// computeInitialState returns the initial state of j for a figure, and the rule set's spanning tree if it has one.
func computeInitialState(j job) (figure.State, *graph.Tree, error) {
	election, err := j.model.Compile()
	if err != nil {
		return nil, nil, err
	}
	return newReplay(election).snapshot(), election.Tree, nil
}
