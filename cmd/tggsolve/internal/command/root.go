package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// NewRoot returns the command "tggsolve" with its subcommands.
func NewRoot() *cobra.Command { return newRootCommand(new(application)) }

func newRootCommand(app *application) *cobra.Command {
	root := &cobra.Command{
		Use:   "tggsolve",
		Short: "Solve randomised leader election in triangular grid graphs exactly",
		Long: `tggsolve solves randomised leader election exactly, in triangular grid graphs,
trees, polyominoids and chordal graphs.

` + graphHelp + `

Exit status: 0 success, 1 a claim fails, 2 invalid usage or input, 3 a limit is
exceeded, 130 interrupted.`,
		Example: `  tggsolve exact examples/grid.txt
  tggsolve verify examples/five.txt
  tggsolve table triangle:2..8 -o table.tex`,
		Version:                    readVersion(),
		Args:                       rejectUnknownCommand,
		RunE:                       func(root *cobra.Command, _ []string) error { return root.Help() },
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
	}
	app.declareRoot(root)
	root.AddCommand(
		newExactCommand(app),
		newStatesCommand(app),
		newTransientCommand(app),
		newSimulateCommand(app),
		newTableCommand(app),
		newVerifyCommand(app),
		newRulesCommand(app),
		newCensusCommand(app),
		newDrawCommand(app),
		newPlotCommand(app),
		newExportCommand(app),
	)
	return root
}

// rejectUnknownCommand replaces cobra's message, whose line breaks would be escaped.
func rejectUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	err := fmt.Errorf("unknown command %q", args[0])
	if suggestions := root.SuggestionsFor(args[0]); suggestions != nil {
		return addHint(err, "Did you mean "+strings.Join(suggestions, " or ")+"?")
	}
	return newUsageError(root, err)
}
