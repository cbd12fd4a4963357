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

// The default limits of a list, which holds a weight for each vertex of each state.
const (
	maxListedStates  = 1_000_000
	maxListedWeights = 100_000_000
)

// newStatesCommand returns the command "states".
func newStatesCommand(app *application) *cobra.Command {
	var isCountOnly bool
	command := &cobra.Command{
		Use:   "states GRAPH",
		Short: "The states of the chain",
		Long: `List every reachable state with its weights, its exit rate, its transitions and
the probability that the election visits it.

` + graphHelp,
		Example: `  tggsolve states examples/five.txt --rules printed
  tggsolve states rhombus:1000 --count`,
		Args: oneGraph,
		RunE: app.runOnGraph(func(ctx context.Context, j job.Job) error {
			if isCountOnly {
				return countStates(ctx, app, j)
			}
			return listStates(ctx, app, j)
		}),
	}
	command.Flags().BoolVar(&isCountOnly, "count", false, "give only the numbers of states and transitions")
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{app.newGraphFlags(), app.newReportFlags(), app.newDigitsFlags()},
	})
}

func countStates(ctx context.Context, app *application, j job.Job) error {
	if err := app.rejectFlags("with --count", "digits"); err != nil {
		return err
	}
	size, err := ctmc.CountStates(ctx, j.Model(), app.chainOptions())
	if err != nil {
		return addLimitHint(err)
	}
	return app.writeReport(ctx, result.BuildStateCount(j, size), exitSuccess)
}

func listStates(ctx context.Context, app *application, j job.Job) error {
	options := app.chainOptions()
	options.MaxStates = cmp.Or(options.MaxStates, min(maxListedStates, maxListedWeights/int64(j.Graph.Len())))
	var visits []solve.StateVisit
	solution, err := solve.VisitStates(ctx, j.Model(), options, func(visit solve.StateVisit) error {
		visits = append(visits, visit)
		return nil
	})
	if err != nil {
		return addLimitHint(err, "--count gives the sizes without the list.")
	}
	return app.writeReport(ctx, result.BuildStateList(j, solution.Size, visits, app.precision()), exitSuccess)
}
