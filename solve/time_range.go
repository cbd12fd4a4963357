package solve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// A default range has up to maxRoundStepCount steps, and depends on rangeDigitCount digits of each moment.
const maxRoundStepCount, rangeDigitCount = 20, 4

// DivideTimeRange returns stepCount + 1 equally spaced times, from 0 to end.
func DivideTimeRange(end *big.Rat, stepCount int) ([]*big.Rat, error) {
	if end == nil || stepCount < 1 {
		return nil, fmt.Errorf("invalid time range: end is %v and stepCount is %d", end, stepCount)
	}
	err := limits.Check(graph.Size, "the step count", graph.ExactAmount, float64(stepCount), MaxValues)
	if err != nil {
		return nil, err
	}
	return listEqualSteps(end, stepCount), nil
}

func listEqualSteps(end *big.Rat, stepCount int) []*big.Rat {
	times := make([]*big.Rat, stepCount+1)
	for i := range times {
		times[i] = new(big.Rat).Mul(end, big.NewRat(int64(i), int64(stepCount)))
	}
	return times
}

// ChooseTimeRange returns a round time that is at least five standard deviations past the
// mean absorption time, and a number of round steps to it.
func ChooseTimeRange(ctx context.Context, m ctmc.Model, options ctmc.Options) (end *big.Rat, stepCount int, err error) {
	result, err := Exact(ctx, m, Options{Options: options, DecimalDigits: rangeDigitCount})
	if err != nil {
		return nil, 0, err
	}
	end, stepCount = roundTimeRange(convertToFloat(result.Mean), convertToFloat(result.Variance))
	return end, stepCount, nil
}

func convertToFloat(moment *big.Rat) float64 {
	return numeral.RoundRat(moment, rangeDigitCount).Float64()
}

// roundTimeRange covers the absorption time with the least step that is 1, 2 or 5 times a power of ten.
func roundTimeRange(mean, variance float64) (end *big.Rat, stepCount int) {
	const standardDeviations, minLength, maxLength = 5, 1e-300, 1e300
	round := func(x float64) float64 { return numeral.RoundFloat(min(x, maxLength), rangeDigitCount).Float64() }
	minEnd := round(mean) + standardDeviations*math.Sqrt(round(variance))
	minEnd = max(cmp.Or(minEnd, 1), minLength) // a single vertex is elected at time 0
	for exponent := int64(math.Floor(math.Log10(minEnd / maxRoundStepCount))); ; exponent++ {
		for _, digit := range [...]string{"1", "2", "5"} {
			step := numeral.Decimal{Digits: digit, Exponent: exponent}
			if stepCount = int(math.Ceil(minEnd / step.Float64())); stepCount <= maxRoundStepCount {
				end = step.ToRat()
				return end.Mul(end, big.NewRat(int64(stepCount), 1)), stepCount
			}
		}
	}
}
