package stateengine

import (
	"math/big"
	"math/bits"

	"tggsolve/internal/numeral"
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
	words := z.Bits()
	words = append(words[:0], make([]big.Word, 2+uint(len(x))*f.limbBits/64)...)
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

// multiplyAll multiplies the integers at every stride words of z, each by the multiplier
// of its label. A multiplier must be less than 2^limbBits.
func (f limbFormat) multiplyAll(z []uint64, stride int, labels []uint32, multipliers []uint64) {
	if f.limbCount == 1 {
		for i, label := range labels {
			z[i*stride] *= multipliers[label]
		}
		return
	}
	// With the multiplier at the top of a word, the high word of a product is its carry.
	alignment, mask := -f.limbBits&63, f.mask()
	for i, label := range labels {
		limbs, multiplier := z[i*stride:][:f.limbCount], multipliers[label]
		aligned := multiplier << alignment
		var carry uint64
		for k, limb := range limbs {
			high, _ := bits.Mul64(limb, aligned)
			low := (limb*multiplier + carry) & mask
			limbs[k] = low
			_, overflow := bits.Sub64(low, carry, 0) // the sum has wrapped if it is less than a summand
			carry, _ = bits.Add64(high, 0, overflow)
		}
	}
}

// copyAll copies the consecutive integers of x, of oldLimbCount limbs each, to z.
func (f limbFormat) copyAll(z, x []uint64, oldLimbCount int) {
	for ; len(z) > 0; z, x = z[f.limbCount:], x[oldLimbCount:] {
		clear(z[copy(z[:f.limbCount], x[:oldLimbCount]):f.limbCount])
	}
}

// multiplyAndAdd sets z = a·z + x. It takes and leaves pending carries in z, and a must fit the headroom.
func (f limbFormat) multiplyAndAdd(z, x []uint64, a uint64) {
	var carry uint64
	for i, limb := range x[:len(z)] {
		sum := z[i] + carry
		z[i], carry = a*(sum&f.mask())+limb, sum>>(f.limbBits&63)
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
	sum := make([]uint64, f.limbCount+128/int(f.limbBits)+1)
	var high, low, carry uint64 // the sum at one position, with the carry from those below
	for position := range sum {
		for i := position; position < f.limbCount && uint(i) < uint(len(x)); i += stride {
			low, carry = bits.Add64(low, x[i], 0)
			high, _ = bits.Add64(high, 0, carry)
		}
		sum[position] = low & f.mask()
		high, low = high>>f.limbBits, low>>f.limbBits|high<<(64-f.limbBits)
	}
	total.Add(total, f.load(new(big.Int), sum))
}

// A divisor is odd·2^shift, prepared for exact division.
type divisor struct {
	odd, inverse uint64 // odd·inverse ≡ 1 (mod 2^64)
	shift        uint
	lowMask      uint64 // 2^shift − 1
	lowWeight    uint64 // 2^(limbBits − shift), which moves those bits of a limb into the one below
}

// newDivisor returns the greatest divisor of d that has a shift of at most limbBits.
func (f limbFormat) newDivisor(d uint32) divisor {
	odd := uint64(d >> bits.TrailingZeros32(d))
	inverse := 3*odd ^ 2 // correct to 5 bits, and each Newton step doubles that
	for range 4 {
		inverse *= 2 - odd*inverse
	}
	shift := min(uint(bits.TrailingZeros32(d)), f.limbBits)
	return divisor{
		odd: odd, inverse: inverse, shift: shift,
		lowMask: 1<<shift - 1, lowWeight: 1 << (f.limbBits - shift),
	}
}

func (d *divisor) value() uint64 { return d.odd << d.shift }

// findCommonDivisor returns gcd(x, d). x may have pending carries.
func (f limbFormat) findCommonDivisor(x []uint64, d *divisor) divisor {
	// Hensel division leaves a carry that is congruent to x times a power of 2, modulo d.odd.
	var carry int64
	for _, limb := range x {
		limb += uint64(carry)
		carry = int64(limb-(limb*d.inverse&f.mask())*d.odd) >> f.limbBits
	}
	odd := numeral.ComputeGCD(d.odd, uint64(max(carry, -carry)))
	return f.newDivisor(uint32(odd << min(d.shift, uint(bits.TrailingZeros64(x[0])))))
}
