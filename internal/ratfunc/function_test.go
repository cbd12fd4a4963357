package ratfunc_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/intpoly"
	"tggsolve/internal/ratfunc"
)

func newConstant(value int64) *ratfunc.Function { return ratfunc.NewConstant(big.NewRat(value, 1)) }

func TestPartOfAFactorCancels(t *testing.T) {
	x := ratfunc.NewVariable()
	square := x.Mul(x).Add(newConstant(-1))
	assert.Equal(t, "-1/(2*x - 2)", x.Add(newConstant(1)).Quo(square.Mul(newConstant(-2))).Format("x"))
	value, isConstant := square.Quo(square.Add(square)).Constant()
	require.True(t, isConstant)
	assert.Equal(t, "1/2", value.RatString())
}

func TestRandomExpressionsAreCorrectAndReduced(t *testing.T) {
	point := big.NewRat(1_000_003, 999_331)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		functions := []*ratfunc.Function{ratfunc.NewVariable(), newConstant(1), newConstant(-1), newConstant(6)}
		values := []*big.Rat{point, big.NewRat(1, 1), big.NewRat(-1, 1), big.NewRat(6, 1)}
		for range 12 {
			i, j := random.IntN(len(values)), random.IntN(len(values))
			f, value := functions[i].Add(functions[j]), new(big.Rat).Add(values[i], values[j])
			switch operation := random.IntN(8); {
			case operation < 2:
				f, value = functions[i].Mul(functions[j]), value.Mul(values[i], values[j])
			case operation < 4 && !functions[j].IsZero():
				f, value = functions[i].Quo(functions[j]), value.Quo(values[i], values[j])
			case operation == 4:
				sum, err := ratfunc.SumProducts(nil, functions, ratfunc.Budget{})
				require.NoError(t, err)
				f, value = sum.Reduce(), new(big.Rat)
				for _, term := range values {
					value.Add(value, term)
				}
			}
			functions, values = append(functions, f), append(values, value)
			numerator, denominator := f.Numerator(), f.ExpandDenominator()
			actual := new(big.Rat).Quo(numerator.Evaluate(point), denominator.Evaluate(point))
			require.Equal(t, value.RatString(), actual.RatString())
			require.Positive(t, denominator.Leading().Sign())
			content, _ := denominator.SplitContent()
			require.Equal(t, "1", numerator.FindCommonDivisor(content).String())
			if !f.IsZero() {
				divisor, err := intpoly.ComputeGCD(numerator, denominator, nil)
				require.NoError(t, err)
				require.Zero(t, divisor.Degree(), f.Format("x"))
			}
		}
	}
}
