package enumerator_test

import (
	"fmt"
	"maps"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	. "tggsolve/internal/testkit"
	"tggsolve/internal/work"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

func TestStatesWithEqualKeysStayDistinct(t *testing.T) {
	assert.NoError(t, quick.Check(func(seed int64) bool {
		m := NewRandomModelOfAnyClass(seed, 10)
		e := enumerator.New(enumerator.Options{Literal: true})
		e.UseConstantHash()
		size := Must(e.Run(t.Context(), Must(m.Compile()), nil))
		return size.States.Int64() == int64(SolveReference(m).States)
	}, NewQuickConfig(100)))
}

// A literal enumeration stores the weights, and hashes every state.
func TestRankedStatesMatchLiteralEnumeration(t *testing.T) {
	for name, m := range map[string]ctmc.Model{
		"leaf removal":         {Graph: Must(state.Triangle(7))},
		"partial leaf removal": {Graph: Must(state.Triangle(9)), Rules: state.Printed()},
		"two words":            {Graph: NewKite(6, 50), Rules: state.Printed()},
	} {
		t.Run(name, func(t *testing.T) {
			listExitRates := func(isLiteral bool) map[string]float64 {
				exitRates := map[string]float64{}
				for node, err := range ctmc.IterateStates(t.Context(), m, ctmc.Options{Literal: isLiteral}) {
					require.NoError(t, err)
					exitRates[fmt.Sprint(node.GetState())] = node.ExitRate
				}
				return exitRates
			}
			expected := listExitRates(true)
			require.Greater(t, len(expected), 5000)
			assert.True(t, maps.Equal(expected, listExitRates(false)))
		})
	}
}

func TestStateLowerBoundIsNotAboveCount(t *testing.T) {
	assert.NoError(t, quick.Check(func(seed int64) bool {
		m := NewRandomModelOfAnyClass(seed, 14)
		lowerBound, _ := enumerator.ComputeStateLowerBound(Must(m.Compile()))
		return lowerBound.Cmp(Must(ctmc.CountStates(t.Context(), m, ctmc.Options{})).States) <= 0
	}, NewQuickConfig(500)))
}

func newHashedStar(vertexCount int) *ctmc.Election {
	rules := graph.LocalRules{FindReceiver: func(_ graph.Graph, v int, _ graph.Set) int {
		if v == 0 {
			return graph.None
		}
		return 0
	}}
	return Must(ctmc.Model{Graph: Must(tree.NewStar(vertexCount)), Rules: rules}.Compile())
}

func TestLimitsIncludeStatesThatAreNotYetBuilt(t *testing.T) {
	// The second layer takes under 2e8 operations, and shows that the third has about 500,000 states of over 2 kB.
	const maxOperations = 2e8
	election := newHashedStar(1000)
	run := func(maxWork float64, memoryLimit int64) (graph.Resource, float64) {
		ctx := work.WithLimit(t.Context(), "the work", maxWork)
		_, err := enumerator.New(enumerator.Options{MemoryLimit: memoryLimit}).Run(ctx, election, nil)
		var limitErr *graph.LimitError
		require.ErrorAs(t, err, &limitErr)
		return limitErr.Resource, work.GetCount(ctx)
	}
	t.Run("work", func(t *testing.T) {
		resource, operations := run(2.5e8, 0)
		assert.Equal(t, graph.Work, resource)
		assert.Less(t, operations, maxOperations)
	})
	t.Run("memory", func(t *testing.T) {
		resource, operations := run(1e12, 500<<20)
		assert.Equal(t, graph.Memory, resource)
		assert.Less(t, operations, maxOperations)
	})
}

func TestChainThatExactlyMeetsItsLimitsIsAccepted(t *testing.T) {
	election := newHashedStar(14)
	ctx := work.WithLimit(t.Context(), "the work", 1e12)
	stateCount := Must(enumerator.New(enumerator.Options{}).Run(ctx, election, nil)).States.Int64()
	run := func(maxStates int64, maxWork float64) error {
		limitedCtx := work.WithLimit(t.Context(), "the work", maxWork)
		_, err := enumerator.New(enumerator.Options{MaxStates: maxStates}).Run(limitedCtx, election, nil)
		return err
	}
	require.NoError(t, run(stateCount, work.GetCount(ctx)))
	require.Error(t, run(stateCount-1, work.GetCount(ctx)))
	require.Error(t, run(stateCount, work.GetCount(ctx)-1))
}
