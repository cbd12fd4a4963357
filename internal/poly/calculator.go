package poly

import (
	"context"
	"math"
	"math/big"
	"slices"
	"sync/atomic"

	"tggsolve/internal/memory"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// A Calculator is arithmetic within the limits of a job. It charges each operation to the work
// limit of its context, and checks the size of the result, before the operation starts. After
// a failure every result is 0, and [Calculator.Err] reports why. It is safe for concurrent use.
type Calculator struct {
	ctx           context.Context
	memoryLimit   int64
	err           atomic.Pointer[error]
	retainedBytes atomic.Int64
}

// NewCalculator returns a calculator. A memoryLimit of 0 selects the default.
func NewCalculator(ctx context.Context, memoryLimit int64) *Calculator {
	return &Calculator{ctx: ctx, memoryLimit: memoryLimit}
}

// Err returns the first failure, or the cause of the context's cancellation.
func (c *Calculator) Err() error {
	if err := c.err.Load(); err != nil {
		return *err
	}
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	return nil
}

// Reserve reports whether an operation with a result of the given size may start.
func (c *Calculator) Reserve(operations float64, result Size) bool {
	if c.err.Load() != nil {
		return false
	}
	err := work.Charge(c.ctx, operations)
	if err == nil {
		err = memory.CheckLimit("the memory for a formula", graph.Estimate, result.CountBytes(), c.memoryLimit)
	}
	if err != nil {
		c.err.CompareAndSwap(nil, new(err))
	}
	return err == nil
}

// Retain counts p towards the memory limit, for a caller that keeps it until the job ends.
func (c *Calculator) Retain(p Poly) {
	const bytesPerCheck = 1 << 22 // reading the default limit is slow
	growth := int64(p.Size().CountBytes())
	total := c.retainedBytes.Add(growth)
	if total/bytesPerCheck == (total-growth)/bytesPerCheck {
		return
	}
	err := memory.CheckLimit("the memory for the formulas", graph.Estimate, float64(total), c.memoryLimit)
	if err != nil {
		c.err.CompareAndSwap(nil, new(err))
	}
}

// Mul returns p × q.
func (c *Calculator) Mul(p, q Poly) Poly {
	if needsModes(p, q) {
		p, q = c.convertToModes(p), c.convertToModes(q)
	}
	a, b := p.Size(), q.Size()
	result := Size{Terms: a.Terms * b.Terms, Words: a.Words + b.Words, HasModes: a.HasModes && b.HasModes}
	if result.Terms > maxAdditionsForLinearSearch &&
		p.modesFitPowers(math.MaxInt32) && q.modesFitPowers(math.MaxInt32) {
		result.Terms = min(result.Terms, (p.countRates()+q.countRates())*float64(p.timeDegree()+q.timeDegree()+1))
	}
	if !c.Reserve(EstimateProduct(a, b), result) {
		return Poly{}
	}
	return multiply(c.ctx, p, q)
}

// Sum returns the sum of the summands.
func (c *Calculator) Sum(summands ...ScaledPoly) Poly {
	operations := 0.0
	for _, s := range summands {
		operations += s.Poly.Size().EstimatePass()
	}
	if !c.Reserve(operations, Size{}) {
		return Poly{}
	}
	return addAll(c.ctx, summands)
}

// Solve returns, for r ≥ 0, the F with F' + r·F = h and F(0) = 0.
func (c *Calculator) Solve(r *big.Rat, h Poly) Poly {
	if solvesInModes(r, h) {
		h = c.convertToModes(h)
	}
	size := h.Size()
	if len(h.terms) > 0 { // each power of y from the lowest to r may appear, with a longer coefficient
		gap := max(0, float64(r.Num().Int64()-int64(h.terms[0].Y)-1))
		size = Size{Terms: max(size.Terms, gap), Words: max(size.Words, gap/64)}
	}
	if !c.Reserve(size.EstimatePass(), size) {
		return Poly{}
	}
	return solve(c.ctx, r, h)
}

// ApplyDelay returns the F with F' = rate·(g − F) and F(0) = 0. If g is the distribution
// function of a time, F is that of its sum with an exponential time of that rate.
func (c *Calculator) ApplyDelay(rate graph.Fraction, g Poly) Poly {
	// Since (y^r)' + r·y^r = r·y^(r−1), this case of Solve needs no arithmetic.
	if r, isInteger := rate.Int64(); isInteger && len(g.terms) == 1 && g.terms[0].T == 0 && int64(g.terms[0].Y) == r-1 {
		return Poly{terms: []term{{Y: int32(r), numerator: g.terms[0].numerator}}, denominator: g.denominator}
	}
	r := rate.Rat()
	return c.Solve(r, g.ScaleRat(r))
}

// SolveForMoments returns a function whose integrals against t^0 to t^order equal those of
// Solve(r, h). It has about as many terms as h, where the solution may have one for each unit of r.
//
// The solution is h/r − h'/r² + h″/r³ − …, and integration by parts shows that the derivatives
// above order contribute nothing, provided that those below it vanish at 0.
func (c *Calculator) SolveForMoments(r *big.Rat, h Poly, order int) Poly {
	isLow := func(t term) bool { return int(t.T+t.Y) < order }
	if h.hasModes() || slices.ContainsFunc(h.terms, isLow) || r.Sign() == 0 {
		return c.Solve(r, h)
	}
	if !c.Reserve(float64(1+4*order)*h.Size().EstimatePass(), h.Size()) {
		return Poly{}
	}
	if r.IsInt() && r.Num().BitLen() < 32 {
		if f, isShort := solveInPowers(int32(r.Num().Int64()), h, h.Len()+1); isShort {
			return f
		}
	}
	inverse := new(big.Rat).Inv(r)
	f := h.ScaleRat(inverse)
	for range order {
		f = h.Sub(f.Differentiate()).ScaleRat(inverse)
	}
	return f
}

// Integrate returns the integral of h from 0 to t.
func (c *Calculator) Integrate(h Poly) Poly { return c.Solve(new(big.Rat), h) }

// A Size is what the cost of arithmetic on a polynomial depends on.
type Size struct {
	Terms    float64
	Words    float64 // of a typical coefficient
	HasModes bool    // the polynomial is in exponentials
}

// Size returns the size of p.
func (p Poly) Size() Size {
	// A GCD is quadratic, so for modes the typical length is the root mean square.
	var wordCount, squareSum float64
	for _, t := range p.terms {
		wordCount += float64(len(t.numerator.Bits()))
	}
	for _, m := range p.modes {
		length := float64(len(m.coefficient.Num().Bits()) + len(m.coefficient.Denom().Bits()))
		squareSum += length * length
	}
	termCount := float64(p.Len())
	if p.hasModes() {
		return Size{Terms: termCount, Words: math.Sqrt(squareSum / termCount), HasModes: true}
	}
	return Size{Terms: termCount, Words: wordCount / max(1, termCount)}
}

// convertToModes returns p in exponentials. Each term expands to one for each lower power of y.
func (c *Calculator) convertToModes(p Poly) Poly {
	if len(p.terms) == 0 {
		return p
	}
	rateCount, wordCount := p.countRates(), p.Size().Words+p.countRates()/64
	expansion := Size{Terms: rateCount * float64(p.Len()) / 2, Words: wordCount}
	if !c.Reserve(expansion.EstimatePass(), Size{Terms: rateCount * float64(p.timeDegree()+1), Words: wordCount}) {
		return Poly{}
	}
	return Poly{modes: p.toModes(c.ctx)}
}

// countRates returns the number of integers from 0 to the greatest rate.
func (p Poly) countRates() float64 {
	maxRate, _ := p.MaxRate().Float64()
	return maxRate + 1
}

// The constants are calibrated by the tree engine's BenchmarkCostEstimate.
const (
	termOperations        = 120 // for each product of two terms, apart from their words
	wordProductOperations = 0.7
	passOperationsPerWord = 30
	termBytes             = 64

	modeOperations          = 1500
	modeOperationsPerWord   = 300
	modeOperationsPerSquare = 1.5 // of the words, for a GCD
	modeBytes               = 400
)

// EstimatePass returns the operations to solve an equation for, or to add, a polynomial of size s.
func (s Size) EstimatePass() float64 {
	if s.HasModes {
		return s.Terms * (modeOperations + s.Words*(modeOperationsPerWord+modeOperationsPerSquare*s.Words))
	}
	return s.Terms * (termOperations + passOperationsPerWord*s.Words)
}

// EstimateProduct returns the operations to multiply polynomials of sizes a and b.
func EstimateProduct(a, b Size) float64 {
	if a.HasModes || b.HasModes {
		return Size{Terms: a.Terms * b.Terms, Words: a.Words + b.Words, HasModes: true}.EstimatePass()
	}
	return a.Terms * b.Terms * (termOperations + wordProductOperations*a.Words*b.Words)
}

// CountBytes returns the memory of a polynomial of size s.
func (s Size) CountBytes() float64 {
	if s.HasModes {
		return s.Terms * (modeBytes + 8*s.Words)
	}
	return s.Terms * (termBytes + 8*s.Words)
}
