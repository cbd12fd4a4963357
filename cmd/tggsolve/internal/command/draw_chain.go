package command

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

func (r *drawCommand) drawChain(ctx context.Context, j job) error {
	election, err := j.model.Compile()
	if err != nil {
		return err
	}
	nodes, err := listChainNodes(ctx, j, r.chainOptions())
	if err != nil {
		return err
	}
	if _, isFigure := r.figureFormat(); isFigure {
		return r.writeFigure(ctx, figure.Chain{
			Titles: j.newFigureTitles("The Markov chain"),
			Input:  j.Input, Nodes: nodes, LabelName: nameLabels(election), IsHorizontal: r.isHorizontal,
		}, exitSuccess)
	}
	layers := make([]report.Picture, j.Graph.Len())
	for i, node := range nodes {
		var labels, survivors []string
		for _, v := range j.Order() {
			if node.State[v].IsAlive {
				labels = append(labels, node.State[v].Label)
				survivors = append(survivors, j.Label(v))
			} else {
				labels = append(labels, "-")
			}
		}
		line := fmt.Sprintf("s%-3d [%s] %s", i+1, strings.Join(labels, " "), describeChainNode(node, survivors))
		layers[len(labels)-len(survivors)] = append(layers[len(labels)-len(survivors)], line)
	}
	note := j.newStateNote(election, "An arrow leads to the next states, each with its rate.")
	blocks := []report.Block{j.summarize(), note}
	for _, layer := range slices.DeleteFunc(layers, func(layer report.Picture) bool { return layer == nil }) {
		blocks = append(blocks, layer)
	}
	return r.writeReport(ctx, report.Report{Blocks: blocks}, exitSuccess)
}

// listChainNodes returns the states in the order of the exports.
func listChainNodes(ctx context.Context, j job, options ctmc.Options) (nodes []figure.Node, err error) {
	err = graph.CheckLimit(graph.Size, "the vertex count of a chain diagram", graph.ExactAmount,
		float64(j.Graph.Len()), figure.MaxChainVertexCount)
	if err != nil {
		return nil, err
	}
	isUserLimit := options.MaxStates > 0 && options.MaxStates < figure.MaxChainStates
	if !isUserLimit {
		options.MaxStates = figure.MaxChainStates
	}
	var exitRates []graph.Fraction
	for state, err := range ctmc.IterateStates(ctx, j.model, options) {
		if limit, ok := errors.AsType[*graph.LimitError](err); ok && !isUserLimit && limit.Resource == graph.States {
			const quantity = "the state count of a chain diagram"
			return nil, &graph.LimitError{Resource: graph.Size, Quantity: quantity, Limit: figure.MaxChainStates}
		}
		if err != nil {
			return nil, err
		}
		node := figure.Node{State: newFigureState(state.Election, state.GetState()), VisitProbability: new(big.Rat)}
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

// describeChainNode lists the transitions of a state or, if it is absorbing, its result.
func describeChainNode(node figure.Node, survivors []string) string {
	if node.Outgoing != nil {
		var arcs []string
		for _, arc := range node.Outgoing {
			arcs = append(arcs, fmt.Sprintf("s%d (%s)", arc.Target+1, arc.Rate))
		}
		return "-> " + strings.Join(arcs, ", ")
	}
	outcome := "no leader"
	if len(survivors) == 1 {
		outcome = "elects " + survivors[0]
	}
	return outcome + ", with probability " + numeral.FormatBrief(node.VisitProbability)
}
