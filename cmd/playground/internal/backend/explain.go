package backend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tggsolve/internal/numeral"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

// This file words the reasons for what a rule set has decided. It decides nothing itself.

// A builtInWording explains a built-in rule set that is not a table.
type builtInWording struct {
	condition string // a sentence that says when a vertex is active
	reason    string // a clause that says why an active vertex is
}

var builtInWordings = map[graph.RuleSet]builtInWording{
	tree.Rules(): {
		condition: "A vertex is active if it has one surviving neighbour.",
		reason:    "it has one surviving neighbour",
	},
	polyominoid.Rules(): {
		condition: "A vertex is active if it has one neighbour, or if it has an east neighbour, " +
			"no west neighbour, and a square east of each of its vertical edges.",
		reason: "it is a leaf of the surviving spanning tree",
	},
	chordal.Rules(): {
		condition: "A vertex is active if it is simplicial: its neighbours are all adjacent to each other.",
		reason:    "its neighbours are all adjacent to each other",
	},
	chordal.UniformRules(): {
		condition: "A vertex is simplicial if its neighbours are all adjacent to each other. " +
			"It is active if it was simplicial at the start, or if a removal has activated it since.",
	},
}

// explainSurvivor says why v has these moves.
func (s *stepper) explainSurvivor(v int, moves []Move) string {
	switch {
	case s.evaluator.SurvivorCount() == 1:
		return "Elected: it is the only survivor."
	case len(moves) == 0:
		return "Inactive. " + s.explainInactivity(v)
	}
	cause := moves[0].Cause
	if gridRules, ok := s.rules.RuleSet.(*state.RuleSet); ok {
		rule := gridRules.FindRule(s.findNeighborhood(v))
		cause = fmt.Sprintf("Rule %s matches: %s.", rule.Name, summarizeRule(*rule))
	}
	sentences := []string{fmt.Sprintf("Active at rate %v.", s.activities[v].rate), cause}
	if len(moves) == 1 && s.job.IsScript() && moves[0].Name != "" {
		sentences = append(sentences, fmt.Sprintf("Its move is named %s.", moves[0].Name))
	}
	if len(moves) == 1 {
		sentences = append(sentences, "When it is removed, "+moves[0].effectClause)
	}
	return strings.Join(sentences, " ")
}

// explainCause says why v is active, and where its rate comes from.
func (s *stepper) explainCause(v int, moveName string) string {
	if s.isChordal() {
		return s.explainChordalCause(v)
	}
	activity := "It is active because " + s.explainActivity(v, moveName) + "."
	switch {
	case s.job.IsScript():
		return activity
	case s.job.Rate != graph.WeightRate:
		return fmt.Sprintf("%s Its rate follows the law %v.", activity, s.job.Rate)
	case s.election.TransfersWeights():
		return activity + " Its rate is its weight."
	case len(s.listNeighbors(v)) == s.evaluator.SurvivorCount()-1:
		return activity + " The survivors form a clique, so its rate is the sum of the other weights."
	}
	return activity + " Its rate is its weight: 1 plus the size of the removed components next to it."
}

// explainActivity returns a clause that says why v, which has a move of this name, is active.
func (s *stepper) explainActivity(v int, moveName string) string {
	if s.job.IsScript() {
		return s.formatScriptCall(v) + " returns " + numeral.FormatPlural(s.activities[v].moveCount, "move", "moves")
	}
	return cmp.Or(builtInWordings[s.rules.RuleSet].reason, "it matches rule "+moveName)
}

func (s *stepper) formatScriptCall(v int) string {
	return fmt.Sprintf("the script's list_moves(g, %d)", slices.Index(s.order, v))
}

// explainEffect says what the removal of v has changed since the state before. It starts in lower case.
func (s *stepper) explainEffect(v, receiver int, before graph.State) string {
	switch {
	case receiver != graph.None:
		return fmt.Sprintf("vertex %s receives weight %d.", s.graph.Label(receiver), before[v])
	case s.evaluator.SurvivorCount() == 1:
		return fmt.Sprintf("vertex %s is elected.", s.graph.Label(s.evaluator.CopyState().ListSurvivors()[0]))
	case s.isChordal():
		return s.explainChordalEffect(v, before)
	}
	var changes []string
	for _, u := range s.listRelabelled(before) {
		change := fmt.Sprintf("vertex %s takes the %s %s", s.graph.Label(u), s.nameLabels(), s.formatLabel(u))
		changes = append(changes, change)
	}
	return formatList(changes, "no "+s.nameLabels()+" changes") + "."
}

// explainActivations says which vertices the last move has activated or deactivated. previous is the
// value of s.activities before it.
func (s *stepper) explainActivations(previous []activity) string {
	const maxSentences = 4
	var sentences []string
	for _, u := range s.order {
		switch current := s.activities[u]; {
		case current.isActive() && !previous[u].isActive():
			sentences = append(sentences, fmt.Sprintf("Vertex %s becomes active at rate %v, because %s.",
				s.graph.Label(u), current.rate, s.explainActivity(u, current.moveName)))
		case !current.isActive() && previous[u].isActive() && s.evaluator.IsAlive(u):
			sentences = append(sentences, fmt.Sprintf("Vertex %s becomes inactive.", s.graph.Label(u)))
		}
	}
	if omittedCount := len(sentences) - maxSentences; omittedCount > 1 {
		sentences = append(sentences[:maxSentences], fmt.Sprintf("%d more become active or inactive.", omittedCount))
	}
	return cmp.Or(strings.Join(sentences, " "), "No vertex becomes active.")
}

func (s *stepper) findNeighborhood(v int) state.Neighborhood {
	if s.survivingGrid == nil {
		s.survivingGrid = s.graph.grid.InduceSubgraph(s.evaluator.IsAlive)
	}
	return s.survivingGrid.Neighborhood(s.survivingGrid.FindVertex(s.graph.grid.Point(v)))
}

func (s *stepper) explainInactivity(v int) string {
	if _, ok := s.rules.RuleSet.(*state.RuleSet); ok {
		return explainMismatches(s.rules.offeredRules, s.findNeighborhood(v))
	}
	if s.job.IsScript() {
		return capitalize(s.formatScriptCall(v)) + " returns no move."
	}
	neighbors := "Its neighbours are " + s.formatVertices(s.listNeighbors(v)) + "."
	if s.election.TransfersWeights() {
		return builtInWordings[s.rules.RuleSet].condition + " " + neighbors
	}
	if u, w, isMissing := s.findMissingEdge(v); isMissing {
		return fmt.Sprintf("%s No edge joins %s to %s, so it is not simplicial.",
			neighbors, s.graph.Label(u), s.graph.Label(w))
	}
	return neighbors + " They are all adjacent, so it is simplicial, but no removal has activated it."
}

func (s *stepper) formatVertices(vertices []int) string {
	return formatList(mapSlice(vertices, s.graph.Label), "all removed")
}

// capitalize requires a sentence that starts with an ASCII character.
func capitalize(sentence string) string { return strings.ToUpper(sentence[:1]) + sentence[1:] }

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
