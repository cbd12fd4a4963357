package graph

import (
	"cmp"
	"math"
	"math/big"
	"strconv"

	"tggsolve/internal/numeral"
	"tggsolve/internal/ratfunc"
)

// A Fraction is an immutable rational number. It is held in two words where it fits,
// and in a big number otherwise. The zero value is 0.
//
// Within package parametric, a rate can instead be symbolic: a function of a parameter. No other package returns one.
type Fraction struct {
	numerator         int64 // never math.MinInt64, so that it can be negated
	denominatorMinus1 int64
	large             *largeValue // set only if the value does not fit the words
}

type largeValue struct {
	rat      big.Rat
	function *ratfunc.Function // if set, it replaces rat, and is not constant
}

func newLargeFraction(value *big.Rat) Fraction {
	large := new(largeValue)
	large.rat.Set(value)
	return Fraction{large: large}
}

// NewInteger returns value as a fraction.
func NewInteger(value int64) Fraction {
	if value == math.MinInt64 {
		return newLargeFraction(big.NewRat(math.MinInt64, 1))
	}
	return Fraction{numerator: value}
}

// NewFraction returns a copy of value, which must not be nil.
func NewFraction(value *big.Rat) Fraction {
	if value.Num().BitLen() < 64 && value.Denom().BitLen() < 64 {
		return Fraction{numerator: value.Num().Int64(), denominatorMinus1: value.Denom().Int64() - 1}
	}
	return newLargeFraction(value)
}

// Words returns f in lowest terms, if its numerator and denominator fit.
func (f Fraction) Words() (numerator, denominator int64, ok bool) {
	return f.numerator, f.denominatorMinus1 + 1, f.large == nil
}

// Int64 returns f, if it is an integer that fits.
func (f Fraction) Int64() (value int64, ok bool) {
	return f.numerator, f.denominatorMinus1 == 0 && f.large == nil
}

// Rat returns f as a new big number.
func (f Fraction) Rat() *big.Rat {
	if f.large != nil {
		return new(big.Rat).Set(&f.large.rat)
	}
	// The words are in lowest terms, so SetFrac's reduction is not needed.
	value := big.NewRat(f.numerator, 1)
	value.Denom().SetInt64(f.denominatorMinus1 + 1)
	return value
}

// Float64 returns f after at most three roundings. It may overflow or underflow.
func (f Fraction) Float64() float64 {
	if f.denominatorMinus1 == 0 && f.large == nil {
		return float64(f.numerator)
	}
	return f.divideAsFloats()
}

func (f Fraction) divideAsFloats() float64 {
	if f.large != nil {
		value, _ := f.large.rat.Float64()
		return value
	}
	return float64(f.numerator) / float64(f.denominatorMinus1+1)
}

// String returns f in the form "3" or "3/4".
func (f Fraction) String() string {
	if value, ok := f.Int64(); ok {
		return strconv.FormatInt(value, 10)
	}
	if f.Function() != nil {
		return f.large.function.Format("x")
	}
	return f.Rat().RatString()
}

// Sign returns −1, 0 or 1.
func (f Fraction) Sign() int {
	if f.large != nil {
		return f.large.computeSign()
	}
	return int(f.numerator>>63) | int(uint64(-f.numerator)>>63)
}

// computeSign returns 1 for a symbolic rate, because its parameter is confined to where the rate is positive.
func (v *largeValue) computeSign() int {
	if v.function != nil {
		return 1
	}
	return v.rat.Sign()
}

// Cmp returns the sign of f − g.
func (f Fraction) Cmp(g Fraction) int {
	if f.large == nil && g.large == nil && f.denominatorMinus1 == g.denominatorMinus1 {
		return cmp.Compare(f.numerator, g.numerator)
	}
	return f.Sub(g).Sign()
}

// Add returns f + g.
func (f Fraction) Add(g Fraction) Fraction {
	a, b, fFits := f.Words()
	c, d, gFits := g.Words()
	if fFits && gFits && areHalfWords(a, b, c, d) {
		return reduce(a*d+c*b, b*d)
	}
	if f.Function() != nil || g.Function() != nil {
		return NewSymbolicFraction(f.convertToFunction().Add(g.convertToFunction()))
	}
	sum := f.Rat()
	return NewFraction(sum.Add(sum, g.Rat()))
}

// Sub returns f − g.
func (f Fraction) Sub(g Fraction) Fraction { return f.Add(g.Mul(NewInteger(-1))) }

// Mul returns f·g.
func (f Fraction) Mul(g Fraction) Fraction {
	a, b, fFits := f.Words()
	c, d, gFits := g.Words()
	if fFits && gFits && areHalfWords(a, b, c, d) {
		return reduce(a*c, b*d)
	}
	if f.Function() != nil || g.Function() != nil {
		return NewSymbolicFraction(f.convertToFunction().Mul(g.convertToFunction()))
	}
	product := f.Rat()
	return NewFraction(product.Mul(product, g.Rat()))
}

// Quo returns f/g, or 0 if g is 0.
func (f Fraction) Quo(g Fraction) Fraction {
	switch sign := int64(g.Sign()); {
	case sign == 0:
		return Fraction{}
	case g.large == nil:
		return f.Mul(Fraction{numerator: sign * (g.denominatorMinus1 + 1), denominatorMinus1: sign*g.numerator - 1})
	case g.Function() != nil:
		return NewSymbolicFraction(f.convertToFunction().Quo(g.large.function))
	}
	return f.Mul(newLargeFraction(new(big.Rat).Inv(&g.large.rat)))
}

// areHalfWords reports whether a·d + c·b cannot overflow. The denominators b and d are positive.
func areHalfWords(a, b, c, d int64) bool { return (max(a, -a)|max(c, -c)|b|d)>>31 == 0 }

func reduce(numerator, denominator int64) Fraction {
	if denominator == 1 {
		return Fraction{numerator: numerator}
	}
	divisor := int64(numeral.ComputeGCD(uint64(max(numerator, -numerator)), uint64(denominator)))
	return Fraction{numerator: numerator / divisor, denominatorMinus1: denominator/divisor - 1}
}
