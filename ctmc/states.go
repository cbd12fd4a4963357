package ctmc

import (
	"context"
	"errors"
	"iter"

	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/state/graph"
)

// A Node is one state of the chain. It is valid only until the next is yielded.
type Node struct {
	Index         int // from 0, in the order of a [Generator]
	SurvivorCount int
	ExitRate      float64 // λ, which is 0 in an absorbing state; see [Node.ExactExitRate]
	Incoming      []Arc
	Election      *Election // which formats the labels

	chunk        *enumerator.Chunk
	indexInChunk int
	evaluator    *compiled.Evaluator
}

// An Arc is a transition into a state, from the state whose index is Source.
type Arc struct {
	Source int
	Rate   graph.Fraction
}

// ExactExitRate returns λ.
func (n Node) ExactExitRate() graph.Fraction {
	return n.chunk.DecodeRate(n.chunk.ExitRate(n.indexInChunk))
}

// GetState returns the labels.
func (n Node) GetState() graph.State { return n.chunk.State(n.indexInChunk) }

// Transitions returns the transitions out of the state.
func (n Node) Transitions() ([]graph.Transition, error) {
	if err := n.evaluator.Load(n.GetState()); err != nil {
		return nil, err
	}
	return n.evaluator.ListTransitions()
}

// FindLeader returns the vertex that the state elects, or [graph.None].
func (n Node) FindLeader() int {
	if n.SurvivorCount != 1 {
		return graph.None
	}
	return n.chunk.FindFirstSurvivor(n.indexInChunk)
}

var errIterationStopped = errors.New("the caller stopped the iteration")

// IterateStates yields every reachable state, layer by layer from the initial one,
// with two layers in memory. The order depends only on the model. An error is
// yielded last, with a zero Node.
func IterateStates(ctx context.Context, m Model, options Options) iter.Seq2[Node, error] {
	return func(yield func(Node, error) bool) {
		election, err := m.Compile()
		if err == nil {
			err = yieldStates(ctx, election, options, yield)
		}
		if err != nil && !errors.Is(err, errIterationStopped) {
			yield(Node{}, err)
		}
	}
}

func yieldStates(ctx context.Context, election *Election, options Options, yield func(Node, error) bool) error {
	e := enumerator.New(enumerator.Options(options))
	e.AcceptsFractions = true
	node := Node{Election: election, evaluator: election.NewEvaluator()}
	previousLayerStart := 0
	_, err := e.Run(ctx, election, func(layer *enumerator.Layer) error {
		layerStart := node.Index
		node.SurvivorCount = layer.SurvivorCount
		for chunk, i := range layer.IterateStates() {
			if i == 0 && ctx.Err() != nil {
				return context.Cause(ctx)
			}
			node.chunk = chunk
			node.indexInChunk = i
			node.ExitRate = node.ExactExitRate().Float64()
			node.Incoming = node.Incoming[:0]
			for _, arc := range chunk.Incoming(i) {
				source := previousLayerStart + int(arc.Source)
				node.Incoming = append(node.Incoming, Arc{Source: source, Rate: chunk.DecodeRate(arc.Rate)})
			}
			if !yield(node, nil) {
				return errIterationStopped
			}
			node.Index++
		}
		previousLayerStart = layerStart
		return nil
	})
	return err
}
