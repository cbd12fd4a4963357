package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs/simulate"
	"tggsolve/state/graph"
)

const eventTimeDigits = 5

func (r *simulateCommand) runTrace(ctx context.Context, j job) error {
	events, err := simulate.TraceRun(ctx, j.model, r.seed)
	if err != nil {
		return addLimitHint(err)
	}
	if _, isFigure := r.figureFormat(); isFigure {
		run, err := buildRunFigure(j, r.seed, events)
		if err != nil {
			return err
		}
		return r.writeFigure(ctx, run, exitSuccess)
	}
	return r.writeReport(ctx, buildTraceReport(j, r.seed, events), exitSuccess)
}

func buildRunFigure(j job, seed uint64, events []simulate.Event) (run figure.Run, err error) {
	if err := figure.CheckRunVertexCount(j.Graph.Len()); err != nil {
		return run, err
	}
	election, err := j.model.Compile()
	if err != nil {
		return run, err
	}
	state := newReplay(election)
	run = figure.Run{
		Titles: j.newFigureTitles(fmt.Sprint("One run from seed ", seed)),
		Input:  j.Input, Tree: election.Tree, LabelName: "weight", Initial: state.snapshot(),
	}
	if j.Seed == nil { // a random shape has the same seed, and names it
		run.Description += fmt.Sprint("; seed: ", seed)
	}
	ruleNames := make([]string, j.Graph.Len())
	for _, event := range events {
		ruleNames[event.Vertex] = cmp.Or(event.Rule, ruleNames[event.Vertex])
		if event.Label != simulate.Beaten {
			continue
		}
		if _, err := state.removeVertex(event.Vertex); err != nil {
			return run, err
		}
		run.Steps = append(run.Steps, figure.Step{
			Time: event.Time, Vertex: event.Vertex, Receiver: event.Receiver,
			Rule: ruleNames[event.Vertex], State: state.snapshot(),
		})
	}
	return run, nil
}

func buildTraceReport(j job, seed uint64, events []simulate.Event) report.Report {
	var row []report.Cell
	table := report.Table{
		Caption: j.formatCaption(fmt.Sprint("One run from seed ", seed)), RowCount: len(events),
		Columns: slices.Concat(
			[]report.Column{report.NewColumn("time", "time", report.NumberColumn)},
			j.listVertexColumns(),
			report.NewTextColumns("label"),
			[]report.Column{report.NewColumn("weight", "weight", report.NumberColumn)},
			report.NewTextColumns("event")),
		GetRow: func(i int) []report.Cell {
			event := events[i]
			row = append(row[:0], report.NewFloatCell(event.Time, eventTimeDigits))
			row = append(j.appendVertexCells(row, event.Vertex), report.NewTextCell(event.Label.String()),
				report.NewIntCell(event.Weight), report.NewTextCell(describeEvent(j, event)))
			return row
		},
	}
	initialWeight := "weight 1"
	if j.Weights != nil {
		initialWeight = "its initial weight"
	}
	sampled := report.NewSummaryField("Sampled",
		"one run from seed %d; every vertex starts with label N and %s", seed, initialWeight)
	blocks := []report.Block{j.summarize(sampled), table}
	if len(events) == 0 || events[len(events)-1].Label != simulate.Leader {
		blocks = append(blocks, report.Note("No rule applies, and there is no leader."))
	}
	seeded := withSeed(j, seed)
	return report.Report{
		Blocks: blocks, CSVTable: seeded.newCSVTable(table), JSONObject: seeded.newObject().WithField("events", table),
	}
}

func describeEvent(j job, event simulate.Event) string {
	switch {
	case event.Label == simulate.Active && event.Rule != "":
		return "becomes active by " + event.Rule
	case event.Label == simulate.Active:
		return "becomes active"
	case event.Label == simulate.Beaten && event.Receiver != graph.None:
		return "dies into " + j.Label(event.Receiver)
	case event.Label == simulate.Beaten:
		return "dies"
	case event.Label == simulate.Leader:
		return "is elected"
	}
	return "is no longer active"
}
