package backend

import (
	"encoding/json/v2"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/testkit"
	"tggsolve/state/graphio"
)

const (
	counterexample = "x y\n0 0\n1 -1\n1 0\n2 -2\n2 -1\n"
	ring           = "x y\n1 0\n0 1\n-1 1\n-1 0\n0 -1\n1 -1\n"
	uniformScript  = "def list_moves(g, v):\n    return [move(1, name = 'leave')]\n"
)

var scriptVariant = Variant{Rules: "script", Script: uniformScript, Rate: "ignored"}

// newDocument reverses the vertices, so that the drawing's order differs from the graph's.
func newDocument(t testing.TB, content string, variants ...Variant) Document {
	t.Helper()
	drawing, _, err := readDrawing(File{Name: "input", Content: []byte(content)})
	require.NoError(t, err)
	slices.Reverse(drawing.Vertices)
	last := len(drawing.Vertices) - 1
	drawing.Edges = mapSlice(drawing.Edges, func(edge [2]int) [2]int { return [2]int{last - edge[0], last - edge[1]} })
	if variants == nil {
		variants = []Variant{{}}
	}
	return Document{Drawing: drawing, Variants: variants}
}

func encodeJSON(value any) string { return string(testkit.Must(json.Marshal(value))) }

// mergeMessages sends the request as JSON, and returns the last value of each field of its messages.
func mergeMessages(t testing.TB, request Request) (merged Message) {
	t.Helper()
	HandleJSON(t.Context(), encodeJSON(request), func(message string) {
		require.NoError(t, json.Unmarshal([]byte(message), &merged))
	})
	return merged
}

func submitVariant(t testing.TB, document Document, variantIndex int) Message {
	t.Helper()
	merged := mergeMessages(t, Request{Document: &document, Variant: variantIndex})
	require.Empty(t, merged.Error)
	return merged
}

func submitDocument(t testing.TB, document Document) Message {
	t.Helper()
	return submitVariant(t, document, 0)
}

func listFractions(solution *Solution) []string {
	return mapSlice(solution.Probabilities, func(p Number) string { return p.Exact })
}

func TestComparison(t *testing.T) {
	document := newDocument(t, counterexample, Variant{Rules: "printed"}, Variant{})
	merged := submitDocument(t, document)
	printed, completed := merged.Solution, submitVariant(t, document, 1).Solution
	assert.Equal(t, []string{"3/10", "1/5", "2/5", "1/10", "0"}, listFractions(printed))
	assert.Equal(t, slices.Repeat([]string{"1/5"}, 5), listFractions(completed))
	assert.Equal(t, []int{4, 3, 2, 1, 0}, merged.Graph.Order)
	assert.Equal(t, Number{Exact: "107/60", Decimal: "1.783"}, printed.Mean)
	assert.Equal(t, []string{"1/5", "2/5"}, []string{completed.Scale.Center.Brief, completed.Scale.Max.Brief})
	assert.Contains(t, mergeMessages(t, Request{Document: &document, Variant: 2}).Error, "no variant at index 2")
}

func TestDeadlock(t *testing.T) {
	solution := submitDocument(t, newDocument(t, "path:2", Variant{Toggled: []string{"R1"}})).Solution
	assert.Equal(t, "1", solution.NoLeader.Exact)
	assert.Contains(t, solution.Verdict, "no vertex is ever elected")
}

func TestHiddenAnswersAreNotSent(t *testing.T) {
	for _, rules := range graphio.ListRuleNames() {
		document := newDocument(t, "path:3", Variant{Rules: rules})
		document.HidesAnswers = true
		merged := submitDocument(t, document)
		assert.Nil(t, merged.Solution)
		assert.NotRegexp(t, "uniform|fair", encodeJSON(merged.Analysis), rules)
	}
}

func TestEmptyDrawingKeepsItsSwitches(t *testing.T) {
	merged := submitDocument(t, Document{Drawing: Drawing{Lattice: "triangular"}, Variants: []Variant{{}}})
	assert.Len(t, merged.Analysis.Switches, 12)
	assert.Nil(t, merged.Analysis.Position)
}

func TestCommand(t *testing.T) {
	for name, test := range map[string]struct {
		content  string
		variant  Variant
		expected string
	}{
		"default":  {"tree:5", Variant{}, "graph.txt --rules leaf"},
		"switched": {"path:3", Variant{Rules: "printed", Toggled: []string{"R5"}}, "graph.txt --rules rules.toml"},
		"rate":     {"path:3", Variant{Rate: "len('a')"}, `graph.txt --rules completed --rate 'len('\''a'\'')'`},
		"script":   {"a b", scriptVariant, "graph.json --rules rules.star"},
	} {
		t.Run(name, func(t *testing.T) {
			merged := submitDocument(t, newDocument(t, test.content, test.variant))
			assert.Equal(t, "tggsolve exact "+test.expected, merged.Analysis.Command)
			assert.Contains(t, test.expected, merged.Graph.File.Name)
			if file := merged.Analysis.File; file != nil {
				assert.Contains(t, test.expected, file.Name)
			}
		})
	}
	t.Run("names that look like points", func(t *testing.T) {
		document := newDocument(t, "a b")
		document.Drawing.Vertices[0].Name, document.Drawing.Vertices[1].Name = "(0, 0)", "(0, 1)"
		merged := submitDocument(t, document)
		var options graphio.Options
		if strings.Contains(merged.Analysis.Command, "--lattice none") {
			options.Lattice = graphio.NoLattice
		}
		input, err := graphio.Decode("graph.json", strings.NewReader(merged.Graph.File.Content), options)
		require.NoError(t, err)
		assert.Equal(t, []string{"(0, 0)", "(0, 1)"}, input.Names)
	})
}

func TestProblems(t *testing.T) {
	failingScript := "def list_moves(g, v):\n    return [move(1 / v)]\n"
	for name, test := range map[string]struct {
		content  string
		variant  Variant
		expected Problem
	}{
		"hole":        {ring, Variant{Rules: "chordal"}, Problem{Message: "a hole at (0,0)", Hole: &Vertex{}}},
		"gap":         {"x y\n0 0\n1 0\n5 0\n", Variant{}, Problem{Message: "no path joins", Gap: []int{2, 0}}},
		"chordless":   {"cycle:4", Variant{}, Problem{Message: "chordless cycle", Cycle: []int{0, 1, 2, 3}}},
		"other class": {"tree:4", Variant{Rules: "printed"}, Problem{Message: "needs coordinates"}},
		"rate":        {"path:2", Variant{Rate: "weight^2"}, Problem{Message: "pow", Field: "rate"}},
		"zero rate":   {"path:3", Variant{Rate: "weight - 1"}, Problem{Message: "is 0 at weight 1", Field: "rate"}},
		"later rate": {counterexample, Variant{Rules: "printed", Rate: "1 / abs(weight - 3)"}, Problem{
			Message: "fails at weight 3", Field: "rate",
		}},
		"rate under chordal": {"ktree:2x4", Variant{Rate: "degree"}, Problem{Field: "rate"}},
		"parameter": {
			"path:2", Variant{Rules: "script", Script: parametricScript, Parameters: map[string]string{"alpha": "x"}},
			Problem{Message: `alpha: "x" is not a number`, Field: "parameter"},
		},
		"rule file":     {"path:2", Variant{Rules: "table", Table: "\n["}, Problem{Field: "source", Line: 2}},
		"script syntax": {"path:2", Variant{Rules: "script", Script: "\n\n)"}, Problem{Field: "source", Line: 3}},
		"script failure": {"path:2", Variant{Rules: "script", Script: failingScript}, Problem{
			Message: "at vertex 0 = (0,0)", Field: "source", Line: 2, Vertices: []int{1},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			merged := submitDocument(t, newDocument(t, test.content, test.variant))
			problem := merged.Analysis.Problem
			if merged.Solution != nil {
				problem = merged.Solution.Problem
			}
			require.NotNil(t, problem)
			if problem.Field == "rate" { // the engine decides in which state a rate fails first
				problem.Vertices = nil
			}
			assert.Contains(t, problem.Message, test.expected.Message)
			problem.Message = test.expected.Message
			slices.Sort(problem.Cycle)
			assert.JSONEq(t, encodeJSON(test.expected), encodeJSON(problem))
		})
	}
}

func TestScriptAcceptsHole(t *testing.T) {
	merged := submitDocument(t, newDocument(t, ring, scriptVariant))
	assert.Equal(t, slices.Repeat([]string{"1/6"}, 6), listFractions(merged.Solution))
}

func TestLargeAnalysisIsRefused(t *testing.T) {
	for expected, moves := range map[string]string{
		"the move count":         "[move(i + 1) for i in range(6000)]",
		"the size of the answer": "[move(i + 1, {(v + 1) % 10: ('x' * 1000, i)}) for i in range(1000)]",
	} {
		t.Run(expected, func(t *testing.T) {
			source := "def list_moves(g, v): return " + moves
			document := newDocument(t, "path:10", Variant{Rules: "script", Script: source})
			document.HidesAnswers = true
			assert.Regexp(t, expected+".* of this page", encodeJSON(mergeMessages(t, Request{Document: &document})))
		})
	}
}

func TestExplanations(t *testing.T) {
	const inactiveScript = "def list_moves(g, v): return []"
	const forbidding = `rules = [{ name = "F", neighbours = ["SW", "SE"], forbids = ["SW-SE"], to = "SE" }]`
	for _, test := range []struct {
		content         string
		variant         Variant
		label, expected string
	}{
		{counterexample, Variant{}, "(1,0)", "Rule R3.3 matches"},
		{counterexample, Variant{Rules: "printed"}, "(1,0)", "R3.3 would match, but it is switched off"},
		{counterexample, Variant{}, "(2,-2)", "no rule has exactly those"},
		{"triangle:2", Variant{}, "(0,1)", "R2.1 needs a cell beyond the edge SW-SE"},
		{"(0,0) -- (1,0)\n(0,0) -- (0,1)\n", Variant{}, "(0,0)", "R2.2 needs the edge E-NE"},
		{"x y\n0 1\n0 0\n1 0\n1 -1\n", Variant{Rules: "table", Table: forbidding}, "(0,1)", "F forbids the cell"},
		{"a b\nb c\n", Variant{}, "b", "Its neighbours are c, a."},
		{"a b\nb c\n", Variant{Rules: "chordal"}, "b", "No edge joins c to a, so it is not simplicial."},
		{"rectangle:2x2", Variant{}, "(1,1)", "no west neighbour"},
		{"path:2", scriptVariant, "(1,0)", "named leave"},
		{"path:2", Variant{Rules: "script", Script: inactiveScript}, "(1,0)", "(g, 1) returns no move"},
		{"path:1", Variant{}, "(0,0)", "Elected"},
	} {
		t.Run(test.expected, func(t *testing.T) {
			merged := submitDocument(t, newDocument(t, test.content, test.variant))
			status := merged.Analysis.Position.Vertices[slices.Index(merged.Graph.Labels, test.label)]
			assert.Contains(t, status.Explanation, test.expected)
		})
	}
}

func TestEveryStateOfRunMatchesReference(t *testing.T) {
	const disconnecting = `rules = [{ name = "cut", neighbours = ["W", "E"], to = "E" },
		{ name = "end", neighbours = ["E"], to = "E" }]`
	for name, document := range map[string]Document{
		"completed":     newDocument(t, "random:9"),
		"printed":       newDocument(t, "random:9", Variant{Rules: "printed"}),
		"degree":        newDocument(t, "random:8", Variant{Rules: "radius1", Rate: "weight / degree"}),
		"disconnecting": newDocument(t, "path:7", Variant{Rules: "table", Table: disconnecting}),
		"polyominoid":   newDocument(t, "rectangle:3x3", Variant{Rate: "constant"}),
		"weights":       newDocument(t, "x y weight\n0 0 3\n1 0 1\n0 1 7\n2 0 2\n"),
		"leaf":          newDocument(t, "tree:8"),
		"chordal":       newDocument(t, "ktree:2x8"),
		"script":        newDocument(t, "cycle:5", scriptVariant),
	} {
		t.Run(name, func(t *testing.T) {
			document.IsRunning = true
			for {
				s := testkit.Must(startRun(document))
				testkit.Must(s.replayRun(document.Run))
				expected := testkit.SolveReference(s.buildModel())
				merged := mergeMessages(t, Request{Document: &document, Seed: uint64(len(document.Run))})
				solution := merged.Solution
				probabilities := orderByIndex(s.graph, expected.Probabilities)
				assert.Equal(t, mapSlice(probabilities, (*big.Rat).RatString), listFractions(solution))
				assert.Equal(t, expected.Mean.RatString(), solution.Mean.Exact)
				assert.Equal(t, expected.NoLeader.RatString(), solution.NoLeader.Exact)
				move := merged.Analysis.Position.RandomMove
				if move == nil {
					break
				}
				document.Run = append(document.Run, [2]int{move.Vertex, move.Index})
			}
			assert.NotEmpty(t, document.Run)
		})
	}
}

func TestRunOnLargeGraphStaysWithinLimits(t *testing.T) {
	document := newDocument(t, "hexagon:5")
	move := submitDocument(t, document).Analysis.Position.RandomMove
	document.IsRunning, document.Run = true, [][2]int{{move.Vertex, move.Index}}
	assert.Len(t, submitDocument(t, document).Solution.Probabilities, 61)
}

func TestRandomMoveFollowsRates(t *testing.T) {
	const sampleCount = 1000
	document := newDocument(t, "x y weight\n0 0 1\n1 0 4\n")
	document.HidesAnswers = true
	lighterCount := 0
	for seed := range uint64(sampleCount) {
		position := mergeMessages(t, Request{Document: &document, Seed: seed}).Analysis.Position
		if position.RandomMove.Probability == "1/5" {
			lighterCount++
		}
	}
	assert.InDelta(t, sampleCount/5, lighterCount, 50) // four standard deviations
}

func TestFileSurvivesDrawing(t *testing.T) {
	for name, content := range map[string]string{
		"offset":      "# coordinates: offset\n0 0\n0 1\n1 2\n",
		"square":      "# lattice: square\nx y weight\n0 0 2\n0 1 1\n",
		"not induced": "(0,0) -- (1,0)\n(0,0) -- (0,1)\n",
		"hole":        "x y weight\n1 0 2\n0 1 1\n-1 1 1\n-1 0 1\n0 -1 1\n1 -1 1\n",
		"names":       "graph { a -- b -- \"c d\" }",
	} {
		t.Run(name, func(t *testing.T) {
			var expected strings.Builder
			input, err := graphio.Decode("input", strings.NewReader(content), graphio.Options{AllowsHoles: true})
			require.NoError(t, err)
			require.NoError(t, graphio.Write(&expected, input))
			drawing := mergeMessages(t, Request{File: &File{Name: "input", Content: []byte(content)}}).Drawing
			merged := submitDocument(t, Document{Drawing: *drawing, Variants: []Variant{{}}})
			assert.Equal(t, expected.String(), merged.Graph.File.Content)
		})
	}
}

func TestDefectiveFileIsDrawnWithReadersHint(t *testing.T) {
	merged := mergeMessages(t, Request{File: &File{Content: []byte("10 20\n20 30\n")}})
	assert.Len(t, merged.Drawing.Vertices, 2)
	assert.Contains(t, merged.Warning, "--input-format edges")
}

func TestRejectedFiles(t *testing.T) {
	for expected, file := range map[string]File{
		"line 3":                      {Content: []byte("x y\n0 0\n1 oops\n")},
		"names 3 shapes":              {Content: []byte("path:2..4")},
		"limit of 500 of this page":   {Content: []byte("path:501")},
		"limit of 5,000 of this page": {Content: []byte("complete:101")},
		"the length of a name":        {Content: []byte("source target\na " + strings.Repeat("b", 1001))},
		"is not one of":               {Content: []byte("a b"), Format: "pdf"},
	} {
		t.Run(expected, func(t *testing.T) {
			merged := mergeMessages(t, Request{File: &file})
			assert.Contains(t, merged.Error, expected)
			assert.Nil(t, merged.Drawing)
		})
	}
}

func BenchmarkEdit(b *testing.B) {
	for _, test := range [][2]string{{"rhombus:5x4", "completed"}, {"rhombus:5x4", "printed"}, {"ktree:2x20", ""}} {
		b.Run(fmt.Sprint(test[0], "/", test[1]), func(b *testing.B) {
			document := newDocument(b, test[0], Variant{Rules: test[1]})
			request := encodeJSON(Request{Document: &document})
			for b.Loop() {
				HandleJSON(b.Context(), request, func(string) {})
			}
		})
	}
}
