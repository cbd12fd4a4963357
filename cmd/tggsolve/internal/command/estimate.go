package command

import (
	"context"

	"tggsolve/proofs/simulate"
	"tggsolve/solve"
)

// limitExactCost returns options for an exact solution that a sample can replace. Unless
// options.MaxStates is set, it lowers the limits to what takes a few seconds.
func limitExactCost(options solve.Options) solve.Options {
	const maxStateCount, maxWork = 10_000_000, 3e9
	if options.MaxStates == 0 {
		options.MaxStates = maxStateCount
		options.MaxWork = maxWork
	}
	return options
}

// runSimulation runs the elections that --runs and --seed select.
func (a *application) runSimulation(
	ctx context.Context, j job, progress func(done, total int64),
) (*simulate.Sample, error) {
	options := a.chainOptions()
	options.Progress = progress
	return simulate.Run(ctx, j.model, int(a.runCount), a.seed, options)
}

// An answer has either a result or a sample.
type answer struct {
	result    *solve.Result
	precision numberPrecision // in which to show result
	sample    *simulate.Sample
}

// solveOrEstimate returns the first of these that is within the limits: exact fractions, decimals and, with
// --estimate, a sample. Unless fallbackDigits is 0, fractions get little time, and then decimals of that length follow.
func (a *application) solveOrEstimate(
	ctx context.Context, j job, options solve.Options, fallbackDigits int,
) (answer, error) {
	const maxFractionWork = 3e8
	if a.allowsEstimate {
		options = limitExactCost(options)
	}
	if fallbackDigits > 0 && options.DecimalDigits == 0 {
		quickOptions := options
		quickOptions.MaxWork = maxFractionWork
		result, err := solve.Exact(ctx, j.model, quickOptions)
		if !isLimitError(err) {
			return answer{result: result}, err
		}
		options.DecimalDigits = fallbackDigits
	}
	result, err := solve.Exact(ctx, j.model, options)
	switch {
	case err == nil && result.IsApproximate:
		return answer{result: result, precision: numberPrecision(options.DecimalDigits)}, nil
	case !isLimitError(err):
		return answer{result: result, precision: a.precision()}, err
	case !a.allowsEstimate:
		return answer{}, addLimitHint(err, a.suggestTreeEngine(j.model), "--estimate uses simulation instead.")
	}
	sample, err := a.runSimulation(ctx, j, options.Progress)
	return answer{sample: sample}, addLimitHint(err)
}
