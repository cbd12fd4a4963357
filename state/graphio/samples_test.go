package graphio_test

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graphio"
)

// A sample is an entry of expected.json: the graph of a file, or the cause for which it is rejected.
type sample struct {
	Points        [][2]int `json:"points"`
	Names         []string `json:"names"`
	Edges         any      `json:"edges"` // a count, or a list of pairs of names
	EdgeCount     int      `json:"edge_count"`
	Weights       []uint32 `json:"weights"`
	Probabilities []string `json:"probabilities"`
	Flags         string   `json:"flags"`
	Coords        string   `json:"coords"`

	Cause        string `json:"error"`
	AllowedError string `json:"or_error_containing"`
}

// messagesByCause maps each cause that expected.json describes to a pattern of the error message.
var messagesByCause = map[string]string{
	"a hole at (0,0)": `a hole at \(0,0\)`,
	"a hole: the edge from (1,0) to (0,1) is missing": `a hole where the edge from \(1,0\) to \(0,1\) is missing`,
	"two pieces: (0,0) and (1,1) are not neighbours":  `2 connected components: no path joins \(0,0\) to \(1,1\)`,
	"line 1 is a damaged row":                         `line 1: damaged row`,
	"line 1 is a damaged picture row":                 `line 1: damaged row .* a picture has the marks`,
	"line 2 is not on the integer grid":               `line 2: .* is not on the integer grid`,
	"line 5 is a totals row":                          `line 5: .* a totals row`,
	"line 1 declares unknown coordinates":             `line 1: the file declares the unknown coordinates`,
	"line 2 has text after its attributes":            `line 2: .* has text after its attributes`,
	"ambiguous: points, or a numbered edge list":      `ambiguous: .* points .* or a numbered edge list`,
	"ambiguous: edges, or an adjacency matrix":        `ambiguous: .* edges .* or an adjacency matrix`,
	"ambiguous: points, or an adjacency list":         `ambiguous: .* points .* or an adjacency list`,
	"ambiguous: line 1 is a point, or a header":       `line 1: ambiguous: .* a point .* header`,
	"ambiguous header: row,col":                       `ambiguous header row,col`,
	"content after the root element":                  `content after the root element`,
	"a picture takes marks, not names":                `a picture takes marks, not names`,

	"not a supported format, with the list of those that are": `not a supported format; the supported formats are`,
}

// TestSampleFiles reads every file of two directories under $TGGSOLVE_VECTORS.
func TestSampleFiles(t *testing.T) {
	root := os.Getenv("TGGSOLVE_VECTORS")
	if root == "" {
		t.Skip("TGGSOLVE_VECTORS is not set")
	}
	for _, directory := range []string{"inputs", "reported"} {
		var samples map[string]sample
		index := Must(os.ReadFile(filepath.Join(root, directory, "expected.json")))
		require.NoError(t, json.Unmarshal(index, &samples, json.RejectUnknownMembers(true)))
		require.Len(t, Must(os.ReadDir(filepath.Join(root, directory))), len(samples)+1, "each file needs an entry")
		for name, expected := range samples {
			t.Run(directory+"/"+name, func(t *testing.T) {
				checkSample(t, name, string(Must(os.ReadFile(filepath.Join(root, directory, name)))), expected)
			})
		}
	}
}

func checkSample(t *testing.T, name, content string, expected sample) {
	t.Helper()
	var options graphio.Options
	if expected.Flags != "" {
		require.Equal(t, "--coords offset", expected.Flags)
		options.Coords = state.Offset
	}
	in, err := decodeString(name, content, options)
	switch {
	case expected.Cause != "":
		require.Error(t, err)
		require.Contains(t, messagesByCause, expected.Cause)
		assert.Regexp(t, messagesByCause[expected.Cause], err.Error())
		return
	case err != nil && expected.AllowedError != "":
		assert.ErrorContains(t, err, expected.AllowedError)
		return
	}
	require.NoError(t, err)
	var points [][2]int
	for _, v := range in.Order() {
		if in.HasPoints() {
			points = append(points, [2]int{in.Point(v).X, in.Point(v).Y})
		}
	}
	assert.Equal(t, expected.Points, points)
	assert.Equal(t, expected.Coords == "offset" || expected.Flags != "", in.Coords == state.Offset)
	switch edges := expected.Edges.(type) {
	case float64:
		assert.Equal(t, int(edges), in.Graph.CountEdges())
		assert.Equal(t, expected.Names, in.Names)
	case []any:
		assertNamedEdges(t, edges, in)
	}
	if expected.EdgeCount != 0 {
		assert.Equal(t, expected.EdgeCount, in.Graph.CountEdges())
	}
	if expected.Probabilities == nil {
		assert.Equal(t, expected.Weights, in.Weights)
		return
	}
	result := Must(solve.Exact(t.Context(), ctmc.Model{Graph: in.Graph, Weights: in.Weights}, solve.Options{}))
	assert.Equal(t, expected.Probabilities, FormatRats(result.Probabilities...))
}

func assertNamedEdges(t *testing.T, pairs []any, in graphio.Input) {
	t.Helper()
	var expected, actual [][]string
	for _, pair := range pairs {
		var names []string
		require.NoError(t, json.Unmarshal(Must(json.Marshal(pair)), &names))
		expected = append(expected, slices.Sorted(slices.Values(names)))
	}
	for u, v := range in.IterateEdges() {
		actual = append(actual, slices.Sorted(slices.Values([]string{in.Label(u), in.Label(v)})))
	}
	assert.ElementsMatch(t, expected, actual)
}
