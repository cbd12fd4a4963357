package command

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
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
				diagrams, err := app.buildRuleDiagrams(rules, otherName)
				if err != nil {
					return err
				}
				return app.writeFigure(ctx, diagrams, exitSuccess)
			}
			if err := app.rejectFlags("without a figure file", "against"); err != nil {
				return err
			}
			if isTOML || lowerExtension(app.outputPath) == ".toml" {
				return app.writeOutput(ctx, adaptWriterTo(rules))
			}
			return app.writeReport(ctx, buildRulesReport(rules), exitSuccess)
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

func (a *application) buildRuleDiagrams(rules *state.RuleSet, otherName string) (figure.RuleDiagrams, error) {
	diagrams := figure.RuleDiagrams{
		Caption: "The " + rules.GetName() + " rules.", Description: "rules: " + rules.GetName(), Rules: rules.Rules(),
	}
	if !a.isFlagSet("against") {
		return diagrams, nil
	}
	other, err := a.loadGridRules(otherName)
	if err != nil {
		return diagrams, err
	}
	diagrams.MarkMeaning = "missing from " + other.GetName()
	for _, rule := range diagrams.Rules {
		diagrams.IsMarked = append(diagrams.IsMarked, !coversRule(other, rule))
	}
	return diagrams, nil
}

// coversRule reports whether, wherever rule matches, some rule of the set has the same receiver.
func coversRule(rules *state.RuleSet, rule state.Rule) bool {
	for cells := range (state.AllDirections &^ rule.Requires &^ rule.Forbids).IterateSubsets() {
		cells |= rule.Requires
		n := state.Neighborhood{Spokes: rule.Neighbours, LinkEdges: state.AllDirections, OuterCells: cells}
		if match := rules.FindRule(n); match == nil || match.To != rule.To {
			return false
		}
	}
	return true
}

func buildRulesReport(rules *state.RuleSet) report.Report {
	var rows [][]report.Cell
	for _, r := range rules.Rules() {
		rows = append(rows, report.NewTextCells(
			r.Name, r.Neighbours.String(), r.Requires.FormatSides(), r.Forbids.FormatSides(), r.To.String()))
	}
	columns := report.NewTextColumns("rule", "neighbours", "requires", "forbids", "receiver")
	table := report.NewTable("The "+rules.GetName()+" rules.", columns, rows)
	return report.Report{
		Blocks:     []report.Block{report.Summary{summarizeRules(rules)}, table},
		CSVTable:   table.WithColumn("rules", rules.GetName()),
		JSONObject: report.Object{}.WithField("name", report.NewTextCell(rules.GetName())).WithField("rules", table),
	}
}
