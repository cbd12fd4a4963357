package proofs

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"tggsolve/ctmc"
	"tggsolve/solve"
	"tggsolve/state"
)

// An Erratum is one error in the paper. Its evidence is a question about a small
// witness, with the answer under the paper's wording and under the correction.
type Erratum struct {
	Location           string
	Error, Correction  string // sentences that quote Literal and Corrected
	Question           string
	Literal, Corrected string
}

// upCell is the up cell at the origin.
var upCell = cycle{{X: 0, Y: 0}, {X: 1, Y: 0}, {X: 0, Y: 1}}

// ComputeErrata computes the witness of each error that has one.
func ComputeErrata(ctx context.Context) ([]Erratum, error) {
	definitionErrata, err := computeDefinitionErrata()
	if err != nil {
		return nil, err
	}
	lifetimeErratum, err := computeLifetimeErratum(ctx)
	if err != nil {
		return nil, err
	}
	ruleErrata, err := computeRuleErrata(ctx)
	if err != nil {
		return nil, err
	}
	errata := slices.Concat(definitionErrata, []Erratum{lifetimeErratum}, computeTreeErrata(), ruleErrata)
	for i, erratum := range errata { // until now the sentences are templates
		errata[i].Error = strings.ReplaceAll(erratum.Error, "%s", erratum.Literal)
		errata[i].Correction = strings.ReplaceAll(erratum.Correction, "%s", erratum.Corrected)
	}
	return errata, nil
}

func computeDefinitionErrata() ([]Erratum, error) {
	// A cycle of the paper may repeat a vertex, as this one around two cells does.
	figureEight := cycle{{X: 0, Y: 0}, {X: 1, Y: 0}, {X: 0, Y: 1}, {X: 1, Y: 1}, {X: 0, Y: 2}, {X: 0, Y: 1}}
	twoCells, err := state.NewGridGraph(figureEight.listEdges())
	if err != nil {
		return nil, err
	}
	if err := findConstruction(twoCells).replaySteps(twoCells); err != nil {
		return nil, err
	}
	absentEdge := state.Edge{A: state.Point{X: 1}, B: state.Point{X: 1, Y: 1}}
	westPoint := state.Point{X: -3}
	return []Erratum{
		{
			Location: "neighbours", Question: "How many neighbours does a point have?",
			Error:      "Both diagonals are admitted, so a point has %s neighbours.",
			Correction: "Admit only (1,-1) and (-1,1), which leaves %s.",
			Literal:    strconv.Itoa(countNeighborsOfOrigin(isLiterallyAdjacentToOrigin)),
			Corrected:  strconv.Itoa(countNeighborsOfOrigin(isAdjacentToOrigin)),
		},
		{
			Location: "Def 2.1", Question: "Is (-3,0) inside the cell (0,0) (1,0) (0,1)?",
			Error:      "A point due west of the base of a cell is inside it.",
			Correction: "Count the edges that a ray crosses.",
			Literal:    formatYesNo(literalInterior.containsPoint(upCell, westPoint)),
			Corrected:  formatYesNo(correctedInterior.containsPoint(upCell, westPoint)),
		},
		{
			Location: "Prop 2.1", Question: "How often does the line through (0,1) intersect that cell?",
			Error:      "The line through the apex of a cell meets it in %s vertex, an odd number.",
			Correction: "Count crossings, not vertices, which gives %s.",
			Literal:    strconv.Itoa(literalInterior.countIntersections(upCell, 1)),
			Corrected:  strconv.Itoa(correctedInterior.countIntersections(upCell, 1)),
		},
		{
			Location:   "Def 2.2, Prop 3.1",
			Question:   "Rules a to c can add the cell (0,1) (1,1) (0,2) to it. Is that a TGG?",
			Error:      "Two cells that share a corner are rejected, although rules a to c build them.",
			Correction: "Require an edge only if it is itself inside the cycle.",
			Literal:    formatYesNo(!literalInterior.requiresEdge(figureEight, absentEdge)),
			Corrected:  formatYesNo(!correctedInterior.requiresEdge(figureEight, absentEdge)),
		},
		{
			Location: "model", Question: "What radius do the printed rules read?",
			Error:      "A vertex is said to read radius %s, but R2.1, R3.2 and R4 test a farther cell.",
			Correction: "Allow radius %s.",
			Literal:    "1", Corrected: strconv.Itoa(state.Printed().Radius()),
		},
	}, nil
}

// computeLifetimeErratum compares the paper's Pr(L ≥ t) = e^(wt) with the solution
// of a chain in which one vertex of weight 1 is active.
func computeLifetimeErratum(ctx context.Context) (Erratum, error) {
	edge, err := state.Path(2)
	if err != nil {
		return Erratum{}, err
	}
	rules, err := state.NewRuleSet("west endpoint", []state.Rule{{Neighbours: 1 << state.E, To: state.E}})
	if err != nil {
		return Erratum{}, err
	}
	const decimalCount = 4
	options := solve.TransientOptions{Times: []*big.Rat{big.NewRat(1, 1)}, Digits: decimalCount}
	result, err := solve.Transient(ctx, ctmc.Model{Graph: edge, Rules: rules}, options)
	if err != nil {
		return Erratum{}, err
	}
	return Erratum{
		Location: "lifetime", Question: "With what probability does a vertex of weight 1 outlive time 1?",
		Error:      "The exponent lacks its sign, so weight 1 outlives time 1 with probability %s.",
		Correction: "Negate it, which gives %s.",
		Literal:    strconv.FormatFloat(math.E, 'f', decimalCount, 64),
		Corrected:  result.Points[0].Survivors[1].String(),
	}, nil
}

func computeTreeErrata() (errata []Erratum) {
	for _, endpoint := range upCell[1:] {
		path := state.InduceGridGraph([]state.Point{{}, endpoint})
		errata = append(errata, Erratum{
			Location:   "tree, Prop 5.1",
			Question:   "How many edges does the tree of the path (0,0) " + endpoint.String() + " have?",
			Error:      "The tree of the path (0,0) " + endpoint.String() + " has %s edges.",
			Correction: "Use the standard tree, which has %s.",
			Literal:    strconv.Itoa(countTreeEdges(path, isLiterallyInTree)),
			Corrected:  strconv.Itoa(countTreeEdges(path, state.StandardTree.HasEdge)),
		})
	}
	return errata
}

// deadlockPoints induce a smallest TGG in which no printed rule matches any vertex.
var deadlockPoints = []state.Point{
	{X: 0, Y: 0}, {X: 0, Y: 1}, {X: 0, Y: 2}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: 1, Y: 2}, {X: 2, Y: -2},
	{X: 2, Y: 0}, {X: 2, Y: 1}, {X: 3, Y: -3}, {X: 3, Y: -2}, {X: 4, Y: -4}, {X: 4, Y: -3},
}

// computeRuleErrata returns the errors that change the probabilities of election.
func computeRuleErrata(ctx context.Context) (errata []Erratum, err error) {
	eastwardRules := state.Printed().Rules()
	eastwardRules[slices.IndexFunc(eastwardRules, func(r state.Rule) bool { return r.Name == "R2.2" })].To = state.E
	rulesWithoutR5 := slices.DeleteFunc(state.Completed().Rules(), func(r state.Rule) bool { return r.Name == "R5" })
	for _, witness := range []struct {
		Erratum
		points []state.Point
		rules  []state.Rule
	}{
		{
			Location:   "R'2",
			Question:   "What are the probabilities on (0,0) (0,1) (1,0), if R2.2 sends its weight east?",
			Error:      "R2.2 sends its weight east, so one cell has the probabilities %s.",
			Correction: "Send it north-east, which gives %s.",
			points:     upCell, rules: eastwardRules,
		},
		{
			Location: "Prop 5.2, Prop 5.4", Question: "What are the probabilities on (0,0) (1,-1) (1,0) (2,-2) (2,-1)?",
			Error:      "Unless a lost figure held R3.3, five vertices have the probabilities %s.",
			Correction: "Add R3.3, R4.2 and R5, which gives %s.",
			points:     []state.Point{{}, {X: 1, Y: -1}, {X: 1}, {X: 2, Y: -2}, {X: 2, Y: -1}},
			rules:      state.Printed().Rules(),
		},
		{
			Location: "degree 5", Question: "And on (-1,0) (0,-1) (0,0) (0,1) (1,-2) (1,-1) (1,0), with all but R5?",
			Error:      "Even with R3.3 and R4.2, seven vertices have probabilities of %s.",
			Correction: "Add R5, which gives %s.",
			points:     []state.Point{{}, {X: -1}, {Y: -1}, {X: 1, Y: -1}, {X: 1}, {Y: 1}, {X: 1, Y: -2}},
			rules:      rulesWithoutR5,
		},
		{
			Location: "termination", Question: "And on the 13 vertices of examples/deadlock.txt?",
			Error:      "Without R3.3, no rule applies on a graph of 13 vertices: it has %s.",
			Correction: "Add the same three rules, which gives %s.",
			points:     deadlockPoints, rules: state.Printed().Rules(),
		},
	} {
		witness.Literal, err = formatProbabilities(ctx, witness.points, witness.rules)
		if err != nil {
			return nil, err
		}
		witness.Corrected, err = formatProbabilities(ctx, witness.points, state.Completed().Rules())
		if err != nil {
			return nil, err
		}
		errata = append(errata, witness.Erratum)
	}
	return errata, nil
}

func formatProbabilities(ctx context.Context, points []state.Point, rules []state.Rule) (string, error) {
	g, err := state.NewGraph(points)
	if err != nil {
		return "", err
	}
	ruleSet, err := state.NewRuleSet("erratum", rules)
	if err != nil {
		return "", err
	}
	result, err := solve.Exact(ctx, ctmc.Model{Graph: g, Rules: ruleSet}, solve.Options{})
	if err != nil {
		return "", err
	}
	const maxListedVertices = 5
	switch _, greatest := result.Range(); {
	case result.Uniform():
		return greatest.RatString() + " each", nil
	case greatest.Sign() == 0:
		return "no leader", nil
	case g.Len() > maxListedVertices:
		return "up to " + greatest.RatString(), nil
	}
	var fractions []string
	for _, probability := range result.Probabilities {
		fractions = append(fractions, probability.RatString())
	}
	return strings.Join(fractions, ", "), nil
}

func formatYesNo(answer bool) string {
	if answer {
		return "yes"
	}
	return "no"
}

func isAdjacentToOrigin(p state.Point) bool {
	_, ok := state.Point{}.FindDirection(p)
	return ok
}

// isLiterallyAdjacentToOrigin applies the paper's three conditions.
func isLiterallyAdjacentToOrigin(p state.Point) bool {
	dx, dy := max(p.X, -p.X), max(p.Y, -p.Y)
	return dy == 0 && dx == 1 || dx == 0 && dy == 1 || dx == 1 && dy == 1
}

func countNeighborsOfOrigin(isAdjacent func(state.Point) bool) (neighborCount int) {
	const radius = 2
	for x := -radius; x <= radius; x++ {
		for y := -radius; y <= radius; y++ {
			if isAdjacent(state.Point{X: x, Y: y}) {
				neighborCount++
			}
		}
	}
	return neighborCount
}

// isLiterallyInTree is section V.A as printed: every SE edge, and an NE edge that is the east side of a rhombus.
func isLiterallyInTree(g *state.GridGraph, v int, d state.Direction) bool {
	return d == state.SE || d == state.NE && g.HasCell(v, state.NE) && g.HasCell(g.Neighbor(v, state.NW), state.E)
}

func countTreeEdges(g *state.GridGraph, isTreeEdge func(*state.GridGraph, int, state.Direction) bool) (edgeCount int) {
	for v, d := range g.IterateEdges() {
		if isTreeEdge(g, v, d) {
			edgeCount++
		}
	}
	return edgeCount
}
