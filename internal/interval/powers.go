package interval

import (
	"iter"
	"math/big"
)

// A PowerTable holds the powers of a number from 0 to 1 in fixed point. It evaluates a dense
// polynomial with one product for each term, and no rounding. It is not safe for concurrent use.
type PowerTable struct {
	precision  Precision
	base, last Interval
	floors     []*big.Int // by exponent: a lower bound, in units of 2^−precision
	errorBits  int        // each power is less than 2^errorBits units above its floor
}

// NewPowerTable returns the table of base.
func (p Precision) NewPowerTable(base Interval) *PowerTable {
	return &PowerTable{precision: p, base: base, last: FromInt(one)}
}

// SumTerms returns the sum of coefficient × base^exponent over the terms.
func (t *PowerTable) SumTerms(terms iter.Seq2[int32, *big.Int]) Interval {
	var sum, product big.Int
	termCount, coefficientBits := int64(0), 0
	for exponent, coefficient := range terms {
		for len(t.floors) <= int(exponent) {
			t.appendPower()
		}
		sum.Add(&sum, product.Mul(coefficient, t.floors[exponent]))
		coefficientBits = max(coefficientBits, coefficient.BitLen())
		termCount++
	}
	radius := product.Lsh(big.NewInt(termCount), uint(coefficientBits+t.errorBits))
	return newInterval(new(big.Int).Sub(&sum, radius), new(big.Int).Add(&sum, radius), -int64(t.precision))
}

func (t *PowerTable) appendPower() {
	fixed := t.last.roundToExponent(-int64(t.precision))
	t.floors = append(t.floors, fixed.lo)
	t.errorBits = max(t.errorBits, new(big.Int).Sub(fixed.hi, fixed.lo).BitLen())
	t.last = t.precision.Mul(t.last, t.base)
}
