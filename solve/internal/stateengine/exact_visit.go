package stateengine

import (
	"context"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/limits"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// A StateVisitor receives a state, as a chunk and an index, and the probability that the chain visits it.
type StateVisitor func(b *enumerator.Chunk, i int, visitProbability *big.Rat) error

// VisitExactly is [SolveExactly], and calls visit for every state in the chain's order. It calls
// visit for none if their probabilities would take more than maxReductionWork operations to reduce.
//
// A reduction is quadratic in the length of the denominator, and costs far more than a sweep. The moments
// would double that length, so they get a sweep of their own.
func VisitExactly(
	ctx context.Context, election *compiled.Election, options ctmc.Options, maxReductionWork float64,
	visit StateVisitor,
) (*solution.Absorption, error) {
	quietOptions := options
	quietOptions.Progress = nil
	if err := newExactSweep(ctx, election, quietOptions, NoMoments).checkReductionWork(maxReductionWork); err != nil {
		return nil, err
	}
	if err := newExactSweep(ctx, election, options, NoMoments).visitStates(visit); err != nil {
		return nil, err
	}
	return SolveExactly(ctx, election, quietOptions, MeanAndVariance)
}

// checkReductionWork sweeps the chain without reducing any value, until those reductions would exceed limit.
func (s *exactSweep) checkReductionWork(limit float64) error {
	const quantity = "the operation count to reduce the probabilities of the states"
	operations, stateCount := 0.0, int64(0)
	_, err := s.run(func(layer *enumerator.Layer) error {
		if err := s.visitLayer(layer); err != nil {
			return err
		}
		operations += s.estimateReduction() * float64(layer.StateCount)
		stateCount += int64(layer.StateCount)
		// The denominator never shrinks, so each later state costs at least as much as one of this layer.
		laterOperations := s.estimateReduction() * float64(max(0, s.enumerator.KnownStateCount()-stateCount))
		return limits.Check(graph.Work, quantity, graph.LowerBound, operations+laterOperations, limit)
	})
	return err
}

func (s *exactSweep) visitStates(visit StateVisitor) error {
	_, err := s.run(func(layer *enumerator.Layer) error {
		if err := s.visitLayer(layer); err != nil {
			return err
		}
		cache := map[string]*big.Rat{}
		for b, i := range layer.IterateStates() {
			if s.ctx.Err() != nil {
				return context.Cause(s.ctx)
			}
			if err := visit(b, i, s.computeVisitProbability(cache, b.Start+i, b.ExitRate(i))); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}
