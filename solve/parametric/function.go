package parametric

import (
	"math/big"

	"tggsolve/internal/intpoly"
	"tggsolve/internal/ratfunc"
)

// A Polynomial lists integer coefficients from the constant term up. The zero polynomial has the one coefficient 0.
type Polynomial []*big.Int

func newPolynomial(p intpoly.Poly) Polynomial {
	if len(p) == 0 {
		return Polynomial{new(big.Int)}
	}
	return p.CopyCoefficients()
}

// Format writes p from its leading term down, as in "3*alpha^2 - alpha + 1".
func (p Polynomial) Format(parameterName string) string {
	return intpoly.New(p...).Format(parameterName)
}

// A Function is a rational function of the parameter. Its numerator and denominator have no
// common factor, not even an integer, and the denominator's leading coefficient is positive.
type Function struct{ Numerator, Denominator Polynomial }

func newFunction(f *ratfunc.Function) Function {
	return Function{Numerator: newPolynomial(f.Numerator()), Denominator: newPolynomial(f.ExpandDenominator())}
}

// Degree returns the greater of the degrees of the numerator and the denominator.
func (f Function) Degree() int { return max(len(f.Numerator), len(f.Denominator)) - 1 }

// IsZero reports whether f is 0 everywhere.
func (f Function) IsZero() bool { return len(intpoly.New(f.Numerator...)) == 0 }

// Evaluate returns f(x), or nil where the denominator is 0.
func (f Function) Evaluate(x *big.Rat) *big.Rat {
	denominator := intpoly.New(f.Denominator...).Evaluate(x)
	if denominator.Sign() == 0 {
		return nil
	}
	return new(big.Rat).Quo(intpoly.New(f.Numerator...).Evaluate(x), denominator)
}

// Format writes f as in "9*alpha/(20*alpha + 10)".
func (f Function) Format(parameterName string) string {
	return intpoly.FormatQuotient(intpoly.New(f.Numerator...), intpoly.New(f.Denominator...), parameterName)
}
