package treeengine

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/internal/poly"
	"tggsolve/state/graph"
)

func TestSolutionForMomentsIsNotReusedAsFunction(t *testing.T) {
	const exitRate = 40
	s := newEquationSolver(newFormulaPool(t.Context(), 0))
	source := poly.NewMonomial(0, 5).Mul(poly.Decay(1))
	solve := func(momentOrder int) poly.Poly {
		inflows := []inflow{{source: s.polys.Intern(source), rate: graph.NewInteger(1)}}
		index := s.solveEquation(graph.NewInteger(exitRate), inflows, momentOrder)
		return s.polys.Values[index]
	}
	expected := poly.Solve(exitRate, source)
	assert.False(t, expected.Equal(solve(2)))
	assert.True(t, expected.Equal(solve(allMoments)))
}
