package intpoly

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Format writes p from its leading term down, as in "3*x^2 - x + 1".
func (p Poly) Format(variable string) string {
	if len(p) == 0 {
		return "0"
	}
	var text strings.Builder
	for exponent := range slices.Backward(p) {
		coefficient := &p[exponent]
		switch isFirst := exponent == p.Degree(); {
		case coefficient.Sign() == 0:
			continue
		case coefficient.Sign() < 0 && isFirst:
			text.WriteString("-")
		case coefficient.Sign() < 0:
			text.WriteString(" - ")
		case !isFirst:
			text.WriteString(" + ")
		}
		text.WriteString(formatTerm(new(big.Int).Abs(coefficient).String(), variable, exponent))
	}
	return text.String()
}

func formatTerm(magnitude, variable string, exponent int) string {
	if exponent == 0 {
		return magnitude
	}
	if exponent > 1 {
		variable += "^" + strconv.Itoa(exponent)
	}
	if magnitude == "1" {
		return variable
	}
	return magnitude + "*" + variable
}

// FormatQuotient writes numerator/denominator with the parentheses that it needs, as in "9*x/(20*x + 10)".
func FormatQuotient(numerator, denominator Poly, variable string) string {
	top, bottom := numerator.Format(variable), denominator.Format(variable)
	if bottom == "1" {
		return top
	}
	if strings.Contains(top, " ") {
		top = "(" + top + ")"
	}
	if strings.ContainsAny(bottom, " *") {
		bottom = "(" + bottom + ")"
	}
	return top + "/" + bottom
}
