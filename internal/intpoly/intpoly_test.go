package intpoly_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/intpoly"
)

func multiply(factors ...intpoly.Poly) intpoly.Poly {
	product := intpoly.NewFromInts(1)
	for _, factor := range factors {
		product = product.Mul(factor)
	}
	return product
}

func findAllRoots(t *testing.T, p intpoly.Poly) []intpoly.Root {
	roots, err := p.FindRealRoots(func(_, _ *big.Rat) bool { return true }, nil)
	require.NoError(t, err)
	return roots
}

func TestFormat(t *testing.T) {
	p := intpoly.NewFromInts
	assert.Equal(t, "-a^3 + 2*a - 1", p(-1, 2, 0, -1).Format("a"))
	assert.Equal(t, "0", intpoly.FormatQuotient(nil, p(1), "a"))
	assert.Equal(t, "(a + 1)/(2*a)", intpoly.FormatQuotient(p(1, 1), p(0, 2), "a"))
	assert.Equal(t, "-3*a/4", intpoly.FormatQuotient(p(0, -3), p(4), "a"))
}

func TestDivide(t *testing.T) {
	p := intpoly.NewFromInts
	quotient, isExact := p(-1, 0, 4).Divide(p(1, 2))
	require.True(t, isExact)
	assert.Equal(t, "2*x - 1", quotient.Format("x"))
	for _, divisor := range []intpoly.Poly{p(1, 1), p(2, 4), p(1, 0, 0, 1)} {
		_, isExact := p(-1, 0, 4).Divide(divisor)
		assert.False(t, isExact, divisor.Format("x"))
	}
}

func TestComputeGCD(t *testing.T) {
	const firstPrime = 1<<31 - 1
	p := intpoly.NewFromInts
	large := multiply(p(1<<62, -3, 1<<40+1), p(-7, 1<<61-1), p(5, 0, 0, 1<<50))
	for name, c := range map[string]struct{ common, a, b intpoly.Poly }{
		"coprime":                      {p(1), p(1, 1), p(2, 0, 2)},
		"long coefficients":            {large, p(3, -6), p(-1, 5, 9)},
		"one divides the other":        {large, p(-4), p(1, 1)},
		"equal modulo the first prime": {p(1, 3), p(1, 1), p(1+firstPrime, 1)},
		"the first prime leads":        {p(1, firstPrime), p(1, 1), p(2, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := c.common.Mul(c.a), c.common.Mul(c.b)
			divisor, err := intpoly.ComputeGCD(a, b, nil)
			require.NoError(t, err)
			assert.Equal(t, c.common.Format("x"), divisor.Format("x"))
			if divisor.Degree() > 0 {
				assert.True(t, intpoly.NewImage(a).MayShareFactor(intpoly.NewImage(divisor)))
				assert.True(t, intpoly.NewImage(a).MayShareFactor(intpoly.NewImage(b)))
			}
		})
	}
	assert.False(t, intpoly.NewImage(large).MayShareFactor(intpoly.NewImage(p(1, 2))))
	assert.False(t, intpoly.NewImage(large).MayShareFactor(intpoly.NewImage(p(1, 2, 3))))
	_, err := intpoly.ComputeGCD(large, p(1, 1), func(float64) error { return errors.ErrUnsupported })
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

// Each root is built as a rational number or a square root of one, so its signed square identifies it exactly.
func TestFindRealRootsOfRandomProducts(t *testing.T) {
	computeSignedSquare := func(x *big.Rat) *big.Rat { return new(big.Rat).Mul(x, new(big.Rat).Abs(x)) }
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		product := intpoly.NewFromInts(-6)
		var squares []*big.Rat
		for range 1 + random.IntN(6) {
			bound := int64(1) << []int{2, 4, 40}[random.IntN(3)]
			x := big.NewRat(random.Int64N(2*bound)-bound, 1+random.Int64N(bound))
			factor := intpoly.NewRationalRoot(x).Poly
			if random.IntN(2) == 0 {
				squares = append(squares, computeSignedSquare(x))
			} else if factor = intpoly.New(&factor[0], new(big.Int), &factor[1]); x.Sign() >= 0 {
				squares = append(squares, x, new(big.Rat).Neg(x))
			}
			for range 1 + random.IntN(2) {
				product = product.Mul(factor)
			}
		}
		slices.SortFunc(squares, (*big.Rat).Cmp)
		squares = slices.CompactFunc(squares, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
		roots := findAllRoots(t, product)
		require.Len(t, roots, len(squares), product.Format("x"))
		for i, root := range roots {
			magnitude := new(big.Int).Mul(new(big.Int).Abs(squares[i].Num()), squares[i].Denom())
			squareRoot := new(big.Int).Sqrt(magnitude)
			require.Equal(t, squareRoot.Mul(squareRoot, squareRoot).Cmp(magnitude) == 0, root.IsRational())
			for range 6 {
				require.LessOrEqual(t, computeSignedSquare(root.Lower).Cmp(squares[i]), 0)
				require.GreaterOrEqual(t, computeSignedSquare(root.Upper).Cmp(squares[i]), 0)
				root = root.Narrow()
			}
		}
	}
}

func TestCompareRoots(t *testing.T) {
	p := intpoly.NewFromInts
	squareRootOfTwo := findAllRoots(t, p(-2, 0, 1))[1]
	nearby := p(-(2e18 + 1), 0, 1e18)
	var signs []int
	for _, root := range findAllRoots(t, multiply(p(-2, 0, 1), nearby, p(-99, 70), p(-140, 99))) {
		signs = append(signs, root.Cmp(squareRootOfTwo))
	}
	assert.Equal(t, "[-1 -1 -1 0 1 1]", fmt.Sprint(signs))
}
