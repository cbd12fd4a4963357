package state_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func TestLemmaNamesTheTreeInEveryOrientation(t *testing.T) {
	for family, rules := range map[state.TreeFamily]*state.RuleSet{
		state.StandardFamily: state.Completed(), state.Radius1Family: state.Radius1(),
	} {
		trees := map[state.SpanningTree]bool{}
		for symmetry := range state.SymmetryCount {
			var images []state.Rule
			for _, rule := range rules.Rules() {
				images = append(images, TransformRule(symmetry, rule))
			}
			analysis := Must(state.NewRuleSet("image", images)).Lemma()
			assert.True(t, analysis.IsLeafRemoval())
			assert.Equal(t, 1584, analysis.CaseCount)
			assert.Equal(t, family, analysis.Tree.Family())
			if family == state.StandardFamily {
				assert.Equal(t, symmetry, analysis.Tree.Symmetry())
			}
			trees[analysis.Tree] = true
		}
		assert.Len(t, trees, map[state.TreeFamily]int{state.StandardFamily: 12, state.Radius1Family: 6}[family])
	}
	assert.Equal(t, "the standard tree reflected and rotated by 60°", state.ListSpanningTrees()[7].String())
}

func TestEachPartOfTheLemmaCanFail(t *testing.T) {
	for name, test := range map[string]struct {
		editRule func(r *state.Rule)
		expected []bool // whether parts (a), (b) and (c) fail
	}{
		"wrong receiver": {
			editRule: func(r *state.Rule) {
				if r.Name == "R2.2" {
					r.To = state.E
				}
			},
			expected: []bool{true, false, false},
		},
		"without requires": {
			editRule: func(r *state.Rule) {
				if r.Name == "R2.1" {
					r.Requires = 0
				}
			},
			expected: []bool{true, false, true},
		},
		// In a non-induced graph, an outer cell on a side without incident edges can disable a rule.
		"with forbids": {
			editRule: func(r *state.Rule) { r.Forbids = 1 << state.NE }, expected: []bool{false, true, false},
		},
	} {
		t.Run(name, func(t *testing.T) {
			analysis := EditCompletedRules(func(r *state.Rule) bool {
				test.editRule(r)
				return true
			}).Lemma()
			assert.Equal(t, state.StandardTree, analysis.Tree)
			assert.Equal(t, test.expected,
				[]bool{len(analysis.InvalidMatches) > 0, len(analysis.Missed) > 0, len(analysis.TreeChanges) > 0})
		})
	}
}

func TestCompileClassifiesRulesOnEachGraph(t *testing.T) {
	withoutRequires := EditCompletedRules(func(r *state.Rule) bool {
		r.Requires = 0
		return true
	})
	for name, test := range map[string]struct {
		rules    *state.RuleSet
		graph    *state.Graph
		expected graph.Kind
	}{
		"nil rules":         {graph: NewCounterexampleGraph(), expected: graph.LeafRemoval},
		"radius1":           {rules: state.Radius1(), graph: NewCounterexampleGraph(), expected: graph.LeafRemoval},
		"printed on a path": {rules: state.Printed(), graph: Must(state.Path(9)), expected: graph.LeafRemoval},
		"printed": {
			rules: state.Printed(), graph: NewCounterexampleGraph(), expected: graph.PartialLeafRemoval,
		},
		"not only leaves": {rules: withoutRequires, graph: NewCounterexampleGraph(), expected: graph.General},
	} {
		t.Run(name, func(t *testing.T) {
			program := Must(test.rules.Compile(test.graph))
			assert.Equal(t, test.expected, program.Kind)
			if test.expected != graph.General {
				assert.Equal(t, Must(test.rules.Lemma().Tree.Build(test.graph)), program.Tree)
			}
		})
	}
	_, err := new(state.RuleSet).Compile(NewCounterexampleGraph())
	assert.ErrorContains(t, err, "zero value")
}

func ExampleRuleSet_Lemma() {
	for _, neighborhood := range state.Patterns(state.Printed().Lemma().Missed) {
		fmt.Println("no printed rule covers the leaf with neighbours", neighborhood.Spokes)
	}
	// Output:
	// no printed rule covers the leaf with neighbours W SW SE
	// no printed rule covers the leaf with neighbours W SW SE E
	// no printed rule covers the leaf with neighbours W SW SE E NE
}

func BenchmarkLemma(b *testing.B) {
	for b.Loop() {
		Must(state.NewRuleSet("", state.Completed().Rules())).Lemma()
	}
}
