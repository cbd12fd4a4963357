package ratfunc

import (
	"math/big"
	"slices"

	"tggsolve/internal/intpoly"
	"tggsolve/internal/numeral"
)

// maxDirectTerms is the length from which a sum is split into halves. Each term of a direct sum is multiplied by
// every factor that it lacks, and the halves share that work.
const maxDirectTerms = 8

// A Budget stops a sum that is too large. The zero value has no limit.
type Budget struct {
	Meter intpoly.Meter
	// CheckDegree receives the degree of each common denominator, before the terms are multiplied out.
	CheckDegree func(degree int) error
}

// SumProducts returns Σ coefficients[i]·values[i], which is not reduced. The coefficients should be the
// shorter functions. If they are nil, each is 1.
func SumProducts(coefficients, values []*Function, budget Budget) (*Function, error) {
	if coefficients == nil {
		coefficients = slices.Repeat([]*Function{one}, len(values))
	}
	if len(values) <= maxDirectTerms {
		return sumDirectly(coefficients, values, budget)
	}
	middle := len(values) / 2
	first, err := SumProducts(coefficients[:middle], values[:middle], budget)
	if err != nil {
		return nil, err
	}
	second, err := SumProducts(coefficients[middle:], values[middle:], budget)
	if err != nil {
		return nil, err
	}
	return sumDirectly([]*Function{one, one}, []*Function{first, second}, budget)
}

// An expandedTerm is a term whose numerator is long·short.
type expandedTerm struct {
	long, short intpoly.Poly
	scale       *big.Int
	powers      []power
}

func sumDirectly(coefficients, values []*Function, budget Budget) (*Function, error) {
	sum := &Function{scale: bigOne}
	terms := make([]expandedTerm, 0, maxDirectTerms)
	for i, value := range values {
		coefficient := coefficients[i]
		if coefficient.IsZero() || value.IsZero() {
			continue
		}
		term := expandedTerm{
			long: value.numerator, short: coefficient.numerator,
			scale:  multiplyScales(value.scale, coefficient.scale),
			powers: mergePowers(value.powers, coefficient.powers, addExponents),
		}
		terms = append(terms, term)
		sum.scale = computeCommonScale(sum.scale, term.scale)
		sum.powers = mergePowers(sum.powers, term.powers, func(m, n int) int { return max(m, n) })
	}
	if budget.CheckDegree != nil {
		if err := budget.CheckDegree(sumDegrees(sum.powers)); err != nil {
			return nil, err
		}
	}
	length, wordCount, operations := 0, 0, 0.0
	for i := range terms {
		t := &terms[i]
		if err := t.expandTo(sum, budget.Meter); err != nil {
			return nil, err
		}
		length = max(length, len(t.long)+len(t.short)-1)
		wordCount = max(wordCount, t.long.CountWords()+t.short.CountWords())
		operations += intpoly.EstimateProduct(t.short, t.long)
	}
	if err := budget.Meter.Charge(operations); err != nil {
		return nil, err
	}
	sum.numerator = intpoly.NewAccumulator(length, wordCount)
	for _, t := range terms {
		sum.numerator.AddProduct(t.short, t.long)
	}
	sum.numerator = sum.numerator.Trim()
	return sum, nil
}

func multiplyScales(a, b *big.Int) *big.Int {
	switch {
	case a.BitLen() == 1:
		return b
	case b.BitLen() == 1:
		return a
	}
	return new(big.Int).Mul(a, b)
}

// computeCommonScale returns the least common multiple of a and b.
func computeCommonScale(a, b *big.Int) *big.Int {
	switch {
	case a.BitLen() == 1:
		return b
	case b.BitLen() == 1 || a.Cmp(b) == 0:
		return a
	}
	return numeral.ComputeLCM(a, b)
}

// expandTo multiplies the numerator of t by what its denominator lacks of the denominator of sum.
func (t *expandedTerm) expandTo(sum *Function, meter intpoly.Meter) (err error) {
	var missing []power
	own := t.powers
	for _, p := range sum.powers {
		if len(own) > 0 && compareFactors(own[0].factor, p.factor) == 0 {
			p.exponent -= own[0].exponent
			own = own[1:]
		}
		if p.exponent > 0 {
			missing = append(missing, p)
		}
	}
	t.long, t.short, err = multiplyByPowers(t.long, t.short, missing, meter)
	if t.scale.Cmp(sum.scale) != 0 {
		multiplier := new(big.Int).Quo(sum.scale, t.scale)
		if multiplier.IsInt64() || len(t.short) < 3 {
			t.short = t.short.Scale(multiplier)
		} else {
			t.long = t.long.Scale(multiplier)
		}
	}
	return err
}

// multiplyByPowers returns long·short·Π powers, again as two polynomials. It collects factors in short while its
// coefficients fit a word, because a pass over long costs the same for every multiplier of one word.
func multiplyByPowers(
	long, short intpoly.Poly, powers []power, meter intpoly.Meter,
) (newLong, newShort intpoly.Poly, err error) {
	for _, p := range powers {
		for range p.exponent {
			extended := short.Mul(p.poly)
			if extended.CountWords() <= 1 {
				short = extended
				continue
			}
			if err := meter.Charge(intpoly.EstimateProduct(short, long)); err != nil {
				return nil, nil, err
			}
			long, short = short.Mul(long), p.poly
		}
	}
	return long, short, nil
}
