package command

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/solve"
)

// newExactCommand returns the command "exact".
func newExactCommand(app *application) *cobra.Command {
	command := &cobra.Command{
		Use:   "exact GRAPH",
		Short: "Each vertex's exact probability of election",
		Long: `Print each vertex's exact probability of election, and the mean and variance of
the election's duration, which is the absorption time of the chain. Several --rules
or --rate values stand side by side.

With --solve-for, print each probability as a rational function of one parameter,
and the values of that parameter at which the election is uniform.

` + graphHelp,
		Example: `  tggsolve exact examples/grid.txt
  tggsolve exact examples/five.txt --rules printed,completed
  tggsolve exact triangle:15 --rate constant --digits 6 -o probabilities.csv
  tggsolve exact graph6:CV --rules examples/scripts/split-alpha.star --solve-for alpha`,
		Args: oneGraph,
		RunE: app.runOnVariants(func(ctx context.Context, jobs []job.Job) error {
			if app.isFlagSet("solve-for") {
				return app.solveForUnknown(ctx, jobs)
			}
			options := app.solveOptions()
			options.SkipMoments = app.reportOptions.Format == report.CSV
			if app.reportOptions.Format != report.JSON {
				options.VarianceDigits = int(cmp.Or(app.precision(), result.DecimalPrecision))
			}
			var solutions []*solve.Result
			for _, j := range jobs {
				solution, err := app.solveJob(ctx, j, options, "'tggsolve simulate' estimates it.")
				if err != nil {
					return err
				}
				solutions = append(solutions, solution)
			}
			output := result.BuildExact(jobs, solutions, app.precision(), app.reportOptions.Format)
			return app.writeReport(ctx, output, exitSuccess)
		}),
	}
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{
			app.newGraphFlags(), app.newReportFlags(), app.newEngineFlags(), app.newMomentFlags(),
			app.newSolveForFlags(),
		},
	})
}
