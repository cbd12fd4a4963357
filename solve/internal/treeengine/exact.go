package treeengine

import (
	"context"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/poly"
	"tggsolve/solve/internal/solution"
)

// MomentOptions say how the moments of the absorption time are computed.
type MomentOptions struct {
	IsSkipped  bool
	DigitCount int // if positive, the moments may be rounded to that many digits
}

// findHighestOrder returns the greatest k for which ∫ t^k·f dt is needed of a density f.
func (o MomentOptions) findHighestOrder() int {
	if o.IsSkipped {
		return 0
	}
	return momentCount - 1
}

// SolveExactly returns the probabilities of election and the moments of the absorption
// time. The caller sets the size of the chain.
func SolveExactly(
	ctx context.Context, election *compiled.Election, options ctmc.Options, moments MomentOptions,
) (*solution.Absorption, error) {
	if election.Twins != nil {
		request := solution.Request{Options: options}
		formulas, err := findBlockFormulas(ctx, election, request, moments.findHighestOrder())
		if err != nil {
			return nil, err
		}
		return computeAbsorption(ctx, formulas, big.NewRat(1, 1), options, moments)
	}
	rates, timeUnit := newReducedRates(election)
	if _, usesMoments := chooseExactMethod(rates); usesMoments {
		return solveByMoments(ctx, rates, timeUnit, options, moments)
	}
	return solveByFormulas(ctx, rates, timeUnit, options, moments)
}

func solveByFormulas(
	ctx context.Context, rates edgeRates, timeUnit *big.Rat, options ctmc.Options, moments MomentOptions,
) (*solution.Absorption, error) {
	formulas, err := findBranchFormulas(ctx, rates, solution.Request{Options: options})
	if err != nil {
		return nil, err
	}
	return computeAbsorption(ctx, formulas, timeUnit, options, moments)
}

// computeAbsorption takes the limits and the moments of formulas whose unit of time is timeUnit.
func computeAbsorption(
	ctx context.Context, formulas *solution.Formulas, timeUnit *big.Rat, options ctmc.Options, moments MomentOptions,
) (result *solution.Absorption, err error) {
	elected := formulas.Elected
	limits := make([]*big.Rat, len(elected.Distinct))
	for i, cdf := range elected.Distinct {
		limits[i] = cdf.ComputeLimit()
	}
	result = &solution.Absorption{
		Probabilities: solution.Gather(limits, elected.Indexes),
		NoLeader:      poly.One.Sub(formulas.Finished).ComputeLimit(),
	}
	if moments.IsSkipped {
		return result, nil
	}
	result.MomentDigits = moments.DigitCount
	result.Mean, result.Variance, err = solution.ComputeTimeMoments(
		ctx, formulas.Finished, timeUnit, moments.DigitCount, options)
	return result, err
}
