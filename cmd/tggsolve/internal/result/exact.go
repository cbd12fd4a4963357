package result

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
)

// BuildExact returns the report on one graph under each job's variant. It takes a solution for each job.
func BuildExact(jobs []job.Job, solutions []*solve.Result, precision Precision, format report.Format) report.Report {
	return exactReport{jobs: jobs, results: solutions, precision: precision}.buildReport(format)
}

type exactReport struct {
	jobs      []job.Job
	results   []*solve.Result // by job
	precision Precision
}

func (b exactReport) buildReport(format report.Format) report.Report {
	if format == report.JSON {
		return report.Report{JSONObject: nestResults(newGraphObject(b.jobs[0]), len(b.jobs), b.newResultObject)}
	}
	first := b.jobs[0]
	table := b.buildProbabilityTable(format == report.Text && b.precision == 0)
	if format == report.CSV {
		return report.Report{CSVTable: addGraphColumns(first, addVariantColumns(table, job.ListVariants(b.jobs)...))}
	}
	summary := summarizeJobs(b.jobs)
	names := job.Compare(job.ListVariants(b.jobs)...).Names
	for i, result := range b.results {
		summary = append(summary, qualifySummary(b.summarizeResult(result), names, i)...)
	}
	isUniform := !slices.ContainsFunc(b.results, func(result *solve.Result) bool { return !result.Uniform() })
	if format == report.Text && isUniform && first.Graph.Len() > maxListedVertices && first.Weights == nil {
		note := fmt.Sprintf("All %s have probability %s.",
			numeral.FormatPlural(first.Graph.Len(), "vertex", "vertices"),
			b.precision.formatRational(b.results[0].Probabilities[0]))
		return report.Report{Sections: []report.Section{summary, report.Note(note)}}
	}
	if len(b.jobs) > 1 && format != report.Text { // one heading a column is enough
		for i, name := range names {
			column := &table.Columns[len(table.Columns)-len(names)+i]
			column.Title, column.Group = name, ""
		}
	}
	return report.Report{Sections: []report.Section{summary, table}}
}

func (b exactReport) buildProbabilityTable(hasDecimalColumn bool) report.Table {
	var columns []report.Column
	var newCells []func(v int) report.Cell
	for i, name := range job.Compare(job.ListVariants(b.jobs)...).Names {
		addColumn := func(column report.Column, newCell func(*big.Rat) report.Cell) {
			if len(b.jobs) > 1 {
				column.Group = name
			}
			columns = append(columns, column)
			newCells = append(newCells, func(v int) report.Cell { return newCell(b.results[i].Probabilities[v]) })
		}
		if hasDecimalColumn {
			addColumn(report.NewColumn("decimal", "decimal", report.TextColumn), DecimalPrecision.newCellCache())
		}
		addColumn(report.NewColumn("probability", "probability", b.precision.columnKind()), b.precision.newCellCache())
	}
	appendCells := func(row []report.Cell, v int) []report.Cell {
		for _, newCell := range newCells {
			row = append(row, newCell(v))
		}
		return row
	}
	return newVertexTable(b.jobs[0], job.FormatCaption("Probability of election", b.jobs...), columns, appendCells)
}

func (b exactReport) summarizeResult(result *solve.Result) report.Summary {
	summary := report.Summary{b.precision.summarizeVerdict(result)}
	addField := func(label, format string, args ...any) {
		summary = append(summary, report.NewSummaryField(label, format, args...))
	}
	if result.NoLeader.Sign() > 0 {
		addField("No leader", "%s", b.precision.formatRational(result.NoLeader))
	}
	if result.MomentDigits > 0 && b.precision == 0 {
		addField("Duration", "mean %v, variance %v (correctly rounded; --exact-moments gives fractions)",
			b.precision.newMomentCell(result, result.Mean), b.precision.newMomentCell(result, result.Variance))
	} else {
		addField("Duration", "mean %s", b.precision.formatRational(result.Mean))
		addField("Variance", "%s", b.precision.formatVariance(result))
	}
	return append(summary, summarizeEngine(result.Engine, result.Size))
}

func (b exactReport) newResultObject(index int) report.Object {
	result := b.results[index]
	single := exactReport{jobs: b.jobs[index : index+1], results: b.results[index : index+1], precision: b.precision}
	duration := report.Object{}.
		WithField("mean", b.precision.newMomentCell(result, result.Mean)).
		WithField("variance", b.precision.newMomentCell(result, result.Variance)).
		WithField("exact", report.NewBoolCell(result.MomentDigits == 0 && b.precision == 0))
	object := newVariantObject(b.jobs[index].Variant).WithField("engine", report.NewTextCell(result.Engine.String()))
	return addSizeFields(object, result.Size).
		WithField("uniform", report.NewBoolCell(result.Uniform())).
		WithField("no_leader", b.precision.newCell(result.NoLeader)).
		WithField("probabilities", single.buildProbabilityTable(false)).
		WithField("duration", duration)
}
