package command

import (
	"math/big"
	"strconv"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

func buildCountReport(j job, size ctmc.Size) report.Report {
	columns := []report.Column{
		report.NewColumn("states", "states", report.NumberColumn),
		report.NewColumn("transitions", "transitions", report.NumberColumn),
	}
	row := []report.Cell{report.NewCountCell(size.States), report.NewCountCell(size.Transitions)}
	table := report.NewTable(j.formatCaption("Size of the chain"), columns, [][]report.Cell{row})
	return report.Report{
		Blocks:     []report.Block{j.summarize(), table},
		CSVTable:   j.addSeedColumn(addModelColumns(table, j.model)),
		JSONObject: addSizeFields(j.newObject(), size),
	}
}

// A stateList makes the row and the JSON object of each state on demand.
type stateList struct {
	job
	election           *graph.Election
	visits             []solve.StateVisit
	order              []int
	labels             []string // by vertex, cached because each is written millions of times
	newProbabilityCell func(*big.Rat) report.Cell
}

func buildListReport(j job, size ctmc.Size, visits []solve.StateVisit, precision numberPrecision) report.Report {
	election := visits[0].Election
	list := stateList{
		job: j, election: election, visits: visits, order: j.Order(), newProbabilityCell: precision.newCellCache(),
	}
	for v := range j.Graph.Len() {
		list.labels = append(list.labels, j.Label(v))
	}
	table := report.Table{
		Caption: j.formatCaption("States of the chain"), RowCount: len(visits), Row: list.buildRow,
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
	table.Notes = []string{string(j.newStateNote(election, legend))}
	summary := j.summarize(report.NewSummaryField("Chain", "%s", describeSize(size)))
	return report.Report{
		Blocks:   []report.Block{summary, table},
		CSVTable: j.newCSVTable(table),
		JSONObject: addSizeFields(j.newObject(), size).
			WithField("points", j.newVertexTable("", nil, nil)).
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
	object := l.appendVertexFields(make(report.Object, 0, maxFieldCount), "", transition.Vertex)
	if transition.Receiver != graph.None {
		object = l.appendVertexFields(object, "to_", transition.Receiver)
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
