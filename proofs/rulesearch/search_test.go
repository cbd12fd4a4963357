package rulesearch

import (
	"bytes"
	"context"
	"fmt"
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
)

var searchAllTables = sync.OnceValue(func() *Result { return Must(Search(context.Background(), Options{})) })

func countByClass(result *Result) map[string]int {
	counts := map[string]int{}
	for _, survivor := range result.Survivors {
		counts[survivor.Orbit]++
	}
	return counts
}

func isUniformByReference(g *state.Graph, rules *state.RuleSet) bool {
	expected := big.NewRat(1, int64(g.Len()))
	probabilities := SolveReference(ctmc.Model{Graph: g, Rules: rules}).Probabilities
	return !slices.ContainsFunc(probabilities, func(p *big.Rat) bool { return p.Cmp(expected) != 0 })
}

func TestSearchCounts(t *testing.T) {
	eastRule := state.Rule{Neighbours: 1<<state.E | 1<<state.NE, To: state.E}
	for name, test := range map[string]struct {
		options  Options
		expected map[string]int
	}{
		"all":                 {expected: map[string]int{"completed": 12, "radius1": 6, "third": 12}},
		"radius 1":            {options: Options{Radius: 1}, expected: map[string]int{"radius1": 6}},
		"extends printed":     {options: Options{Extends: state.Printed()}, expected: map[string]int{"completed": 1}},
		"printed at radius 1": {options: Options{Extends: state.Printed(), Radius: 1}, expected: map[string]int{}},
		"constant rate":       {options: Options{Rate: graph.ConstantRate}, expected: map[string]int{}},
		"extends a single rule": {
			options:  Options{Radius: 1, Extends: Must(state.NewRuleSet("", []state.Rule{eastRule}))},
			expected: map[string]int{"radius1": 2},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := Must(Search(t.Context(), test.options))
			assert.Equal(t, test.expected, countByClass(result))
			assert.NotEmpty(t, result.EliminatingGraphs)
			for _, survivor := range result.Survivors {
				assert.True(t, survivor.IsProved, survivor.Rules.GetName())
			}
		})
	}
}

func TestSurvivorsAreShortRuleFilesWithDistinctTrees(t *testing.T) {
	result := searchAllTables()
	assert.Equal(t, 186, result.EntryCount)
	require.Len(t, result.Survivors, 30)
	ruleCounts := map[string]int{"completed": 17, "radius1": 16, "third": 22}
	var trees []state.SpanningTree
	for _, survivor := range result.Survivors {
		var file bytes.Buffer
		Must(survivor.Rules.WriteTo(&file))
		rules := Must(state.ReadRules("other.toml", &file))
		assert.Equal(t, survivor.Rules.GetName(), rules.GetName(), "a built-in name requires equivalent rules")
		assert.Len(t, rules.Rules(), ruleCounts[survivor.Orbit])
		trees = append(trees, rules.Lemma().Tree)
	}
	assert.Equal(t, state.ListSpanningTrees(), trees)
}

func TestReferenceSolverConfirmsSurvivors(t *testing.T) {
	result := searchAllTables()
	require.Len(t, result.Survivors, 30)
	require.NotEmpty(t, result.EliminatingGraphs)
	// The survivors are closed under symmetry, so one orientation of each graph represents the others.
	for _, survivor := range result.Survivors {
		for _, orientations := range result.EliminatingGraphs {
			g := orientations[0]
			if testing.Short() && g.Len() > exhaustiveTestSize {
				break
			}
			require.True(t, isUniformByReference(g, survivor.Rules), "%s on %v", survivor.Rules.GetName(), g.Points())
		}
	}
}

func TestEliminatingGraphsSufficeWithoutSymmetryReduction(t *testing.T) {
	options := Options{}
	if testing.Short() {
		options.Radius = 1
	}
	result := Must(Search(t.Context(), options))
	s := newSearcher(options)
	s.symmetries = []state.Symmetry{0}
	tables := Must(s.findUniformTables(t.Context(), s.domain.newTable(), slices.Concat(result.EliminatingGraphs...)))
	require.Len(t, tables, len(result.Survivors))
	for _, table := range tables {
		assert.NotContains(t, table, unassigned)
	}
}

func TestEnginesAgreeOnEverySurvivor(t *testing.T) {
	formatResult := func(r *solve.Result) []string {
		values := FormatRats(slices.Concat(r.Probabilities, []*big.Rat{r.Mean, r.Variance})...)
		return append(values, r.States.String(), r.Transitions.String())
	}
	seedCount := 8
	if testing.Short() {
		seedCount = 2
	}
	var graphCount, nonInducedCount int
	for i, survivor := range searchAllTables().Survivors {
		for seed := range seedCount {
			g := NewRandomGraph(int64(100*i+seed), 14)
			graphCount++
			if !g.IsInduced() {
				nonInducedCount++
			}
			model := ctmc.Model{Graph: g, Rules: survivor.Rules, Rate: BuiltInRates[seed%2]}
			// Literal enumeration evaluates the rules, and ignores their tree.
			byStates := Must(solve.Exact(t.Context(), model, solve.Options{Engine: solve.States, Literal: true}))
			byTree := Must(solve.Exact(t.Context(), model, solve.Options{Engine: solve.Tree}))
			require.Equal(t, formatResult(byStates), formatResult(byTree), survivor.Rules.GetName())
		}
	}
	assert.Equal(t, 30*seedCount, graphCount)
	assert.Positive(t, nonInducedCount)
	assert.Less(t, nonInducedCount, graphCount)
}

// visitMutations calls visit with each table that differs from rules in one entry.
func visitMutations(t *testing.T, rules *state.RuleSet, visit func(entry state.Neighborhood, mutant *state.RuleSet)) {
	d := newDomain(maxRadius)
	original := d.newTable()
	for _, rule := range rules.Rules() {
		require.True(t, d.assignRule(original, rule))
	}
	for i := range original {
		original[i] = min(original[i], inactive)
	}
	for i := 1; i < len(original); i++ {
		for value := range inactive + 1 {
			if value != original[i] && (value == inactive || d.entries[i].Spokes.Has(state.Direction(value))) {
				mutant := slices.Clone(original)
				mutant[i] = value
				visit(d.entries[i], Must(state.NewRuleSet("mutant", d.mergeRules(mutant))))
			}
		}
	}
}

func TestLemmaRejectsEverySingleEntryMutation(t *testing.T) {
	const shortSamplingInterval = 20
	survivors := searchAllTables().Survivors
	for _, name := range []string{"completed", "radius1", "third"} {
		t.Run(name, func(t *testing.T) {
			index := slices.IndexFunc(survivors, func(s UniformTable) bool { return s.Rules.GetName() == name })
			require.NotEqual(t, -1, index)
			mutationCount := 0
			visitMutations(t, survivors[index].Rules, func(entry state.Neighborhood, mutant *state.RuleSet) {
				mutationCount++
				if !testing.Short() || mutationCount%shortSamplingInterval == 0 {
					require.False(t, mutant.Lemma().IsLeafRemoval(), "%+v", entry)
				}
			})
			assert.Equal(t, 774, mutationCount)
		})
	}
}

// This test checks the geometric facts by which docs/proof.md restricts the tables to single arcs.
func TestRemovalOutsideTheDomainPreventsAnElection(t *testing.T) {
	caseCount := 0
	for neighbors := range state.AllDirections.IterateSubsets() {
		if neighbors == 0 || neighbors.CountArcs() == 1 {
			continue
		}
		for outerCells := range neighbors.Sides().IterateSubsets() {
			caseCount++
			g := Must(newArcNeighborhood(neighbors, outerCells).BuildGraph().ValidateTGG())
			require.True(t, g.IsInduced())
			survivors := g.InduceSubgraph(func(v int) bool { return g.Point(v) != state.Point{} })
			if neighbors != state.AllDirections {
				var shapeErr *state.ShapeError
				_, err := survivors.ValidateTGG()
				require.ErrorAs(t, err, &shapeErr)
				require.Equal(t, state.Disconnected, shapeErr.Kind)
				continue
			}
			for d := range state.DirectionCount {
				v := survivors.FindVertex(state.Point{}.Step(d))
				require.Equal(t, 2, survivors.IncidentEdges(v).CountArcs())
			}
		}
	}
	assert.Equal(t, 135, caseCount)
}

func TestSearchExcludesRulesOutsideItsDomain(t *testing.T) {
	pair := state.DirectionSet(1<<state.SE | 1<<state.E)
	for name, rules := range map[string][]state.Rule{
		"two arcs":       {{Name: "excluded", Neighbours: 1<<state.E | 1<<state.W, To: state.E}},
		"six neighbours": {{Name: "excluded", Neighbours: state.AllDirections, To: state.E}},
		"radius 2": {
			{Name: "first", Neighbours: pair, Requires: 1 << state.SE, To: state.SE},
			{Name: "excluded", Neighbours: pair, Forbids: 1 << state.SE, To: state.E},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := Must(Search(t.Context(), Options{Radius: 1, Extends: Must(state.NewRuleSet("", rules))}))
			assert.Empty(t, result.Survivors)
			assert.Equal(t, "excluded", result.ExcludedRule.Name)
		})
	}
}

func TestClassifyDoesNotProveOtherTables(t *testing.T) {
	s := newSearcher(Options{})
	allInactive := slices.Repeat(table{inactive}, len(s.domain.entries))
	survivors := Must(s.classifyTables([]table{allInactive}))
	assert.False(t, survivors[0].IsProved)
	assert.Equal(t, "unproved-1", survivors[0].Orbit)
}

func TestSearchReturnsErrors(t *testing.T) {
	_, err := Search(t.Context(), Options{Radius: 3})
	assert.ErrorContains(t, err, "radius is 3")
	_, err = Search(t.Context(), Options{Rate: graph.NewRate("other", false, nil)})
	assert.ErrorContains(t, err, "the rate law is")
	_, err = Search(t.Context(), Options{Extends: new(state.RuleSet)})
	assert.ErrorContains(t, err, "zero value")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Search(ctx, Options{})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = FindCounterexample(ctx, state.Printed(), graph.WeightRate)
	assert.ErrorIs(t, err, context.Canceled)
}

func skipExhaustiveSearch(t *testing.T) {
	if testing.Short() {
		t.Skip("the search solves every induced TGG of up to MaxExhaustiveSize vertices")
	}
}

func TestFindCounterexample(t *testing.T) {
	// This set misses only the leaf of degree 5 that has all four outer cells.
	var withoutLargestEntry *state.RuleSet
	visitMutations(t, state.Radius1(), func(entry state.Neighborhood, mutant *state.RuleSet) {
		if entry.OuterCells.Len() == 4 && mutant.FindRule(entry) == nil {
			withoutLargestEntry = mutant
		}
	})
	for name, test := range map[string]struct {
		rules       *state.RuleSet
		vertexCount int
		isSmallest  bool
	}{
		"printed": {rules: state.Printed(), vertexCount: 5, isSmallest: true},
		"without R5": {
			rules:       EditCompletedRules(func(r *state.Rule) bool { return r.Name != "R5" }),
			vertexCount: 7,
			isSmallest:  true,
		},
		"past the exhaustive size": {rules: withoutLargestEntry, vertexCount: 10},
	} {
		t.Run(name, func(t *testing.T) {
			if test.vertexCount > MaxExhaustiveSize {
				skipExhaustiveSearch(t)
			}
			counterexample := Must(FindCounterexample(t.Context(), test.rules, graph.WeightRate))
			require.NotNil(t, counterexample)
			assert.Equal(t, test.vertexCount, counterexample.Graph.Len())
			assert.Equal(t, test.isSmallest, counterexample.IsSmallest)
			assert.False(t, isUniformByReference(counterexample.Graph, test.rules))
		})
	}
	t.Run("uniform", func(t *testing.T) {
		skipExhaustiveSearch(t)
		assert.Nil(t, Must(FindCounterexample(t.Context(), state.Radius1(), graph.WeightRate)))
	})
}

func ExampleSearch() {
	result, err := Search(context.Background(), Options{Extends: state.Printed()})
	if err != nil {
		panic(err)
	}
	for _, survivor := range result.Survivors {
		fmt.Println(survivor.Rules.GetName(), survivor.IsProved, survivor.Rules.IsEquivalent(state.Completed()))
	}
	// Output: completed true true
}

func BenchmarkSearch(b *testing.B) {
	for b.Loop() {
		Must(Search(b.Context(), Options{}))
	}
}
