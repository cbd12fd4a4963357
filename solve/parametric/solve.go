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
	"tggsolve/internal/work"
	"tggsolve/solve/internal/stateengine"
)

const (
	// MaxDegree is the limit on the degree of each function that the solver computes. It also limits the sum, over
	// the layers of the chain, of the degrees of their distinct exit rates. Each of those enters the denominators
	// unless it cancels, so a degree that explodes is rejected before any function is computed.
	MaxDegree = 2000

	// defaultMaxWork is the default limit on the operations, which is about a minute.
	defaultMaxWork = 5e10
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
// if no rate contains one. A job that exceeds a limit is rejected with a [*tggsolve/state/graph.LimitError].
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
	maxWork := cmp.Or(options.MaxWork, defaultMaxWork)
	ctx = work.WithLimit(ctx, workName, maxWork)
	meter := func(operations float64) error { return work.Charge(ctx, operations) }
	if err := checkPredictedWork(m, maxWork); err != nil {
		return nil, err
	}
	domain, err := surveyRates(ctx, election, options.Options, meter)
	if err != nil {
		return nil, err
	}
	functions, err := stateengine.SolveInFunctions(ctx, election, options.Options, MaxDegree)
	if err != nil {
		return nil, err
	}
	result := &Result{Size: functions.Size, NoLeader: newFunction(functions.NoLeader), Domain: domain}
	for _, probability := range functions.Probabilities {
		result.Probabilities = append(result.Probabilities, newFunction(probability))
	}
	if result.UniformAt, err = findUniformSet(result.Probabilities, result.Domain, meter); err != nil {
		return nil, err
	}
	return result, nil
}
