package result

import (
	"fmt"
	"slices"
	"strconv"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/proofs/simulate"
	"tggsolve/state/graph"
)

const eventTimeDigits = 5

// BuildRunFigure returns a frame for each removal of one run.
func BuildRunFigure(j job.Job, election *ctmc.Election, seed uint64, events []simulate.Event) figure.Run {
	run := figure.Run{
		Titles: newFigureTitles(j, fmt.Sprint("One run from seed ", seed)),
		Input:  j.Input, Tree: election.Tree, LabelName: nameLabels(election),
		Initial: make(figure.State, j.Graph.Len()),
	}
	if j.Seed == nil { // a random shape has the same seed, and names it
		run.Description += fmt.Sprint("; seed: ", seed)
	}
	state := run.Initial
	for _, event := range events {
		if event.Label == simulate.Beaten {
			state = slices.Clone(state)
			run.Steps = append(run.Steps, figure.Step{
				Time: event.Time, Vertex: event.Vertex, Receiver: event.Receiver, Rule: event.Rule, State: state,
			})
		}
		state[event.Vertex] = figure.VertexState{
			IsAlive: event.Label != simulate.Beaten, IsActive: event.Label == simulate.Active, Label: event.Weight,
		}
	}
	return run
}

// BuildTrace returns the table of the events of one run.
func BuildTrace(j job.Job, election *ctmc.Election, seed uint64, events []simulate.Event) report.Report {
	// A weight follows from the removals, and an initial rate from the activity. A script's labels do not.
	events = slices.DeleteFunc(events, func(event simulate.Event) bool {
		isImplied := election.FormatLabel == nil || event.Time == 0 && !election.DefinesRates
		return event.IsRelabelling && isImplied
	})
	weightColumn := report.NewColumn("weight", "weight", report.NumberColumn)
	newWeightCell := func(weight string) report.Cell {
		value, _ := strconv.Atoi(weight)
		return report.NewIntCell(value)
	}
	if election.FormatLabel != nil {
		weightColumn, newWeightCell = report.NewColumn("value", "value", report.TextColumn), report.NewTextCell
	}
	var row []report.Cell
	table := report.Table{
		Caption: job.FormatCaption(fmt.Sprint("One run from seed ", seed), j), RowCount: len(events),
		Columns: slices.Concat(
			[]report.Column{report.NewColumn("time", "time", report.NumberColumn)},
			listVertexColumns(j),
			report.NewTextColumns("label"),
			[]report.Column{weightColumn},
			report.NewTextColumns("event")),
		Row: func(i int) []report.Cell {
			event := events[i]
			row = append(row[:0], report.NewFloatCell(event.Time, eventTimeDigits))
			row = append(appendVertexCells(j, row, event.Vertex), report.NewTextCell(event.Label.String()),
				newWeightCell(event.Weight), report.NewTextCell(describeEvent(j, event)))
			return row
		},
	}
	initialValue := " and weight 1"
	switch {
	case election.DefinesRates:
		initialValue = ", and a value is the script's label"
	case election.FormatLabel != nil:
		initialValue = ", and a value is the vertex's rate"
	case j.Weights != nil:
		initialValue = " and its initial weight"
	}
	sampled := report.NewSummaryField("Sampled",
		"one run from seed %d; every vertex starts with label N%s", seed, initialValue)
	sections := []report.Section{summarize(j, sampled), table}
	if len(events) == 0 || events[len(events)-1].Label != simulate.Leader {
		sections = append(sections, report.Note("No rule applies, and there is no leader."))
	}
	seeded := withSeed(j, seed)
	return report.Report{
		Sections: sections, CSVTable: newCSVTable(seeded, table),
		JSONObject: newObject(seeded).WithField("events", table),
	}
}

func describeEvent(j job.Job, event simulate.Event) string {
	switch {
	case event.IsRelabelling:
		return "takes this value"
	case event.Label == simulate.Active && event.Rule != "":
		return "becomes active by " + event.Rule
	case event.Label == simulate.Active:
		return "becomes active"
	case event.Label == simulate.Beaten && event.Receiver != graph.None:
		return "dies into " + j.Label(event.Receiver)
	case event.Label == simulate.Beaten && event.Rule != "":
		return "dies by " + event.Rule
	case event.Label == simulate.Beaten:
		return "dies"
	case event.Label == simulate.Leader:
		return "is elected"
	}
	return "is no longer active"
}
