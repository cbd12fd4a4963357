package result

import (
	"fmt"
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
		variants[i] = job.Variant{Rules: c.Rules, Rate: c.Rate, Parameters: c.Parameters}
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
	summary := summarizeCensusPlan(censuses[0].CensusPlan, b.variants...)
	var witnessSections []report.Section
	for i, c := range censuses {
		index := slices.IndexFunc(c.Sizes, func(summary proofs.SizeSummary) bool { return summary.NonUniform > 0 })
		if index >= 0 {
			witnessSections = slices.Concat(witnessSections,
				b.describeSmallestWitnesses(i, index), b.describeDeviations(i))
			if c.Rate == graph.WeightRate {
				witnessSections = append(witnessSections, qualifyCounterexample(c.Rules)...)
			}
		}
		verdict := summarizeCensusVerdict(c, b.variants[i].IsScript())
		summary = append(summary, qualifySummary(verdict, b.variantNames, i)...)
	}
	return report.Report{
		Sections: append([]report.Section{summary, b.buildTable()}, witnessSections...),
		CSVTable: b.buildCSVTable(),
	}
}

func summarizeCensusPlan(plan proofs.CensusPlan, variants ...job.Variant) report.Summary {
	graphs := report.NewSummaryField("Graphs", "%s, each solved exactly", describeCensusGraphs(plan))
	return append(report.Summary{graphs}, summarizeVariants(variants...)...)
}

func describeCensusGraphs(c proofs.CensusPlan) string {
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

// formatQualifiers names the variant if there are several, and the coordinates of a TGG.
func (b censusReport) formatQualifiers(variantIndex int, hasPoints bool) string {
	qualifiers := ""
	if len(b.censuses) > 1 {
		qualifiers = " under " + b.variantNames[variantIndex]
	}
	if c := b.censuses[0]; hasPoints && c.Stream == nil && c.Lattice == graphio.Triangular {
		return fmt.Sprintf("%s, in %v coordinates,", qualifiers, b.coords)
	}
	return qualifiers
}

// formatWitness lists the points of an induced lattice graph and the edges of any other, or gives a graph6 shape.
func formatWitness(witness proofs.CensusGraph, coords state.Coords) string {
	in := graphio.Input{Graph: witness.Graph, Coords: coords}
	g, isLatticeGraph := witness.Graph.(interface{ IsInduced() bool })
	if !isLatticeGraph {
		return "graph6:" + graphio.FormatGraph6(witness.Graph)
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
		input := graphio.Input{Graph: witness.Graph, Coords: b.coords}
		note := fmt.Sprintf("A smallest witness%s is %s",
			b.formatQualifiers(variantIndex, input.HasPoints()), formatWitness(witness, b.coords))
		if !input.HasPoints() { // a colon would seem to belong to the shape
			note += ", with these edges"
		}
		note += ":"
		picture := figure.FormatInput(input, tree)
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
			description = formatWitness(summary.DeviationWitness, b.coords)
		}
		if summary.NonUniform > 0 {
			graphs = append(graphs, report.SummaryField{Label: fmt.Sprint("Size ", i+1), Value: description})
		}
	}
	note := fmt.Sprintf("The graphs with the largest deviation%s are:", b.formatQualifiers(variantIndex, true))
	return []report.Section{report.Note(note), graphs}
}
