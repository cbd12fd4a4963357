package stateengine

import (
	"math/big"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func newPathModel(vertexCount int) ctmc.Model {
	return ctmc.Model{Graph: Must(state.Path(vertexCount)), Rate: graph.ConstantRate}
}

func assertEncloses(t *testing.T, e enclosure, exact *big.Rat) {
	t.Helper()
	assert.True(t, e.lo.Cmp(exact) <= 0 && exact.Cmp(e.hi) <= 0, "%v is outside [%v, %v]", exact, e.lo, e.hi)
}

func TestEnclosuresContainExactValues(t *testing.T) {
	reciprocal := graph.NewRate("1/weight", false, func(weight graph.Fraction, _ int) (graph.Fraction, error) {
		return graph.NewInteger(1).Quo(weight), nil
	})
	checkModel := func(t *testing.T, m ctmc.Model) bool {
		t.Helper()
		_, bounds, err := newFloatSweep(t.Context(), Must(m.Compile()), ctmc.Options{}, MeanAndVariance).solve()
		require.NoError(t, err)
		expected := SolveReference(m)
		for v, probability := range expected.Probabilities {
			assertEncloses(t, bounds.probabilities[v], probability)
		}
		assertEncloses(t, bounds.noLeader, expected.NoLeader)
		assertEncloses(t, bounds.moments[0], expected.Mean)
		assertEncloses(t, bounds.moments[1], expected.Variance)

		election := Must(m.Compile())
		_, bounds, err = newFloatSweep(t.Context(), election, ctmc.Options{}, Mean).solve()
		require.NoError(t, err)
		assertEncloses(t, bounds.moments[0], expected.Mean)
		_, variance, err := encloseVarianceBesideExactSweep(newExactSweep(t.Context(), election, ctmc.Options{}, Mean))
		require.NoError(t, err)
		assertEncloses(t, variance.scale(int64(election.TimeScale)).scale(int64(election.TimeScale)), expected.Variance)
		return !t.Failed()
	}
	t.Run("random models", func(t *testing.T) {
		require.NoError(t, quick.Check(func(seed int64) bool {
			return checkModel(t, NewRandomModel(seed, 16))
		}, NewQuickConfig(100)))
	})
	t.Run("a denominator whose low limbs are omitted", func(t *testing.T) {
		weights := []uint32{907, 211, 659, 83, 499, 757, 331, 13, 577, 1009}
		checkModel(t, ctmc.Model{Graph: Must(state.Triangle(4)), Weights: weights})
	})
	t.Run("moments in real time", func(t *testing.T) {
		checkModel(t, ctmc.Model{Graph: Must(state.Triangle(4)), Rate: reciprocal})
	})
	t.Run("a probability that underflows", func(t *testing.T) {
		const vertexCount = 1100 // an end is elected with probability 2^(1 − vertexCount)
		election := Must(newPathModel(vertexCount).Compile())
		result, bounds, err := newFloatSweep(t.Context(), election, ctmc.Options{}, NoMoments).solve()
		require.NoError(t, err)
		require.Zero(t, result.Probabilities[0].Sign())
		assertEncloses(t, bounds.probabilities[0], computePowerOfHalf(vertexCount-1))
	})
}

func computePowerOfHalf(exponent uint) *big.Rat {
	return new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), exponent))
}

func TestRadiusFollowsItsDerivation(t *testing.T) {
	// The five layers of the path have in-degrees of 0, 1, 2, 2 and 2. Each adds three more
	// roundings, and a partial sum adds 512. Every operation happens to be exact.
	const roundingCount = 7 + 5*3 + 512
	for name, options := range map[string]ctmc.Options{"ranked": {}, "hashed": {Literal: true}} {
		t.Run(name, func(t *testing.T) {
			election := Must(newPathModel(5).Compile())
			_, bounds, err := newFloatSweep(t.Context(), election, options, MeanAndVariance).solve()
			require.NoError(t, err)
			enclose := func(x *big.Rat) (lo, hi *big.Rat) {
				radius := new(big.Rat).Mul(x, big.NewRat(roundingCount, 1<<53-2*roundingCount))
				radius.Add(radius, computePowerOfHalf(900))
				return new(big.Rat).Sub(x, radius), new(big.Rat).Add(x, radius)
			}
			middle := bounds.probabilities[2]
			assert.Equal(t, FormatRats(enclose(big.NewRat(3, 8))), FormatRats(middle.lo, middle.hi))

			// The duration is the sum of four exponentials of rate 2, so E[T] = 2 and E[T²] = 5.
			meanLo, meanHi := enclose(big.NewRat(2, 1))
			halfLo, halfHi := enclose(big.NewRat(5, 2))
			computeVariance := func(mean, half *big.Rat) *big.Rat {
				return new(big.Rat).Sub(new(big.Rat).Add(half, half), new(big.Rat).Mul(mean, mean))
			}
			assert.Equal(t,
				FormatRats(meanLo, meanHi, computeVariance(meanHi, halfLo), computeVariance(meanLo, halfHi)),
				FormatRats(bounds.moments[0].lo, bounds.moments[0].hi, bounds.moments[1].lo, bounds.moments[1].hi))
		})
	}
}

func TestApproximationDeclinesWhatItCannotCertify(t *testing.T) {
	for name, c := range map[string]struct {
		model       ctmc.Model
		digitCount  int
		isCertified bool
	}{
		"tie: 1/8 to two digits":     {model: newPathModel(4), digitCount: 2},
		"no tie: 1/8 to four digits": {model: newPathModel(4), digitCount: 4, isCertified: true},
		"underflow: 2^-1099":         {model: newPathModel(1100), digitCount: 6},
		"no underflow: 2^-500":       {model: newPathModel(501), digitCount: 6, isCertified: true},
		"uniform":                    {model: ctmc.Model{Graph: NewCounterexampleGraph()}, digitCount: 4},
	} {
		t.Run(name, func(t *testing.T) {
			election := Must(c.model.Compile())
			result := Must(SolveApproximately(t.Context(), election, ctmc.Options{}, MeanAndVariance, c.digitCount))
			assert.Equal(t, c.isCertified, result != nil)
		})
	}
}
