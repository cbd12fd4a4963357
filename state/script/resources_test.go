package script_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

func TestInitialLabelsStopWithTheComputation(t *testing.T) {
	const source = "def get_initial_label(g, v):\n  print(v)\n  return 1" + inactiveRule
	for name, run := range map[string]func(context.Context, ctmc.Model) error{
		"exact": func(ctx context.Context, m ctmc.Model) error {
			_, err := solve.Exact(ctx, m, solve.Options{})
			return err
		},
		"simulate": func(ctx context.Context, m ctmc.Model) error {
			_, err := simulate.Run(ctx, m, 1, 1, ctmc.Options{})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			callCount := 0
			rules := Must(script.Read("test.star", strings.NewReader(source), func(string) {
				callCount++
				cancel()
			}))
			assert.Equal(t, context.Canceled, run(ctx, ctmc.Model{Graph: Must(state.Path(100)), Rules: rules}))
			assert.Equal(t, 1, callCount)
		})
	}
	m := ctmc.Model{Graph: Must(state.Path(100)), Rules: Must(script.Parse("test.star", source))}
	_, err := solve.Exact(t.Context(), m, solve.Options{MaxWork: 1e4})
	assert.EqualError(t, err, "the operation count of the states engine exceeds the limit of 10,000")
}

// countingRules counts how often a script is compiled, which is when it can start with no stored label.
type countingRules struct {
	graph.RuleSet
	compileCount *int
}

func (r countingRules) Compile(g graph.Graph) (graph.Program, error) {
	*r.compileCount++
	return r.RuleSet.Compile(g)
}

func TestSimulationDiscardsTheLabelsOfEarlierRuns(t *testing.T) {
	// The label of vertex 0 spells the order of the removals, so nearly every run has new labels.
	simulateWithPadding := func(padding string) (sample *simulate.Sample, compileCount int) {
		source := "def get_initial_label(g, v):\n  return " + padding + "\n" +
			"def list_moves(g, v):\n  return [move(1, {0: g.label(0) + str(v)})] if v else []"
		rules := countingRules{RuleSet: Must(script.Parse("test.star", source)), compileCount: &compileCount}
		m := ctmc.Model{Graph: Must(state.Path(9)), Rules: rules}
		sample, err := simulate.Run(t.Context(), m, 100, 1, ctmc.Options{Workers: 2})
		require.NoError(t, err)
		return sample, compileCount
	}
	expected, shortCompileCount := simulateWithPadding("''")
	actual, longCompileCount := simulateWithPadding("'x' * 20000")
	assert.Equal(t, expected, actual)
	assert.Equal(t, 1, shortCompileCount)
	assert.Greater(t, longCompileCount, 1)
}
