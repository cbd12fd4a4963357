package text

import (
	"regexp"
	"strings"
	"sync"
)

// loadFencePattern matches a file that is one Markdown code block. Its groups are the
// empty lines before the opening fence, and the content, so that line numbers are preserved.
var loadFencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?s)^(\\s*)(?:```|~~~)[^\n]*(\n.*\n)[ \t]*(?:`{3,}|~{3,})\\s*$")
})

// RemoveCopyArtifacts undoes what copying code from a web page adds: no-break spaces, and a Markdown fence around it.
func RemoveCopyArtifacts(source string) string {
	source = strings.ReplaceAll(source, "\u00a0", " ")
	if !strings.Contains(source, "```") && !strings.Contains(source, "~~~") {
		return source
	}
	return loadFencePattern().ReplaceAllString(source, "$1$2")
}
