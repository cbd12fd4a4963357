package solve_test

import (
	"fmt"
	"math/big"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

// Each state is reached again through a History, and solved forwards from there.
func TestOddsEqualForwardSolutions(t *testing.T) {
	receiver := Must(script.Parse("r.star", string(Must(os.ReadFile("../examples/scripts/random-receiver.star")))))
	const stuckSource = "def list_moves(g, v):\n    return [move(1 + v / 2), move(1)] if g.degree(v) > 1 else []\n"
	for name, model := range map[string]ctmc.Model{
		"printed":         {Graph: NewCounterexampleGraph(), Rules: state.Printed()},
		"weights":         {Graph: Must(state.Path(4)), Weights: []uint32{3, 1, 4, 2}},
		"chordal":         {Graph: Must(state.Rhombus(2, 3)), Rules: chordal.UniformRules()},
		"several targets": {Graph: Must(state.Rhombus(2, 2)), Rules: receiver},
		"deadlocks":       {Graph: Must(state.Triangle(3)), Rules: Must(script.Parse("s.star", stuckSource))},
	} {
		t.Run(name, func(t *testing.T) {
			states, _, err := solve.ListStates(t.Context(), model, ctmc.Options{})
			require.NoError(t, err)
			odds := Must(solve.ComputeOdds(t.Context(), states, ctmc.Options{}))
			histories := make([][]graph.Step, len(states))
			checkState := func(index int) {
				model.History = histories[index]
				expected := Must(solve.Exact(t.Context(), model, solve.Options{})).Probabilities
				var actual []*big.Rat
				for v := range expected {
					actual = append(actual, odds[index].Probability(v))
				}
				assert.Equal(t, fmt.Sprint(expected), fmt.Sprint(actual), "after %v", model.History)
			}
			checkState(0)
			for i, listed := range states {
				moveCounts := map[int]int{}
				for k, transition := range listed.Transitions {
					step := graph.Step{Vertex: transition.Vertex, Index: moveCounts[transition.Vertex]}
					moveCounts[transition.Vertex]++
					histories[listed.Targets[k]] = append(slices.Clip(histories[i]), step)
					checkState(listed.Targets[k])
				}
			}
		})
	}
}

func TestComputeOddsRejectsInvalidTargets(t *testing.T) {
	states, _, err := solve.ListStates(t.Context(), ctmc.Model{Graph: Must(state.Path(3))}, ctmc.Options{})
	require.NoError(t, err)
	_, err = solve.ComputeOdds(t.Context(), states[:2], ctmc.Options{})
	assert.ErrorContains(t, err, "invalid targets")
}
