// Package poly is exact arithmetic on exponential polynomials, the functions of time
// that solve the forward equations: polynomials in t and y = 1 − e^(−t), with
// rational coefficients.
//
// They are kept sparse, in y and not in e^(−t), because there they are short:
// the distribution function of the maximum of a million exponential times is one term.
package poly

import (
	"cmp"
	"hash/maphash"
	"iter"
	"math/big"
	"slices"

	"tggsolve/internal/intern"
)

// A Poly is a polynomial in t and y = 1 − e^(−t). It is immutable, and the
// zero value is 0.
type Poly struct {
	terms       []term   // non-zero, by power of t and then of y
	denominator *big.Int // common to all terms, and in lowest terms with them
}

// A Power is the monomial t^T·y^Y.
type Power struct{ T, Y int32 }

func (a Power) compare(b Power) int { return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.Y, b.Y)) }

type term struct {
	Power
	numerator *big.Int
}

var one = big.NewInt(1)

// NewMonomial returns t^i·y^j.
func NewMonomial(i, j int) Poly {
	return Poly{terms: []term{{T: int32(i), Y: int32(j), numerator: one}}, denominator: one}
}

// One is the constant 1.
var One = NewMonomial(0, 0)

// Decay returns e^(−kt), which has k+1 terms.
func Decay(k int) Poly {
	terms := []term{{numerator: one}}
	for j := range int64(k) {
		c := new(big.Int).Mul(terms[j].numerator, big.NewInt(j-int64(k)))
		terms = append(terms, term{Y: int32(j + 1), numerator: c.Quo(c, big.NewInt(j+1))})
	}
	return Poly{terms: terms, denominator: one}
}

// newReducedPoly drops zero terms and common factors. It owns the terms' numbers.
func newReducedPoly(terms []term, denominator *big.Int) Poly {
	terms = slices.DeleteFunc(terms, func(t term) bool { return t.numerator.Sign() == 0 })
	if len(terms) == 0 {
		return Poly{}
	}
	if denominator.Cmp(one) == 0 {
		return Poly{terms: terms, denominator: one}
	}
	g := new(big.Int).Set(denominator)
	var remainder big.Int
	for _, t := range terms {
		if remainder.Rem(t.numerator, g).Sign() == 0 {
			continue
		}
		g.GCD(nil, nil, g, &remainder)
		if g.Cmp(one) == 0 {
			return Poly{terms: terms, denominator: denominator}
		}
	}
	for _, t := range terms {
		t.numerator.Quo(t.numerator, g)
	}
	return Poly{terms: terms, denominator: g.Quo(denominator, g)}
}

// Len returns the number of terms.
func (p Poly) Len() int { return len(p.terms) }

// CountWords returns about how many machine words the longest coefficient takes.
func (p Poly) CountWords() int {
	words := 1
	for _, t := range p.terms {
		words = max(words, len(t.numerator.Bits()))
	}
	return words
}

// IterateTerms yields each monomial with its coefficient, by power of t and then of y.
func (p Poly) IterateTerms() iter.Seq2[Power, *big.Rat] {
	return func(yield func(Power, *big.Rat) bool) {
		for _, t := range p.terms {
			if !yield(t.Power, new(big.Rat).SetFrac(t.numerator, p.denominator)) {
				return
			}
		}
	}
}

// Equal reports whether p and q are the same function.
func (p Poly) Equal(q Poly) bool {
	areTermsEqual := func(a, b term) bool { return a.Power == b.Power && a.numerator.Cmp(b.numerator) == 0 }
	if !slices.EqualFunc(p.terms, q.terms, areTermsEqual) {
		return false
	}
	return len(p.terms) == 0 || p.denominator.Cmp(q.denominator) == 0
}

// computeDigest returns a number that is the same for equal polynomials.
func (p Poly) computeDigest() uint64 {
	if len(p.terms) == 0 {
		return 0
	}
	digest := intern.MixWords(0, p.denominator.Bits()...)
	for _, t := range p.terms {
		digest = intern.MixWords(digest, uint64(t.T)<<32|uint64(t.Y))
		digest = intern.MixWords(digest, t.numerator.Bits()...)
	}
	return digest
}

// ComputeLimit returns the limit as t → ∞, which the caller knows to be finite.
// Then y → 1, and the terms with a power of t vanish.
func (p Poly) ComputeLimit() *big.Rat {
	if len(p.terms) == 0 {
		return new(big.Rat)
	}
	sum := new(big.Int)
	for _, t := range p.getRow(0) {
		sum.Add(sum, t.numerator)
	}
	return new(big.Rat).SetFrac(sum, p.denominator)
}

// EvaluateAtZero returns the value at t = 0.
func (p Poly) EvaluateAtZero() *big.Rat {
	if len(p.terms) == 0 || p.terms[0].Power != (Power{}) {
		return new(big.Rat)
	}
	return new(big.Rat).SetFrac(p.terms[0].numerator, p.denominator)
}

// SplitByTimePower returns the terms that are free of t, and the others.
func (p Poly) SplitByTimePower() (timeFree, timeDependent Poly) {
	count := len(p.getRow(0))
	timeFree = Poly{terms: p.terms[:count], denominator: p.denominator}
	timeDependent = Poly{terms: p.terms[count:], denominator: p.denominator}
	return timeFree.Scale(1), timeDependent.Scale(1) // which reduces each to lowest terms
}

// getRow returns the terms that have t^i.
func (p Poly) getRow(i int32) []term {
	findRow := func(i int32) int {
		index, _ := slices.BinarySearchFunc(p.terms, Power{T: i}, term.compare)
		return index
	}
	return p.terms[findRow(i):findRow(i+1)]
}

// getTimeDegree returns the highest power of t, or −1 for the zero polynomial.
func (p Poly) getTimeDegree() int32 {
	if len(p.terms) == 0 {
		return -1
	}
	return p.terms[len(p.terms)-1].T
}

// Hasher is the [maphash.Hasher] of polynomials.
type Hasher struct{}

// Hash writes a digest of p to hash.
func (Hasher) Hash(hash *maphash.Hash, p Poly) { maphash.WriteComparable(hash, p.computeDigest()) }

// Equal reports whether p and q are the same function.
func (Hasher) Equal(p, q Poly) bool { return p.Equal(q) }
