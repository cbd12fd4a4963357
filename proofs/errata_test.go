package proofs_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	. "tggsolve/internal/testkit"
	"tggsolve/proofs"
)

// sumExponentialSeries returns e^x to four decimals, from its Taylor series in exact arithmetic.
func sumExponentialSeries(x int64) string {
	sum, term := new(big.Rat), big.NewRat(1, 1)
	for k := range int64(20) {
		sum.Add(sum, term)
		term.Mul(term, big.NewRat(x, k+1))
	}
	return sum.FloatString(4)
}

func TestComputeErrata(t *testing.T) {
	var answers [][2]string
	for _, erratum := range Must(proofs.ComputeErrata(t.Context())) {
		answers = append(answers, [2]string{erratum.Literal, erratum.Corrected})
	}
	assert.Equal(t, [][2]string{
		{"8", "6"}, {"yes", "no"}, {"1", "0"}, {"no", "yes"}, {"1", "2"},
		{sumExponentialSeries(1), sumExponentialSeries(-1)},
		{"0", "1"}, {"0", "1"},
		{"1/3, 1/2, 1/6", "1/3 each"}, {"0, 1/10, 2/5, 1/5, 3/10", "1/5 each"}, {"up to 3/14", "1/7 each"},
		{"no leader", "1/13 each"},
	}, answers)
}
