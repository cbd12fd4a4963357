package solve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/solve/internal/treeengine"
	"tggsolve/state/graph"
)

const (
	// MaxVerticesForExactMoments is the largest graph whose moments the tree engine always gives
	// as fractions. At a million vertices the mean has 434,000 digits.
	MaxVerticesForExactMoments = 10_000
	// defaultMomentDigits is the default number of significant digits of a rounded moment.
	defaultMomentDigits = 20
	// MaxDigits is the limit on a requested number of digits.
	MaxDigits = 10_000
)

// Options choose how a model is solved. The zero value is the fast default.
type Options struct {
	ctmc.Options
	Engine Engine

	SkipMoments  bool // leave [Result.Mean] and [Result.Variance] nil
	SkipVariance bool // leave only [Result.Variance] nil; it is up to two thirds of the work
	ExactMoments bool // give fractions beyond [MaxVerticesForExactMoments] too
	Digits       int  // of a rounded moment; 0 means defaultMomentDigits

	// DecimalDigits, if positive, declares that the caller rounds every value to exactly
	// that many significant digits, which allows [Result.IsApproximate].
	DecimalDigits int

	// VarianceDigits, if positive, declares that the caller rounds a variance whose fraction has
	// more than about 40 characters to that many digits, which allows [Result.VarianceDigits].
	VarianceDigits int

	// MaxWork replaces the limit on an engine's work, in operations of about a nanosecond. An
	// engine does not start if its estimate exceeds the limit, and stops when its count does.
	MaxWork float64
}

func (o Options) validate() error {
	if o.MaxWork < 0 || math.IsNaN(o.MaxWork) {
		return fmt.Errorf("MaxWork %g is not a non-negative number", o.MaxWork)
	}
	return cmp.Or(
		checkDigitCount("Digits", o.Digits),
		checkDigitCount("DecimalDigits", o.DecimalDigits),
		checkDigitCount("VarianceDigits", o.VarianceDigits))
}

func (o Options) selectMoments() stateengine.Moments {
	switch {
	case o.SkipMoments:
		return stateengine.NoMoments
	case o.SkipVariance:
		return stateengine.Mean
	}
	return stateengine.MeanAndVariance
}

func checkDigitCount(name string, digitCount int) error {
	if digitCount < 0 || digitCount > MaxDigits {
		return fmt.Errorf("%s %d is outside [0, %d]", name, digitCount, MaxDigits)
	}
	return nil
}

// Exact returns each vertex's probability of election, and the moments of the absorption
// time. A job that exceeds a limit is rejected with a [*graph.LimitError].
func Exact(ctx context.Context, m ctmc.Model, options Options) (*Result, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	p, err := newProblem(ctx, m, options.Options, options.Engine, false)
	if err != nil {
		return nil, err
	}
	result, err := runPlans(ctx, options.Options, p.addTrial(p.listExactPlans(options)))
	if err != nil {
		return nil, err
	}
	result.Probabilities = p.restoreVertices(result.Probabilities, func() *big.Rat { return new(big.Rat) })
	if options.SkipMoments {
		result.Mean, result.MomentDigits = nil, 0
	}
	if options.SkipMoments || options.SkipVariance {
		result.Variance = nil
	}
	return result, nil
}

func (p *problem) listExactPlans(options Options) (plans []plan[*Result]) {
	if p.allowsStates() {
		plans = append(plans, p.newExactStatePlan(options))
	}
	if p.allowsTree() {
		plans = append(plans, p.newExactTreePlan(options))
	}
	return plans
}

func (p *problem) newExactStatePlan(options Options) plan[*Result] {
	// Only the exact sweep can show that an election is uniform, so floating point would be wasted on one.
	expectsUniform := p.hasSize && treeengine.ExpectsSparseFormulas(p.election)
	digitCount, skipsMoments, moments := options.DecimalDigits, options.SkipMoments, options.selectMoments()
	triesFloats := digitCount > 0 && digitCount <= stateengine.MaxApproximateDigits && !expectsUniform
	exactOperations, exactBytes := p.estimateExactSweep(skipsMoments)
	states := p.newStatePlan[*Result](exactOperations, exactBytes, options.MaxWork)
	if triesFloats {
		states = p.newStatePlan[*Result](floatOperations, 0, options.MaxWork)
	}
	states.run = func(ctx context.Context, budget float64) (*Result, error) {
		solveInWords := func(e *ctmc.Election) (*solution.Absorption, error) {
			if triesFloats {
				absorption, err := stateengine.SolveApproximately(ctx, e, p.options, moments, digitCount)
				if absorption != nil || err != nil {
					return absorption, err
				}
			}
			operations := p.transitionCount * exactOperations
			budgetErr := limits.Check(graph.Work, states.describeWork(), graph.Estimate, operations, budget)
			if err := cmp.Or(states.checkWork(operations), budgetErr); err != nil {
				return nil, err
			}
			return sweepExactly(ctx, e, options)
		}
		absorption, err := stateengine.SolveAtAnyRates(ctx, p.election, p.options, skipsMoments, solveInWords)
		if err != nil {
			return nil, err
		}
		return newResult(ctx, States, absorption, p.options)
	}
	return states
}

// The variance has about twice as many digits as the mean, because it contains the square of the mean.
// So a mean of minLongMeanLength characters shows that the variance is long, and need not be exact.
// A graph of fewer than minVerticesForLongMean vertices often has a shorter mean.
const minLongMeanLength, minVerticesForLongMean = 26, 30

// sweepExactly runs the exact sweep, with the variance in floating point if the options allow that.
func sweepExactly(ctx context.Context, e *ctmc.Election, options Options) (*solution.Absorption, error) {
	moments, digitCount := options.selectMoments(), options.VarianceDigits
	// Hashing a chain costs more than its arithmetic, so there a second sweep would risk more than it could save.
	isRanked := e.Kind != graph.General && !options.Literal
	if moments == stateengine.MeanAndVariance && digitCount > 0 && digitCount <= stateengine.MaxApproximateDigits &&
		isRanked && e.Graph.Len() >= minVerticesForLongMean {
		result, err := stateengine.SolveWithRoundedVariance(ctx, e, options.Options, digitCount)
		if err != nil {
			return nil, err
		}
		mean := numeral.MultiplyRats(result.Mean, big.NewRat(int64(e.TimeScale), 1))
		if result.Variance != nil && len(mean.RatString()) >= minLongMeanLength {
			return result, nil
		}
	}
	return stateengine.SolveExactly(ctx, e, options.Options, moments)
}

func (p *problem) newExactTreePlan(options Options) plan[*Result] {
	moments := treeengine.MomentOptions{IsSkipped: options.SkipMoments}
	if p.election.Graph.Len() > MaxVerticesForExactMoments && !options.ExactMoments {
		moments.DigitCount = cmp.Or(options.Digits, options.DecimalDigits, defaultMomentDigits)
	}
	tree := p.newTreePlan[*Result](treeengine.EstimateExactCost(p.election), options.MaxWork)
	tree.run = func(ctx context.Context, _ float64) (*Result, error) {
		absorption, err := treeengine.SolveExactly(ctx, p.election, p.options, moments)
		if err != nil {
			return nil, err
		}
		absorption.Size = p.size
		return newResult(ctx, Tree, absorption, p.options)
	}
	return tree
}
