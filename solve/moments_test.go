package solve_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

func TestVarianceDigitsRoundsOnlyLongVariance(t *testing.T) {
	kite := NewKite(4, 30)
	for name, c := range map[string]struct {
		model          ctmc.Model
		digitCount     int
		expectedDigits int
	}{
		"uniform": {model: ctmc.Model{Graph: kite}, digitCount: 7, expectedDigits: 7},
		"constant rate": {
			model: ctmc.Model{Graph: kite, Rate: graph.ConstantRate}, digitCount: 7, expectedDigits: 7,
		},
		"fractional rates": {
			model:      ctmc.Model{Graph: kite, Rate: Must(script.ParseRate("weight / 3"))},
			digitCount: 9, expectedDigits: 9,
		},
		"printed rules": {
			model: ctmc.Model{Graph: Must(state.Triangle(9)), Rules: state.Printed()}, digitCount: 7, expectedDigits: 7,
		},
		"too many digits": {model: ctmc.Model{Graph: kite}, digitCount: 30},
		"small graph":     {model: ctmc.Model{Graph: Must(state.Triangle(4))}, digitCount: 7},
		"short mean":      {model: ctmc.Model{Graph: Must(state.Path(40)), Rate: graph.ConstantRate}, digitCount: 7},
	} {
		t.Run(name, func(t *testing.T) {
			expected := solveExactly(c.model, solve.States)
			if expected.VarianceDigits = c.expectedDigits; c.expectedDigits > 0 {
				assert.Greater(t, len(expected.Variance.RatString()), 40)
				expected.Variance = numeral.RoundRat(expected.Variance, c.digitCount).ToRat()
			}
			options := solve.Options{Engine: solve.States, VarianceDigits: c.digitCount}
			actual := Must(solve.Exact(t.Context(), c.model, options))
			assert.Equal(t, FormatRats(listValues(expected)...), FormatRats(listValues(actual)...))
			assert.Equal(t, expected.VarianceDigits, actual.VarianceDigits)
		})
	}
}

func TestSkipVarianceKeepsMean(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Triangle(4)), Rate: Must(script.ParseRate("weight / 3 + 1"))}
	roundMean := func(mean *big.Rat) string { return numeral.RoundRat(mean, 8).String() }
	for name, options := range map[string]solve.Options{
		"states": {Engine: solve.States}, "tree": {Engine: solve.Tree}, "decimals": {DecimalDigits: 8},
	} {
		t.Run(name, func(t *testing.T) {
			options.SkipVariance = true
			actual := Must(solve.Exact(t.Context(), m, options))
			assert.Nil(t, actual.Variance)
			assert.Equal(t, roundMean(SolveReference(m).Mean), roundMean(actual.Mean))
		})
	}
}
