package command

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/solve"
)

// A plotCommand holds the flags of the command.
type plotCommand struct {
	*application
	quantities []figure.Quantity
	endTimes   rationalsFlag
}

// newPlotCommand returns the command "plot".
func newPlotCommand(app *application) *cobra.Command {
	r := &plotCommand{application: app}
	command := &cobra.Command{
		Use:   "plot GRAPH... -o FILE",
		Short: "Compare graphs, rule sets or rates over time",
		Long: `Plot a quantity against time, with one curve for each combination of a graph, a
rule set and a rate. Several quantities get a panel each.

  finished    P(T <= t), the distribution function of the duration T (the default)
  elected     each vertex's probability of having been elected
  survivors   the mean number of survivors
  no-leader   the probability of having reached a deadlock

The extension of -o sets the format: .svg, .pdf, .png, or .pgf (or .tex) for LaTeX.

` + graphHelp + "\nA range such as triangle:2..5 is several graphs.",
		Example: `  tggsolve plot triangle:2..5 -o duration.pdf
  tggsolve plot hexagon:3 --rules printed,completed --rate weight,constant --quantity survivors -o a.pgf`,
		Args: atLeastOneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.validateFlags(); err != nil {
				return newUsageError(command, err)
			}
			return r.run(command.Context(), args)
		},
	}
	addEnumListFlag(command, &r.quantities, "quantity", "what to plot",
		figure.Finished, figure.Elected, figure.MeanSurvivors, figure.NoLeader)
	command.Flags().Var(&r.endTimes, "to", "the last `time` (default: one that shows every election to its end)")
	return app.declare(command, commandSpec{
		flags:       []*pflag.FlagSet{app.newGraphFlags(), app.newEngineFlags(), app.newFigureFlags()},
		drawsFigure: true,
	})
}

func (r *plotCommand) validateFlags() error {
	_, isFigure := r.figureFormat()
	switch {
	case !isFigure:
		return errors.New("plot needs -o with a .svg, .pdf, .png, .pgf or .tex file")
	case len(r.endTimes) > 1:
		return fmt.Errorf("--to takes one time, but was given %d", len(r.endTimes))
	case len(r.endTimes) == 1 && r.endTimes[0].Sign() <= 0:
		return fmt.Errorf("--to %s is not positive", r.endTimes[0].RatString())
	}
	return nil
}

func (r *plotCommand) run(ctx context.Context, args []string) error {
	jobs, err := r.loadJobs(args)
	if err != nil {
		return err
	}
	endTime, err := r.chooseEndTime(ctx, jobs)
	if err != nil {
		return err
	}
	curves := figure.Curves{Quantities: r.quantities}
	if curves.Quantities == nil {
		curves.Quantities = []figure.Quantity{figure.Finished}
	}
	names, description := nameCurves(jobs)
	curves.Description = description
	for i, j := range jobs {
		options := solve.TransientOptions{Options: r.chainOptions(), Engine: r.engine}
		points, err := figure.SolveCurve(ctx, j.model, options, endTime)
		if err != nil {
			return addLimitHint(j.locateError(err), r.suggestTreeEngine(j.model))
		}
		solution := figure.TransientSolution{Name: names[i], Input: j.Input, Points: points}
		curves.Solutions = append(curves.Solutions, solution)
	}
	return r.writeFigure(ctx, curves, exitSuccess)
}

func (r *plotCommand) loadJobs(args []string) ([]job, error) {
	variants, err := r.loadVariants()
	if err != nil {
		return nil, err
	}
	sources, err := r.listSources(args)
	if err != nil {
		return nil, err
	}
	if err := figure.CheckSolutionCount(len(sources) * len(variants)); err != nil {
		return nil, err
	}
	var jobs []job
	for _, source := range sources {
		input, err := source.load()
		if err != nil {
			return nil, err
		}
		for _, variant := range variants {
			j, err := newJob(input, variant)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, j)
		}
	}
	return jobs, nil
}

// chooseEndTime returns --to, or else the longest of the jobs' default ranges.
func (r *plotCommand) chooseEndTime(ctx context.Context, jobs []job) (*big.Rat, error) {
	if r.endTimes != nil {
		return r.endTimes[0], nil
	}
	latest := new(big.Rat)
	for _, j := range jobs {
		endTime, _, err := solve.ChooseTimeRange(ctx, j.model, r.chainOptions())
		if err != nil {
			return nil, addLimitHint(j.locateError(err))
		}
		if endTime.Cmp(latest) > 0 {
			latest = endTime
		}
	}
	return latest, nil
}
