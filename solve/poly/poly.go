// Package poly is exact arithmetic on exponential polynomials, the functions of time that
// solve the forward equations. They are sums of terms c·t^i·y^j·e^(−at), where
// y = 1 − e^(−t), and c and a are rational.
package poly

import "tggsolve/internal/poly"

type (
	// A Poly is an exponential polynomial. It is immutable, and the zero value is 0. Its methods are
	//
	//   - String and FormatLaTeX, which write it;
	//   - Len and IterateTerms, which count and yield each [Term];
	//   - Equal, Add, Sub, Mul, Scale, ScaleRat and Differentiate;
	//   - EvaluateAtZero, and ComputeLimit for a finite limit as t → ∞.
	Poly = poly.Poly
	// A Term is Coefficient·t^T·y^Y·e^(−Rate·t).
	Term = poly.Term
)

// One is the constant 1.
var One = poly.One

// NewMonomial returns t^i·y^j.
func NewMonomial(i, j int) Poly { return poly.NewMonomial(i, j) }

// Decay returns e^(−kt).
func Decay(k int) Poly { return poly.Decay(k) }

// Solve returns, for r ≥ 0, the F with F' + r·F = h and F(0) = 0. With r = 0 it is the integral of h from 0 to t.
func Solve(r int, h Poly) Poly { return poly.Solve(r, h) }
