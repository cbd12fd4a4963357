package job

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
	"tggsolve/state/graphio"
)

// FormatName returns the graph's name, with the seed if it is a random shape.
func (j Job) FormatName() string {
	if j.Seed == nil {
		return j.Name
	}
	return fmt.Sprintf("%s (seed %d)", j.Name, *j.Seed)
}

// GetCoordinateSystem returns "axial", "offset" or "cartesian", or "" if the vertices have no coordinates.
func (j Job) GetCoordinateSystem() string {
	lattice, ok := j.Lattice()
	switch {
	case !ok:
		return ""
	case lattice == graphio.Square:
		return "cartesian"
	}
	return j.Coords.String()
}

// SumWeights returns the sum of the initial weights, or 0 if the input gave none.
func (j Job) SumWeights() (total int64) {
	for _, weight := range j.Weights {
		total += int64(weight)
	}
	return total
}

// SummarizeGraph returns the line that describes the graph. It does not read j.Model.
func (j Job) SummarizeGraph() report.SummaryField {
	field := report.NewSummaryField("Graph", "%s: %s, %s", j.FormatName(),
		numeral.FormatPlural(j.Graph.Len(), "vertex", "vertices"),
		numeral.FormatPlural(j.Graph.CountEdges(), "edge", "edges"))
	if j.HasPoints() {
		field.Value += ", " + j.GetCoordinateSystem() + " coordinates"
	}
	if j.Weights != nil {
		field.Value += fmt.Sprintf(", initial weights that sum to %d", j.SumWeights())
	}
	return field
}

// Summarize returns the lines that open a report: the graph, the rules, the rate law and then more.
func (j Job) Summarize(more ...report.SummaryField) report.Summary {
	return slices.Concat(report.Summary{j.SummarizeGraph()}, SummarizeModels(j.Model), more)
}

// NewGraphObject returns the JSON fields that describe the graph. It does not read j.Model.
func (j Job) NewGraphObject() report.Object {
	object := report.Object{}.WithField("graph", report.NewTextCell(j.Name))
	if j.Seed != nil {
		object = object.WithField("seed", report.NewUintCell(*j.Seed))
	}
	if lattice, ok := j.Lattice(); ok {
		object = object.
			WithField("lattice", report.NewTextCell(lattice.String())).
			WithField("coords", report.NewTextCell(j.GetCoordinateSystem()))
	}
	object = object.
		WithField("vertices", report.NewIntCell(j.Graph.Len())).
		WithField("edges", report.NewIntCell(j.Graph.CountEdges()))
	if j.Weights != nil {
		object = object.WithField("total_weight", report.NewIntCell(j.SumWeights()))
	}
	return object
}

// NewObject returns the JSON fields that open a report: the graph's and then the model's.
func (j Job) NewObject() report.Object { return append(j.NewGraphObject(), NewModelObject(j.Model)...) }

// NewCSVTable returns table with the columns of [AddModelColumns] and [Job.AddGraphColumns].
func (j Job) NewCSVTable(table report.Table) report.Table {
	return j.AddGraphColumns(AddModelColumns(table, j.Model))
}

// AddGraphColumns names the coordinate system and the seed, if there are any, in each row.
func (j Job) AddGraphColumns(table report.Table) report.Table {
	if j.HasPoints() {
		table = table.WithColumn("coords", j.GetCoordinateSystem())
	}
	return j.AddSeedColumn(table)
}

// AddSeedColumn returns table with the seed, if there is one, as a number in each row.
func (j Job) AddSeedColumn(table report.Table) report.Table {
	if j.Seed == nil {
		return table
	}
	getRow := table.GetRow
	cell := report.NewUintCell(*j.Seed)
	table.Columns = append(slices.Clip(table.Columns), report.NewColumn("seed", "seed", report.NumberColumn))
	table.GetRow = func(i int) []report.Cell { return append(slices.Clip(getRow(i)), cell) }
	return table
}

// FormatCaption completes a subject such as "Probability of election" with the graph and the model.
func (j Job) FormatCaption(subject string) string {
	return fmt.Sprintf("%s on %s, %s.", subject, j.FormatName(), FormatModelCaption(j.Model))
}

// DescribeSize returns a phrase such as "6 states, 6 transitions".
func DescribeSize(size ctmc.Size) string {
	return formatCount(size.States, "state") + ", " + formatCount(size.Transitions, "transition")
}

func formatCount(count *big.Int, noun string) string {
	if count.BitLen() != 1 {
		noun += "s"
	}
	return numeral.FormatCount(count) + " " + noun
}

// SummarizeEngine returns the line that names the engine and gives the size of the chain.
func SummarizeEngine(engine solve.Engine, size ctmc.Size) report.SummaryField {
	if engine == solve.Tree {
		return report.NewSummaryField("Engine", "tree; the chain, counted but not built, has %s", DescribeSize(size))
	}
	return report.NewSummaryField("Engine", "%v; %s", engine, DescribeSize(size))
}

// AddSizeFields returns object with the JSON fields "states" and "transitions".
func AddSizeFields(object report.Object, size ctmc.Size) report.Object {
	return object.
		WithField("states", report.NewCountCell(size.States)).
		WithField("transitions", report.NewCountCell(size.Transitions))
}
