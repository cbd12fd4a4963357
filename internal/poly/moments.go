package poly

import (
	"context"
	"math/big"
	"slices"

	"tggsolve/internal/parallel"
	"tggsolve/internal/work"
)

// A Support is a set of monomials that is closed under division: t^i·y^j is in s
// if j < s[i]. The lengths do not increase with i.
type Support []int32

// FindSupport returns the least support that contains the terms of p, whose rates must be small integers.
func FindSupport(p Poly) Support {
	p = p.toPowers(context.Background())
	s := make(Support, p.timeDegree()+1)
	for _, t := range p.terms {
		s[t.T] = t.Y + 1
	}
	for i := len(s) - 2; i >= 0; i-- {
		s[i] = max(s[i], s[i+1])
	}
	return s
}

// Add returns the Minkowski sum of s and other, which contains every product of their monomials.
func (s Support) Add(other Support) Support {
	sum := make(Support, max(0, len(s)+len(other)-1))
	for i, a := range s {
		for k, b := range other {
			sum[i+k] = max(sum[i+k], a+b-1)
		}
	}
	return sum
}

// Union returns the monomials that are in s or in other.
func (s Support) Union(other Support) Support {
	if len(s) < len(other) {
		s, other = other, s
	}
	union := slices.Clone(s)
	for i, length := range other {
		union[i] = max(union[i], length)
	}
	return union
}

// Moments represents a function F by the integrals
//
//	μ[i][j] = ∫ F(t)·t^i·y^j·e^(−t) dt
//
// over t ≥ 0, for the monomials of a [Support]. Where only integrals of F against
// short polynomials are needed, this is far smaller than F. It is immutable.
type Moments struct {
	numerators  [][]*big.Int
	denominator *big.Int
}

// NewUnitMoments returns the moments of the constant 1.
func NewUnitMoments(support Support) Moments {
	// 1 is the solution of F' = δ, and the only non-zero moment of δ is μ[0][0] = 1.
	delta := Moments{numerators: make([][]*big.Int, len(support)), denominator: one}
	for i, length := range support {
		delta.numerators[i] = slices.Repeat([]*big.Int{new(big.Int)}, int(length))
		if i == 0 && length > 0 {
			delta.numerators[0][0] = one
		}
	}
	return delta.solveODE(0, 1)
}

// Size returns the number of moments, and the length of one.
func (m Moments) Size() Size {
	size := Size{Words: float64(len(m.denominator.Bits()))}
	for _, row := range m.numerators {
		size.Terms += float64(len(row))
	}
	return size
}

// minProductsPerWorker is the work below which another worker costs more than it saves.
const minProductsPerWorker = 1000

// Mul returns the moments of F × p on support. Those of m must cover support.Add(FindSupport(p)).
func (m Moments) Mul(ctx context.Context, p Poly, support Support, workerCount int) (Moments, error) {
	p = p.toPowers(ctx)
	result := Moments{numerators: make([][]*big.Int, len(support)), denominator: m.denominator}
	if p.Len() > 0 {
		result.denominator = new(big.Int).Mul(m.denominator, p.denominator)
	}
	var powers []Power
	for i, length := range support {
		result.numerators[i] = make([]*big.Int, length)
		for j := range length {
			powers = append(powers, Power{T: int32(i), Y: j})
		}
	}
	size := Size{Terms: float64(len(powers)), Words: float64(len(m.denominator.Bits()))}
	if err := work.Charge(ctx, EstimateProduct(size, p.Size())); err != nil {
		return Moments{}, err
	}
	workerCount = min(workerCount, 1+len(powers)*p.Len()/minProductsPerWorker)
	err := parallel.RunTasks(ctx, workerCount, len(powers), func(_, task int) error {
		power := powers[task]
		result.numerators[power.T][power.Y] = m.sumProducts(p.terms, power)
		return nil
	})
	return result, err
}

// sumProducts returns the numerator of the integral of F × the terms × the monomial shift.
func (m Moments) sumProducts(terms []term, shift Power) *big.Int {
	sum := new(big.Int)
	var product big.Int
	for _, t := range terms {
		sum.Add(sum, product.Mul(t.numerator, m.numerators[t.T+shift.T][t.Y+shift.Y]))
	}
	return sum
}

// ApplyDelay returns the moments of the H with H' = rate·(F − H) and H(0) = 0. If F is the
// distribution function of a time, H is that of its sum with an exponential time of that rate.
func (m Moments) ApplyDelay(rate int) Moments { return m.solveODE(rate, int64(rate)) }

// solveODE returns the moments ν of the H with H' + r·H = gain·F. Integration by parts gives
//
//	(r+1+j)·ν[i][j] = gain·μ[i][j] + j·ν[i][j−1] + i·ν[i−1][j].
func (m Moments) solveODE(r int, gain int64) Moments {
	s := scaledSolver{scale: one}
	rows := make([][]entry, len(m.numerators))
	var multiplier big.Int
	for i, sourceRow := range m.numerators {
		rows[i] = make([]entry, len(sourceRow))
		for j, source := range sourceRow {
			numerator := new(big.Int).Mul(source, multiplier.Mul(s.scale, big.NewInt(gain)))
			if j > 0 {
				numerator = s.addScaledEntry(numerator, int64(j), rows[i][j-1])
			}
			if i > 0 {
				numerator = s.addScaledEntry(numerator, int64(i), rows[i-1][j])
			}
			rows[i][j] = s.divideEntry(int32(j), numerator, int64(r+1+j))
		}
	}
	result := Moments{numerators: make([][]*big.Int, len(rows)), denominator: new(big.Int).Mul(m.denominator, s.scale)}
	for i, row := range rows {
		for _, e := range row {
			result.numerators[i] = append(result.numerators[i], s.rescaleEntry(e))
		}
	}
	return result
}

// Integrate returns ∫ F·p dt over t ≥ 0, or nil if p is not a multiple of e^(−t).
// The moments must cover FindSupport(p).
func (m Moments) Integrate(p Poly) *big.Rat {
	p = p.toPowers(context.Background())
	sum := new(big.Int)
	if p.Len() == 0 {
		return new(big.Rat)
	}
	for i := range p.timeDegree() + 1 {
		quotient, isDivisible := divideByDecay(p.findRow(i))
		if !isDivisible {
			return nil
		}
		sum.Add(sum, m.sumProducts(quotient, Power{}))
	}
	return new(big.Rat).SetFrac(sum, new(big.Int).Mul(m.denominator, p.denominator))
}
