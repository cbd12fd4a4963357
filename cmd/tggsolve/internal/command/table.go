package command

import (
	"context"
	"strings"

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

` + graphHelp + "\nA range such as triangle:2..8 is several graphs.",
		Example: `  tggsolve table triangle:2..8 --digits 4 -o table.tex
  tggsolve table hexagon:2..4 --rules printed,completed --columns graph,least,greatest
  tggsolve table rhombus:4 rhombus:20 --rules printed --estimate --runs 1e4`,
		Args: atLeastOneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			columns, err := selectColumns(columnKeys, app.isFlagSet("columns"))
			if err != nil {
				return newUsageError(command, err)
			}
			return runTable(command.Context(), app, columns, args)
		},
	}
	command.Flags().StringSliceVar(&columnKeys, "columns", nil,
		"the `columns` to show, from "+strings.Join(listColumnKeys(), ", ")+" (default: all but the last four)")
	registerCompletion(command, "columns", cobra.ShellCompDirectiveNoFileComp, listColumnKeys()...)
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{
			app.newGraphFlags(), app.newReportFlags(), app.newEngineFlags(),
			app.newMomentFlags(), app.newEstimateFlags(),
		},
	})
}

func runTable(ctx context.Context, app *application, columns []columnSpec, args []string) error {
	variants, err := app.loadVariants()
	if err != nil {
		return err
	}
	sources, err := app.listSources(args)
	if err != nil {
		return err
	}
	builder := &tableBuilder{app: app, variants: variants, columns: columns}
	if err := builder.addRows(ctx, sources); err != nil {
		return err
	}
	if !builder.hasSuccess && app.outputPath != "" {
		return builder.exitCode // a table of errors must not replace an earlier result
	}
	return app.writeReport(ctx, builder.buildReport(), builder.exitCode)
}
