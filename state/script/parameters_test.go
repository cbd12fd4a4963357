package script_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/script"
)

const inactiveRule = "\ndef list_moves(g, v):\n  return []"

func newParameter(name, value string) script.Parameter {
	return script.Parameter{Name: name, Value: Must(script.ParseNumber(value))}
}

func TestParameters(t *testing.T) {
	rules := Must(script.Parse("test.star", `
A = param("a", 1)
B = param("b", default = 1 / 2)
def list_moves(g, v):
    return [move([A, B][v])]
`))
	listProbabilities := func(rules *script.RuleSet) []string {
		return listResult(t, ctmc.Model{Graph: Must(state.Path(2)), Rules: rules}, solve.Options{})[:2]
	}
	assert.Equal(t, []string{"1/3", "2/3"}, listProbabilities(rules))
	bound := Must(Must(rules.WithParameters(newParameter("b", "3"))).WithParameters(newParameter("a", "0.5")))
	assert.Equal(t, "[a=1/2 b=3]", fmt.Sprint(bound.Parameters()))
	assert.Equal(t, []string{"6/7", "1/7"}, listProbabilities(bound))
	assert.Equal(t, "[a=1 b=1/2]", fmt.Sprint(rules.Parameters()))
	assert.Equal(t, []string{"1/3", "2/3"}, listProbabilities(rules))

	_, err := rules.WithParameters(newParameter("c", "1"))
	assert.EqualError(t, err, `test.star: the script has no parameter "c"; it has a, b`)
	_, err = rules.WithParameters(newParameter("a", "1"), newParameter("a", "2"))
	assert.ErrorContains(t, err, "given twice")
}

func TestInvalidParameterDeclarations(t *testing.T) {
	for source, expected := range map[string]string{
		"param('a', 1)\nparam('a', 2)": "line 2: param: a already has the default 1",
		"param('a b', 1)":              `the name "a b" is invalid`,
		"param('a', '1')":              "the default is a string",
		"param('a')":                   "missing argument for default",
	} {
		t.Run(source, func(t *testing.T) {
			_, err := script.Parse("test.star", source+inactiveRule)
			assert.ErrorContains(t, err, expected)
		})
	}
	_, err := evaluate("return param('a', 1)")
	assert.ErrorContains(t, err, "only at the top level")
}

func TestName(t *testing.T) {
	for source, expected := range map[string]string{
		"name = 'Two tokens'":                     "Two tokens",
		"name = 'a' + str(param('a', 2))":         "a2",
		"name = 3":                                "test.star",
		"name = ''":                               "test.star",
		"name = 'two\\nlines'":                    "test.star",
		"for name in ['a', 'b']:\n  pass":         "test.star",
		"def name(v):\n  return 'a'":              "test.star",
		"param = 3\nx = param + 1":                "test.star",
		"def param(x):\n  return x\ny = param(1)": "test.star",
	} {
		t.Run(source, func(t *testing.T) {
			assert.Equal(t, expected, Must(script.Parse("scripts/test.star", source+inactiveRule)).GetName())
		})
	}
}

func TestParseNumber(t *testing.T) {
	for text, expected := range map[string]string{"2": "2", "-010/08": "-5/4", ".625": "5/8", "010": "10"} {
		assert.Equal(t, expected, Must(script.ParseNumber(text)).String())
	}
	for _, text := range []string{"", "1/0", "1e999999999", "0x10", "1/2/3", "a"} {
		_, err := script.ParseNumber(text)
		assert.Error(t, err, text)
	}
}

func TestRateExpressionWithParameters(t *testing.T) {
	g := Must(state.Path(4))
	rate, err := script.ParseRate("pow(weight, k)", newParameter("k", "2"), newParameter("unused", "1"))
	require.NoError(t, err)
	expected := listResult(t, ctmc.Model{Graph: g, Rate: Must(script.ParseRate("weight * weight"))}, solve.Options{})
	assert.Equal(t, expected, listResult(t, ctmc.Model{Graph: g, Rate: rate}, solve.Options{}))
	assert.True(t, script.RateUsesName("pow(weight, k)", "k"))
	assert.False(t, script.RateUsesName("pow(weight, k2)", "k"))

	_, err = script.ParseRate("pow(weight, k)")
	assert.ErrorContains(t, err, "undefined: k")
	_, err = script.ParseRate("2 * weight", newParameter("weight", "1"))
	assert.ErrorContains(t, err, `cannot have the name "weight"`)
}
