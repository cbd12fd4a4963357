package treeengine

import (
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

// newRandomChordalGraph joins each new vertex to a random part of an earlier vertex's clique, which
// can give any chordal graph. A vertex is in more cliques the more neighbours it has, so hubs form.
func newRandomChordalGraph(vertexCount, maxNeighborCount int, seed uint64) *graph.Adjacency {
	rng := rand.New(rand.NewPCG(seed, 0))
	names := rng.Perm(vertexCount)
	cliques := [][]int{{names[0]}}
	var edges [][2]int
	for _, v := range names[1:] {
		neighbors := slices.Clone(cliques[rng.IntN(len(cliques))])
		rng.Shuffle(len(neighbors), func(i, j int) { neighbors[i], neighbors[j] = neighbors[j], neighbors[i] })
		neighbors = neighbors[:min(len(neighbors), 1+rng.IntN(maxNeighborCount))]
		for _, u := range neighbors {
			edges = append(edges, [2]int{u, v})
		}
		cliques = append(cliques, append(neighbors, v))
	}
	return Must(graph.NewAdjacency(vertexCount, edges))
}

// listRandomSteps returns the first moves of a random run, or all of them.
func listRandomSteps(m ctmc.Model, stepCount int, rng *rand.Rand) (steps []graph.Step) {
	evaluator := Must(m.Compile()).NewEvaluator()
	Must(0, evaluator.Reset())
	for len(steps) < stepCount && evaluator.SurvivorCount() > 1 {
		v := rng.IntN(m.Graph.Len())
		if !evaluator.IsAlive(v) {
			continue
		}
		if moves := Must(evaluator.ListMoves(v)); len(moves) > 0 {
			index := rng.IntN(len(moves))
			Must(0, evaluator.Apply(v, int(moves[index].Choice)))
			steps = append(steps, graph.Step{Vertex: v, Index: index})
		}
	}
	return steps
}

// requireBlocksMatchStates compares every formula under both rule sets and both rates, after stepCount random moves.
func requireBlocksMatchStates(t *testing.T, g graph.Graph, stepCount int) {
	t.Helper()
	rng := rand.New(rand.NewPCG(uint64(g.CountEdges()), uint64(stepCount)))
	request := solution.Request{Times: []*big.Rat{new(big.Rat)}}
	for _, rules := range []graph.RuleSet{chordal.UniformRules(), chordal.Rules()} {
		for _, rate := range []graph.Rate{graph.WeightRate, graph.ConstantRate} {
			m := ctmc.Model{Graph: g, Rules: rules, Rate: rate}
			m.History = listRandomSteps(m, stepCount, rng)
			election := Must(m.Compile())
			expected := Must(stateengine.FindFormulas(t.Context(), election, request))
			actual := Must(FindFormulas(t.Context(), election, request))
			name := fmt.Sprint(rules.GetName(), " ", rate, " ", g, " ", m.History)
			require.True(t, expected.MeanSurvivors.Equal(actual.MeanSurvivors), name)
			actualElected := actual.Elected.Expand()
			for v, elected := range expected.Elected.Expand() {
				require.True(t, elected.Equal(actualElected[v]), name)
			}
			expectedLimits := Must(computeAbsorption(
				t.Context(), expected, big.NewRat(1, 1), ctmc.Options{}, MomentOptions{}))
			actualLimits := Must(SolveExactly(t.Context(), election, ctmc.Options{}, MomentOptions{}))
			require.Equal(t, fmt.Sprint(expectedLimits), fmt.Sprint(actualLimits), name)
		}
	}
}

func TestBlocksMatchStates(t *testing.T) {
	for seed := range uint64(63) {
		g := newRandomChordalGraph(1+int(seed%9), 1+int(seed%7), seed)
		requireBlocksMatchStates(t, g, 0)
		requireBlocksMatchStates(t, g, 1+int(seed%4))
	}
}

var chordalSize = flag.Int("chordal-size", 6, "the greatest vertex count at which every chordal graph is compared")

func TestBlocksMatchStatesOnEverySmallGraph(t *testing.T) {
	for vertexCount, graphs := range ListGraphsInClass(chordal.Rules(), *chordalSize) {
		for i, g := range graphs {
			requireBlocksMatchStates(t, g, 0)
			requireBlocksMatchStates(t, g, 1+i%vertexCount)
		}
		t.Logf("%d graphs of %d vertices", len(graphs), vertexCount)
	}
}

func TestBlocksMatchReferenceSolver(t *testing.T) {
	for seed := range uint64(12) {
		m := ctmc.Model{Graph: newRandomChordalGraph(10, 4, seed), Rules: chordal.Rules()}
		moments := MomentOptions{IsSkipped: seed%3 == 0}
		actual := Must(SolveExactly(t.Context(), Must(m.Compile()), ctmc.Options{}, moments))
		requireMatchesReference(t, m, actual, moments)
	}
}

func TestBlocksSolveLargeGraphs(t *testing.T) {
	pathEdges := make([][2]int, 9999)
	for v := range pathEdges {
		pathEdges[v] = [2]int{v, v + 1}
	}
	for name, g := range map[string]graph.Graph{
		"hubs":          newRandomChordalGraph(200, 4, 1),
		"complete":      Must(chordal.NewRandomKTree(199, 200, 1)),
		"large cliques": Must(chordal.NewRandomKTree(40, 44, 1)),
		"star":          Must(tree.NewStar(5000)),
		"path":          Must(graph.NewAdjacency(len(pathEdges)+1, pathEdges)),
	} {
		t.Run(name, func(t *testing.T) {
			election := Must(ctmc.Model{Graph: g, Rules: chordal.UniformRules()}.Compile())
			result := Must(SolveExactly(t.Context(), election, ctmc.Options{}, MomentOptions{IsSkipped: true}))
			expected := fmt.Sprint("1/", g.Len())
			assert.Equal(t, []string{expected, expected}, FormatRats(solution.FindRange(result.Probabilities)))

			ctx := work.WithLimit(t.Context(), "the work", 1e6)
			_, err := SolveExactly(ctx, election, ctmc.Options{}, MomentOptions{})
			assert.ErrorContains(t, err, "the work exceeds")
		})
	}
}

// BenchmarkBlocks reports the time over the estimated time, which should be near 1.
func BenchmarkBlocks(b *testing.B) {
	uniform, simplicial := chordal.UniformRules(), chordal.Rules()
	for name, m := range map[string]ctmc.Model{
		"ktree:3x2000":            {Graph: Must(chordal.NewRandomKTree(3, 2000, 1)), Rules: uniform},
		"ktree:3x20000":           {Graph: Must(chordal.NewRandomKTree(3, 20_000, 1)), Rules: uniform},
		"ktree:6x100":             {Graph: Must(chordal.NewRandomKTree(6, 100, 1)), Rules: uniform},
		"hubs":                    {Graph: newRandomChordalGraph(400, 6, 1), Rules: uniform},
		"simplicial-ktree:3x2000": {Graph: Must(chordal.NewRandomKTree(3, 2000, 1)), Rules: simplicial},
		"simplicial-hubs":         {Graph: newRandomChordalGraph(35, 4, 1), Rules: simplicial},
		"constant-ktree:2x40": {
			Graph: Must(chordal.NewRandomKTree(2, 40, 1)), Rules: uniform, Rate: graph.ConstantRate,
		},
		"constant-hubs": {Graph: newRandomChordalGraph(60, 4, 1), Rules: uniform, Rate: graph.ConstantRate},
	} {
		b.Run(name, func(b *testing.B) {
			election := Must(m.Compile())
			for b.Loop() {
				Must(SolveExactly(b.Context(), election, ctmc.Options{Workers: 1}, MomentOptions{}))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/EstimateExactCost(election).Operations, "actual/estimate")
		})
	}
}
