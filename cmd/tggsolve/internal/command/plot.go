package command

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/solve"
)

// A plotCommand holds the flags of the command.
type plotCommand struct {
	*application
	quantities []fmt.Stringer // each a figure.Quantity or a *result.Column
	endTimes   rationalsFlag
}

// newPlotCommand returns the command "plot".
func newPlotCommand(app *application) *cobra.Command {
	r := &plotCommand{application: app}
	command := &cobra.Command{
		Use:   "plot GRAPH... -o FILE",
		Short: "Compare graphs, rule sets or rates, over time, by size or by a parameter",
		Long: `Plot a quantity against time, with one curve for each combination of a graph, a
rule set and a rate. Several quantities get a panel each.

  finished    P(T <= t), the distribution function of the duration T (the default)
  elected     each vertex's probability of having been elected
  survivors   the mean number of survivors
  no-leader   the probability of having reached a deadlock

These columns of 'tggsolve table' are plotted against the number of vertices, with
a curve for each kind of shape: states, transitions, least, greatest, deviation,
mean, variance and no_leader. With a range such as --param alpha=0..2 they are
plotted against that parameter instead, and the default is deviation.

The extension of -o sets the format: .svg, .pdf, .png, or .pgf (or .tex) for LaTeX.

` + graphHelp + "\nA range such as triangle:2..5 is several graphs.",
		Example: `  tggsolve plot triangle:2..5 -o duration.pdf
  tggsolve plot triangle:2..9 --rules printed,completed --quantity deviation -o bias.pdf
  tggsolve plot graph6:CV --rules examples/scripts/split-alpha.star --param alpha=0..2 -o alpha.pdf
  tggsolve plot hexagon:3 --rules printed,completed --rate weight,constant --quantity survivors -o a.pgf`,
		Args: atLeastOneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.validateFlags(); err != nil {
				return newUsageError(command, err)
			}
			return r.run(command.Context(), args)
		},
	}
	quantities := []fmt.Stringer{figure.Finished, figure.Elected, figure.MeanSurvivors, figure.NoLeader}
	for _, column := range result.ListPlottedColumns() {
		quantities = append(quantities, column)
	}
	addEnumListFlag(command, &r.quantities, "quantity", "what to plot", quantities...)
	command.Flags().Var(&r.endTimes, "to", "the last `time` (default: one that shows every election to its end)")
	return app.declare(command, commandSpec{
		flags:       []*pflag.FlagSet{app.newGraphFlags(), app.newEngineFlags(), app.newFigureFlags()},
		drawsFigure: true, takesParameterRange: true,
	})
}

func (r *plotCommand) validateFlags() error {
	_, isFigure := r.figureFormat()
	switch {
	case !isFigure:
		return errors.New("plot needs -o with a .svg, .pdf, .png, .pgf or .tex file")
	case len(r.parameters.listRanges()) > 1:
		return errors.New("only one parameter may have a range")
	case len(r.endTimes) > 1:
		return fmt.Errorf("--to takes one time, but was given %d", len(r.endTimes))
	case len(r.endTimes) == 1 && r.endTimes[0].Sign() <= 0:
		return fmt.Errorf("--to %s is not positive", r.endTimes[0].RatString())
	}
	return nil
}

func (r *plotCommand) run(ctx context.Context, args []string) error {
	var quantities []figure.Quantity
	var columns []result.Column
	for _, quantity := range r.quantities {
		switch quantity := quantity.(type) {
		case figure.Quantity:
			quantities = append(quantities, quantity)
		case *result.Column:
			columns = append(columns, *quantity)
		}
	}
	ranges := r.parameters.listRanges()
	if len(ranges) > 0 && quantities != nil {
		return fmt.Errorf("--quantity %v is plotted against time, so --param cannot have a range", quantities[0])
	}
	if len(ranges) > 0 && columns == nil {
		columns = []result.Column{result.GetDeviationColumn()}
	}
	if quantities != nil && columns != nil {
		return fmt.Errorf("--quantity mixes %v, which is plotted against time, with %v, which is plotted against size",
			quantities[0], columns[0])
	}
	variants, sources, err := r.listVariantsAndSources(args)
	if err != nil {
		return err
	}
	if columns == nil {
		err = figure.CheckSolutionCount(len(sources) * len(variants))
	} else {
		err = r.rejectFlags("on a plot against size or a parameter", "to")
	}
	if err != nil {
		return err
	}
	jobs, err := loadJobs(sources, variants)
	if err != nil {
		return err
	}
	if len(ranges) > 0 {
		return r.plotAgainstParameter(ctx, jobs, ranges[0], columns)
	}
	if columns != nil {
		return r.plotAgainstSize(ctx, jobs, len(variants), columns)
	}
	return r.plotAgainstTime(ctx, jobs, quantities)
}

func (r *plotCommand) plotAgainstTime(ctx context.Context, jobs []job.Job, quantities []figure.Quantity) error {
	endTime, err := r.chooseEndTime(ctx, jobs)
	if err != nil {
		return err
	}
	if quantities == nil {
		quantities = []figure.Quantity{figure.Finished}
	}
	options := solve.TransientOptions{Options: r.chainOptions(), Engine: r.engine}
	snapshots := make([][]solve.Snapshot, len(jobs))
	for i, j := range jobs {
		snapshots[i], err = solveCurve(ctx, j.Model(), options, endTime)
		if err != nil {
			return addLimitHint(j.LocateError(err), r.suggestTreeEngine(j.Model()))
		}
	}
	return r.writeFigure(ctx, result.BuildCurves(jobs, snapshots, quantities), exitSuccess)
}

// chooseEndTime returns --to, or else the longest of the jobs' default ranges. For one job it
// returns nil, so that one solution gives both the range and the curve.
func (r *plotCommand) chooseEndTime(ctx context.Context, jobs []job.Job) (*big.Rat, error) {
	if r.endTimes != nil {
		return r.endTimes[0], nil
	}
	if len(jobs) == 1 {
		return nil, nil
	}
	latest := new(big.Rat)
	for _, j := range jobs {
		endTime, _, err := solve.ChooseTimeRange(ctx, j.Model(), r.chainOptions())
		if err != nil {
			return nil, addLimitHint(j.LocateError(err))
		}
		if endTime.Cmp(latest) > 0 {
			latest = endTime
		}
	}
	return latest, nil
}

const (
	curveStepCount = 120 // enough for a smooth curve
	curveDigits    = 7
)

// solveCurve returns the snapshots of a [figure.TransientSolution] from time 0 to endTime, or over the
// default range if that is nil. Of options it keeps the limits, the method, the engine and the tolerance.
func solveCurve(
	ctx context.Context, m ctmc.Model, options solve.TransientOptions, endTime *big.Rat,
) (points []solve.Snapshot, err error) {
	stepCount := min(curveStepCount, solve.MaxValues/(2*m.Graph.Len())-1)
	options.ChoosesTimes = endTime == nil
	options.Times, options.StepCount = nil, stepCount
	if endTime != nil {
		if endTime.Sign() == 0 {
			endTime = big.NewRat(1, 1)
		}
		options.StepCount = 0
		options.Times, err = solve.DivideTimeRange(endTime, stepCount)
		if err != nil {
			return nil, err
		}
	}
	options.Quantiles = nil
	options.States = false
	options.SkipSurvivors = true
	options.Digits = curveDigits
	solution, err := solve.Transient(ctx, m, options)
	if err != nil {
		return nil, err
	}
	return solution.Points, nil
}
