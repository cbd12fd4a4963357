package intpoly

import (
	"math/big"
	"slices"
)

// splitRationalRoots returns the rational roots of p, and p without their linear
// factors. p must be primitive, without a repeated root.
//
// It is Loos's method, which factors no integer. The denominator of a rational root r divides the leading coefficient
// L, so L·r is an integer. Modulo a prime that does not divide L, r is a root too. Newton's iteration lifts
// each such root to a power of the prime that exceeds 2·|L·r|, which determines L·r. A division checks each candidate.
func (p Poly) splitRationalRoots(meter Meter) (roots []Root, rest Poly, err error) {
	if p.Degree() < 1 {
		return nil, p, nil
	}
	if p.Degree() == 1 {
		return []Root{NewRationalRoot(new(big.Rat).SetFrac(new(big.Int).Neg(&p[0]), &p[1]))}, NewFromInts(1), nil
	}
	residues, prime, err := p.findSimpleModularRoots(meter)
	if err != nil {
		return nil, nil, err
	}
	bound := new(big.Int).Lsh(p.Leading(), p.boundRootBits()+1)
	rest = p
	for _, residue := range residues {
		const productsPerCoefficient, operationsPerProduct = 16, 100
		wordCount := len(bound.Bits())
		operations := float64(len(p)) * productsPerCoefficient * float64(operationsPerProduct+wordCount*wordCount)
		if err := meter.Charge(operations); err != nil {
			return nil, nil, err
		}
		lifted, modulus := p.liftRoot(residue, prime, bound)
		multiple := lifted.Mod(lifted.Mul(lifted, p.Leading()), modulus)
		if new(big.Int).Lsh(multiple, 1).Cmp(modulus) > 0 {
			multiple.Sub(multiple, modulus)
		}
		candidate := NewRationalRoot(new(big.Rat).SetFrac(multiple, p.Leading()))
		if quotient, isRoot := rest.Divide(candidate.Poly); isRoot {
			roots, rest = append(roots, candidate), quotient
		}
	}
	return roots, rest, nil
}

// findSimpleModularRoots finds a prime that does not divide the leading coefficient, and
// modulo which no root is repeated. Only finitely many primes fail, because p has no repeated root.
func (p Poly) findSimpleModularRoots(meter Meter) (roots []uint64, prime uint64, err error) {
	const leastPrime, operationsPerResidue = 31, 10
	for prime = leastPrime; ; prime = findPrime(int64(prime+prime/8)|1, 2) {
		operations := operationsPerResidue * float64(len(p)) * float64(int(prime)+p.CountWords())
		if err := meter.Charge(operations); err != nil {
			return nil, 0, err
		}
		image := p.reduce(prime)
		isSuitable := image[p.Degree()] != 0
		roots = roots[:0]
		for x := uint64(0); x < prime && isSuitable; x++ {
			var value, slope uint64
			for _, coefficient := range slices.Backward(image) {
				slope = (slope*x + value) % prime
				value = (value*x + coefficient) % prime
			}
			if value == 0 {
				roots = append(roots, x)
				isSuitable = slope != 0
			}
		}
		if isSuitable {
			return roots, prime, nil
		}
	}
}

// liftRoot turns a simple root modulo prime into the root modulo a power of prime that exceeds bound.
func (p Poly) liftRoot(residue, prime uint64, bound *big.Int) (root, modulus *big.Int) {
	root, modulus = new(big.Int).SetUint64(residue), new(big.Int).SetUint64(prime)
	for modulus.Cmp(bound) <= 0 {
		modulus.Mul(modulus, modulus)
		value, slope := new(big.Int), new(big.Int)
		for i := range slices.Backward(p) {
			slope.Mod(slope.Add(slope.Mul(slope, root), value), modulus)
			value.Mod(value.Add(value.Mul(value, root), &p[i]), modulus)
		}
		correction := value.Mul(value, slope.ModInverse(slope, modulus))
		root.Mod(root.Sub(root, correction), modulus)
	}
	return root, modulus
}
