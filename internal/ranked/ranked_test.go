package ranked

import (
	"fmt"
	mathrand "math/rand"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/compiled"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

// Package testkit imports this one, so its helpers are not available here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newQuickConfig(count int) *quick.Config {
	return &quick.Config{MaxCount: count, Rand: mathrand.New(mathrand.NewSource(1))}
}

func newElection(g graph.Graph, rules graph.RuleSet) *compiled.Election {
	return must(compiled.NewElection(g, rules, graph.WeightRate, nil))
}

// newRandomElection returns full leaf removal on a tree, or the printed rules on a TGG.
func newRandomElection(rng *rand.Rand, maxVertexCount int) *compiled.Election {
	if rng.IntN(3) == 0 {
		return newElection(must(tree.NewRandom(1+rng.IntN(maxVertexCount), rng.Uint64())), tree.Rules())
	}
	return newElection(must(state.Random(1+rng.IntN(maxVertexCount), rng.Uint64())), state.Printed())
}

// A chain has the exit rate of each state and the rate of each transition, keyed by their survivors.
type chain struct{ exitRates, rates map[string]uint32 }

// searchChain asks the rule about every vertex of every state.
func searchChain(election *compiled.Election) chain {
	c := chain{exitRates: map[string]uint32{}, rates: map[string]uint32{}}
	var visit func(survivors graph.Set)
	visit = func(survivors graph.Set) {
		key := fmt.Sprint(survivors)
		if _, isVisited := c.exitRates[key]; isVisited {
			return
		}
		c.exitRates[key] = 0
		for v := range survivors.All() {
			if receiver := election.FindReceiver(v, survivors); receiver != graph.None {
				successor := slices.Clone(survivors)
				successor.Toggle(v)
				c.rates[fmt.Sprint(survivors, successor)] = election.LeafRate(v, receiver)
				c.exitRates[key] += election.LeafRate(v, receiver)
				visit(successor)
			}
		}
	}
	visit(graph.NewFullSet(election.Graph.Len()))
	return c
}

// enumerateChain also checks each layer's bounds, and that AddInflows agrees with ListArcs.
func enumerateChain(t *testing.T, e *Enumerator, rng *rand.Rand) (c chain, layerSizes []int64) {
	t.Helper()
	c = chain{exitRates: map[string]uint32{}, rates: map[string]uint32{}}
	var previous []graph.Set
	var lists ArcLists
	for {
		layer, chunks, err := e.NextLayer()
		require.NoError(t, err)
		if layer.StateCount == 0 {
			return c, layerSizes
		}
		width := 1 + rng.IntN(9)
		values := make([]uint64, len(previous)*width)
		for i := range values {
			values[i] = uint64(rng.Uint32())
		}
		var current []graph.Set
		var arcCount int64
		for _, b := range chunks {
			require.Len(t, current, b.Start)
			b.ListArcs(&lists)
			expected, actual := make([]uint64, b.Len*width), make([]uint64, b.Len*width)
			for i, exitRate := range b.AppendExitRates(nil) {
				survivors := b.StoreSurvivors(nil, i)
				current = append(current, survivors)
				c.exitRates[fmt.Sprint(survivors)] = exitRate
				var rateSum uint64
				for _, arc := range lists.Incoming(i) {
					c.rates[fmt.Sprint(previous[arc.Source], survivors)] += arc.Rate
					rateSum += uint64(arc.Rate)
					arcCount++
				}
				require.LessOrEqual(t, max(rateSum, uint64(exitRate)), layer.MaxRateSum)
				require.LessOrEqual(t, len(lists.Incoming(i)), layer.MaxInDegree)
				AddArcs(expected[i*width:][:width], values, lists.Incoming(i), width)
			}
			AddInflows(&b, actual, values, width)
			require.Equal(t, expected, actual)
		}
		require.Len(t, current, layer.StateCount)
		require.LessOrEqual(t, arcCount, layer.ArcCount)
		previous, layerSizes = current, append(layerSizes, int64(len(current)))
	}
}

func TestEveryCutGivesTheSameChain(t *testing.T) {
	for name, chooseColumns := range map[string]func(*compiled.Election, *rand.Rand) []int32{
		"none":   func(*compiled.Election, *rand.Rand) []int32 { return nil },
		"chosen": func(e *compiled.Election, _ *rand.Rand) []int32 { return chooseColumnPart(e) },
		"a branch": func(e *compiled.Election, rng *rand.Rand) []int32 {
			position := rng.IntN(e.Graph.Len())
			return e.Tree.Order[position:][:e.Tree.Size[e.Tree.Order[position]]]
		},
		"any vertices": func(e *compiled.Election, rng *rand.Rand) []int32 {
			return slices.DeleteFunc(slices.Clone(e.Tree.Order), func(int32) bool { return rng.IntN(2) == 0 })
		},
	} {
		t.Run(name, func(t *testing.T) {
			var e Enumerator // reused, as in a census
			require.NoError(t, quick.Check(func(seed uint64) bool {
				rng := rand.New(rand.NewPCG(seed, 0))
				election := newRandomElection(rng, 19)
				e.rule.compile(election)
				e.applyCut(t.Context(), chooseColumns(election, rng))
				count := must(e.CountStates(1 << 30))
				expected := searchChain(election)
				actual, layerSizes := enumerateChain(t, &e, rng)
				size := Size{States: int64(len(expected.exitRates)), Transitions: int64(len(expected.rates))}
				return assert.Equal(t, expected, actual) && assert.Equal(t, size, e.Size()) &&
					assert.Equal(t, size, count.Size) && assert.Equal(t, slices.Max(layerSizes), count.MaxLayerSize)
			}, newQuickConfig(100)))
		})
	}
}

func TestCutSuitsTheShape(t *testing.T) {
	countColumnVertices := func(g graph.Graph, rules graph.RuleSet) int {
		return len(chooseColumnPart(newElection(g, rules)))
	}
	assert.Zero(t, countColumnVertices(must(state.Path(5000)), state.Completed()), "a path")
	assert.InDelta(t, 12, countColumnVertices(must(tree.NewStar(25)), tree.Rules()), 2, "a star")
	assert.InDelta(t, 32, countColumnVertices(must(state.Rhombus(8, 8)), state.Completed()), 8, "a rhombus")
}

func TestSetsWithEqualHashesStayDistinct(t *testing.T) {
	var rule leafRule
	rule.compile(newElection(must(state.Path(130)), state.Completed()))
	var source, successors survivorTable
	source.reset(&rule, 0)
	source.addPart(graph.NewFullSet(130))
	successors.reset(&rule, 0)
	successors.internSuccessor(&source, 0, 0, 1)
	source.records[0] += hashVertex(0) - hashVertex(129)
	_, isNew := successors.internSuccessor(&source, 0, 129, 128)
	assert.True(t, isNew)
}

func TestLowerBound(t *testing.T) {
	t.Run("is at most the count", func(t *testing.T) {
		require.NoError(t, quick.Check(func(seed uint64) bool {
			var e Enumerator
			e.Reset(t.Context(), newRandomElection(rand.New(rand.NewPCG(seed, 0)), 50))
			count := float64(must(e.CountStates(1 << 40)).States)
			run := e.rule.listGreedyRun(graph.NewFullSet(e.rule.Graph.Len()))
			bound := e.rule.countSubsequences(run, count)
			return assert.Greater(t, bound, float64(len(run))) && assert.LessOrEqual(t, bound, count)
		}, newQuickConfig(200)))
	})
	for name, g := range map[string]*state.Graph{
		"triangle": must(state.Triangle(20)), "hexagon": must(state.Hexagon(12)),
		"tall strip": must(state.Rhombus(10, 1000)), "wide strip": must(state.Rhombus(1000, 10)),
	} {
		t.Run("rejects a "+name+" without counting", func(t *testing.T) {
			var e Enumerator
			e.Reset(t.Context(), newElection(g, state.Printed()))
			count := must(e.CountStates(4e9))
			assert.False(t, count.IsExact)
			assert.Greater(t, count.States, int64(4e9))
			assert.Zero(t, e.stepCount)
		})
	}
}

// BenchmarkCuts calibrates the costs in cut.go: the chosen cut should be among the fastest.
func BenchmarkCuts(b *testing.B) {
	election := newElection(must(state.Triangle(12)), state.Printed())
	cuts := map[string][]int32{"chosen": chooseColumnPart(election)}
	for position, v := range election.Tree.Order {
		if size := int(election.Tree.Size[v]); size > 20 && size < 60 {
			cuts[fmt.Sprint(size, "-vertices")] = election.Tree.Order[position:][:size]
		}
	}
	for name, columnVertices := range cuts {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var e Enumerator
				var previous, current []float64
				e.rule.compile(election)
				e.applyCut(b.Context(), columnVertices)
				for layer, chunks, _ := e.NextLayer(); layer.StateCount > 0; layer, chunks, _ = e.NextLayer() {
					previous, current = current, resetSlice(previous, layer.StateCount)
					for i := range chunks {
						AddInflows(&chunks[i], current[chunks[i].Start:], previous, 1)
					}
				}
			}
		})
	}
}
