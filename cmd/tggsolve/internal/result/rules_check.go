package result

import (
	"fmt"
	"slices"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
	"tggsolve/proofs"
	"tggsolve/state"
)

// maxDrawnCases is the number of failing cases that are drawn for each part of the lemma.
const maxDrawnCases = 6

// A RulesCheck is the result of checking the local lemma for a rule set.
type RulesCheck struct {
	Counterexample *Counterexample // nil if none was found

	rules    *state.RuleSet
	analysis *state.RuleAnalysis
}

// NewRulesCheck returns the check of rules, without a counterexample.
func NewRulesCheck(rules *state.RuleSet) RulesCheck {
	return RulesCheck{rules: rules, analysis: rules.Lemma()}
}

// A lemmaPart is one of the three statements of the local lemma.
type lemmaPart struct {
	name, statement string
	objection       string // completes the outcome of a failing case
	failures        []state.Neighborhood
}

func (r RulesCheck) listParts() []lemmaPart {
	return []lemmaPart{
		{
			name: "a", statement: "a rule fires only at a leaf, towards its tree neighbour",
			objection: "but that is not a leaf's tree edge", failures: r.analysis.InvalidMatches,
		},
		{
			name: "b", statement: "a rule fires at every leaf",
			objection: "although the vertex is a leaf", failures: r.analysis.Missed,
		},
		{
			name: "c", statement: "a removal preserves the rest of the tree",
			objection: "which changes the rest of the tree", failures: r.analysis.TreeChanges,
		},
	}
}

func (p lemmaPart) selectDrawnCases() (cases []state.Neighborhood, omittedCount int) {
	patterns := state.Patterns(p.failures)
	drawnCount := min(len(patterns), maxDrawnCases)
	return patterns[:drawnCount], len(patterns) - drawnCount
}

func (r RulesCheck) describeOutcome(n state.Neighborhood) string {
	if rule := r.rules.FindRule(n); rule != nil {
		return fmt.Sprintf("%s fires towards %v", rule.Name, rule.To)
	}
	return "no rule fires"
}

// BuildFigure draws the failing cases.
func (r RulesCheck) BuildFigure() figure.FailingCases {
	result := figure.FailingCases{
		Caption: "Neighbourhoods in which the " + r.rules.GetName() + " rules fail to remove exactly the leaves " +
			"of the spanning tree.",
		Description: "rules: " + r.rules.GetName(),
	}
	for _, part := range r.listParts() {
		cases, _ := part.selectDrawnCases()
		for _, n := range cases {
			result.Cases = append(result.Cases, figure.FailingCase{
				Title:        r.describeOutcome(n) + ", " + part.objection,
				Neighborhood: n,
				Rule:         r.rules.FindRule(n),
				IsTreeEdge:   r.analysis.Tree.HasEdge,
			})
		}
	}
	return result
}

// BuildReport gives the status of each part of the lemma, and the failing cases.
func (r RulesCheck) BuildReport() report.Report {
	parts := r.buildPartTable()
	return report.Report{
		Sections: slices.Concat([]report.Section{r.buildSummary(), parts}, r.drawCases(), r.buildConclusion()),
		CSVTable: parts.WithColumn("rules", r.rules.GetName()).WithColumn("tree", r.analysis.Tree.String()),
		JSONObject: report.Object{}.
			WithField("rules", report.NewTextCell(r.rules.GetName())).
			WithField("cases", report.NewIntCell(r.analysis.CaseCount)).
			WithField("follows_tree", report.NewBoolCell(r.analysis.IsLeafRemoval())).
			WithField("tree", report.NewTextCell(r.analysis.Tree.String())).
			WithField("parts", parts).
			WithField("failures", r.buildFailureTable()).
			WithField("counterexample", r.Counterexample.buildJSON()),
	}
}

func (r RulesCheck) buildSummary() report.Summary {
	tree, verdict := r.analysis.Tree.String(), "leaf removal on every TGG"
	if !r.analysis.IsLeafRemoval() {
		tree += fmt.Sprintf(", the closest of the %d trees", len(state.ListSpanningTrees()))
		verdict = "not leaf removal"
	}
	caseCount := numeral.FormatPlural(r.analysis.CaseCount, "neighbourhood", "neighbourhoods")
	return report.Summary{
		summarizeRules(r.rules),
		{Label: "Tree", Value: tree},
		report.NewSummaryField("Checked", "all %s; the vertex is a leaf in %d", caseCount, r.analysis.LeafCount),
		{Label: "Verdict", Value: verdict},
	}
}

func (r RulesCheck) buildPartTable() report.Table {
	var rows [][]report.Cell
	for _, part := range r.listParts() {
		status := proofs.Holds
		if len(part.failures) > 0 {
			status = proofs.Fails
		}
		rows = append(rows, []report.Cell{
			report.NewTextCell(part.name).WithDisplayText("(" + part.name + ")"),
			report.NewTextCell(status.String()),
			report.NewIntCell(len(part.failures)),
			report.NewProseCell(part.statement),
		})
	}
	columns := report.NewTextColumns("part", "status", "failures", "statement")
	columns[2].Kind = report.NumberColumn
	return report.NewTable("The "+r.rules.GetName()+" rules in every neighbourhood.", columns, rows)
}

func (r RulesCheck) buildFailureTable() report.Table {
	var rows [][]report.Cell
	for _, part := range r.listParts() {
		for _, n := range state.Patterns(part.failures) {
			rows = append(rows, report.NewTextCells(part.name,
				n.Spokes.String(), n.LinkEdges.FormatSides(), n.OuterCells.FormatSides(), r.describeOutcome(n)))
		}
	}
	return report.NewTable("", report.NewTextColumns("part", "neighbours", "rims", "far_cells", "outcome"), rows)
}

func (r RulesCheck) drawCases() (sections []report.Section) {
	for _, part := range r.listParts() {
		cases, omittedCount := part.selectDrawnCases()
		for _, n := range cases {
			note := fmt.Sprintf("(%s) fails at @, with neighbours %v, where %s:",
				part.name, n.Spokes, r.describeOutcome(n))
			picture := figure.FormatGridGraph(n.BuildGraph(), r.analysis.Tree.HasEdge, state.Point{})
			sections = append(sections, report.Note(note), report.Picture(picture))
		}
		if omittedCount > 0 {
			note := fmt.Sprintf("(%s) also fails for %s of neighbours, which --format json lists.",
				part.name, numeral.FormatPlural(omittedCount, "more set", "more sets"))
			sections = append(sections, report.Note(note))
		}
	}
	return sections
}

func (r RulesCheck) buildConclusion() []report.Section {
	if r.analysis.IsLeafRemoval() {
		return []report.Section{report.Prose("Under the weight rate, each of $n$ vertices is therefore elected with " +
			"probability $1/n$, on TGGs of every size. The argument is in docs/proof.md.")}
	}
	sections := append(r.Counterexample.buildSections(r.analysis.Tree), report.Note("Solid edges belong to the tree."))
	return append(sections, qualifyCounterexample(r.rules)...)
}
