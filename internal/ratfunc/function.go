// Package ratfunc is exact arithmetic on rational functions of one variable.
//
// A denominator is never multiplied out. It stays a product of the short polynomials that the computation has divided
// by, which in a Markov chain are the exit rates. A common denominator is then a merge of sorted lists, and a
// fraction is reduced by testing each short factor modulo a prime. No GCD of two long polynomials is needed.
package ratfunc

import (
	"math/big"
	"slices"
	"sync"

	"tggsolve/internal/intpoly"
)

// A Function is numerator / (scale · Π factor^exponent). It is immutable.
type Function struct {
	numerator intpoly.Poly
	scale     *big.Int // positive
	powers    []power  // sorted by their distinct factors, which need not be coprime
}

type power struct {
	*factor
	exponent int
}

// A factor is a primitive polynomial of positive degree, with a positive leading coefficient.
type factor struct {
	poly  intpoly.Poly
	image intpoly.Image
}

func newFactor(primitive intpoly.Poly) *factor {
	return &factor{poly: primitive, image: intpoly.NewImage(primitive)}
}

// compareFactors depends on the coefficients alone, so that no result depends on the order of the workers.
func compareFactors(a, b *factor) int {
	if a == b {
		return 0
	}
	if order := slices.Compare(a.image, b.image); order != 0 {
		return order
	}
	return intpoly.Compare(a.poly, b.poly)
}

// mergePowers returns the factors of a and b. Where both have one, its exponent is combine of theirs.
func mergePowers(a, b []power, combine func(m, n int) int) []power {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	merged := make([]power, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch order := compareFactors(a[0].factor, b[0].factor); {
		case order < 0:
			merged, a = append(merged, a[0]), a[1:]
		case order > 0:
			merged, b = append(merged, b[0]), b[1:]
		default:
			merged = append(merged, power{a[0].factor, combine(a[0].exponent, b[0].exponent)})
			a, b = a[1:], b[1:]
		}
	}
	return append(append(merged, a...), b...)
}

func addExponents(m, n int) int { return m + n }

func sumDegrees(powers []power) (degree int) {
	for _, p := range powers {
		degree += p.exponent * p.poly.Degree()
	}
	return degree
}

var (
	bigOne = big.NewInt(1)
	one    = NewConstant(big.NewRat(1, 1))
)

// NewConstant returns the function that has this value everywhere.
func NewConstant(value *big.Rat) *Function {
	return &Function{numerator: intpoly.New(value.Num()), scale: new(big.Int).Set(value.Denom())}
}

// loadSmallIntegers has the commonest rates, which would otherwise be allocated for each transition.
var loadSmallIntegers = sync.OnceValue(func() []*Function {
	functions := make([]*Function, 256)
	for value := range functions {
		functions[value] = NewConstant(big.NewRat(int64(value), 1))
	}
	return functions
})

// NewInteger is [NewConstant] for an integer.
func NewInteger(value int64) *Function {
	if table := loadSmallIntegers(); 0 <= value && value < int64(len(table)) {
		return table[value]
	}
	return &Function{numerator: intpoly.NewFromInts(value), scale: bigOne}
}

// NewVariable returns the identity function.
func NewVariable() *Function { return &Function{numerator: intpoly.NewFromInts(0, 1), scale: bigOne} }

// IsZero reports whether f is 0 everywhere.
func (f *Function) IsZero() bool { return len(f.numerator) == 0 }

// Constant returns the value of the reduced function f, if that does not depend on the variable.
func (f *Function) Constant() (value *big.Rat, isConstant bool) {
	switch {
	case f.IsZero():
		return new(big.Rat), true
	case f.Degree() > 0:
		return nil, false
	}
	return new(big.Rat).SetFrac(&f.numerator[0], f.scale), true
}

// Degree returns the greater of the degrees of the numerator and the denominator.
func (f *Function) Degree() int { return max(f.numerator.Degree(), sumDegrees(f.powers)) }

// CountWords bounds the length of a coefficient, apart from the carries of sums.
func (f *Function) CountWords() int {
	denominatorWords := len(f.scale.Bits())
	for _, p := range f.powers {
		denominatorWords += p.exponent * p.poly.CountWords()
	}
	return max(f.numerator.CountWords(), denominatorWords)
}

// CountBytes returns about the memory that f does not share with other functions.
func (f *Function) CountBytes() int {
	const bytesPerInt, bytesPerPower = 48, 16
	return len(f.numerator)*(bytesPerInt+8*f.numerator.CountWords()) + bytesPerPower*len(f.powers)
}

// Numerator returns the numerator, which the caller must not modify.
func (f *Function) Numerator() intpoly.Poly { return f.numerator }

// ExpandDenominator multiplies the denominator out. Its leading coefficient is positive.
func (f *Function) ExpandDenominator() intpoly.Poly {
	long, short, _ := multiplyByPowers(intpoly.New(f.scale), one.numerator, f.powers, nil)
	return long.Mul(short)
}

// Format writes f as in "9*x/(20*x + 10)".
func (f *Function) Format(variable string) string {
	return intpoly.FormatQuotient(f.numerator, f.ExpandDenominator(), variable)
}

// Add returns f + g, reduced.
func (f *Function) Add(g *Function) *Function {
	sum, _ := sumDirectly([]*Function{one, one}, []*Function{f, g}, Budget{})
	return sum.Reduce()
}

// Mul returns f·g, reduced.
func (f *Function) Mul(g *Function) *Function {
	product, _ := sumDirectly([]*Function{g}, []*Function{f}, Budget{})
	return product.Reduce()
}

// Quo returns f/g, reduced. g must not be zero. Its numerator becomes a factor, so it should be short.
func (f *Function) Quo(g *Function) *Function {
	content, primitive := g.numerator.SplitContent()
	quotient := &Function{numerator: f.numerator, scale: new(big.Int).Mul(f.scale, content), powers: f.powers}
	if len(g.powers) > 0 || g.scale.BitLen() > 1 {
		quotient.numerator = f.numerator.Mul(g.ExpandDenominator())
	}
	if content.Sign() < 0 {
		quotient.numerator = quotient.numerator.Scale(big.NewInt(-1))
		quotient.scale.Neg(quotient.scale)
	}
	if primitive.Degree() > 0 {
		quotient.powers = mergePowers(f.powers, []power{{newFactor(primitive), 1}}, addExponents)
	}
	return quotient.Reduce()
}

// Reduce returns f in lowest terms: its numerator and denominator have no common factor, not even an integer.
func (f *Function) Reduce() *Function {
	if f.IsZero() {
		return &Function{scale: bigOne}
	}
	reduced := *f
	if len(f.powers) > 0 {
		reduced.cancelFactors()
	}
	// The factors are primitive, so by Gauss's lemma the scale is the content of the denominator.
	if f.scale.BitLen() > 1 {
		divisor := reduced.numerator.FindCommonDivisor(f.scale)
		reduced.numerator = reduced.numerator.DivideByInt(divisor)
		reduced.scale = divisor.Quo(f.scale, divisor)
	}
	return &reduced
}

// cancelFactors divides the numerator and each factor by their GCD. They are then
// coprime, and they stay so when the numerator is divided further.
func (f *Function) cancelFactors() {
	image := intpoly.NewImage(f.numerator)
	kept := make([]power, 0, len(f.powers))
	var cofactors []power
	for _, p := range f.powers {
		for p.exponent > 0 && image.MayShareFactor(p.image) {
			quotient, isMultiple := f.numerator.Divide(p.poly)
			if !isMultiple {
				divisor, _ := intpoly.ComputeGCD(f.numerator, p.poly, nil)
				if divisor.Degree() == 0 {
					break
				}
				quotient, _ = f.numerator.Divide(divisor)
				cofactor, _ := p.poly.Divide(divisor)
				cofactors = mergePowers(cofactors, []power{{newFactor(cofactor), 1}}, addExponents)
			}
			f.numerator, image = quotient, intpoly.NewImage(quotient)
			p.exponent--
		}
		if p.exponent > 0 {
			kept = append(kept, p)
		}
	}
	f.powers = mergePowers(kept, cofactors, addExponents)
}

// HasPositiveCoefficients reports whether f is not zero and has no negative
// coefficient. It is then positive wherever the variable is.
func (f *Function) HasPositiveCoefficients() bool {
	hasSignChange := func(p power) bool { return p.poly.CountSignChanges() > 0 }
	return !f.IsZero() && f.numerator.Leading().Sign() > 0 && f.numerator.CountSignChanges() == 0 &&
		!slices.ContainsFunc(f.powers, hasSignChange)
}
