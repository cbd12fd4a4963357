package state_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/state"
)

func TestFindMismatch(t *testing.T) {
	var none state.DirectionSet
	lower, side, otherSide := none.With(state.SW).With(state.SE), none.With(state.SW), none.With(state.E)
	rule := state.Rule{Neighbours: lower, Requires: side, Forbids: otherSide, To: state.SE}
	for name, test := range map[string]struct {
		spokes, linkEdges, outerCells state.DirectionSet
		expected                      state.Mismatch
	}{
		"match":           {lower, side, side, state.Mismatch{}},
		"extra neighbour": {lower.With(state.W), side, side, state.Mismatch{Neighbours: none.With(state.W)}},
		"missing edge":    {lower, none, none, state.Mismatch{MissingEdges: side, MissingCells: side}},
		"missing cell":    {lower, side, none, state.Mismatch{MissingCells: side}},
		"forbidden cell":  {lower, side, side | otherSide, state.Mismatch{ForbiddenCells: otherSide}},
	} {
		t.Run(name, func(t *testing.T) {
			n := state.Neighborhood{Spokes: test.spokes, LinkEdges: test.linkEdges, OuterCells: test.outerCells}
			assert.Equal(t, test.expected, rule.FindMismatch(n))
			assert.Equal(t, name == "match", rule.Matches(n))
		})
	}
}
