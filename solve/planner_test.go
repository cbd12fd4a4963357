package solve_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
)

func TestPlannerChoosesEngine(t *testing.T) {
	for name, c := range map[string]struct {
		model    ctmc.Model
		options  ctmc.Options
		expected solve.Engine
	}{
		"small graph": {model: ctmc.Model{Graph: NewCounterexampleGraph()}, expected: solve.States},
		"large graph": {model: ctmc.Model{Graph: Must(state.Hexagon(5))}, expected: solve.Tree},
		"printed on a path": {
			model: ctmc.Model{Graph: Must(state.Path(5000)), Rules: state.Printed()}, expected: solve.Tree,
		},
		"constant rate on a path": {
			model: ctmc.Model{Graph: Must(state.Path(1200)), Rate: graph.ConstantRate}, expected: solve.States,
		},
		"state limit": {
			model: ctmc.Model{Graph: NewCounterexampleGraph()}, options: ctmc.Options{MaxStates: 3},
			expected: solve.Tree,
		},
		"memory limit": {
			model: ctmc.Model{Graph: Must(state.Triangle(8))}, options: ctmc.Options{MemoryLimit: 1 << 16},
			expected: solve.Tree,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := Must(solve.Exact(t.Context(), c.model, solve.Options{Options: c.options}))
			assert.Equal(t, c.expected, result.Engine)
		})
	}
}

func TestFallbackEngineGetsItsOwnContext(t *testing.T) {
	runCount := 0
	cancelFirstRun := func(parent context.Context) (context.Context, context.CancelFunc) {
		ctx, cancel := context.WithCancelCause(parent)
		runCount++
		if runCount == 1 {
			cancel(&graph.LimitError{Resource: graph.Memory})
		}
		return ctx, func() { cancel(nil) }
	}
	options := solve.Options{Monitor: cancelFirstRun}
	result, err := solve.Exact(t.Context(), ctmc.Model{Graph: NewCounterexampleGraph()}, options)
	require.NoError(t, err)
	assert.Equal(t, solve.Tree, result.Engine)
	assert.True(t, result.Uniform())
}

func TestPlannerRejectsBeforeRunning(t *testing.T) {
	failIfRun := func(ctx context.Context) (context.Context, context.CancelFunc) {
		require.Fail(t, "an engine was started")
		return ctx, func() {}
	}
	for name, c := range map[string]struct {
		graph   *state.Graph
		maxWork float64
	}{
		"solid shape":   {graph: Must(state.Rhombus(32, 32))},
		"long path":     {graph: Must(state.Path(40_000))},
		"lowered limit": {graph: Must(state.Rhombus(12, 12)), maxWork: 1e6},
	} {
		t.Run(name, func(t *testing.T) {
			m := ctmc.Model{Graph: c.graph, Rate: graph.ConstantRate}
			_, err := solve.Exact(t.Context(), m, solve.Options{Monitor: failIfRun, MaxWork: c.maxWork})
			limitErr := new(graph.LimitError)
			require.ErrorAs(t, err, &limitErr)
			assert.Equal(t, graph.Work, limitErr.Resource)
		})
	}
}

func TestTreeEngineRejectsOtherClasses(t *testing.T) {
	m := ctmc.Model{Graph: NewCounterexampleGraph(), Rules: state.Printed()}
	_, err := solve.Exact(t.Context(), m, solve.Options{Engine: solve.Tree})
	assert.ErrorIs(t, err, solve.ErrNotLeafRemoval)
}

func TestPlannerChoosesMethod(t *testing.T) {
	for name, c := range map[string]struct {
		graph    *state.Graph
		times    string
		expected solve.Method
	}{
		"small graph":              {graph: NewCounterexampleGraph(), times: "1", expected: solve.ODE},
		"digits instead of bounds": {graph: NewCounterexampleGraph(), times: "1e9", expected: solve.Formulas},
		"long series":              {graph: Must(state.Path(1000)), times: "1 5 10 20 30", expected: solve.Formulas},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.expected, solveTransient(ctmc.Model{Graph: c.graph}, c.times, transientOptions{}).Method)
		})
	}
}

func TestPlannerOnChordalGraphs(t *testing.T) {
	for name, c := range map[string]struct {
		vertexCount int
		maxStates   int64
		expected    solve.Engine
	}{
		"the trial succeeds":           {vertexCount: 10, expected: solve.States},
		"the trial exceeds its work":   {vertexCount: 32, expected: solve.Tree},
		"the trial exceeds its states": {vertexCount: 10, maxStates: 20, expected: solve.Tree},
		"there is no trial":            {vertexCount: 300, expected: solve.Tree},
	} {
		t.Run(name, func(t *testing.T) {
			m := ctmc.Model{Graph: Must(chordal.NewRandomKTree(2, c.vertexCount, 1)), Rules: chordal.UniformRules()}
			result := Must(solve.Exact(t.Context(), m, solve.Options{MaxStates: c.maxStates}))
			assert.Equal(t, c.expected, result.Engine)
			assert.Equal(t, c.expected == solve.Tree, result.States == nil)
			assert.True(t, result.Uniform())
		})
	}
}

func newWeightedRhombus(side int, maxWeight uint32) ctmc.Model {
	rng := rand.New(rand.NewPCG(1, 0))
	m := ctmc.Model{Graph: Must(state.Rhombus(side, side))}
	for range m.Graph.Len() {
		m.Weights = append(m.Weights, 1+rng.Uint32N(maxWeight))
	}
	return m
}

func TestPlannerCountsTheCostOfWeights(t *testing.T) {
	t.Run("small weights avoid a large generator", func(t *testing.T) {
		assert.Equal(t, solve.Tree, solveTransient(newWeightedRhombus(7, 3), "1/10", transientOptions{}).Engine)
	})
	t.Run("large weights allow decimals but not fractions", func(t *testing.T) {
		m, options := newWeightedRhombus(6, 1_000_000), solve.Options{MaxWork: 1e9}
		_, err := solve.Exact(t.Context(), m, options)
		require.ErrorContains(t, err, "is estimated at")
		options.DecimalDigits = 6
		assert.True(t, Must(solve.Exact(t.Context(), m, options)).IsApproximate)
	})
}

func TestMaxWorkStopsAnEngineWithoutAnEstimate(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Triangle(10)), Rules: state.Printed()}
	_, err := solve.Exact(t.Context(), m, solve.Options{MaxWork: 1e5})
	assert.ErrorContains(t, err, "the operation count of the states engine exceeds")
}
