package treeengine

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"tggsolve/internal/compiled"
	"tggsolve/internal/intern"
	"tggsolve/internal/parallel"
	"tggsolve/internal/poly"
	"tggsolve/solve/internal/solution"
)

// MaxVerticesForSurvivorDistribution is the largest graph for which [FindFormulas] gives
// the distribution of the number of survivors under leaf removal, which costs O(n²) at each time.
const MaxVerticesForSurvivorDistribution = 500

// FindFormulas solves the forward equations exactly. The caller sets the size of the chain.
func FindFormulas(
	ctx context.Context, election *compiled.Election, request solution.Request,
) (*solution.Formulas, error) {
	if election.Twins != nil {
		return findBlockFormulas(ctx, election, request, allMoments)
	}
	return findBranchFormulas(ctx, newTrueRates(election), request)
}

func findBranchFormulas(ctx context.Context, rates edgeRates, request solution.Request) (*solution.Formulas, error) {
	s, err := solveBranches(ctx, rates, request.Options)
	if err != nil {
		return nil, err
	}
	workerCount := parallel.ResolveWorkerCount(request.Workers)
	elected, err := s.computeElectionCDFs(ctx, workerCount)
	if err != nil {
		return nil, err
	}
	result := &solution.Formulas{Elected: elected, Finished: elected.Sum(s.calculator)}
	if len(request.Times) == 0 { // only a snapshot has the survivors
		return result, s.calculator.Err()
	}
	if !request.SkipsSurvivors && len(s.up) <= MaxVerticesForSurvivorDistribution {
		result.EvaluateSurvivors = s.prepareSurvivorDistribution(result.Finished)
	}
	result.MeanSurvivors, err = s.computeMeanSurvivors(ctx, workerCount)
	return result, cmp.Or(err, s.calculator.Err())
}

// computeElectionCDFs returns each vertex's probability of having been elected by time t.
// It integrates the probability that each edge is all that remains, and sums those
// integrals over the edges of each vertex.
func (s *branchSolver) computeElectionCDFs(ctx context.Context, workerCount int) (solution.PolyList, error) {
	if len(s.up) == 1 {
		return solution.PolyList{Distinct: []poly.Poly{poly.One}, Indexes: []uint32{0}}, nil
	}
	products, err := s.mapEdges(ctx, workerCount, func(up, down int32) poly.Poly {
		return s.calculator.Mul(s.computeLeafProbability(up), s.computeLeafProbability(down))
	})
	if err != nil {
		return solution.PolyList{}, err
	}
	integrals, err := s.computeDistinct(ctx, workerCount, products.Distinct, products.Indexes, s.calculator.Integrate)
	if err != nil {
		return solution.PolyList{}, err
	}
	sums := intern.NewPool[[]inflow](inflowsHasher{})
	sumIndexes := make([]uint32, len(s.up))
	var inflows []inflow
	for v := range int32(len(s.up)) {
		inflows = s.appendInflows(inflows[:0], v, integrals.Indexes)
		if v > 0 && slices.Equal(inflows, sums.Values[sumIndexes[v-1]]) {
			sumIndexes[v] = sumIndexes[v-1]
		} else {
			sumIndexes[v] = sums.Intern(slices.Clone(inflows))
		}
	}
	return s.computeDistinct(ctx, workerCount, sums.Values, sumIndexes, func(inflows []inflow) poly.Poly {
		return sumInflows(s.calculator, integrals.Distinct, inflows)
	})
}

// appendInflows appends the inflows of v to the empty dst, one for each distinct integral.
func (s *branchSolver) appendInflows(dst []inflow, v int32, integralIndexes []uint32) []inflow {
	newInflow := func(edge, branchIndex int32) inflow {
		return inflow{source: integralIndexes[edge-1], rate: s.tree.rates.toFraction(s.branches[branchIndex].rate)}
	}
	for _, child := range s.tree.Children(v) {
		dst = append(dst, newInflow(child, s.up[child]))
	}
	if v != 0 {
		dst = append(dst, newInflow(v, s.down[v]))
	}
	return mergeInflows(dst)
}

// computeMeanSurvivors counts one more than the surviving edges. An edge survives until one of
// its endpoints is removed into the other, so with probability 1 − F_up − F_down + F_up·F_down.
func (s *branchSolver) computeMeanSurvivors(ctx context.Context, workerCount int) (poly.Poly, error) {
	products, err := s.mapEdges(ctx, workerCount, func(up, down int32) poly.Poly {
		return s.calculator.Mul(s.findRemovalCDF(up), s.findRemovalCDF(down))
	})
	if err != nil {
		return poly.Poly{}, err
	}
	summands := make([]poly.ScaledPoly, len(s.branches), len(s.branches)+2)
	for _, indexes := range [...][]int32{s.up[1:], s.down[1:]} {
		for _, i := range indexes {
			summands[i] = poly.ScaledPoly{Coefficient: summands[i].Coefficient - 1, Poly: s.findRemovalCDF(i)}
		}
	}
	return s.calculator.Sum(append(summands,
		poly.ScaledPoly{Coefficient: int64(len(s.up)), Poly: poly.One},
		poly.ScaledPoly{Coefficient: 1, Poly: products.Sum(s.calculator)})...), nil
}

// mapEdges applies a symmetric function to the two branches of each edge, once for each
// distinct pair. Element v−1 of the result is for the edge from v to its parent.
func (s *branchSolver) mapEdges(
	ctx context.Context, workerCount int, compute func(up, down int32) poly.Poly,
) (solution.PolyList, error) {
	pairs := intern.NewComparablePool[[2]int32]()
	pairIndexes := make([]uint32, len(s.up)-1)
	for v := 1; v < len(s.up); v++ {
		pairIndexes[v-1] = pairs.Intern([2]int32{min(s.up[v], s.down[v]), max(s.up[v], s.down[v])})
	}
	return s.computeDistinct(ctx, workerCount, pairs.Values, pairIndexes, func(pair [2]int32) poly.Poly {
		return compute(pair[0], pair[1])
	})
}

// computeDistinct returns the list of compute(keys[i]) for each i in keyIndexes, which it overwrites.
func (p *formulaPool) computeDistinct[K any](
	ctx context.Context, workerCount int, keys []K, keyIndexes []uint32, compute func(K) poly.Poly,
) (solution.PolyList, error) {
	const tasksPerWorker = 256
	var mutex sync.Mutex
	pool := intern.NewPool[poly.Poly](poly.Hasher{})
	valueIndexes := make([]uint32, len(keys))
	rangeLength := 1 + len(keys)/(tasksPerWorker*workerCount)
	err := parallel.RunRanges(ctx, workerCount, len(keys), rangeLength, func(_, lo, hi int) error {
		values := make([]poly.Poly, hi-lo)
		for i, key := range keys[lo:hi] {
			values[i] = compute(key)
		}
		mutex.Lock()
		defer mutex.Unlock()
		for i, value := range values {
			valueIndexes[lo+i] = internAndRetain(p.calculator, pool, value)
		}
		return nil
	})
	for i, keyIndex := range keyIndexes {
		keyIndexes[i] = valueIndexes[keyIndex]
	}
	return solution.PolyList{Distinct: pool.Values, Indexes: keyIndexes}, err
}
