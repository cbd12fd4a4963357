package stateengine

import (
	"math/big"
	"math/bits"
)

// The algorithms assume that a big.Word has 64 bits, so this fails to compile on a 32-bit platform.
const _ uint = bits.UintSize - 64

// A limbFormat stores a non-negative integer as limbCount little-endian limbs of limbBits each.
// The other bits of a word are headroom: a sum of multiples needs no carries while its
// coefficients add up to less than 2^(63 − limbBits). The caller guarantees that results fit.
type limbFormat struct {
	limbBits  uint
	limbCount int
}

func (f limbFormat) mask() uint64 { return 1<<(f.limbBits&63) - 1 }

// load sets z to x, which has no pending carries, and returns z.
func (f limbFormat) load(z *big.Int, x []uint64) *big.Int {
	words := append(z.Bits()[:0], make([]big.Word, 2+uint(len(x))*f.limbBits/64)...)
	for i, limb := range x {
		position := uint(i) * f.limbBits
		words[position/64] |= big.Word(limb << (position % 64))
		words[position/64+1] |= big.Word(limb >> 1 >> (63 - position%64))
	}
	return z.SetBits(words)
}

// store sets z to x.
func (f limbFormat) store(z []uint64, x *big.Int) {
	words := x.Bits()
	for i := range z {
		position := uint(i) * f.limbBits
		var limb big.Word
		if index := int(position / 64); index+1 < len(words) {
			limb = words[index]>>(position%64) | words[index+1]<<1<<(63-position%64)
		} else if index < len(words) {
			limb = words[index] >> (position % 64)
		}
		z[i] = uint64(limb) & f.mask()
	}
}

// propagateCarries reduces each limb of z to limbBits.
func (f limbFormat) propagateCarries(z []uint64) {
	var carry uint64
	for i, limb := range z {
		limb += carry
		z[i], carry = limb&f.mask(), limb>>(f.limbBits&63)
	}
}

// multiply sets z = a·x, where x has no pending carries. The lengths may differ.
func (f limbFormat) multiply(z, x []uint64, a uint64) {
	limbBits := f.limbBits & 63
	var carry uint64
	for i := range z {
		high, low := uint64(0), carry
		if i < len(x) {
			var overflow uint64
			high, low = bits.Mul64(x[i], a)
			low, overflow = bits.Add64(low, carry, 0)
			high, _ = bits.Add64(high, 0, overflow)
		}
		z[i], carry = low&f.mask(), high<<(-limbBits&63)|low>>limbBits
	}
}

// findMaxBitLength returns the length of the greatest of the consecutive integers in x.
func (f limbFormat) findMaxBitLength(x []uint64) int {
	for position := f.limbCount - 1; position >= 0; position-- {
		var union uint64
		for i := position; i < len(x); i += f.limbCount {
			union |= x[i]
		}
		if union != 0 {
			return position*int(f.limbBits) + bits.Len64(union)
		}
	}
	return 0
}

// addAll adds to total the integers that start at every stride words of x.
func (f limbFormat) addAll(total *big.Int, x []uint64, stride int) {
	sum := make([]uint64, f.limbCount+64/int(f.limbBits)+1)
	var high, low uint64
	for position := range sum {
		for i := position; position < f.limbCount && i < len(x); i += stride {
			var overflow uint64
			low, overflow = bits.Add64(low, x[i], 0)
			high += overflow
		}
		sum[position] = low & f.mask()
		high, low = high>>f.limbBits, high<<(64-f.limbBits)|low>>f.limbBits
	}
	total.Add(total, f.load(new(big.Int), sum))
}

// A divisor is odd·2^shift, prepared for exact division.
type divisor struct {
	odd, inverse uint64 // odd·inverse ≡ 1 (mod 2^64)
	shift        uint
}

// newDivisor returns the greatest divisor of d that [limbFormat.divide] accepts.
func (f limbFormat) newDivisor(d uint32) divisor {
	shift := uint(bits.TrailingZeros32(d))
	odd := uint64(d >> shift)
	inverse := 3*odd ^ 2 // correct to 5 bits, and each Newton step doubles that
	for range 4 {
		inverse *= 2 - odd*inverse
	}
	return divisor{odd: odd, inverse: inverse, shift: min(shift, f.limbBits)}
}

func (d *divisor) value() uint64 { return d.odd << d.shift }

// divide sets z = x/d by Hensel division, which needs no trial quotients, and propagates the carries
// of x on the way. d must be less than 2^(63 − limbBits). If the result is false, d does not divide x,
// z is undefined, and remainder is for [limbFormat.findCommonDivisor].
func (f limbFormat) divide(z, x []uint64, d *divisor) (remainder int64, isExact bool) {
	limbBits, mask := f.limbBits&63, f.mask()
	z = z[:len(x)]
	quotient := x[0] * d.inverse & mask
	remainder = int64(x[0]-quotient*d.odd) >> limbBits
	for i := 1; i < len(x); i++ {
		low := quotient >> (d.shift & 63)
		limb := x[i] + uint64(remainder)
		quotient = limb * d.inverse & mask
		remainder = int64(limb-quotient*d.odd) >> limbBits
		z[i-1] = low | quotient<<((limbBits-d.shift)&63)&mask
	}
	z[len(x)-1] = quotient >> (d.shift & 63)
	return remainder, uint64(remainder)|x[0]&(1<<(d.shift&63)-1) == 0
}

// findCommonDivisor returns gcd(x, d), given the remainder of their division.
// That is congruent to x times a power of 2, modulo d.odd.
func (f limbFormat) findCommonDivisor(x []uint64, d *divisor, remainder int64) divisor {
	odd := computeGCD(d.odd, uint64(max(remainder, -remainder)))
	return f.newDivisor(uint32(odd << min(d.shift, uint(bits.TrailingZeros64(x[0])))))
}

func computeGCD(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
