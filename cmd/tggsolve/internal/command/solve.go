package command

import (
	"context"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/result"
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
	ctx context.Context, j job.Job, progress func(done, total int64),
) (*simulate.Sample, error) {
	options := a.chainOptions()
	options.Progress = progress
	return simulate.Run(ctx, j.Model(), int(a.runCount), a.seed, options)
}

// solveOrEstimate returns the first of these that is within the limits: exact fractions, decimals and, with
// --estimate, a sample. Unless fallbackDigits is 0, fractions get little time, and then decimals of that length follow.
func (a *application) solveOrEstimate(
	ctx context.Context, j job.Job, options solve.Options, fallbackDigits int,
) (result.Answer, error) {
	const maxFractionWork = 3e8
	if a.allowsEstimate {
		options = limitExactCost(options)
	}
	if fallbackDigits > 0 && options.DecimalDigits == 0 {
		quickOptions := options
		quickOptions.MaxWork = maxFractionWork
		solution, err := solve.Exact(ctx, j.Model(), quickOptions)
		if !job.IsLimitError(err) {
			return result.Answer{Solution: solution}, j.LocateVertexError(err)
		}
		options.DecimalDigits = fallbackDigits
	}
	solution, err := a.solveJob(ctx, j, options, "--estimate uses simulation instead.")
	switch {
	case err == nil && solution.IsApproximate:
		return result.Answer{Solution: solution, Precision: result.Precision(options.DecimalDigits)}, nil
	case !job.IsLimitError(err) || !a.allowsEstimate:
		return result.Answer{Solution: solution, Precision: a.precision()}, err
	}
	sample, err := a.runSimulation(ctx, j, options.Progress)
	return result.Answer{Sample: sample, Seed: a.seed}, addLimitHint(err)
}

// solveJob is [solve.Exact] with an error that names the user's vertices, and suggests a remedy for a limit.
func (a *application) solveJob(
	ctx context.Context, j job.Job, options solve.Options, remedies ...string,
) (*solve.Result, error) {
	solution, err := solve.Exact(ctx, j.Model(), options)
	if err != nil {
		remedies = append([]string{a.suggestTreeEngine(j.Model())}, remedies...)
		return nil, addLimitHint(j.LocateVertexError(err), remedies...)
	}
	return solution, nil
}
