package result

import (
	"fmt"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
	"tggsolve/state"
)

// A ParameterCensusReport gives the values of a parameter that are uniform on every graph, under each variant.
type ParameterCensusReport struct {
	Unknown
	Censuses []*proofs.ParameterCensus
	Coords   state.Coords // of the graphs that it lists
}

// ListVariants returns the variant of each census.
func (b ParameterCensusReport) ListVariants() []job.Variant {
	variants := make([]job.Variant, len(b.Censuses))
	for i, c := range b.Censuses {
		variants[i] = b.omitFrom(job.Variant{Rules: c.Rules, Rate: c.Rate, Parameters: c.Parameters})
	}
	return variants
}

// BuildReport returns the report in every format.
func (b ParameterCensusReport) BuildReport() report.Report {
	variants := b.ListVariants()
	comparison := job.Compare(variants...)
	plan := b.Censuses[0].CensusPlan
	summary := summarizeCensusPlan(plan, variants...)
	var exclusions []report.Section
	for i, c := range b.Censuses {
		summary = append(summary, qualifySummary(b.summarizeCensus(c, variants[i]), comparison.Names, i)...)
		if lines := qualifySummary(b.summarizeExclusions(c), comparison.Names, i); len(lines) > 0 {
			exclusions = append(exclusions, report.Note("These graphs exclude the other values, in this order:"), lines)
		}
	}
	table := b.buildTable(comparison.Names)
	table.Caption = fmt.Sprintf("The values of %s that are uniform on %s, %s.",
		b.Name, describeCensusGraphs(plan), comparison.FormatPhrase())
	header := report.Object{}.
		WithField("graphs", report.NewTextCell(describeCensusGraphs(plan))).
		WithField("solve_for", report.NewTextCell(b.Name))
	return report.Report{
		Sections:   append([]report.Section{summary, table}, exclusions...),
		CSVTable:   addVariantColumns(table, variants...),
		JSONObject: nestResults(header, len(b.Censuses), b.newResultObject),
	}
}

func (b ParameterCensusReport) summarizeCensus(c *proofs.ParameterCensus, variant job.Variant) report.Summary {
	common := c.Sizes[len(c.Sizes)-1].UniformAt
	verdict := "uniform on all of them at " + b.formatSet(common)
	if common.IsEmpty() {
		verdict = "no " + b.Name + " is uniform on all of them"
	}
	summary := append(report.Summary{{Label: "Verdict", Value: verdict}}, b.summarizeRoots(common)...)
	if !variant.IsScript() {
		return summary
	}
	var graphCount, renumberedCount int64
	for _, size := range c.Sizes {
		graphCount += size.Graphs
		renumberedCount += size.Renumbered
	}
	return append(summary, summarizeNumberings(renumberedCount, graphCount))
}

func (b ParameterCensusReport) summarizeExclusions(c *proofs.ParameterCensus) (summary report.Summary) {
	for i, size := range c.Sizes {
		for _, exclusion := range size.Exclusions {
			summary = append(summary, report.NewSummaryField(fmt.Sprint("Size ", i+1), "%s is uniform at %s",
				formatWitness(exclusion.Graph, b.Coords), b.formatSet(exclusion.UniformAt)))
		}
	}
	return summary
}

func (b ParameterCensusReport) buildTable(variantNames []string) report.Table {
	columns := slices.Clone(censusSizeColumns)
	for _, name := range variantNames {
		column := report.NewColumn("uniform_at", "uniform so far at", report.TextColumn)
		if len(variantNames) > 1 {
			column.Group = name
		}
		columns = append(columns, column)
	}
	var rows [][]report.Cell
	for i, size := range b.Censuses[0].Sizes {
		row := newCensusSizeCells(i+1, size.Graphs)
		for _, c := range b.Censuses {
			row = append(row, report.NewTextCell(b.formatSet(c.Sizes[i].UniformAt)))
		}
		if size.Graphs > 0 {
			rows = append(rows, row)
		}
	}
	return report.NewTable("", columns, rows)
}

func (b ParameterCensusReport) newResultObject(index int) report.Object {
	newExclusion := func(exclusion proofs.Exclusion) report.Value {
		object := report.Object{}.WithField("graph", report.NewTextCell(formatWitness(exclusion.Graph, b.Coords)))
		return append(object, b.newSetObject(exclusion.UniformAt)...)
	}
	c := b.Censuses[index]
	var sizes []report.Value
	for i, size := range c.Sizes {
		object := report.Object{}.
			WithField("size", report.NewIntCell(i+1)).
			WithField("graphs", report.NewIntCell(size.Graphs))
		object = append(object, b.newSetObject(size.UniformAt)...)
		if size.Graphs > 0 {
			sizes = append(sizes, object.WithField("exclusions", report.NewList(size.Exclusions, newExclusion)))
		}
	}
	return append(newVariantObject(b.ListVariants()[index]), b.newSetObject(c.Sizes[len(c.Sizes)-1].UniformAt)...).
		WithField("sizes", newValueList(sizes))
}
