// Package testkit holds what the tests of several packages share: the reference solver,
// random models, and reference values. Only tests import it.
package testkit

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// A Solution is the result of the reference solver.
type Solution struct {
	States, Transitions      int
	Probabilities            []*big.Rat
	NoLeader, Mean, Variance *big.Rat
}

type referenceState struct {
	weights          graph.State
	inflow0, inflow1 big.Rat // Σ r·τ₀ and Σ r·τ₁ over its predecessors
}

// A referenceTransition leads to a state whose inflows are not yet set.
type referenceTransition struct {
	successor *referenceState
	rate      graph.Fraction
}

// SolveReference solves a model in the obvious way, with a map and big.Rat. It shares no logic
// with the engines, and ignores the class and the tree. On a TGG it even matches the rules itself.
func SolveReference(m ctmc.Model) Solution {
	s := Solution{NoLeader: new(big.Rat), Mean: new(big.Rat), Variance: new(big.Rat)}
	for range m.Graph.Len() {
		s.Probabilities = append(s.Probabilities, new(big.Rat))
	}
	initial, listTransitions := prepareReference(m)
	initial.inflow0.SetInt64(1)
	for layer := map[string]*referenceState{"": initial}; len(layer) > 0; {
		nextLayer := map[string]*referenceState{}
		for _, current := range layer {
			s.addState(current, listTransitions(current), nextLayer)
		}
		layer = nextLayer
	}
	s.Variance.Add(s.Variance, s.Variance)
	s.Variance.Sub(s.Variance, new(big.Rat).Mul(s.Mean, s.Mean))
	return s
}

func (s *Solution) addState(
	current *referenceState,
	transitions []referenceTransition,
	nextLayer map[string]*referenceState,
) {
	s.States++
	if len(transitions) == 0 {
		outcome := s.NoLeader
		if survivors := current.weights.ListSurvivors(); len(survivors) == 1 {
			outcome = s.Probabilities[survivors[0]]
		}
		outcome.Add(outcome, &current.inflow0)
		return
	}
	exitRate := new(big.Rat)
	for _, t := range transitions {
		exitRate.Add(exitRate, t.rate.Rat())
	}
	tau0 := new(big.Rat).Quo(&current.inflow0, exitRate)
	tau1 := new(big.Rat).Add(&current.inflow1, tau0)
	tau1.Quo(tau1, exitRate)
	s.Mean.Add(s.Mean, tau0)
	s.Variance.Add(s.Variance, tau1)
	successors := map[*referenceState]bool{}
	for _, t := range transitions {
		var key []byte
		for _, weight := range t.successor.weights {
			key = binary.AppendUvarint(key, uint64(weight))
		}
		successor := cmp.Or(nextLayer[string(key)], t.successor)
		nextLayer[string(key)] = successor
		successors[successor] = true
		rate := t.rate.Rat()
		successor.inflow0.Add(&successor.inflow0, new(big.Rat).Mul(rate, tau0))
		successor.inflow1.Add(&successor.inflow1, rate.Mul(rate, tau1))
	}
	s.Transitions += len(successors)
}

func prepareReference(m ctmc.Model) (*referenceState, func(*referenceState) []referenceTransition) {
	evaluator := Must(m.Compile()).NewEvaluator()
	Must(0, evaluator.Reset())
	initial := &referenceState{weights: evaluator.CopyState()}
	if ruleSet, isGrid := m.ResolveRules().(*state.RuleSet); isGrid {
		g, rules := m.Graph.(*state.Graph), ruleSet.Rules()
		return initial, func(s *referenceState) []referenceTransition {
			return listGridTransitions(s, m.Rate, g, rules)
		}
	}
	return initial, func(s *referenceState) (transitions []referenceTransition) {
		for _, v := range s.weights.ListSurvivors() {
			Must(0, evaluator.Load(s.weights))
			for _, move := range slices.Clone(Must(evaluator.ListMoves(v))) {
				Must(0, evaluator.Load(s.weights))
				Must(0, evaluator.Apply(v, int(move.Choice)))
				successor := &referenceState{weights: evaluator.CopyState()}
				transitions = append(transitions, referenceTransition{successor: successor, rate: move.Rate})
			}
		}
		return transitions
	}
}

func listGridTransitions(
	s *referenceState, law graph.Rate, g *state.Graph, rules []state.Rule,
) (transitions []referenceTransition) {
	for v, weight := range s.weights {
		if weight == 0 {
			continue
		}
		receiver := findGridReceiver(g, rules, s.weights, v)
		if receiver == graph.None {
			continue
		}
		degree := 0
		if law.ReadsDegree() {
			degree = len(slices.DeleteFunc(g.AppendNeighbors(nil, v), func(u int32) bool { return s.weights[u] == 0 }))
		}
		weights := slices.Clone(s.weights)
		weights[receiver] += weight
		weights[v] = 0
		rate := Must(law.ApplyTo(graph.NewInteger(int64(weight)), degree))
		transitions = append(transitions, referenceTransition{successor: &referenceState{weights: weights}, rate: rate})
	}
	return transitions
}

func findGridReceiver(g *state.Graph, rules []state.Rule, weights graph.State, v int) int {
	hasEdge := func(u int, d state.Direction) bool {
		return u != graph.None && weights.IsAlive(u) && g.IncidentEdges(u).Has(d) &&
			weights.IsAlive(g.Neighbor(u, d))
	}
	var neighbours state.DirectionSet
	for d := range state.DirectionCount {
		if hasEdge(v, d) {
			neighbours = neighbours.With(d)
		}
	}
	for _, r := range rules {
		matches := r.Neighbours == neighbours
		for d := state.E; matches && d < state.DirectionCount; d++ {
			a, b := g.Neighbor(v, d), g.Neighbor(v, d.Rotate(1))
			hasLinkEdge := hasEdge(a, d.Rotate(2))
			hasOuterCell := hasLinkEdge && hasEdge(a, d.Rotate(1)) && hasEdge(b, d)
			isOpen := neighbours.Has(d) && neighbours.Has(d.Rotate(1)) && !hasLinkEdge
			matches = !isOpen && (hasOuterCell || !r.Requires.Has(d)) && (!hasOuterCell || !r.Forbids.Has(d))
		}
		if matches {
			return g.Neighbor(v, r.To)
		}
	}
	return graph.None
}
