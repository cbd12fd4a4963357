package result

import (
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// qualifyCounterexample returns the note that a small counterexample to the printed rules needs, or nothing.
func qualifyCounterexample(rules graph.RuleSet) []report.Section {
	if rules != state.Printed() {
		return nil
	}
	return []report.Section{report.Note("The paper's figures are lost. If one held the rule R3.3, " +
		"the five-vertex graph is uniform, but examples/seven.txt is still not.")}
}

func summarizeRules(rules *state.RuleSet) report.SummaryField {
	return report.SummaryField{Label: "Rules", Value: job.DescribeRules(rules)}
}

func formatPoints(g *state.Graph) string {
	var labels []string
	for _, point := range g.Points() {
		labels = append(labels, point.String())
	}
	return strings.Join(labels, " ")
}

func newTGGObject(g *state.Graph) report.Object {
	return append(report.Object{}.WithField("vertices", report.NewIntCell(g.Len())),
		newGridObject(g.GridGraph, state.AllDirections, state.Axial)...)
}

// BuildRules lists the rules of a set.
func BuildRules(rules *state.RuleSet) report.Report {
	var rows [][]report.Cell
	for _, r := range rules.Rules() {
		rows = append(rows, report.NewTextCells(
			r.Name, r.Neighbours.String(), r.Requires.FormatSides(), r.Forbids.FormatSides(), r.To.String()))
	}
	columns := report.NewTextColumns("rule", "neighbours", "requires", "forbids", "receiver")
	table := report.NewTable("The "+rules.GetName()+" rules.", columns, rows)
	return report.Report{
		Sections:   []report.Section{report.Summary{summarizeRules(rules)}, table},
		CSVTable:   table.WithColumn("rules", rules.GetName()),
		JSONObject: report.Object{}.WithField("name", report.NewTextCell(rules.GetName())).WithField("rules", table),
	}
}

// coversRule reports whether, wherever rule matches, some rule of the set has the same receiver.
func coversRule(rules *state.RuleSet, rule state.Rule) bool {
	for cells := range (state.AllDirections &^ rule.Requires &^ rule.Forbids).IterateSubsets() {
		cells |= rule.Requires
		n := state.Neighborhood{Spokes: rule.Neighbours, LinkEdges: state.AllDirections, OuterCells: cells}
		if match := rules.FindRule(n); match == nil || match.To != rule.To {
			return false
		}
	}
	return true
}

// BuildRuleDiagrams draws each rule. If other is not nil, it marks the rules that other lacks.
func BuildRuleDiagrams(rules, other *state.RuleSet) figure.RuleDiagrams {
	diagrams := figure.RuleDiagrams{
		Caption: "The " + rules.GetName() + " rules.", Description: "rules: " + rules.GetName(), Rules: rules.Rules(),
	}
	if other == nil {
		return diagrams
	}
	diagrams.MarkMeaning = "missing from " + other.GetName()
	for _, rule := range diagrams.Rules {
		diagrams.IsMarked = append(diagrams.IsMarked, !coversRule(other, rule))
	}
	return diagrams
}
