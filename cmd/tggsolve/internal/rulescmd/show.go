package rulescmd

import (
	"context"

	"github.com/spf13/cobra"

	"tggsolve/cmd/tggsolve/internal/cli"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/state"
)

func newShowCommand(app *cli.App) *cobra.Command {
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
			if isTOML || cli.GetExtension(app.OutputPath) == ".toml" {
				return app.WriteOutput(ctx, cli.AdaptWriterTo(rules))
			}
			if _, isFigure := app.GetFigureFormat(); isFigure {
				return app.WriteFigure(ctx, figure.RuleDiagrams{Rules: rules}, cli.ExitSuccess)
			}
			return app.WriteReport(ctx, buildRulesReport(rules), cli.ExitSuccess)
		}),
	}
	command.Flags().BoolVar(&isTOML, "toml", false, "write the set as a rule file")
	return app.Declare(command, cli.Spec{
		Flags:       cli.RulesFlag | cli.ReportFlags | cli.FigureFlags,
		DrawsFigure: true, Extensions: []string{".toml"}, FormatFlagName: "toml",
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
