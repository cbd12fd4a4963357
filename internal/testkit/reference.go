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
	rates            []uint32 // under a global rule
	inflow0, inflow1 big.Rat  // Σ r·τ₀ and Σ r·τ₁ over its predecessors
}

// A referenceTransition leads to a state whose inflows are not yet set.
type referenceTransition struct {
	successor *referenceState
	rate      uint32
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
	s.Transitions += len(transitions)
	if len(transitions) == 0 {
		outcome := s.NoLeader
		if survivors := current.weights.ListSurvivors(); len(survivors) == 1 {
			outcome = s.Probabilities[survivors[0]]
		}
		outcome.Add(outcome, &current.inflow0)
		return
	}
	var exitRate int64
	for _, t := range transitions {
		exitRate += int64(t.rate)
	}
	tau0 := new(big.Rat).Mul(&current.inflow0, big.NewRat(1, exitRate))
	tau1 := new(big.Rat).Add(&current.inflow1, tau0)
	tau1.Mul(tau1, big.NewRat(1, exitRate))
	s.Mean.Add(s.Mean, tau0)
	s.Variance.Add(s.Variance, tau1)
	for _, t := range transitions {
		var key []byte
		for _, weight := range t.successor.weights {
			key = binary.AppendUvarint(key, uint64(weight))
		}
		successor := cmp.Or(nextLayer[string(key)], t.successor)
		nextLayer[string(key)] = successor
		rate := big.NewRat(int64(t.rate), 1)
		successor.inflow0.Add(&successor.inflow0, new(big.Rat).Mul(rate, tau0))
		successor.inflow1.Add(&successor.inflow1, rate.Mul(rate, tau1))
	}
}

func prepareReference(m ctmc.Model) (*referenceState, func(*referenceState) []referenceTransition) {
	initial := &referenceState{weights: slices.Clone(m.Weights)}
	if m.Weights == nil {
		initial.weights = slices.Repeat([]uint32{1}, m.Graph.Len())
	}
	if ruleSet, isGrid := m.ResolveRules().(*state.RuleSet); isGrid {
		g, rules := m.Graph.(*state.Graph), ruleSet.Rules()
		return initial, func(s *referenceState) []referenceTransition {
			return listLocalTransitions(s, m.Rate, func(v int) int { return findGridReceiver(g, rules, s.weights, v) })
		}
	}
	program := Must(m.ResolveRules().Compile(m.Graph))
	if program.Global != nil {
		initial.rates = make([]uint32, m.Graph.Len())
		program.Global.Initialize(initial.weights, initial.rates)
		return initial, func(s *referenceState) []referenceTransition {
			return listGlobalTransitions(s, m.Rate, program.Global)
		}
	}
	return initial, func(s *referenceState) []referenceTransition {
		survivors := graph.NewFullSet(len(s.weights))
		for v := range s.weights {
			if !s.weights.IsAlive(v) {
				survivors.Toggle(v)
			}
		}
		return listLocalTransitions(s, m.Rate, func(v int) int { return program.Local.FindReceiver(v, survivors) })
	}
}

func listLocalTransitions(
	s *referenceState,
	law graph.Rate,
	findReceiver func(v int) int,
) (transitions []referenceTransition) {
	for v, weight := range s.weights {
		if weight == 0 {
			continue
		}
		if receiver := findReceiver(v); receiver != graph.None {
			weights := slices.Clone(s.weights)
			weights[receiver] += weight
			weights[v] = 0
			successor := &referenceState{weights: weights}
			transitions = append(transitions, referenceTransition{successor: successor, rate: law.ApplyTo(weight)})
		}
	}
	return transitions
}

func listGlobalTransitions(
	s *referenceState,
	law graph.Rate,
	rule graph.GlobalRule,
) (transitions []referenceTransition) {
	for v, rate := range s.rates {
		if rate == 0 {
			continue
		}
		successor := &referenceState{weights: slices.Clone(s.weights), rates: slices.Clone(s.rates)}
		rule.RemoveVertex(successor.weights, successor.rates, v)
		if survivors := successor.weights.ListSurvivors(); len(survivors) == 1 { // one state for each leader
			successor.weights[survivors[0]] = 1
			clear(successor.rates)
		}
		transitions = append(transitions, referenceTransition{successor: successor, rate: law.ApplyTo(rate)})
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
