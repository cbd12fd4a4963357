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
	".dot": DOT, ".gv": DOT, ".g6": Graph6, ".graph6": Graph6, ".s6": Sparse6, ".sparse6": Sparse6,
}

// unsupportedFormatsByExtension names formats whose files could otherwise be misread as lists.
var unsupportedFormatsByExtension = map[string]string{
	".gml": "GML", ".gexf": "GEXF", ".xgmml": "XGMML", ".gxl": "GXL", ".net": "Pajek", ".paj": "Pajek",
	".mtx": "Matrix Market", ".dimacs": "DIMACS", ".col": "DIMACS", ".gr": "PACE", ".metis": "METIS",
	".leda": "LEDA", ".gw": "LEDA", ".lgl": "LGL", ".tgf": "TGF", ".gdf": "GDF", ".dl": "UCINET DL", ".tlp": "Tulip",
	".nwk": "Newick", ".newick": "Newick", ".d6": "digraph6", ".jsonl": "JSON Lines", ".yaml": "YAML", ".yml": "YAML",
}

// A signature identifies a format by how its files start.
type signature struct {
	pattern func() *regexp.Regexp
	format  Format
	name    string // instead of format, if it is not supported
}

// multilineSignature also applies to a file that is named or selected as an adjacency list.
var multilineSignature = signature{
	pattern: compileSignature(`[^#\s].* \d+\n(\([^)]*\)|\S+) \{['}]`), name: "a multiline adjacency list",
}

// signatures is ordered: the first match counts.
var signatures = []signature{
	{pattern: compileSignature(`\{".*\}\n\{"`), name: "JSON Lines"},
	{pattern: compileSignature(`\{\s*"[^"]*"\s*:|\[\s*\{\s*"[^"]*"\s*:|\[\s*\[\s*"`), format: JSON},
	{pattern: compileSignature(`<(?s:.*)\bgraphml\b|<graphml\b`), format: GraphML},
	{pattern: compileSignature(`graph\[\s*\{`), name: "a Mathematica Graph, unlike its EdgeList,"},
	{pattern: compileSignature(`(strict\s+)?(di)?graph\b\s*("[^"]*"|\S*)\s*\{`), format: DOT},
	{pattern: compileSignature(`>>(graph|sparse)6<<`), format: Graph6},
	{pattern: compileSignature(`(creator.*\n(version.*\n)?)?graph\s*\[\s*\pL`), name: "GML"},
	{pattern: compileSignature(`<[?!\pL]`), name: "XML other than GraphML"},
	{pattern: compileSignature(`\*(vertices|network)\s`), name: "Pajek"},
	{pattern: compileSignature(`%%MatrixMarket`), name: "Matrix Market"},
	{pattern: compileSignature(`(c\b.*\n)*p (edge|col|tw|sp) \d`), name: "DIMACS"},
	{pattern: compileSignature(`LEDA\.GRAPH`), name: "LEDA"},
	{pattern: compileSignature(`>>digraph6<<|&[?-~]+(\n|$)`), name: "digraph6"},
	{pattern: compileSignature(`\\begin\{`), name: "LaTeX"},
	{pattern: compileSignature(`\{\s*(\d+|'[^']*'|\([^)]*\)): [\[{][^}]`), name: "a Python dictionary"},
	multilineSignature,
}

// compileLazily defers the compilation to the first use, so that a command that reads no file starts sooner.
func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// compileSignature matches pattern at the start of a file, after any comment lines.
func compileSignature(pattern string) func() *regexp.Regexp {
	return compileLazily(`(?i)^(?:\s*(?:#|//).*\n|\s*/\*(?s:.*?)\*/)*\s*(?:` + pattern + `)`)
}

func (s signature) matchesSource(source string) bool {
	return s.pattern().MatchString(source[:min(len(source), maxSignatureBytes)])
}

// detectFormat returns the format that the extension or a signature selects, or
// Auto for plain text, whose format depends on its rows.
func detectFormat(name, source string) (Format, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if format, ok := formatsByExtension[extension]; ok {
		return format, nil
	}
	if formatName, ok := unsupportedFormatsByExtension[extension]; ok {
		return Auto, addHint(newUnsupportedFormatError(formatName), "--input-format overrides the extension")
	}
	for _, s := range signatures {
		switch {
		case !s.matchesSource(source):
		case s.format == Auto:
			return Auto, newUnsupportedFormatError(s.name)
		default:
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
