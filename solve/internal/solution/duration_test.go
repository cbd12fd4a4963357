package solution

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/interval"
	"tggsolve/internal/poly"
	. "tggsolve/internal/testkit"
)

func TestMomentIntervalsContainExactValues(t *testing.T) {
	const precision = interval.Precision(40)
	survival := poly.One.Sub(poly.NewMonomial(0, 3000))
	zero := timeMoments{mean: new(big.Rat), second: new(big.Rat)}
	mean, variance, err := zero.addExactly(t.Context(), survival)
	require.NoError(t, err)
	enclosures := Must(zero.addInIntervals(t.Context(), precision, survival, 1))
	for i, exact := range []*big.Rat{mean, variance} {
		const highPrecision = 10 * precision
		assert.Zero(t, highPrecision.Add(enclosures[i], highPrecision.EncloseRat(exact).Neg()).Sign())
		assert.Greater(t, enclosures[i].CountAccurateBits(), 15)
	}
}
