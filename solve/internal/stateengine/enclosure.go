package stateengine

import (
	"math/big"
	"slices"

	"tggsolve/internal/numeral"
	"tggsolve/solve/internal/solution"
)

// An errorBound relates the results of a [floatSweep] or a [tau1Sweep] to the exact ones.
//
// Every operand is non-negative, so a value that has passed through at most N roundings
// is within a factor (1 ± u)^N of the exact one, where u = 2^−53. A layer adds one
// rounding for a product, fewer than d for a sum of d terms in any order, and at most three
// more to divide by λ and to add τ₀ to τ₁. The totals add those of one partial sum.
//
// Underflow adds an absolute error below 2^−1074 to an operation. The equations are
// linear, and an error in τ₀ changes no result by more than λ·n² times itself. With fewer
// than 2^70 operations, λ < 2^32 and n < 2^32, underflowBound exceeds the sum of them all.
type errorBound struct{ roundingCount int64 }

const (
	roundingsBeyondInDegree = 3
	// summationLength is the number of terms after which a total moves to exact arithmetic.
	summationLength = 512
	underflowBound  = 0x1p-900
)

// An enclosure contains an exact value.
type enclosure struct{ lo, hi *big.Rat }

// enclosures has an enclosure for each value of a [solution.Absorption].
type enclosures struct {
	probabilities []enclosure
	noLeader      enclosure
	moments       []enclosure // the mean and the variance, as far as they are computed
}

// encloseValue returns bounds on the exact value of a computed one. A value to which no
// reachable state contributes is exactly 0.
func (b errorBound) encloseValue(computed *big.Rat, isReachable bool) enclosure {
	if !isReachable {
		return enclosure{lo: computed, hi: computed}
	}
	// |exact/computed − 1| ≤ N·u/(1 − 2·N·u), which covers both directions.
	radius := big.NewRat(b.roundingCount, 1<<53-2*b.roundingCount)
	radius.Mul(radius, computed)
	radius.Add(radius, new(big.Rat).SetFloat64(underflowBound))
	return enclosure{lo: new(big.Rat).Sub(computed, radius), hi: new(big.Rat).Add(computed, radius)}
}

// encloseVariance bounds 2·halfSecondMoment − mean², where the mean is positive.
func encloseVariance(mean, halfSecondMoment enclosure) enclosure {
	secondMoment := halfSecondMoment.scale(2)
	return enclosure{
		lo: solution.ComputeVariance(mean.hi, secondMoment.lo),
		hi: solution.ComputeVariance(mean.lo, secondMoment.hi),
	}
}

// encloseDeviation bounds the largest distance of a probability from 1/n.
func encloseDeviation(probabilities []enclosure) enclosure {
	var lowerBounds, upperBounds []*big.Rat
	for _, e := range probabilities {
		lowerBounds = append(lowerBounds, e.lo)
		upperBounds = append(upperBounds, e.hi)
	}
	leastLower, greatestLower := solution.FindRange(lowerBounds)
	leastUpper, greatestUpper := solution.FindRange(upperBounds)
	return enclosure{
		lo: solution.ComputeDeviation(leastUpper, greatestLower, len(probabilities)),
		hi: solution.ComputeDeviation(leastLower, greatestUpper, len(probabilities)),
	}
}

// scale multiplies e by a positive factor.
func (e enclosure) scale(factor int64) enclosure {
	x := big.NewRat(factor, 1)
	return enclosure{lo: new(big.Rat).Mul(e.lo, x), hi: new(big.Rat).Mul(e.hi, x)}
}

// determineDigits reports whether all the values in each enclosure have the same rounding.
// That includes the deviation, whose positive lower bound proves that the election is not uniform.
func (all *enclosures) determineDigits(digitCount int) bool {
	deviation := encloseDeviation(all.probabilities)
	list := slices.Concat([]enclosure{all.noLeader, deviation}, all.moments, all.probabilities)
	return !slices.ContainsFunc(list, func(e enclosure) bool { return !e.determinesDigits(digitCount) })
}

// determinesDigits reports whether all the values in e have the same rounding.
func (e enclosure) determinesDigits(digitCount int) bool {
	return e.lo.Sign() >= 0 && numeral.RoundRat(e.lo, digitCount) == numeral.RoundRat(e.hi, digitCount)
}
