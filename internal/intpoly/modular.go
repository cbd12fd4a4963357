package intpoly

import (
	"math/big"
	"math/bits"
	"slices"
)

// firstPrime is 2³¹ − 1. Every modulus is at most that, so that two products of residues add up within 64 bits.
const firstPrime = 1<<31 - 1

// findPrime returns the first prime in the sequence start, start + step, ….
func findPrime(start, step int64) uint64 {
	for !big.NewInt(start).ProbablyPrime(0) { // which is exact below 2⁶⁴
		start += step
	}
	return uint64(start)
}

func reduceInt(n *big.Int, prime uint64) uint64 {
	var residue uint
	for _, word := range slices.Backward(n.Bits()) {
		_, residue = bits.Div(residue, uint(word), uint(prime))
	}
	if n.Sign() < 0 && residue != 0 {
		return prime - uint64(residue)
	}
	return uint64(residue)
}

// reduce returns the coefficients modulo prime. The leading one may be 0.
func (p Poly) reduce(prime uint64) []uint64 {
	residues := make([]uint64, len(p))
	for i := range p {
		residues[i] = reduceInt(&p[i], prime)
	}
	return residues
}

// invertResidue uses Fermat's little theorem.
func invertResidue(residue, prime uint64) uint64 {
	inverse := uint64(1)
	for exponent := prime - 2; exponent > 0; exponent /= 2 {
		if exponent%2 == 1 {
			inverse = inverse * residue % prime
		}
		residue = residue * residue % prime
	}
	return inverse
}

func trimResidues(residues []uint64) []uint64 {
	for len(residues) > 0 && residues[len(residues)-1] == 0 {
		residues = residues[:len(residues)-1]
	}
	return residues
}

// computeModularGCD is Euclid's algorithm modulo prime. It overwrites a and b.
func computeModularGCD(a, b []uint64, prime uint64) []uint64 {
	for a, b = trimResidues(a), trimResidues(b); len(b) > 1; a, b = b, a {
		inverse := invertResidue(b[len(b)-1], prime)
		for len(a) >= len(b) {
			multiplier, top := prime-a[len(a)-1]*inverse%prime, a[len(a)-len(b):]
			for i, coefficient := range b {
				top[i] = (top[i] + multiplier*coefficient) % prime
			}
			a = trimResidues(a)
		}
	}
	if len(b) == 1 {
		return b
	}
	return a
}

// An Image is a polynomial modulo a fixed prime. It proves cheaply that two polynomials are coprime.
type Image []uint64

// NewImage returns the image of p.
func NewImage(p Poly) Image { return p.reduce(firstPrime) }

// MayShareFactor returns false only if the polynomials have no common factor of
// positive degree. It is fastest when divisor is short. divisor must not be constant.
func (m Image) MayShareFactor(divisor Image) bool {
	if divisor[len(divisor)-1] == 0 { // the image of a common factor could be constant
		return true
	}
	if len(divisor) > 2 {
		return len(computeModularGCD(slices.Clone(m), slices.Clone(divisor), firstPrime)) > 1
	}
	// Horner's rule at the root −a/b of a + b·x, multiplied through by the powers of b.
	minusA, b := firstPrime-divisor[0], divisor[1]
	value, power := uint64(0), uint64(1)
	for _, coefficient := range slices.Backward(m) {
		value = (value*minusA + coefficient*power) % firstPrime
		power = power * b % firstPrime
	}
	return value == 0
}

// ComputeGCD returns the primitive greatest common divisor of a and b, which are not zero.
//
// It is Brown's modular algorithm. Modulo a prime that does not divide the leading coefficients, the GCD has
// at least the true degree. The images of the least degree are combined by Chinese remaindering until the result stops
// changing. A result that then divides both a and b is a common divisor of at least the true degree, and so is the GCD.
func ComputeGCD(a, b Poly, meter Meter) (Poly, error) {
	const operationsPerResidue = 10
	_, a = a.SplitContent()
	_, b = b.SplitContent()
	if Compare(a, b) == 0 {
		return a, nil
	}
	leading := new(big.Int).GCD(nil, nil, a.Leading(), b.Leading()) // a multiple of the GCD's leading coefficient
	operations := operationsPerResidue * float64(len(a)*len(b)+len(a)*a.CountWords()+len(b)*b.CountWords())
	var candidate Poly
	var modulus big.Int
	for prime := uint64(firstPrime); ; prime = findPrime(int64(prime)-2, -2) {
		if err := meter.Charge(operations); err != nil {
			return nil, err
		}
		if reduceInt(a.Leading(), prime) == 0 || reduceInt(b.Leading(), prime) == 0 {
			continue
		}
		image := computeModularGCD(a.reduce(prime), b.reduce(prime), prime)
		switch {
		case len(image) == 1:
			return NewFromInts(1), nil
		case candidate == nil || len(image) < len(candidate):
			candidate = make(Poly, len(image))
			modulus.SetInt64(1)
		case len(image) > len(candidate):
			continue
		}
		multiplier := reduceInt(leading, prime) * invertResidue(image[len(image)-1], prime) % prime
		for i := range image {
			image[i] = image[i] * multiplier % prime
		}
		if hasChanged := candidate.addImage(&modulus, image, prime); hasChanged {
			continue
		}
		_, divisor := candidate.SplitContent()
		_, dividesA := a.Divide(divisor)
		_, dividesB := b.Divide(divisor)
		if dividesA && dividesB {
			return divisor, nil
		}
	}
}

// addImage adds to each coefficient the multiple of modulus, least in magnitude, that
// makes it congruent to image modulo prime. It then multiplies modulus by prime.
func (p Poly) addImage(modulus *big.Int, image []uint64, prime uint64) (hasChanged bool) {
	inverse := invertResidue(reduceInt(modulus, prime), prime)
	var step big.Int
	for i := range p {
		multiple := int64((image[i] + prime - reduceInt(&p[i], prime)) * inverse % prime)
		if multiple > int64(prime/2) {
			multiple -= int64(prime)
		}
		p[i].Add(&p[i], step.Mul(modulus, big.NewInt(multiple)))
		hasChanged = hasChanged || multiple != 0
	}
	modulus.Mul(modulus, big.NewInt(int64(prime)))
	return hasChanged
}
