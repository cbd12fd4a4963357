package figure

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"tggsolve/internal/numeral"
	"tggsolve/proofs/simulate"
)

const (
	// LabelDigits is the default number of significant digits of a decimal.
	LabelDigits = 3
	// maxFractionLength is the number of characters of the longest fraction in a label.
	maxFractionLength = 6
	// minPositionalExponent is the exponent of the smallest decimal that is not in scientific notation.
	minPositionalExponent = -4
)

// formatProbabilities writes every value in one format. That is fractions if digitCount is 0 and
// all are short or equal, and otherwise decimals, all positional or all scientific.
func formatProbabilities(values []*big.Rat, digitCount int) []string {
	areExact := digitCount == 0
	labels := make([]string, len(values))
	differsFromFirst := func(x *big.Rat) bool { return !numeral.AreEqual(x, values[0]) }
	if areExact && values[0].Num().BitLen() <= 1 && !slices.ContainsFunc(values, differsFromFirst) {
		return slices.Repeat([]string{values[0].RatString()}, len(values))
	}
	isLong := func(x *big.Rat) bool { return !x.Denom().IsInt64() || len(x.RatString()) > maxFractionLength }
	if areExact && !slices.ContainsFunc(values, isLong) {
		for i, x := range values {
			labels[i] = x.RatString()
		}
		return labels
	}
	decimals := make([]numeral.Decimal, len(values))
	isScientific := false
	for i, x := range values {
		decimals[i] = numeral.RoundRat(x, cmp.Or(digitCount, LabelDigits))
		isScientific = isScientific || decimals[i].Exponent < minPositionalExponent
	}
	for i, d := range decimals {
		labels[i] = d.String()
		if isScientific && d.Digits != "" {
			labels[i] = strings.ReplaceAll(fmt.Sprint(numeral.Decimal{Digits: d.Digits}, "e", d.Exponent), "-", "−")
		}
	}
	return labels
}

// formatEstimates writes each estimate as a value and a margin whose interval contains the confidence
// interval. All have the same number of decimal places, which give the largest margin two digits.
func formatEstimates(estimates []simulate.Estimate) (values, margins []string) {
	maxMargin := 1e-12
	for _, e := range estimates {
		maxMargin = max(maxMargin, e.High-e.Value, e.Value-e.Low)
	}
	decimalPlaces := 1 - int(math.Floor(math.Log10(maxMargin)))
	scale := math.Pow10(decimalPlaces)
	for _, e := range estimates {
		value := math.Round(e.Value*scale) / scale
		margin := math.Ceil(max(e.High-value, value-e.Low)*scale) / scale
		values = append(values, strconv.FormatFloat(value, 'f', decimalPlaces, 64))
		margins = append(margins, "±"+strconv.FormatFloat(margin, 'f', decimalPlaces, 64))
	}
	return values, margins
}
