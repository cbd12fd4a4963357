package poly_test

import (
	"context"
	"fmt"
	"hash/maphash"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/poly"
	. "tggsolve/internal/testkit"
	"tggsolve/internal/work"
)

func newRandomPoly(rng *rand.Rand) poly.Poly {
	var parts []poly.ScaledPoly
	for range rng.IntN(8) {
		monomial := poly.NewMonomial(rng.IntN(4), rng.IntN(12))
		parts = append(parts, poly.ScaledPoly{Coefficient: rng.Int64N(19) - 9, Poly: monomial})
	}
	return poly.Sum(parts...)
}

// newRandomRate returns a small integer, a large integer or a fraction.
func newRandomRate(rng *rand.Rand) *big.Rat {
	scale := []*big.Rat{big.NewRat(1, 1), big.NewRat(70, 1), big.NewRat(1e6, 1), big.NewRat(1, 2)}[rng.IntN(4)]
	return new(big.Rat).Mul(scale, big.NewRat(rng.Int64N(4), 1))
}

func TestModesSatisfyIdentities(t *testing.T) {
	c := poly.NewCalculator(t.Context(), 0)
	require.NoError(t, quick.Check(func(seed uint64) bool {
		rng := rand.New(rand.NewPCG(seed, 0))
		h := c.Solve(newRandomRate(rng), newRandomPoly(rng).Add(poly.DecayRat(newRandomRate(rng))))
		rate := newRandomRate(rng)
		f := c.Solve(rate, h)
		derivative := c.Mul(f, h.Differentiate()).Add(c.Mul(h, f.Differentiate()))
		return f.EvaluateAtZero().Sign() == 0 && h.Sub(f.ScaleRat(rate)).Equal(f.Differentiate()) &&
			c.Mul(f, h).Differentiate().Equal(derivative) && !f.Equal(f.Add(poly.One))
	}, NewQuickConfig(100)))
	require.NoError(t, c.Err())
}

func TestSolveForMomentsKeepsMoments(t *testing.T) {
	c := poly.NewCalculator(t.Context(), 0)
	require.NoError(t, quick.Check(func(seed uint64) bool {
		rng := rand.New(rand.NewPCG(seed, 0))
		h, rate, order := newRandomPoly(rng).Mul(poly.Decay(1)), big.NewRat(1+rng.Int64N(30), 1), rng.IntN(3)
		difference := c.Solve(rate, h).Sub(c.SolveForMoments(rate, h, order))
		moment := c.Integrate(difference.Mul(poly.NewMonomial(rng.IntN(order+1), 0))).ComputeLimit()
		return moment.Sign() == 0
	}, NewQuickConfig(500)))
	h := poly.Decay(1).Mul(poly.NewMonomial(0, 1000))
	assert.Equal(t, 4, c.SolveForMoments(big.NewRat(3000, 1), h, 2).Len())
}

func TestLargeAndFractionalRates(t *testing.T) {
	c := poly.NewCalculator(t.Context(), 0)
	p := c.Solve(big.NewRat(3, 2), poly.Decay(1_000_000).Scale(1_999_997))
	t.Run("format", func(t *testing.T) {
		assert.Equal(t, "2*exp(-3/2*t) - 2*exp(-1000000*t)", p.String())
		assert.Equal(t, `2e^{-\frac{3}{2}t} - 2e^{-1000000t}`, p.FormatLaTeX())
	})
	t.Run("evaluation", func(t *testing.T) {
		for _, time := range []float64{0, 0x1p-30, 0x1p-20, 100} {
			value := poly.NewEvaluator(p).Evaluate(poly.NewTimePoint(new(big.Rat).SetFloat64(time), 128))
			actual, _ := value.RoundBounds(15)
			expected := -2 * math.Exp(-1.5*time) * math.Expm1((1.5-1e6)*time)
			assert.InDelta(t, expected, actual.Float64(), expected*1e-13)
		}
	})
	t.Run("equality across forms", func(t *testing.T) {
		assert.True(t, poly.Decay(200).Equal(poly.Decay(100).Mul(poly.Decay(100))))
		assert.False(t, poly.Decay(200).Equal(poly.Decay(100).Mul(poly.Decay(100)).Scale(2)))
	})
}

func TestCalculatorEnforcesLimits(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for expected, c := range map[string]*poly.Calculator{
		"the memory for a formula": poly.NewCalculator(t.Context(), 1<<20),
		"the test's work":          poly.NewCalculator(work.WithLimit(t.Context(), "the test's work", 1e6), 0),
		"context canceled":         poly.NewCalculator(cancelled, 0),
	} {
		t.Run(expected, func(t *testing.T) {
			assert.Zero(t, c.Solve(big.NewRat(1, 2), poly.NewMonomial(0, 1_000_000)).Len())
			assert.ErrorContains(t, c.Err(), expected)
		})
	}
}

func TestSolveSatisfiesItsEquation(t *testing.T) {
	require.NoError(t, quick.Check(func(seed uint64) bool {
		rng := rand.New(rand.NewPCG(seed, 0))
		h, r := poly.Solve(rng.IntN(9), newRandomPoly(rng)), rng.IntN(14)
		f := poly.Solve(r, h)
		return f.EvaluateAtZero().Sign() == 0 && h.Sub(f.Scale(int64(r))).Equal(f.Differentiate())
	}, NewQuickConfig(2000)))
}

var hashSeed = maphash.MakeSeed()

func hashPoly(p poly.Poly) uint64 {
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	poly.Hasher{}.Hash(&hash, p)
	return hash.Sum64()
}

func TestProductRule(t *testing.T) {
	require.NoError(t, quick.Check(func(seed uint64) bool {
		rng := rand.New(rand.NewPCG(seed, 0))
		p, q := poly.Solve(3, newRandomPoly(rng)), newRandomPoly(rng)
		left, right := p.Mul(q).Differentiate().Sub(p.Differentiate().Mul(q)), p.Mul(q.Differentiate())
		return left.Equal(right) && hashPoly(left) == hashPoly(right) && !left.Equal(right.Sub(poly.One))
	}, NewQuickConfig(200)))
}

func TestSolvePreservesSparsity(t *testing.T) {
	const n = 1_000_000
	assert.True(t, poly.Solve(n, poly.NewMonomial(0, n-1).Scale(n)).Equal(poly.NewMonomial(0, n)))
}

func TestFormat(t *testing.T) {
	p := poly.Solve(0, poly.Solve(2, poly.Decay(2)))
	assert.Equal(t, "1/4 - 1/4*exp(-2*t) - 1/2*t*exp(-2*t)", p.String())
	assert.Equal(t, `\frac{1}{4} - \frac{1}{4}e^{-2t} - \frac{1}{2}te^{-2t}`, p.FormatLaTeX())
	assert.Equal(t, "1/4", p.ComputeLimit().RatString())
	assert.Equal(t, "(1 - e^{-t})^{12}", poly.NewMonomial(0, 12).FormatLaTeX())
	assert.Equal(t, "0", poly.Poly{}.String())
}

func TestLateValuesDoNotCancel(t *testing.T) {
	evaluator := poly.NewEvaluator(poly.Decay(3).Mul(poly.NewMonomial(0, 5)))
	lo, hi := evaluator.Evaluate(poly.NewTimePoint(big.NewRat(1e9, 1), 128)).RoundBounds(12)
	assert.Equal(t, "1.95094271291e-1302883446", lo.String())
	assert.Equal(t, lo, hi)
}

func TestMomentsMatchExplicitIntegral(t *testing.T) {
	require.NoError(t, quick.Check(func(seed uint64) bool {
		rng := rand.New(rand.NewPCG(seed, 0))
		factor, rate := poly.Solve(3, newRandomPoly(rng)), 1+rng.IntN(9)
		weight := newRandomPoly(rng).Mul(poly.Decay(1))
		moments := poly.NewUnitMoments(poly.FindSupport(weight).Add(poly.FindSupport(factor)))
		product := Must(moments.Mul(t.Context(), factor, poly.FindSupport(weight), 2))
		actual := product.ApplyDelay(rate).Integrate(weight)
		expected := poly.Solve(0, poly.Solve(rate, factor.Scale(int64(rate))).Mul(weight)).ComputeLimit()
		return actual.Cmp(expected) == 0
	}, NewQuickConfig(300)))
}

func TestEvaluationSumsRunsOfEqualCoefficients(t *testing.T) {
	for _, runLength := range []int{2, 3, 37, 1000} {
		t.Run(fmt.Sprint(runLength), func(t *testing.T) {
			summands := []poly.ScaledPoly{{Coefficient: 5, Poly: poly.One}}
			y := -math.Expm1(-7)
			expected := 5.0
			for j := 2; j < 2+runLength; j++ {
				summands = append(summands, poly.ScaledPoly{Coefficient: 3, Poly: poly.NewMonomial(0, j)})
				expected += 3 * math.Pow(y, float64(j))
			}
			value := poly.NewEvaluator(poly.Sum(summands...)).Evaluate(poly.NewTimePoint(big.NewRat(7, 1), 128))
			actual, _ := value.RoundBounds(15)
			assert.InEpsilon(t, expected, actual.Float64(), 1e-12)
		})
	}
}
