package result

import (
	"math/big"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/solve"
)

type transientReport struct {
	job.Job
	result         *solve.TransientResult
	quantileLevels []*big.Rat
	format         report.Format
}

// BuildTransient returns the report on the election over time.
func BuildTransient(
	j job.Job, solution *solve.TransientResult, quantileLevels []*big.Rat, format report.Format,
) report.Report {
	b := transientReport{Job: j, result: solution, quantileLevels: quantileLevels, format: format}
	switch b.format {
	case report.JSON:
		return report.Report{JSONObject: b.buildJSON()}
	case report.CSV:
		return report.Report{CSVTable: b.buildCSV()}
	}
	return report.Report{Sections: b.buildSections()}
}

// BuildFormula returns the distribution function of the duration, without any table.
func BuildFormula(j job.Job, solution *solve.TransientResult, format report.Format) report.Report {
	b := transientReport{Job: j, result: solution, format: format}
	switch b.format {
	case report.JSON:
		return report.Report{JSONObject: b.buildJSONHeader()}
	case report.CSV:
		row := report.NewTextCells(b.result.Finished.String(), b.result.Finished.FormatLaTeX())
		table := report.NewTable("", report.NewTextColumns("formula", "latex"), [][]report.Cell{row})
		return report.Report{CSVTable: addSeedColumn(b.Job, addVariantColumns(table, b.Variant))}
	}
	return report.Report{Sections: []report.Section{summarize(b.Job), b.buildFormula()}}
}

func (b transientReport) buildQuantileTable() report.Table {
	return report.Table{
		Caption: job.FormatCaption("Quantiles of the duration", b.Job), RowCount: len(b.quantileLevels),
		Columns: []report.Column{
			report.NewColumn("level", "quantile", report.NumberColumn), report.NewColumn("t", "t", report.NumberColumn),
		},
		Row: func(i int) []report.Cell {
			return []report.Cell{report.NewExactCell(b.quantileLevels[i]), report.NewNumberCell(b.result.Quantiles[i])}
		},
	}
}

func (b transientReport) buildCSV() report.Table {
	all := slices.Concat(b.listOverviewSeries(true), b.listElectedSeries(), b.listSurvivorSeries())
	order := b.Order()
	for i, s := range b.result.ListedStates {
		all = append(all, series{
			key:   "state" + newStateCell(b.result.Election, s, order).String(),
			value: func(s *solve.Snapshot) solve.Number { return s.States[i] },
		})
	}
	for i, level := range b.quantileLevels {
		all = append(all, series{
			key:   "quantile_" + report.NewExactCell(level).String(),
			value: func(*solve.Snapshot) solve.Number { return b.result.Quantiles[i] },
		})
	}
	table := addVariantColumns(b.buildTableByTime("", all), b.Variant)
	return addGraphColumns(b.Job, table.WithColumn("method", b.result.Method.String()))
}

func (b transientReport) buildJSONHeader() report.Object {
	result := b.result
	object := newObject(b.Job).
		WithField("method", report.NewTextCell(result.Method.String())).
		WithField("engine", report.NewTextCell(result.Engine.String()))
	object = addSizeFields(object, result.Size)
	if result.Method == solve.ODE {
		return object.
			WithField("tolerance", report.NewFloatCell(result.Tolerance, 3)).
			WithField("mass_lost", report.NewFloatCell(result.MassDefect, 1)).
			WithField("order", report.NewIntCell(result.Order))
	}
	return object.WithField("formula", report.Object{}.
		WithField("text", report.NewTextCell(result.Finished.String())).
		WithField("latex", report.NewTextCell(result.Finished.FormatLaTeX())))
}

func (b transientReport) buildJSON() report.Object {
	object := b.buildJSONHeader().
		WithField("points", b.buildSnapshotList()).
		WithField("quantiles", b.buildQuantileTable())
	if b.result.ListedStates == nil {
		return object
	}
	order := b.Order()
	newStateObject := func(i int) report.Value {
		state := report.Object{}.
			WithField("state", report.NewIntCell(i+1)).
			WithField(nameStateField(b.result.Election),
				newStateList(b.result.Election, b.result.ListedStates[i], order))
		if b.result.StateFormulas == nil {
			return state
		}
		return state.WithField("formula", report.NewTextCell(b.result.StateFormulas[i].String()))
	}
	return object.WithField("list", report.List{Len: len(b.result.ListedStates), Item: newStateObject})
}

func (b transientReport) buildSnapshotList() report.List {
	var snapshot *solve.Snapshot // the one being written; one table serves all, so the vertices are sorted once
	columns := []report.Column{{Key: "probability"}}
	elected := newVertexTable(b.Job, "", columns, func(row []report.Cell, v int) []report.Cell {
		return append(row, report.NewNumberCell(snapshot.Elected[v]))
	})
	return report.List{Len: len(b.result.Points), Item: func(i int) report.Value {
		snapshot = &b.result.Points[i]
		object := report.Object{}.
			WithField("t", report.NewExactCell(snapshot.T)).
			WithField("finished", report.NewNumberCell(snapshot.Finished)).
			WithField("no_leader", report.NewNumberCell(snapshot.NoLeader)).
			WithField("elected", elected).
			WithField("mean_survivors", report.NewNumberCell(snapshot.MeanSurvivors)).
			WithField("survivors", newNumberList(snapshot.Survivors))
		if snapshot.States == nil {
			return object
		}
		return object.WithField("states", newNumberList(snapshot.States))
	}}
}

// newNumberList returns null for numbers that were skipped.
func newNumberList(numbers []solve.Number) report.Value {
	if numbers == nil {
		return report.Cell{}
	}
	return report.NewList(numbers, func(number solve.Number) report.Value { return report.NewNumberCell(number) })
}
