package solve

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"tggsolve/ctmc"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/solve/internal/treeengine"
)

const (
	// MaxVerticesForExactMoments is the largest graph whose moments the tree engine always gives
	// as fractions. At a million vertices the mean has 434,000 digits.
	MaxVerticesForExactMoments = 10_000
	// DefaultMomentDigits is the default number of significant digits of a rounded moment.
	DefaultMomentDigits = 20
	// MaxDigits is the limit on a requested number of digits.
	MaxDigits = 10_000
)

// Options choose how a model is solved. The zero value is the fast default.
type Options struct {
	ctmc.Options
	Engine Engine

	ExactMoments bool // give fractions beyond [MaxVerticesForExactMoments] too
	Digits       int  // of a rounded moment; 0 means [DefaultMomentDigits]

	// DecimalDigits, if positive, declares that the caller rounds every value to exactly
	// that many significant digits, which allows [Result.IsApproximate].
	DecimalDigits int

	// MaxWork replaces the limit on an engine's estimated work, in operations of about a
	// nanosecond. It applies only under leaf removal, where the work can be estimated.
	MaxWork float64
}

func (o Options) validate() error {
	if o.MaxWork < 0 || math.IsNaN(o.MaxWork) {
		return fmt.Errorf("MaxWork %g is not a non-negative number", o.MaxWork)
	}
	return cmp.Or(checkDigitCount("Digits", o.Digits), checkDigitCount("DecimalDigits", o.DecimalDigits))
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
	p, err := newProblem(m, options.Options, options.Engine)
	if err != nil {
		return nil, err
	}
	return runPlans(ctx, options.Options, p.listExactPlans(options))
}

func (p *problem) listExactPlans(options Options) (plans []plan[*Result]) {
	if p.allowsStates() {
		arithmetic := p.estimateExactArithmetic()
		// Where few values are distinct, exact arithmetic is as fast as floating point.
		triesFloats := options.DecimalDigits > 0 && options.DecimalDigits <= stateengine.MaxApproximateDigits &&
			(arithmetic > 0 || !p.hasSize)
		states := p.newStatePlan[*Result](arithmetic, cmp.Or(options.MaxWork, maxStateWork))
		states.run = func(ctx context.Context, _ float64) (*Result, error) {
			var absorption *solution.Absorption
			var err error
			if triesFloats {
				absorption, err = stateengine.SolveApproximately(ctx, p.election, p.options, options.DecimalDigits)
			}
			if absorption == nil && err == nil {
				absorption, err = stateengine.SolveExactly(ctx, p.election, p.options, nil)
			}
			if err != nil {
				return nil, err
			}
			return newResult(ctx, States, absorption, p.options)
		}
		plans = append(plans, states)
	}
	if p.allowsTree() {
		tree := p.newTreePlan[*Result](treeengine.EstimateExactCost(p.election), cmp.Or(options.MaxWork, maxTreeWork))
		tree.run = func(ctx context.Context, _ float64) (*Result, error) {
			momentDigits := 0
			if p.election.Graph.Len() > MaxVerticesForExactMoments && !options.ExactMoments {
				momentDigits = cmp.Or(options.Digits, options.DecimalDigits, DefaultMomentDigits)
			}
			absorption, err := treeengine.SolveExactly(ctx, p.election, p.options, momentDigits)
			if err != nil {
				return nil, err
			}
			absorption.Size = p.size
			return newResult(ctx, Tree, absorption, p.options)
		}
		plans = append(plans, tree)
	}
	return plans
}
