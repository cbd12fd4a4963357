package numeral

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// The exponent has at most four digits, because "1e999999999" would exhaust memory.
var decimalSyntax = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?$`)

// ParseRat reads a decimal or a fraction exactly. Unlike [big.Rat.SetString]
// it never takes a leading 0 for octal.
func ParseRat(s string) (*big.Rat, error) {
	numerator, denominator, isFraction := strings.Cut(s, "/")
	if !isFraction {
		denominator = "1"
	}
	var parts [2]big.Rat
	for i, part := range [...]string{numerator, denominator} {
		part = strings.TrimSpace(part)
		if !decimalSyntax.MatchString(part) {
			return nil, fmt.Errorf("%q is not a number such as 2, 0.5, 1e-3 or 1/3", s)
		}
		parts[i].SetString(part)
	}
	if parts[1].Sign() == 0 {
		return nil, fmt.Errorf("%q divides by zero", s)
	}
	return new(big.Rat).Quo(&parts[0], &parts[1]), nil
}

// FormatExact writes x, which is not negative, as a decimal if it has a finite one,
// and otherwise as a fraction.
func FormatExact(x *big.Rat) string {
	fractionDigitCount, isFinite := x.FloatPrec()
	if !isFinite || x.IsInt() && x.Num().BitLen() < 40 {
		return x.RatString()
	}
	return RoundRat(x, fractionDigitCount+len(x.Num().String())).TrimZeros().String()
}

// FormatBrief writes x, which is not negative, as a fraction if that is short, and
// otherwise as "about" a decimal.
func FormatBrief(x *big.Rat) string {
	const maxFractionBits = 40
	if max(x.Num().BitLen(), x.Denom().BitLen()) <= maxFractionBits {
		return x.RatString()
	}
	return "about " + RoundRat(x, 6).String()
}

// AreEqual reports whether x and y are equal. Unlike [big.Rat.Cmp], it does not multiply.
func AreEqual(x, y *big.Rat) bool {
	return x == y || x.Num().Cmp(y.Num()) == 0 && x.Denom().Cmp(y.Denom()) == 0
}

// MultiplyRats returns a·b. It cancels before it multiplies, so with a short b it
// takes linear time, where [big.Rat.Mul] takes quadratic time.
func MultiplyRats(a, b *big.Rat) *big.Rat {
	cancel := func(numerator, denominator *big.Int) (*big.Int, *big.Int) {
		gcd := new(big.Int).GCD(nil, nil, numerator, denominator)
		return new(big.Int).Quo(numerator, gcd), gcd.Quo(denominator, gcd)
	}
	aNumerator, bDenominator := cancel(a.Num(), b.Denom())
	bNumerator, aDenominator := cancel(b.Num(), a.Denom())
	product := big.NewRat(1, 1) // Num and Denom refer to its own fields
	product.Num().Mul(aNumerator, bNumerator)
	product.Denom().Mul(aDenominator, bDenominator)
	return product
}
