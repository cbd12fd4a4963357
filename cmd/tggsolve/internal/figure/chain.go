package figure

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

const (
	// MaxChainStates is the number of states of the largest chain that is drawn.
	MaxChainStates      = 200
	maxChainVertexCount = 400
)

// A Chain is the state diagram of a small chain.
type Chain struct {
	Model  ctmc.Model
	Input  graphio.Input
	Layers [][]*Node // by the number of removed vertices, and each from left to right
}

// A Node is a state of a [Chain].
type Node struct {
	Number           int // from 1, as in the exports
	State            graph.State
	Outgoing         []Arc
	VisitProbability *big.Rat

	sources []*Node
	offset  float64 // from the middle of its layer, in columns
}

// An Arc is a transition of a [Chain].
type Arc struct {
	Target *Node
	Rate   uint32
}

// BuildChain enumerates the states of m, whose graph is that of in.
func BuildChain(ctx context.Context, m ctmc.Model, in graphio.Input, options ctmc.Options) (*Chain, error) {
	if err := checkCount("the vertex count of a chain diagram", in.Graph.Len(), maxChainVertexCount); err != nil {
		return nil, err
	}
	isUserLimit := options.MaxStates > 0 && options.MaxStates < MaxChainStates
	if !isUserLimit {
		options.MaxStates = MaxChainStates
	}
	chain := &Chain{Model: m, Input: in}
	var nodes []*Node
	var exitRates []int64
	for state, err := range ctmc.IterateStates(ctx, m, options) {
		if limit, ok := errors.AsType[*graph.LimitError](err); ok && !isUserLimit && limit.Limit == MaxChainStates {
			const quantity = "the state count of a chain diagram"
			return nil, &graph.LimitError{Resource: graph.Size, Quantity: quantity, Limit: MaxChainStates}
		}
		if err != nil {
			return nil, err
		}
		node := &Node{Number: state.Index + 1, State: state.GetState(), VisitProbability: new(big.Rat)}
		if state.Index == 0 {
			node.VisitProbability.SetInt64(1)
		}
		for _, arc := range state.Incoming {
			source := nodes[arc.Source]
			source.Outgoing = append(source.Outgoing, Arc{Target: node, Rate: arc.Rate})
			node.sources = append(node.sources, source)
			inflow := big.NewRat(int64(arc.Rate), exitRates[arc.Source])
			node.VisitProbability.Add(node.VisitProbability, inflow.Mul(inflow, source.VisitProbability))
		}
		depth := len(node.State) - state.SurvivorCount
		if depth == len(chain.Layers) {
			chain.Layers = append(chain.Layers, nil)
		}
		chain.Layers[depth] = append(chain.Layers[depth], node)
		nodes = append(nodes, node)
		exitRates = append(exitRates, int64(state.ExitRate))
	}
	chain.orderLayers()
	return chain, nil
}

// orderLayers sorts each layer by the mean offset of its states' sources. This barycentre heuristic avoids crossings.
func (c *Chain) orderLayers() {
	for _, layer := range c.Layers {
		for _, node := range layer {
			for _, source := range node.sources {
				node.offset += source.offset / float64(len(node.sources))
			}
		}
		slices.SortStableFunc(layer, func(a, b *Node) int { return cmp.Compare(a.offset, b.offset) })
		for i, node := range layer {
			node.offset = float64(i) - float64(len(layer)-1)/2
		}
	}
}

// IsAbsorbing reports whether the state has no transition.
func (n *Node) IsAbsorbing() bool { return len(n.Outgoing) == 0 }
