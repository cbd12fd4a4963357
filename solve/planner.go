package solve

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/internal/memory"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// Costs are counted in operations of about a nanosecond on one core. They do not depend
// on the machine or the worker count, so neither does the choice of an engine.
const (
	// A preferred plan is taken if it costs at most preferenceFactor times the cheapest
	// plus preferenceAllowance. That keeps small graphs on the states engine.
	preferenceFactor    = 1.5
	preferenceAllowance = 2e8
)

// A plan is one way to compute a result.
type plan[R any] struct {
	engine      Engine
	operations  float64 // an estimate; +Inf if there is none
	maxWork     float64 // the limit on the operations
	maxEstimate float64 // the estimate above which the plan does not start
	limitErr    error   // set if an estimate already exceeds a limit
	enumerates  bool    // the plan fails if the chain has too many states

	// run may give up with a limit error once it finds that it needs more than budget operations.
	run func(ctx context.Context, budget float64) (R, error)
}

// memoryMargin is the factor by which an estimate of memory can exceed what a job then needs.
// A job within that factor of the limit may fit, so it starts, and is stopped by its own count.
const memoryMargin = 10

// setMaxWork applies the caller's limit, or defaultLimit if that is 0. margin is the factor by which the
// estimate can exceed the count, so a plan within that factor of the default limit may fit, and starts.
// A caller who sets a limit has another way to answer, so any estimate above that one rejects the plan.
func (p *plan[R]) setMaxWork(limit, defaultLimit, margin float64) {
	p.maxWork, p.maxEstimate = limit, limit
	if limit == 0 {
		p.maxWork, p.maxEstimate = defaultLimit, margin*defaultLimit
	}
}

// checkWork rejects an estimate of the operations that is too far above the limit.
func (p *plan[R]) checkWork(operations float64) error {
	if operations <= p.maxEstimate {
		return nil
	}
	return limits.Check(graph.Work, p.describeWork(), graph.Estimate, operations, p.maxWork)
}

// checkEstimate records whether the estimates are too far above the limits.
func (p *plan[R]) checkEstimate(bytes float64, options ctmc.Options) {
	var workErr error
	if !math.IsInf(p.operations, 1) {
		workErr = p.checkWork(p.operations)
	}
	var memoryErr error
	quantity := "the memory of the " + p.engine.String() + " engine"
	if memory.CheckLimit(quantity, graph.Estimate, bytes/memoryMargin, options.MemoryLimit) != nil {
		memoryErr = memory.CheckLimit(quantity, graph.Estimate, bytes, options.MemoryLimit)
	}
	p.limitErr = cmp.Or(p.limitErr, workErr, memoryErr)
}

func (p *plan[R]) describeWork() string {
	return "the operation count of the " + p.engine.String() + " engine"
}

// runPlans runs the first of the plans, in order of preference, that is nearly as cheap as
// any. If it exceeds a limit, the rest are tried in the same way, each with its own context.
func runPlans[R any](ctx context.Context, options ctmc.Options, plans []plan[R]) (result R, err error) {
	compareCosts := func(a, b plan[R]) int { return cmp.Compare(a.operations, b.operations) }
	err = slices.MinFunc(plans, compareCosts).limitErr
	plans = slices.DeleteFunc(plans, func(p plan[R]) bool { return p.limitErr != nil })
	computeBudget := func() float64 {
		if len(plans) == 0 {
			return math.Inf(1)
		}
		return preferenceFactor*slices.MinFunc(plans, compareCosts).operations + preferenceAllowance
	}
	for len(plans) > 0 {
		budget := computeBudget()
		index := slices.IndexFunc(plans, func(p plan[R]) bool { return p.operations <= budget })
		chosen := plans[index]
		plans = slices.Delete(plans, index, index+1)
		result, err = runMonitored(ctx, options, func(ctx context.Context) (R, error) {
			return chosen.run(work.WithLimit(ctx, chosen.describeWork(), chosen.maxWork), computeBudget())
		})
		limitErr, isLimit := errors.AsType[*graph.LimitError](err)
		if !isLimit || ctx.Err() != nil {
			break
		}
		if limitErr.Resource == graph.States {
			plans = slices.DeleteFunc(plans, func(p plan[R]) bool { return p.enumerates })
		}
	}
	return result, err
}

func runMonitored[R any](ctx context.Context, options ctmc.Options, run func(context.Context) (R, error)) (R, error) {
	ctx, stopMonitor := work.StartMonitor(ctx, options.Monitor)
	defer stopMonitor()
	return run(ctx)
}
