package solve_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

func assertExceedsLimit(t *testing.T, expected graph.Resource, err error) {
	t.Helper()
	limitErr, isLimit := errors.AsType[*graph.LimitError](err)
	require.True(t, isLimit, err)
	assert.Equal(t, expected, limitErr.Resource)
}

// The layers of this star have 1, 99, 4,851 and 156,849 states, and the rule is called 100 times for each.
func TestLimitsAreCheckedWithinLayer(t *testing.T) {
	const maxCallCount = 100 * 30_000
	for name, c := range map[string]struct {
		options  solve.Options
		expected graph.Resource
	}{
		"states": {options: solve.Options{MaxStates: 6000}, expected: graph.States},
		"memory": {options: solve.Options{MemoryLimit: 60 << 20}, expected: graph.Memory},
		"work":   {options: solve.Options{MaxWork: 6e7}, expected: graph.Work},
	} {
		t.Run(name, func(t *testing.T) {
			var callCount atomic.Int64
			rules := graph.LocalRules{FindReceiver: func(_ graph.Graph, v int, _ graph.Set) int {
				callCount.Add(1)
				if v == 0 {
					return graph.None
				}
				return 0
			}}
			_, err := solve.Exact(t.Context(), ctmc.Model{Graph: Must(tree.NewStar(100)), Rules: rules}, c.options)
			assertExceedsLimit(t, c.expected, err)
			assert.Less(t, callCount.Load(), int64(maxCallCount))
		})
	}
}

func TestVisitStatesLimitsLongFractions(t *testing.T) {
	visitCount := 0
	countVisit := func(solve.StateVisit) error {
		visitCount++
		return nil
	}
	_, err := solve.VisitStates(t.Context(), newWeightedRhombus(6, 1000), ctmc.Options{MaxStates: 1e6}, countVisit)
	assertExceedsLimit(t, graph.Work, err)
	assert.Zero(t, visitCount)
}

func TestEqualBranchesAreEstimatedOnce(t *testing.T) {
	errStarted := errors.New("an engine was started")
	stopEngine := func(parent context.Context) (context.Context, context.CancelFunc) {
		ctx, cancel := context.WithCancelCause(parent)
		cancel(errStarted)
		return ctx, func() {}
	}
	m := ctmc.Model{Graph: Must(tree.NewStar(2000)), Rules: tree.Rules(), Rate: graph.ConstantRate}
	_, err := solve.Exact(t.Context(), m, solve.Options{MemoryLimit: 100 << 20, Monitor: stopEngine})
	assert.ErrorIs(t, err, errStarted)
}
