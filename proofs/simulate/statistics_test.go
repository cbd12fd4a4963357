package simulate_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func TestChiSquareRejectsNonUniformElection(t *testing.T) {
	uniform := ctmc.Model{Graph: NewCounterexampleGraph()}
	nonUniform := ctmc.Model{Graph: NewCounterexampleGraph(), Rate: graph.ConstantRate}
	assert.True(t, runSample(t, nonUniform, 2000).TestUniformity().Rejects())
	assert.False(t, runSample(t, uniform, 2000).TestUniformity().Rejects())
	assert.Zero(t, runSample(t, uniform, 10).TestUniformity().DegreesOfFreedom)
	printed := SolveReference(ctmc.Model{Graph: NewCounterexampleGraph(), Rules: state.Printed()})
	assert.True(t, Must(runSample(t, uniform, 100).TestChiSquare(printed.Probabilities, new(big.Rat))).Impossible)
}

func TestChiSquarePoolsConsecutiveOutcomes(t *testing.T) {
	// Each vertex expects 10 runs, so the cells are the first two vertices and the last three.
	sample := simulate.Sample{Runs: 50, Wins: []int64{20, 10, 5, 5, 10}}
	result := sample.TestUniformity()
	assert.Equal(t, 1, result.DegreesOfFreedom)
	assert.InDelta(t, 100.0/20+100.0/30, result.Statistic, 1e-9)
	assert.Equal(t, result, Must(sample.TestChiSquare(slices.Repeat([]*big.Rat{ParseRat("1/5")}, 5), new(big.Rat))))
	_, err := sample.TestChiSquare(nil, nil)
	assert.ErrorContains(t, err, "expected 5")
}

func assertEstimate(t *testing.T, actual simulate.Estimate, expected ...float64) {
	t.Helper()
	assert.InDeltaSlice(t, expected, []float64{actual.Value, actual.Low, actual.High}, 1e-7)
}

// The expected values are SciPy's.
func TestStatisticsMatchReferenceValues(t *testing.T) {
	sample := simulate.Sample{Runs: 100, Wins: []int64{40, 60}, MeanDuration: 1, MeanError: 0.1}
	assert.InDelta(t, 0.0455003, sample.TestUniformity().P, 1e-7)
	assertEstimate(t, sample.EstimateProbability(40), 0.4, 0.3094013, 0.4979974)
	assertEstimate(t, sample.EstimateMeanDuration(), 1, 0.8015783, 1.1984217)
}

func TestRangeIntervalsHaveClosedFormAtExtremeCounts(t *testing.T) {
	sample := simulate.Sample{Runs: 10, Wins: []int64{0, 10}}
	bound := math.Pow(0.05/2/2, 1.0/10) // the probability at which 10 wins of 10 have the tail probability
	least, greatest := sample.EstimateRange()
	assertEstimate(t, least, 0, 0, 1-bound)
	assertEstimate(t, greatest, 1, bound, 1)
	assertEstimate(t, sample.EstimateDeviation(), 0.5, bound-0.5, 0.5)
}

func TestRangeIntervalsCorrectForSelection(t *testing.T) {
	const vertexCount = 200
	sample := runSample(t, ctmc.Model{Graph: Must(state.Path(vertexCount))}, 4000)
	assert.Greater(t, sample.EstimateProbability(slices.Max(sample.Wins)).Low, 1.0/vertexCount)
	assert.Zero(t, sample.EstimateDeviation().Low)
}
