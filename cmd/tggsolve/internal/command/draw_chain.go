package command

import (
	"context"
	"errors"
	"math/big"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

func (r *drawCommand) drawChain(ctx context.Context, j job.Job) error {
	election, err := j.Model().Compile()
	if err != nil {
		return err
	}
	nodes, err := listChainNodes(ctx, j, r.chainOptions())
	if err != nil {
		return err
	}
	if _, isFigure := r.figureFormat(); isFigure {
		return r.writeFigure(ctx, result.BuildChainFigure(j, election, nodes, r.isHorizontal), exitSuccess)
	}
	return r.writeReport(ctx, result.BuildChainReport(j, election, nodes), exitSuccess)
}

// listChainNodes returns the states in the order of the exports.
func listChainNodes(ctx context.Context, j job.Job, options ctmc.Options) (nodes []figure.Node, err error) {
	err = limits.Check(graph.Size, "the vertex count of a chain diagram", graph.ExactAmount,
		float64(j.Graph.Len()), figure.MaxChainVertexCount)
	if err != nil {
		return nil, err
	}
	isUserLimit := options.MaxStates > 0 && options.MaxStates < figure.MaxChainStates
	if !isUserLimit {
		options.MaxStates = figure.MaxChainStates
	}
	var exitRates []graph.Fraction
	for state, err := range ctmc.IterateStates(ctx, j.Model(), options) {
		if limit, ok := errors.AsType[*graph.LimitError](err); ok && !isUserLimit && limit.Resource == graph.States {
			const quantity = "the state count of a chain diagram"
			return nil, &graph.LimitError{Resource: graph.Size, Quantity: quantity, Limit: figure.MaxChainStates}
		}
		if err != nil {
			return nil, err
		}
		node := figure.Node{State: result.NewFigureState(state.Election, state.GetState())}
		node.VisitProbability = new(big.Rat)
		if state.Index == 0 {
			node.VisitProbability.SetInt64(1)
		}
		for _, arc := range state.Incoming {
			source := &nodes[arc.Source]
			source.Outgoing = append(source.Outgoing, figure.Arc{Target: len(nodes), Rate: arc.Rate.String()})
			for v := range source.State {
				source.State[v].IsActive = source.State[v].IsActive || source.State[v].IsAlive != node.State[v].IsAlive
			}
			inflow := arc.Rate.Quo(exitRates[arc.Source]).Rat()
			node.VisitProbability.Add(node.VisitProbability, inflow.Mul(inflow, source.VisitProbability))
		}
		nodes = append(nodes, node)
		exitRates = append(exitRates, state.ExactExitRate())
	}
	return nodes, nil
}
