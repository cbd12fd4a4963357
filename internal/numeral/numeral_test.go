package numeral_test

import (
	"math/big"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"

	"tggsolve/internal/numeral"
	. "tggsolve/internal/testkit"
)

func TestRoundRat(t *testing.T) {
	for _, c := range []struct {
		x        string
		digits   int
		expected string
	}{
		{"0", 3, "0"},
		{"2/3", 3, "0.667"},
		{"1/8", 2, "0.12"},
		{"3/8", 2, "0.38"},
		{"9995/10000", 3, "1.00"},
		{"1234", 2, "1.2e+03"},
		{"1234", 4, "1234"},
		{"1e-400", 2, "1.0e-400"},
		{"0.12500000000000000000000000000000000000001", 2, "0.13"},
	} {
		assert.Equal(t, c.expected, numeral.RoundRat(ParseRat(c.x), c.digits).String(), c.x)
	}
}

func TestRoundRatAgreesWithStrconv(t *testing.T) {
	assert.NoError(t, quick.Check(func(mantissa uint32, exp int8, n uint8) bool {
		x, _ := new(big.Float).SetMantExp(big.NewFloat(float64(mantissa)), int(exp)).Float64()
		digits := 1 + int(n%30)
		return numeral.RoundRat(new(big.Rat).SetFloat64(x), digits) == numeral.RoundFloat(x, digits)
	}, NewQuickConfig(2000)))
}

func TestComputeGCDAgreesWithBig(t *testing.T) {
	assert.NoError(t, quick.Check(func(a, b uint64, aShift, bShift, factor uint8) bool {
		a, b = a>>(aShift%72)*uint64(factor), b>>(bShift%72)*uint64(factor) // often 0, or with a common factor
		expected := new(big.Int).GCD(nil, nil, new(big.Int).SetUint64(a), new(big.Int).SetUint64(b))
		return numeral.ComputeGCD(a, b) == expected.Uint64()
	}, NewQuickConfig(2000)))
}

func TestParseRat(t *testing.T) {
	for s, expected := range map[string]string{
		"0.1": "1/10", "1 / 1000": "1/1000", "010/3": "10/3", "1e-3": "1/1000", ".5/2": "1/4",
	} {
		assert.Equal(t, expected, Must(numeral.ParseRat(s)).RatString(), s)
	}
	for _, s := range []string{"", "x", "1/0", "0x10", "1/2/3", "1e999999999", "NaN"} {
		_, err := numeral.ParseRat(s)
		assert.Error(t, err, s)
	}
}

func TestCount(t *testing.T) {
	assert.Equal(t, "22,659,947", numeral.FormatCount(big.NewInt(22659947)))
	assert.Equal(t, "about 1.000e+5000", numeral.FormatCount(numeral.Pow10(5000)))
}
