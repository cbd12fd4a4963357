package simulate

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"tggsolve/internal/numeral"
)

const (
	// RejectionThreshold is the p-value below which a sample rejects a distribution.
	RejectionThreshold = 1e-6
	// minExpectedCount is the least expected count of a chi-square cell. The
	// chi-square approximation is poor in the tail for cells with fewer.
	minExpectedCount = 20
)

// A ChiSquareResult is the result of Pearson's chi-square test. With no degrees of freedom
// there were too few runs or outcomes to test anything but impossibility.
type ChiSquareResult struct {
	Statistic        float64
	DegreesOfFreedom int
	P                float64
	Impossible       bool // an outcome of probability 0 occurred, so P is 0
}

// Rejects reports whether the sample rejects the distribution.
func (r ChiSquareResult) Rejects() bool { return r.P < RejectionThreshold }

// TestChiSquare compares the sample with a probability for each vertex and for no leader.
// It pools consecutive outcomes, starting with no leader, into cells of at least
// minExpectedCount expected runs. A remainder joins the last cell.
func (s *Sample) TestChiSquare(probabilities []*big.Rat, noLeader *big.Rat) (ChiSquareResult, error) {
	if len(probabilities) != len(s.Wins) || noLeader == nil || slices.Contains(probabilities, nil) {
		return ChiSquareResult{}, fmt.Errorf("expected %d non-nil probabilities and a non-nil noLeader", len(s.Wins))
	}
	outcomeProbabilities := make([]float64, 1, 1+len(probabilities))
	outcomeProbabilities[0], _ = noLeader.Float64()
	isImpossible := noLeader.Sign() == 0 && s.NoLeader > 0
	for v, p := range probabilities {
		isImpossible = isImpossible || p.Sign() == 0 && s.Wins[v] > 0
		value := outcomeProbabilities[v]
		if v == 0 || !numeral.AreEqual(p, probabilities[v-1]) { // a conversion is slower than a comparison
			value, _ = p.Float64()
		}
		outcomeProbabilities = append(outcomeProbabilities, value)
	}
	if isImpossible {
		return ChiSquareResult{Statistic: math.Inf(1), Impossible: true}, nil
	}
	return s.testOutcomes(outcomeProbabilities), nil
}

// TestUniformity is [Sample.TestChiSquare] against a probability of 1/n for each vertex.
func (s *Sample) TestUniformity() ChiSquareResult {
	if s.NoLeader > 0 {
		return ChiSquareResult{Statistic: math.Inf(1), Impossible: true}
	}
	outcomeProbabilities := slices.Repeat([]float64{1 / float64(len(s.Wins))}, 1+len(s.Wins))
	outcomeProbabilities[0] = 0
	return s.testOutcomes(outcomeProbabilities)
}

// testOutcomes takes the probability of no leader, followed by those of the vertices.
func (s *Sample) testOutcomes(probabilities []float64) ChiSquareResult {
	var observed, expected []float64
	var pooledObserved, pooledExpected float64
	for i, count := range slices.Concat([]int64{s.NoLeader}, s.Wins) {
		pooledObserved += float64(count)
		pooledExpected += probabilities[i] * float64(s.Runs)
		if pooledExpected >= minExpectedCount {
			observed = append(observed, pooledObserved)
			expected = append(expected, pooledExpected)
			pooledObserved = 0
			pooledExpected = 0
		}
	}
	degreesOfFreedom := len(expected) - 1
	if degreesOfFreedom < 1 {
		return ChiSquareResult{P: 1}
	}
	observed[degreesOfFreedom] += pooledObserved
	expected[degreesOfFreedom] += pooledExpected
	statistic := stat.ChiSquare(observed, expected)
	return ChiSquareResult{
		Statistic: statistic, DegreesOfFreedom: degreesOfFreedom,
		P: distuv.ChiSquared{K: float64(degreesOfFreedom)}.Survival(statistic),
	}
}
