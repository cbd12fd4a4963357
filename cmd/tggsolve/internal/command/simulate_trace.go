package command

import (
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
		return r.writeFigure(ctx, buildRunFigure(j, r.seed, events), exitSuccess)
	}
	return r.writeReport(ctx, buildTraceReport(j, r.seed, events), exitSuccess)
}

func buildRunFigure(j job, seed uint64, events []simulate.Event) figure.Run {
	run := figure.Run{Model: j.model, Input: j.Input, Seed: seed}
	for _, event := range events {
		if event.Label == simulate.Beaten {
			run.Removals = append(run.Removals, figure.Removal{Time: event.Time, Vertex: event.Vertex})
		}
	}
	return run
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
