package simulate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

// Each rate is an expression in v and removed, on a complete graph.
func TestRatesOfVeryDifferentSizes(t *testing.T) {
	g := Must(graph.NewAdjacency(4, [][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}))
	for name, rate := range map[string]string{
		"growing":                 "pow(10, 30 * removed)",
		"growing and unequal":     "(v + 1) * pow(10, 30 * removed)",
		"falling":                 "(v + 1) / pow(10, 30 * removed)",
		"alternating":             "(v + 1) * pow(10, 40 * (removed % 2))",
		"beside a timer that ran": "1 if v < 2 else (v + 1) * pow(10, 30 * (removed % 2))",
	} {
		t.Run(name, func(t *testing.T) {
			source := "def list_moves(g, v):\n    removed = 3 - g.degree(v)\n    return [move(" + rate + ")]\n"
			model := ctmc.Model{Graph: g, Rules: Must(script.Parse("rates.star", source))}
			expected := Must(solve.Exact(t.Context(), model, solve.Options{}))
			sample := Must(simulate.Run(t.Context(), model, 20_000, 1, ctmc.Options{}))
			assert.False(t, Must(sample.TestChiSquare(expected.Probabilities, expected.NoLeader)).Rejects())
			mean, _ := expected.Mean.Float64()
			assert.InEpsilon(t, mean, sample.MeanDuration, 0.05)
		})
	}
}
