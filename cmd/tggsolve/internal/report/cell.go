package report

import (
	"cmp"
	"math"
	"math/big"
	"strconv"

	"tggsolve/internal/numeral"
)

// A Cell is one value. The zero value is an empty cell, and null in JSON.
type Cell struct {
	kind        cellKind
	text        string // for CSV and JSON
	displayText string // for the other formats, if it differs
	value       any    // the Prose, numeral.Decimal, *big.Rat or *big.Int of a cell of that kind
}

type cellKind uint8

const (
	emptyCell    cellKind = iota
	textCell              // may hold the user's text
	proseCell             // holds only the program's text
	boolCell              // a JSON literal
	integerCell           // a JSON literal
	floatCell             // a JSON literal, with a numeral.Decimal
	decimalCell           // a JSON string, with a numeral.Decimal
	fractionCell          // a JSON string, with a *big.Rat
	countCell             // a JSON string, with a *big.Int
	digitsCell            // a JSON string of digits, which is never rounded
)

// NewTextCell returns a cell of text, which may be the user's.
func NewTextCell(s string) Cell { return Cell{kind: textCell, text: s} }

// NewProseCell returns a cell of the program's own text, whose formulas are marked as in [Prose].
func NewProseCell(s string) Cell {
	return Cell{kind: proseCell, text: string(Prose(s).toNote()), value: Prose(s)}
}

// NewIntCell returns an integer that is small enough for a JSON number.
func NewIntCell[N int | int64 | uint32](n N) Cell {
	return Cell{kind: integerCell, text: strconv.FormatInt(int64(n), 10)}
}

// NewUintCell returns an identifier such as a seed, which is a string in JSON.
func NewUintCell(n uint64) Cell { return Cell{kind: digitsCell, text: strconv.FormatUint(n, 10)} }

// NewBoolCell returns a Boolean cell.
func NewBoolCell(b bool) Cell { return Cell{kind: boolCell, text: strconv.FormatBool(b)} }

// NewCountCell returns a count of any size. It is displayed with commas, or rounded. Nil is an unknown count.
func NewCountCell(n *big.Int) Cell {
	if n == nil {
		return Cell{displayText: "unknown"}
	}
	return Cell{kind: countCell, text: n.String(), displayText: numeral.FormatCount(n), value: n}
}

// NewNumberCell returns a decimal, which is a string in JSON so that no digit is lost.
func NewNumberCell(d numeral.Decimal) Cell {
	return Cell{kind: decimalCell, text: d.String(), value: d}
}

// NewFloatCell returns a statistic, rounded to that many significant digits. NaN and infinities give an empty cell.
func NewFloatCell(x float64, digits int) Cell {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Cell{}
	}
	cell := NewNumberCell(numeral.RoundFloat(math.Abs(x), digits))
	cell.kind = floatCell
	if x < 0 {
		cell.text = "-" + cell.text
	}
	return cell
}

// NewRatCell returns an exact fraction or, if digits is positive, its correctly rounded decimal.
func NewRatCell(x *big.Rat, digits int) Cell {
	if digits > 0 {
		return NewNumberCell(numeral.RoundRat(x, digits))
	}
	return Cell{kind: fractionCell, text: formatFraction(x), value: x}
}

// formatFraction is x.RatString(), without its allocations for a fraction of two words.
func formatFraction(x *big.Rat) string {
	if x.IsInt() || !x.Num().IsInt64() || !x.Denom().IsInt64() {
		return x.RatString()
	}
	var buffer [40]byte
	digits := append(strconv.AppendInt(buffer[:0], x.Num().Int64(), 10), '/')
	return string(strconv.AppendInt(digits, x.Denom().Int64(), 10))
}

// NewExactCell returns an exact number, as a decimal if it has a finite one.
func NewExactCell(x *big.Rat) Cell {
	decimalPlaces, isFinite := x.FloatPrec()
	if !isFinite {
		return NewRatCell(x, 0)
	}
	decimal := numeral.RoundRat(x, decimalPlaces+len(x.Num().String())).TrimZeros()
	return Cell{kind: decimalCell, text: numeral.FormatExact(x), value: decimal}
}

// WithDisplayText returns c with other text for the text, Markdown and LaTeX formats.
func (c Cell) WithDisplayText(s string) Cell {
	c.displayText = s
	return c
}

// String returns the text that is displayed.
func (c Cell) String() string { return cmp.Or(c.displayText, c.text) }
