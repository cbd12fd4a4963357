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
	visits             []solve.StateVisit
	order              []int
	labels             []string // by vertex, cached because each is written millions of times
	newProbabilityCell func(*big.Rat) report.Cell
}

func buildListReport(j job, size ctmc.Size, visits []solve.StateVisit, precision numberPrecision) report.Report {
	list := stateList{job: j, visits: visits, order: j.Order(), newProbabilityCell: precision.newCellCache()}
	for v := range j.Graph.Len() {
		list.labels = append(list.labels, j.Label(v))
	}
	table := report.Table{
		Caption: j.formatCaption("States of the chain"), RowCount: len(visits), GetRow: list.buildRow,
		Columns: []report.Column{
			report.NewColumn("state", "state", report.NumberColumn),
			report.NewColumn("weights", "weights", report.TextColumn),
			report.NewColumn("total_rate", "rate", report.NumberColumn),
			report.NewColumn("moves", "moves", report.TextColumn),
			report.NewColumn("visited", "visited", precision.columnKind()),
		},
	}
	legend := "A move is vertex>receiver:rate."
	if transitions := visits[0].Transitions; len(transitions) > 0 && transitions[0].Receiver == graph.None {
		legend = "A move is vertex:rate."
	}
	summary := j.summarize(report.NewSummaryField("Chain", "%s", describeSize(size)))
	return report.Report{
		Blocks:   []report.Block{summary, j.newStateNote(legend), table},
		CSVTable: j.newCSVTable(table),
		JSONObject: addSizeFields(j.newObject(), size).
			WithField("points", j.newVertexTable("", nil, nil)).
			WithField("list", report.List{Len: len(visits), GetItem: list.buildObject}),
	}
}

func (l stateList) buildRow(i int) []report.Cell {
	visit := l.visits[i]
	return []report.Cell{
		report.NewIntCell(i + 1), newStateCell(visit.State, l.order), report.NewIntCell(visit.ExitRate),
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
		buffer = strconv.AppendUint(append(buffer, ':'), uint64(transition.Rate), 10)
	}
	return string(buffer[1:])
}

func (l stateList) buildObject(i int) report.Value {
	visit := l.visits[i]
	return report.Object{
		{Key: "state", Value: report.NewIntCell(i + 1)},
		{Key: "weights", Value: newStateList(visit.State, l.order)},
		{Key: "rate", Value: report.NewIntCell(visit.ExitRate)},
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
	return append(object, report.Field{Key: "rate", Value: report.NewIntCell(transition.Rate)})
}
