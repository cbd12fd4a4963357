// Package poly is exact arithmetic on exponential polynomials, the functions of time that
// solve the forward equations. The public package of the same name exports a part of it.
//
// A polynomial is sparse in one of two forms, and each operation chooses the form of its result.
//
//   - Powers of t and y = 1 − e^(−t) suit small integer rates. The distribution function of
//     the maximum of a million exponential times is one term.
//   - Modes t^k·e^(−at) suit all other rates. e^(−1000000t) is one term, and a may be a fraction.
package poly

import (
	"cmp"
	"context"
	"hash/maphash"
	"iter"
	"math/big"
	"slices"

	"tggsolve/internal/intern"
	"tggsolve/internal/numeral"
)

// A Poly is an exponential polynomial. It has terms or modes, never both. It is immutable,
// and the zero value is 0.
type Poly struct {
	terms       []term   // non-zero, by power of t and then of y
	denominator *big.Int // common to all terms, and in lowest terms with them
	modes       []mode   // non-zero, by rate and then by power of t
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

// Decay returns e^(−kt).
func Decay(k int) Poly { return DecayRat(big.NewRat(int64(k), 1)) }

// DecayRat returns e^(−rate·t). The caller must not modify rate afterwards.
func DecayRat(rate *big.Rat) Poly {
	if fitsPowers(rate, maxShortRate) {
		return expandDecay(int(rate.Num().Int64()))
	}
	return Poly{modes: []mode{{rate: rate, coefficient: big.NewRat(1, 1)}}}
}

// expandDecay returns e^(−kt) in powers of y.
func expandDecay(k int) Poly {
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
	var quotient, remainder big.Int
	for _, t := range terms {
		if quotient.QuoRem(t.numerator, g, &remainder); remainder.Sign() == 0 {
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
	if g.Cmp(denominator) == 0 {
		return Poly{terms: terms, denominator: one}
	}
	return Poly{terms: terms, denominator: g.Quo(denominator, g)}
}

// Len returns the number of terms.
func (p Poly) Len() int { return len(p.terms) + len(p.modes) }

// A Term is Coefficient·t^T·y^Y·e^(−Rate·t).
type Term struct {
	Power
	Coefficient, Rate *big.Rat
}

// IterateTerms yields each term, by power of t and then by power of y or by rate.
func (p Poly) IterateTerms() iter.Seq[Term] {
	return func(yield func(Term) bool) {
		for _, t := range p.terms {
			coefficient := new(big.Rat).SetFrac(t.numerator, p.denominator)
			if !yield(Term{Power: t.Power, Coefficient: coefficient, Rate: new(big.Rat)}) {
				return
			}
		}
		comparePowers := func(a, b mode) int { return cmp.Compare(a.power, b.power) }
		for _, m := range slices.SortedStableFunc(slices.Values(p.modes), comparePowers) {
			if !yield(Term{T: m.power, Coefficient: new(big.Rat).Set(m.coefficient), Rate: new(big.Rat).Set(m.rate)}) {
				return
			}
		}
	}
}

// Equal reports whether p and q are the same function.
func (p Poly) Equal(q Poly) bool {
	if p.hasModes() == q.hasModes() {
		return p.hasSameTerms(q)
	}
	if !numeral.AreEqual(p.MaxRate(), q.MaxRate()) {
		return false
	}
	ctx := context.Background()
	return Poly{modes: p.toModes(ctx)}.hasSameTerms(Poly{modes: q.toModes(ctx)})
}

func (p Poly) hasSameTerms(q Poly) bool {
	areTermsEqual := func(a, b term) bool { return a.Power == b.Power && a.numerator.Cmp(b.numerator) == 0 }
	areModesEqual := func(a, b mode) bool {
		return compareModes(a, b) == 0 && numeral.AreEqual(a.coefficient, b.coefficient)
	}
	if !slices.EqualFunc(p.terms, q.terms, areTermsEqual) || !slices.EqualFunc(p.modes, q.modes, areModesEqual) {
		return false
	}
	return len(p.terms) == 0 || p.denominator.Cmp(q.denominator) == 0
}

// computeDigest returns a number that is the same for polynomials that have the same terms.
func (p Poly) computeDigest() (digest uint64) {
	for _, m := range p.modes {
		for _, x := range [...]*big.Int{m.rate.Num(), m.coefficient.Num(), m.coefficient.Denom()} {
			digest = intern.MixWords(digest, x.Bits()...)
		}
	}
	if len(p.terms) > 0 {
		digest = intern.MixWords(digest, p.denominator.Bits()...)
	}
	for _, t := range p.terms {
		digest = intern.MixWords(digest, uint64(t.T)<<32|uint64(t.Y))
		digest = intern.MixWords(digest, t.numerator.Bits()...)
	}
	return digest
}

// ComputeLimit returns the limit as t → ∞, which the caller knows to be finite.
// Then y → 1, and the terms with a power of t vanish.
func (p Poly) ComputeLimit() *big.Rat {
	if p.hasModes() && p.modes[0].rate.Sign() == 0 {
		return new(big.Rat).Set(p.modes[0].coefficient)
	}
	if len(p.terms) == 0 {
		return new(big.Rat)
	}
	sum := new(big.Int)
	for _, t := range p.findRow(0) {
		sum.Add(sum, t.numerator)
	}
	return new(big.Rat).SetFrac(sum, p.denominator)
}

// EvaluateAtZero returns the value at t = 0.
func (p Poly) EvaluateAtZero() *big.Rat {
	if p.hasModes() {
		var sum numeral.FractionSum
		for _, m := range p.modes {
			if m.power == 0 {
				sum.Add(m.coefficient.Num(), m.coefficient.Denom())
			}
		}
		return sum.ToRat(1)
	}
	if len(p.terms) == 0 || p.terms[0].Power != (Power{}) {
		return new(big.Rat)
	}
	return new(big.Rat).SetFrac(p.terms[0].numerator, p.denominator)
}

// SplitPowersOfY returns the terms of p that are a multiple of a power of y, and the others.
func SplitPowersOfY(p Poly) (powers, others Poly) {
	if p.hasModes() {
		return Poly{}, p
	}
	count := len(p.findRow(0))
	powers = Poly{terms: p.terms[:count], denominator: p.denominator}
	others = Poly{terms: p.terms[count:], denominator: p.denominator}
	return powers.Scale(1), others.Scale(1) // which reduces each to lowest terms
}

// findRow returns the terms that have t^i.
func (p Poly) findRow(i int32) []term {
	findStart := func(i int32) int {
		index, _ := slices.BinarySearchFunc(p.terms, Power{T: i}, term.compare)
		return index
	}
	return p.terms[findStart(i):findStart(i+1)]
}

// timeDegree returns the highest power of t, or −1 for the zero polynomial.
func (p Poly) timeDegree() int32 {
	if len(p.terms) == 0 {
		degree := int32(-1)
		for _, m := range p.modes {
			degree = max(degree, m.power)
		}
		return degree
	}
	return p.terms[len(p.terms)-1].T
}

// Hasher is the [maphash.Hasher] of polynomials.
type Hasher struct{}

// Hash writes a digest of p to hash.
func (Hasher) Hash(hash *maphash.Hash, p Poly) { maphash.WriteComparable(hash, p.computeDigest()) }

// Equal reports whether p and q have the same terms. Equal functions in different forms do not.
func (Hasher) Equal(p, q Poly) bool { return p.hasSameTerms(q) }
