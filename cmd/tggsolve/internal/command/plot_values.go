package command

import (
	"context"
	"fmt"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/solve"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

// parameterStepCount divides the range of a parameter finely enough for a smooth curve.
const parameterStepCount = 80

// plotAgainstSize takes the jobs of one graph consecutively.
func (r *plotCommand) plotAgainstSize(
	ctx context.Context, jobs []job.Job, variantCount int, columns []result.Column,
) error {
	plot, curveIndexes, err := result.NewSizePlot(jobs, variantCount, columns)
	if err != nil {
		return err
	}
	for i, j := range jobs {
		solution, err := r.solvePoint(ctx, j, columns)
		if err != nil {
			return err
		}
		plot.AddSolution(curveIndexes[i], float64(j.Graph.Len()), solution)
	}
	return r.writeFigure(ctx, plot.Figure, exitSuccess)
}

func (r *plotCommand) plotAgainstParameter(
	ctx context.Context, jobs []job.Job, parameter parameterValues, columns []result.Column,
) error {
	plot, err := result.NewParameterPlot(jobs, parameter.name, columns)
	if err != nil {
		return err
	}
	start, end := parameter.values[0], parameter.values[1]
	stepLength := end.Sub(start).Quo(graph.NewInteger(parameterStepCount))
	for i, j := range jobs {
		for step := range int64(parameterStepCount + 1) {
			p := script.Parameter{Name: parameter.name, Value: start.Add(stepLength.Mul(graph.NewInteger(step)))}
			solution, err := r.solveAtParameter(ctx, j, p, columns)
			isEnd := step == 0 || step == parameterStepCount
			switch {
			case err == nil:
				plot.AddSolution(i, p.Value.Float64(), solution)
			case isEnd && ctx.Err() == nil && !job.IsLimitError(err): // such as a rate of 0 at alpha=0
				r.printWarning(fmt.Sprintf("the plot omits %v: %v", p, err))
			default:
				return fmt.Errorf("at %v: %w", p, err)
			}
		}
	}
	return r.writeFigure(ctx, plot.Figure, exitSuccess)
}

func (r *plotCommand) solveAtParameter(
	ctx context.Context, j job.Job, p script.Parameter, columns []result.Column,
) (*solve.Result, error) {
	variant, err := j.WithParameter(p)
	if err != nil {
		return nil, err
	}
	j, err = job.New(j.Input, variant)
	if err != nil {
		return nil, err
	}
	return r.solvePoint(ctx, j, columns)
}

// solvePoint computes only what the columns need, to the precision of a figure.
func (r *plotCommand) solvePoint(ctx context.Context, j job.Job, columns []result.Column) (*solve.Result, error) {
	options := r.solveOptions()
	options.DecimalDigits = figure.LabelDigits
	options.SkipMoments = !result.NeedsMoments(columns)
	options.SkipVariance = !result.NeedsVariance(columns)
	solution, err := r.solveJob(ctx, j, options)
	if err == nil && solution.States == nil && result.NeedsCounts(columns) {
		solution.Size, err = ctmc.CountStates(ctx, j.Model(), options.Options)
		err = addLimitHint(err)
	}
	return solution, j.LocateError(err)
}
