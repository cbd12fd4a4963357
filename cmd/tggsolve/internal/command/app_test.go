package command

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
)

func TestDigitsSelectFloatingPoint(t *testing.T) {
	model := ctmc.Model{Graph: Must(state.Hexagon(3)), Rules: state.Printed()}
	for digitCount, expected := range map[int]bool{0: false, 8: true, 30: false} {
		app := application{digits: digitCount}
		result := Must(solve.Exact(t.Context(), model, app.solveOptions()))
		assert.Equal(t, expected, result.IsApproximate, "--digits %d", digitCount)
	}
}
