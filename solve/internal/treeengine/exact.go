package treeengine

import (
	"context"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/solve/internal/poly"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// MomentOptions say how the moments of the absorption time are computed.
type MomentOptions struct {
	IsSkipped  bool
	DigitCount int // if positive, the moments may be rounded to that many digits
}

// SolveExactly returns the probabilities of election and the moments of the absorption
// time. The caller sets the size of the chain.
func SolveExactly(
	ctx context.Context, election *graph.Election, options ctmc.Options, moments MomentOptions,
) (*solution.Absorption, error) {
	if _, usesMoments := chooseExactMethod(election); usesMoments {
		return solveByMoments(ctx, election, options, moments)
	}
	return solveByFormulas(ctx, election, options, moments)
}

func solveByFormulas(
	ctx context.Context, election *graph.Election, options ctmc.Options, moments MomentOptions,
) (*solution.Absorption, error) {
	formulas, err := FindFormulas(ctx, election, solution.Request{Options: options})
	if err != nil {
		return nil, err
	}
	elected := formulas.Elected
	limits := make([]*big.Rat, len(elected.Distinct))
	for i, cdf := range elected.Distinct {
		limits[i] = cdf.ComputeLimit()
	}
	result := &solution.Absorption{
		Probabilities: solution.Gather(limits, elected.Indexes),
		NoLeader:      poly.One.Sub(formulas.Finished).ComputeLimit(),
	}
	if moments.IsSkipped {
		return result, nil
	}
	result.MomentDigits = moments.DigitCount
	result.Mean, result.Variance, err = solution.ComputeTimeMoments(ctx, formulas.Finished, moments.DigitCount, options)
	return result, err
}
