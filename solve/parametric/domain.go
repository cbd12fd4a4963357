package parametric

import (
	"math/big"
	"slices"
	"strings"

	"tggsolve/internal/intpoly"
	"tggsolve/internal/ratfunc"
)

// An Interval is an open interval. A nil end is infinite.
type Interval struct{ Lower, Upper *Number }

func (i Interval) contains(n Number) bool {
	return (i.Lower == nil || i.Lower.Cmp(n) < 0) && (i.Upper == nil || n.Cmp(*i.Upper) < 0)
}

// A Domain is a union of disjoint intervals, in ascending order.
type Domain []Interval

// Contains reports whether x is in d.
func (d Domain) Contains(x *big.Rat) bool {
	return d.containsNumber(Number{intpoly.NewRationalRoot(x)})
}

func (d Domain) containsNumber(n Number) bool {
	return slices.ContainsFunc(d, func(i Interval) bool { return i.contains(n) })
}

// mayMeet returns false only if d has no point from lower to upper.
func (d Domain) mayMeet(lower, upper *big.Rat) bool {
	return slices.ContainsFunc(d, func(i Interval) bool {
		return (i.Lower == nil || i.Lower.getRoot().Lower.Cmp(upper) < 0) &&
			(i.Upper == nil || lower.Cmp(i.Upper.getRoot().Upper) < 0)
	})
}

// isPositive reports whether every point of d is positive.
func (d Domain) isPositive() bool {
	return len(d) == 0 || d[0].Lower != nil && d[0].Lower.getRoot().Lower.Sign() >= 0
}

// Intersect returns the points that are in both d and other.
func (d Domain) Intersect(other Domain) (common Domain) {
	for _, a := range d {
		for _, b := range other {
			if b.Lower == nil || a.Lower != nil && a.Lower.Cmp(*b.Lower) > 0 {
				b.Lower = a.Lower
			}
			if b.Upper == nil || a.Upper != nil && a.Upper.Cmp(*b.Upper) < 0 {
				b.Upper = a.Upper
			}
			if b.Lower == nil || b.Upper == nil || b.Lower.Cmp(*b.Upper) < 0 {
				common = append(common, b)
			}
		}
	}
	return common
}

// Format writes d as in "alpha < 0 or 1/2 < alpha < 1". The whole line is "every alpha", and the empty set "no alpha".
func (d Domain) Format(parameterName string) string {
	if len(d) == 0 {
		return "no " + parameterName
	}
	conditions := make([]string, len(d))
	for index, i := range d {
		switch {
		case i.Lower == nil && i.Upper == nil:
			conditions[index] = "every " + parameterName
		case i.Lower == nil:
			conditions[index] = parameterName + " < " + i.Upper.String()
		case i.Upper == nil:
			conditions[index] = parameterName + " > " + i.Lower.String()
		default:
			conditions[index] = i.Lower.String() + " < " + parameterName + " < " + i.Upper.String()
		}
	}
	return strings.Join(conditions, " or ")
}

// findPositiveDomain returns where p is positive.
func findPositiveDomain(p intpoly.Poly, meter intpoly.Meter) (domain Domain, err error) {
	roots, err := p.FindRealRoots(func(_, _ *big.Rat) bool { return true }, meter)
	if err != nil {
		return nil, err
	}
	// The sign is constant between consecutive roots, so one point of each gap decides it.
	for index := range len(roots) + 1 {
		var gap Interval
		point := new(big.Rat)
		if index > 0 {
			gap.Lower = &Number{roots[index-1]}
			point.Add(roots[index-1].Upper, big.NewRat(1, 1))
		}
		if index < len(roots) {
			gap.Upper = &Number{roots[index]}
			point.Sub(roots[index].Lower, big.NewRat(1, 1))
		}
		if gap.Lower != nil && gap.Upper != nil {
			lower, upper := intpoly.Separate(roots[index-1], roots[index])
			point = intpoly.ComputeMidpoint(lower.Upper, upper.Lower)
		}
		if p.EvaluateHomogeneous(point).Sign() > 0 {
			domain = append(domain, gap)
		}
	}
	return domain, nil
}

// A domainBuilder finds where all the rates that it receives are positive.
type domainBuilder struct {
	domain Domain
	meter  intpoly.Meter
	isSeen map[string]bool // by the text of a polynomial that must be positive
}

func (b *domainBuilder) addRate(rate *ratfunc.Function) error {
	if b.domain.isPositive() && rate.HasPositiveCoefficients() {
		return nil
	}
	product := rate.Numerator().Mul(rate.ExpandDenominator()) // has the sign of the rate, and is 0 at a pole
	product = product.DivideByInt(product.FindCommonDivisor(product.Leading()))
	key := product.Format("x")
	if b.isSeen[key] {
		return nil
	}
	b.isSeen[key] = true
	positive, err := findPositiveDomain(product, b.meter)
	b.domain = b.domain.Intersect(positive)
	return err
}
