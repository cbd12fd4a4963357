package numeral

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Decimal is the non-negative number d.ddd × 10^Exponent, or an upper bound on
// a number of which no digit is certified. The zero value is exactly 0.
type Decimal struct {
	Digits   string // all significant, including trailing zeros
	Exponent int64

	isUpperBound bool
}

// NewUpperBound returns the statement that a number is below 10^exponent.
func NewUpperBound(exponent int64) Decimal {
	return Decimal{Digits: "1", Exponent: exponent, isUpperBound: true}
}

// IsUpperBound reports whether d is only an upper bound.
func (d Decimal) IsUpperBound() bool { return d.isUpperBound }

// RoundQuotient rounds the non-negative numerator/denominator to digitCount
// significant digits, with ties to even.
func RoundQuotient(numerator, denominator *big.Int, digitCount int) Decimal {
	if numerator.Sign() == 0 {
		return Decimal{}
	}
	// This is the decimal exponent, or up to two less.
	exponent := int64(math.Floor(float64(numerator.BitLen()-denominator.BitLen()-1) * math.Log10(2)))
	dividend, divisor := new(big.Int).Set(numerator), new(big.Int).Set(denominator)
	if shift := int64(digitCount-1) - exponent; shift >= 0 {
		dividend.Mul(dividend, Pow10(shift))
	} else {
		divisor.Mul(divisor, Pow10(-shift))
	}
	limit := Pow10(int64(digitCount))
	limit.Mul(limit, divisor)
	for ten := big.NewInt(10); dividend.Cmp(limit) >= 0; exponent++ {
		divisor.Mul(divisor, ten)
		limit.Mul(limit, ten)
	}
	quotient, _ := new(big.Int).Divide(dividend, divisor, nil, big.Round)
	digits := quotient.String()
	return Decimal{Digits: digits[:digitCount], Exponent: exponent + int64(len(digits)-digitCount)}
}

// RoundRat is [RoundQuotient] for a fraction.
func RoundRat(x *big.Rat, digitCount int) Decimal {
	return RoundQuotient(x.Num(), x.Denom(), digitCount)
}

// RoundFloat is [RoundQuotient] for a finite float.
func RoundFloat(x float64, digitCount int) Decimal {
	if x == 0 {
		return Decimal{}
	}
	mantissa, exponentText, _ := strings.Cut(strconv.FormatFloat(x, 'e', digitCount-1, 64), "e")
	exponent, _ := strconv.ParseInt(exponentText, 10, 64)
	return Decimal{Digits: strings.Replace(mantissa, ".", "", 1), Exponent: exponent}
}

// Pow10 returns 10^n.
func Pow10(n int64) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(n), nil) }

// TrimZeros drops trailing zeros.
func (d Decimal) TrimZeros() Decimal {
	d.Digits = strings.TrimRight(d.Digits, "0")
	return d
}

// ToRat returns the value of the digits. Its size grows with the exponent.
func (d Decimal) ToRat() *big.Rat {
	mantissa, ok := new(big.Int).SetString(d.Digits, 10)
	if !ok {
		return new(big.Rat)
	}
	shift := d.Exponent + 1 - int64(len(d.Digits))
	return new(big.Rat).SetFrac(mantissa.Mul(mantissa, Pow10(max(shift, 0))), Pow10(max(-shift, 0)))
}

// Float64 returns the nearest float, or 0 for an upper bound.
func (d Decimal) Float64() float64 {
	x, _ := strconv.ParseFloat(d.String(), 64)
	return x
}

// String writes d in positional notation if that needs few padding zeros, and
// otherwise as in "1.25e-45". An upper bound is written as in "<1e-280".
func (d Decimal) String() string {
	const minPositionalExponent = -4
	digitCount := int64(len(d.Digits))
	switch {
	case digitCount == 0:
		return "0"
	case d.isUpperBound:
		return fmt.Sprintf("<%se%+03d", d.Digits, d.Exponent)
	case d.Exponent < minPositionalExponent || d.Exponent >= digitCount:
		return fmt.Sprintf("%se%+03d", Decimal{Digits: d.Digits}, d.Exponent)
	case d.Exponent < 0:
		return "0." + strings.Repeat("0", int(-d.Exponent-1)) + d.Digits
	case d.Exponent == digitCount-1:
		return d.Digits
	}
	return d.Digits[:d.Exponent+1] + "." + d.Digits[d.Exponent+1:]
}

// MarshalText returns the same text as String.
func (d Decimal) MarshalText() ([]byte, error) { return []byte(d.String()), nil }
