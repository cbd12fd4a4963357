package stateengine

import (
	"context"
	"math"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/solve/internal/solution"
)

// A tau1Sweep computes τ₁ in float64, beside an exact sweep from which it takes τ₀. An exact τ₁ would
// double the integers of each state, and its second division by λ would lengthen them all.
type tau1Sweep struct {
	previous, current []float64 // by state
	limbCount         int       // of each exact inflow
	limbWeights       []float64 // the value of a unit in each of its highest limbs
	workers           []floatTotals

	roundingCount int64 // bounds the roundings that τ₁ has passed through, after those of the conversion of τ₀
	maxLimbCount  int
}

// roundingsBeyondLimbCount is what τ₀ takes from the limbs of its inflow, apart from their sum: one
// to convert a limb, two for its weight, one for their product, and two to divide by λ.
const roundingsBeyondLimbCount = 6

// tau1SummationLength exceeds [summationLength], so that most chunks need one exact addition. The variance
// is one value of a few digits, so the wider error bound seldom matters.
const tau1SummationLength = 4096

// The conversion of τ₀ omits the limbs whose weight is below 2^minWeightExponent. Each is below 2^63, so the inflow
// of a state loses less than 2^(minWeightExponent + 64). Every rate is at least 1, so a run from that state takes
// at most n units of time on average, and Σ τ₁ loses at most n times as much as the inflow.
const minWeightExponent = -140

// SolveWithRoundedVariance is [SolveExactly] for a caller that rounds the variance to digitCount digits.
// The variance is nil unless its error bound certifies those digits. Every other value is exact.
func SolveWithRoundedVariance(
	ctx context.Context, election *compiled.Election, options ctmc.Options, digitCount int,
) (*solution.Absorption, error) {
	result, variance, err := encloseVarianceBesideExactSweep(newExactSweep(ctx, election, options, Mean))
	if err != nil {
		return nil, err
	}
	// The caller converts the variance to real time, so those are the digits to certify.
	if scale := int64(election.TimeScale); variance.scale(scale).scale(scale).determinesDigits(digitCount) {
		result.Variance, result.VarianceDigits = variance.lo, digitCount
	}
	return result, nil
}

func encloseVarianceBesideExactSweep(s *exactSweep) (*solution.Absorption, enclosure, error) {
	tau1 := &tau1Sweep{workers: newFloatTotals(len(s.workers))}
	s.roundedTau1 = tau1
	s.enumerator.BytesPerState += 8
	s.enumerator.OperationsPerTransition++
	result, err := s.solve()
	if err != nil {
		return nil, enclosure{}, err
	}
	halfSecondMoment, _ := mergeFloatTotals(tau1.workers).halfSecondMoment.Rat(nil)
	conversionCount := int64(tau1.maxLimbCount + roundingsBeyondLimbCount)
	bound := errorBound{roundingCount: conversionCount + tau1.roundingCount + tau1SummationLength}
	mean := enclosure{lo: result.Mean, hi: result.Mean}
	sum := bound.encloseValue(halfSecondMoment, true)
	omitted := new(big.Rat).SetFloat64(math.Ldexp(float64(s.election.Graph.Len()), minWeightExponent+64))
	sum.hi.Add(sum.hi, omitted.Mul(omitted, new(big.Rat).SetInt(result.Size.States)))
	return result, encloseVariance(mean, sum), nil
}

// startLayer prepares for inflows in the format of exact, over its denominator of the previous layer.
func (s *tau1Sweep) startLayer(exact *exactSweep, layer *enumerator.Layer) error {
	const weightBits = 64
	s.roundingCount += int64(layer.MaxInDegree + roundingsBeyondInDegree)
	weight := new(big.Float).SetPrec(weightBits).Quo(big.NewFloat(1), new(big.Float).SetInt(exact.denominator))
	s.limbCount, s.limbWeights = exact.format.limbCount, s.limbWeights[:0]
	for range s.limbCount {
		if rounded, _ := weight.Float64(); rounded >= math.Ldexp(1, minWeightExponent) {
			s.limbWeights = append(s.limbWeights, rounded)
		}
		weight.SetMantExp(weight, int(exact.format.limbBits))
	}
	s.maxLimbCount = max(s.maxLimbCount, len(s.limbWeights))
	s.previous, s.current = s.current, s.previous
	otherBytes := 8 * (len(s.previous) + len(exact.values) + len(exact.quotients))
	return resizeValues(&exact.sweep, &s.current, layer.StateCount, 1, otherBytes)
}

// visitChunk computes τ₁ for the states of b, given the limbs of their inflows of τ₀.
func (s *tau1Sweep) visitChunk(worker int, b *enumerator.Chunk, tau0Inflows []uint64) {
	values, exitRates := s.current[b.Start:][:b.Len()], b.ExitRates()
	clear(values)
	enumerator.AddInflows(b, values, s.previous, 1)
	for start := 0; start < len(values); start += tau1SummationLength {
		end := min(start+tau1SummationLength, len(values))
		limbs := tau0Inflows[start*s.limbCount:]
		sum := s.divideInflows(values[start:end], exitRates[start:end], limbs)
		addExactly(&s.workers[worker].halfSecondMoment, sum)
	}
}

// divideInflows turns the inflows of τ₁ into τ₁, and returns its sum over the transient states.
func (s *tau1Sweep) divideInflows(values []float64, exitRates []uint32, limbs []uint64) (sum float64) {
	limbWeights := s.limbWeights
	k := s.limbCount - len(limbWeights)
	for i, exitRate := range exitRates[:len(values)] {
		var tau0Inflow float64
		for _, weight := range limbWeights {
			tau0Inflow += weight * float64(int64(limbs[k])) // the headroom keeps a limb below 2^63
			k++
		}
		k += s.limbCount - len(limbWeights)
		if exitRate != 0 {
			reciprocal := 1 / float64(exitRate)
			tau1 := (values[i] + tau0Inflow*reciprocal) * reciprocal
			values[i] = tau1
			sum += tau1
		}
	}
	return sum
}
