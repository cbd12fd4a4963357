package command

import (
	"context"
	"fmt"
	"strings"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
)

func (r *drawCommand) drawChain(ctx context.Context, j job) error {
	chain, err := figure.BuildChain(ctx, j.model, j.Input, r.chainOptions())
	if err != nil {
		return err
	}
	if _, isFigure := r.figureFormat(); isFigure {
		return r.writeFigure(ctx, chain, exitSuccess)
	}
	blocks := []report.Block{j.summarize(), j.newStateNote("An arrow leads to the next states, each with its rate.")}
	for _, layer := range chain.Layers {
		var lines report.Picture
		for _, node := range layer {
			state := newStateCell(node.State, j.Order())
			lines = append(lines, fmt.Sprintf("s%-3d %v %s", node.Number, state, describeChainNode(j, node)))
		}
		blocks = append(blocks, lines)
	}
	return r.writeReport(ctx, report.Report{Blocks: blocks}, exitSuccess)
}

// describeChainNode lists the transitions of a state or, if it is absorbing, its result.
func describeChainNode(j job, node *figure.Node) string {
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
