package backend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tggsolve/internal/numeral"
	"tggsolve/internal/traversal"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
)

// This file explains the rules chordal, whose terms package chordal defines. A label is a rate, or 0 while inactive.

// A TwinClass is a maximal set of adjacent simplicial survivors.
type TwinClass struct {
	Members []int `json:"members"`
	Counted []int `json:"counted"` // the vertices of the removed components that are adjacent to it
}

func (s *stepper) isChordal() bool { return s.rules.RuleSet == chordal.UniformRules() }

// findMissingEdge returns two surviving neighbours of v that are not adjacent. There are none if v is simplicial.
func (s *stepper) findMissingEdge(v int) (u, w int, isMissing bool) {
	neighbors := s.listNeighbors(v)
	isAdjacent := make([]bool, len(s.order))
	for i, u := range neighbors {
		clear(isAdjacent)
		for _, w := range s.listNeighbors(u) {
			isAdjacent[w] = true
		}
		for _, w := range neighbors[i+1:] {
			if !isAdjacent[w] {
				return u, w, true
			}
		}
	}
	return graph.None, graph.None, false
}

// listTwins returns the twin class of the simplicial vertex v. Each neighbour of v is adjacent
// to all the others, so it is a twin exactly if it has no further neighbour.
func (s *stepper) listTwins(v int) []int {
	neighbors := s.listNeighbors(v)
	degree := len(neighbors)
	twins := slices.DeleteFunc(neighbors, func(u int) bool { return len(s.listNeighbors(u)) > degree })
	twins = append(twins, v)
	slices.Sort(twins)
	return twins
}

// listAdjacentRemoved returns the vertices of the removed components that are adjacent to the twins.
func (s *stepper) listAdjacentRemoved(twins []int) (removed []int) {
	search := traversal.Search{Graph: s.graph.Graph}
	search.Reset()
	for _, twin := range twins {
		reached := search.Extend(twin, func(u int) bool { return !s.evaluator.IsAlive(u) })
		for _, u := range reached[1:] { // the first is the twin
			removed = append(removed, int(u))
		}
	}
	return removed
}

// addTwinClasses gives each simplicial survivor its twin class. The last move has acted on that of its neighbours.
func (s *stepper) addTwinClasses(position *Position) {
	getStatus := func(v int) *Status { return &position.Vertices[s.graph.index(v)] }
	for _, v := range s.order {
		if !s.activities[v].isActive() || getStatus(v).TwinClass != nil { // every twin class has an active vertex
			continue
		}
		twins := s.listTwins(v)
		twinClass := &TwinClass{
			Members: mapSlice(twins, s.graph.index), Counted: mapSlice(s.listAdjacentRemoved(twins), s.graph.index),
		}
		sentence := fmt.Sprintf(" Its twin class is {%s}.", s.formatVertices(twins))
		for _, twin := range twins {
			getStatus(twin).TwinClass = twinClass
			getStatus(twin).Explanation += sentence
		}
	}
	if len(s.history) > 0 {
		for _, u := range s.listNeighbors(s.history[len(s.history)-1].Vertex) {
			if twinClass := getStatus(u).TwinClass; twinClass != nil {
				position.TwinClass = twinClass
			}
		}
	}
}

// splitRelabelled returns the vertex that a move from the state before has activated,
// or [graph.None], and those whose rates it has reset.
func (s *stepper) splitRelabelled(before graph.State) (activated int, reset []int) {
	activated = graph.None
	for _, u := range s.listRelabelled(before) {
		if s.election.FormatOneLabel(before[u]) == "0" {
			activated = u
		} else {
			reset = append(reset, u)
		}
	}
	return activated, reset
}

// explainChordalCause is [stepper.explainCause] for the rules chordal.
func (s *stepper) explainChordalCause(v int) string {
	cause := cmp.Or(s.activationCauses[v], "It has been active at rate 1 from the start, when it was simplicial.")
	if moveCount := s.activities[v].moveCount; moveCount > 1 {
		return fmt.Sprintf("%s Its %d moves share its rate equally.", cause, moveCount)
	}
	return cause
}

// explainChordalEffect is [stepper.explainEffect] for the rules chordal.
func (s *stepper) explainChordalEffect(v int, before graph.State) string {
	activated, reset := s.splitRelabelled(before)
	sentences := []string{"no vertex becomes active, because no inactive neighbour is then simplicial."}
	if activated != graph.None {
		sentences = s.explainActivation(v, activated, before)
	}
	if len(reset) > 0 && s.job.Rate == graph.WeightRate {
		const format = "The rate of vertex %s returns to 1, because its twin class has lost a neighbour."
		sentences = append(sentences, fmt.Sprintf(format, s.formatVertices(reset)))
	}
	return strings.Join(sentences, " ")
}

func (s *stepper) explainActivation(removed, activated int, before graph.State) (sentences []string) {
	twins := s.listTwins(activated)
	rate, rateReason := "1", "The rate law is constant."
	if s.job.Rate == graph.WeightRate {
		removedCount := len(s.listAdjacentRemoved(twins))
		rate = s.formatLabel(activated)
		rateReason = fmt.Sprintf("The removed components next to its twin class {%s} have %s, so its rate is 1 + %d.",
			s.formatVertices(twins), numeral.FormatPlural(removedCount, "vertex", "vertices"), removedCount)
	}
	candidates := slices.DeleteFunc(s.listNeighbors(removed), func(u int) bool {
		return !slices.Contains(twins, u) || s.election.FormatOneLabel(before[u]) != "0"
	})
	reason := "it is the only inactive neighbour that is then simplicial"
	if len(candidates) > 1 {
		reason = fmt.Sprintf("it is drawn at random from the %d inactive neighbours that are then simplicial",
			len(candidates))
	}
	activation := fmt.Sprintf("vertex %s becomes active at rate %s: %s.", s.graph.Label(activated), rate, reason)
	return []string{activation, rateReason}
}

// recordActivationCauses notes what the last move, from the state before, has done to the rates.
func (s *stepper) recordActivationCauses(before graph.State) {
	moveNumber := len(s.history)
	activated, reset := s.splitRelabelled(before)
	if activated != graph.None {
		rate := s.activities[activated].rate
		s.activationCauses[activated] = fmt.Sprintf("Move %d activated it at rate %v.", moveNumber, rate)
	}
	if s.job.Rate == graph.WeightRate {
		for _, u := range reset {
			s.activationCauses[u] += fmt.Sprintf(" Move %d reset its rate to 1.", moveNumber)
		}
	}
}
