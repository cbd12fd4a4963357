package script_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/state/graph"
	"tggsolve/state/script"
	"tggsolve/state/tree"
)

// inspectEverything makes each call depend on the whole state, so that neither the cache nor a placeholder applies.
const inspectEverything = "str([g.label(w) for w in g.survivors()])"

func TestRandomScriptsMatchReference(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			// The sizes are those of a shared cache, of tracked readers, and of a vertex of high degree.
			kind := seed % 3
			g := NewRandomConnectedGraph(rand.New(rand.NewPCG(seed, 1)), []int{5, 13, 17}[kind], kind == 2)
			newModel := func(prefix string) ctmc.Model {
				source := NewRandomScript(rand.New(rand.NewPCG(seed, 2)), []int{5, 2, 2}[kind], prefix)
				return ctmc.Model{Graph: g, Rules: Must(script.Parse("random.star", source))}
			}
			expected, actual := newModel(inspectEverything), newModel("pass")
			assert.Equal(t, listReference(expected), listResult(t, actual, solve.Options{Workers: 2}))
			sample := func(m ctmc.Model) *simulate.Sample {
				return Must(simulate.Run(t.Context(), m, 5, seed, ctmc.Options{}))
			}
			assert.Equal(t, sample(expected), sample(actual))
		})
	}
}

// A removal from a cycle makes distant vertices cut vertices, which only the readers of the whole graph notice.
func TestWholeGraphQueriesAreEvaluatedAgain(t *testing.T) {
	const vertexCount = 13
	var edges [][2]int
	for v := range vertexCount {
		edges = append(edges, [2]int{v, (v + 1) % vertexCount})
	}
	m := ctmc.Model{Graph: Must(graph.NewAdjacency(vertexCount, edges)), Rules: readExample("random-receiver.star")}
	expected := slices.Repeat(FormatRats(big.NewRat(1, vertexCount)), vertexCount)
	assert.Equal(t, expected, listResult(t, m, solve.Options{})[:vertexCount])
}

// Each script gives the result of its inspecting form on a star. Where the rates do not depend
// on the centre's label, a run also takes a linear number of calls.
func TestHighDegrees(t *testing.T) {
	const vertexCount = 100
	for body, isLinear := range map[string]bool{
		"return [move(w, {u: (g.label(u)[0] + w, 0)})]":                                         true,
		"a, b = g.label(u)\nd = {}\nd[u] = (max(a, w), -b + g.degree(u))\nreturn [move(w, d)]":  true,
		"x = g.label(u)\nreturn [move(0), move(1, {u: x}, 'a'), move(w, {u: (x[0] + 1, 0)})]":   true,
		"return [move(g.label(u)[0], {u: (v + 1, 0)})]":                                         false,
		"return [move(2 if g.label(u) == (1, 0) else 1, {u: (v % 2, 0)})]":                      false,
		"return [move(2 if [g.label(u)] == [g.label(u)[::-1]] else 1, {u: (v % 2, 0)})]":        false,
		"return [move(2 if g.label(u) in {(1, 0): 1} else 1, {u: (v % 2, 0)})]":                 false,
		"x = []\ny = x\ny += g.label(u)\nreturn [move(len(x) + v % 2, {u: (1, 0)})]":            false,
		"return [move(2 if hasattr(g.label(u)[1], 'upper') else 1, {u: (1, [0, 'a'][v % 2])})]": false,
	} {
		t.Run(body, func(t *testing.T) {
			var callCount atomic.Int64
			simulateWith := func(prefix string) *simulate.Sample {
				source := "def get_initial_label(g, v):\n  return (1, 0)\ndef list_moves(g, v):\n  " + prefix +
					"\n  if g.degree(v) != 1 or g.label(v)[0] == 0:\n    return []" +
					"\n  u, w = g.neighbors(v)[0], g.label(v)[0]\n  " +
					strings.ReplaceAll(body, "\n", "\n  ")
				rules := Must(script.Read("test.star", strings.NewReader(source), func(string) { callCount.Add(1) }))
				m := ctmc.Model{Graph: Must(tree.NewStar(vertexCount)), Rules: rules}
				sample, err := simulate.Run(t.Context(), m, 2, 1, ctmc.Options{Workers: 1})
				require.NoError(t, err)
				return sample
			}
			assert.Equal(t, simulateWith("str([g.label(w) for w in g.neighbors(v)])"), simulateWith("print()"))
			if isLinear {
				assert.Less(t, callCount.Load(), int64(10*vertexCount))
			}
		})
	}
}

func TestCostlyQueriesAreCharged(t *testing.T) {
	var edges [][2]int
	for v := range 200 {
		for u := range v {
			edges = append(edges, [2]int{u, v})
		}
	}
	const source = "def list_moves(g, v):\n  return [i for i in range(2000) if not g.is_simplicial(v)]"
	m := ctmc.Model{Graph: Must(graph.NewAdjacency(200, edges)), Rules: Must(script.Parse("test.star", source))}
	_, err := solve.Exact(t.Context(), m, solve.Options{})
	assert.ErrorContains(t, err, "line 2: the step count of one call")
}
