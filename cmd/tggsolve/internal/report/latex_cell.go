package report

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"tggsolve/cmd/tggsolve/internal/latex"
	"tggsolve/internal/numeral"
)

// maxUnbrokenNumberLength is the number of characters above which a number may break across lines.
const maxUnbrokenNumberLength = 30

// A latexNumber is the number prefix × significand × 10^exponent, split for typesetting.
type latexNumber struct {
	prefix      string // a sign or a relation, in mathematics mode
	significand string
	exponent    string // empty in positional notation
}

// toLaTeXNumber returns false for a cell that is set as text.
func (c Cell) toLaTeXNumber() (number latexNumber, ok bool) {
	const approximation = "about "
	switch value := c.value.(type) {
	case *big.Int:
		if strings.HasPrefix(c.displayText, approximation) {
			return splitDecimal(`\approx`, numeral.RoundQuotient(value, big.NewInt(1), RoundedDigits)), true
		}
		return latexNumber{significand: c.String()}, true
	case numeral.Decimal:
		prefix := ""
		switch {
		case c.displayText == approximation+c.text:
			prefix = `\approx`
		case c.displayText != "":
			return latexNumber{}, false
		case value.IsUpperBound():
			return latexNumber{prefix: "<", significand: "1", exponent: strconv.FormatInt(value.Exponent, 10)}, true
		case !strings.Contains(c.text, "e"):
			return latexNumber{significand: c.text}, true
		case c.text[0] == '-':
			prefix = "-"
		}
		return splitDecimal(prefix, value), true
	}
	isNumber := c.kind == integerCell || c.kind == fractionCell || c.kind == digitsCell
	return latexNumber{significand: c.text}, isNumber && c.displayText == ""
}

var intervalPattern = regexp.MustCompile(`^\[(-?[\d.]+)(?:e\+?(-?)0*(\d+))?, (-?[\d.]+)(?:e\+?(-?)0*(\d+))?\]$`)

// splitInterval returns the bounds of a number that is displayed as an interval, such as "[0.0981, 0.102]".
func (c Cell) splitInterval() (low, high latexNumber, ok bool) {
	if c.value == nil {
		return low, high, false
	}
	match := intervalPattern.FindStringSubmatch(c.displayText)
	if match == nil {
		return low, high, false
	}
	low = latexNumber{significand: match[1], exponent: match[2] + match[3]}
	high = latexNumber{significand: match[4], exponent: match[5] + match[6]}
	return low, high, true
}

func splitDecimal(prefix string, d numeral.Decimal) latexNumber {
	positional := d.String()
	if !strings.Contains(positional, "e") {
		return latexNumber{prefix: prefix, significand: positional}
	}
	significand := numeral.Decimal{Digits: d.Digits}.String()
	return latexNumber{prefix: prefix, significand: significand, exponent: strconv.FormatInt(d.Exponent, 10)}
}

// formatSource writes fractions with a slash: \frac would set their digits below the minimum font size.
func (n latexNumber) formatSource() string {
	source := n.significand
	if len(source) > maxUnbrokenNumberLength {
		source = insertDigitBreaks(source, "\\allowbreak\n")
	}
	source = strings.ReplaceAll(source, ",", "{,}")
	if n.exponent != "" {
		source += `{\times}10^` + latex.FormatScript(n.exponent)
	}
	if n.prefix != "" {
		source = "{" + n.prefix + "}" + source
	}
	return "$" + source + "$"
}

// measureWidth returns the width as a multiple of the font size.
func (n latexNumber) measureWidth() float64 {
	const signWidth = 0.85
	width := latex.MeasureText(strings.TrimPrefix(n.significand, "-"))
	if n.prefix != "" || strings.HasPrefix(n.significand, "-") {
		width += signWidth
	}
	if n.exponent != "" {
		width += latex.MeasureText("×10+") + latex.MeasureText(strings.TrimPrefix(n.exponent, "-"))
	}
	return width
}

func measureLaTeXCell(cell Cell) extent {
	const maxUnwrappedWidth = 9
	if number, ok := cell.toLaTeXNumber(); ok {
		width := number.measureWidth()
		if len(number.significand) > maxUnbrokenNumberLength {
			return extent{natural: width, least: maxUnwrappedWidth}
		}
		return extent{natural: width, least: width}
	}
	if low, high, ok := cell.splitInterval(); ok {
		width := low.measureWidth() + high.measureWidth() + latex.MeasureText("[, ]")
		return extent{natural: width, least: width}
	}
	e := measureWords(cell.String(), maxUnwrappedWidth)
	if cell.kind == proseCell { // mathematics has wider letters, and space around its operators
		const operatorExcess = 0.4
		e.natural += operatorExcess * float64(strings.Count(cell.text, "-")+strings.Count(cell.text, "+"))
	}
	return e
}

func (w *latexWriter) encodeCell(cell Cell) string {
	if number, ok := cell.toLaTeXNumber(); ok {
		return number.formatSource()
	}
	if low, high, ok := cell.splitInterval(); ok {
		return "$[" + low.formatSource()[1:] + ", " + strings.TrimSuffix(high.formatSource(), "$") + "]$"
	}
	if function, ok := cell.value.(functionValue); ok {
		return w.encodeFunction(function)
	}
	if prose, ok := cell.value.(Prose); ok {
		return w.encoder.EncodeProse(string(prose))
	}
	return w.encoder.EncodeText(cell.String())
}
