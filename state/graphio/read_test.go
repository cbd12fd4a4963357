package graphio_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

func decodeString(name, content string, options graphio.Options) (graphio.Input, error) {
	return graphio.Decode(name, strings.NewReader(content), options)
}

// formatInput lists each vertex with its weight, if any, and then each edge.
func formatInput(in graphio.Input) string {
	var vertices, edges []string
	for v := range in.Graph.Len() {
		vertices = append(vertices, in.Label(v))
		if in.Weights != nil {
			vertices[v] += fmt.Sprint("=", in.Weights[v])
		}
		for _, u := range slices.Sorted(slices.Values(in.Graph.AppendNeighbors(nil, v))) {
			if int(u) > v {
				edges = append(edges, fmt.Sprint(v, "-", u))
			}
		}
	}
	return strings.TrimSpace(strings.Join(vertices, " ") + " | " + strings.Join(edges, " "))
}

const (
	expectedPoints   = "(0,0) (0,1) (1,0) (2,0) | 0-1 0-2 1-2 2-3"
	expectedEdges    = "(0,0) (0,1) (0,2) (1,0) | 0-1 0-3 1-2"
	expectedNames    = "a b c d | 0-1 1-2 1-3"
	expectedNumbered = "0 1 2 10 | 0-1 1-2 1-3"
)

// No swap of x and y, and no reversal of the rows, maps the graph of these files to itself.
var pointFiles = []string{
	"0 0\n0 1\n1 0\n2 0\n",
	"2,0\n\n0,1\n0,0\n1,0\n0,0",
	"0;0;\n0;1;\n;;\n1;0;\n2;0;\n",
	"\t0\t0\n\t0\t1\n\t1\t0\n\t2\t0\n",
	"(0, 0)\n(0, 1) # top\n(1, 0)\n(2, 0)\n",
	"\"0\",\"0\"\n\"0\",\"1\"\n\"1\",\"0\"\n\"2\",\"0\"\n",
	"\"0,0\"\n\"0,1\"\n\"1,0\"\n\"2,0\"\n",
	"0.0 -0.0\n0. +1\n1.000000000000000000e+00 0\n0.2e1 00\n",
	"0,0;0,0\n0,0;1,0\n1,0;0,0\n2,0;0,0\n",
	"x;y\n0,0;0,0\n0,0;1,00\n1,0;0,0\n2,0;0,0\n",
	"Example 2\n0 0\n0 1\n1 0\n2 0\n",
	"Example 2,\n,\nX,Y\n0,0\n0,1\n1,0\n2,0\n",
	"Figure 2, 4 vertices (January 5, 2027)\n2027-01-05\nn = 4\nG1\n=====\n0 0\n0 1\n1 0\n2 0\n",
	"The graph at (5, 5), translated\n0 0\n0 1\n1 0\n2 0\n",
	"sep=;\nName;Y;X\na;0;0\n\"b;c\";1;0\n#3;0;1\n;0;2\n",
	"y,x,note\n0,0,\"two\nlines\"\n1,0\n0,1,#ff0000\n0,2,7\n",
	"id,x,y,plot_x,plot_y\n1,0,0,0,0\n2,0,1,0.5,0.87\n3,1,0,1,0\n4,2,0,2,0\n",
	"Y coordinate\tX coordinate\n0\t0\n1\t0\n0\t1\n0\t2\n",
	",x,y\n0,0,0\n1,0,1\n2,1,0\n3,2,0\n",
	",0,1\n0,0,0\n1,0,1\n2,1,0\n3,2,0\n",
	"#,x,y\n1,0,0\n2,0,1\n3,1,0\n4,2,0\n",
	"   x  y\n0  0  0\n1  0  1\n2  1  0\n3  2  0\n",
	"\"y\" \"x\"\n\"1\" 0 0\n\"2\" 1 0\n\"3\" 0 1\n\"4\" 0 2\n",
	"# y x\n0 0\n1 0\n# 9 9\n0 1\n0 2\n",
	"Points (y, x)\n(0, 0)\n(1, 0)\n(0, 1)\n(0, 2)\n",
	"x, y\n0 0\n0 1\n1 0\n2 0\n",
	"| y | x |\n|---|---|\n| 0 | 0 |\n| 1 | 0 |\n| 0 | 1 |\n| 0 | 2 |\n",
	"a,0,0\nb,0,1\nl,1,0\nd,2,0\n",
	"A = (0, 0)\nB = (0, 1)\nC = (1, 0)\nD = (2, 0)\n",
	",node\n0,\"(0, 0)\"\n1,\"(0, 1)\"\n2,\"(1, 0)\"\n3,\"(2, 0)\"\n",
	"[(0,0), (0,1), (1,0), (2,0)]",
	"points = [(0,0), (0,1),\n  (1,0), (2,0)]",
	"(0,0), (0,1),\n(1,0), (2,0)",
	"V = {(0, 0), (0, 1), (1, −0) and (2,\u00a00)}.",
	"[\n [\n  0,\n  0\n ],\n [0, 1], [1, 0], [2, 0]\n]",
	"[[0 0]\n [0 1]\n [1 0]\n [2 0]]",
	"array([[0., 0.],\n [0., 1.],\n [1., 0.],\n [2., 0.]], dtype=float32)",
	"[(np.int64(0), np.int64(0)), (np.int64(0), np.int64(1)), (1, 0), (2, 0)]",
	"[((0, 0), {'pos': (0.0, 0.0)}), ((0, 1), {'pos': (0.5, 0.8)}), ((1, 0), {}), ((2, 0), {})]",
	"{{0, 0}, {0, 1}, {1, 0}, {2, 0}}",
	"#..\n###\n",
	"Example 2\n\n  X . .\n\n  x * O\n. . . .\n",
	"# four vertices\n o\no o o # the base\n",
	"# four vertices\n\t #\n\t# # #\n",
	"x,,\nx,x,x\n",
	"\tx\nx\t\tx\t\tx\n",
	"r,q\n0,0\n1,0\n0,1\n0,2\n",
	"S;Q;R\n0;0;0\n-1;0;1\n-1;1;0\n-2;2;0\n",
	"\"x\",\"y\"\n\"1\",0,0\n\"2\",0,1\n\"3\",1,0\n\"4\",2,0\n",
	"\"V1\",\"V2\"\n0,1\n0,0\n1,0\n2,0\n",
	"\"\",\"V1\",\"V2\"\n\"1\",0,0\n\"2\",0,1\n\"3\",1,0\n\"4\",2,0\n",
	"P = [0 0; 0 1; 1 0; 2 0];",
	"P = [\n0 0\n0 1\n1 0\n2 0\n];",
	"x,y\n0,1\n0,0\n1,0\n2,0\n",
	"x,y,weight\n0,0,1\n0,1,1\n1,0,1.0\n2,0,1\n",
	"```text\n0 0\n0 1\n1 0\n2 0\n```\n",
	"- (0, 0)\n- (0, 1)\n- (1, 0)\n- (2, 0)\n",
	"coords = np.array([[0, 0], [0, 1], [1, 0], [2, 0]])",
	"| 0 | 1 |\n|--:|--:|\n| 0 | 0 |\n| 0 | 1 |\n| 1 | 0 |\n| 2 | 0 |\n",
	"note,y,x\n\"a, b # c\n# d\",0,0\n,1,0\n,0,1\n,0,2\n",
	"  o\n / \\\no---o--o\n",
	"o\n| \\\no---o---o\n",
	"#\n|\\\n#-#-#\n",
	"  #\n / \\\n#---#---#\n",
	"  ●\n ╱ ╲\n●───●───●\n",
	"# -----\n  @\n . \\\no . o - o # the base\n",
	"## Figure 2\n#..\n###\n",
	"x marks nothing here\n=====\n o\no o o\n",
	"The points are (0,0), (0,1),\n(1,0), (2,0)",
}

var edgeFiles = []string{
	"0 0 1 0\n0 0 0 1\n0 1 0 2\n1 0 0 0\n",
	"    o\n   /\n  o\n /\no---o\n",
	"o\n|\n|\no\n.\no-o\n",
	"0,0,1,0\n0,0,0,1\n0,1,0,2\n",
	"0,0 -- 1,0\n0,0 -> 0,1\n0,1 - 0,2\n",
	"(0,0) -- (1,0)\n(0,0)–(0,1)\n(0,1)--(0,2);\n",
	"(1,0) -- (0,0) -- (0,1) -- (0,2)",
	"(0,0),(1,0),\n(0,0),(0,1),\n(0,1),(0,2),\n",
	"(0, 0) (1, 0) {}\n(0, 0) (0, 1) {'w': 2.5, 'at': (7, 7), 'n': '# }, 3'}\n(0, 1) (0, 2) {\"it's\": {1: 2}}\n",
	"(0, 0) (1, 0) 2.5\n(0, 0) (0, 1) 1\n(0, 1) (0, 2) 3\n",
	",source,target,pos\n0,\"(0, 0)\",\"(1, 0)\",\"(7, 7)\"\n" +
		"1,\"(0, 0)\",\"(0, 1)\",a\n2,\"(0, 1)\",\"(0, 2)\",\n",
	"Source;Target;weight\n(0, 0);(1, 0);1\n(0, 0);(0, 1);2\n(0, 1);(0, 2);3\n",
	"(0, 0),(1, 0),{}\n(0, 0),(0, 1),{}\n(0, 1),(0, 2),{}\n",
	"[((0, 0), (1, 0)), ((0, 0), (0, 1), {'w': 1}), ((0, 1), (0, 2))]",
	"[((0, 0), (1, 0), None), ((0, 0), (0, 1), None), ((0, 1), (0, 2), None)]",
	"[[0,0,1,0],[0,0,0,1],[0,1,0,2]]",
	",source,target,weight\n0,\"(0, 0)\",\"(1, 0)\",0.5\n1,\"(0, 0)\",\"(0, 1)\",2\n2,\"(0, 1)\",\"(0, 2)\",1\n",
	"x1,x2,y1,y2,w\n0,1,0,0,9\n0,0,0,1,9\n0,0,1,2,9\n",
	"From Y;From X;To Y;To X\n0;0;0;1\n0;0;1;0\n1;0;2;0\n",
}

var nameFiles = []string{
	"a b\nb c\nb d\n",
	"a,b\nb,c\n\"b\",\"d\"\n",
	"a;b;\n;;\nb;c;\nb;d;\nd;b;\n",
	"a\tb\t2.5\nb\tc\t1\nb\td\t7\n",
	"a -- b -- c\nb->d;\n",
	"a --- b\nb --> c\nb <-> d\n",
	"a b {}\nb c {'weight': 2, 'at': (1, 2)}\nb d {}\n",
	"a,b,{}\nb,c,{'weight': 2, 'at': 3}\nb,d,{}\n",
	"Target,Source,Weight\nb,a,5\nc,b,0.5\nd,b,1\n",
	"\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c\"\n\"3\",\"b\",\"d\"\n",
	"\"V1\" \"V2\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n\"3\" \"b\" \"d\"\n",
	",0,1\n0,a,b\n1,b,c\n2,b,d\n",
	",source,target\n0,a,b\n1,b,c\n2,b,d\n",
	"\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n\"3\" \"b\" \"d\"\n",
	"| from | to |\n|---|---|\n| a | b |\n| b | c |\n| b | d |\n",
	"| node | parent |\n|:--|:--|\n| a | b |\n| b | c |\n| b | d |\n",
	"[('a', 'b', None), ('b', 'c', None), ('b', 'd', 2)]",
	"{a <-> b, \"b\" -> \"c\",\n b \\[UndirectedEdge] d}",
	"a,b # first; of three\nb,c\nb,d # last - of three\n",
	"[('a', 'b'), ('b', 'c', {'w': 1}), ('b', 'd')]",
}

var numberedFiles = []string{
	"source,target\n10,1\n0,1\n1,2\n",
	"FROM TO\n10 1.0\n0 1\n1 2\n",
	"source,target\n1E+01,1E+00\n0,1\n1,2\n",
	"0 1 {}\n1 2 {}\n1 10 {}\n",
	"0 -- 1\n1 -- 2\n1 -- 10\n",
	"[(0, 1, None), (1, 2, None), (1, 10, None)]",
	"{0->1, 1->2, 1->10}",
	"edges = {UndirectedEdge[0, 1], UndirectedEdge[1, 2], DirectedEdge[1, 10]}",
	"[(0, 1, {}), (1, 2, {}), (1, 10, {})]",
}

// listEncodings returns content as other programs save it.
func listEncodings(content string) map[string]string {
	return map[string]string{
		"unchanged":    content,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(content, "\n", "\r"),
		"UTF-16":       Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)),
		"empty rows":   "\n" + strings.ReplaceAll(content, "\n", "  \n\n"),
	}
}

func TestTextNotationsGiveTheSameGraph(t *testing.T) {
	filesByGraph := map[string][]string{
		expectedPoints: pointFiles, expectedEdges: edgeFiles, expectedNames: nameFiles, expectedNumbered: numberedFiles,
	}
	for expected, files := range filesByGraph {
		for _, file := range files {
			t.Run(file, func(t *testing.T) {
				variants := listEncodings(file)
				variants["title"] = "My small example graph\n" + file
				variants["comments"] = "# a note\n" + file + "\n# the end\n"
				for name, content := range variants {
					in, err := decodeString("f", content, graphio.Options{})
					require.NoError(t, err, name)
					require.Equal(t, expected, formatInput(in), name)
				}
			})
		}
	}
}

const graphMLStart = `<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">`

var validFiles = []struct {
	name, content string
	options       graphio.Options
	expected      string
}{
	{name: "a.adjlist", content: "#script\n# \na b\nb c d\nc\nd\n", expected: expectedNames},
	{name: "colons.ADJLIST", content: "a: b\nb: a, c, d\nc: b\nd:\n", expected: expectedNames},
	{name: "arrows.adjlist", content: "a -> b\nb -> c d\nc ->\n", expected: expectedNames},
	{name: "semicolons.adjlist", content: "0 : 1;\n1 : 0 2 10;\n2 :;\n", expected: expectedNumbered},
	{name: "quoted comma", content: `"a b" "c, d"`, expected: "a b c, d | 0-1"},
	{name: "dash in a name", content: "a,b\nb,c - d\n", expected: "a b c - d | 0-1 1-2"},
	{name: "# in a name", content: "from,to\na,b #2\na,\"b # 3\"\n", expected: "a b #2 b # 3 | 0-1 0-2"},
	{name: "R's default names as vertices", content: "V1,V2\n", expected: "V1 V2 | 0-1"},
	{name: "decimal commas.edges", content: "a;b;0,5\nb;c;1,5\nb;d;2\n", expected: expectedNames},
	{name: "numbers.adjlist", content: "0 1\n1 2 10\n2\n10\n", expected: expectedNumbered},
	{name: "points.adjlist", content: "(0, 0) (1, 0) (0, 1)\n(1, 0)\n(0, 1) (0, 2)\n(0, 2)\n", expected: expectedEdges},
	{name: "weighted.edgelist", content: "0 1 0.5\n1 2 2\n1 10 3\n", expected: expectedNumbered},
	{name: "mixed.edgelist", content: "root 1\n1 2\n", expected: "root 1 2 | 0-1 1-2"},
	{name: "axes.edgelist", content: "x y\ny z\n", expected: "x y z | 0-1 1-2"},
	{name: "axes", content: "x y\ny z\n", expected: "x y z | 0-1 1-2"},
	{name: "spaces", content: "Node 1,Jean–Luc O’Neil\nNode 1,a:1\n", expected: "Node 1 Jean–Luc O’Neil a:1 | 0-1 0-2"},
	{name: "no valid points", content: "1 2\n3 2\n3 4\n", expected: "1 2 3 4 | 0-1 1-2 2-3"},
	{name: "0,1 is needed", content: "0,1\n0,0\n0,2\n", expected: "(0,0) (0,1) (0,2) | 0-1 1-2"},
	{name: "as points", content: "0 1\n0 2\n", options: withFormat(graphio.Points), expected: "(0,1) (0,2) | 0-1"},
	{name: "as edges", content: "0 1\n0 2\n", options: withFormat(graphio.Edges), expected: "0 1 2 | 0-1 0-2"},
	{name: "list as edges", content: "[[0,1],[0,2]]", options: withFormat(graphio.Edges), expected: "0 1 2 | 0-1 0-2"},
	{name: "0,1 as a point", content: "0,1\n0,0\n", options: withFormat(graphio.Points), expected: "(0,0) (0,1) | 0-1"},
	{name: "declared", content: "# coords: axial\n0 1\n0 2\n", expected: "(0,1) (0,2) | 0-1"},
	{name: "offset", content: "# A\n#Coords : OFFSET\n0 1\n1 2\n", expected: "(0,1) (1,2) | 0-1"},
	{name: "row of #", content: "# my graph\no\n#\no\n", expected: "(0,0) (0,1) (0,2) | 0-1 1-2"},
	{name: "weights", content: "Weight,y,x\n5,0,1\n2,0,0\n5,0,1\n", expected: "(0,0)=2 (1,0)=5 | 0-1"},
	{name: "savetxt weights", content: "# x y weight\n0 0 2.0e+00\n1 0 1\n", expected: "(0,0)=2 (1,0)=1 | 0-1"},
	{name: "square picture", content: "o o\no o\n", options: squareOptions, expected: expectedSquare},
	{name: "square points", content: "0 0\n0 1\n1 0\n1 1\n", options: squareOptions, expected: expectedSquare},
	{name: "square edges", content: "# lattice: square\n0 0 0 1\n0 0 1 0\n0 1 1 1\n1 0 1 1", expected: expectedSquare},
	{name: "graph6", content: "Ci\n", expected: "0 1 2 3 | 0-1 1-2 1-3"},
	{name: "graph6 header", content: ">>graph6<<Ci\n", expected: "0 1 2 3 | 0-1 1-2 1-3"},
	{name: "fenced DOT", content: "```dot\ngraph { a -- b -- c; b -- d }\n```\n", expected: expectedNames},
	{name: "fenced.json", content: "```json\n[[0, 0], [0, 1], [1, 0], [2, 0]]\n```", expected: expectedPoints},
	{name: "counts as an edge", content: "source,target\n3,2\n1,2\n1,3\n", expected: "1 2 3 | 0-1 0-2 1-2"},
	{name: "missing value as a name", content: "Nan Bob\n", expected: "Nan Bob | 0-1"},
	{name: "one.g6", content: "@", expected: "0 |"},
	{
		name:     "DOT",
		content:  "// c\nstrict Graph G {\na -- \"b\" [weight=9]\nb:n -- c; b -- d }",
		expected: expectedNames,
	},
	{name: "numbers from 5", content: "5 6\n7 6\n7 8\n", expected: "5 6 7 8 | 0-1 1-2 2-3"},
	{name: "both directions", content: "0 1\n1 0\n1 3\n3 1\n2 3\n3 2\n", expected: "0 1 2 3 | 0-1 1-3 2-3"},
	{name: "names that are marks", content: "a b\nb x\nx o\n", expected: "a b x o | 0-1 1-2 2-3"},
	{name: "NFC", content: "\u00f1 a\nn\u0303 b\n", expected: "\u00f1 a b | 0-1 0-2"},
	{name: "NFC.dot", content: "graph { \u00f1 -- a; n\u0303 -- b }", expected: "\u00f1 a b | 0-1 0-2"},
	{name: "NFC.json", content: `[["\u00f1", "a"], ["n\u0303", "b"]]`, expected: "\u00f1 a b | 0-1 0-2"},
	{name: "strings.json", content: `[["(0, 0)", "(0,1)"]]`, expected: "(0,0) (0,1) | 0-1"},
	{name: "square strokes", content: "o---o\n|   .\no . o\n", options: squareOptions, expected: expectedSquare},
	{name: "sparse6", content: ":Cdn\n", expected: "0 1 2 3 | 0-1 1-2 1-3"},
	{name: "one.s6", content: ">>sparse6<<:@\n", expected: "0 |"},
	{name: "one vertex", content: "@\n", expected: "0 |"},
	{name: "none", content: "(0, 5) -- (7, 7)\n", options: noLatticeOptions, expected: "(0,5) (7,7) | 0-1"},
	{name: "declared none", content: "# lattice: none\n10 20\n20 40\n", expected: "10 20 40 | 0-1 1-2"},
	{name: "none.dot", content: `graph { "(0.5, 1)" -- a }`, options: noLatticeOptions, expected: "(0.5, 1) a | 0-1"},
	{name: "HTML.dot", content: `graph { <a> -- b [label=<<b>{</b>>]; "b" -- c; <b> -- d }`, expected: expectedNames},
	{
		name: "reopened.dot",
		content: "graph { subgraph s { node [weight=2]; {a} } b; subgraph t { subgraph s { c } }\n" +
			"b -- subgraph s { d }; c -- b }",
		expected: "a=2 b=1 c=1 d=2 | 0-1 1-2 1-3",
	},
	{
		name:     "labels.dot",
		content:  `graph { node [label="\N"]; 2 [label="(0, 0)", weight=3]; 1 [label=b]; 1 -- 2 -- 3 }`,
		expected: "(0, 0)=3 b=1 3=1 | 0-1 0-2",
	},
	{name: "not serial.dot", content: "graph { 2 [label=a]; 4 [label=b]; 2 -- 4 }", expected: "2 4 | 0-1"},
	{name: "one label.dot", content: "graph { 0 [label=a]; 0 -- 1 }", expected: "0 1 | 0-1"},
	{
		name:     "D3",
		content:  `{"nodes": [{"name": "b"}, {"name": "a"}], "links": [{"source": 0, "target": 1}]}`,
		expected: "b a | 0-1",
	},
	{name: "key case", content: `{"nodes": [{"Id": 1, "id": "a"}], "links": []}`, expected: "a |"},
	{
		name: "extensions.graphml",
		content: `<graphml xmlns="g" xmlns:e="e"><graph><node id="a" e:id="z"/><e:node id="y"/></graph></graphml>` +
			"\n<!-- end -->\n",
		expected: "a |",
	},
	{name: "links.adjlist", content: "a -- b\nb -- c d\n", expected: expectedNames},
	{name: "igraph.graphml", content: formatNamedGraphML("b"), expected: "a b | 0-1"},
	{name: "repeated names.graphml", content: formatNamedGraphML("a"), expected: "n0 n1 | 0-1"},
	{name: "subgraph.gv", content: "digraph { a; b; c; b -> {a c d} }", expected: expectedNames},
	{
		name:     "w.dot",
		content:  "graph { a; node [weight=3]; a -- b -- c; c [weight=2] }",
		expected: "a=1 b=3 c=2 | 0-1 1-2",
	},
	{name: "points.dot", content: `graph { "(0, 0)" -- "(0, 1)" }`, expected: "(0,0) (0,1) | 0-1"},
	{name: "arrays.json", content: "[[0, 0], [0, 1],\n[1, 0], [2, 0]]", expected: expectedPoints},
	{name: "JSON names", content: `[["a", "\u0062"], ["b", "c", 2], ["b", "d", {}]]`, expected: expectedNames},
	{
		name:     "records",
		content:  `[{"Y": 0, "X": 1, "weight": 4}, {"X": 0, "Y": 0, "weight": 1}]`,
		expected: "(0,0)=1 (1,0)=4 | 0-1",
	},
	{
		name:     "edge records",
		content:  `[{"source": [0, 0], "target": [0, 1], "weight": 4}]`,
		expected: "(0,0) (0,1) | 0-1",
	},
	{
		name:     "node-link",
		content:  `{"nodes": [{"id": 7, "weight": 2}, {"id": 3}], "links": [{"source": 3, "target": 7, "weight": 5}]}`,
		expected: "3=1 7=2 | 0-1",
	},
	{
		name: "GraphML",
		content: graphMLStart + `<key id="e" for="edge" attr.name="weight"/>` +
			`<key id="n" for="node" attr.name="weight"><default>3</default></key><graph><node id="a&amp;"/>` +
			`<node id="b"><data key="n">2</data></node><edge source="a&amp;" target="b"><data key="e">9</data></edge>` +
			`</graph></graphml>`,
		expected: "a&=3 b=2 | 0-1",
	},
}

const expectedSquare = "(0,0) (0,1) (1,0) (1,1) | 0-1 0-2 1-3 2-3"

var (
	squareOptions    = graphio.Options{Lattice: graphio.Square}
	noLatticeOptions = graphio.Options{Lattice: graphio.NoLattice}
)

func formatNamedGraphML(secondName string) string {
	return `<graphml><key id="v_name" for="node" attr.name="name"/><graph>
		<node id="n0"><data key="v_name">a</data></node>
		<node id="n1"><data key="v_name">` + secondName + `</data></node>
		<edge source="n0" target="n1"/></graph></graphml>`
}

func withFormat(format graphio.Format) graphio.Options { return graphio.Options{Format: format} }

func TestFormatsAndOptions(t *testing.T) {
	for _, file := range validFiles {
		t.Run(file.name, func(t *testing.T) {
			for encoding, content := range listEncodings(file.content) {
				in, err := decodeString(file.name, content, file.options)
				require.NoError(t, err, encoding)
				require.Equal(t, file.expected, formatInput(in), encoding)
			}
		})
	}
}

var errorsByContent = map[string]string{
	"":                                   "the file is empty",
	"# nothing here\nx,y\n":              "the file is empty",
	"O, 1\n0, 0\n1, 0\n":                 `line 1: damaged row "O, 1"`,
	"0 0\n1 O\n":                         "line 2: damaged row",
	"O O\n1 0\n":                         "line 1: damaged row",
	"one,1\n0,0\n":                       "line 1: damaged row",
	"1\n0 0\n":                           "line 1: damaged row",
	"1-1\n0 0\n":                         "line 1: damaged row",
	"(O, 1)\n(0, 0)\n":                   "line 1: damaged row",
	"(0, 1\n(0, 0)\n":                    "line 1: a bracket opens here",
	"start 1999 0\n2000 0\n":             `line 1: damaged row "start 1999 0": it has a label, and line 2 has none`,
	"0 0\n1 - 1\n":                       `line 2: damaged row "1 - 1": unexpected "-" after 1 number`,
	"0 0\n1 0\nTotal 2\n":                "line 3: damaged row",
	"a 0 0\nb 1 0\nTotal 1 0\n":          "line 3: damaged row \"Total 1 0\": a totals row",
	"n,x,y\na,0,1\nb,1,0\nSUM,1,1\n":     "line 4: damaged row \"SUM,1,1\": a totals row",
	"n,x,y\na,0,1\nb,1,0\n,1,1\n":        "line 4: damaged row \",1,1\": a totals row",
	"0,0\n#N/A,1\n":                      "line 2: damaged row",
	"x,y\n,1\n0,0\n":                     "line 2: damaged row",
	"x,y\nzero,one\n0,0\n":               "line 2: damaged row",
	"x,y\n0,0\n0,5,1\n":                  "line 3: damaged row",
	"x,y\n0,0,1\n0,1,1\n":                "line 3: damaged row \"0,1,1\": the header is one cell short",
	"x,y,n\n0,0,\"a\n1,0,b\n":            "line 2: damaged row",
	"n,x,y\na,0,0\n# b,1,0\n":            "line 3: ambiguous: \"# b,1,0\" could be a comment or a row",
	"q,r,s\n0,0,1\n":                     "q + r + s is 1",
	"x,y,X\n0,0,1\n":                     "line 1: ambiguous header: it has 2 columns for x",
	"Col;Row\n0;0\n":                     "line 1: ambiguous header row,col",
	"x,y,weight\n0,0,0\n":                `line 2: damaged row "0,0,0": vertex (0,0): the initial weight "0" is not`,
	"x,y,weight\n0,0,2\n0,0,3\n":         "line 3: vertex (0,0) has two initial weights",
	"[((0, 0), {'weight': 2})]":          "initial weights need the header",
	"(0, 0) 5\n(1, 0) 1\n":               "initial weights need the header",
	"0 0\n0.5 0.866\n":                   `line 2: damaged row "0.5 0.866": "0.5" is not on the integer grid`,
	"0 0\n1e30 0\n":                      `line 2: damaged row "1e30 0": "1e30" is outside the coordinate range`,
	"0 0\n1.0000000000000000001 0\n":     "is not on the integer grid",
	"0 0\n1e-400 0\n":                    "is not on the integer grid",
	"0 0\n-Inf 0\n":                      `"-Inf" is not a number`,
	"0 0\n1_0 0\n":                       `"1_0" is not a number`,
	"0 0\n0x1p0 0\n":                     `"0x1p0" is not a number`,
	"0 0\n1000000000000001 0\n":          "is outside the coordinate range",
	"1 0 0\n2 1 0\n":                     `line 1: damaged row "1 0 0": it has 3 numbers`,
	"0 0 1 0\n1 0\n":                     "line 2: damaged row \"1 0\": the file mixes edges (line 1) with points",
	"(0,0) --\n":                         "line 1: damaged row",
	"[(0,0), (1,0), (O,1)]":              `"O" is not a number`,
	"[(0,0), (1,0), 0,1]":                "outside any point",
	"[(0,0),\n(1,0),":                    "line 1: a bracket opens here",
	"[[0 0]\n ...\n [1 0]]":              `line 2: damaged row "...": part of the list is omitted`,
	"0,0;1,0\n":                          "could be edges (--input-format edges), or points with decimal commas",
	"0 1\n0 2\n1 2\n":                    "or a numbered edge list (add the header source,target",
	"[(1, 2), (1, 3)]":                   "or a numbered edge list",
	",0,1\n0,0,1\n1,0,2\n":               "or a numbered edge list",
	"0,1\n0,0\n1,0\n":                    "the row 0,1 could be a point (--input-format points), or pandas'",
	"(0,0) (1,0) (0,1)\n(1,0)\n":         "(--input-format points), or an adjacency list (--input-format adjlist)",
	"0 1 1 0\n1 0 1 1\n1 1 0 1\n0 1 1 0": "(--input-format edges), or an adjacency matrix",
	"0 1 1\n1 0 1\n1 1 0\n":              "an adjacency matrix is not a supported format",
	"root 1\n1 2\n3 2\n3 4\n":            `line 1: ambiguous: "root 1" could be a title, or a row`,
	"a b c d\nb e\n":                     `line 1: ambiguous: "a b c d" could be a title, or a row`,
	"a b\nb c d\nc\n":                    "--input-format adjlist",
	"a b\nc d\n":                         `not connected: no path joins "a" to "c"`,
	"a b\nb b\n":                         `line 2: damaged row "b b": the edge from "b" to itself is a loop`,
	"a\xe9 b\nb a\xe8\n":                 "is not valid UTF-8",
	"source,target\na,\"(0,0)\"\n":       "mixes a point with a vertex name",
	"0 0 1 0\n0 0 2 2\n":                 "line 2: the edge from (0,0) to (2,2) is not on the grid",
	"(0,0) (0,1) {}\n(0,1) (1,2) {}":     "in axial coordinates; the file fits --coords offset",
	"0 0 0 1\n0 0 1 0\n0 1 1 1\n1 0 1 1": "the file fits --lattice square",
	"0 0\n1 1\n":                         "no path joins (0,0) to (1,1)",
	"# coordinates: even-r\n0 0\n":       `line 1: the file declares the unknown coordinates "even-r"`,
	"#coords: axial\n#coords: offset":    "line 2: the file declares both",
	" o o\no . o\n o o\n":                "a hole at (1,1)",
	"o0o\nooo\n":                         "line 1: damaged row",
	"oop\nooo\n":                         "line 1: damaged row",
	"###\n# #p\n":                        "line 2: damaged row",
	"###\n# title\n###\nooo\n":           `line 1: ambiguous: "###" could be a row of the picture`,
	"o o\n\t o o\n":                      "mixes tabs",
	"0\x000\x00":                         "not plain text",
	"graph [\n node [ id 0 ]\n]":         "GML is not a supported format; the supported formats are points, edges",
	"*Vertices 2\n1 a\n":                 "Pajek is not a supported format",
	"<gexf></gexf>":                      "XML other than GraphML is not a supported format",
	"Bw\nBg\n":                           "line 2: the file has a second graph",
	">>graph6<<B\n":                      "is not in graph6 or sparse6 format",
	"graph {\n a -- \n}":                 "line 3: invalid or unsupported DOT",
	"graph { a -- b; c }":                `no path joins "a" to "c"`,
	`graph { "(0,0)"; "(1,0)" }`:         "no path joins (0,0) to (1,0)",
	"<graphml>\n<graph>":                 "line 2: invalid GraphML",
	"<graphml></graphml>":                "has 0 graphs",
	"{\"nodes\": [],\n\"edges\": [":      "line 2: invalid JSON",
	`{"nodes": 3}`:                       `unexpected JSON value at "/nodes"`,
	`{"nodes": [], "adjacency": []}`:     "not a supported format",
	`[{"x": 0, "y": 0}, {"x": 1}]`:       "record 2",
	`[{"row": 0, "col": 0}]`:             "ambiguous header",

	"2 3\n2 4\n3 4\n":         "or a numbered edge list",
	"1 2\n2 1\n":              "or a numbered edge list",
	"10 30\n30 50\n":          "if the rows are numbered edges, use --input-format edges",
	"0,1\na,b\n":              "need the header source,target",
	"(0,0) -- (5,5)":          "--lattice none",
	"|5|5|\n|-|-|\n|5|6|":     "line 1: \"|5|5|\" is above a Markdown rule",
	"x x (first)\n x\n":       "line 1: damaged row",
	"o===o\n  o\n":            "line 1: damaged row",
	"oo<-first\noo\n":         "line 1: damaged row",
	"Ana Bea\nBea Cy\n####\n": "a picture (--input-format picture), or edges between names",
	":An\n;n\n":               "converts incremental sparse6",
	"o---o first\n":           "line 1: damaged row",
	" o  apex\no o\n":         "line 1: damaged row",
	"xx first\nxx\n":          "line 1: damaged row",
	"# # first\n #\n":         "line 1: damaged row",
	"## <- first\n##\n":       "line 1: damaged row",
	"o---o\n \\\n":            `line 2: the \ in column 2 is not on a straight line`,
	"o---o   o\n":             "line 1: the o in column 9 is not connected",
	"o-o\n|.|\no-o\n":         "line 2: the . in column 2 is ambiguous",
	"o---o\n|   |\no-o-o\n":   "has no lattice point of its own",
	"o-o\n| |\no-o\n":         "the file fits --lattice square",
	"o-o\n|/\no\n":            "line 1: the edge from (1,1) to (0,0) is not on the grid",
	"x -- o\n":                "a picture (--input-format picture), or edges between names",
	":AF\n":                   "the edge from 0 to itself is a loop",
	":~?\n":                   "vertex count is truncated",
	":An~~\n":                 "data continues",
	":~~~~~~~~\n":             "exceeds the limit",
	"graph { a -- b, c }":     "dot -Tcanon",
	"graph { charset=abc }":   `unknown encoding "abc"`,
	"graph { a\xe9 }":         "is not valid UTF-8",

	`<graphml><graph><node id="a"/></graph></graphml><graphml/>`: "line 1: invalid GraphML: content after the root",

	"a--b b--c b--d\n":                  "line 1: damaged row",
	"a--b\nb c\nc d\n":                  `line 1: ambiguous: "a--b" could be a title`,
	"a b\nb c\nc ,d\n":                  "line 3: damaged row \"c ,d\": it has a comma",
	"a b\nb c\nb d\nx,y\n":              "line 4: damaged row",
	"from,to\na,#REF!\n":                "is a spreadsheet error",
	"#coords: offset\nq,r\n(0,0)\n":     "line 2: the header q,r names axial coordinates",
	"0 0\n1 0)\n":                       "its brackets do not match",
	"[('a', 'b'), ('b)]":                "a quotation mark is not closed",
	"(0,0) (1,0) {'w': 1\n":             "no closing brace",
	"x,y,source,target\n0,0,a,b\n":      "rename one pair",
	"x,y,weight,Weight\n0,0,1,2\n":      "2 columns for weight",
	"0,1\n0,2\n1,2\n":                   "an edge (--input-format edges), or pandas'",
	"a,b\nb,c\nd\n":                     `line 3: damaged row "d"`,
	"a,b\nb,c #note\n":                  `line 2: ambiguous: the # in "b,c #note"`,
	"from,to\na,Room # 2\n":             `line 2: ambiguous: the # in "a,Room # 2"`,
	"a;b;0,5\nb;c;1,5\n":                "line 1: ambiguous: the rows could be edges whose weights have decimal",
	"Graph[{1, 2}, {{1, 2}}]":           "a Mathematica Graph, unlike its EdgeList, is not a supported format",
	"[(0, 1, {}), (1, 2)]":              "mixes points with vertex names",
	"0 0\n1 0\n0 0 1 0\n":               "mixes edges (line 3) with points (line 1)",
	"graph { a } graph { b }":           "the DOT file has 2 graphs",
	"graph { a [weight=0.5] }":          `vertex "a": the initial weight "0.5" is not an integer`,
	`graph { "(0, 0.5)" }`:              "is not on the integer grid",
	"source,target,weight\n":            "the file is empty",
	"source,target\n0,1\n1,NaN\n":       `"NaN" could be a missing value`,
	"4 3\n1 2\n2 3\n2 4\n":              "the first row, 4 3, could be an edge",
	"x=0, y=0\nx=1, y=0\n":              `line 1: damaged row "x=0, y=0"`,
	"a -- b, b -- c\n":                  "line 1: damaged row",
	"- 1 0\n0 0\n":                      `line 1: damaged row "- 1 0"`,
	"x,y,weight\n0,0,\"1,000\"\n":       "a decimal or a thousands separator",
	"x;y;weight\n0;0;1 200\n":           "a decimal or a thousands separator",
	"x;y;weight\n0;0;25.000\n":          "a decimal or a thousands separator",
	",0,1,2\n0,0,1,1\n1,1,0,0\n2,1,0,0": "an adjacency matrix is not a supported format",
	"0 1\n1 {}\n1 0\n":                  "a multiline adjacency list is not a supported format",
	"{0: [1], 1: [0]}":                  "a Python dictionary is not a supported format",
	"{\"x\":0}\n{\"x\":1}\n":            "JSON Lines is not a supported format",
	`\begin{tabular}{rr}`:               "LaTeX is not a supported format",

	",0,1,2,3\n0,0,1,1,0\n1,1,0,1,1\n2,1,1,0,1\n3,0,1,1,0\n": "(--input-format edges), or an adjacency matrix",
	"0,1,2,3\n0,1,1,0\n1,0,1,1\n1,1,0,1\n0,1,1,0\n":          "(--input-format edges), or an adjacency matrix",
	`{"nodes": [{"id": 1}, {"id": "1"}], "edges": []}`:       `node 2: two nodes have the id "1"`,

	`<graphml><graph><node id="a"/><node id="a"/></graph></graphml>`:                `two nodes have the id "a"`,
	`<graphml><graph><node id="a"/><edge source="a" target="A"/></graph></graphml>`: `"A", but no node has that id`,

	"<graphml><graph><edge><graph/></edge></graph></graphml>":             "an edge holds a nested graph",
	"<graphml><graph><hyperedge/></graph></graphml>":                      "hyperedges are not supported",
	`<graphml><graph><node id="a"><graph/></node></graph></graphml>`:      `node "a" holds a nested graph`,
	`{"nodes": [{"id": "a"}], "edges": [{"source": "a", "target": "b"}]}`: `"b", but no node has that id`,
}

func TestInvalidFilesNameTheCause(t *testing.T) {
	for content, expected := range errorsByContent {
		t.Run(content, func(t *testing.T) {
			_, err := decodeString("f", content, graphio.Options{})
			require.ErrorContains(t, err, expected)
			var syntaxErr *graph.SyntaxError
			require.ErrorAs(t, err, &syntaxErr)
			assert.Equal(t, "f", syntaxErr.File)
		})
	}
}

func TestOptionsThatCannotApplyAreErrors(t *testing.T) {
	for _, test := range []struct {
		content  string
		options  graphio.Options
		expected string
	}{
		{content: "0 0", options: withFormat(99), expected: "out of range"},
		{content: "0 0", options: graphio.Options{Lattice: graphio.Square, Coords: state.Offset}, expected: "offset"},
		{content: "x,y\n0,0", options: noLatticeOptions, expected: "--lattice none does not apply"},
		{content: "o-o", options: noLatticeOptions, expected: "whose edges need a lattice"},
		{content: "a b", options: squareOptions, expected: "--lattice do not apply"},
		{content: "0 1 1 0", options: squareOptions, expected: "not neighbours on the square lattice"},
		{content: "ooo\no.o\nooo", options: squareOptions, expected: "a hole at (1,1)"},
		{content: "0 0 1 0", options: withFormat(graphio.Points), expected: "the format is points"},
		{content: "source,target\n0,1", options: withFormat(graphio.Points), expected: "the format is points"},
		{content: "0 0", options: withFormat(graphio.Picture), expected: "a picture has the marks"},
		{content: "0 2\n5 2", options: graphio.Options{Coords: state.Offset}, expected: "no path joins (0,2) to (5,2)"},
	} {
		t.Run(test.expected, func(t *testing.T) {
			_, err := decodeString("f", test.content, test.options)
			assert.ErrorContains(t, err, test.expected)
		})
	}
}

func TestUnsupportedExtensionsListTheFormats(t *testing.T) {
	_, err := decodeString("f.LGL", "# a\nb 1\nc 1\n", graphio.Options{})
	require.ErrorContains(t, err, "LGL is not a supported format; the supported formats are points")
	_, err = decodeString("f.lgl", "a b\n", withFormat(graphio.Edges))
	assert.NoError(t, err)
}

func TestDeclaredEncodings(t *testing.T) {
	for content, expected := range map[string]string{
		"graph { graph [charset=\"latin-1\"]; \xe5 -- \xe6 }":                                            "å æ | 0-1",
		"graph { a [label=\"\xe5\"] }":                                                                   "a |",
		"<?xml version='1.0' encoding='ISO-8859-2'?><graphml><graph><node id='\xb3'/></graph></graphml>": "ł |",
		"<?xml version='1.0' encoding='utf-16'?><graphml><graph><node id='ł'/></graph></graphml>":        "ł |",
	} {
		t.Run(expected, func(t *testing.T) {
			in, err := decodeString("f", content, graphio.Options{})
			require.NoError(t, err)
			assert.Equal(t, expected, formatInput(in))
		})
	}
}

func TestNestingDepthIsLimited(t *testing.T) {
	for name, file := range map[string]struct {
		start, opener, middle, closer, end string
		outerDepth                         int
	}{
		"list":      {"", "[", "(0, 0)", "]", "", 1},
		"f.json":    {`{"nodes": [{"id": "]]"}], "edges": [], "a": `, "[", "", "]", "}", 1},
		"f.dot":     {"graph { /* } */ // }\n", "{", `"\"{" -- <{>`, "}", "}", 1},
		"f.graphml": {`<graphml><graph><node id="a"/></graph>`, "<a>", "", "</a>", "</graphml>", 1},
	} {
		t.Run(name, func(t *testing.T) {
			decodeAtDepth := func(depth int) error {
				count := depth - file.outerDepth
				nested := strings.Repeat(file.opener, count) + file.middle + strings.Repeat(file.closer, count)
				_, err := decodeString(name, file.start+nested+file.end, graphio.Options{})
				return err
			}
			require.NoError(t, decodeAtDepth(100))
			require.ErrorContains(t, decodeAtDepth(100+1), "depth exceeds the limit of 100")
			assert.ErrorContains(t, decodeAtDepth(2_000_000), "depth exceeds the limit of 100")
		})
	}
}

func TestGraphsWithHoles(t *testing.T) {
	for name, test := range map[string]struct {
		content        string
		lattice        graphio.Lattice
		edgeCount      int
		expectedDefect string
	}{
		"missing point": {" o o\no   o\n o o\n", graphio.Triangular, 6, "a hole at (1,1)"},
		"missing edge":  {"o---o\n \\   \\\n  o---o\n", graphio.Triangular, 4, "is missing inside a cycle"},
		"square":        {"# lattice: square\nooo\no.o\nooo\n", graphio.Square, 8, "a hole at (1,1)"},
		"offset weights": {
			"#coords: offset\nx,y,weight\n1,0,1\n2,0,2\n0,1,3\n2,1,4\n1,2,5\n2,2,6\n",
			graphio.Triangular, 6, "a hole at (1,1)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := decodeString("f", test.content, graphio.Options{})
			var shapeErr *graphio.ShapeError
			require.ErrorAs(t, err, &shapeErr)
			require.ErrorContains(t, err, test.expectedDefect)

			options := graphio.Options{AllowsHoles: true}
			in := Must(decodeString("f", test.content, options))
			assert.Equal(t, shapeErr.Graph, in.Graph)
			assert.Equal(t, test.lattice, graphio.FindLattice(in.Graph))
			assert.Equal(t, test.edgeCount, in.Graph.CountEdges())

			var file strings.Builder
			require.NoError(t, graphio.Write(&file, in))
			assert.Equal(t, in, Must(decodeString("f", file.String(), options)))
		})
	}
	t.Run("a disconnected graph is still rejected", func(t *testing.T) {
		_, err := decodeString("f", "o . . o\n", graphio.Options{AllowsHoles: true})
		var shapeErr *graphio.ShapeError
		require.ErrorAs(t, err, &shapeErr)
		assert.Equal(t, state.Disconnected, shapeErr.Graph.Defect.Kind)
	})
	t.Run("a valid graph keeps its class", func(t *testing.T) {
		assert.IsType(t, &state.Graph{}, Must(decodeString("f", "o o", graphio.Options{AllowsHoles: true})).Graph)
	})
}

func FuzzDecode(f *testing.F) {
	for _, content := range slices.Concat(pointFiles, edgeFiles, nameFiles, numberedFiles) {
		f.Add(content, uint8(0))
	}
	for content := range errorsByContent {
		f.Add(content, uint8(0))
	}
	for _, file := range validFiles {
		f.Add(file.content, uint8(file.options.Format))
	}
	f.Fuzz(func(t *testing.T, content string, format uint8) {
		in, err := decodeString("f", content, withFormat(graphio.Format(format)%(graphio.Sparse6+1)))
		if err != nil {
			require.ErrorContains(t, err, "f: ")
			return
		}
		requireRoundTrip(t, in)
	})
}

func ExampleDecode() {
	in, err := graphio.Decode("tree.csv", strings.NewReader("source,target\nhub,a\nhub,b\n"), graphio.Options{})
	if err != nil {
		panic(err)
	}
	rules, _ := in.ChooseDefaultRules()
	fmt.Println(in.Names, in.Graph.CountEdges(), rules.GetName())
	// Output: [hub a b] 2 leaf
}
