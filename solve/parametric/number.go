package parametric

import (
	"math/big"

	"tggsolve/internal/intpoly"
	"tggsolve/internal/numeral"
)

// A Number is a real algebraic number, which is a value of the parameter. The zero value is 0.
type Number struct{ root intpoly.Root }

func (n Number) getRoot() intpoly.Root {
	if n.root.Poly == nil {
		return intpoly.NewRationalRoot(new(big.Rat))
	}
	return n.root
}

// Rat returns n, if it is rational.
func (n Number) Rat() (value *big.Rat, isRational bool) {
	if root := n.getRoot(); root.IsRational() {
		return new(big.Rat).Set(root.Lower), true
	}
	return nil, false
}

// Polynomial returns a polynomial that has n as a root. For an irrational number it has
// neither a rational nor a repeated root, but above degree 3 it need not be irreducible.
func (n Number) Polynomial() Polynomial { return n.getRoot().Poly.CopyCoefficients() }

// Cmp returns the sign of n − other.
func (n Number) Cmp(other Number) int { return n.getRoot().Cmp(other.getRoot()) }

// MaxDigits is the greatest digit count of [Number.FormatDecimal].
const MaxDigits = 1000

// FormatDecimal returns n correctly rounded to digitCount significant digits, which is clamped to [1, MaxDigits].
func (n Number) FormatDecimal(digitCount int) string {
	format := func(x *big.Rat) string {
		magnitude := numeral.RoundRat(new(big.Rat).Abs(x), min(max(digitCount, 1), MaxDigits)).String()
		if x.Sign() < 0 {
			return "-" + magnitude
		}
		return magnitude
	}
	// Rounding is monotonic, so what both ends of the interval round to is what n rounds to.
	root := n.getRoot()
	for format(root.Lower) != format(root.Upper) {
		root = root.Narrow()
	}
	return format(root.Lower)
}

// String returns a rational number as a fraction, and another as in "about 1.414213562".
func (n Number) String() string {
	const digitCount = 10
	if value, isRational := n.Rat(); isRational {
		return value.RatString()
	}
	return "about " + n.FormatDecimal(digitCount)
}
