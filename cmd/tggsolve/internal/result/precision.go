package result

import (
	"cmp"
	"fmt"
	"math/big"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
)

// A Precision is the number of significant digits of every value, or 0 for exact fractions.
type Precision int

// DecimalPrecision is the precision of the decimal that text prints beside a fraction.
const DecimalPrecision Precision = 7

// maxFractionLength is the length of the longest fraction that a sentence includes.
const maxFractionLength = 40

// columnKind returns the kind of a column of rational values.
func (p Precision) columnKind() report.ColumnKind {
	if p > 0 {
		return report.NumberColumn
	}
	return report.FractionColumn
}

// newCell returns the cell of x.
func (p Precision) newCell(x *big.Rat) report.Cell { return report.NewRatCell(x, int(p)) }

// newCellCache returns newCell with a cache of one entry, because
// consecutive vertices often have the same probability.
func (p Precision) newCellCache() func(*big.Rat) report.Cell {
	var cachedValue *big.Rat
	var cachedCell report.Cell
	return func(x *big.Rat) report.Cell {
		if cachedValue == nil || !numeral.AreEqual(x, cachedValue) {
			cachedValue = x
			cachedCell = p.newCell(x)
		}
		return cachedCell
	}
}

// newMomentCell returns the cell of result.Mean or result.Variance, which the solver may have rounded.
func (p Precision) newMomentCell(result *solve.Result, moment *big.Rat) report.Cell {
	cell := cmp.Or(p, Precision(result.MomentDigits)).newCell(moment)
	if result.MomentDigits > 0 && p == 0 {
		return cell.WithDisplayText("about " + cell.String())
	}
	return cell
}

// formatRational formats x for a sentence: as a decimal if p is not 0, and otherwise
// as a fraction with its decimal.
func (p Precision) formatRational(x *big.Rat) string {
	if p > 0 {
		return p.newCell(x).String()
	}
	fraction := x.RatString()
	decimal := DecimalPrecision.newCell(x)
	switch {
	case x.IsInt():
		return fraction
	case len(fraction) > maxFractionLength:
		return formatLongFraction(x)
	}
	return fmt.Sprintf("%s (%v)", fraction, decimal)
}

// formatVariance is formatRational for a variance that the solver may have rounded because its fraction is long.
func (p Precision) formatVariance(result *solve.Result) string {
	if p == 0 && result.VarianceDigits > 0 {
		return formatLongFraction(result.Variance)
	}
	return p.formatRational(result.Variance)
}

func formatLongFraction(x *big.Rat) string {
	return fmt.Sprintf("about %v (--format json has the fraction)", DecimalPrecision.newCell(x))
}

// summarizeVerdict returns the line that says whether the election is uniform.
func (p Precision) summarizeVerdict(result *solve.Result) report.SummaryField {
	return report.SummaryField{Label: "Verdict", Value: job.FormatVerdict(result, int(p))}
}
