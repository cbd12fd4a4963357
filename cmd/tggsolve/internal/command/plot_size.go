package command

import (
	"context"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/solve"
)

// plotAgainstSize takes the jobs of one graph consecutively.
func (r *plotCommand) plotAgainstSize(
	ctx context.Context, jobs []job.Job, variantCount int, columns []result.Column,
) error {
	plot, err := result.NewSizePlot(jobs, variantCount, columns)
	if err != nil {
		return err
	}
	options := r.solveOptions()
	options.DecimalDigits = figure.LabelDigits
	options.SkipMoments = !result.NeedsMoments(columns)
	for i, j := range jobs {
		solution, err := solve.Exact(ctx, j.Model(), options)
		if err == nil && solution.States == nil && result.NeedsCounts(columns) {
			solution.Size, err = ctmc.CountStates(ctx, j.Model(), options.Options)
		}
		if err != nil {
			return addLimitHint(j.LocateError(err), r.suggestTreeEngine(j.Model()))
		}
		plot.AddSolution(i, solution)
	}
	return r.writeFigure(ctx, plot.Figure, exitSuccess)
}
