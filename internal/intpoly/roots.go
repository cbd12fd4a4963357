package intpoly

import (
	"math/big"
	"slices"
)

// A Root is a real algebraic number. If it is rational, Lower and Upper are both its value. Otherwise it is the
// only root of Poly between them, and Poly has neither a repeated nor a rational root. A Root is immutable.
type Root struct {
	Poly         Poly // primitive; linear exactly if the number is rational
	Lower, Upper *big.Rat
}

// NewRationalRoot returns x as a Root.
func NewRationalRoot(x *big.Rat) Root {
	return Root{Poly: New(new(big.Int).Neg(x.Num()), x.Denom()), Lower: x, Upper: x}
}

// IsRational reports whether r is rational.
func (r Root) IsRational() bool { return r.Poly.Degree() == 1 }

// Bisect returns r with an interval of half the width.
func (r Root) Bisect() Root {
	if r.IsRational() {
		return r
	}
	middle := ComputeMidpoint(r.Lower, r.Upper)
	if r.Poly.changesSign(r.Lower, middle) {
		r.Upper = middle
	} else {
		r.Lower = middle
	}
	return r
}

// Narrow returns r with a narrower interval. Where a secant predicts the root, as it does once the
// interval is small, the number of correct digits nearly doubles. Otherwise it is [Root.Bisect].
func (r Root) Narrow() Root {
	if r.IsRational() {
		return r
	}
	width := new(big.Rat).Sub(r.Upper, r.Lower)
	bitCount := uint(max(2, (width.Denom().BitLen()-width.Num().BitLen())/2))
	// The interval has 2^bitCount parts. The secant meets 0 in the one at this index.
	lowerValue, upperValue := r.Poly.evaluateOverDenominator(r.Lower, r.Upper)
	index := new(big.Int).Lsh(lowerValue, bitCount)
	index.Quo(index, upperValue.Sub(lowerValue, upperValue))
	width.Quo(width, new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), bitCount)))
	lower := new(big.Rat).SetInt(index)
	lower.Add(r.Lower, lower.Mul(lower, width))
	if upper := new(big.Rat).Add(lower, width); r.Poly.changesSign(lower, upper) {
		return Root{Poly: r.Poly, Lower: lower, Upper: upper}
	}
	return r.Bisect()
}

// evaluateOverDenominator returns p(a) and p(b), both multiplied by one positive integer.
func (p Poly) evaluateOverDenominator(a, b *big.Rat) (first, second *big.Int) {
	degree := big.NewInt(int64(p.Degree()))
	first, second = p.EvaluateHomogeneous(a), p.EvaluateHomogeneous(b)
	first.Mul(first, new(big.Int).Exp(b.Denom(), degree, nil))
	return first, second.Mul(second, new(big.Int).Exp(a.Denom(), degree, nil))
}

// ComputeMidpoint returns (a + b)/2.
func ComputeMidpoint(a, b *big.Rat) *big.Rat {
	sum := new(big.Rat).Add(a, b)
	return sum.Mul(sum, big.NewRat(1, 2))
}

func (p Poly) changesSign(a, b *big.Rat) bool {
	return p.EvaluateHomogeneous(a).Sign() != p.EvaluateHomogeneous(b).Sign()
}

// Cmp returns the sign of r − s.
func (r Root) Cmp(s Root) int {
	if r.equals(s) {
		return 0
	}
	r, s = Separate(r, s)
	return r.Lower.Cmp(s.Lower)
}

func (r Root) overlaps(s Root) bool { return r.Lower.Cmp(s.Upper) <= 0 && s.Lower.Cmp(r.Upper) <= 0 }

func (r Root) equals(s Root) bool {
	switch {
	case r.IsRational() != s.IsRational() || !r.overlaps(s):
		return false
	case r.IsRational():
		return true
	}
	// A root of the GCD within both intervals is both r and s.
	divisor, _ := ComputeGCD(r.Poly, s.Poly, nil)
	ends := []*big.Rat{r.Lower, r.Upper, s.Lower, s.Upper}
	slices.SortFunc(ends, (*big.Rat).Cmp)
	return divisor.changesSign(ends[1], ends[2])
}

// Separate returns the distinct numbers r and s with intervals that do not meet.
func Separate(r, s Root) (Root, Root) {
	for r.overlaps(s) {
		r, s = r.Bisect(), s.Bisect()
	}
	return r, s
}

// FindRealRoots returns the distinct real roots of p, which is not zero, in ascending order. It
// may omit the roots in any closed interval for which isRelevant returns false.
func (p Poly) FindRealRoots(isRelevant func(lower, upper *big.Rat) bool, meter Meter) ([]Root, error) {
	p, err := p.removeRepeatedFactors(meter)
	if err != nil {
		return nil, err
	}
	roots, p, err := p.splitRationalRoots(meter)
	if err != nil {
		return nil, err
	}
	if p.Degree() > 0 {
		search := rootSearch{poly: p, isRelevant: isRelevant, meter: meter, roots: roots}
		bound := new(big.Int).Lsh(big.NewInt(1), p.boundRootBits())
		for _, end := range []*big.Int{bound, new(big.Int).Neg(bound)} {
			if err := search.isolate(p.scaleVariable(end), new(big.Rat), new(big.Rat).SetInt(end)); err != nil {
				return nil, err
			}
		}
		roots = search.roots
	}
	slices.SortFunc(roots, Root.Cmp)
	return roots, nil
}

// removeRepeatedFactors returns the primitive polynomial that has each root of p once.
func (p Poly) removeRepeatedFactors(meter Meter) (Poly, error) {
	if _, p = p.SplitContent(); p.Degree() < 2 {
		return p, nil
	}
	repeated, err := ComputeGCD(p, p.Differentiate(), meter)
	if err != nil {
		return nil, err
	}
	p, _ = p.Divide(repeated)
	return p, nil
}

// boundRootBits returns k such that every root is less than 2^k in magnitude. By Fujiwara's bound, a root is at most
// twice the greatest |aᵢ/aₙ|^(1/(n−i)), where n is the degree.
func (p Poly) boundRootBits() uint {
	bitCount := 0
	for i := range p.Degree() {
		ratioBits, distance := p[i].BitLen()-p.Leading().BitLen()+1, p.Degree()-i
		bitCount = max(bitCount, (ratioBits+distance-1)/distance)
	}
	return uint(bitCount + 1)
}

// scaleVariable returns p(factor·x).
func (p Poly) scaleVariable(factor *big.Int) Poly {
	scaled, power := make(Poly, len(p)), big.NewInt(1)
	for i := range p {
		scaled[i].Mul(&p[i], power)
		power.Mul(power, factor)
	}
	return scaled
}

// reverse returns xⁿ·p(1/x), where n is the degree and p(0) is not 0.
func (p Poly) reverse() Poly {
	reversed := slices.Clone(p)
	slices.Reverse(reversed)
	return reversed
}

// shiftVariable returns p(x + 1).
func (p Poly) shiftVariable() Poly {
	shifted := NewAccumulator(len(p), p.CountWords()+len(p)/64+1)
	shifted.AddProduct(p, NewFromInts(1))
	for i := range p.Degree() {
		for j := p.Degree() - 1; j >= i; j-- {
			shifted[j].Add(&shifted[j], &shifted[j+1])
		}
	}
	return shifted
}

// A rootSearch isolates roots by bisection with Descartes' rule of signs, which is the method of Collins and Akritas.
type rootSearch struct {
	poly       Poly // has no rational root, so no end of an interval is one
	isRelevant func(lower, upper *big.Rat) bool
	meter      Meter
	roots      []Root
}

// isolate appends the roots between start and end. mapped(t) is a multiple of poly(start + t·(end − start)).
func (s *rootSearch) isolate(mapped Poly, start, end *big.Rat) error {
	const operationsPerSum = 10
	lower, upper := start, end
	if lower.Cmp(upper) > 0 {
		lower, upper = upper, lower
	}
	if !s.isRelevant(lower, upper) {
		return nil
	}
	operations := float64(len(mapped)*len(mapped)) * float64(operationsPerSum+mapped.CountWords())
	if err := s.meter.Charge(operations); err != nil {
		return err
	}
	// The substitution t = 1/(x + 1) maps the roots between 0 and 1 to the positive ones.
	switch mapped.reverse().shiftVariable().CountSignChanges() {
	case 0:
		return nil
	case 1:
		s.roots = append(s.roots, Root{Poly: s.poly, Lower: lower, Upper: upper})
		return nil
	}
	middle := ComputeMidpoint(start, end)
	firstHalf := mapped.reverse().scaleVariable(big.NewInt(2)).reverse() // 2ⁿ·mapped(t/2)
	if err := s.isolate(firstHalf, start, middle); err != nil {
		return err
	}
	return s.isolate(firstHalf.shiftVariable(), middle, end)
}
