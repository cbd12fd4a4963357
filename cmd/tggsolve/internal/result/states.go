package result

import (
	"math/big"
	"strconv"
	"strings"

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

// A StateList makes the row and the JSON object of each state on demand.
type StateList struct {
	job.Job
	Size      ctmc.Size
	States    []solve.ListedState
	Odds      []solve.Odds // by state; nil omits them
	Precision Precision

	election           *ctmc.Election
	order              []int
	labels             []string // by vertex, cached because each is written millions of times
	newProbabilityCell func(*big.Rat) report.Cell
}

// BuildReport returns the report that lists every state.
func (l *StateList) BuildReport() report.Report {
	l.election = l.States[0].Election
	l.order = l.Order()
	l.newProbabilityCell = l.Precision.newCellCache()
	for v := range l.Graph.Len() {
		l.labels = append(l.labels, l.Label(v))
	}
	rateKind := report.FractionColumn
	if l.hasIntegerRates() {
		rateKind = report.NumberColumn
	}
	table := report.Table{
		Caption: job.FormatCaption("States of the chain", l.Job), RowCount: len(l.States), Row: l.buildRow,
		Columns: []report.Column{
			report.NewColumn("state", "state", report.NumberColumn),
			report.NewColumn(nameStateField(l.election), nameStateField(l.election), report.TextColumn),
			report.NewColumn("total_rate", "rate", rateKind),
			report.NewColumn("moves", "moves", report.TextColumn),
			report.NewColumn("visited", "visited", l.Precision.columnKind()),
		},
		Notes: []string{string(newStateNote(l.Job, l.election, l.formatLegend()))},
	}
	if l.Odds != nil {
		table.Columns = append(table.Columns, report.NewTextColumns("odds")...)
	}
	summary := summarize(l.Job, report.NewSummaryField("Chain", "%s", describeSize(l.Size)))
	return report.Report{
		Sections: []report.Section{summary, table},
		CSVTable: newCSVTable(l.Job, table),
		JSONObject: addSizeFields(newObject(l.Job), l.Size).
			WithField("points", newVertexTable(l.Job, "", nil, nil)).
			WithField("list", report.List{Len: len(l.States), Item: l.buildObject}),
	}
}

func (l *StateList) formatLegend() string {
	legend := "A move is vertex>receiver:rate->state."
	switch {
	case l.election.DefinesRates:
		legend = "A move is vertex:rate->state, with its name after the rate if it has one."
	case !l.election.TransfersWeights():
		legend = "A move is vertex:rate->state."
	}
	if l.Odds != nil {
		legend += " The odds are each vertex's probability of election from that state."
	}
	return legend
}

func (l *StateList) buildRow(i int) []report.Cell {
	visit := l.States[i]
	row := []report.Cell{
		report.NewIntCell(i + 1), newStateCell(l.election, visit.State, l.order), l.newRateCell(visit.ExitRate),
		report.NewTextCell(l.formatTransitions(visit)), l.newProbabilityCell(visit.VisitProbability),
	}
	if l.Odds == nil {
		return row
	}
	odds := make([]string, len(l.order))
	for k, v := range l.order {
		odds[k] = "-"
		if visit.State.IsAlive(v) {
			odds[k] = l.newProbabilityCell(l.Odds[i].Probability(v)).String()
		}
	}
	return append(row, report.NewTextCell("["+strings.Join(odds, " ")+"]"))
}

func (l *StateList) formatTransitions(visit solve.ListedState) string {
	if len(visit.Transitions) == 0 {
		if survivors := visit.State.ListSurvivors(); len(survivors) == 1 {
			return "elects " + l.labels[survivors[0]]
		}
		return "no leader"
	}
	buffer := make([]byte, 0, 256)
	for k, transition := range visit.Transitions {
		buffer = append(append(buffer, ' '), l.labels[transition.Vertex]...)
		if transition.Receiver != graph.None {
			buffer = append(append(buffer, '>'), l.labels[transition.Receiver]...)
		}
		buffer = append(append(buffer, ':'), transition.Rate.String()...)
		if transition.Name != "" && transition.Receiver == graph.None {
			buffer = strconv.AppendQuote(append(buffer, ':'), transition.Name)
		}
		buffer = strconv.AppendInt(append(buffer, "->"...), int64(visit.Targets[k]+1), 10)
	}
	return string(buffer[1:])
}

func (l *StateList) buildObject(i int) report.Value {
	visit := l.States[i]
	newMove := func(k int) report.Value { return l.newTransitionObject(visit.Transitions[k], visit.Targets[k]) }
	object := report.Object{
		{Key: "state", Value: report.NewIntCell(i + 1)},
		{Key: nameStateField(l.election), Value: newStateList(l.election, visit.State, l.order)},
		{Key: "rate", Value: l.newRateCell(visit.ExitRate)},
		{Key: "moves", Value: report.List{Len: len(visit.Transitions), Item: newMove}},
		{Key: "visited", Value: l.newProbabilityCell(visit.VisitProbability)},
	}
	if l.Odds == nil {
		return object
	}
	newOddsCell := func(v int) report.Value { return l.newProbabilityCell(l.Odds[i].Probability(v)) }
	return object.WithField("odds", report.NewList(l.order, newOddsCell))
}

func (l *StateList) newTransitionObject(transition graph.Transition, target int) report.Value {
	const maxFieldCount = 6
	object := appendVertexFields(l.Job, make(report.Object, 0, maxFieldCount), "", transition.Vertex)
	if transition.Receiver != graph.None {
		object = appendVertexFields(l.Job, object, "to_", transition.Receiver)
	}
	if transition.Name != "" && transition.Receiver == graph.None {
		object = append(object, report.Field{Key: "rule", Value: report.NewTextCell(transition.Name)})
	}
	return append(object,
		report.Field{Key: "rate", Value: l.newRateCell(transition.Rate)},
		report.Field{Key: "state", Value: report.NewIntCell(target + 1)})
}

// hasIntegerRates reports whether every rate of the chain must be an integer. Otherwise each is shown as a fraction.
func (l *StateList) hasIntegerRates() bool {
	return l.election.FormatLabel == nil && l.election.Rate.IsBuiltIn()
}

func (l *StateList) newRateCell(rate graph.Fraction) report.Cell {
	if value, ok := rate.Int64(); ok && l.hasIntegerRates() {
		return report.NewIntCell(value)
	}
	return report.NewRatCell(rate.Rat(), 0)
}
