package stateengine

import (
	"context"
	"math/big"
	"slices"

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

// A fractionSweep computes τ₀ and τ₁ in lowest terms. It takes any rates, and is the slowest sweep.
type fractionSweep struct {
	ctx          context.Context
	skipsMoments bool
	visit        StateVisitor

	previous []integrals // by index in the layer
	result   solution.Absorption

	noLeader, mean, halfSecondMoment numeral.FractionSum
}

// integrals holds τ₀ and τ₁, or in an absorbing state their inflows.
type integrals struct {
	tau0, tau1  *big.Rat
	isAbsorbing bool
	leader      int
}

// SolveInFractions is [SolveExactly] for rates of any size.
func SolveInFractions(
	ctx context.Context, election *compiled.Election, options ctmc.Options, skipsMoments bool,
	visit StateVisitor,
) (*solution.Absorption, error) {
	e := enumerator.New(enumerator.Options(options))
	e.AcceptsFractions = true
	s := &fractionSweep{ctx: ctx, skipsMoments: skipsMoments, visit: visit}
	s.result.Probabilities = slices.Repeat([]*big.Rat{new(big.Rat)}, election.Graph.Len())
	size, err := e.Run(ctx, election, s.visitLayer)
	if err != nil {
		return nil, err
	}
	s.result.Size = ctmc.Size(size)
	s.result.NoLeader = s.noLeader.ToRat(1)
	if !skipsMoments {
		s.result.Mean = s.mean.ToRat(1)
		s.result.Variance = solution.ComputeVariance(s.result.Mean, s.halfSecondMoment.ToRat(2))
	}
	return &s.result, nil
}

// The costs of the fraction sweep, in operations. The second is that of a GCD.
const operationsPerFractionArc, operationsPerSquaredWord = 1000, 20

func (s *fractionSweep) evaluateChunk(b *enumerator.Chunk, values []integrals) error {
	for i := range b.Len() {
		values[i] = s.evaluateState(b, i)
		wordCount := len(values[i].tau0.Denom().Bits()) + len(values[i].tau1.Denom().Bits())
		operations := len(b.Incoming(i)) * (operationsPerFractionArc + operationsPerSquaredWord*wordCount*wordCount)
		if err := work.Charge(s.ctx, float64(operations)); err != nil {
			return err
		}
	}
	return nil
}

func (s *fractionSweep) evaluateState(b *enumerator.Chunk, i int) integrals {
	value := integrals{tau0: new(big.Rat), tau1: new(big.Rat), leader: graph.None}
	if len(b.Incoming(i)) == 0 {
		value.tau0.SetInt64(1)
	}
	var product big.Rat
	for _, arc := range b.Incoming(i) {
		rate, source := b.DecodeRate(arc.Rate).Rat(), &s.previous[arc.Source]
		value.tau0.Add(value.tau0, product.Mul(rate, source.tau0))
		if !s.skipsMoments {
			value.tau1.Add(value.tau1, product.Mul(rate, source.tau1))
		}
	}
	if b.SurvivorCount == 1 {
		value.leader = b.FindFirstSurvivor(i)
	}
	if value.isAbsorbing = b.ExitRate(i) == 0; value.isAbsorbing {
		return value
	}
	exitRate := b.DecodeRate(b.ExitRate(i)).Rat()
	value.tau0.Quo(value.tau0, exitRate)
	if !s.skipsMoments {
		value.tau1.Quo(value.tau1.Add(value.tau1, value.tau0), exitRate)
	}
	return value
}

func (s *fractionSweep) visitLayer(layer *enumerator.Layer) error {
	values := make([]integrals, layer.StateCount)
	operations := operationsPerFractionArc * float64(layer.ArcCount)
	err := layer.VisitChunks(s.ctx, operations, func(_ int, b *enumerator.Chunk) error {
		return s.evaluateChunk(b, values[b.Start:])
	})
	if err != nil {
		return err
	}
	s.previous = values
	if err := s.addToTotals(); err != nil || s.visit == nil {
		return err
	}
	for b, i := range layer.IterateStates() {
		probability := values[b.Start+i].tau0
		if b.ExitRate(i) != 0 {
			probability = new(big.Rat).Mul(probability, b.DecodeRate(b.ExitRate(i)).Rat())
		}
		if err := s.visit(b, i, probability); err != nil {
			return err
		}
	}
	return nil
}

// addToTotals sums in a balanced tree, because the denominators of a layer have a long common multiple.
func (s *fractionSweep) addToTotals() error {
	var deadlockTerms, meanTerms, secondMomentTerms []*big.Rat
	for _, value := range s.previous {
		switch {
		case !value.isAbsorbing:
			secondMomentTerms = append(secondMomentTerms, value.tau1)
			continue
		case value.leader == graph.None:
			deadlockTerms = append(deadlockTerms, value.tau0)
		default:
			s.result.Probabilities[value.leader] = value.tau0
		}
		meanTerms = append(meanTerms, value.tau1)
	}
	for total, terms := range map[*numeral.FractionSum][]*big.Rat{
		&s.noLeader: deadlockTerms, &s.mean: meanTerms, &s.halfSecondMoment: secondMomentTerms,
	} {
		sum := sumFractions(s.ctx, terms)
		total.Add(sum.Num(), sum.Denom())
	}
	return context.Cause(s.ctx)
}

// sumFractions returns a partial sum if ctx is cancelled.
func sumFractions(ctx context.Context, terms []*big.Rat) *big.Rat {
	switch {
	case len(terms) == 0 || ctx.Err() != nil:
		return new(big.Rat)
	case len(terms) == 1:
		return terms[0]
	}
	return new(big.Rat).Add(sumFractions(ctx, terms[:len(terms)/2]), sumFractions(ctx, terms[len(terms)/2:]))
}
