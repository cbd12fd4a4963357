package solve_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/solve/batch"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

func solveExactly(m ctmc.Model, engine solve.Engine) *solve.Result {
	return Must(solve.Exact(context.Background(), m, solve.Options{Engine: engine}))
}

func listEngines(m ctmc.Model) []solve.Engine {
	if Must(m.Compile()).Kind == graph.LeafRemoval {
		return []solve.Engine{solve.States, solve.Tree}
	}
	return []solve.Engine{solve.States}
}

func listValues(r *solve.Result) []*big.Rat {
	return append([]*big.Rat{r.NoLeader, r.Mean, r.Variance}, r.Probabilities...)
}

func assertMatchesReference(t *testing.T, m ctmc.Model) Solution {
	t.Helper()
	expected := SolveReference(m)
	expectedValues := append([]*big.Rat{expected.NoLeader, expected.Mean, expected.Variance}, expected.Probabilities...)
	for _, engine := range listEngines(m) {
		actual := solveExactly(m, engine)
		require.Equal(t, FormatRats(expectedValues...), FormatRats(listValues(actual)...), engine)
		expectedSize := fmt.Sprint(expected.States, expected.Transitions)
		require.Equal(t, expectedSize, fmt.Sprint(actual.States, actual.Transitions))
	}
	return expected
}

func TestExactMatchesReferenceValues(t *testing.T) {
	for _, c := range LoadCases("exact") {
		t.Run(c.String(), func(t *testing.T) {
			for _, engine := range listEngines(c.BuildModel()) {
				actual := solveExactly(c.BuildModel(), engine)
				assert.Equal(t, c.Probabilities, FormatRats(actual.Probabilities...))
				assert.Equal(t, []string{c.Mean, c.Variance}, FormatRats(actual.Mean, actual.Variance))
				assert.Equal(t, fmt.Sprint(c.States, " ", c.Transitions), fmt.Sprint(actual.States, actual.Transitions))
			}
		})
	}
	for _, c := range LoadCases("tree") {
		t.Run(c.String(), func(t *testing.T) {
			actual := solveExactly(c.BuildModel(), solve.Tree)
			assert.Equal(t, c.Probabilities, FormatRats(actual.Probabilities...))
			assert.Equal(t, c.States.String(), actual.States.String())
		})
	}
}

func TestEnginesMatchReferenceSolver(t *testing.T) {
	deadlockCount := 0
	var batch batch.Solver
	require.NoError(t, quick.Check(func(seed int64) bool {
		m := NewRandomModelOfAnyClass(seed, 20)
		expected := assertMatchesReference(t, m)
		deadlockCount += expected.NoLeader.Sign()
		actual := Must(batch.AppendProbabilities(t.Context(), m, nil))
		return assert.Equal(t, FormatRats(expected.Probabilities...), FormatRats(actual...))
	}, NewQuickConfig(500)))
	assert.Greater(t, deadlockCount, 20)
}

func TestEnginesMatchReferenceSolverOnLargeModels(t *testing.T) {
	keepReceiver := func(d state.Direction) *state.RuleSet {
		return EditCompletedRules(func(r *state.Rule) bool { return r.To == d })
	}
	interiorRule := state.Rule{Neighbours: state.AllDirections, To: state.E}
	generalRules := Must(state.NewRuleSet("", append(keepReceiver(state.E).Rules(), interiorRule)))
	// A vertex is removed into its greatest neighbour once it is among the two least survivors.
	orderedRules := graph.LocalRules{Radius: 2, FindReceiver: func(g graph.Graph, v int, survivors graph.Set) int {
		lesserCount := 0
		for u := range v {
			if survivors.Has(u) {
				lesserCount++
			}
		}
		if neighbors := graph.ListSurvivingNeighbors(g, v, survivors); lesserCount < 1+v/130 && len(neighbors) > 0 {
			return int(neighbors[len(neighbors)-1])
		}
		return graph.None
	}}
	var cliqueEdges [][2]int
	for v := range 135 {
		for u := range v {
			cliqueEdges = append(cliqueEdges, [2]int{u, v})
		}
	}
	for name, m := range map[string]ctmc.Model{
		"over 64 vertices":     {Graph: Must(state.Path(130))},
		"constant rate":        {Graph: Must(state.Path(70)), Rate: graph.ConstantRate},
		"partial leaf removal": {Graph: NewKite(4, 64), Rules: state.Printed()},
		"weights over 8 bits":  {Graph: Must(state.Path(300)), Rules: generalRules},
		"ranks over 64 bits":   {Graph: NewComb(90, 2), Rules: keepReceiver(state.W)},
		"degree over 128":      {Graph: Must(graph.NewAdjacency(135, cliqueEdges)), Rules: orderedRules},
		"few shared values":    {Graph: Must(state.Hexagon(5)), Rules: state.Printed()},
		"multiplier over 64 bits": {
			Graph: Must(state.Triangle(3)), Rules: NewRandomRules(3),
			Weights: []uint32{99999989, 1234577, 7, 300000007, 65536, 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && name == "few shared values" {
				t.Skip("the reference solver is slow")
			}
			assertMatchesReference(t, m)
		})
	}
}

func TestTreeEngineSolvesLargeGraphWithOneWeight(t *testing.T) {
	newModel := func(vertexCount int) ctmc.Model {
		weights := slices.Repeat([]uint32{1}, vertexCount)
		weights[vertexCount/3] = 5
		return ctmc.Model{Graph: Must(state.Path(vertexCount)), Weights: weights}
	}
	t.Run("matches the states engine", func(t *testing.T) {
		expected, actual := solveExactly(newModel(150), solve.States), solveExactly(newModel(150), solve.Tree)
		assert.Equal(t, FormatRats(listValues(expected)...), FormatRats(listValues(actual)...))
	})
	t.Run("is within the work limit", func(t *testing.T) {
		result := solveExactly(newModel(4000), solve.Tree)
		assert.Zero(t, result.NoLeader.Sign())
		assert.False(t, result.Uniform())
	})
}

func TestTreeEngineHandlesHighDegree(t *testing.T) {
	t.Run("weight rate", func(t *testing.T) {
		m := ctmc.Model{Graph: Must(tree.NewStar(5000)), Rules: tree.Rules()}
		assert.True(t, solveExactly(m, solve.Tree).Uniform())
	})
	t.Run("constant rate", func(t *testing.T) {
		// A leaf outlasts the other 99 with probability 1/100, and then wins half of the time.
		m := ctmc.Model{Graph: Must(tree.NewStar(101)), Rules: tree.Rules(), Rate: graph.ConstantRate}
		assert.Equal(t, []string{"1/200", "1/2"}, FormatRats(solveExactly(m, solve.Tree).Range()))
	})
}

func TestUniformVerdict(t *testing.T) {
	noRules := EditCompletedRules(func(*state.Rule) bool { return false })
	for name, c := range map[string]struct {
		model     ctmc.Model
		deviation string
	}{
		"completed":     {model: ctmc.Model{Graph: NewCounterexampleGraph()}, deviation: "0"},
		"printed":       {model: ctmc.Model{Graph: NewCounterexampleGraph(), Rules: state.Printed()}, deviation: "1/5"},
		"constant rate": {model: ctmc.Model{Graph: Must(state.Path(3)), Rate: graph.ConstantRate}, deviation: "1/6"},
		"no leader":     {model: ctmc.Model{Graph: NewCounterexampleGraph(), Rules: noRules}, deviation: "1/5"},
	} {
		t.Run(name, func(t *testing.T) {
			result := solveExactly(c.model, solve.Auto)
			assert.Equal(t, c.deviation, result.ComputeDeviation().RatString())
			assert.Equal(t, c.deviation == "0", result.Uniform())
		})
	}
}

func TestProbabilitiesAreIndependentValues(t *testing.T) {
	for _, engine := range []solve.Engine{solve.States, solve.Tree} {
		t.Run(engine.String(), func(t *testing.T) {
			p := solveExactly(ctmc.Model{Graph: Must(state.Path(3))}, engine).Probabilities
			p[0].SetFrac64(5, 7)
			p[1].SetFrac(numeral.Pow10(30), big.NewInt(3))
			assert.Equal(t, []string{"5/7", "1/3"}, FormatRats(p[0], p[2]))
		})
	}
}

func TestDecimalsMatchExactDigits(t *testing.T) {
	assertSameDigits := func(t *testing.T, m ctmc.Model, digitCount int) *solve.Result {
		roundValues := func(r *solve.Result) (decimals []string) {
			for _, x := range append(listValues(r), r.ComputeDeviation()) {
				decimals = append(decimals, numeral.RoundRat(x, digitCount).String())
			}
			return append(decimals, fmt.Sprint(r.Uniform(), r.Size))
		}
		actual := Must(solve.Exact(t.Context(), m, solve.Options{Engine: solve.States, DecimalDigits: digitCount}))
		require.Equal(t, roundValues(solveExactly(m, solve.States)), roundValues(actual))
		return actual
	}
	t.Run("random models", func(t *testing.T) {
		approximateCount := 0
		for seed := range int64(300) {
			if assertSameDigits(t, NewRandomModelOfAnyClass(seed, 20), 1+int(seed%10)).IsApproximate {
				approximateCount++
			}
		}
		assert.Greater(t, approximateCount, 100)
	})
	t.Run("rounding tie", func(t *testing.T) {
		result := assertSameDigits(t, ctmc.Model{Graph: Must(state.Path(4)), Rate: graph.ConstantRate}, 2)
		assert.Equal(t, []string{"1/8", "3/8"}, FormatRats(result.Range()))
	})
	t.Run("underflow", func(t *testing.T) {
		result := assertSameDigits(t, ctmc.Model{Graph: Must(state.Path(1100)), Rate: graph.ConstantRate}, 6)
		assert.Equal(t, "1.47243e-331", numeral.RoundRat(result.Probabilities[0], 6).String())
	})
}

// The values are mpmath's Σ 1/k and Σ 1/k² for k = 2..20000.
func TestMomentsOfLargeGraph(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Path(20_000))}
	mean, variance := ParseRat("9.48072821722932757281446003022"), ParseRat("0.644884068098205603139092249979")
	t.Run("rounded", func(t *testing.T) {
		actual := Must(solve.Exact(t.Context(), m, solve.Options{Digits: 30}))
		assert.Equal(t, 30, actual.MomentDigits)
		assert.Equal(t, FormatRats(mean, variance), FormatRats(actual.Mean, actual.Variance))
	})
	t.Run("exact", func(t *testing.T) {
		actual := Must(solve.Exact(t.Context(), m, solve.Options{ExactMoments: true}))
		assert.Zero(t, actual.MomentDigits)
		assert.Equal(t, mean.FloatString(29), actual.Mean.FloatString(29))
		assert.Equal(t, variance.FloatString(30), actual.Variance.FloatString(30))
	})
}

func TestVisitStates(t *testing.T) {
	t.Run("each layer has probability 1", func(t *testing.T) {
		m := ctmc.Model{Graph: Must(state.Hexagon(5)), Rules: state.Printed()}
		sums := make([]float64, m.Graph.Len())
		Must(solve.VisitStates(t.Context(), m, ctmc.Options{}, func(v solve.StateVisit) error {
			probability, _ := v.VisitProbability.Float64()
			sums[len(v.State.ListSurvivors())-1] += probability
			return nil
		}))
		for _, sum := range sums {
			assert.InDelta(t, 1, sum, 1e-12)
		}
	})
	t.Run("an error stops it", func(t *testing.T) {
		errStop := errors.New("stop")
		m := ctmc.Model{Graph: NewCounterexampleGraph()}
		_, err := solve.VisitStates(t.Context(), m, ctmc.Options{}, func(solve.StateVisit) error { return errStop })
		assert.ErrorIs(t, err, errStop)
	})
}

func TestInvalidArgumentsReturnErrors(t *testing.T) {
	g := NewCounterexampleGraph()
	distantRule := graph.LocalRules{FindReceiver: func(_ graph.Graph, v int, _ graph.Set) int { return v }}
	for expected, c := range map[string]struct {
		model   ctmc.Model
		options solve.Options
	}{
		"Graph is nil":                 {},
		"has no vertices":              {model: ctmc.Model{Graph: new(state.Graph)}},
		"zero value":                   {model: ctmc.Model{Graph: g, Rules: new(state.RuleSet)}},
		"has no default rule set":      {model: ctmc.Model{Graph: Must(tree.NewStar(3))}},
		"2 initial weights for 5":      {model: ctmc.Model{Graph: g, Weights: []uint32{1, 2}}},
		"weight of vertex 1 is 0":      {model: ctmc.Model{Graph: g, Weights: []uint32{1, 0, 1, 1, 1}}},
		"sum of the initial weights":   {model: ctmc.Model{Graph: g, Weights: []uint32{1, 1 << 31, 1 << 31, 1, 1}}},
		"FindReceiver is nil":          {model: ctmc.Model{Graph: g, Rules: graph.LocalRules{}}},
		"is not a surviving neighbour": {model: ctmc.Model{Graph: g, Rules: distantRule}},
		"solve.Engine(9)":              {model: ctmc.Model{Graph: g}, options: solve.Options{Engine: 9}},
		"Digits -1":                    {model: ctmc.Model{Graph: g}, options: solve.Options{Digits: -1}},
		"MaxWork -1":                   {model: ctmc.Model{Graph: g}, options: solve.Options{MaxWork: -1}},
	} {
		t.Run(expected, func(t *testing.T) {
			_, err := solve.Exact(t.Context(), c.model, c.options)
			assert.ErrorContains(t, err, expected)
		})
	}
}

func TestTreeEngineScalesRoundedMoments(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Path(20_000)), Rate: newAffineRate("1/10", "0")}
	actual := Must(solve.Exact(t.Context(), m, solve.Options{Digits: 6}))
	assert.True(t, actual.Uniform())
	assert.Equal(t, FormatRats(ParseRat("94.8073"), ParseRat("64.4884")), FormatRats(actual.Mean, actual.Variance))
}
