package graphio_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graphio"
	"tggsolve/state/tree"
)

func TestLinesThatCouldBeDataAreNotSkipped(t *testing.T) {
	for content, expected := range map[string]string{
		"  a\n / \\\nb---c\n":           `line 2: damaged row "/ \\": a picture takes marks, not names`,
		"hub\n|\nb---c\n":               "line 2: damaged row \"|\": a picture takes marks, not names",
		"hub\n ╲\n  b --- c\n":          "a picture takes marks, not names",
		"  1\n / \\\n2 - 3\n":           "a picture takes marks, not names",
		"  Ana\nBo   Cy\n":              `line 1: ambiguous: "Ana" could be a title`,
		" a b\no o o\n":                 `line 1: damaged row "a b": a picture takes marks, not names`,
		"a\nb c\nc d\n":                 `line 1: damaged row "a": it has one name`,
		"a,b\nsource,target\nb,c\n":     `line 1: ambiguous: "a,b" could be a title, or a row with the vertex "b"`,
		"a,0,0,start\nb,1,0\nc,2,0\n":   "line 1: damaged row",
		"#1,#2\n#2,b\nb,c\n":            `line 1: ambiguous: "#1,#2" could be a comment`,
		"b,#2\n#2,c\n":                  `line 2: ambiguous: "#2,c" could be a comment`,
		"x y\n1 0 0\n%2 1 0\n":          `line 3: ambiguous: "%2 1 0" could be a comment or a row`,
		"a b {}\nb c {} c d {}\n":       "line 2: damaged row \"b c {} c d {}\": it has text after its attributes",
		"from,to\na,b,2\nb,c,2\n":       "line 1: ambiguous: the header is one cell short of line 2",
		"x,y\n0,0,2\n1,0,3\n":           "line 1: ambiguous: the header is one cell short of line 2",
		"a,b,{},c\n":                    "text after its attributes",
		"a b {'w': 1\n":                 "no closing brace",
		"0 1 {} 1 1 {}\n":               "text after its attributes",
		"(0,0) (1,0) {} (0,1) (1,1) {}": "text after its attributes",
		"[('a', 'b')] b c\n":            `"b" is not a number`,
		"[(1, 'a', 'b')]":               `"a" is not a number`,

		`<graphml><graph><node id="a"><node id="b"/></node></graph></graphml>`: "<node> is inside <node>",
		`<graphml><graph><node id="a"/></graph><edge/></graphml>`:              "<edge> is inside <graphml>",
		`{"nodes": [{"id": "1"}, {"id": "0"}, {"id": "2"}], "links": [{"source": 0, "target": 1}, ` +
			`{"source": 1, "target": 2}]}`: "could be indexes of nodes, or ids",
	} {
		t.Run(content, func(t *testing.T) {
			_, err := decodeString("f", content, graphio.Options{})
			assert.ErrorContains(t, err, expected)
		})
	}
	for content, expected := range map[string]string{
		"a b {}\n": "an adjacency list has no attributes", "a b #note\n": "could start a comment",
		"a #2\n#2 b\n": "could be a comment",
	} {
		t.Run(content, func(t *testing.T) {
			_, err := decodeString("f.adjlist", content, graphio.Options{})
			assert.ErrorContains(t, err, expected)
		})
	}
}

const yEdStart = `<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml" ` +
	`xmlns:z="http://www.yworks.com/xml/yfiles-common/3.0"><key for="node" id="d6" yfiles.type="nodegraphics"/><graph>`

func TestEveryPartOfALineIsRead(t *testing.T) {
	const twoLinks = `"links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]}`
	for content, expected := range map[string]string{
		"\"#1\",\"#2\"\n\"#2\",b\n":                 "#1 #2 b | 0-1 1-2",
		"from,to\n\"% a\",b\n\"// c\",b\n":          "% a b // c | 0-1 1-2",
		"\"#1\",0,0\n\"Room #2\",1,0\n":             "(0,0) (1,0) | 0-1",
		"n,x,y\n\"# a\",0,0\nb,1,0\n":               "(0,0) (1,0) | 0-1",
		"x y\n1 0 0\n#2 1 0\n":                      "(0,0) (1,0) | 0-1",
		"\"a\",b # note\nb,c\n":                     "a b c | 0-1 1-2",
		"a b {} # note\nb c {'n': 'x # y'}\n#a c\n": "a b c | 0-1 1-2",
		"\"# a note, quoted\",\n0,0\n1,0\n":         "(0,0) (1,0) | 0-1",
		"| a | b |\n| | |\n| b | c |\n":             "a b c | 0-1 1-2",

		`{"nodes": [{"id": "p"}, {"id": "q"}, {"id": "r"}], ` + twoLinks: "p q r | 0-1 1-2",
		`{"nodes": [{"id": 2}, {"id": 1}, {"id": 3}], ` + twoLinks:       "1 2 3 | 0-1 0-2",
		`{"nodes": [{"id": 1}, {"id": 0}, {"id": 2}], ` + twoLinks:       "0 1 2 | 0-1 1-2",
		`{"graph": {"coords": "offset"}, "nodes": [{"id": [0, 1]}, {"id": [1, 2]}], ` +
			`"links": [{"source": 0, "target": 1}]}`: "(0,1) (1,2) | 0-1",

		yEdStart + `<node id="n0"><data key="d6"><y:ShapeNode><y:NodeLabel/><y:NodeLabel>hub<y:LabelModel> x ` +
			`</y:LabelModel></y:NodeLabel><y:NodeLabel>second</y:NodeLabel></y:ShapeNode></data></node>` +
			`<node id="n1"><data key="d6"><z:Label><z:Label.Text><![CDATA[tip]]></z:Label.Text></z:Label></data>` +
			`</node><edge source="n0" target="n1"><data><y:NodeLabel>e</y:NodeLabel></data></edge>` +
			`</graph></graphml>`: "hub tip | 0-1",
	} {
		t.Run(content, func(t *testing.T) {
			in, err := decodeString("f", content, graphio.Options{})
			require.NoError(t, err)
			assert.Equal(t, expected, formatInput(in))
		})
	}
}

func TestSkippedTitlesAreListed(t *testing.T) {
	for _, data := range []string{"0 0\n1 0\n", "x,y\n0,0\n", "a,b\nb,c\n", "o o\n", "|p|q|\n|-|-|\n|a|b|\n"} {
		t.Run(data, func(t *testing.T) {
			in := Must(decodeString("f", "# a comment\nThe first example\n\ncoords: axial\n"+data, graphio.Options{}))
			assert.Equal(t, []string{"The first example"}, in.Titles)
			assert.Empty(t, Must(decodeString("f", data, graphio.Options{})).Titles)
		})
	}
}

// A generatedFile is a text in which the names and numbers that carry data stand between « and ».
type generatedFile struct {
	strings.Builder
	name   string
	random *rand.Rand

	keepsLineEnds bool // because two joined rows could be one row with an index or a weight, which is ignored
}

func (f *generatedFile) choose(options ...string) string { return options[f.random.IntN(len(options))] }

// addRows writes each row in a format whose verbs are its values, with line ends that users omit at times.
func (f *generatedFile) addRows(format string, rows [][]any) {
	for _, values := range rows {
		fmt.Fprintf(&f.Builder, format, values...)
		if !f.keepsLineEnds && f.random.IntN(8) == 0 {
			f.WriteString(" ")
		} else {
			f.WriteString(f.choose("\n", "\n", "\n\n", "\n# a note\n"))
		}
	}
}

// listEdges returns the edges of a random tree, with the names that formatName gives.
func (f *generatedFile) listEdges(formatName func(v int) string) (names []string, edges [][]any) {
	g := Must(tree.NewRandom(2+f.random.IntN(4), f.random.Uint64()))
	for v := range g.Len() {
		names = append(names, formatName(v))
	}
	for u, v := range (graphio.Input{Graph: g}).IterateEdges() {
		edges = append(edges, []any{names[u], names[v]})
	}
	return names, edges
}

func (f *generatedFile) formatPlainName(v int) string {
	return fmt.Sprintf(f.choose("«%[2]c»", "«v%[1]d»", "«%[1]d»", "«Room%[1]d»"), v, 'a'+v)
}

func (f *generatedFile) formatQuotedName(v int) string {
	return fmt.Sprintf(`"%s«n%d»"`, f.choose("", "#", "# ", "%", "//", "a # ", "a, ", "a -- "), v)
}

func (f *generatedFile) writeNamedEdges() {
	formatName := []func(int) string{f.formatPlainName, f.formatQuotedName}[f.random.IntN(2)]
	_, edges := f.listEdges(formatName)
	delimiter := f.choose(" ", ",", ";", "\t", " | ", " -- ")
	f.keepsLineEnds = delimiter != " " && delimiter != " -- "
	f.WriteString(f.choose("", "", "My example graph\n"))
	if headerIndex := f.random.IntN(2 * len(edges)); headerIndex < len(edges) { // sorting moves a header down
		f.addRows("%s"+delimiter+"%s", edges[:headerIndex])
		f.WriteString("source" + delimiter + "target\n")
		f.keepsLineEnds = true
		edges = edges[headerIndex:]
	}
	f.addRows("%s"+delimiter+"%s"+f.choose("", "", " {}", " {'w': 2}", delimiter+"2.5"), edges)
}

func (f *generatedFile) writePoints() {
	var rows [][]any
	formatLabel := []func(int) string{func(int) string { return "pt" }, f.formatQuotedName}[f.random.IntN(2)]
	for i, point := range Must(state.Random(1+f.random.IntN(5), f.random.Uint64())).Points() {
		rows = append(rows, []any{point.X, point.Y, unmarker.Replace(formatLabel(i)), 2 + i})
	}
	header, format, _ := strings.Cut(f.choose(
		"=«%[1]d» «%[2]d»", "=(«%[1]d», «%[2]d»)", "=%[3]s,«%[1]d»,«%[2]d»", "=«%[1]d»;«%[2]d»;%[3]s",
		"n,x,y\n=%[3]s,«%[1]d»,«%[2]d»", "x,y\n=%[3]s,«%[1]d»,«%[2]d»", "y x weight\n=«%[2]d» «%[1]d» «%[4]d»"), "=")
	f.WriteString(f.choose("", "Example 2\n") + header)
	f.addRows(format, rows)
}

func (f *generatedFile) writePointEdges() {
	in := graphio.Input{Graph: Must(state.Random(2+f.random.IntN(3), f.random.Uint64()))}
	var rows [][]any
	for u, v := range in.IterateEdges() {
		rows = append(rows, []any{in.Point(u).X, in.Point(u).Y, in.Point(v).X, in.Point(v).Y})
	}
	f.addRows(f.choose("«%d» «%d» «%d» «%d»", "(«%d»,«%d») -- («%d»,«%d»)", "(«%d», «%d») («%d», «%d») {}"), rows)
}

func (f *generatedFile) writeNamedPicture() {
	picture := f.choose("  %s\n / \\\n%s---%s\n", "%s\n|\n%s -- %s\n", " %s\n%s %s\n", "%s -- %s\n \\\n  %s\n")
	fmt.Fprintf(&f.Builder, picture, f.formatPlainName(0), f.formatPlainName(1), f.formatPlainName(2))
}

func (f *generatedFile) writeStructuredGraph() {
	names, edges := f.listEdges(f.formatQuotedName)
	notations := []struct{ name, start, node, middle, edge, end string }{
		{"f.adjlist", "", "", "", "%s %s\n", ""},
		{"f", "edges = [", "", "", "(%s, %s), ", "]"},
		{"f.json", "[", "", "", "[%s, %s],", "]"},
		{"f.json", `{"nodes": [`, `{"id": %s, "weight": «2»},`, `], "links": [`, `{"source": %s, "target": %s},`, "]}"},
		{"f.dot", "graph {", "%s [weight=«2»];", "", "%s -- %s\n", "}"},
		{"f.graphml", "<graphml><graph>", "<node id=%s/>", "", "<edge source=%s target=%s/>", "</graph></graphml>"},
	}
	notation := notations[f.random.IntN(len(notations))]
	content := notation.start
	for _, name := range names {
		if notation.node != "" {
			content += fmt.Sprintf(notation.node, name)
		}
	}
	content += notation.middle
	for _, edge := range edges {
		content += fmt.Sprintf(notation.edge, edge...)
	}
	f.name = notation.name
	f.WriteString(strings.ReplaceAll(content+notation.end, ",]", "]"))
}

var unmarker = strings.NewReplacer("«", "", "»", "")

// A reader that drops a name or a number gives the same graph when that value changes.
// The generators also write damaged files, which a reader may reject but must not read in part.
func TestEveryValueOfAnAcceptedFileAffectsTheGraph(t *testing.T) {
	const fileCount = 300
	for name, write := range map[string]func(*generatedFile){
		"named edges": (*generatedFile).writeNamedEdges, "points": (*generatedFile).writePoints,
		"point edges": (*generatedFile).writePointEdges, "structured": (*generatedFile).writeStructuredGraph,
		"named pictures among edges": func(f *generatedFile) {
			[]func(){f.writeNamedPicture, f.writeNamedEdges}[f.random.IntN(2)]()
		},
	} {
		t.Run(name, func(t *testing.T) {
			acceptedCount := 0
			for seed := range uint64(fileCount) {
				file := &generatedFile{name: "f", random: rand.New(rand.NewPCG(seed, 0))}
				write(file)
				if checkEveryValue(t, file.name, file.String()) {
					acceptedCount++
				}
			}
			assert.Greater(t, acceptedCount, fileCount/10)
		})
	}
}

// checkEveryValue changes each marked value of a file in turn. It returns false if the file is rejected as it is.
func checkEveryValue(t *testing.T, name, marked string) (isAccepted bool) {
	t.Helper()
	content := unmarker.Replace(marked)
	original, err := decodeString(name, content, graphio.Options{})
	if err != nil {
		return false
	}
	for before, rest := "", marked; strings.Contains(rest, "«"); {
		prefix, suffix, _ := strings.Cut(rest, "«")
		value, after, _ := strings.Cut(suffix, "»")
		replacement := value + "z"
		if number, err := strconv.Atoi(value); err == nil {
			replacement = strconv.Itoa(number + 70)
		}
		changed := before + prefix + replacement + unmarker.Replace(after)
		if in, err := decodeString(name, changed, graphio.Options{}); err == nil {
			require.NotEqual(t, formatInput(original), formatInput(in), "%q reads as %q does", changed, content)
		}
		before, rest = before+prefix+value, after
	}
	return true
}
