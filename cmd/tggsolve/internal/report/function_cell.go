package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

// A functionValue is a rational function of a parameter that the user has named.
type functionValue struct {
	format        func(parameterName string) string
	parameterName string
}

// NewFunctionCell returns a cell that LaTeX sets as mathematics. The function format
// must write only integers, brackets, spaces, the operators + - * / ^ and the name that it receives.
func NewFunctionCell(format func(parameterName string) string, parameterName string) Cell {
	value := functionValue{format: format, parameterName: parameterName}
	return Cell{kind: textCell, text: format(parameterName), value: value}
}

var (
	exponentPattern = regexp.MustCompile(`\^(\d+)`)
	greekLetters    = strings.Fields("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda " +
		"mu nu xi pi rho sigma tau upsilon phi chi psi omega")
)

func (w *latexWriter) encodeFunction(f functionValue) string {
	const placeholder, sourceLineWidth = "@", 100
	symbol := `\textit{` + w.encoder.EncodeText(f.parameterName) + "}"
	if slices.Contains(greekLetters, f.parameterName) {
		symbol = `{\` + f.parameterName + "}"
	}
	source := exponentPattern.ReplaceAllString(f.format(placeholder), "^{$1}")
	source = longIntegerPattern.ReplaceAllStringFunc(source, func(digits string) string {
		return insertDigitBreaks(digits, `\allowbreak `)
	})
	source = strings.NewReplacer("*", `\,`, "/", `/\allowbreak `).Replace(source)
	return "$" + strings.ReplaceAll(wordwrap.WrapString(source, sourceLineWidth), placeholder, symbol) + "$"
}
