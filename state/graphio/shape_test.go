package graphio_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
	"tggsolve/state/graphio"
)

func TestParseShapesExpandsRanges(t *testing.T) {
	shapes := Must(graphio.ParseShapes("Rhombus:2..3X3..4"))
	assert.Equal(t, "[rhombus:2x3 rhombus:2x4 rhombus:3x3 rhombus:3x4]", fmt.Sprint(shapes))
}

func TestParseShapesRejectsInvalidArguments(t *testing.T) {
	for argument, expected := range map[string]string{
		"path:": "not a shape", "path:2x2": "not a shape", "ktree:5": "not a shape", "circle:3": "not a shape",
		"path:0": "at least 1", "path:3..2": "empty", "path:1..99999999999999999999": "exceeds the limit",
	} {
		t.Run(argument, func(t *testing.T) {
			_, err := graphio.ParseShapes(argument)
			assert.ErrorContains(t, err, expected)
		})
	}
	_, err := graphio.Shape{}.BuildInput(1)
	assert.ErrorContains(t, err, "zero value")
}

func TestShapesHaveTheirClassAndSeed(t *testing.T) {
	for argument, expected := range map[string]string{
		"triangle:3":    "6 9 completed false",
		"random:1":      "1 0 completed true",
		"rectangle:2x3": "6 7 polyominoid false",
		"star:5":        "5 4 leaf false",
		"tree:9":        "9 8 leaf true",
		"ktree:2x6":     "6 9 chordal true",
	} {
		t.Run(argument, func(t *testing.T) {
			in := Must(Must(graphio.ParseShapes(argument))[0].BuildInput(7))
			rules := Must(in.ChooseDefaultRules())
			hasSeed := in.Seed != nil && *in.Seed == 7
			actual := fmt.Sprintf("%d %d %s %t", in.Graph.Len(), in.Graph.CountEdges(), rules.GetName(), hasSeed)
			assert.Equal(t, expected, actual)
		})
	}
}

func TestCycleAndCompleteGraph(t *testing.T) {
	for argument, expected := range map[string]string{
		"cycle:4":    "0 1 2 3 | 0-1 0-3 1-2 2-3",
		"complete:1": "0 |",
		"complete:4": "0 1 2 3 | 0-1 0-2 0-3 1-2 1-3 2-3",
	} {
		t.Run(argument, func(t *testing.T) {
			assert.Equal(t, expected, formatInput(Must(Must(graphio.ParseShapes(argument))[0].BuildInput(1))))
		})
	}
	for argument, expected := range map[string]string{
		"cycle:2": "at least 3", "cycle:4000001": "vertex count", "complete:10001": "edge count",
		"complete:99999999999999999999": "vertex count",
	} {
		t.Run(argument, func(t *testing.T) {
			_, err := Must(graphio.ParseShapes(argument))[0].BuildInput(1)
			assert.ErrorContains(t, err, expected)
		})
	}
}

func TestGraph6Shape(t *testing.T) {
	for argument, expected := range map[string]string{
		"graph6:CV":   "0 1 2 3 | 0-2 0-3 1-3 2-3",
		"Graph6:Cv":   "0 1 2 3 | 0-1 0-2 0-3 1-3 2-3",
		"graph6:Cx":   "0 1 2 3 | 0-1 0-2 1-2 2-3",
		`graph6:C\`:   "0 1 2 3 | 0-2 0-3 1-2 2-3",
		"graph6::Cdn": "0 1 2 3 | 0-1 1-2 1-3",
	} {
		t.Run(argument, func(t *testing.T) {
			require.True(t, graphio.IsShape(argument))
			in := Must(Must(graphio.ParseShapes(argument))[0].BuildInput(1))
			assert.Equal(t, expected, formatInput(in))
			assert.Equal(t, "g"+argument[1:], in.Name)
		})
	}
	for argument, expected := range map[string]string{
		"graph6:C": "not in graph6", "graph6:C?": "not connected", "graph6:?": "no vertices", "graph6:#": "graph6:#",
	} {
		t.Run(argument, func(t *testing.T) {
			_, err := Must(graphio.ParseShapes(argument))[0].BuildInput(1)
			assert.ErrorContains(t, err, expected)
		})
	}
	_, err := graphio.ParseShapes("graph6:")
	assert.ErrorContains(t, err, "not a shape")
}

func TestFindRulesKnowsEveryListedName(t *testing.T) {
	names := graphio.ListRuleNames()
	expected := []string{"completed", "printed", "radius1", "third", "leaf", "polyominoid", "chordal", "simplicial"}
	assert.ElementsMatch(t, expected, names)
	for _, name := range names {
		rules, ok := graphio.FindRules(name)
		require.True(t, ok, name)
		assert.Equal(t, name, rules.GetName())
	}
	_, ok := graphio.FindRules("unknown")
	assert.False(t, ok)
}

func TestLabelErrorUsesVertexNames(t *testing.T) {
	in := Must(decodeString("f", "north east\neast south\nsouth west\nwest north\n", graphio.Options{}))
	_, err := Must(in.ChooseDefaultRules()).Compile(in.Graph)
	assert.ErrorContains(t, in.LabelError(err), "south")
	assert.ErrorIs(t, in.LabelError(err), err)
}
