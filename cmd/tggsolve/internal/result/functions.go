package result

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/solve"
	"tggsolve/solve/parametric"
)

// maxFunctionLength is the length of the longest function that text, Markdown and LaTeX show.
const maxFunctionLength = 1000

// A FunctionReport gives each vertex's probability as a function of a parameter, under each job's variant.
type FunctionReport struct {
	Unknown
	Jobs      []job.Job
	Solutions []*parametric.Result // by job
}

// BuildReport returns the report in the structure that format needs.
func (b FunctionReport) BuildReport(format report.Format) report.Report {
	b.Jobs = slices.Clone(b.Jobs)
	for i, j := range b.Jobs {
		b.Jobs[i].Variant = b.omitFrom(j.Variant)
	}
	first, variants := b.Jobs[0], job.ListVariants(b.Jobs)
	switch format {
	case report.JSON:
		return report.Report{JSONObject: nestResults(newGraphObject(first), len(b.Jobs), b.newResultObject)}
	case report.CSV:
		return report.Report{CSVTable: addGraphColumns(first, addVariantColumns(b.buildTable(), variants...))}
	}
	summary := summarizeJobs(b.Jobs)
	names := job.Compare(variants...).Names
	for i, solution := range b.Solutions {
		summary = append(summary, qualifySummary(b.summarizeSolution(solution), names, i)...)
	}
	return report.Report{Sections: []report.Section{summary, b.buildTable()}}
}

func (b FunctionReport) summarizeSolution(solution *parametric.Result) report.Summary {
	summary := report.Summary{
		{Label: "Domain", Value: solution.Domain.Format(b.Name)},
		{Label: "Verdict", Value: b.formatVerdict(solution.UniformAt)},
	}
	summary = append(summary, b.summarizeRoots(solution.UniformAt)...)
	if !solution.NoLeader.IsZero() {
		summary = append(summary, report.NewSummaryField("No leader", "%v", b.newFunctionCell(solution.NoLeader)))
	}
	return append(summary, summarizeEngine(solve.States, solution.Size))
}

func (b FunctionReport) newFunctionCell(f parametric.Function) report.Cell {
	cell := report.NewFunctionCell(f.Format, b.Name)
	if full := cell.String(); len(full) > maxFunctionLength {
		return report.NewTextCell(full).WithDisplayText(fmt.Sprintf("of degree %d; --format json has it", f.Degree()))
	}
	return cell
}

func (b FunctionReport) buildTable() report.Table {
	var columns []report.Column
	for _, name := range job.Compare(job.ListVariants(b.Jobs)...).Names {
		column := report.NewColumn("probability", "probability", report.TextColumn)
		if len(b.Jobs) > 1 {
			column.Group = name
		}
		columns = append(columns, column)
	}
	caption := job.FormatCaption("Probability of election as a function of "+b.Name, b.Jobs...)
	return newVertexTable(b.Jobs[0], caption, columns, func(row []report.Cell, v int) []report.Cell {
		for _, solution := range b.Solutions {
			row = append(row, b.newFunctionCell(solution.Probabilities[v]))
		}
		return row
	})
}

func (b FunctionReport) newResultObject(index int) report.Object {
	j, solution := b.Jobs[index], b.Solutions[index]
	newProbability := func(v int) report.Value {
		return append(appendVertexFields(j, nil, "", v), newFunctionObject(solution.Probabilities[v])...)
	}
	object := newVariantObject(j.Variant).WithField("solve_for", report.NewTextCell(b.Name))
	return append(addSizeFields(object, solution.Size), b.newSetObject(solution.UniformAt)...).
		WithField("no_leader", newFunctionObject(solution.NoLeader)).
		WithField("probabilities", report.NewList(j.Order(), newProbability))
}

func newFunctionObject(f parametric.Function) report.Object {
	return report.Object{}.
		WithField("numerator", newPolynomialList(f.Numerator)).
		WithField("denominator", newPolynomialList(f.Denominator))
}

func newPolynomialList(p parametric.Polynomial) report.List {
	return report.NewList(p, func(coefficient *big.Int) report.Value {
		return report.NewTextCell(coefficient.String())
	})
}
