package graphio

import (
	"fmt"
	"strings"
)

// maxNestingDepth is the limit on how deep the brackets or elements of a graph file nest.
const maxNestingDepth = 100

var errNesting = fmt.Errorf("the nesting depth exceeds the limit of %d", maxNestingDepth)

// checkNesting bounds the depth of the brackets of JSON or DOT, outside strings and comments.
// It leaves every other error to the parser.
func checkNesting(source string) error {
	depth, htmlDepth := 0, 0
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c > '>' && c < '[' || c > ']' && c < '{': // letters, which are most of a file
		case c == '<':
			htmlDepth++
		case htmlDepth > 0:
			if c == '>' {
				htmlDepth--
			}
		case c == '"':
			for i++; i < len(source) && source[i] != '"'; i++ {
				if source[i] == '\\' {
					i++
				}
			}
		case c == '#' || c == '/' && strings.HasPrefix(source[i:], "//"):
			comment, _, _ := strings.Cut(source[i:], "\n")
			i += len(comment)
		case c == '/' && strings.HasPrefix(source[i:], "/*"):
			comment, _, _ := strings.Cut(source[i+len("/*"):], "*/")
			i += len("/*") + len(comment) + 1
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			depth++
			if depth > maxNestingDepth {
				return addLineNumber(1+strings.Count(source[:i], "\n"), errNesting)
			}
		}
	}
	return nil
}
