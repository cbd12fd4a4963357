package stateengine

import (
	"math/big"
	"math/bits"
)

// The functions of this file work on non-negative integers of fixed width, stored as
// little-endian limbs. The caller guarantees that results fit. They avoid the
// normalisation, allocation and dispatch that dominate big.Int at tens of limbs.

type limb = big.Word

// The algorithms assume 64-bit limbs, so this fails to compile on a 32-bit platform.
const _ uint = bits.UintSize - 64

// addProduct sets z += a·x. len(z) ≥ len(x).
func addProduct(z, x []limb, a uint) {
	var carry uint
	head := z[:len(x)]
	for i := range x {
		high, low := accumulateProduct(0, uint(head[i]), x[i], a)
		head[i], carry = finishLimb(high, low, carry)
	}
	addCarry(z[len(x):], carry)
}

// addTwoProducts sets z += a·x + b·y in one pass. len(z) ≥ len(x) = len(y), and a + b < 2^64.
func addTwoProducts(z, x, y []limb, a, b uint) {
	var carry uint
	head := z[:len(x)]
	y = y[:len(x)]
	for i := range x {
		high, low := accumulateProduct(0, uint(head[i]), x[i], a)
		high, low = accumulateProduct(high, low, y[i], b)
		head[i], carry = finishLimb(high, low, carry)
	}
	addCarry(z[len(x):], carry)
}

// addFourProducts sets z += Σ a[k]·x[k] in one pass. The x[k] have one length, at most
// len(z), and Σ a[k] < 2^64.
func addFourProducts(z []limb, x *[4][]limb, a *[4]uint) {
	x0 := x[0]
	x1, x2, x3, head := x[1][:len(x0)], x[2][:len(x0)], x[3][:len(x0)], z[:len(x0)]
	var carry uint
	for i := range x0 {
		high, low := accumulateProduct(0, uint(head[i]), x0[i], a[0])
		high, low = accumulateProduct(high, low, x1[i], a[1])
		high, low = accumulateProduct(high, low, x2[i], a[2])
		high, low = accumulateProduct(high, low, x3[i], a[3])
		head[i], carry = finishLimb(high, low, carry)
	}
	addCarry(z[len(x0):], carry)
}

// accumulateProduct returns the two-word number (high, low) plus a·x.
func accumulateProduct(high, low uint, x limb, a uint) (sumHigh, sumLow uint) {
	productHigh, productLow := bits.Mul64(uint64(x), uint64(a))
	productLow, overflow := bits.Add64(uint64(low), productLow, 0)
	productHigh, _ = bits.Add64(productHigh, uint64(high), overflow)
	return uint(productHigh), uint(productLow)
}

// finishLimb adds the previous carry to (high, low). It comes last, which keeps the
// products of consecutive limbs independent.
func finishLimb(high, low, carry uint) (result limb, nextCarry uint) {
	sum, overflow := bits.Add64(uint64(low), uint64(carry), 0)
	next, _ := bits.Add64(uint64(high), 0, overflow)
	return limb(sum), uint(next)
}

func addCarry(z []limb, carry uint) {
	for i := 0; carry != 0; i++ {
		var sum uint
		sum, carry = bits.Add(uint(z[i]), carry, 0)
		z[i] = limb(sum)
	}
}

// scaleLimbs sets z *= a.
func scaleLimbs(z []limb, a uint) {
	var carry uint
	for i := range z {
		high, low := bits.Mul(uint(z[i]), a)
		z[i], carry = finishLimb(high, low, carry)
	}
}

// A divisor is the word odd·2^shift, prepared for exact division.
type divisor struct {
	odd, inverse uint // odd·inverse ≡ 1 (mod 2^64)
	shift        uint
}

func newDivisor(d uint) divisor {
	shift := uint(bits.TrailingZeros(d))
	odd := d >> shift
	inverse := 3*odd ^ 2 // correct to 5 bits, and each Newton step doubles that
	for range 4 {
		inverse *= 2 - odd*inverse
	}
	return divisor{odd: odd, inverse: inverse, shift: shift}
}

// divideExactly sets z = x/d by Hensel division, which needs no trial quotients, and
// returns 1. If d does not divide x, z is undefined, and the result is the least
// factor f for which d divides f·x. len(x) > len(z), and x must be less than 2^(64·len(z)).
func (d divisor) divideExactly(z, x []limb) (missingFactor uint) {
	x = x[:len(z)+1]
	shift := d.shift & 63
	var borrow uint
	for i := range z {
		shifted := uint(x[i])>>shift | uint(x[i+1])<<1<<(63-shift)
		difference, underflow := bits.Sub(shifted, borrow, 0)
		quotient := difference * d.inverse
		z[i] = limb(quotient)
		high, _ := bits.Mul(quotient, d.odd)
		borrow = high + underflow
	}
	if trailingZeros := uint(bits.TrailingZeros(uint(x[0]))); trailingZeros < shift {
		// The shift discarded set bits, so the odd part is tested on x itself.
		return divisor{odd: d.odd, inverse: d.inverse}.divideExactly(z, x) << (shift - trailingZeros)
	}
	if borrow == 0 {
		return 1
	}
	// The borrow is congruent to x times a unit, modulo d.odd.
	return d.odd / computeGCD(d.odd, borrow)
}

func computeGCD(a, b uint) uint {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// viewAsInt returns x as a big.Int that shares its storage.
func viewAsInt(x []limb) *big.Int { return new(big.Int).SetBits(x[:len(x):len(x)]) }
