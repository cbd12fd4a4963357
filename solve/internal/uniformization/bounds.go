package uniformization

import (
	"iter"

	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/solve/internal/certify"
	"tggsolve/state/graph"
)

// unitRoundoff bounds the relative error of one float64 operation.
const unitRoundoff = 0x1p-53

// roundingsPerMean is derived at countRoundings.
const roundingsPerMean = 4

// countRoundings returns an N such that the relative rounding error of any value, at the
// given order K, is at most N·unitRoundoff.
//
// A value is a sum of products of non-negative numbers. If no term passes through more than
// M roundings, the sum is within a factor (1 ± u)^M of the exact one, which is within
// 1 ± 1.01·M·u while M·u < 0.01. The term w_k·v_k(S) passes through:
//
//   - 3 for each power of A: the entry of A (or 1/Λ), the product, and the sum;
//   - d more in each layer, for the products and sums over an in-degree of d;
//   - 3 for each step of w_k = w_(k−1)·μ/k: μ itself, the product, and the quotient;
//   - 4·μ in w_0 = 2^(−μ·log₂e), whose exponent has a relative error below 3·u;
//   - 3 more for each power of A if the rates are rounded;
//   - 1 for each order in the sum over k;
//   - the sums over lumps and layers, which countFixedRoundings counts with d.
func (s *solver) countRoundings(order float64) float64 {
	const secondOrderFactor = 1.01
	roundingsPerOrder := 7.0
	if s.chain.HasRoundedRates {
		roundingsPerOrder += 3
	}
	return secondOrderFactor * (s.fixedRoundings + roundingsPerOrder*order + roundingsPerMean*s.latestMean())
}

// countFixedRoundings counts the roundings that do not depend on the order. A layer's mass is
// a sum over one task and then over the tasks. A total over the layers takes two products and
// two sums for each. A constant covers math.Exp2, the state count, and the final scaling.
func (s *solver) countFixedRoundings() float64 {
	const roundingsPerLayer, constantRoundings = 4, 32
	count := lumpsPerTask + len(s.taskMasses) + constantRoundings
	for depth := range s.layers {
		maxInDegree := 0
		for c := range s.layers[depth].ExitRates {
			maxInDegree = max(maxInDegree, len(s.layers[depth].Incoming(c)))
		}
		count += maxInDegree + roundingsPerLayer
	}
	return float64(count)
}

func checkTolerance(tolerance, roundingCount float64) error {
	errorBound := roundingCount * unitRoundoff / (1 - 2*truncationShare)
	const quantity = "the float64 rounding error bound, which the tolerance limits,"
	return limits.Check(graph.Work, quantity, graph.LowerBound, errorBound, tolerance)
}

// An enclosure says that a probability is from value to value + truncationError, in units
// of 2^exponent, apart from rounding and underflow. The zero value is exactly 0.
type enclosure struct {
	value, truncationError float64
	exponent               int64
	isPositive             bool
}

// addScaled returns e + factor·other.
func (e enclosure) addScaled(factor float64, other enclosure) enclosure {
	if !other.isPositive {
		return e
	}
	sum := enclosure{exponent: other.exponent, isPositive: true}
	if e.isPositive {
		sum.exponent = max(e.exponent, other.exponent)
	}
	a := scaledFloat{mantissa: 1, exponent: e.exponent}.scaleToExponent(sum.exponent)
	b := scaledFloat{mantissa: factor, exponent: other.exponent}.scaleToExponent(sum.exponent)
	sum.value = a*e.value + b*other.value
	sum.truncationError = a*e.truncationError + b*other.truncationError
	return sum
}

// A cell is one column of one layer's accumulator: a mass, or massColumnCount + a lump.
type cell struct{ depth, column int }

// iterateEnclosures yields every cell at one time, with the omitted terms bounded.
func (s *solver) iterateEnclosures(time int) iter.Seq2[cell, enclosure] {
	return func(yield func(cell, enclosure) bool) {
		tailWeight := scaledFloat{mantissa: 1}
		if !s.isLate[time] {
			tailWeight = s.weights[time].sumTail()
		}
		upstreamMass := 0.0
		for depth := range s.accumulators {
			a := &s.accumulators[depth]
			upstreamMass += a.lastMasses[transientColumn]
			tail := tailWeight.scaleToExponent(a.exponents[time])
			isReached := depth == 0 || s.request.Times[time].Sign() > 0
			yieldColumn := func(column int, sum, lastTerm float64, isAbsorbing, exists bool) bool {
				e := enclosure{
					value:           sum,
					truncationError: tail * upstreamMass,
					exponent:        a.exponents[time],
					isPositive:      true,
				}
				switch {
				case !isReached || !exists:
					e = enclosure{}
				case isAbsorbing:
					e.value += tail * lastTerm
				case s.isLate[time]:
					e.truncationError = 0
				}
				return yield(cell{depth: depth, column: column}, e)
			}
			for column, sum := range a.masses.RawRowView(time) {
				if !yieldColumn(column, sum, a.lastMasses[column], column == absorbedColumn, a.hasStates[column]) {
					return
				}
			}
			if a.lumps == nil {
				continue
			}
			for c, sum := range a.lumps.RawRowView(time) {
				if !yieldColumn(massColumnCount+c, sum, s.current[depth][c], s.layers[depth].ExitRates[c] == 0, true) {
					return
				}
			}
		}
	}
}

// computeBounds widens an enclosure by the rounding and underflow errors.
func (s *solver) computeBounds(e enclosure) (lo, hi float64) {
	if !e.isPositive {
		return 0, 0
	}
	relativeError := s.countRoundings(float64(s.order)) * unitRoundoff
	lo = e.value*(1-relativeError) - 2*underflowBound
	hi = (e.value+e.truncationError)*(1+relativeError) + 2*underflowBound
	return lo, hi
}

// minCertifiedValue returns the value below which underflow could exceed the tolerance.
func (s *solver) minCertifiedValue() float64 {
	return 4 * underflowBound / (s.tolerance * truncationShare)
}

// roundEnclosure returns the certified digits, or an upper bound on a value too small to have any.
func (s *solver) roundEnclosure(e enclosure) numeral.Decimal {
	lo, hi := s.computeBounds(e)
	if lo < s.minCertifiedValue() {
		lo = 0
	}
	return certify.RoundCertifiedDigits(lo, hi, e.exponent, s.request.DigitCount)
}
