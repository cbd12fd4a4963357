package command

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
	"tggsolve/state/graphio"
)

// formatName returns the graph's name, with the seed if it is a random shape.
func (j job) formatName() string {
	if j.Seed == nil {
		return j.Name
	}
	return fmt.Sprintf("%s (seed %d)", j.Name, *j.Seed)
}

// coordinateSystem returns "axial", "offset" or "cartesian", or "" if the vertices have no coordinates.
func (j job) coordinateSystem() string {
	lattice, ok := j.Lattice()
	switch {
	case !ok:
		return ""
	case lattice == graphio.Square:
		return "cartesian"
	}
	return j.Coords.String()
}

// sumWeights returns the sum of the initial weights, or 0 if the input gave none.
func (j job) sumWeights() (total int64) {
	for _, weight := range j.Weights {
		total += int64(weight)
	}
	return total
}

// summarizeGraph returns the line that describes the graph. It does not read j.Model.
func (j job) summarizeGraph() report.SummaryField {
	field := report.NewSummaryField("Graph", "%s: %s, %s", j.formatName(),
		numeral.FormatPlural(j.Graph.Len(), "vertex", "vertices"),
		numeral.FormatPlural(j.Graph.CountEdges(), "edge", "edges"))
	if j.HasPoints() {
		field.Value += ", " + j.coordinateSystem() + " coordinates"
	}
	if j.Weights != nil {
		field.Value += fmt.Sprintf(", initial weights that sum to %d", j.sumWeights())
	}
	return field
}

// summarize returns the lines that open a report: the graph, the rules, the rate law and then more.
func (j job) summarize(more ...report.SummaryField) report.Summary {
	return append(summarizeJobs([]job{j}), more...)
}

// newGraphObject returns the JSON fields that describe the graph. It does not read j.Model.
func (j job) newGraphObject() report.Object {
	object := report.Object{}.WithField("graph", report.NewTextCell(j.Name))
	if j.Seed != nil {
		object = object.WithField("seed", report.NewUintCell(*j.Seed))
	}
	if lattice, ok := j.Lattice(); ok {
		object = object.
			WithField("lattice", report.NewTextCell(lattice.String())).
			WithField("coords", report.NewTextCell(j.coordinateSystem()))
	}
	object = object.
		WithField("vertices", report.NewIntCell(j.Graph.Len())).
		WithField("edges", report.NewIntCell(j.Graph.CountEdges()))
	if j.Weights != nil {
		object = object.WithField("total_weight", report.NewIntCell(j.sumWeights()))
	}
	return object
}

// newObject returns the JSON fields that open a report: the graph's and then the model's.
func (j job) newObject() report.Object { return append(j.newGraphObject(), newModelObject(j.model)...) }

// newCSVTable returns table with the columns of addModelColumns and addGraphColumns.
func (j job) newCSVTable(table report.Table) report.Table {
	return j.addGraphColumns(addModelColumns(table, j.model))
}

// addGraphColumns names the coordinate system and the seed, if there are any, in each row.
func (j job) addGraphColumns(table report.Table) report.Table {
	if j.HasPoints() {
		table = table.WithColumn("coords", j.coordinateSystem())
	}
	return j.addSeedColumn(table)
}

// addSeedColumn returns table with the seed, if there is one, as a number in each row.
func (j job) addSeedColumn(table report.Table) report.Table {
	if j.Seed == nil {
		return table
	}
	rowAt := table.Row
	cell := report.NewUintCell(*j.Seed)
	table.Columns = append(slices.Clip(table.Columns), report.NewColumn("seed", "seed", report.NumberColumn))
	table.Row = func(i int) []report.Cell { return append(slices.Clip(rowAt(i)), cell) }
	return table
}

// formatCaption completes a subject such as "Probability of election" with the graph and the model.
func (j job) formatCaption(subject string) string { return formatJobsCaption(subject, []job{j}) }

// formatJobsCaption is formatCaption for several jobs on one graph.
func formatJobsCaption(subject string, jobs []job) string {
	return fmt.Sprintf("%s on %s, %s.", subject, jobs[0].formatName(), formatModelCaption(listModels(jobs)...))
}

// summarizeJobs is summarize for several jobs on one graph.
func summarizeJobs(jobs []job) report.Summary {
	return append(report.Summary{jobs[0].summarizeGraph()}, summarizeModels(listModels(jobs)...)...)
}

// newFigureTitles returns the caption for a subject, and the line that names the model and the seed of a random graph.
func (j job) newFigureTitles(subject string) figure.Titles {
	_, description := nameJobs([]job{j}, j.Seed != nil)
	return figure.Titles{Caption: j.formatCaption(subject), Description: description}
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
