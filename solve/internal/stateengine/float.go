package stateengine

import (
	"context"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/numeral"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// MaxApproximateDigits is the longest decimal that [SolveApproximately] can usually certify.
const MaxApproximateDigits = 10

// A floatSweep computes τ₀ and τ₁ in float64, with a rigorous error bound.
//
// Every operand is non-negative, so a value that has passed through at most N roundings
// is within a factor (1 ± u)^N of the exact one, where u = 2^−53. A layer adds one
// rounding for a product, fewer than d for a sum over an in-degree of d, one for a
// division, and two more for τ₁. The totals add those of a sum over one block.
//
// Underflow adds an absolute error below 2^−1074 to an operation. The equations are
// linear, and an error in τ₀ changes no result by more than λ·n² times itself. With fewer
// than 2^70 operations, λ < 2^32 and n < 2^32, underflowBound exceeds the sum of them all.
type floatSweep struct {
	sweep
	previous, current *slab[float64] // τ₀ and τ₁ of each state
	workers           []floatWorker
	roundingCount     int64

	noLeader, mean, halfSecondMoment big.Rat
	hasDeadlock                      bool
}

const (
	underflowBound = 1e-270
	// summationLength is the number of terms after which a total moves to exact arithmetic.
	summationLength = 512
)

type floatWorker struct {
	maxInDegree  int
	hasAbsorbing bool

	absorbedTau0, absorbedTau1, transientTau1 big.Float // exact sums of partial sums
	_                                         [64]byte  // prevents false sharing between workers
}

// SolveApproximately is [SolveExactly] for a caller that rounds each value to digitCount
// digits. It returns nil unless the error bound certifies all of those digits, and
// proves that the election is not uniform.
func SolveApproximately(
	ctx context.Context, election *graph.Election, options ctmc.Options, digitCount int,
) (*solution.Absorption, error) {
	s := &floatSweep{sweep: newSweep(election, options), previous: new(slab[float64]), current: new(slab[float64])}
	s.workers = make([]floatWorker, s.enumerator.WorkerCount())
	s.startLayer()
	size, err := s.run(ctx, s)
	if err != nil {
		return nil, err
	}
	result := &solution.Absorption{
		Size: size, IsApproximate: true, NoLeader: &s.noLeader, Mean: &s.mean,
		Variance: solution.ComputeVariance(&s.mean, new(big.Rat).Add(&s.halfSecondMoment, &s.halfSecondMoment)),
	}
	var lowerBounds, upperBounds []*big.Rat
	enclosures := []enclosure{
		s.encloseValue(&s.noLeader, s.hasDeadlock),
		s.encloseValue(&s.mean, true),
		s.encloseVariance(),
	}
	for v := range s.leaderLabels {
		probability := new(big.Rat)
		label, isReachable := s.findLeaderLabel(v)
		if isReachable {
			probability.SetFloat64(s.previous.getValue(label)[0])
		}
		e := s.encloseValue(probability, isReachable)
		result.Probabilities = append(result.Probabilities, probability)
		enclosures = append(enclosures, e)
		lowerBounds = append(lowerBounds, e.lo)
		upperBounds = append(upperBounds, e.hi)
	}
	// A positive lower bound on the deviation proves that the election is not uniform.
	enclosures = append(enclosures, encloseDeviation(lowerBounds, upperBounds))
	if slices.ContainsFunc(enclosures, func(e enclosure) bool { return !e.determinesDigits(digitCount) }) {
		return nil, nil
	}
	return result, nil
}

func (s *floatSweep) startLayer() {
	const exactSumBits = 2200 // the exponent range of float64, and room for carries
	s.current.reset(2, len(s.workers))
	for i := range s.workers {
		w := &s.workers[i]
		w.maxInDegree = 0
		w.hasAbsorbing = false
		for _, sum := range [...]*big.Float{&w.absorbedTau0, &w.absorbedTau1, &w.transientTau1} {
			sum.SetPrec(exactSumBits).SetInt64(0)
		}
	}
}

// VisitBlock evaluates each state, and labels it with the index of its value.
func (s *floatSweep) VisitBlock(worker int, b *enumerator.Block) {
	for start := 0; start < b.Len(); start += summationLength {
		s.evaluateStates(worker, b, start, min(start+summationLength, b.Len()))
	}
	s.recordLeaders(b)
}

func (s *floatSweep) evaluateStates(worker int, b *enumerator.Block, start, end int) {
	w, previous := &s.workers[worker], s.previous.chunks
	var absorbedTau0, absorbedTau1, transientTau1 float64
	for i := start; i < end; i++ {
		var tau0, tau1 float64
		arcs := b.Incoming(i)
		if len(arcs) == 0 {
			tau0 = 1
		}
		for _, arc := range arcs {
			source := (*[2]float64)(previous[arc.Source>>chunkBits][2*(arc.Source%chunkLength):])
			tau0 += float64(arc.Rate) * source[0]
			tau1 += float64(arc.Rate) * source[1]
		}
		w.maxInDegree = max(w.maxInDegree, len(arcs))
		if exitRate := float64(b.ExitRate(i)); exitRate != 0 {
			tau0 /= exitRate
			tau1 = (tau1 + tau0) / exitRate
			transientTau1 += tau1
		} else {
			w.hasAbsorbing = true
			absorbedTau0 += tau0
			absorbedTau1 += tau1
		}
		value, label := s.current.allocateValue(worker)
		value[0], value[1] = tau0, tau1
		b.SetLabel(i, label)
	}
	w.absorbedTau0.Add(&w.absorbedTau0, big.NewFloat(absorbedTau0))
	w.absorbedTau1.Add(&w.absorbedTau1, big.NewFloat(absorbedTau1))
	w.transientTau1.Add(&w.transientTau1, big.NewFloat(transientTau1))
}

// VisitLayer adds the layer to the totals and to the error bound.
func (s *floatSweep) VisitLayer(layer enumerator.Layer) error {
	const roundingsBeyondInDegree = 3
	addTo := func(total *big.Rat, sum *big.Float) {
		value, _ := sum.Rat(nil)
		total.Add(total, value)
	}
	maxInDegree := 0
	for i := range s.workers {
		w := &s.workers[i]
		maxInDegree = max(maxInDegree, w.maxInDegree)
		addTo(&s.mean, &w.absorbedTau1)
		addTo(&s.halfSecondMoment, &w.transientTau1)
		if layer.SurvivorCount > 1 && w.hasAbsorbing {
			s.hasDeadlock = true
			addTo(&s.noLeader, &w.absorbedTau0)
		}
	}
	s.roundingCount += int64(maxInDegree + roundingsBeyondInDegree)
	s.previous, s.current = s.current, s.previous
	s.startLayer()
	return nil
}

// An enclosure contains an exact value.
type enclosure struct{ lo, hi *big.Rat }

// encloseValue returns bounds on the exact value of a computed one. A value to which no
// reachable state contributes is exactly 0.
func (s *floatSweep) encloseValue(computed *big.Rat, isReachable bool) enclosure {
	if !isReachable {
		return enclosure{lo: computed, hi: computed}
	}
	// |exact/computed − 1| ≤ N·u/(1 − 2·N·u), which covers both directions.
	roundingCount := s.roundingCount + summationLength
	radius := big.NewRat(roundingCount, 1<<53-2*roundingCount)
	radius.Mul(radius, computed)
	radius.Add(radius, new(big.Rat).SetFloat64(underflowBound))
	return enclosure{lo: new(big.Rat).Sub(computed, radius), hi: new(big.Rat).Add(computed, radius)}
}

func (s *floatSweep) encloseVariance() enclosure {
	mean, half := s.encloseValue(&s.mean, true), s.encloseValue(&s.halfSecondMoment, true)
	return enclosure{
		lo: solution.ComputeVariance(mean.hi, half.lo.Add(half.lo, half.lo)),
		hi: solution.ComputeVariance(mean.lo, half.hi.Add(half.hi, half.hi)),
	}
}

// encloseDeviation bounds the largest distance of a probability from 1/n.
func encloseDeviation(lowerBounds, upperBounds []*big.Rat) enclosure {
	leastLower, greatestLower := solution.FindRange(lowerBounds)
	leastUpper, greatestUpper := solution.FindRange(upperBounds)
	return enclosure{
		lo: solution.ComputeDeviation(leastUpper, greatestLower, len(lowerBounds)),
		hi: solution.ComputeDeviation(leastLower, greatestUpper, len(lowerBounds)),
	}
}

// determinesDigits reports whether every value in e has the same rounding.
func (e enclosure) determinesDigits(digitCount int) bool {
	return e.lo.Sign() >= 0 && numeral.RoundRat(e.lo, digitCount) == numeral.RoundRat(e.hi, digitCount)
}
