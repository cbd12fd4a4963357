// Package certify turns enclosures of real numbers into correctly rounded decimals.
package certify

import (
	"context"
	"fmt"
	"math"

	"tggsolve/internal/interval"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

const (
	// GuardBits is the precision, beyond that of the digits, at which evaluation starts.
	GuardBits = 96
	// maxPrecisionBits is the working precision at which evaluation stops.
	maxPrecisionBits = 1 << 20
	// tieGuardBits is the accuracy, beyond that of the digits, at which a value that
	// is still on both sides of a rounding boundary counts as a tie.
	tieGuardBits = 256
)

// ConvertDigitsToBits returns the number of bits that digitCount decimal digits hold.
func ConvertDigitsToBits(digitCount int) int { return int(float64(digitCount) * math.Log2(10)) }

// EvaluateAdaptively doubles the precision until every interval that evaluate
// returns is narrow enough to be rounded to digitCount significant digits.
func EvaluateAdaptively(
	ctx context.Context, digitCount int, evaluate func(interval.Precision) ([]interval.Interval, error),
) ([]numeral.Decimal, error) {
	for p := interval.Precision(ConvertDigitsToBits(digitCount) + GuardBits); p <= maxPrecisionBits; p *= 2 {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		values, err := evaluate(p)
		if err != nil {
			return nil, err
		}
		if decimals, ok := roundIntervals(values, digitCount); ok {
			return decimals, nil
		}
	}
	quantity := fmt.Sprintf("the precision in bits for digits=%d", digitCount)
	return nil, &graph.LimitError{Resource: graph.Work, Quantity: quantity, Limit: maxPrecisionBits}
}

func roundIntervals(values []interval.Interval, digitCount int) ([]numeral.Decimal, bool) {
	requiredBits := ConvertDigitsToBits(digitCount)
	for _, value := range values {
		if !value.IsZero() && (value.Sign() <= 0 || value.CountAccurateBits() < requiredBits) {
			return nil, false
		}
	}
	decimals := make([]numeral.Decimal, len(values))
	for i, value := range values {
		if value.IsZero() {
			continue
		}
		lo, hi := value.RoundBounds(digitCount)
		if lo != hi && value.CountAccurateBits() >= requiredBits+tieGuardBits {
			// A value such as 1/8 − e^(−10^9) is a tie at any feasible precision.
			// One more digit is then certain.
			lo, hi = value.RoundBounds(digitCount + 1)
		}
		if lo != hi {
			return nil, false
		}
		decimals[i] = lo
	}
	return decimals, true
}

// RoundCertifiedDigits returns the longest rounding, of up to maxDigits, that is the
// same from lo·2^exponent to hi·2^exponent. If there is none, it returns an upper bound.
func RoundCertifiedDigits(lo, hi float64, exponent int64, maxDigits int) numeral.Decimal {
	const minNormalExponent, minNormalValue = -900, 1e-300
	if hi == 0 {
		return numeral.Decimal{}
	}
	lo = max(lo, 0)
	roundBounds := interval.FromFloats(lo, hi, exponent).RoundBounds
	if exponent > minNormalExponent && math.Ldexp(lo, int(exponent)) > minNormalValue { // ten times as fast
		roundBounds = func(digitCount int) (numeral.Decimal, numeral.Decimal) {
			return numeral.RoundFloat(math.Ldexp(lo, int(exponent)), digitCount),
				numeral.RoundFloat(math.Ldexp(hi, int(exponent)), digitCount)
		}
	}
	for digitCount := maxDigits; digitCount > 0 && lo > 0; digitCount-- {
		if a, b := roundBounds(digitCount); a == b {
			return a
		}
	}
	const logarithmMargin = 0.01 // far above the rounding error of the logarithm
	logarithm := math.Log10(hi) + float64(exponent)*math.Log10(2)
	return numeral.NewUpperBound(int64(math.Floor(logarithm+logarithmMargin)) + 1)
}
