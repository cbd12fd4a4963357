package latex

import (
	"regexp"
	"strings"
)

// FormatScript returns the argument of ^ or _ at [MinFontSize]. LaTeX's own script size is below that in small text.
func FormatScript(math string) string {
	return `{\mbox{` + FormatFontSize(MinFontSize) + "$" + math + "$}}"
}

// The program's own sentences, called prose, mark each formula with dollar signs: "probability $1/n$".
// A formula is written as the text formats show it, such as $P(T <= t)$ or $10^(-36)$.
// Users' text is never prose, so a dollar sign in a name stays a dollar sign.
const formulaDelimiter = "$"

var (
	scriptPattern = regexp.MustCompile(`([\^_])(?:\(([^()]*)\)|(-?\w))`)
	mathReplacer  = strings.NewReplacer("<=", `\le `, ">=", `\ge `, "≤", `\le `, "≥", `\ge `, "−", "-",
		"*", `\cdot `, "! ", `!\,`)
)

// RemoveFormulaMarks returns prose as plain text.
func RemoveFormulaMarks(prose string) string { return strings.ReplaceAll(prose, formulaDelimiter, "") }

// EncodeProse is like [Encoder.EncodeText], but sets each marked formula as mathematics.
func (e *Encoder) EncodeProse(prose string) string {
	parts := strings.Split(prose, formulaDelimiter)
	for i, part := range parts {
		if isFormula := i%2 == 1; isFormula {
			parts[i] = encodeFormula(part)
		} else {
			parts[i] = e.EncodeText(part)
		}
	}
	return wrapSource(strings.Join(parts, ""))
}

func encodeFormula(formula string) string {
	source := scriptPattern.ReplaceAllStringFunc(mathReplacer.Replace(formula), func(script string) string {
		match := scriptPattern.FindStringSubmatch(script)
		return match[1] + FormatScript(match[2]+match[3])
	})
	return "$" + source + "$"
}
