// Package interval is interval arithmetic of arbitrary precision. Bounds are rounded
// outward, so each result encloses the exact value. Exponents have 64 bits, so
// e^(−10^12) does not underflow.
package interval

import (
	"math"
	"math/big"

	"tggsolve/internal/numeral"
)

// An Interval is the reals from lo·2^exponent to hi·2^exponent. It is immutable.
type Interval struct {
	lo, hi   *big.Int
	exponent int64
}

// Precision is a working precision in bits. Its methods are the arithmetic.
type Precision int64

var one = big.NewInt(1)

// FromInt returns the interval that contains just n, which must not change afterwards.
func FromInt(n *big.Int) Interval { return newInterval(n, n, 0) }

func newInterval(lo, hi *big.Int, exponent int64) Interval {
	return Interval{lo: lo, hi: hi, exponent: exponent}
}

// FromInt64 returns the interval that contains just n.
func FromInt64(n int64) Interval { return FromInt(big.NewInt(n)) }

// FromFloats returns the interval from lo·2^exponent to hi·2^exponent, for 0 ≤ lo ≤ hi.
func FromFloats(lo, hi float64, exponent int64) Interval {
	_, e := math.Frexp(hi)
	toInteger := func(x float64) *big.Int { return big.NewInt(int64(math.Ldexp(x, 60-e))) }
	return newInterval(toInteger(lo), toInteger(hi), exponent+int64(e)-60)
}

// EncloseRat returns an interval that contains x.
func (p Precision) EncloseRat(x *big.Rat) Interval { return p.EncloseQuotient(x.Num(), x.Denom()) }

// EncloseQuotient returns an interval that contains numerator/denominator, for denominator > 0.
func (p Precision) EncloseQuotient(numerator, denominator *big.Int) Interval {
	shift := max(0, int64(p)+int64(denominator.BitLen()-numerator.BitLen()))
	lo := new(big.Int).Lsh(numerator, uint(shift))
	_, remainder := lo.DivMod(lo, denominator, new(big.Int))
	hi := new(big.Int).Add(lo, big.NewInt(int64(remainder.Sign())))
	return p.roundToPrecision(newInterval(lo, hi, -shift))
}

// ComputeHull returns the least interval that contains a and b.
func (p Precision) ComputeHull(a, b Interval) Interval {
	a, b = p.alignExponents(a, b)
	if b.lo.Cmp(a.lo) < 0 {
		a.lo = b.lo
	}
	if b.hi.Cmp(a.hi) > 0 {
		a.hi = b.hi
	}
	return a
}

// IsZero reports whether a contains 0 and nothing else.
func (a Interval) IsZero() bool { return a.lo.Sign() == 0 && a.hi.Sign() == 0 }

// Sign returns the sign of every number in a, or 0 if a contains 0.
func (a Interval) Sign() int { return (a.lo.Sign() + a.hi.Sign()) / 2 }

// Neg returns −a.
func (a Interval) Neg() Interval {
	return newInterval(new(big.Int).Neg(a.hi), new(big.Int).Neg(a.lo), a.exponent)
}

// CountAccurateBits returns about how many leading bits the two bounds share.
func (a Interval) CountAccurateBits() int {
	if a.lo.Cmp(a.hi) == 0 {
		return math.MaxInt32
	}
	return a.countBits() - new(big.Int).Sub(a.hi, a.lo).BitLen() - 1
}

// LowerBound returns the lower bound as mantissa·2^exponent. The caller must not modify mantissa.
func (a Interval) LowerBound() (mantissa *big.Int, exponent int64) { return a.lo, a.exponent }

func (a Interval) countBits() int { return max(a.lo.BitLen(), a.hi.BitLen()) }

// roundToExponent returns a, rounded outwards to multiples of 2^exponent.
func (a Interval) roundToExponent(exponent int64) Interval {
	switch shift := exponent - a.exponent; {
	case shift == 0 || a.IsZero():
		return newInterval(a.lo, a.hi, exponent)
	case shift < 0:
		return newInterval(new(big.Int).Lsh(a.lo, uint(-shift)), new(big.Int).Lsh(a.hi, uint(-shift)), exponent)
	default:
		shift = min(shift, int64(a.countBits()+1))
		hi := new(big.Int).Neg(a.hi)
		hi.Neg(hi.Rsh(hi, uint(shift))) // rounds up
		return newInterval(new(big.Int).Rsh(a.lo, uint(shift)), hi, exponent)
	}
}

func (p Precision) roundToPrecision(a Interval) Interval {
	return a.roundToExponent(a.exponent + max(0, int64(a.countBits())-int64(p)))
}

// alignExponents gives a and b one exponent, keeping p bits of the larger.
func (p Precision) alignExponents(a, b Interval) (Interval, Interval) {
	switch {
	case a.IsZero():
		return a.roundToExponent(b.exponent), b
	case b.IsZero():
		return a, b.roundToExponent(a.exponent)
	}
	highestBit := max(a.exponent+int64(a.countBits()), b.exponent+int64(b.countBits()))
	exponent := max(highestBit-int64(p), min(a.exponent, b.exponent))
	return a.roundToExponent(exponent), b.roundToExponent(exponent)
}

// Add returns a + b.
func (p Precision) Add(a, b Interval) Interval {
	a, b = p.alignExponents(a, b)
	return newInterval(new(big.Int).Add(a.lo, b.lo), new(big.Int).Add(a.hi, b.hi), a.exponent)
}

// Mul returns a × b.
func (p Precision) Mul(a, b Interval) Interval {
	lo, hi := new(big.Int).Mul(a.lo, b.lo), new(big.Int).Mul(a.hi, b.hi)
	if a.lo.Sign() < 0 || b.lo.Sign() < 0 {
		for _, corner := range [...]*big.Int{lo, hi, new(big.Int).Mul(a.lo, b.hi), new(big.Int).Mul(a.hi, b.lo)} {
			if corner.Cmp(lo) < 0 {
				lo = corner
			}
			if corner.Cmp(hi) > 0 {
				hi = corner
			}
		}
	}
	return p.roundToPrecision(newInterval(lo, hi, a.exponent+b.exponent))
}

// Pow returns a^n for n ≥ 0. It loses about log₂ n bits.
func (p Precision) Pow(a Interval, n int64) Interval {
	if n == 0 {
		return FromInt(one)
	}
	if n == 1 {
		return a
	}
	half := p.Pow(a, n/2)
	square := p.Mul(half, half)
	if n%2 == 1 {
		return p.Mul(square, a)
	}
	return square
}

// RoundBounds returns both bounds of a, which must not be negative, rounded to
// digitCount significant digits. If they agree, so does every number between.
func (a Interval) RoundBounds(digitCount int) (lo, hi numeral.Decimal) {
	const maxUnscaledExponent, guardBits = 4096, 128
	// A power of ten brings a very large or small value near 1, where exact division is cheap.
	var decimalShift int64
	if highestBit := a.exponent + int64(a.countBits()); max(highestBit, -highestBit) > maxUnscaledExponent {
		p := Precision(a.countBits() + guardBits)
		decimalShift = int64(float64(highestBit) * math.Log10(2))
		base := FromInt64(10)
		if decimalShift > 0 {
			base = p.EncloseRat(big.NewRat(1, 10))
		}
		a = p.Mul(a, p.Pow(base, max(decimalShift, -decimalShift)))
	}
	denominator := new(big.Int).Lsh(one, uint(max(0, -a.exponent)))
	roundBound := func(mantissa *big.Int) numeral.Decimal {
		d := numeral.RoundQuotient(new(big.Int).Lsh(mantissa, uint(max(0, a.exponent))), denominator, digitCount)
		d.Exponent += decimalShift
		return d
	}
	return roundBound(a.lo), roundBound(a.hi)
}
