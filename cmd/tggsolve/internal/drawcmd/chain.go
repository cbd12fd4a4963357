package drawcmd

import (
	"context"
	"fmt"
	"strings"

	"tggsolve/cmd/tggsolve/internal/cli"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
)

func (r *runner) drawChain(ctx context.Context, j job.Job) error {
	chain, err := figure.BuildChain(ctx, j.Model, j.Input, r.GetChainOptions())
	if err != nil {
		return err
	}
	if _, isFigure := r.GetFigureFormat(); isFigure {
		return r.WriteFigure(ctx, chain, cli.ExitSuccess)
	}
	blocks := []report.Block{j.Summarize(), j.NewStateNote("An arrow leads to the next states, each with its rate.")}
	for _, layer := range chain.Layers {
		var lines report.Picture
		for _, node := range layer {
			state := job.NewStateCell(node.State, j.Order())
			lines = append(lines, fmt.Sprintf("s%-3d %v %s", node.Number, state, describeOutcome(j, node)))
		}
		blocks = append(blocks, lines)
	}
	return r.WriteReport(ctx, report.Report{Blocks: blocks}, cli.ExitSuccess)
}

// describeOutcome lists the transitions of a state or, if it is absorbing, its result.
func describeOutcome(j job.Job, node *figure.Node) string {
	if !node.IsAbsorbing() {
		var arcs []string
		for _, arc := range node.Outgoing {
			arcs = append(arcs, fmt.Sprintf("s%d (%d)", arc.Target.Number, arc.Rate))
		}
		return "-> " + strings.Join(arcs, ", ")
	}
	outcome := "no leader"
	if survivors := node.State.ListSurvivors(); len(survivors) == 1 {
		outcome = "elects " + j.Label(survivors[0])
	}
	return outcome + ", with probability " + numeral.FormatBrief(node.VisitProbability)
}
