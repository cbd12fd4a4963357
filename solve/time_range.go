package solve

import (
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
	const digitCount, standardDeviations, maxStepCount = 4, 5, 20
	result, err := Exact(ctx, m, Options{Options: options, DecimalDigits: digitCount})
	if err != nil {
		return nil, 0, err
	}
	mean := numeral.RoundRat(result.Mean, digitCount).Float64()
	variance := numeral.RoundRat(result.Variance, digitCount).Float64()
	minEnd := max(1, mean+standardDeviations*math.Sqrt(variance))
	for decade := int64(1); ; decade *= 10 {
		for _, stepTenths := range [...]int64{decade, 2 * decade, 5 * decade} {
			stepCount = int(math.Ceil(10 * minEnd / float64(stepTenths)))
			if stepCount <= maxStepCount {
				return big.NewRat(stepTenths*int64(stepCount), 10), stepCount, nil
			}
		}
	}
}
