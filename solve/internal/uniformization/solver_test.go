package uniformization

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/state"
)

// solvePartially returns a solver on the five-vertex counterexample, after batchCount batches.
func solvePartially(t *testing.T, time string, batchCount int) (*solver, *solution.Formulas) {
	election := Must(ctmc.Model{Graph: NewCounterexampleGraph(), Rules: state.Printed()}.Compile())
	request := solution.Request{Times: []*big.Rat{ParseRat(time)}, DigitCount: 20}
	s := newSolver(Must(stateengine.LumpChain(t.Context(), election, request)), request, 1e-10)
	for range batchCount {
		require.NoError(t, s.increaseOrder(t.Context()))
	}
	return s, Must(stateengine.FindFormulas(t.Context(), election, request))
}

// A series of order p has an error of about C·h^(p+1) over a step h.
func TestObservedOrderOfConvergence(t *testing.T) {
	computeError := func(step string, batchCount int) float64 {
		s, formulas := solvePartially(t, step, batchCount)
		leaders := s.accumulators[len(s.accumulators)-1]
		actual := math.Ldexp(leaders.masses.At(0, absorbedColumn), int(leaders.exponents[0]))
		return Must(formulas.EvaluateSnapshots(t.Context(), s.request))[0].Finished.Float64() - actual
	}
	assert.InDelta(t, batchSize, math.Log2(computeError("1/200", 1)/computeError("1/400", 1)), 0.1)
	assert.InDelta(t, 2*batchSize, math.Log(computeError("0.21", 2)/computeError("0.2", 2))/math.Log(1.05), 1.1)
}

func TestMassDefectReportsLostMass(t *testing.T) {
	s, _ := solvePartially(t, "1", 0)
	s.current[0][0] = 0.75
	for !s.hasConverged() {
		require.NoError(t, s.increaseOrder(t.Context()))
	}
	assert.InDelta(t, 0.25, Must(s.buildResult(t.Context())).MassDefect, 1e-12)
}
