package treeengine

import (
	"context"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/parallel"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/poly"
	"tggsolve/state/graph"
)

// SolveExactly returns the probabilities of election and the moments of the absorption
// time. If momentDigits is positive, it may round the moments to that many digits. The
// caller sets the size of the chain.
func SolveExactly(
	ctx context.Context, election *graph.Election, options ctmc.Options, momentDigits int,
) (*solution.Absorption, error) {
	if _, usesMoments := chooseExactMethod(election); usesMoments {
		return solveByMoments(ctx, election, options)
	}
	formulas, err := FindFormulas(ctx, election, solution.Request{Options: options})
	if err != nil {
		return nil, err
	}
	elected := formulas.Elected
	limits := make([]*big.Rat, len(elected.Distinct))
	for i, cdf := range elected.Distinct {
		limits[i] = cdf.ComputeLimit()
	}
	survival := poly.One.Sub(formulas.Finished)
	result := &solution.Absorption{
		Probabilities: solution.Gather(limits, elected.Indexes), NoLeader: survival.ComputeLimit(),
		MomentDigits: momentDigits,
	}
	workerCount := parallel.ResolveWorkerCount(options.Workers)
	result.Mean, result.Variance, err = computeTimeMoments(ctx, survival, momentDigits, workerCount)
	return result, err
}
