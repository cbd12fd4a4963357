package command

import (
	"context"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/internal/work"
	"tggsolve/solve"
	"tggsolve/state/graphio"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// newTableCommand returns the command "table".
func newTableCommand(app *application) *cobra.Command {
	var columnKeys []string
	command := &cobra.Command{
		Use:   "table GRAPH...",
		Short: "One row a graph, for a paper",
		Long: `Solve each graph and print one row for it. Several --rules or --rate values stand
side by side. A graph that cannot be read or solved leaves the other rows intact,
and sets the exit status. In text and LaTeX, long values are rounded and default
columns are omitted until the table fits. JSON and CSV are exact and complete.

` + graphHelp + "\nA range such as triangle:2..8 is several graphs, and so is a graph6 file.",
		Example: `  tggsolve table triangle:2..8 --digits 4 -o table.tex
  tggsolve table hexagon:2..4 --rules printed,completed --columns graph,least,greatest
  tggsolve table rhombus:4 rhombus:20 --rules printed --estimate --runs 1e4
  nauty-geng -cT 5 | tggsolve table - --rules chordal,simplicial`,
		Args: atLeastOneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			columns, err := result.SelectColumns(columnKeys, app.isFlagSet("columns"))
			if err != nil {
				return newUsageError(command, err)
			}
			return runTable(command.Context(), app, columns, args)
		},
	}
	command.Flags().StringSliceVar(&columnKeys, "columns", nil,
		"the `columns` to show, from "+strings.Join(result.ListColumnKeys(), ", ")+
			" (default: all but the last four)")
	registerCompletion(command, "columns", cobra.ShellCompDirectiveNoFileComp, result.ListColumnKeys()...)
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{
			app.newGraphFlags(), app.newReportFlags(), app.newEngineFlags(),
			app.newMomentFlags(), app.newEstimateFlags(),
		},
		takesGraphStreams: true,
	})
}

func runTable(ctx context.Context, app *application, columns []result.Column, args []string) error {
	variants, sources, err := app.listVariantsAndSources(args)
	if err != nil {
		return err
	}
	solver := tableSolver{application: app, options: app.solveOptions(), table: &result.Table{
		Variants: variants, Columns: columns, HasChosenColumns: app.isFlagSet("columns"),
		Precision: app.precision(), AllowsEstimate: app.allowsEstimate, Seed: app.seed,
	}}
	solver.options.SkipMoments = !result.NeedsMoments(columns)
	solver.options.SkipVariance = !result.NeedsVariance(columns)
	rowProgress := app.progress.start()
	if len(sources) > 1 {
		solver.options.Progress = nil
	}
	status := exitSuccess
	for i, source := range sources {
		for input, loadErr := range source {
			errs := solver.addRow(ctx, input, loadErr)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			for _, err := range errs {
				status = max(status, app.printError(err))
			}
		}
		work.ReportProgress(rowProgress, int64(i+1), int64(len(sources)))
	}
	if !solver.hasSuccess && app.outputPath != "" {
		return status // a table of errors must not replace an earlier result
	}
	return app.writeReport(ctx, solver.table.BuildReport(app.reportOptions.Format), status)
}

// A tableSolver solves the rows of a table.
type tableSolver struct {
	*application
	table      *result.Table
	options    solve.Options
	hasSuccess bool // of some graph under some variant
}

// addRow returns the errors that the row reports.
func (s *tableSolver) addRow(ctx context.Context, input graphio.Input, loadErr error) []error {
	if loadErr != nil {
		s.table.AddUnreadableGraph(input.Name, loadErr)
		return []error{loadErr}
	}
	var outcomes []result.Outcome
	for _, variant := range s.table.Variants {
		outcome := s.solveVariant(ctx, input, variant)
		s.hasSuccess = s.hasSuccess || outcome.Err == nil
		outcomes = append(outcomes, outcome)
	}
	return s.table.AddGraph(input, outcomes)
}

func (s *tableSolver) solveVariant(ctx context.Context, input graphio.Input, variant job.Variant) result.Outcome {
	j, err := job.New(input, variant)
	if err != nil {
		return result.Outcome{Err: err}
	}
	if !result.NeedsSolution(s.table.Columns) {
		return result.Outcome{Rules: j.Rules}
	}
	answer, err := s.solveOrEstimate(ctx, j, s.options, s.chooseFallbackDigits())
	return result.Outcome{Rules: j.Rules, Answer: answer, Err: j.LocateError(err)}
}

// chooseFallbackDigits returns the length of the decimals that may replace slow fractions, or 0 if none may.
func (s *tableSolver) chooseFallbackDigits() int {
	switch format := s.reportOptions.Format; {
	case (format == report.Text || format == report.LaTeX) && !s.exactMoments:
		return report.RoundedDigits // such fractions would be rounded anyway
	case s.allowsEstimate:
		return int(result.DecimalPrecision) // which is better than a sample
	}
	return 0
}
