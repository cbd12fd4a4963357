package rulesearch

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/proofs"
	"tggsolve/solve/batch"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// MaxExhaustiveSize is the vertex count up to which [FindCounterexample] solves every induced TGG.
const MaxExhaustiveSize = 8

// A Counterexample is a TGG on which an election is not uniform.
type Counterexample struct {
	Graph *state.Graph
	// IsSmallest reports that Graph is induced, and that the election is uniform on every smaller induced TGG.
	IsSmallest bool
}

// FindCounterexample solves the induced TGGs of up to [MaxExhaustiveSize] vertices in order of
// size, and then the smallest graph around each neighbourhood in which the local lemma fails.
// It returns the first that is not uniform, or nil. A nil result does not prove uniformity.
func FindCounterexample(ctx context.Context, rules *state.RuleSet, rate graph.Rate) (*Counterexample, error) {
	errNotUniform := errors.New("the election is not uniform")
	tester := newUniformityTester()
	var lastGraph *state.Graph
	checkGraph := func(g *state.Graph) error {
		lastGraph = g
		isUniform, err := tester.isUniform(ctx, ctmc.Model{Graph: g, Rules: rules, Rate: rate})
		if err == nil && !isUniform {
			return errNotUniform
		}
		return err
	}
	var err error
	for size := 1; size <= MaxExhaustiveSize && err == nil; size++ {
		err = proofs.VisitGraphs(size, false, func(g *state.Graph) error {
			if g.Len() < size {
				return nil
			}
			return checkGraph(g)
		})
	}
	if err == nil {
		for _, g := range listFailureGraphs(rules.Lemma()) {
			err = checkGraph(g)
			if err != nil {
				break
			}
		}
	}
	if !errors.Is(err, errNotUniform) {
		return nil, err
	}
	isSmallest := lastGraph.IsInduced() && lastGraph.Len() <= MaxExhaustiveSize+1
	return &Counterexample{Graph: lastGraph, IsSmallest: isSmallest}, nil
}

// listFailureGraphs returns the graphs of the failing neighbourhoods that are TGGs, in increasing order of size.
func listFailureGraphs(analysis *state.RuleAnalysis) (graphs []*state.Graph) {
	for _, n := range slices.Concat(analysis.InvalidMatches, analysis.Missed, analysis.TreeChanges) {
		if g, err := n.BuildGraph().ValidateTGG(); err == nil {
			graphs = append(graphs, g)
		}
	}
	slices.SortStableFunc(graphs, func(a, b *state.Graph) int { return a.Len() - b.Len() })
	return graphs
}

// A uniformityTester solves many small models exactly, and reuses its storage.
type uniformityTester struct {
	solver        *batch.Solver
	probabilities []*big.Rat
}

func newUniformityTester() *uniformityTester {
	return &uniformityTester{solver: new(batch.Solver)}
}

func (t *uniformityTester) isUniform(ctx context.Context, model ctmc.Model) (bool, error) {
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	probabilities, err := t.solver.AppendProbabilities(ctx, model, t.probabilities[:0])
	if err != nil {
		return false, err
	}
	t.probabilities = probabilities
	expected := big.NewRat(1, int64(len(probabilities)))
	return !slices.ContainsFunc(probabilities, func(p *big.Rat) bool { return !numeral.AreEqual(p, expected) }), nil
}
