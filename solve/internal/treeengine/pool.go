package treeengine

import (
	"context"

	"tggsolve/internal/intern"
	"tggsolve/internal/poly"
)

type polyIndex = uint32

// oneIndex is the index of the constant 1.
const oneIndex polyIndex = 0

// A formulaPool interns polynomials, so that equal parts of a graph are recognised, and each
// distinct product is computed once. After a failure of its calculator, the results are meaningless.
type formulaPool struct {
	calculator *poly.Calculator
	polys      *intern.Pool[poly.Poly]
	products   map[[2]polyIndex]polyIndex
}

func newFormulaPool(ctx context.Context, memoryLimit int64) *formulaPool {
	p := &formulaPool{
		calculator: poly.NewCalculator(ctx, memoryLimit),
		polys:      intern.NewPool[poly.Poly](poly.Hasher{}),
		products:   map[[2]polyIndex]polyIndex{},
	}
	p.intern(poly.One)
	return p
}

// intern returns the index of a polynomial, and counts a new one towards the memory limit.
func (p *formulaPool) intern(value poly.Poly) polyIndex {
	return internAndRetain(p.calculator, p.polys, value)
}

func internAndRetain(c *poly.Calculator, pool *intern.Pool[poly.Poly], value poly.Poly) polyIndex {
	count := len(pool.Values)
	index := pool.Intern(value)
	if len(pool.Values) > count {
		c.Retain(value)
	}
	return index
}

func (p *formulaPool) multiply(a, b polyIndex) polyIndex {
	if a == oneIndex || b == oneIndex {
		return max(a, b)
	}
	key := [2]polyIndex{min(a, b), max(a, b)}
	product, exists := p.products[key]
	if !exists {
		product = p.intern(p.calculator.Mul(p.polys.Values[a], p.polys.Values[b]))
		p.products[key] = product
	}
	return product
}

func (p *formulaPool) raiseToPower(base polyIndex, exponent int) polyIndex {
	if exponent == 0 {
		return oneIndex
	}
	root := p.raiseToPower(base, exponent/2)
	if exponent%2 == 1 {
		return p.multiply(p.multiply(root, root), base)
	}
	return p.multiply(root, root)
}
