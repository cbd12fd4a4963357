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
	"tggsolve/state"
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
