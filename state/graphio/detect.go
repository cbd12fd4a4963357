package graphio

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// maxSignatureBytes is the length of the prefix of a file that signatures are matched against.
const maxSignatureBytes = 4096

var formatsByExtension = map[string]Format{
	".edgelist": Edges, ".edges": Edges, ".adjlist": AdjacencyList, ".json": JSON, ".graphml": GraphML,
	".dot": DOT, ".gv": DOT, ".g6": Graph6, ".graph6": Graph6,
}

// A signature identifies a format by how its files start, after any comment lines.
type signature struct {
	pattern string
	format  Format
	// A format that is not supported has a name, and perhaps an extension, instead.
	name, extension string
}

// multilineSignature also applies to a file that is named or selected as an adjacency list.
var multilineSignature = signature{pattern: `[^#\s].* \d+\n(\([^)]*\)|\S+) \{['}]`, name: "a multiline adjacency list"}

// signatures is ordered: the first match counts.
var signatures = []signature{
	{pattern: `\{".*\}\n\{"`, name: "JSON Lines", extension: ".jsonl"},
	{pattern: `\{\s*"[^"]*"\s*:|\[\s*\{\s*"[^"]*"\s*:|\[\s*\[\s*"`, format: JSON},
	{pattern: `<(?s:.*)\bgraphml\b|<graphml\b`, format: GraphML},
	{pattern: `graph\[\s*\{`, name: "a Mathematica Graph, unlike its EdgeList,"},
	{pattern: `(strict\s+)?(di)?graph\b\s*("[^"]*"|\S*)\s*\{`, format: DOT},
	{pattern: `>>graph6<<`, format: Graph6},
	{pattern: `(creator.*\n(version.*\n)?)?graph\s*\[\s*\pL`, name: "GML", extension: ".gml"},
	{pattern: `<[?!\pL]`, name: "XML other than GraphML", extension: ".gexf"},
	{pattern: `\*(vertices|network)\s`, name: "Pajek", extension: ".paj"},
	{pattern: `%%MatrixMarket`, name: "Matrix Market", extension: ".mtx"},
	{pattern: `(c\b.*\n)*p (edge|col|tw|sp) \d`, name: "DIMACS", extension: ".dimacs"},
	{pattern: `LEDA\.GRAPH`, name: "LEDA", extension: ".leda"},
	{pattern: `>>sparse6<<|:[?-~]+(\n|$)`, name: "sparse6", extension: ".s6"},
	{pattern: `>>digraph6<<|&[?-~]+(\n|$)`, name: "digraph6", extension: ".d6"},
	{pattern: `\\begin\{`, name: "LaTeX"},
	{pattern: `\{\s*(\d+|'[^']*'|\([^)]*\)): [\[{][^}]`, name: "a Python dictionary"},
	multilineSignature,
}

// compileSignatures runs on first use, so that a command that reads no file starts sooner.
var compileSignatures = sync.OnceValue(func() map[signature]*regexp.Regexp {
	patterns := map[signature]*regexp.Regexp{}
	for _, s := range signatures {
		patterns[s] = regexp.MustCompile(`(?i)^(?:\s*(?:#|//).*\n|\s*/\*(?s:.*?)\*/)*\s*(?:` + s.pattern + `)`)
	}
	return patterns
})

func (s signature) matchesSource(source string) bool {
	return compileSignatures()[s].MatchString(source[:min(len(source), maxSignatureBytes)])
}

// detectFormat returns the format that the extension or a signature selects, or
// Auto for plain text, whose format depends on its rows.
func detectFormat(name, source string) (Format, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if format, ok := formatsByExtension[extension]; ok {
		return format, nil
	}
	for _, s := range signatures {
		isMatch := s.matchesSource(source) || extension != "" && extension == s.extension
		switch {
		case isMatch && s.format == Auto:
			return Auto, newUnsupportedFormatError(s.name)
		case isMatch:
			return s.format, nil
		}
	}
	if startsWithGraph6(source) {
		return Graph6, nil
	}
	return Auto, nil
}

func newUnsupportedFormatError(name string) error {
	return fmt.Errorf("%s is not a supported format; %s", name, supportedFormats)
}
