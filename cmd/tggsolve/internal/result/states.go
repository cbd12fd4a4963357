package result

import (
	"math/big"
	"strconv"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

// BuildStateCount returns the report on the size of a chain.
func BuildStateCount(j job.Job, size ctmc.Size) report.Report {
	columns := []report.Column{
		report.NewColumn("states", "states", report.NumberColumn),
		report.NewColumn("transitions", "transitions", report.NumberColumn),
	}
	row := []report.Cell{report.NewCountCell(size.States), report.NewCountCell(size.Transitions)}
	table := report.NewTable(job.FormatCaption("Size of the chain", j), columns, [][]report.Cell{row})
	return report.Report{
		Sections:   []report.Section{summarize(j), table},
		CSVTable:   addSeedColumn(j, addVariantColumns(table, j.Variant)),
		JSONObject: addSizeFields(newObject(j), size),
	}
}

// A stateList makes the row and the JSON object of each state on demand.
type stateList struct {
	job.Job
	election           *ctmc.Election
	visits             []solve.StateVisit
	order              []int
	labels             []string // by vertex, cached because each is written millions of times
	newProbabilityCell func(*big.Rat) report.Cell
}

// BuildStateList returns the report that lists every state.
func BuildStateList(j job.Job, size ctmc.Size, visits []solve.StateVisit, precision Precision) report.Report {
	election := visits[0].Election
	list := stateList{
		Job: j, election: election, visits: visits, order: j.Order(), newProbabilityCell: precision.newCellCache(),
	}
	for v := range j.Graph.Len() {
		list.labels = append(list.labels, j.Label(v))
	}
	table := report.Table{
		Caption: job.FormatCaption("States of the chain", j), RowCount: len(visits), Row: list.buildRow,
		Columns: []report.Column{
			report.NewColumn("state", "state", report.NumberColumn),
			report.NewColumn(nameStateField(election), nameStateField(election), report.TextColumn),
			report.NewColumn("total_rate", "rate", report.NumberColumn),
			report.NewColumn("moves", "moves", report.TextColumn),
			report.NewColumn("visited", "visited", precision.columnKind()),
		},
	}
	legend := "A move is vertex>receiver:rate."
	switch {
	case election.DefinesRates:
		legend = "A move is vertex:rate, and then its name if it has one."
	case !election.TransfersWeights():
		legend = "A move is vertex:rate."
	}
	table.Notes = []string{string(newStateNote(j, election, legend))}
	summary := summarize(j, report.NewSummaryField("Chain", "%s", describeSize(size)))
	return report.Report{
		Sections: []report.Section{summary, table},
		CSVTable: newCSVTable(j, table),
		JSONObject: addSizeFields(newObject(j), size).
			WithField("points", newVertexTable(j, "", nil, nil)).
			WithField("list", report.List{Len: len(visits), Item: list.buildObject}),
	}
}

func (l stateList) buildRow(i int) []report.Cell {
	visit := l.visits[i]
	return []report.Cell{
		report.NewIntCell(i + 1), newStateCell(l.election, visit.State, l.order), l.newRateCell(visit.ExitRate),
		report.NewTextCell(l.formatTransitions(visit)), l.newProbabilityCell(visit.VisitProbability),
	}
}

func (l stateList) formatTransitions(visit solve.StateVisit) string {
	if len(visit.Transitions) == 0 {
		if survivors := visit.State.ListSurvivors(); len(survivors) == 1 {
			return "elects " + l.labels[survivors[0]]
		}
		return "no leader"
	}
	buffer := make([]byte, 0, 256)
	for _, transition := range visit.Transitions {
		buffer = append(append(buffer, ' '), l.labels[transition.Vertex]...)
		if transition.Receiver != graph.None {
			buffer = append(append(buffer, '>'), l.labels[transition.Receiver]...)
		}
		buffer = append(append(buffer, ':'), transition.Rate.String()...)
		if transition.Name != "" && transition.Receiver == graph.None {
			buffer = strconv.AppendQuote(append(buffer, ':'), transition.Name)
		}
	}
	return string(buffer[1:])
}

func (l stateList) buildObject(i int) report.Value {
	visit := l.visits[i]
	return report.Object{
		{Key: "state", Value: report.NewIntCell(i + 1)},
		{Key: nameStateField(l.election), Value: newStateList(l.election, visit.State, l.order)},
		{Key: "rate", Value: l.newRateCell(visit.ExitRate)},
		{Key: "moves", Value: report.NewList(visit.Transitions, l.newTransitionObject)},
		{Key: "visited", Value: l.newProbabilityCell(visit.VisitProbability)},
	}
}

func (l stateList) newTransitionObject(transition graph.Transition) report.Value {
	const maxFieldCount = 5
	object := appendVertexFields(l.Job, make(report.Object, 0, maxFieldCount), "", transition.Vertex)
	if transition.Receiver != graph.None {
		object = appendVertexFields(l.Job, object, "to_", transition.Receiver)
	}
	if transition.Name != "" && transition.Receiver == graph.None {
		object = append(object, report.Field{Key: "rule", Value: report.NewTextCell(transition.Name)})
	}
	return append(object, report.Field{Key: "rate", Value: l.newRateCell(transition.Rate)})
}

// newRateCell returns a number if every rate of the chain must be an integer, and otherwise a fraction.
func (l stateList) newRateCell(rate graph.Fraction) report.Cell {
	if value, ok := rate.Int64(); ok && l.election.FormatLabel == nil && l.election.Rate.IsBuiltIn() {
		return report.NewIntCell(value)
	}
	return report.NewExactCell(rate.Rat())
}
