// Package parametric solves an election whose rates depend on one symbolic parameter. Each probability is an
// exact rational function of it, and the values at which the election is uniform are exact algebraic numbers.
//
// The parameter is a [tggsolve/state/script.Parameter] with IsSymbolic, given to a script or a rate expression.
package parametric

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/limits"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/state/graph"
)

const (
	// MaxDegree is the limit on the degree of each function that the solver computes, also for an intermediate state.
	MaxDegree = 2000
	// MaxExitRateDegree is the limit on the sum of the degrees of the chain's exit rates, where rates in a constant
	// ratio count once. Each enters the denominators unless it cancels, so a degree that explodes shows here first.
	MaxExitRateDegree = 2 * MaxDegree

	// defaultMaxWork is the default limit on the operations, which is a minute or two.
	defaultMaxWork = 1e11
)

// ErrEmptyDomain rejects a model that is an election at no value of its parameter.
var ErrEmptyDomain = errors.New("no value of the parameter makes every rate that contains it positive")

// Options choose how a model is solved. The zero value is the fast default.
type Options struct {
	ctmc.Options
	// MaxWork replaces the limit on the work, in operations of about a nanosecond.
	MaxWork float64
}

// A Result is the outcome of the election, at every value of the parameter in its domain.
type Result struct {
	ctmc.Size
	Probabilities []Function // of election, by vertex
	NoLeader      Function   // the probability of absorption with several survivors

	// Domain is where every rate that contains the parameter is positive, in every reachable state.
	Domain Domain
	// UniformAt is where in Domain each of the n vertices is elected with probability 1/n.
	UniformAt Set
}

// Solve returns the probabilities as functions of the model's symbolic parameter. They are constant
// if no rate contains one. A job that exceeds a limit is rejected with a [*graph.LimitError].
func Solve(ctx context.Context, m ctmc.Model, options Options) (*Result, error) {
	if options.MaxWork < 0 || math.IsNaN(options.MaxWork) {
		return nil, fmt.Errorf("MaxWork %g is not a non-negative number", options.MaxWork)
	}
	election, err := m.Compile()
	if err != nil {
		return nil, err
	}
	election.AcceptsSymbolicRates = true
	ctx, stopMonitor := work.StartMonitor(ctx, options.Monitor)
	defer stopMonitor()
	ctx = work.WithLimit(ctx, "the operation count of the functions", cmp.Or(options.MaxWork, defaultMaxWork))
	meter := func(operations float64) error { return work.Charge(ctx, operations) }
	rates := rateChecker{
		domainBuilder: domainBuilder{domain: Domain{{}}, meter: meter, isSeen: map[string]bool{}},
		isExitRate:    map[string]bool{},
	}
	functions, err := stateengine.SolveInFunctions(ctx, election, options.Options, MaxDegree, rates.checkLayer)
	if err != nil {
		return nil, err
	}
	result := &Result{Size: functions.Size, NoLeader: newFunction(functions.NoLeader), Domain: rates.domain}
	for _, probability := range functions.Probabilities {
		result.Probabilities = append(result.Probabilities, newFunction(probability))
	}
	if result.UniformAt, err = findUniformSet(result.Probabilities, result.Domain, meter); err != nil {
		return nil, err
	}
	return result, nil
}

// A rateChecker sees the rates of each layer before the sweep does.
type rateChecker struct {
	domainBuilder
	isExitRate     map[string]bool // by the text of the primitive part of the numerator
	exitRateDegree int
}

func (c *rateChecker) checkLayer(layer *enumerator.Layer) error {
	for chunk, i := range layer.IterateStates() {
		for rate := range chunk.IterateMoveRates(i) {
			if function := rate.Function(); function != nil {
				if err := c.addRate(function); err != nil {
					return err
				}
			}
		}
		if len(c.domain) == 0 {
			return ErrEmptyDomain
		}
		if err := c.addExitRate(chunk.DecodeRate(chunk.ExitRate(i))); err != nil {
			return err
		}
	}
	return nil
}

func (c *rateChecker) addExitRate(rate graph.Fraction) error {
	if rate.Function() == nil {
		return nil
	}
	_, primitive := rate.Function().Numerator().SplitContent()
	if key := primitive.Format("x"); !c.isExitRate[key] {
		c.isExitRate[key] = true
		c.exitRateDegree += primitive.Degree()
	}
	const quantity = "the total degree of the distinct exit rates"
	return limits.Check(graph.Size, quantity, graph.LowerBound, float64(c.exitRateDegree), MaxExitRateDegree)
}
