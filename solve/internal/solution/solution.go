// Package solution holds what the engines compute, in a form that does not depend on the engine.
package solution

import (
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// An Absorption describes where and when the chain is absorbed. Equal values may share a pointer.
type Absorption struct {
	Size          ctmc.Size
	Probabilities []*big.Rat // of election, by vertex
	NoLeader      *big.Rat

	Mean, Variance *big.Rat // of the absorption time
	MomentDigits   int      // to which Mean and Variance are rounded, or 0
	VarianceDigits int      // to which Variance alone is certified, or 0
	IsApproximate  bool
}

// ComputeVariance returns E[T²] − E[T]².
func ComputeVariance(mean, secondMoment *big.Rat) *big.Rat {
	// One GCD instead of the two that big.Rat would take.
	squareNumerator := new(big.Int).Mul(mean.Num(), mean.Num())
	denominator := new(big.Int).Mul(mean.Denom(), mean.Denom())
	numerator := new(big.Int).Mul(secondMoment.Num(), denominator)
	numerator.Sub(numerator, squareNumerator.Mul(squareNumerator, secondMoment.Denom()))
	return new(big.Rat).SetFrac(numerator, denominator.Mul(denominator, secondMoment.Denom()))
}

// FindRange returns the least and the greatest of values, or nil if there are none.
func FindRange(values []*big.Rat) (least, greatest *big.Rat) {
	for _, value := range values {
		switch {
		case least == nil:
			least, greatest = value, value
		case numeral.AreEqual(value, least) || numeral.AreEqual(value, greatest):
		case value.Cmp(least) < 0:
			least = value
		case value.Cmp(greatest) > 0:
			greatest = value
		}
	}
	return least, greatest
}

// ComputeDeviation returns the larger of greatest − 1/vertexCount and 1/vertexCount − least.
func ComputeDeviation(least, greatest *big.Rat, vertexCount int) *big.Rat {
	uniform := big.NewRat(1, int64(vertexCount))
	below, above := new(big.Rat).Sub(uniform, least), new(big.Rat).Sub(greatest, uniform)
	if below.Cmp(above) > 0 {
		return below
	}
	return above
}

// MaxValues is the limit on the numbers in a transient result, over all its times.
const MaxValues = 50_000_000

// A Request says which transient values to compute.
type Request struct {
	ctmc.Options
	Times          []*big.Rat
	Quantiles      []*big.Rat // levels strictly between 0 and 1
	ListsStates    bool
	SkipsSurvivors bool
	DigitCount     int

	// ChooseTimes, if set, replaces Times by at most as many, once the moments of the absorption time are known.
	ChooseTimes func(mean, variance float64) []*big.Rat
}

// CheckValueCount rejects a result that would have more than [MaxValues] numbers.
func (r Request) CheckValueCount(vertexCount int, listedStateCount float64) error {
	valueCount := (2*float64(vertexCount) + listedStateCount) * float64(max(1, len(r.Times)))
	const quantity = "the number of values (times × listed states and vertices)"
	return limits.Check(graph.Size, quantity, graph.LowerBound, valueCount, MaxValues)
}

// A Snapshot has the fields of solve.Snapshot, which documents them.
type Snapshot struct {
	T             *big.Rat
	Finished      numeral.Decimal
	NoLeader      numeral.Decimal
	Elected       []numeral.Decimal
	Survivors     []numeral.Decimal
	MeanSurvivors numeral.Decimal
	States        []numeral.Decimal
}

// Gather returns values[i] for each i in indexes, or nil if there are none.
func Gather[T any](values []T, indexes []uint32) []T {
	if len(indexes) == 0 {
		return nil
	}
	gathered := make([]T, len(indexes))
	for i, index := range indexes {
		gathered[i] = values[index]
	}
	return gathered
}
