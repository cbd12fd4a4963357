package stateengine

import (
	"context"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/state/graph"
)

// A field is the arithmetic of a [fractionSweep], on immutable fractions of type T. It is safe for concurrent use.
type field[T any] interface {
	convertRate(rate graph.Fraction) T
	// sumProducts returns Σ rates[i]·values[i], or Σ values[i] if rates is nil. It need not be in lowest terms.
	sumProducts(rates, values []T) (T, error)
	// divide returns the quotient in lowest terms.
	divide(dividend, divisor T) (T, error)
}

// A fractionSweep computes τ₀ and τ₁ in lowest terms, as fractions of
// integers or of polynomials. It takes any rates, and is the slowest sweep.
type fractionSweep[T any] struct {
	field        field[T]
	skipsMoments bool

	previous      []integrals[T] // by index in the layer
	probabilities []T            // by vertex

	// These have a term for each layer.
	noLeaderTerms, meanTerms, halfSecondMomentTerms []T
}

// integrals holds τ₀ and τ₁, or in an absorbing state their inflows.
type integrals[T any] struct {
	tau0, tau1  T
	isAbsorbing bool
	leader      int
}

// run enumerates the chain. visit must call evaluateLayer for each layer.
func (s *fractionSweep[T]) run(
	ctx context.Context, election *compiled.Election, options ctmc.Options, visit func(*enumerator.Layer) error,
) (ctmc.Size, error) {
	s.probabilities = slices.Repeat([]T{s.field.convertRate(graph.Fraction{})}, election.Graph.Len())
	e := enumerator.New(enumerator.Options(options))
	e.AcceptsFractions = true
	size, err := e.Run(ctx, election, visit)
	return ctmc.Size(size), err
}

// operationsPerFractionArc is the least cost of a transition.
const operationsPerFractionArc = 1000

func (s *fractionSweep[T]) evaluateLayer(ctx context.Context, layer *enumerator.Layer) error {
	values := make([]integrals[T], layer.StateCount)
	operations := operationsPerFractionArc * float64(layer.ArcCount)
	err := layer.VisitChunks(ctx, operations, func(_ int, chunk *enumerator.Chunk) (err error) {
		for i := 0; i < chunk.Len() && err == nil; i++ {
			values[chunk.Start+i], err = s.evaluateState(chunk, i)
		}
		return err
	})
	if err != nil {
		return err
	}
	s.previous = values
	return s.addToTotals()
}

func (s *fractionSweep[T]) evaluateState(chunk *enumerator.Chunk, i int) (value integrals[T], err error) {
	value.isAbsorbing, value.leader = chunk.ExitRate(i) == 0, graph.None
	if chunk.SurvivorCount == 1 {
		value.leader = chunk.FindFirstSurvivor(i)
	}
	arcs := chunk.Incoming(i)
	rates, tau0s, tau1s := make([]T, len(arcs)), make([]T, len(arcs)), make([]T, len(arcs))
	for k, arc := range arcs {
		rates[k] = s.field.convertRate(chunk.DecodeRate(arc.Rate))
		tau0s[k], tau1s[k] = s.previous[arc.Source].tau0, s.previous[arc.Source].tau1
	}
	one, divisor := graph.NewInteger(1), graph.NewInteger(1)
	if !value.isAbsorbing {
		divisor = chunk.DecodeRate(chunk.ExitRate(i))
	}
	if len(arcs) == 0 { // the initial state
		value.tau0, err = s.solveEquation(nil, []T{s.field.convertRate(one)}, divisor)
	} else {
		value.tau0, err = s.solveEquation(rates, tau0s, divisor)
	}
	if err != nil || s.skipsMoments {
		return value, err
	}
	if !value.isAbsorbing {
		rates, tau1s = append(rates, s.field.convertRate(one)), append(tau1s, value.tau0)
	}
	value.tau1, err = s.solveEquation(rates, tau1s, divisor)
	return value, err
}

// solveEquation returns the x in lowest terms for which divisor·x = Σ rates[i]·values[i].
func (s *fractionSweep[T]) solveEquation(rates, values []T, divisor graph.Fraction) (T, error) {
	sum, err := s.field.sumProducts(rates, values)
	if err != nil {
		return sum, err
	}
	return s.field.divide(sum, s.field.convertRate(divisor))
}

func (s *fractionSweep[T]) sum(terms []T) (T, error) {
	return s.solveEquation(nil, terms, graph.NewInteger(1))
}

func (s *fractionSweep[T]) addToTotals() error {
	var deadlockTerms, meanTerms, halfSecondMomentTerms []T
	for _, value := range s.previous {
		switch {
		case value.leader != graph.None:
			s.probabilities[value.leader] = value.tau0
		case value.isAbsorbing:
			deadlockTerms = append(deadlockTerms, value.tau0)
		}
		switch {
		case s.skipsMoments:
		case value.isAbsorbing:
			meanTerms = append(meanTerms, value.tau1)
		default:
			halfSecondMomentTerms = append(halfSecondMomentTerms, value.tau1)
		}
	}
	for total, terms := range map[*[]T][]T{
		&s.noLeaderTerms: deadlockTerms, &s.meanTerms: meanTerms, &s.halfSecondMomentTerms: halfSecondMomentTerms,
	} {
		if len(terms) == 0 {
			continue
		}
		sum, err := s.sum(terms)
		if err != nil {
			return err
		}
		*total = append(*total, sum)
	}
	return nil
}
