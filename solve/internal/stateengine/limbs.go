package stateengine

import (
	"math/big"
	"math/bits"
	"slices"
)

// The algorithms assume that a big.Word has 64 bits, so this fails to compile on a 32-bit platform.
const _ uint = bits.UintSize - 64

// A limbFormat stores a non-negative integer as limbCount little-endian limbs, of which limb k has the
// weight 2^(k·limbBits). The other bits of a word are headroom, in which sums and quotients leave their
// carries pending. An integer is normalised if it has none. The caller guarantees that results fit.
type limbFormat struct {
	limbBits  uint
	limbCount int
}

func (f limbFormat) mask() uint64 { return 1<<(f.limbBits&63) - 1 }

// load sets z to x, and returns z.
func (f limbFormat) load(z *big.Int, x []uint64) *big.Int {
	words := z.Bits()
	words = append(words[:0], make([]big.Word, 2+uint(len(x))*f.limbBits/64)...)
	var position uint
	appendLimb := func(limb uint64) {
		words[position/64] |= big.Word(limb << (position % 64))
		words[position/64+1] |= big.Word(limb >> 1 >> (63 - position%64))
		position += f.limbBits
	}
	var carry uint64
	for _, limb := range x {
		carry += limb
		appendLimb(carry & f.mask())
		carry >>= f.limbBits & 63
	}
	appendLimb(carry)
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
// of its label, and normalises them. A multiplier must be less than 2^limbBits.
func (f limbFormat) multiplyAll(z []uint64, stride int, labels []uint32, multipliers []uint64) {
	if f.limbCount == 1 {
		for i, label := range labels {
			z[i*stride] *= multipliers[label]
		}
		return
	}
	limbBits, mask, highWeight := f.limbBits&63, f.mask(), uint64(1)<<(-f.limbBits&63)
	for i, label := range labels {
		multiplier, k := multipliers[label], i*stride
		var carry uint64
		for top := k + f.limbCount - 1; k < top; k++ {
			high, low := bits.Mul64(z[k], multiplier)
			low, overflow := bits.Add64(low, carry, 0)
			high, _ = bits.Add64(high, 0, overflow)
			z[k] = low & mask
			carry = high*highWeight + low>>limbBits
		}
		z[k] = z[k]*multiplier + carry
	}
}

// copyAll copies the consecutive integers of x, of oldLimbCount limbs each, to z.
func (f limbFormat) copyAll(z, x []uint64, oldLimbCount int) {
	clear(z)
	for ; len(z) > 0; z, x = z[f.limbCount:], x[oldLimbCount:] {
		copy(z[:f.limbCount], x[:oldLimbCount])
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

// boundBitLength returns at least the length of the greatest of the consecutive integers in x.
func (f limbFormat) boundBitLength(x []uint64) int {
	// An integer is the sum of termCount terms below 2^termBits: one for each limb that is
	// read, and one for all the lower limbs, which are below 2^64 in units of the highest.
	termBits, termCount := 0, 1
	for k := f.limbCount - 1; k >= 0 && k*int(f.limbBits)+65 > termBits; k-- {
		var union uint64
		for i := uint(k); i < uint(len(x)); i += uint(f.limbCount) {
			union |= x[i]
		}
		if union != 0 {
			termBits = max(termBits, k*int(f.limbBits)+bits.Len64(union))
			termCount++
		}
	}
	return termBits + bits.Len(uint(termCount-1))
}

// addAll adds to total the normalised integers that start at every stride words of x.
func (f limbFormat) addAll(total *big.Int, x []uint64, stride int) {
	maxTermCount := 1 << min(63-f.limbBits, 20) // that the headroom holds
	sum := make([]uint64, f.limbCount)
	var term big.Int
	for terms := range slices.Chunk(x, maxTermCount*stride) {
		for k := range sum {
			sum[k] = addWords(terms[k:], uint(stride))
		}
		total.Add(total, f.load(&term, sum))
	}
}

// addWords returns the sum of every stride-th word of x. Inlined, its loop would spill registers.
//
//go:noinline
func addWords(x []uint64, stride uint) (sum uint64) {
	for i := uint(0); i < uint(len(x)); i += stride {
		sum += x[i]
	}
	return sum
}

// computeRemainder returns x modulo divisor.
func (f limbFormat) computeRemainder(x []uint64, divisor uint64) (remainder uint64) {
	for _, limb := range slices.Backward(x) {
		remainder = (remainder<<f.limbBits + limb) % divisor
	}
	return remainder
}
