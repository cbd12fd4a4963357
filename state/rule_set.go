package state

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A Rule activates a vertex. It matches if the surviving neighbours of the vertex are
// exactly Neighbours, and those in consecutive directions are adjacent.
type Rule struct {
	Name       string
	Neighbours DirectionSet
	Requires   DirectionSet // the sides that must have an outer cell
	Forbids    DirectionSet // the sides that must not
	To         Direction    // the receiver of the vertex's weight
}

// Matches reports whether the rule applies to a vertex with neighbourhood n.
func (r Rule) Matches(n Neighborhood) bool { return r.FindMismatch(n) == Mismatch{} }

func (r Rule) checkFields() error {
	switch {
	case (r.Neighbours|r.Requires|r.Forbids)&^AllDirections != 0 || r.To >= DirectionCount:
		return errors.New("a direction is outside [E, SE]")
	case r.Neighbours == 0:
		return errors.New(`field "neighbours" is empty; expected at least one direction`)
	case !r.Neighbours.Has(r.To):
		return fmt.Errorf("its receiver %v is not among its neighbours (%v)", r.To, r.Neighbours)
	case r.Requires&r.Forbids != 0:
		return fmt.Errorf("it both requires and forbids %s", (r.Requires & r.Forbids).FormatSides())
	}
	return nil
}

// A RuleError reports a rule that is invalid or that contradicts an earlier one.
type RuleError struct {
	Index int // of the rule, from 0
	Name  string
	Err   error
}

func (e *RuleError) Error() string { return fmt.Sprintf("rule %q: %v", e.Name, e.Err) }

func (e *RuleError) Unwrap() error { return e.Err }

// A RuleSet is an immutable set of rules that never disagree on a receiver.
// A nil *RuleSet behaves as [Completed].
type RuleSet struct {
	name          string
	rules         []Rule
	outerCellMask DirectionSet
	matchedSpokes uint64 // a bit for each set of incident edges that some rule names
	isInitialized bool

	// firstMatches holds, by incident edges and outer cells, 1 + the index of the first matching rule, or 0.
	firstMatches [AllDirections + 1][AllDirections + 1]int32

	analysisOnce sync.Once
	analysis     *RuleAnalysis
}

// NewRuleSet validates the rules, in linear time. The error is a [*RuleError].
func NewRuleSet(name string, rules []Rule) (*RuleSet, error) {
	s := &RuleSet{name: name, rules: slices.Clone(rules), isInitialized: true}
	for i, rule := range rules {
		if err := s.indexRule(i); err != nil {
			return nil, &RuleError{Index: i, Name: rule.Name, Err: err}
		}
	}
	return s, nil
}

func (s *RuleSet) indexRule(index int) error {
	rule := s.rules[index]
	if err := rule.checkFields(); err != nil {
		return err
	}
	s.outerCellMask |= rule.Requires | rule.Forbids
	s.matchedSpokes |= 1 << rule.Neighbours
	for optionalCells := range (AllDirections &^ rule.Requires &^ rule.Forbids).IterateSubsets() {
		firstMatch := &s.firstMatches[rule.Neighbours][rule.Requires|optionalCells]
		if *firstMatch == 0 {
			*firstMatch = int32(index + 1)
		}
		if conflictingRule := s.rules[*firstMatch-1]; conflictingRule.To != rule.To {
			return fmt.Errorf("it contradicts rule %q: both can match a vertex with neighbours %v, "+
				"and their receivers are %v and %v", conflictingRule.Name, rule.Neighbours, rule.To, conflictingRule.To)
		}
	}
	return nil
}

func (s *RuleSet) resolveDefault() *RuleSet {
	if s == nil {
		return Completed()
	}
	return s
}

// GetName returns the name that results give for the set.
func (s *RuleSet) GetName() string { return s.resolveDefault().name }

// WithName returns the same rules under another name.
func (s *RuleSet) WithName(name string) *RuleSet {
	renamed, _ := NewRuleSet(name, s.resolveDefault().rules) // the rules were validated
	return renamed
}

// Rules returns the rules in their given order.
func (s *RuleSet) Rules() []Rule { return slices.Clone(s.resolveDefault().rules) }

// Radius returns 2 if some rule tests an outer cell, and otherwise 1.
func (s *RuleSet) Radius() int { return 1 + min(1, s.resolveDefault().outerCellMask.Len()) }

// FindRule returns the first rule that matches n, or nil, in constant time. The caller must not modify it.
func (s *RuleSet) FindRule(n Neighborhood) *Rule { return s.resolveDefault().lookUpRule(n) }

func (s *RuleSet) lookUpRule(n Neighborhood) *Rule {
	match := s.firstMatches[n.Spokes&AllDirections][n.OuterCells&AllDirections]
	if match == 0 || n.Spokes.Sides()&^n.LinkEdges != 0 {
		return nil
	}
	return &s.rules[match-1]
}

// IsEquivalent reports whether s and other activate the same neighbourhoods, with the same receivers.
func (s *RuleSet) IsEquivalent(other *RuleSet) bool {
	for incidentEdges := range AllDirections.IterateSubsets() {
		for outerCells := range AllDirections.IterateSubsets() {
			n := Neighborhood{Spokes: incidentEdges, LinkEdges: AllDirections, OuterCells: outerCells}
			a, b := s.FindRule(n), other.FindRule(n)
			if (a == nil) != (b == nil) || a != nil && a.To != b.To {
				return false
			}
		}
	}
	return true
}
