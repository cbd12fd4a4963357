package poly

import (
	"context"
	"math"
	"math/big"
	"slices"
)

// Solve returns, for r ≥ 0, the F with F' + r·F = h and F(0) = 0. With r = 0 it is the
// integral of h from 0 to t. The time is linear in the terms of h and F.
func Solve(r int, h Poly) Poly { return solve(context.Background(), big.NewRat(int64(r), 1), h) }

func solve(ctx context.Context, r *big.Rat, h Poly) Poly {
	if solvesInModes(r, h) {
		return solveModes(ctx, r, h.toModes(ctx)).compact(ctx)
	}
	f, _ := solveInPowers(int32(r.Num().Int64()), h, math.MaxInt)
	return f
}

func solvesInModes(r *big.Rat, h Poly) bool {
	return h.hasModes() || !fitsPowers(r, h.computeCapacity())
}

// solveInPowers is [Solve] in powers of y. It gives up if one power of t has more than about maxTerms terms.
//
// Write F = Σ t^i·F_i(y), and take the powers of t from the top. Since
// (y^j)' = j·y^(j−1) − j·y^j, the coefficients f of F_i obey
//
//	(j+1)·f[j+1] + (r−j)·f[j] = g[j],   where g = h_i − (i+1)·F_(i+1).
//
// Above j = r these are solved downwards, and below it upwards from f[0] = 0,
// which skips every run of zeros. The equation at j = r has no unknown left. If
// it fails, the rate r is repeated, and a multiple of t^(i+1)·e^(−rt) satisfies it.
func solveInPowers(r int32, h Poly, maxTerms int) (f Poly, isShort bool) {
	s := scaledSolver{rate: r, maxTerms: maxTerms, scale: one}
	rows := make([][]entry, h.timeDegree()+2)
	for i := h.timeDegree(); i >= 0; i-- {
		var inputRow []entry
		for _, t := range h.findRow(i) {
			inputRow = append(inputRow, entry{y: t.Y, numerator: t.numerator, scale: one})
		}
		g := s.combineRows(inputRow, -int64(i+1), rows[i+1])
		upperEntries, residual := s.solveAboveRate(g)
		if residual.Sign() != 0 {
			if int(r) > maxTerms {
				return Poly{}, false
			}
			resonantRow := s.buildResonantRow(residual, i+1)
			rows[i+1] = s.combineRows(rows[i+1], 1, resonantRow)
			g = s.combineRows(g, -int64(i+1), resonantRow)
		}
		rows[i] = append(s.solveBelowRate(g), upperEntries...)
		if len(rows[i]) > maxTerms {
			return Poly{}, false
		}
	}
	var terms []term
	for i, row := range rows {
		for _, e := range row {
			terms = append(terms, term{T: int32(i), Y: e.y, numerator: s.rescaleEntry(e)})
		}
	}
	if len(terms) == 0 {
		return Poly{}, true
	}
	return newReducedPoly(terms, multiplyDenominators(h.denominator, s.scale)), true
}

// A scaledSolver works in integers. Each inexact division enlarges a common
// scale, and earlier entries are rescaled when they are next used.
type scaledSolver struct {
	rate     int32
	maxTerms int // after which a row is abandoned
	scale    *big.Int

	cachedScale, cachedRatio *big.Int // cachedRatio is scale/cachedScale
	factor, product          big.Int  // scratch
}

// An entry is the coefficient numerator/scale of y^y.
type entry struct {
	y                int32
	numerator, scale *big.Int
}

// rescaleEntry returns e's numerator over the present scale, which may be its own.
func (s *scaledSolver) rescaleEntry(e entry) *big.Int {
	if e.scale == s.scale {
		return e.numerator
	}
	if e.scale != s.cachedScale {
		s.cachedScale = e.scale
		s.cachedRatio = new(big.Int).Quo(s.scale, e.scale)
	}
	return new(big.Int).Mul(e.numerator, s.cachedRatio)
}

// divideEntry returns numerator/d as the coefficient of y^j.
func (s *scaledSolver) divideEntry(j int32, numerator *big.Int, d int64) entry {
	quotient, _ := new(big.Int).QuoRem(numerator, s.factor.SetInt64(d), &s.product)
	if s.product.Sign() == 0 {
		return entry{y: j, numerator: quotient, scale: s.scale}
	}
	gcd, remainder := d, s.product.Int64()
	for remainder != 0 {
		gcd, remainder = remainder, gcd%remainder
	}
	missingFactor := max(d/gcd, -d/gcd)
	s.scale = new(big.Int).Mul(s.scale, s.factor.SetInt64(missingFactor))
	s.cachedScale = nil
	return entry{y: j, numerator: quotient.Quo(numerator, s.factor.SetInt64(d/missingFactor)), scale: s.scale}
}

// addScaledEntry returns z + k·e, in a new number.
func (s *scaledSolver) addScaledEntry(z *big.Int, k int64, e entry) *big.Int {
	return new(big.Int).Add(z, s.product.Mul(s.rescaleEntry(e), s.factor.SetInt64(k)))
}

// combineRows returns the row a + k·b.
func (s *scaledSolver) combineRows(a []entry, k int64, b []entry) []entry {
	if len(b) == 0 {
		return a
	}
	sum := make([]entry, 0, len(a)+len(b))
	for _, e := range b {
		for len(a) > 0 && a[0].y < e.y {
			sum = append(sum, a[0])
			a = a[1:]
		}
		numerator := new(big.Int)
		if len(a) > 0 && a[0].y == e.y {
			numerator = s.rescaleEntry(a[0])
			a = a[1:]
		}
		sum = append(sum, entry{y: e.y, numerator: s.addScaledEntry(numerator, k, e), scale: s.scale})
	}
	return append(sum, a...)
}

// solveAboveRate solves the equations above j = r, and returns the residual
// of the one at j = r.
func (s *scaledSolver) solveAboveRate(g []entry) (f []entry, residual *big.Int) {
	hasCarry := false
	residual = new(big.Int)
	for j := s.rate; len(f) <= s.maxTerms; j-- {
		if !hasCarry {
			if len(g) == 0 || g[len(g)-1].y < s.rate {
				break
			}
			j = g[len(g)-1].y
		}
		numerator := new(big.Int)
		if last := len(g) - 1; last >= 0 && g[last].y == j {
			numerator = s.rescaleEntry(g[last])
			g = g[:last]
		}
		if hasCarry {
			numerator = s.addScaledEntry(numerator, -int64(j+1), f[len(f)-1])
		}
		if j == s.rate {
			residual = numerator
			break
		}
		hasCarry = numerator.Sign() != 0
		if hasCarry {
			f = append(f, s.divideEntry(j, numerator, int64(s.rate-j)))
		}
	}
	slices.Reverse(f)
	return f, residual
}

// solveBelowRate solves the equations below j = r.
func (s *scaledSolver) solveBelowRate(g []entry) (f []entry) {
	hasCarry := false
	for j := int32(0); hasCarry || len(g) > 0; j++ {
		if !hasCarry {
			j = g[0].y
		}
		if j >= s.rate || len(f) > s.maxTerms {
			break
		}
		numerator := new(big.Int)
		if len(g) > 0 && g[0].y == j {
			numerator = s.rescaleEntry(g[0])
			g = g[1:]
		}
		if hasCarry {
			numerator = s.addScaledEntry(numerator, int64(j-s.rate), f[len(f)-1])
		}
		hasCarry = numerator.Sign() != 0
		if hasCarry {
			f = append(f, s.divideEntry(j+1, numerator, int64(j+1)))
		}
	}
	return f
}

// buildResonantRow returns the multiple of e^(−rt) whose coefficient of y^r is residual/k.
func (s *scaledSolver) buildResonantRow(residual *big.Int, k int32) []entry {
	c := s.divideEntry(0, residual, int64(k)*int64(1-2*(s.rate%2)))
	row := make([]entry, 0, s.rate+1)
	for _, t := range expandDecay(int(s.rate)).terms {
		row = append(row, entry{y: t.Y, numerator: new(big.Int).Mul(t.numerator, c.numerator), scale: s.scale})
	}
	return row
}
