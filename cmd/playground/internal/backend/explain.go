package backend

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

// explainSurvivor says why v has these moves. The rule set has decided them; this only words the reason.
func (j *job) explainSurvivor(v int, moves []Move) string {
	switch {
	case j.evaluator.SurvivorCount() == 1:
		return "Elected: it is the only survivor."
	case len(moves) == 0:
		return "Inactive. " + j.explainInactivity(v)
	}
	reason := ""
	if gridRules, ok := j.rules.RuleSet.(*state.RuleSet); ok {
		rule := gridRules.FindRule(j.findNeighborhood(v))
		reason = fmt.Sprintf(" Rule %s matches: %s.", rule.Name, summarizeRule(*rule))
	} else if condition := describeCondition(j.rules.RuleSet); condition != "" {
		reason = " " + condition
	}
	outcome := "When it is removed, " + moves[0].Effect
	if len(moves) > 1 {
		outcome = fmt.Sprintf("It has %d moves", len(moves))
	} else if reason == "" && moves[0].Name != "" {
		reason = fmt.Sprintf(" Its move is named %s.", moves[0].Name)
	}
	return fmt.Sprintf("Active at rate %v.%s %s.", sumRates(moves), reason, outcome)
}

func (j *job) findNeighborhood(v int) state.Neighborhood {
	survivors := j.graph.grid.InduceSubgraph(j.evaluator.IsAlive)
	return survivors.Neighborhood(survivors.FindVertex(j.graph.grid.Point(v)))
}

// describeCondition says when a vertex is active under a built-in rule set that is not a table.
func describeCondition(rules graph.RuleSet) string {
	switch rules.GetName() {
	case tree.Rules().GetName():
		return "A vertex is active if it has one surviving neighbour."
	case polyominoid.Rules().GetName():
		return "A vertex is active if it has one neighbour, or if it has an east neighbour, " +
			"no west neighbour, and a square east of each of its vertical edges."
	case chordal.Rules().GetName():
		return "A vertex is active if its neighbours are all adjacent to each other."
	case chordal.UniformRules().GetName():
		return "A vertex is active if its neighbours are all adjacent to each other, " +
			"and it was so at the start or a removal has activated it."
	}
	return ""
}

func (j *job) explainInactivity(v int) string {
	if _, ok := j.rules.RuleSet.(*state.RuleSet); ok {
		return explainMismatches(j.rules.offeredRules, j.findNeighborhood(v))
	}
	condition := describeCondition(j.rules.RuleSet)
	if condition == "" {
		return fmt.Sprintf("The script's list_moves(g, %d) returns no move.", slices.Index(j.graph.Order(), v))
	}
	neighbors := graph.ListSurvivingNeighbors(j.graph.Graph, v, j.evaluator.Survivors())
	labels := mapSlice(neighbors, func(u int32) string { return j.graph.Label(int(u)) })
	explanation := fmt.Sprintf("%s Its neighbours are %s.", condition, formatList(labels, "all removed"))
	if j.election.TransfersWeights() {
		return explanation
	}
	for i, u := range neighbors {
		adjacent := j.graph.Graph.AppendNeighbors(nil, int(u))
		k := slices.IndexFunc(neighbors, func(w int32) bool { return w != u && !slices.Contains(adjacent, w) })
		if k >= 0 {
			return fmt.Sprintf("%s No edge joins %s to %s.", explanation, labels[i], labels[k])
		}
	}
	return explanation + " They are adjacent, but no removal has activated it."
}

// explainMismatches requires that no enabled rule matches n, so a rule that matches is switched off.
func explainMismatches(offeredRules []state.Rule, n state.Neighborhood) string {
	if n.Spokes == 0 {
		return "It has no surviving neighbour."
	}
	var reasons []string
	for _, rule := range offeredRules {
		var reason string
		switch mismatch := rule.FindMismatch(n); {
		case mismatch.Neighbours != 0:
			continue
		case mismatch.MissingEdges != 0:
			reason = "needs the edge " + mismatch.MissingEdges.FormatSides() + " between them"
		case mismatch.MissingCells != 0:
			reason = "needs a cell beyond the edge " + mismatch.MissingCells.FormatSides()
		case mismatch.ForbiddenCells != 0:
			reason = "forbids the cell beyond the edge " + mismatch.ForbiddenCells.FormatSides()
		default:
			reason = "would match, but it is switched off"
		}
		reasons = append(reasons, rule.Name+" "+reason)
	}
	return fmt.Sprintf("Its neighbours are %v: %s.", n.Spokes, formatList(reasons, "no rule has exactly those"))
}

// formatList joins the first few items, or returns ifEmpty.
func formatList(items []string, ifEmpty string) string {
	const maxListedItems = 8
	switch {
	case len(items) == 0:
		return ifEmpty
	case len(items) > maxListedItems:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListedItems], ", "), len(items)-maxListedItems)
	}
	return strings.Join(items, ", ")
}
