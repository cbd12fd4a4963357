package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tggsolve/state"
	"tggsolve/state/graph"
)

// newRulesCommand returns the command "rules".
func newRulesCommand(app *application) *cobra.Command {
	const subcommands = "show, check or search"
	command := &cobra.Command{
		Use:   "rules",
		Short: "Show a rule set, prove it for every size, or find all uniform sets",
		Args:  validateArgs(subcommands, cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error {
			return newUsageError(command, errors.New("rules takes "+subcommands))
		},
	}
	command.AddCommand(newShowCommand(app), newCheckCommand(app), newSearchCommand(app))
	return command
}

var (
	atMostOneRuleSet = validateArgs("one rule set", cobra.MaximumNArgs(1))
	ruleSetHelp      = "A SET is " + strings.Join(state.ListBuiltInRuleNames(), ", ") + ", or a TOML file."
)

// runOnRuleSet returns the RunE of a command that takes one rule set, as its argument or as --rules.
func runOnRuleSet(app *application, run func(ctx context.Context, rules *state.RuleSet) error) runFunc {
	return func(command *cobra.Command, args []string) error {
		app.ruleNames = append(app.ruleNames, args...)
		variant, err := app.loadVariant(state.Completed().GetName())
		if err != nil {
			return err
		}
		rules, err := convertToGridRules(variant.Rules)
		if err != nil {
			return err
		}
		return run(command.Context(), rules)
	}
}

func (a *application) loadGridRules(name string) (*state.RuleSet, error) {
	rules, err := a.loadRuleSet(name)
	if err != nil {
		return nil, err
	}
	return convertToGridRules(rules)
}

func convertToGridRules(rules graph.RuleSet) (*state.RuleSet, error) {
	gridRules, ok := rules.(*state.RuleSet)
	if !ok {
		err := fmt.Errorf("the rule set %q is not a table of rules for the triangular grid", rules.GetName())
		return nil, addHint(err, "docs/classes.md defines it, and 'tggsolve verify' checks it on a graph.")
	}
	return gridRules, nil
}
