package stateengine

import (
	"context"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// MaxApproximateDigits is the longest decimal that [SolveApproximately] can usually certify.
const MaxApproximateDigits = 10

// A floatSweep computes τ₀, and τ₁ for the variance, in float64.
type floatSweep struct {
	sweep
	moments           Moments
	integralCount     int
	previous, current []float64 // by state and integral
	workers           []floatTotals
	roundingCount     int64 // bounds the roundings that any value has passed through
}

// floatTotals holds one worker's exact sums of rounded partial sums.
type floatTotals struct {
	hasDeadlock                      bool
	noLeader, mean, halfSecondMoment big.Float
	_                                [64]byte // prevents false sharing between workers
}

// SolveApproximately is [SolveExactly] for a caller that rounds each value to digitCount
// digits. It returns nil unless the error bound certifies all of those digits, and
// proves that the election is not uniform.
func SolveApproximately(
	ctx context.Context, election *compiled.Election, options ctmc.Options, moments Moments, digitCount int,
) (*solution.Absorption, error) {
	result, bounds, err := newFloatSweep(ctx, election, options, moments).solve()
	if err != nil || !bounds.determineDigits(digitCount) {
		return nil, err
	}
	return result, nil
}

func newFloatTotals(workerCount int) []floatTotals {
	const exactSumBits = 2200 // the exponent range of float64, and room for carries
	workers := make([]floatTotals, workerCount)
	for i := range workers {
		w := &workers[i]
		for _, sum := range [...]*big.Float{&w.noLeader, &w.mean, &w.halfSecondMoment} {
			sum.SetPrec(exactSumBits)
		}
	}
	return workers
}

// mergeFloatTotals adds every worker's totals to those of the first, and returns them.
func mergeFloatTotals(workers []floatTotals) *floatTotals {
	totals := &workers[0]
	for i := range workers[1:] {
		w := &workers[i+1]
		totals.hasDeadlock = totals.hasDeadlock || w.hasDeadlock
		totals.noLeader.Add(&totals.noLeader, &w.noLeader)
		totals.mean.Add(&totals.mean, &w.mean)
		totals.halfSecondMoment.Add(&totals.halfSecondMoment, &w.halfSecondMoment)
	}
	return totals
}

func newFloatSweep(
	ctx context.Context, election *compiled.Election, options ctmc.Options, moments Moments,
) *floatSweep {
	s := &floatSweep{sweep: newSweep(ctx, election, options), moments: moments, integralCount: moments.countIntegrals()}
	s.enumerator.BytesPerState = float64(8 * s.integralCount)
	s.enumerator.OperationsPerTransition = float64(s.integralCount)
	s.workers = newFloatTotals(s.enumerator.WorkerCount())
	return s
}

func (s *floatSweep) solve() (*solution.Absorption, *enclosures, error) {
	size, err := s.run(s.visitLayer)
	if err != nil {
		return nil, nil, err
	}
	totals := mergeFloatTotals(s.workers)
	bound := errorBound{roundingCount: s.roundingCount + summationLength}
	result := &solution.Absorption{Size: size, IsApproximate: true}
	result.NoLeader, _ = totals.noLeader.Rat(nil)
	bounds := &enclosures{noLeader: bound.encloseValue(result.NoLeader, totals.hasDeadlock)}
	for _, index := range s.leaderIndexes {
		probability := new(big.Rat)
		if index != graph.None {
			probability.SetFloat64(s.previous[index*s.integralCount])
		}
		result.Probabilities = append(result.Probabilities, probability)
		bounds.probabilities = append(bounds.probabilities, bound.encloseValue(probability, index != graph.None))
	}
	if s.moments == NoMoments {
		return result, bounds, nil
	}
	// The caller converts the moments to real time, so those are the digits to certify.
	scale := int64(s.election.TimeScale)
	result.Mean, _ = totals.mean.Rat(nil)
	mean := bound.encloseValue(result.Mean, true)
	bounds.moments = []enclosure{mean.scale(scale)}
	if s.moments == MeanAndVariance {
		halfSecondMoment, _ := totals.halfSecondMoment.Rat(nil)
		result.Variance = solution.ComputeVariance(result.Mean, new(big.Rat).Add(halfSecondMoment, halfSecondMoment))
		variance := encloseVariance(mean, bound.encloseValue(halfSecondMoment, true))
		bounds.moments = append(bounds.moments, variance.scale(scale).scale(scale))
	}
	return result, bounds, nil
}

func (s *floatSweep) visitLayer(layer *enumerator.Layer) error {
	width := s.integralCount
	if err := resizeValues(&s.sweep, &s.current, layer.StateCount, width, 8*len(s.previous)); err != nil {
		return err
	}
	operations := s.enumerator.OperationsPerTransition * float64(layer.ArcCount)
	err := layer.VisitChunks(s.ctx, operations, func(worker int, b *enumerator.Chunk) error {
		values := s.current[b.Start*width:][:b.Len()*width]
		clear(values)
		if s.previous == nil {
			values[0] = 1
		}
		enumerator.AddInflows(b, values, s.previous, width)
		for exitRates := range slices.Chunk(b.ExitRates(), summationLength) {
			s.workers[worker].divideInflows(values[:len(exitRates)*width], exitRates, layer.SurvivorCount > 1)
			values = values[len(exitRates)*width:]
		}
		return nil
	})
	s.roundingCount += int64(layer.MaxInDegree + roundingsBeyondInDegree)
	s.previous, s.current = s.current, s.previous
	return err
}

// divideInflows turns the inflows of some states into their integrals, and adds them to the totals.
func (t *floatTotals) divideInflows(values []float64, exitRates []uint32, hasSeveralSurvivors bool) {
	var absorbedTau0, transientTau0, transientTau1 float64
	hasAbsorbing := false
	if len(values) == len(exitRates) {
		for i, exitRate := range exitRates {
			if exitRate != 0 {
				values[i] /= float64(exitRate)
				transientTau0 += values[i]
			} else {
				hasAbsorbing = true
				absorbedTau0 += values[i]
			}
		}
	} else {
		for i, exitRate := range exitRates {
			value := (*[2]float64)(values[2*i:])
			if exitRate != 0 {
				value[0] /= float64(exitRate)
				value[1] = (value[1] + value[0]) / float64(exitRate)
				transientTau0 += value[0]
				transientTau1 += value[1]
			} else {
				hasAbsorbing = true
				absorbedTau0 += value[0]
			}
		}
	}
	if hasAbsorbing && hasSeveralSurvivors {
		t.hasDeadlock = true
		addExactly(&t.noLeader, absorbedTau0)
	}
	addExactly(&t.mean, transientTau0)
	addExactly(&t.halfSecondMoment, transientTau1)
}

func addExactly(sum *big.Float, term float64) {
	if term != 0 {
		sum.Add(sum, big.NewFloat(term))
	}
}
