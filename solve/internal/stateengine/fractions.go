package stateengine

import (
	"cmp"
	"context"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/numeral"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// SolveAtAnyRates calls solveInWords with a time scale that makes every rate a word, and converts
// its moments to real time. If there is no such scale, it solves the chain with [SolveInFractions].
func SolveAtAnyRates(
	ctx context.Context, election *compiled.Election, options ctmc.Options, skipsMoments bool,
	solveInWords func(*compiled.Election) (*solution.Absorption, error),
) (*solution.Absorption, error) {
	return runAtAnyRates(election, func(e *compiled.Election, hasFractions bool) (*solution.Absorption, error) {
		if hasFractions {
			return SolveInFractions(ctx, e, options, skipsMoments, nil)
		}
		result, err := solveInWords(e)
		if err == nil && result.Mean != nil && e.TimeScale != 1 {
			scale := big.NewRat(int64(e.TimeScale), 1)
			result.Mean, result.Variance = solution.ScaleMoments(result.Mean, result.Variance, scale)
		}
		return result, err
	})
}

// SolveInFractions is [SolveExactly] for rates of any size.
func SolveInFractions(
	ctx context.Context, election *compiled.Election, options ctmc.Options, skipsMoments bool,
	visit StateVisitor,
) (*solution.Absorption, error) {
	s := &fractionSweep[*big.Rat]{field: rationalField{ctx}, skipsMoments: skipsMoments}
	size, err := s.run(ctx, election, options, func(layer *enumerator.Layer) error {
		if err := s.evaluateLayer(ctx, layer); err != nil || visit == nil {
			return err
		}
		return visitProbabilities(layer, s.previous, visit)
	})
	if err != nil {
		return nil, err
	}
	noLeader, noLeaderErr := s.sum(s.noLeaderTerms)
	mean, meanErr := s.sum(s.meanTerms)
	halfSecondMoment, momentErr := s.sum(s.halfSecondMomentTerms)
	if err := cmp.Or(noLeaderErr, meanErr, momentErr); err != nil {
		return nil, err
	}
	result := &solution.Absorption{Size: size, Probabilities: s.probabilities, NoLeader: noLeader}
	if !skipsMoments {
		result.Mean = mean
		result.Variance = solution.ComputeVariance(mean, numeral.MultiplyRats(halfSecondMoment, big.NewRat(2, 1)))
	}
	return result, nil
}

// visitProbabilities passes each state of the layer to visit, with the probability that the chain reaches it.
func visitProbabilities(layer *enumerator.Layer, values []integrals[*big.Rat], visit StateVisitor) error {
	for chunk, i := range layer.IterateStates() {
		probability := values[chunk.Start+i].tau0
		if chunk.ExitRate(i) != 0 {
			probability = numeral.MultiplyRats(probability, chunk.DecodeRate(chunk.ExitRate(i)).Rat())
		}
		if err := visit(chunk, i, probability); err != nil {
			return err
		}
	}
	return nil
}

// A rationalField is the field of the rational numbers. It charges its work to ctx.
type rationalField struct{ ctx context.Context }

func (rationalField) convertRate(rate graph.Fraction) *big.Rat { return rate.Rat() }

// sumProducts adds in a balanced tree, because many denominators have a long common multiple.
func (f rationalField) sumProducts(rates, values []*big.Rat) (*big.Rat, error) {
	const operationsPerSquaredWord = 20 // of a GCD
	switch {
	case len(values) == 0:
		return new(big.Rat), nil
	case len(values) == 1 && rates == nil:
		return values[0], nil
	case len(values) == 1:
		return numeral.MultiplyRats(values[0], rates[0]), nil
	}
	middle := len(values) / 2
	var firstRates, secondRates []*big.Rat
	if rates != nil {
		firstRates, secondRates = rates[:middle], rates[middle:]
	}
	first, err := f.sumProducts(firstRates, values[:middle])
	if err != nil {
		return nil, err
	}
	second, err := f.sumProducts(secondRates, values[middle:])
	if err != nil {
		return nil, err
	}
	wordCount := len(first.Denom().Bits()) + len(second.Denom().Bits())
	operations := operationsPerFractionArc + operationsPerSquaredWord*wordCount*wordCount
	if err := work.Charge(f.ctx, float64(operations)); err != nil {
		return nil, err
	}
	return new(big.Rat).Add(first, second), nil
}

func (f rationalField) divide(dividend, divisor *big.Rat) (*big.Rat, error) {
	return numeral.MultiplyRats(dividend, new(big.Rat).Inv(divisor)), work.Charge(f.ctx, operationsPerFractionArc)
}
