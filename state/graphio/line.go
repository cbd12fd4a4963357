package graphio

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"tggsolve/state/graph"
)

// A line is a line of a text file.
type line struct {
	text   string
	number int    // from 1
	rest   string // the file from the start of this line
}

// iterateLines yields l and the lines that follow it.
func (l line) iterateLines() iter.Seq[line] {
	return func(yield func(line) bool) {
		for current := l; current.rest != ""; current.number++ {
			var next string
			current.text, next, _ = strings.Cut(current.rest, "\n")
			if !yield(current) {
				return
			}
			current.rest = next
		}
	}
}

// typography undoes what word processors and PDF viewers do to plain text.
var typography = strings.NewReplacer(
	"−", "-", "–", "-", "—", "--", "‐", "-", "‑", "-", "‒", "-", "－", "-", "→", "->", "↔", "--",
	"“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "…", "...",
)

// spacing maps other spaces, separators and line breaks to ASCII, and removes invisible characters.
var spacing = strings.NewReplacer(
	"\u00a0", " ", "\u2002", " ", "\u2003", " ", "\u2009", " ", "\u202f", " ", "\u3000", " ", "\f", " ",
	"，", ",", "；", ";", "（", "(", "）", ")", "\v", "\n", "\u2028", "\n", "\u0085", "\n",
	"\u200b", "", "\u200e", "", "\u2060", "", "\ufeff", "", "\x1a", "",
)

// isPlainASCII lets most files skip the replacers, which cost more than parsing.
func isPlainASCII(s string) bool {
	for _, c := range []byte(s) {
		if c >= utf8.RuneSelf || c < ' ' && c != '\n' && c != '\t' {
			return false
		}
	}
	return true
}

func normalizeTypography(s string) string {
	if isPlainASCII(s) {
		return s
	}
	return typography.Replace(s)
}

var (
	numPyScalar   = compileLazily(`\b(?:np|numpy)\.(?:u?int|float)\d*\(([^()]*)\)`)
	numPyKeywords = compileLazily(`,\s*(dtype=[\w.]+|shape=\(\d+, \d+\))`)
)

// removeNumPyTypes rewrites np.int64(1) as 1, and removes the keyword arguments of array(...).
func removeNumPyTypes(s string) string {
	if !strings.Contains(s, "np.") && !strings.Contains(s, "numpy.") && !strings.Contains(s, "array(") {
		return s
	}
	return numPyKeywords().ReplaceAllString(numPyScalar().ReplaceAllString(s, "$1"), "")
}

const (
	mathematicaName = ` *(?:"([^"\n]*)"|(-?[\pL\d.]+))`
	mathematicaEdge = `(?:Und|D)irectedEdge\[` + mathematicaName + `,` + mathematicaName + `\]|` +
		mathematicaName + `\s*(?:<?->|\\\[(?:Und|D)irectedEdge\])` + mathematicaName
)

var (
	mathematicaEdgePattern = compileLazily(mathematicaEdge)
	mathematicaListPattern = compileLazily(`(?m)^(\w+ *= *)?\{\s*(` + mathematicaEdge + `)`)
)

// rewriteMathematicaEdges rewrites a list such as {1 <-> 2, UndirectedEdge[2, 3]} as Sage's tuples.
func rewriteMathematicaEdges(s string) string {
	if !mathematicaListPattern().MatchString(s[:min(len(s), maxSignatureBytes)]) {
		return s
	}
	return mathematicaEdgePattern().ReplaceAllString(s, `("$1$2$5$6", "$3$4$7$8", None)`)
}

// spreadsheetErrors start with #, but stand for a value.
var spreadsheetErrors = []string{"#N/A", "#NV", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"}

// isComment reports whether s starts with a comment marker. A quoted cell starts no comment.
func isComment(s string) bool {
	s = strings.TrimLeft(s, " \t")
	if strings.HasPrefix(s, "#") {
		return !slices.ContainsFunc(spreadsheetErrors, func(value string) bool { return strings.HasPrefix(s, value) })
	}
	return strings.HasPrefix(s, "//") || strings.HasPrefix(s, "%")
}

// isBlank reports whether a line has only empty cells, or is a table's horizontal rule.
func isBlank(s string) bool {
	for _, c := range []byte(s) { // strings.TrimLeft would add a tenth to the time of a table
		if strings.IndexByte(separators+"-+_", c) < 0 {
			return false
		}
	}
	return true
}

func hasContent(s string) bool { return !isBlank(s) && !isComment(s) }

func (l line) hasContent() bool { return hasContent(l.text) }

// findLine returns the line that has the given number, from l on.
func (l line) findLine(number int) line {
	for current := range l.iterateLines() {
		if current.number == number {
			return current
		}
	}
	return line{number: number}
}

// locateRowError quotes the line that has the given number in err, unless err already has a line.
func (l line) locateRowError(number int, err error) error {
	if _, hasLine := errors.AsType[*graph.SyntaxError](err); hasLine {
		return err
	}
	return newRowError(l.findLine(number), err)
}
