package graph_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/state/graph"
)

func TestFractionAgreesWithBigRat(t *testing.T) {
	var values []*big.Rat
	for _, numerator := range []int64{0, 1, -1, 6, -35, 1<<31 - 1, -1 << 31, 1 << 40, math.MaxInt64, math.MinInt64} {
		for _, denominator := range []int64{1, 4, 21, 1<<31 - 1, math.MaxInt64} {
			value := big.NewRat(numerator, denominator)
			values = append(values, value, new(big.Rat).Mul(value, value))
		}
	}
	for _, x := range values {
		f := graph.NewFraction(x)
		require.Equal(t, x.Sign(), f.Sign())
		for _, y := range values {
			g := graph.NewFraction(y)
			require.Equal(t, x.Cmp(y), f.Cmp(g))
			require.Equal(t, new(big.Rat).Add(x, y).RatString(), f.Add(g).String())
			require.Equal(t, new(big.Rat).Sub(x, y).RatString(), f.Sub(g).String())
			require.Equal(t, new(big.Rat).Mul(x, y).RatString(), f.Mul(g).String())
			if y.Sign() != 0 {
				require.Equal(t, new(big.Rat).Quo(x, y).RatString(), f.Quo(g).String())
			}
		}
	}
	assert.Equal(t, "-9223372036854775808", graph.NewInteger(math.MinInt64).String())
}
