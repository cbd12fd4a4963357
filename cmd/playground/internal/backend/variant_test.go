package backend

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const parametricScript = `
name = "biased"
alpha = param("alpha", 1/2)
print("alpha is", alpha)
def list_moves(g, v):
    return [move(alpha if v == 0 else 1)]
`

func TestParameters(t *testing.T) {
	for name, test := range map[string]struct {
		values                        map[string]string
		expectedName, expectedOptions string
		expectedOutput, expectedOdds  string
	}{
		"default":      {nil, "biased", "", "alpha is 1/2", "1/3 2/3"},
		"empty value":  {map[string]string{"alpha": " "}, "biased", "", "alpha is 1/2", "1/3 2/3"},
		"unknown name": {map[string]string{"beta": "x"}, "biased", "", "alpha is 1/2", "1/3 2/3"},
		"decimal value": {
			map[string]string{"alpha": "1.5"}, "biased, alpha=3/2", " --param alpha=3/2", "alpha is 3/2", "3/5 2/5",
		},
	} {
		t.Run(name, func(t *testing.T) {
			variant := Variant{Rules: "script", Script: parametricScript, ScriptName: "a.star", Parameters: test.values}
			merged := submitDocument(t, newDocument(t, "path:2", variant))
			assert.Equal(t, []Parameter{{Name: "alpha", DefaultValue: "1/2"}}, merged.Analysis.Parameters)
			assert.Equal(t, test.expectedName, merged.Analysis.Name)
			assert.Equal(t, "tggsolve exact graph.txt --rules a.star"+test.expectedOptions, merged.Analysis.Command)
			assert.Equal(t, test.expectedOutput, merged.Output)
			assert.Equal(t, test.expectedOdds, strings.Join(listFractions(merged.Solution), " "))
		})
	}
}

func TestTwoScriptsHaveDistinctFiles(t *testing.T) {
	document := newDocument(t, "path:2", scriptVariant, scriptVariant)
	assert.Equal(t, "rules.star", submitVariant(t, document, 0).Analysis.File.Name)
	assert.Equal(t, "other-rules.star", submitVariant(t, document, 1).Analysis.File.Name)
}

func TestScriptIsNotMistakenForBuiltInRules(t *testing.T) {
	variant := Variant{Rules: "script", Script: "name = 'chordal'\n" + uniformScript}
	position := submitDocument(t, newDocument(t, "cycle:4", variant)).Analysis.Position
	assert.Contains(t, position.Moves[0].Cause, "list_moves(g, 0)")
}

func TestOutputIsBounded(t *testing.T) {
	variant := Variant{Rules: "script", Script: "for i in range(1000):\n    print('x' * 1000)\n" + uniformScript}
	lines := strings.Split(submitDocument(t, newDocument(t, "path:2", variant)).Output, "\n")
	assert.Len(t, lines, 201)
	assert.Len(t, lines[0], 500)
}
