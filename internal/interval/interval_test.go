package interval_test

import (
	"maps"
	"math/big"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/interval"
	. "tggsolve/internal/testkit"
)

func getLowerBound(a interval.Interval) *big.Rat {
	mantissa, exponent := a.LowerBound()
	x := new(big.Float).SetInt(mantissa)
	r, _ := x.SetMantExp(x, int(exponent)).Rat(nil)
	return r
}

func containsValue(a interval.Interval, x *big.Rat) bool {
	return getLowerBound(a).Cmp(x) <= 0 && getLowerBound(a.Neg()).Cmp(new(big.Rat).Neg(x)) <= 0
}

func TestArithmeticEnclosesExactValue(t *testing.T) {
	require.NoError(t, quick.Check(func(a, b, c int32, d uint16, bits uint8) bool {
		p := interval.Precision(2 + bits%70)
		x, y, z := big.NewRat(int64(a), int64(d)+1), big.NewRat(int64(b), 7), big.NewRat(3, int64(c)|1)
		product := p.Mul(p.EncloseRat(x), p.Add(p.EncloseRat(y), p.EncloseRat(z)))
		actual := p.Add(product, p.Pow(p.EncloseRat(z), 2).Neg())
		expected := new(big.Rat).Sub(x.Mul(x, y.Add(y, z)), z.Mul(z, z))
		return containsValue(actual, expected)
	}, NewQuickConfig(5000)))
}

// The values are mpmath's.
func TestExpNeg(t *testing.T) {
	for argument, expected := range map[string]string{
		"745":  "2.82235073047193707635344008205978262082436306291017790263405e-324",
		"1490": "7.96566364579547680414311931126240750091181621092051215561888e-648",
		"1/3":  "0.716531310573789250425604096925379667453112059821479157140870",
		"1e12": "5.59979784230380700542886851973808935168594857028481364368500e-434294481904",
	} {
		lo, hi := interval.Precision(240).ExpNeg(ParseRat(argument)).RoundBounds(60)
		assert.Equal(t, []string{expected, expected}, []string{lo.String(), hi.String()})
	}
}

// The bounds rest on bigfloat's accuracy below 1, so check it against the series.
func TestExpNegEnclosesTaylorSeries(t *testing.T) {
	require.NoError(t, quick.Check(func(numerator uint32, shift, bits uint8) bool {
		denominator := new(big.Int).Lsh(big.NewInt(1), 31+uint(shift)*uint(shift%2))
		x := new(big.Rat).SetFrac(big.NewInt(int64(numerator)), denominator)
		const highPrecision = interval.Precision(2000)
		sum, term := interval.FromInt64(1), interval.FromInt64(1)
		for k := range int64(250) {
			term = highPrecision.Mul(term, highPrecision.EncloseRat(new(big.Rat).Mul(x, big.NewRat(-1, k+1))))
			sum = highPrecision.Add(sum, term)
		}
		actual := interval.Precision(40 + 3*int(bits)).ExpNeg(x)
		expected := getLowerBound(sum)
		return containsValue(actual, expected) && actual.CountAccurateBits() > 30
	}, NewQuickConfig(200)))
}

func TestPowerTableEnclosesExactSum(t *testing.T) {
	const precision = interval.Precision(64)
	for _, sign := range []int64{1, -1} {
		base, power, expected := big.NewRat(99, 101), big.NewRat(1, 1), new(big.Rat)
		coefficients := map[int32]*big.Int{}
		for exponent := range int32(200) {
			coefficients[exponent] = big.NewInt(sign * (1<<20 - 1))
			expected.Add(expected, new(big.Rat).Mul(power, new(big.Rat).SetInt(coefficients[exponent])))
			power.Mul(power, base)
		}
		sum := precision.NewPowerTable(precision.EncloseRat(base)).SumTerms(maps.All(coefficients))
		assert.Zero(t, (4*precision).Add(sum, (4*precision).EncloseRat(expected).Neg()).Sign())
		assert.Greater(t, sum.CountAccurateBits(), 45)
	}
}
