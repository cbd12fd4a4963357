package export_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/ctmc/export"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

func formatWith(t *testing.T, write func(context.Context, io.Writer) error) string {
	t.Helper()
	var output strings.Builder
	require.NoError(t, write(t.Context(), &output))
	return output.String()
}

// forbidsRules gives a vertex a different receiver according to whether an outer cell exists.
const forbidsRules = `rules = [
	{ name = "a", neighbours = ["E"], to = "E" },
	{ name = "b", neighbours = ["NW"], to = "NW" },
	{ name = "c", neighbours = ["E", "NE"], forbids = ["E-NE"], to = "NE" },
	{ name = "d", neighbours = ["E", "NE"], requires = ["E-NE"], to = "E" },
	{ name = "e", neighbours = ["SW", "SE"], to = "SW" },
	{ name = "f", neighbours = ["W", "NW"], to = "W" },
	{ name = "g", neighbours = ["W", "SW"], to = "W" },
	{ name = "h", neighbours = ["W"], to = "W" },
]`

func TestPRISMModelGivesTheExactProbabilities(t *testing.T) {
	five := NewCounterexampleGraph()
	pendantTriangle := Must(graph.NewAdjacency(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {2, 3}}))
	withForbids := Must(state.ReadRules("f", strings.NewReader(forbidsRules)))
	models := map[string]ctmc.Model{
		"one vertex":       {Graph: Must(state.Path(1))},
		"printed":          {Graph: five, Rules: state.Printed()},
		"radius1":          {Graph: Must(state.Rhombus(3, 3)), Rules: state.Radius1(), Rate: graph.ConstantRate},
		"forbids":          {Graph: Must(state.Rhombus(2, 2)), Rules: withForbids},
		"weights":          {Graph: five, Weights: []uint32{3, 1, 4, 1, 5}},
		"printed weights":  {Graph: five, Rules: state.Printed(), Weights: []uint32{3, 1, 4, 1, 5}},
		"polyominoid":      {Graph: Must(polyominoid.NewRectangle(3, 2)), Rate: graph.ConstantRate},
		"high degree":      {Graph: Must(tree.NewStar(10)), Rules: tree.Rules(), Rate: graph.ConstantRate},
		"simplicial":       {Graph: pendantTriangle, Rules: chordal.Rules()},
		"simplicial ktree": {Graph: Must(chordal.NewRandomKTree(2, 6, 1)), Rules: chordal.Rules()},
		"simplicial K1":    {Graph: Must(tree.NewStar(1)), Rules: chordal.Rules()},
	}
	for seed := range int64(40) {
		models[fmt.Sprint("random ", seed)] = NewRandomModel(seed, 7)
	}
	for name, model := range models {
		t.Run(name, func(t *testing.T) {
			expected := Must(solve.Exact(t.Context(), model, solve.Options{}))
			for _, isLiteral := range []bool{false, true} {
				chain := export.Chain{Model: model, Literal: isLiteral}
				for v := range model.Graph.Len() {
					chain.Order = append(chain.Order, model.Graph.Len()-1-v)
				}
				source := formatWith(t, chain.WritePRISM)
				probabilities, stateCount := parsePRISM(source).solve()
				slices.Reverse(probabilities)
				require.Equal(t, FormatRats(expected.Probabilities...), FormatRats(probabilities...), source)
				require.EqualValues(t, expected.States.Int64(), stateCount, source)
			}
		})
	}
}

// The solver shares the compiled rules with the export, so this test has fixed values instead.
func TestPRISMGuardNegatesAForbiddenCell(t *testing.T) {
	rules := Must(state.ReadRules("f", strings.NewReader(forbidsRules)))
	chain := export.Chain{Model: ctmc.Model{Graph: Must(state.Rhombus(2, 2)), Rules: rules}}
	probabilities, _ := parsePRISM(formatWith(t, chain.WritePRISM)).solve()
	assert.Equal(t, []string{"1/16", "5/8", "3/16", "0"}, FormatRats(probabilities...))
}

func TestPRISMModelIsLinearInTheDegree(t *testing.T) {
	const vertexCount, maxBytesPerVertex = 2000, 300
	chain := export.Chain{Graph: Must(tree.NewStar(vertexCount)), Rules: tree.Rules()}
	assert.Less(t, len(formatWith(t, chain.WritePRISM)), maxBytesPerVertex*vertexCount)

	chain.Literal = true
	var limitErr *graph.LimitError
	assert.ErrorAs(t, chain.WritePRISM(t.Context(), io.Discard), &limitErr)
}

func TestMatrixMarketHoldsAGenerator(t *testing.T) {
	chain := export.Chain{Graph: NewCounterexampleGraph()}
	output := formatWith(t, chain.WriteMatrixMarket)
	var rows [][3]int
	for line := range strings.Lines(output) {
		if line[0] != '%' {
			var row [3]int
			Must(fmt.Sscan(line, &row[0], &row[1], &row[2]))
			rows = append(rows, row)
		}
	}
	size := Must(ctmc.CountStates(t.Context(), chain.Model, ctmc.Options{}))
	stateCount := int(size.States.Int64())
	assert.Equal(t, [3]int{stateCount, stateCount, len(rows) - 1}, rows[0])
	assert.Len(t, rows[1:], int(size.Transitions.Int64())+stateCount-chain.Graph.Len())
	rowSums := make([]int, stateCount)
	for _, row := range rows[1:] {
		rowSums[row[0]-1] += row[2]
	}
	assert.Equal(t, make([]int, stateCount), rowSums)
	assert.Equal(t, chain.Graph.Len(), strings.Count(output, "\n% elected "))
}

func TestNamesStayText(t *testing.T) {
	const name = "a\nendmodule */ \"é\\N&lt;"
	chain := export.Chain{Graph: Must(tree.NewStar(2)), Rules: tree.Rules(), Name: name, Names: []string{name, "b"}}
	const quoted = `"a\nendmodule */ \"\u00e9\\N&lt;"`
	writeProperties := func(_ context.Context, w io.Writer) error { return chain.WriteProperties(w) }
	for expected, write := range map[string]func(context.Context, io.Writer) error{
		"v0 : bool init true; // " + quoted + "\n":           chain.WritePRISM,
		`"elected_0" ]; // ` + quoted + "\n":                 writeProperties,
		"% elected " + quoted + " ":                          chain.WriteMatrixMarket,
		`label="elected a\\nendmodule */ \"é\\N&amp;lt;", p`: chain.WriteDOT,
	} {
		output := formatWith(t, write)
		assert.Contains(t, output, " Leader election on "+quoted+": ")
		assert.Contains(t, output, expected)
	}
}

func TestInvalidChainsAreErrors(t *testing.T) {
	path := Must(state.Path(2))
	for expected, chain := range map[string]export.Chain{
		"Graph is nil":      {},
		"1 names":           {Graph: path, Names: []string{"a"}},
		"not a permutation": {Graph: path, Order: []int{0, 2}},
	} {
		t.Run(expected, func(t *testing.T) {
			assert.ErrorContains(t, chain.WritePRISM(t.Context(), io.Discard), expected)
			assert.ErrorContains(t, chain.WriteProperties(io.Discard), expected)
			assert.ErrorContains(t, chain.WriteMatrixMarket(t.Context(), io.Discard), expected)
			assert.ErrorContains(t, chain.WriteDOT(t.Context(), io.Discard), expected)
		})
	}
}

func ExampleChain_WritePRISM() {
	path, _ := state.Path(3)
	chain := export.Chain{Graph: path, Name: "path", Names: []string{"a", "b", "c"}}
	if err := chain.WritePRISM(context.Background(), os.Stdout); err != nil {
		panic(err)
	}
	// Output:
	// // Leader election on "path": rules "completed", rate weight.
	// // vI is whether vertex I survives. Storm needs --prismcompat.
	// ctmc
	//
	// module election
	//   v0 : bool init true; // "a"
	//   v1 : bool init true; // "b"
	//   v2 : bool init true; // "c"
	//
	//   [] v0 & v1 -> 1 : (v0'=false);
	//   [] v1 & v0 & !v2 -> 2 : (v1'=false);
	//   [] v1 & !v0 & v2 -> 2 : (v1'=false);
	//   [] v2 & v1 -> 1 : (v2'=false);
	// endmodule
	//
	// label "elected_0" = v0 & !v1; // "a"
	// label "elected_1" = v1 & !v0 & !v2; // "b"
	// label "elected_2" = v2 & !v1; // "c"
	//
	// rewards "time"
	//   true : 1;
	// endrewards
}
