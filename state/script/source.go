package script

import (
	"errors"
	"slices"
	"strings"
)

// A logicalLine is a line of a script, with the lines that continue it within brackets or after a backslash.
type logicalLine struct {
	number         int // of its first line, from 1
	indentation    string
	code           string // without comments, and with each string reduced to its quotes and line breaks
	hasOpenBracket bool   // at the end of the file
}

// splitLogicalLines returns the lines that are not blank. It accepts any text, so that it can explain a syntax error.
func splitLogicalLines(source string) (lines []logicalLine) {
	for number := 1; source != ""; {
		rest := strings.TrimLeft(source, " \t")
		line := logicalLine{number: number, indentation: source[:len(source)-len(rest)]}
		source = line.scanCode(rest)
		number += 1 + strings.Count(line.code, "\n")
		if line.code != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// scanCode sets l.code from the start of source, and returns the text after the logical line.
func (l *logicalLine) scanCode(source string) (rest string) {
	var code strings.Builder
	depth := 0
	for source != "" && (source[0] != '\n' || depth > 0) {
		length := 1
		switch character := source[0]; character {
		case '#':
			comment, _, _ := strings.Cut(source, "\n")
			length = len(comment)
		case '"', '\'':
			length = measureString(source)
			code.WriteString(`"` + strings.Repeat("\n", strings.Count(source[:length], "\n")) + `"`)
		case '\\':
			length = min(2, len(source))
			code.WriteString(source[1:length])
		case '(', '[', '{':
			depth++
			code.WriteByte(character)
		case ')', ']', '}':
			depth--
			code.WriteByte(character)
		default:
			code.WriteByte(character)
		}
		source = source[length:]
	}
	l.code, l.hasOpenBracket = code.String(), depth > 0
	return strings.TrimPrefix(source, "\n")
}

// measureString returns the length of the string literal that starts source.
func measureString(source string) int {
	quote := source[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source, triple) {
		quote = triple
	}
	for i := len(quote); i < len(source); i++ {
		switch {
		case source[i] == '\\':
			i++
		case strings.HasPrefix(source[i:], quote):
			return i + len(quote)
		case source[i] == '\n' && len(quote) == 1:
			return i
		}
	}
	return len(source)
}

var errMixedIndentation = errors.New(
	"the indentation mixes tabs and spaces, so its meaning depends on the width of a tab; indent with spaces only")

// findMixedIndentation returns the number of the first line whose block depends on the width of a tab, or 0.
// Starlark would take a tab for 8 columns, whatever the author's editor shows.
func findMixedIndentation(lines []logicalLine) int {
	enclosing := []string{""} // the indentation of each open block
	for _, line := range lines {
		innermost := enclosing[len(enclosing)-1]
		switch index := slices.Index(enclosing, line.indentation); {
		case index >= 0:
			enclosing = enclosing[:index+1]
		case strings.HasPrefix(line.indentation, innermost):
			enclosing = append(enclosing, line.indentation)
		case strings.HasPrefix(innermost, line.indentation):
			return 0 // it matches no block at any width, which the parser reports
		default:
			return line.number
		}
	}
	return 0
}
