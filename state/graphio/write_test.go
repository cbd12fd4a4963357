package graphio_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

func requireRoundTrip(t *testing.T, in graphio.Input) {
	t.Helper()
	var file strings.Builder
	require.NoError(t, graphio.Write(&file, in))
	actual, err := decodeString("f.txt", file.String(), graphio.Options{})
	require.NoError(t, err, file.String())
	require.Equal(t, formatInput(in), formatInput(actual), file.String())
	require.IsType(t, in.Graph, actual.Graph, file.String())
	require.Equal(t, in.Coords, actual.Coords, file.String())
}

// translateToOrigin returns points whose least x and y are 0, which a picture can hold.
func translateToOrigin(points []state.Point) []state.Point {
	minX := points[0].X
	minY := slices.MinFunc(points, func(p, q state.Point) int { return p.Y - q.Y }).Y
	for i, point := range points {
		points[i] = state.Point{X: point.X - minX, Y: point.Y - minY}
	}
	return points
}

func TestFormatGraph6AcceptsNil(t *testing.T) {
	assert.Empty(t, graphio.FormatGraph6(nil))
}

func TestWrittenFilesReadBack(t *testing.T) {
	difficultNames := []string{"x", "y", "source", "(0, 0)", "1.0", "#a", "a b", "\"", "\n", "o", "é", "0", "Total"}
	inputBuilders := map[string]func(seed int64, isVariant bool) graphio.Input{
		"grid": func(seed int64, isOffset bool) graphio.Input {
			in := graphio.Input{Graph: NewRandomGraph(seed, 12)}
			if isOffset {
				in.Coords = state.Offset
			}
			return in
		},
		"picture": func(seed int64, _ bool) graphio.Input {
			points := Must(state.Random(1+int(uint64(seed)%12), uint64(seed))).Points()
			return graphio.Input{Graph: Must(state.NewGraph(translateToOrigin(points)))}
		},
		"polyominoid": func(seed int64, isAtOrigin bool) graphio.Input {
			grid := NewRandomGraph(seed, 8)
			g, err := polyominoid.NewGraphFromGrid(grid.GridGraph)
			if isAtOrigin {
				g, err = polyominoid.NewGraph(translateToOrigin(grid.Points()))
			}
			if err != nil {
				g = Must(polyominoid.NewRectangle(1+int(uint64(seed)%3), 2))
			}
			return graphio.Input{Graph: g}
		},
		"named": func(seed int64, hasNames bool) graphio.Input {
			vertexCount := 1 + int(uint64(seed)%uint64(len(difficultNames)))
			in := graphio.Input{Graph: Must(tree.NewRandom(vertexCount, uint64(seed)))}
			if hasNames {
				in.Names = difficultNames[:vertexCount]
			}
			return in
		},
		"chordal": func(seed int64, _ bool) graphio.Input {
			return graphio.Input{Graph: Must(chordal.NewRandomKTree(2, 12, uint64(seed)))}
		},
	}
	for name, buildInput := range inputBuilders {
		t.Run(name, func(t *testing.T) {
			require.NoError(t, quick.Check(func(seed int64, isVariant, hasWeights bool) bool {
				in := buildInput(seed, isVariant)
				for v := range in.Graph.Len() {
					if hasWeights {
						in.Weights = append(in.Weights, uint32(2+v%3))
					}
				}
				requireRoundTrip(t, in)
				return true
			}, NewQuickConfig(200)))
		})
	}
}

// The contents are what earlier releases wrote, one for each branch of their writers. They must never change.
func TestStoredFilesStillOpen(t *testing.T) {
	for content, expected := range map[string]string{
		"o\n":                                   "(0,0) |",
		" o\no o o\n":                           expectedPoints,
		"# lattice: square\no o\no o\n":         expectedSquare,
		"# coordinates: axial\n2 3\n2 4\n3 4\n": "(2,3) (2,4) (3,4) | 0-1 1-2",
		"# coordinates: offset\n0 1\n1 2\n":     "(0,1) (1,2) | 0-1",
		"# coordinates: axial\n(0,0) -- (0,1)\n(0,0) -- (1,0)\n(0,1) -- (0,2)\n": expectedEdges,
		"# coordinates: axial\nx y weight\n0 0 5\n1 0 1\n":                       "(0,0)=5 (1,0)=1 | 0-1",
		"source target\n0 1\n0 2\n":                                              "0 1 2 | 0-1 0-2",
		`{"graph": {"coordinates": "axial"}, "nodes": [{"id": [0, 0], "weight": 2}, {"id": [0, 1], "weight": 1}, ` +
			`{"id": [1, 0], "weight": 1}], "edges": [{"source": [0, 0], "target": [0, 1]}, ` +
			`{"source": [0, 0], "target": [1, 0]}]}`: "(0,0)=2 (0,1)=1 (1,0)=1 | 0-1 0-2",
		// Such names were not points, and the two spellings were two vertices.
		`{"graph": {}, "nodes": [{"id": "(0, 0)"}, {"id": "\u00f1"}, {"id": "n\u0303"}], "edges": [` +
			`{"source": "(0, 0)", "target": "\u00f1"}, {"source": "(0, 0)", "target": ` +
			`"n\u0303"}]}`: "(0, 0) \u00f1 n\u0303 | 0-1 0-2",
	} {
		t.Run(expected, func(t *testing.T) {
			in, err := decodeString("f.txt", content, graphio.Options{})
			require.NoError(t, err)
			assert.Equal(t, expected, formatInput(in))
		})
	}
}

// The lines are the output of nauty's copyg -s, and cover its padding rule and its longer vertex count.
func TestSparse6EqualsGraph6(t *testing.T) {
	for sparse, expected := range map[string]string{
		":An": "A_", ":CcJ": "Cw", ":CcKI": "C~", ":GaYnL": "GhCGG?", ":DgH_Q": "DQw",
		":~??~_^": "~??~_" + strings.Repeat("?", 325),
	} {
		t.Run(sparse, func(t *testing.T) {
			assert.Equal(t, expected, graphio.FormatGraph6(Must(graphio.ParseGraph6(sparse))))
		})
	}
}

func FuzzParseGraph6(f *testing.F) {
	for _, encoded := range []string{"@", "Ci", ">>graph6<<DQw", ":Cdv", ":~?@?_OaGE", "~?@?", "~~??????"} {
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, encoded string) {
		g, err := graphio.ParseGraph6(encoded)
		const maxVertexCount = 500 // graph6 is quadratic in the count that a short sparse6 line can state
		if err != nil || g.Len() > maxVertexCount {
			return
		}
		decoded, err := graphio.ParseGraph6(graphio.FormatGraph6(g))
		require.NoError(t, err)
		require.Equal(t, formatInput(graphio.Input{Graph: g}), formatInput(graphio.Input{Graph: decoded}))
	})
}

func TestWriteRejectsInvalidInputs(t *testing.T) {
	path := Must(graph.NewAdjacency(2, [][2]int{{0, 1}}))
	for expected, in := range map[string]graphio.Input{
		"Graph is nil":      {},
		"1 names":           {Graph: path, Names: []string{"a"}},
		"empty or repeated": {Graph: path, Names: []string{"a", "a"}},
		"weight is 0":       {Graph: path, Weights: []uint32{0, 1}},
	} {
		t.Run(expected, func(t *testing.T) { assert.ErrorContains(t, graphio.Write(io.Discard, in), expected) })
	}
}

// BenchmarkFiles reports the time per vertex, which should not grow with the graph.
func BenchmarkFiles(b *testing.B) {
	for _, side := range []int{100, 1000} {
		hexagon := Must(state.Hexagon(side * 577 / 1000))
		for _, file := range []struct {
			kind string
			in   graphio.Input
		}{
			{kind: "picture", in: graphio.Input{Graph: Must(state.Rhombus(side, side))}},
			{kind: "points", in: graphio.Input{Graph: hexagon}},
			{kind: "edges", in: graphio.Input{Graph: Must(hexagon.RemoveEdge(0, state.NE).ValidateTGG())}},
			{kind: "numbered", in: graphio.Input{Graph: Must(tree.NewRandom(side*side, 1))}},
		} {
			var content bytes.Buffer
			require.NoError(b, graphio.Write(&content, file.in))
			b.Run(fmt.Sprintf("write/%s/%d", file.kind, side*side), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, graphio.Write(io.Discard, file.in))
				}
				ReportTimePerItem(b, file.in.Graph.Len(), "vertex")
			})
			b.Run(fmt.Sprintf("read/%s/%d", file.kind, side*side), func(b *testing.B) {
				for b.Loop() {
					Must(graphio.Decode("f", bytes.NewReader(content.Bytes()), graphio.Options{}))
				}
				ReportTimePerItem(b, file.in.Graph.Len(), "vertex")
			})
		}
	}
}
