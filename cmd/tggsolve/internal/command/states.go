package command

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/solve"
)

// The default limits of a list, which holds a weight, and with --odds a fraction, for each vertex of each state.
const (
	maxListedStates  = 1_000_000
	maxListedWeights = 100_000_000
	maxListedOdds    = 5_000_000
)

// newStatesCommand returns the command "states".
func newStatesCommand(app *application) *cobra.Command {
	var isCountOnly, includesOdds bool
	command := &cobra.Command{
		Use:   "states GRAPH",
		Short: "The states of the chain",
		Long: `List every reachable state with its weights, its exit rate, its transitions and
their targets, and the probability that the election visits it. With --odds, also
give each vertex's probability of election from that state.

` + graphHelp,
		Example: `  tggsolve states examples/five.txt --rules printed
  tggsolve states rhombus:1000 --count`,
		Args: oneGraph,
		RunE: app.runOnGraph(func(ctx context.Context, j job.Job) error {
			if isCountOnly {
				return countStates(ctx, app, j)
			}
			return listStates(ctx, app, j, includesOdds)
		}),
	}
	command.Flags().BoolVar(&isCountOnly, "count", false, "give only the numbers of states and transitions")
	command.Flags().BoolVar(&includesOdds, "odds", false, "give each vertex's probability of election from each state")
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{app.newGraphFlags(), app.newReportFlags(), app.newDigitsFlags()},
	})
}

func countStates(ctx context.Context, app *application, j job.Job) error {
	if err := app.rejectFlags("with --count", "digits", "odds"); err != nil {
		return err
	}
	size, err := ctmc.CountStates(ctx, j.Model(), app.chainOptions())
	if err != nil {
		return addLimitHint(err)
	}
	return app.writeReport(ctx, result.BuildStateCount(j, size), exitSuccess)
}

func listStates(ctx context.Context, app *application, j job.Job, includesOdds bool) error {
	maxValueCount := int64(maxListedWeights)
	if includesOdds {
		maxValueCount = maxListedOdds
	}
	options := app.chainOptions()
	options.MaxStates = cmp.Or(options.MaxStates, max(1, min(maxListedStates, maxValueCount/int64(j.Graph.Len()))))
	list := result.StateList{Job: j, Precision: app.precision()}
	var err error
	list.States, list.Size, err = solve.ListStates(ctx, j.Model(), options)
	if err == nil && includesOdds {
		list.Odds, err = solve.ComputeOdds(ctx, list.States, options)
	}
	if err != nil {
		return addLimitHint(err, "--count gives the sizes without the list.")
	}
	return app.writeReport(ctx, list.BuildReport(), exitSuccess)
}
