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
	command := &cobra.Command{
		Use:   "show SET",
		Short: "List or draw the rules of a set",
		Long:  "List the rules of a set, write them as a rule file, or draw a diagram of each.\n\n" + ruleSetHelp,
		Example: `  tggsolve rules show printed
  tggsolve rules show completed -o mine.toml   # a file to edit
  tggsolve rules show radius1 -o rules.pdf`,
		Args: atMostOneRuleSet,
		RunE: runOnRuleSet(app, func(ctx context.Context, rules *state.RuleSet) error {
			if isTOML || lowerExtension(app.outputPath) == ".toml" {
				return app.writeOutput(ctx, adaptWriterTo(rules))
			}
			if _, isFigure := app.figureFormat(); isFigure {
				return app.writeFigure(ctx, figure.RuleDiagrams{Rules: rules}, exitSuccess)
			}
			return app.writeReport(ctx, buildRulesReport(rules), exitSuccess)
		}),
	}
	command.Flags().BoolVar(&isTOML, "toml", false, "write the set as a rule file")
	return app.declare(command, commandSpec{
		flags:       []*pflag.FlagSet{app.newRulesFlags(), app.newReportFlags(), app.newFigureFlags()},
		drawsFigure: true, extensions: []string{".toml"}, formatFlagName: "toml",
	})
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
