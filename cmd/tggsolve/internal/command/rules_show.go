package command

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/state"
)

func newShowCommand(app *application) *cobra.Command {
	var isTOML bool
	var otherName string
	command := &cobra.Command{
		Use:   "show SET",
		Short: "List or draw the rules of a set",
		Long:  "List the rules of a set, write them as a rule file, or draw a diagram of each.\n\n" + ruleSetHelp,
		Example: `  tggsolve rules show printed
  tggsolve rules show completed -o mine.toml   # a file to edit
  tggsolve rules show completed --against printed -o rules.pdf`,
		Args: atMostOneRuleSet,
		RunE: runOnRuleSet(app, func(ctx context.Context, rules *state.RuleSet) error {
			if _, isFigure := app.figureFormat(); isFigure {
				return app.drawRules(ctx, rules, otherName)
			}
			if err := app.rejectFlags("without a figure file", "against"); err != nil {
				return err
			}
			if isTOML || lowerExtension(app.outputPath) == ".toml" {
				return app.writeOutput(ctx, adaptWriterTo(rules))
			}
			return app.writeReport(ctx, result.BuildRules(rules), exitSuccess)
		}),
	}
	command.Flags().BoolVar(&isTOML, "toml", false, "write the set as a rule file")
	command.Flags().StringVar(&otherName, "against", "", "in a figure, mark the rules that this `set` lacks")
	registerCompletion(command, "against", cobra.ShellCompDirectiveDefault, state.ListBuiltInRuleNames()...)
	return app.declare(command, commandSpec{
		flags:       []*pflag.FlagSet{app.newRulesFlags(), app.newReportFlags(), app.newFigureFlags()},
		drawsFigure: true, extensions: []string{".toml"}, formatFlagName: "toml",
	})
}

func (a *application) drawRules(ctx context.Context, rules *state.RuleSet, otherName string) (err error) {
	var other *state.RuleSet
	if a.isFlagSet("against") {
		other, err = a.loadGridRules(otherName)
	}
	if err != nil {
		return err
	}
	return a.writeFigure(ctx, result.BuildRuleDiagrams(rules, other), exitSuccess)
}
