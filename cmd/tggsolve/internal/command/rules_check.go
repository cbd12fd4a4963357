package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/proofs/rulesearch"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func newCheckCommand(app *application) *cobra.Command {
	command := &cobra.Command{
		Use:   "check SET",
		Short: "Prove that a rule set is leaf removal on every TGG",
		Long: `Check a rule set in every neighbourhood that a vertex can have, against three
families of spanning trees in every orientation. If it removes exactly the leaves
of one tree, each into its tree neighbour, and preserves the rest of that tree,
then it is uniform on TGGs of every size. Otherwise, draw the failing cases, search
for a smallest graph on which it is not uniform, and exit with status 1.

` + ruleSetHelp,
		Example: `  tggsolve rules check radius1
  tggsolve rules check examples/rules.toml
  tggsolve rules check printed -o failures.pdf`,
		Args: atMostOneRuleSet,
		RunE: runOnRuleSet(app, func(ctx context.Context, rules *state.RuleSet) error {
			return checkRules(ctx, app, rules)
		}),
	}
	return app.declare(command, commandSpec{
		flags:       []*pflag.FlagSet{app.newRulesFlags(), app.newReportFlags(), app.newFigureFlags()},
		drawsFigure: true,
	})
}

func checkRules(ctx context.Context, app *application, rules *state.RuleSet) error {
	check := result.NewRulesCheck(rules)
	_, isFigure := app.figureFormat()
	switch isLeafRemoval := rules.Lemma().IsLeafRemoval(); {
	case isLeafRemoval && isFigure:
		err := fmt.Errorf("the rule set %q passes the check, so it has no failing case to draw", rules.GetName())
		return addHint(err, "'tggsolve rules show' draws its rules.")
	case isLeafRemoval:
		return app.writeReport(ctx, check.BuildReport(), exitSuccess)
	case isFigure:
		return app.writeFigure(ctx, check.BuildFigure(), exitClaimFailed)
	}
	var err error
	check.Counterexample, err = findCounterexample(ctx, rules)
	if err != nil {
		return err
	}
	return app.writeReport(ctx, check.BuildReport(), exitClaimFailed)
}

func findCounterexample(ctx context.Context, rules *state.RuleSet) (*result.Counterexample, error) {
	found, err := rulesearch.FindCounterexample(ctx, rules, graph.WeightRate)
	if found == nil {
		return nil, err
	}
	solution, err := solve.Exact(ctx, ctmc.Model{Graph: found.Graph, Rules: rules}, solve.Options{})
	if err != nil {
		return nil, err
	}
	return &result.Counterexample{Counterexample: found, Probabilities: solution.Probabilities}, nil
}
