package treeengine

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve/internal/solution"
)

func newWeightedTreeModel(seed int64, maxWeight uint32) ctmc.Model {
	m := NewRandomTreeModel(seed, 8)
	rng := rand.New(rand.NewPCG(uint64(seed), 2))
	m.Weights = make([]uint32, m.Graph.Len())
	for v := range m.Weights {
		m.Weights[v] = 1 + rng.Uint32N(maxWeight)
	}
	return m
}

func requireMatchesReference(t *testing.T, m ctmc.Model, actual *solution.Absorption, moments MomentOptions) {
	t.Helper()
	expected := SolveReference(m)
	require.Equal(t, FormatRats(expected.Probabilities...), FormatRats(actual.Probabilities...))
	require.Equal(t, expected.NoLeader.RatString(), actual.NoLeader.RatString())
	if moments.IsSkipped {
		require.Nil(t, actual.Mean)
		return
	}
	require.Equal(t, FormatRats(expected.Mean, expected.Variance), FormatRats(actual.Mean, actual.Variance))
}

// The cost model would choose only one algorithm for each model.
func TestBothAlgorithmsMatchReferenceSolver(t *testing.T) {
	for seed := range int64(60) {
		m, moments := newWeightedTreeModel(seed, 20), MomentOptions{IsSkipped: seed%4 == 0}
		rates, unit := newReducedRates(Must(m.Compile()))
		requireMatchesReference(t, m, Must(solveByFormulas(t.Context(), rates, unit, ctmc.Options{}, moments)), moments)
		if m.Graph.Len() > 1 {
			actual := Must(solveByMoments(t.Context(), rates, unit, ctmc.Options{}, moments))
			requireMatchesReference(t, m, actual, moments)
		}
	}
}

func TestLargeWeightsMatchReferenceSolver(t *testing.T) {
	for seed := range int64(40) {
		m := newWeightedTreeModel(seed, []uint32{150, 1_000_000}[seed%2])
		actual := Must(SolveExactly(t.Context(), Must(m.Compile()), ctmc.Options{}, MomentOptions{}))
		requireMatchesReference(t, m, actual, MomentOptions{})
	}
}
