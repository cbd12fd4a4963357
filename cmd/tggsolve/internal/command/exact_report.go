package command

import (
	"fmt"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
)

type exactReport struct {
	job
	result    *solve.Result
	precision numberPrecision
}

func (b exactReport) buildReport(format report.Format) report.Report {
	table := b.buildProbabilityTable(false)
	switch format {
	case report.JSON:
		return report.Report{JSONObject: b.buildJSON(table)}
	case report.CSV:
		return report.Report{CSVTable: b.newCSVTable(table)}
	case report.Text:
		return report.Report{Blocks: []report.Block{b.buildSummary(), b.buildTextBody()}}
	}
	return report.Report{Blocks: []report.Block{b.buildSummary(), table}}
}

func (b exactReport) buildTextBody() report.Block {
	if b.Graph.Len() > maxListedVertices && b.Weights == nil && b.result.Uniform() {
		return report.Note(fmt.Sprintf("All %s have probability %s.",
			numeral.FormatPlural(b.Graph.Len(), "vertex", "vertices"),
			b.precision.formatRational(b.result.Probabilities[0])))
	}
	return b.buildProbabilityTable(b.precision == 0)
}

func (b exactReport) buildProbabilityTable(hasDecimalColumn bool) report.Table {
	var columns []report.Column
	if hasDecimalColumn {
		columns = report.NewTextColumns("decimal")
	}
	columns = append(columns, report.NewColumn("probability", "probability", b.precision.columnKind()))
	newDecimalCell := decimalPrecision.newCellCache()
	newCell := b.precision.newCellCache()
	appendCells := func(row []report.Cell, v int) []report.Cell {
		if hasDecimalColumn {
			row = append(row, newDecimalCell(b.result.Probabilities[v]))
		}
		return append(row, newCell(b.result.Probabilities[v]))
	}
	return b.newVertexTable(b.formatCaption("Probability of election"), columns, appendCells)
}

func (b exactReport) buildSummary() report.Summary {
	result := b.result
	summary := b.summarize(b.precision.summarizeVerdict(result))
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
		addField("Variance", "%s", b.precision.formatRational(result.Variance))
	}
	return append(summary, summarizeEngine(result.Engine, result.Size))
}

func (b exactReport) buildJSON(probabilities report.Table) report.Object {
	result := b.result
	duration := report.Object{}.
		WithField("mean", b.precision.newMomentCell(result, result.Mean)).
		WithField("variance", b.precision.newMomentCell(result, result.Variance)).
		WithField("exact", report.NewBoolCell(result.MomentDigits == 0 && b.precision == 0))
	object := b.newObject().WithField("engine", report.NewTextCell(result.Engine.String()))
	return addSizeFields(object, result.Size).
		WithField("uniform", report.NewBoolCell(result.Uniform())).
		WithField("no_leader", b.precision.newCell(result.NoLeader)).
		WithField("probabilities", probabilities).
		WithField("duration", duration)
}
