package result

import (
	"fmt"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
	"tggsolve/proofs/rulesearch"
	"tggsolve/state"
)

type searchReport struct {
	*rulesearch.Result
	options rulesearch.Options
}

// BuildSearch returns the report on a search that had these options.
func BuildSearch(found *rulesearch.Result, options rulesearch.Options) report.Report {
	r := searchReport{Result: found, options: options}
	uniformTables := r.buildRuleSetTable()
	sections := []report.Section{r.buildSummary()}
	if len(r.Survivors) > 0 {
		sections = append(sections, uniformTables)
	}
	var extendedSet report.Cell
	if r.options.Extends != nil {
		extendedSet = report.NewTextCell(r.options.Extends.GetName())
	}
	testGraphs := slices.Concat(r.EliminatingGraphs...)
	graphList := report.NewList(testGraphs, func(g *state.Graph) report.Value { return newTGGObject(g) })
	return report.Report{
		Sections: append(sections, r.explainElimination(len(testGraphs))...),
		CSVTable: uniformTables.WithColumn("rate", r.options.Rate.String()),
		JSONObject: report.Object{}.
			WithField("radius", report.NewIntCell(r.options.Radius)).
			WithField("extends", extendedSet).
			WithField("rate", report.NewTextCell(r.options.Rate.String())).
			WithField("rule_sets", uniformTables).
			WithField("excluded_rule", r.newExcludedRuleCell()).
			WithField("test_graphs", graphList),
	}
}

func (r searchReport) newExcludedRuleCell() report.Cell {
	if r.ExcludedRule == nil {
		return report.Cell{}
	}
	return report.NewTextCell(r.ExcludedRule.Name)
}

func (r searchReport) buildSummary() report.Summary {
	summary := report.Summary{
		report.NewSummaryField("Tables", "radius %d, over %d neighbourhoods of induced TGGs",
			r.options.Radius, r.EntryCount),
	}
	if r.options.Extends != nil {
		summary = append(summary, report.NewSummaryField("Extends", "%s", job.DescribeRules(r.options.Extends)))
	}
	return append(summary,
		report.SummaryField{Label: "Rate", Value: r.options.Rate.String()},
		report.SummaryField{Label: "Result", Value: r.describeRuleSets()})
}

func (r searchReport) describeRuleSets() string {
	if len(r.Survivors) == 0 {
		return "no table is uniform"
	}
	orbits := map[string]bool{}
	provedCount := 0
	for _, uniformTable := range r.Survivors {
		orbits[uniformTable.Orbit] = true
		if uniformTable.IsProved {
			provedCount++
		}
	}
	return fmt.Sprintf("%s in %s; %d proved uniform on every TGG",
		numeral.FormatPlural(len(r.Survivors), "table", "tables"),
		numeral.FormatPlural(len(orbits), "symmetry class", "symmetry classes"), provedCount)
}

func (r searchReport) buildRuleSetTable() report.Table {
	var rows [][]report.Cell
	for _, uniformTable := range r.Survivors {
		var tree report.Cell
		if analysis := uniformTable.Rules.Lemma(); analysis.IsLeafRemoval() {
			tree = report.NewTextCell(analysis.Tree.String())
		}
		rows = append(rows, []report.Cell{
			report.NewTextCell(uniformTable.Rules.GetName()),
			report.NewTextCell(uniformTable.Orbit),
			report.NewIntCell(uniformTable.Rules.Radius()),
			report.NewIntCell(len(uniformTable.Rules.Rules())),
			report.NewBoolCell(uniformTable.IsProved),
			tree,
		})
	}
	return report.NewTable("The uniform rule sets.", []report.Column{
		{Key: "name", Title: "name"},
		{Key: "class", Title: "class", OmissionRank: 2},
		{Key: "radius", Title: "radius", Kind: report.NumberColumn},
		{Key: "rule_count", Title: "rules", Kind: report.NumberColumn},
		{Key: "proved", Title: "proved"},
		{Key: "tree", Title: "leaf removal on"},
	}, rows)
}

func (r searchReport) explainElimination(graphCount int) []report.Section {
	if rule := r.ExcludedRule; rule != nil {
		reason := fmt.Sprintf("a table of radius %d cannot separate it from an earlier rule with another receiver",
			r.options.Radius)
		if rule.Neighbours.CountArcs() != 1 {
			reason = "removing such a vertex disconnects some graph or opens a hole in it"
		}
		note := fmt.Sprintf("No uniform table contains rule %q, with neighbours %v: %s.",
			rule.Name, rule.Neighbours, reason)
		return []report.Section{report.Note(note)}
	}
	if graphCount == 0 {
		return nil
	}
	var rows [][]report.Cell
	for _, orientations := range r.EliminatingGraphs {
		rows = append(rows, []report.Cell{
			report.NewIntCell(orientations[0].Len()),
			report.NewIntCell(len(orientations)),
			report.NewTextCell(formatPoints(orientations[0])),
		})
	}
	note := fmt.Sprintf("Each eliminated table is non-uniform on one of %s. They are the graphs that the points below "+
		"induce, in axial coordinates, with their rotations and reflections. --format json lists every one.",
		numeral.FormatPlural(graphCount, "test graph", "test graphs"))
	return []report.Section{report.Note(note), report.NewTable("The test graphs, up to symmetry.", []report.Column{
		{Key: "vertices", Title: "vertices", Kind: report.NumberColumn},
		{Key: "orientations", Title: "orientations", Kind: report.NumberColumn},
		{Key: "points", Title: "points"},
	}, rows)}
}
