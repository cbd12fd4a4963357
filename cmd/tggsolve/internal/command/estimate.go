package command

import (
	"context"
	"errors"

	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

// limitExactCost returns options for an exact solution that a sample can replace. Unless
// options.MaxStates is set, it lowers the limits to what takes a few seconds.
func limitExactCost(options solve.Options) solve.Options {
	const maxStateCount, maxWork = 10_000_000, 1e9
	if options.MaxStates == 0 {
		options.MaxStates = maxStateCount
		options.MaxWork = maxWork
	}
	return options
}

// runSimulation runs the elections that --runs and --seed select.
func (a *application) runSimulation(ctx context.Context, j job, progress func(done, total int64)) (*simulate.Sample, error) {
	options := a.chainOptions()
	options.Progress = progress
	return simulate.Run(ctx, j.model, int(a.runCount), a.seed, options)
}

// solveOrEstimate returns the exact result. If that exceeds a limit and --estimate
// is set, it returns a sample instead. Without an error, exactly one is not nil.
func (a *application) solveOrEstimate(
	ctx context.Context, j job, options solve.Options,
) (*solve.Result, *simulate.Sample, error) {
	if a.allowsEstimate {
		options = limitExactCost(options)
	}
	result, err := solve.Exact(ctx, j.model, options)
	if _, isLimit := errors.AsType[*graph.LimitError](err); !isLimit {
		return result, nil, err
	}
	if !a.allowsEstimate {
		return nil, nil, addLimitHint(err, a.suggestTreeEngine(j.model), "--estimate uses simulation instead.")
	}
	sample, err := a.runSimulation(ctx, j, options.Progress)
	return nil, sample, addLimitHint(err)
}
