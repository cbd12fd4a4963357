package numeral

import "math/bits"

// ComputeGCD returns the greatest common divisor of a and b, by Stein's algorithm. It is 0 only if both are.
func ComputeGCD(a, b uint64) uint64 {
	if b == 0 {
		return a
	}
	commonShift := bits.TrailingZeros64(a | b)
	b >>= bits.TrailingZeros64(b)
	for a != 0 {
		a >>= bits.TrailingZeros64(a)
		a, b = max(a, b)-min(a, b), min(a, b)
	}
	return b << commonShift
}
