package ctmc_test

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graph"
)

type storedNode struct {
	State       graph.State
	ExitRate    float64
	Incoming    []ctmc.Arc
	Transitions []graph.Transition
}

func listNodes(t *testing.T, m ctmc.Model, options ctmc.Options) (nodes []storedNode) {
	for node, err := range ctmc.IterateStates(t.Context(), m, options) {
		require.NoError(t, err)
		nodes = append(nodes, storedNode{
			State: node.GetState(), ExitRate: node.ExitRate,
			Incoming: append([]ctmc.Arc{}, node.Incoming...), Transitions: Must(node.Transitions()),
		})
	}
	return nodes
}

func TestGeneratorMatchesTransitions(t *testing.T) {
	require.NoError(t, quick.Check(func(seed int64) bool {
		m := NewRandomModel(seed, 10)
		nodes := listNodes(t, m, ctmc.Options{})
		q := Must(ctmc.NewGenerator(t.Context(), m, ctmc.Options{}, true))
		expected := mat.NewDense(len(nodes), len(nodes), nil)
		for i, node := range nodes {
			require.Equal(t, node.State, q.State(i))
			expected.Set(i, i, -node.ExitRate)
			for _, transition := range node.Transitions {
				successor := slices.Clone(node.State)
				successor[transition.Receiver] += successor[transition.Vertex]
				successor[transition.Vertex] = 0
				j := slices.IndexFunc(nodes, func(n storedNode) bool { return slices.Equal(n.State, successor) })
				require.Contains(t, nodes[j].Incoming, ctmc.Arc{Source: i, Rate: transition.Rate})
				expected.Set(i, j, transition.Rate.Float64())
			}
			require.Zero(t, mat.Sum(expected.RowView(i)))
		}
		require.Nil(t, q.State(len(nodes)))
		return len(nodes) == SolveReference(m).States && mat.Equal(expected, q) && mat.Equal(expected.T(), q.T())
	}, NewQuickConfig(60)))
}

func TestStateOrderIsIndependentOfWorkerCount(t *testing.T) {
	for name, m := range map[string]ctmc.Model{
		"leaf removal":  {Graph: Must(state.Triangle(7))},
		"general rules": {Graph: Must(state.Random(15, 1)), Rules: NewRandomRules(1)},
	} {
		t.Run(name, func(t *testing.T) {
			expected := listNodes(t, m, ctmc.Options{Workers: 1})
			assert.Greater(t, len(expected), 5000)
			assert.True(t, assert.ObjectsAreEqual(expected, listNodes(t, m, ctmc.Options{Workers: 5})))
		})
	}
}

func TestOptimizedEnumerationMatchesLiteral(t *testing.T) {
	require.NoError(t, quick.Check(func(seed int64) bool {
		mapExitRates := func(isLiteral bool) map[string]float64 {
			exitRates := map[string]float64{}
			for _, node := range listNodes(t, NewRandomModelOfAnyClass(seed, 20), ctmc.Options{Literal: isLiteral}) {
				exitRates[fmt.Sprint(node.State)] = node.ExitRate
			}
			return exitRates
		}
		return assert.Equal(t, mapExitRates(true), mapExitRates(false))
	}, NewQuickConfig(80)))
}

func TestPredictedSizeMatchesReference(t *testing.T) {
	predictedCount := 0
	require.NoError(t, quick.Check(func(seed int64) bool {
		m := NewRandomModelOfAnyClass(seed, 10)
		size, ok := ctmc.PredictSize(Must(m.Compile()))
		if ok {
			predictedCount++
		}
		return !ok || size.States.Int64() == int64(SolveReference(m).States)
	}, NewQuickConfig(1000)))
	assert.Greater(t, predictedCount, 300)
}

func TestLimits(t *testing.T) {
	completed := ctmc.Model{Graph: NewCounterexampleGraph()}
	printed := ctmc.Model{Graph: NewCounterexampleGraph(), Rules: state.Printed()}
	t.Run("at the limit", func(t *testing.T) {
		assert.Len(t, listNodes(t, completed, ctmc.Options{MaxStates: 15}), 15)
		assert.Len(t, listNodes(t, printed, ctmc.Options{MaxStates: 11}), 11)
	})
	generalModel := ctmc.Model{Graph: Must(state.Hexagon(4)), Rules: NewRandomRules(1)}
	for expected, c := range map[string]struct {
		model   ctmc.Model
		options ctmc.Options
	}{
		"is 15, which exceeds the limit of 14": {model: completed, options: ctmc.Options{MaxStates: 14}},
		"is 11, which exceeds the limit of 10": {model: printed, options: ctmc.Options{MaxStates: 10}},
		"is about ":                            {model: ctmc.Model{Graph: Must(state.Rhombus(99, 99))}},
		"is at least 4,": {
			model: ctmc.Model{Graph: Must(state.Rhombus(4, 999)), Rules: state.Printed()},
		},
		"the limit of 1.0 MiB": {
			model: ctmc.Model{Graph: Must(state.Rhombus(8, 8))}, options: ctmc.Options{MemoryLimit: 1 << 20},
		},
		"the limit of 4.0 MiB": {model: generalModel, options: ctmc.Options{MemoryLimit: 4 << 20}},
	} {
		t.Run(expected, func(t *testing.T) {
			_, err := ctmc.NewGenerator(t.Context(), c.model, c.options, false)
			assert.ErrorAs(t, err, new(*graph.LimitError))
			assert.ErrorContains(t, err, expected)
			var lastErr error
			for _, lastErr = range ctmc.IterateStates(t.Context(), c.model, c.options) {
				continue
			}
			assert.ErrorContains(t, lastErr, expected)
		})
	}
}

func TestCancellationStopsEnumeration(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := ctmc.Options{Progress: func(_, _ int64) { cancel() }}
	m := ctmc.Model{Graph: Must(state.Hexagon(6)), Rules: state.Printed()}
	_, err := ctmc.NewGenerator(ctx, m, options, false)
	assert.ErrorIs(t, err, context.Canceled)
	_, err = ctmc.CountStates(ctx, m, options)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestEnginesImportNoGeometry(t *testing.T) {
	listStateImports := func(patterns ...string) []string {
		arguments := append([]string{"list", "-deps"}, patterns...)
		output := Must(exec.CommandContext(t.Context(), "go", arguments...).Output())
		return slices.DeleteFunc(strings.Fields(string(output)), func(path string) bool {
			return !strings.HasPrefix(path, "tggsolve/state")
		})
	}
	assert.Equal(t, []string{"tggsolve/state/graph"}, listStateImports("tggsolve/ctmc/...", "tggsolve/solve/..."))
	assert.Contains(t, listStateImports("tggsolve/proofs"), "tggsolve/state", "the check must be able to fail")
}

func ExampleNewGenerator() {
	g, _ := state.Path(2)
	q, _ := ctmc.NewGenerator(context.Background(), ctmc.Model{Graph: g}, ctmc.Options{}, false)
	fmt.Println(mat.Formatted(q))
	// Output:
	// ⎡-2   1   1⎤
	// ⎢ 0   0   0⎥
	// ⎣ 0   0   0⎦
}

func ExampleIterateStates() {
	g, _ := state.Path(3)
	for node, err := range ctmc.IterateStates(context.Background(), ctmc.Model{Graph: g}, ctmc.Options{}) {
		if err != nil || node.ExitRate == 0 {
			break
		}
		fmt.Println(node.GetState(), "has exit rate", node.ExitRate)
	}
	// Output:
	// [1 1 1] has exit rate 2
	// [0 2 1] has exit rate 3
	// [1 2 0] has exit rate 3
}
