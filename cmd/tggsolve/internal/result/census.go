package result

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// A censusReport describes censuses of the same graphs.
type censusReport struct {
	censuses     []*proofs.Census
	variants     []job.Variant
	variantNames []string
	sizes        []int // that have a graph
	coords       state.Coords
}

// ListCensusVariants returns the variant of each census.
func ListCensusVariants(censuses []*proofs.Census) []job.Variant {
	variants := make([]job.Variant, len(censuses))
	for i, c := range censuses {
		variants[i] = job.Variant{Rules: c.Rules, Rate: c.Rate}
	}
	return variants
}

// BuildCensus returns the report. Its points are in coords.
func BuildCensus(censuses []*proofs.Census, coords state.Coords) report.Report {
	b := censusReport{censuses: censuses, variants: ListCensusVariants(censuses), coords: coords}
	b.variantNames = job.Compare(b.variants...).Names
	for i, summary := range censuses[0].Sizes {
		if summary.Graphs > 0 {
			b.sizes = append(b.sizes, i+1)
		}
	}
	summary := report.Summary{report.NewSummaryField("Graphs", "%s, each solved exactly", b.describeGraphs())}
	summary = append(summary, summarizeVariants(b.variants...)...)
	var witnessSections []report.Section
	for i, c := range censuses {
		verdict := "uniform on all of them"
		index := slices.IndexFunc(c.Sizes, func(summary proofs.SizeSummary) bool { return summary.NonUniform > 0 })
		if index >= 0 {
			verdict = fmt.Sprintf("not uniform, first at size %d", index+1)
			witnessSections = slices.Concat(witnessSections,
				b.describeSmallestWitnesses(i, index), b.describeDeviations(i))
			if c.Rate == graph.WeightRate {
				witnessSections = append(witnessSections, qualifyCounterexample(c.Rules)...)
			}
		}
		index = slices.IndexFunc(c.Sizes, func(summary proofs.SizeSummary) bool { return summary.Deadlocks > 0 })
		if index >= 0 {
			verdict += fmt.Sprintf("; can end without a leader, first at size %d", index+1)
		}
		if len(censuses) > 1 {
			verdict = b.variantNames[i] + ": " + verdict
		}
		summary = append(summary, report.SummaryField{Label: "Verdict", Value: verdict})
	}
	return report.Report{
		Sections: append([]report.Section{summary, b.buildTable()}, witnessSections...),
		CSVTable: b.buildCSVTable(),
	}
}

func (b censusReport) describeGraphs() string {
	c := b.censuses[0]
	class := "TGG"
	if c.Lattice == graphio.Square {
		class = "polyominoid"
	}
	switch {
	case c.Stream != nil:
		return "every graph in " + c.Stream.Name
	case c.Partial:
		return fmt.Sprintf("every %s, induced or not, of up to %d vertices", class, c.MaxSize)
	}
	return fmt.Sprintf("every induced %s of up to %d vertices", class, c.MaxSize)
}

var (
	censusSizeColumns = []report.Column{
		report.NewColumn("size", "size", report.NumberColumn),
		report.NewColumn("graphs", "graphs", report.NumberColumn),
	}
	censusVariantColumns = []report.Column{
		report.NewColumn("non_uniform", "non-uniform", report.NumberColumn),
		report.NewColumn("largest_deviation", "deviation", report.FractionColumn),
		report.NewColumn("deadlocks", "deadlocks", report.NumberColumn),
	}
)

// buildCensusRow returns the cells of censusSizeColumns, and those of censusVariantColumns for each census.
func buildCensusRow(size int, censuses ...*proofs.Census) []report.Cell {
	row := []report.Cell{report.NewIntCell(size), report.NewCountCell(big.NewInt(censuses[0].Sizes[size-1].Graphs))}
	for _, c := range censuses {
		summary := c.Sizes[size-1]
		deadlocks := report.NewCountCell(big.NewInt(summary.Deadlocks))
		if summary.Deadlocks == proofs.UnknownCount {
			deadlocks = report.NewCountCell(nil)
		}
		row = append(row,
			report.NewCountCell(big.NewInt(summary.NonUniform)), report.NewRatCell(summary.Deviation, 0), deadlocks)
	}
	return row
}

func (b censusReport) buildTable() report.Table {
	caption := fmt.Sprintf("Census of %s, %s.", b.describeGraphs(), job.Compare(b.variants...).FormatPhrase())
	columns := slices.Concat(censusSizeColumns, censusVariantColumns)
	if len(b.censuses) > 1 {
		columns = slices.Clone(censusSizeColumns)
		for _, name := range b.variantNames {
			for _, column := range censusVariantColumns {
				column.Group = name
				columns = append(columns, column)
			}
		}
	}
	var rows [][]report.Cell
	for _, size := range b.sizes {
		rows = append(rows, buildCensusRow(size, b.censuses...))
	}
	table := report.NewTable(caption, columns, rows)
	table.RoundsToFit = true
	return table
}

// buildCSVTable has a row for each variant and size.
func (b censusReport) buildCSVTable() report.Table {
	columns := slices.Concat(censusSizeColumns, censusVariantColumns)
	modelIndex := len(columns) - 1 // the deadlocks come last, so the other columns keep their released positions
	var rows [][]report.Cell
	for i, c := range b.censuses {
		for _, size := range b.sizes {
			model := report.NewTextCells(c.Rules.GetName(), b.variants[i].RateName())
			rows = append(rows, slices.Insert(buildCensusRow(size, c), modelIndex, model...))
		}
	}
	return report.NewTable("", slices.Insert(columns, modelIndex, report.NewTextColumns("rules", "rate")...), rows)
}

// formatQualifiers names the variant if there are several, and the coordinates of a TGG.
func (b censusReport) formatQualifiers(variantIndex int) string {
	qualifiers := ""
	if len(b.censuses) > 1 {
		qualifiers = " under " + b.variantNames[variantIndex]
	}
	switch c := b.censuses[0]; {
	case c.Stream != nil:
		return qualifiers + ", in graph6 format,"
	case c.Lattice == graphio.Triangular:
		return fmt.Sprintf("%s, in %v coordinates,", qualifiers, b.coords)
	}
	return qualifiers
}

// formatWitness lists the points of an induced lattice graph and the edges of any other, or gives the graph6 code.
func (b censusReport) formatWitness(witness proofs.CensusGraph) string {
	in := graphio.Input{Graph: witness.Graph, Coords: b.coords}
	g, isLatticeGraph := witness.Graph.(interface{ IsInduced() bool })
	if !isLatticeGraph {
		return graphio.FormatGraph6(witness.Graph)
	}
	var items []string
	for _, v := range in.Order() {
		if g.IsInduced() {
			items = append(items, in.Label(v))
			continue
		}
		for _, u := range witness.AppendNeighbors(nil, v) {
			if int(u) > v {
				items = append(items, in.Label(v)+" -- "+in.Label(int(u)))
			}
		}
	}
	return strings.Join(items, " ")
}

func (b censusReport) describeSmallestWitnesses(variantIndex, sizeIndex int) (sections []report.Section) {
	c := b.censuses[variantIndex]
	for _, witness := range c.Sizes[sizeIndex].Witnesses {
		var tree *graph.Tree
		if program, err := c.Rules.Compile(witness.Graph); err == nil { // rules from another program have no tree
			tree = program.Tree
		}
		note := fmt.Sprintf("A smallest witness%s is %s:", b.formatQualifiers(variantIndex), b.formatWitness(witness))
		picture := figure.FormatInput(graphio.Input{Graph: witness.Graph, Coords: b.coords}, tree)
		sections = append(sections, report.Note(note), report.Picture(picture))
	}
	return sections
}

// describeDeviations lists the graph that attains the largest deviation at each size.
func (b censusReport) describeDeviations(variantIndex int) []report.Section {
	var graphs report.Summary
	for i, summary := range b.censuses[variantIndex].Sizes {
		description := "unknown, because a census file of version 1 does not hold it"
		if summary.DeviationWitness.Graph != nil {
			description = b.formatWitness(summary.DeviationWitness)
		}
		if summary.NonUniform > 0 {
			graphs = append(graphs, report.SummaryField{Label: fmt.Sprint("Size ", i+1), Value: description})
		}
	}
	note := fmt.Sprintf("The graphs with the largest deviation%s are:", b.formatQualifiers(variantIndex))
	return []report.Section{report.Note(note), graphs}
}
