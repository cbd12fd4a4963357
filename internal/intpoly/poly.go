// Package intpoly is exact arithmetic on polynomials in one variable with integer
// coefficients: products, quotients, greatest common divisors and real roots.
package intpoly

import (
	"cmp"
	"math/big"
	"slices"
)

// A Poly lists coefficients from the constant term up. The last one is not 0, so the zero polynomial
// is empty. Only [Poly.AddProduct] modifies a Poly, and so results may share memory with arguments.
type Poly []big.Int

// A Meter is told the cost of each long step, in operations of about
// a nanosecond. An error stops the computation. A nil Meter has no limit.
type Meter func(operations float64) error

// Charge calls m, unless it is nil.
func (m Meter) Charge(operations float64) error {
	if m == nil {
		return nil
	}
	return m(operations)
}

// New returns the polynomial with copies of these coefficients.
func New(coefficients ...*big.Int) Poly {
	p := make(Poly, len(coefficients))
	for i, coefficient := range coefficients {
		p[i].Set(coefficient)
	}
	return p.Trim()
}

// NewFromInts is [New] for small coefficients.
func NewFromInts(coefficients ...int64) Poly {
	p := make(Poly, len(coefficients))
	for i, coefficient := range coefficients {
		p[i].SetInt64(coefficient)
	}
	return p.Trim()
}

// NewAccumulator returns length coefficients of 0, for [Poly.AddProduct]. One
// allocation holds them all, as long as none has more than wordCount words.
func NewAccumulator(length, wordCount int) Poly {
	wordCount++ // math/big reserves a word for the carry of each sum
	p, words := make(Poly, length), make([]big.Word, length*wordCount)
	for i := range p {
		p[i].SetBits(words[i*wordCount : i*wordCount : (i+1)*wordCount])
	}
	return p
}

// Trim drops leading coefficients of 0.
func (p Poly) Trim() Poly {
	for len(p) > 0 && p[len(p)-1].Sign() == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// Degree returns the degree, which is −1 for the zero polynomial.
func (p Poly) Degree() int { return len(p) - 1 }

// Leading returns the leading coefficient of a polynomial that is not zero. The caller must not modify it.
func (p Poly) Leading() *big.Int { return &p[len(p)-1] }

// CountWords returns the length of the longest coefficient.
func (p Poly) CountWords() (wordCount int) {
	for i := range p {
		wordCount = max(wordCount, len(p[i].Bits()))
	}
	return wordCount
}

// CopyCoefficients returns the coefficients as new numbers.
func (p Poly) CopyCoefficients() []*big.Int {
	coefficients := make([]*big.Int, len(p))
	for i := range p {
		coefficients[i] = new(big.Int).Set(&p[i])
	}
	return coefficients
}

// Compare orders polynomials by their degrees, and then by their coefficients.
func Compare(p, q Poly) int {
	order := cmp.Compare(len(p), len(q))
	for i := 0; order == 0 && i < len(p); i++ {
		order = p[i].Cmp(&q[i])
	}
	return order
}

// AddProduct adds a·b to p, which must be long enough. Call [Poly.Trim] after the last product.
func (p Poly) AddProduct(a, b Poly) {
	var product big.Int
	for i := range a {
		if a[i].Sign() == 0 {
			continue
		}
		for j := range b {
			if sum := &p[i+j]; sum.Sign() == 0 {
				sum.Mul(&a[i], &b[j])
			} else {
				sum.Add(sum, product.Mul(&a[i], &b[j]))
			}
		}
	}
}

// Mul returns p·q.
func (p Poly) Mul(q Poly) Poly {
	if len(p) == 0 || len(q) == 0 {
		return nil
	}
	product := NewAccumulator(len(p)+len(q)-1, p.CountWords()+q.CountWords())
	product.AddProduct(p, q)
	return product
}

// EstimateProduct returns the operations of p·q.
func EstimateProduct(p, q Poly) float64 {
	const operationsPerCall = 30
	return float64(len(p)) * float64(len(q)) * float64(operationsPerCall+(1+p.CountWords())*q.CountWords())
}

// Scale returns factor·p.
func (p Poly) Scale(factor *big.Int) Poly { return p.Mul(New(factor)) }

// DivideByInt returns p/divisor, where divisor divides every coefficient.
func (p Poly) DivideByInt(divisor *big.Int) Poly {
	if divisor.IsInt64() && divisor.Int64() == 1 {
		return p
	}
	quotient := NewAccumulator(len(p), p.CountWords())
	for i := range p {
		quotient[i].Quo(&p[i], divisor)
	}
	return quotient
}

// Divide returns p/divisor, if that has integer coefficients. Neither may be zero.
func (p Poly) Divide(divisor Poly) (quotient Poly, isExact bool) {
	if len(p) < len(divisor) {
		return nil, false
	}
	remainder := p.Scale(big.NewInt(1))
	quotient = NewAccumulator(len(p)-divisor.Degree(), p.CountWords())
	var scratch big.Int
	for i := quotient.Degree(); i >= 0; i-- {
		quotient[i].QuoRem(&remainder[i+divisor.Degree()], divisor.Leading(), &scratch)
		if scratch.Sign() != 0 {
			return nil, false
		}
		for j := range divisor.Degree() {
			remainder[i+j].Sub(&remainder[i+j], scratch.Mul(&quotient[i], &divisor[j]))
		}
	}
	return quotient, len(remainder[:divisor.Degree()].Trim()) == 0
}

// FindCommonDivisor returns the greatest common divisor of n and the coefficients.
func (p Poly) FindCommonDivisor(n *big.Int) *big.Int {
	divisor := new(big.Int).Abs(n)
	var quotient, remainder big.Int
	for i := 0; i < len(p) && divisor.BitLen() != 1; i++ {
		if quotient.QuoRem(&p[i], divisor, &remainder); remainder.Sign() != 0 {
			divisor.GCD(nil, nil, divisor, &remainder)
		}
	}
	return divisor
}

// SplitContent writes p, which is not zero, as content·primitive. The coefficients
// of primitive have no common divisor, and its leading coefficient is positive.
func (p Poly) SplitContent() (content *big.Int, primitive Poly) {
	content = p.FindCommonDivisor(p.Leading())
	if p.Leading().Sign() < 0 {
		content.Neg(content)
	}
	return content, p.DivideByInt(content)
}

// Differentiate returns the derivative.
func (p Poly) Differentiate() Poly {
	derivative := make(Poly, max(0, len(p)-1))
	for i := range derivative {
		derivative[i].Mul(&p[i+1], big.NewInt(int64(i+1)))
	}
	return derivative
}

// EvaluateHomogeneous returns p(x) times the denominator of x to the
// power of the degree. That is an integer with the sign of p(x).
func (p Poly) EvaluateHomogeneous(x *big.Rat) *big.Int {
	value, power := new(big.Int), big.NewInt(1)
	var term big.Int
	for i := range slices.Backward(p) {
		value.Mul(value, x.Num())
		value.Add(value, term.Mul(&p[i], power))
		power.Mul(power, x.Denom())
	}
	return value
}

// Evaluate returns p(x).
func (p Poly) Evaluate(x *big.Rat) *big.Rat {
	power := new(big.Int).Exp(x.Denom(), big.NewInt(int64(p.Degree())), nil)
	return new(big.Rat).SetFrac(p.EvaluateHomogeneous(x), power)
}

// CountSignChanges counts the changes of sign between the coefficients that are not 0. By
// Descartes' rule, the number of positive roots is that count, or less by an even number.
func (p Poly) CountSignChanges() (count int) {
	previous := 0
	for i := range p {
		sign := p[i].Sign()
		if sign*previous < 0 {
			count++
		}
		previous = cmp.Or(sign, previous)
	}
	return count
}
