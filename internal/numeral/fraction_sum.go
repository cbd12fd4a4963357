package numeral

import "math/big"

// A FractionSum adds fractions whose denominators have large common factors, and
// reduces only at the end. The zero value is 0.
type FractionSum struct{ numerator, denominator big.Int }

// Add adds numerator/denominator to s.
func (s *FractionSum) Add(numerator, denominator *big.Int) {
	if numerator.Sign() == 0 {
		return
	}
	if s.denominator.Sign() == 0 {
		s.numerator.Set(numerator)
		s.denominator.Set(denominator)
		return
	}
	common := ComputeLCM(&s.denominator, denominator)
	var scaleFactor big.Int
	s.numerator.Mul(&s.numerator, scaleFactor.Quo(common, &s.denominator))
	scaleFactor.Quo(common, denominator)
	s.numerator.Add(&s.numerator, scaleFactor.Mul(&scaleFactor, numerator))
	s.denominator.Set(common)
}

// ToRat returns multiplier × s in lowest terms.
func (s *FractionSum) ToRat(multiplier int64) *big.Rat {
	if s.denominator.Sign() == 0 {
		return new(big.Rat)
	}
	return new(big.Rat).SetFrac(new(big.Int).Mul(&s.numerator, big.NewInt(multiplier)), &s.denominator)
}

// ComputeLCM returns the least common multiple of the positive integers a and b.
func ComputeLCM(a, b *big.Int) *big.Int {
	z := new(big.Int).GCD(nil, nil, a, b)
	return z.Mul(a, z.Quo(b, z))
}
