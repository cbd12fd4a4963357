package latex

import (
	"regexp"
	"strings"
)

// FormatScript returns the argument of ^ or _ at [MinFontSize]. LaTeX's own script size is below that in small text.
func FormatScript(math string) string {
	return `{\mbox{` + FormatFontSize(MinFontSize) + "$" + math + "$}}"
}

var (
	// A formula has no two letters in a row, and either an operator or nothing but one of our variables.
	formulaWordPattern = regexp.MustCompile(`^[A-Za-zλτ]?([-+*/^_=<>≤≥−!()\[\]'\d.]+[A-Za-zλτ]?)*$`)
	formulaSignPattern = regexp.MustCompile(`[/^_=<>≤≥!]|^[A-Zλτ][(\[]|^[kmntvxLST]$|^[-+*−]$`)
	scriptPattern      = regexp.MustCompile(`([\^_])(?:\(([^()]*)\)|(-?\w))`)
	mathReplacer       = strings.NewReplacer("<=", `\le `, ">=", `\ge `, "≤", `\le `, "≥", `\ge `, "−", "-",
		"*", `\cdot `, "λ", `\lambda `, "τ", `\tau `, "! ", `!\,`)
)

// EncodeProse is like [Encoder.EncodeText], but sets formulas such as "x^L (1-x)^m" and
// "P(T <= t)" as mathematics. It is for the program's own sentences, never for the user's names.
func (e *Encoder) EncodeProse(s string) string {
	var parts, formula []string
	flushFormula := func(punctuation string) {
		if len(formula) > 0 {
			parts = append(parts, e.encodeFormula(strings.Join(formula, " "))+punctuation)
			formula = nil
		}
	}
	for word := range strings.SplitSeq(s, " ") {
		stem := strings.TrimRight(word, ".,;:?")
		isFormula := stem != "" && formulaWordPattern.MatchString(stem) &&
			(formulaSignPattern.MatchString(stem) || len(formula) > 0 && isIncomplete(formula))
		if !isFormula {
			flushFormula("")
			parts = append(parts, e.EncodeText(word))
			continue
		}
		formula = append(formula, stem)
		if stem != word {
			flushFormula(word[len(stem):])
		}
	}
	flushFormula("")
	return wrapSource(strings.Join(parts, " "))
}

// isIncomplete reports whether the words end with an operator that needs a right operand.
func isIncomplete(formula []string) bool {
	return strings.TrimRight(formula[len(formula)-1], "-+*/=<>≤≥−") == ""
}

func (e *Encoder) encodeFormula(formula string) string {
	const maxUnbrokenFormulaLength = 40
	hasStrayScript := strings.ContainsAny(scriptPattern.ReplaceAllString(formula, "x"), "^_")
	if hasStrayScript || strings.Count(formula, "^") > 2*len(strings.Fields(formula)) ||
		len(formula) > maxUnbrokenFormulaLength && !strings.Contains(formula, " ") {
		return e.EncodeText(formula)
	}
	formula = scriptPattern.ReplaceAllStringFunc(mathReplacer.Replace(formula), func(script string) string {
		match := scriptPattern.FindStringSubmatch(script)
		return match[1] + FormatScript(match[2]+match[3])
	})
	return "$" + formula + "$"
}
