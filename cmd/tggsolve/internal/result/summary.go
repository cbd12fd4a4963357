package result

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/internal/text"
	"tggsolve/solve"
)

// summarizeGraph returns the lines that describe the graph.
func summarizeGraph(j job.Job) report.Summary {
	field := report.NewSummaryField("Graph", "%s: %s, %s", j.FormatName(),
		numeral.FormatPlural(j.Graph.Len(), "vertex", "vertices"),
		numeral.FormatPlural(j.Graph.CountEdges(), "edge", "edges"))
	if j.HasPoints() {
		field.Value += ", " + j.CoordinateSystem() + " coordinates"
	}
	if j.Weights != nil {
		field.Value += fmt.Sprintf(", initial weights that sum to %d", j.SumWeights())
	}
	return append(report.Summary{field}, summarizeTitles(j)...)
}

// summarizeTitles returns a line for each title that the reader skipped, so that no part of a file is lost in silence.
func summarizeTitles(j job.Job) (summary report.Summary) {
	for _, title := range j.Titles {
		field := report.NewSummaryField("Skipped", "the title %s of %s", text.QuotePrefix(title), j.Name)
		summary = append(summary, field)
	}
	return summary
}

// summarize returns the lines that open a report: the graph, the rules, the rate law and then more.
func summarize(j job.Job, more ...report.SummaryField) report.Summary {
	return append(summarizeJobs([]job.Job{j}), more...)
}

// newGraphObject returns the JSON fields that describe the graph.
func newGraphObject(j job.Job) report.Object {
	object := report.Object{}.WithField("graph", report.NewTextCell(j.Name))
	if j.Seed != nil {
		object = object.WithField("seed", report.NewUintCell(*j.Seed))
	}
	if lattice, ok := j.Lattice(); ok {
		object = object.
			WithField("lattice", report.NewTextCell(lattice.String())).
			WithField("coords", report.NewTextCell(j.CoordinateSystem()))
	}
	object = object.
		WithField("vertices", report.NewIntCell(j.Graph.Len())).
		WithField("edges", report.NewIntCell(j.Graph.CountEdges()))
	if j.Weights != nil {
		object = object.WithField("total_weight", report.NewIntCell(j.SumWeights()))
	}
	if j.Titles != nil {
		newTitleCell := func(title string) report.Value { return report.NewTextCell(title) }
		object = object.WithField("skipped_titles", report.NewList(j.Titles, newTitleCell))
	}
	return object
}

// newObject returns the JSON fields that open a report: the graph's and then the model's.
func newObject(j job.Job) report.Object {
	return append(newGraphObject(j), newVariantObject(j.Variant)...)
}

// newCSVTable returns table with the columns of addVariantColumns and addGraphColumns.
func newCSVTable(j job.Job, table report.Table) report.Table {
	return addGraphColumns(j, addVariantColumns(table, j.Variant))
}

// addGraphColumns names the coordinate system and the seed, if there are any, in each row.
func addGraphColumns(j job.Job, table report.Table) report.Table {
	if j.HasPoints() {
		table = table.WithColumn("coords", j.CoordinateSystem())
	}
	return addSeedColumn(j, table)
}

// addSeedColumn returns table with the seed, if there is one, as a number in each row.
func addSeedColumn(j job.Job, table report.Table) report.Table {
	if j.Seed == nil {
		return table
	}
	rowAt := table.Row
	cell := report.NewUintCell(*j.Seed)
	table.Columns = append(slices.Clip(table.Columns), report.NewColumn("seed", "seed", report.NumberColumn))
	table.Row = func(i int) []report.Cell { return append(slices.Clip(rowAt(i)), cell) }
	return table
}

// summarizeJobs is summarize for several jobs on one graph.
func summarizeJobs(jobs []job.Job) report.Summary {
	return append(summarizeGraph(jobs[0]), summarizeVariants(job.ListVariants(jobs)...)...)
}

// newFigureTitles returns the caption for a subject, and the line that names the model and the seed of a random graph.
func newFigureTitles(j job.Job, subject string) figure.Titles {
	_, description := job.BuildLegend([]job.Job{j}, j.Seed != nil)
	return figure.Titles{Caption: job.FormatCaption(subject, j), Description: description}
}

// describeSize returns a phrase such as "6 states, 6 transitions".
func describeSize(size ctmc.Size) string {
	return formatCount(size.States, "state") + ", " + formatCount(size.Transitions, "transition")
}

func formatCount(count *big.Int, noun string) string {
	if count.BitLen() != 1 {
		noun += "s"
	}
	return numeral.FormatCount(count) + " " + noun
}

// summarizeEngine returns the line that names the engine and gives the size of the chain.
func summarizeEngine(engine solve.Engine, size ctmc.Size) report.SummaryField {
	if size.States == nil {
		return report.NewSummaryField("Engine", "%v; the chain is neither built nor counted", engine)
	}
	if engine == solve.Tree {
		return report.NewSummaryField("Engine", "tree; the chain, counted but not built, has %s", describeSize(size))
	}
	return report.NewSummaryField("Engine", "%v; %s", engine, describeSize(size))
}

// addSizeFields returns object with the JSON fields "states" and "transitions".
func addSizeFields(object report.Object, size ctmc.Size) report.Object {
	return object.
		WithField("states", report.NewCountCell(size.States)).
		WithField("transitions", report.NewCountCell(size.Transitions))
}
