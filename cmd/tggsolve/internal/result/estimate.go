package result

import (
	"fmt"
	"math"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
)

// EstimateDigits is the default number of significant digits of a sample statistic.
const EstimateDigits = 4

// formatInterval returns the confidence interval of an estimate, as in "[0.0981, 0.102]".
// The bounds are rounded outwards, so that the printed interval keeps its confidence level.
func formatInterval(estimate simulate.Estimate, digitCount int) string {
	if math.IsNaN(estimate.High) {
		return "[unknown]"
	}
	return fmt.Sprintf("[%v, %v]",
		newBoundCell(estimate.Low, digitCount, math.Floor), newBoundCell(estimate.High, digitCount, math.Ceil))
}

func newBoundCell(bound float64, digitCount int, round func(float64) float64) report.Cell {
	const maxFloatDigits = 15
	if bound != 0 && digitCount <= maxFloatDigits {
		scale := math.Pow10(digitCount - 1 - int(math.Floor(math.Log10(math.Abs(bound)))))
		bound = round(bound*scale) / scale
	}
	return report.NewFloatCell(bound, digitCount)
}

// describeSample returns a phrase such as "100,000 runs from seed 1".
func describeSample(sample *simulate.Sample, seed uint64) string {
	return fmt.Sprintf("%s from seed %d", numeral.FormatPlural(int(sample.Runs), "run", "runs"), seed)
}

// newQuotedFloatCell returns a statistic that JSON quotes, as it does the exact values of the same column.
func newQuotedFloatCell(x float64, digitCount int) report.Cell {
	if math.IsNaN(x) {
		return report.Cell{}
	}
	return report.NewNumberCell(numeral.RoundFloat(x, digitCount))
}

// An Answer holds either a solution or a sample.
type Answer struct {
	Solution  *solve.Result
	Precision Precision // in which to show Solution
	Sample    *simulate.Sample
	Seed      uint64 // of Sample
}
