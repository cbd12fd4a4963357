package solve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// DivideTimeRange returns stepCount + 1 equally spaced times, from 0 to end.
func DivideTimeRange(end *big.Rat, stepCount int) ([]*big.Rat, error) {
	if end == nil || stepCount < 1 {
		return nil, fmt.Errorf("invalid time range: end is %v and stepCount is %d", end, stepCount)
	}
	err := graph.CheckLimit(graph.Size, "the step count", graph.ExactAmount, float64(stepCount), MaxValues)
	if err != nil {
		return nil, err
	}
	times := make([]*big.Rat, stepCount+1)
	for i := range times {
		times[i] = new(big.Rat).Mul(end, big.NewRat(int64(i), int64(stepCount)))
	}
	return times, nil
}

// ChooseTimeRange returns a round time that is at least five standard deviations past the
// mean absorption time, and a number of round steps to it.
func ChooseTimeRange(ctx context.Context, m ctmc.Model, options ctmc.Options) (end *big.Rat, stepCount int, err error) {
	const digitCount, standardDeviations = 4, 5
	result, err := Exact(ctx, m, Options{Options: options, DecimalDigits: digitCount})
	if err != nil {
		return nil, 0, err
	}
	mean := numeral.RoundRat(result.Mean, digitCount).Float64()
	variance := numeral.RoundRat(result.Variance, digitCount).Float64()
	end, stepCount = roundTimeRange(mean + standardDeviations*math.Sqrt(variance))
	return end, stepCount, nil
}

// roundTimeRange covers minEnd with the least step of the form 1, 2 or 5 times a power of ten.
func roundTimeRange(minEnd float64) (end *big.Rat, stepCount int) {
	const maxStepCount = 20
	minEnd = cmp.Or(minEnd, 1) // a single vertex is elected at time 0
	for exponent := int64(math.Floor(math.Log10(minEnd / maxStepCount))); ; exponent++ {
		for _, digit := range [...]string{"1", "2", "5"} {
			step := numeral.Decimal{Digits: digit, Exponent: exponent}
			if stepCount = int(math.Ceil(minEnd / step.Float64())); stepCount <= maxStepCount {
				end = step.ToRat()
				return end.Mul(end, big.NewRat(int64(stepCount), 1)), stepCount
			}
		}
	}
}
