package parametric

import (
	"math/big"
	"slices"

	"tggsolve/internal/intpoly"
)

// A Set is the values of the parameter at which an election is uniform: the
// whole of its domain, or finitely many points of it. The zero value is empty.
type Set struct {
	Domain Domain
	IsAll  bool
	Values []Number // in ascending order; nil if IsAll
}

// NewFullSet returns all real numbers, from which to start an intersection.
func NewFullSet() Set { return Set{Domain: Domain{{}}, IsAll: true} }

// IsEmpty reports whether s has no value.
func (s Set) IsEmpty() bool { return !s.IsAll && len(s.Values) == 0 }

// Contains reports whether n is in s.
func (s Set) Contains(n Number) bool {
	if s.IsAll {
		return s.Domain.containsNumber(n)
	}
	return slices.ContainsFunc(s.Values, func(value Number) bool { return value.Cmp(n) == 0 })
}

// Intersect returns the values that are in both s and other, within the intersection of their domains.
func (s Set) Intersect(other Set) Set {
	common := Set{Domain: s.Domain.Intersect(other.Domain)}
	common.IsAll = s.IsAll && other.IsAll && len(common.Domain) > 0
	if s.IsAll {
		s, other = other, s
	}
	for _, value := range s.Values {
		if other.Contains(value) {
			common.Values = append(common.Values, value)
		}
	}
	return common
}

// IsSubset reports whether every value of s is in other.
func (s Set) IsSubset(other Set) bool {
	common := s.Intersect(other)
	if !s.IsAll {
		return len(common.Values) == len(s.Values)
	}
	return common.IsAll && slices.EqualFunc(common.Domain, s.Domain, func(a, b Interval) bool {
		return areEqualEnds(a.Lower, b.Lower) && areEqualEnds(a.Upper, b.Upper)
	})
}

func areEqualEnds(a, b *Number) bool { return a == b || a != nil && b != nil && a.Cmp(*b) == 0 }

// findUniformSet returns the points of domain at which each of the n probabilities is 1/n. No
// denominator is 0 there, so they are the roots of the GCD of the polynomials n·numerator − denominator.
func findUniformSet(probabilities []Function, domain Domain, meter intpoly.Meter) (set Set, err error) {
	set.Domain = domain
	vertexCount := intpoly.New(big.NewInt(int64(len(probabilities))))
	var divisor intpoly.Poly
	for _, p := range probabilities {
		excess := make(intpoly.Poly, p.Degree()+1)
		excess.AddProduct(vertexCount, intpoly.New(p.Numerator...))
		excess.AddProduct(intpoly.NewFromInts(-1), intpoly.New(p.Denominator...))
		switch excess = excess.Trim(); {
		case len(excess) == 0:
		case divisor == nil:
			divisor = excess
		default:
			divisor, err = intpoly.ComputeGCD(divisor, excess, meter)
		}
		if err != nil || divisor.Degree() == 0 {
			return set, err
		}
	}
	if divisor == nil {
		set.IsAll = true
		return set, nil
	}
	roots, err := divisor.FindRealRoots(domain.mayMeet, meter)
	for _, root := range roots {
		if value := (Number{root}); domain.containsNumber(value) {
			set.Values = append(set.Values, value)
		}
	}
	return set, err
}
