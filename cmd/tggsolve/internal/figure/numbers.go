package figure

import (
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
	labelDigits = 3
	// maxFractionLength is the number of characters of the longest fraction in a label.
	maxFractionLength = 6
	// maxFractionVertexCount is the size of the largest non-uniform election that is labelled with fractions.
	maxFractionVertexCount = 12
	// minPositionalExponent is the exponent of the smallest decimal that is not in scientific notation.
	minPositionalExponent = -4
)

// ChooseDecimalDigits returns the value of solve.Options.DecimalDigits for an [Election]
// figure: the length of its decimals, or 0 if it may show the probabilities as fractions.
func ChooseDecimalDigits(vertexCount int) int {
	if vertexCount <= maxFractionVertexCount {
		return 0
	}
	return labelDigits
}

// formatProbabilities writes every value in one format. That is fractions if areExact and all are
// short or equal, and otherwise decimals of labelDigits digits, all positional or all scientific.
func formatProbabilities(values []*big.Rat, areExact bool) []string {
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
		decimals[i] = numeral.RoundRat(x, labelDigits)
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

// formatLikeProbabilities writes x in the format that formatProbabilities chooses for values.
func formatLikeProbabilities(x *big.Rat, values []*big.Rat, areExact bool) string {
	hasDecimalPoint := func(label string) bool { return strings.Contains(label, ".") }
	if !slices.ContainsFunc(formatProbabilities(values, areExact), hasDecimalPoint) {
		return x.RatString()
	}
	return formatProbabilities(append(slices.Clip(values), x), false)[len(values)]
}
