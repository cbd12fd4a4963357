package script_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/script"
)

func TestPythonHabitsGetAdvice(t *testing.T) {
	// The statements start at line 4.
	for statements, expected := range map[string]string{
		"import math":                         "line 4: Starlark has no import statement",
		"assert v > 0":                        "line 4: Starlark has neither assert nor raise; use fail(...)",
		"if v: raise ValueError('x')":         "line 4: Starlark has neither assert nor raise",
		"try:\n  pass":                        "line 4: Starlark has no exceptions",
		"global x":                            "line 4: a function cannot assign to an outer variable",
		"class A:\n  pass":                    "line 4: Starlark has no classes",
		"del x[0]":                            "line 4: Starlark has no del",
		"@cache\ndef f():\n  pass":            "line 4: Starlark has no with, async or decorators",
		"match v:\n  case 1: pass":            "line 4: Starlark has no match",
		"yield 1":                             "line 4: Starlark has no yield",
		"if v:\n  pass\nelse if v:\n  pass":   "line 6: write elif",
		"return v is not None":                "line 4: Starlark has no operator is; use == None or != None",
		"return (1, # is\n  v ** 2)":          "line 5: Starlark has no operator **; write pow(x, y)",
		"x = '''is\n'''\nreturn v ** 2":       "line 6: Starlark has no operator **",
		"return f'to {v}'":                    "line 4: Starlark has no f-strings",
		"return (x := 1)":                     "line 4: Starlark has no operator :=",
		"return v && 1":                       "line 4: write and, or and not",
		"lambda = 1":                          "line 4: lambda is a keyword",
		"def f(a, b: int):\n  pass":           "line 4: Starlark has no type annotations",
		"def f(a) -> int:\n  pass":            "line 4: Starlark has no type annotations",
		"x: int = 1":                          "line 4: Starlark has no type annotations",
		"return 0 < v <= 2":                   "line 4: comparisons cannot be chained; write a < b and b < c",
		"return sum(x for x in [1])":          "line 4: Starlark has no generator expressions",
		"return (x for x in [1])":             "line 4: Starlark has no generator expressions",
		"return v in {0, 1}":                  "line 4: Starlark has no set literals",
		"return {x for x in [1]}":             "line 4: Starlark has no set literals or set comprehensions",
		"a = b = 0":                           "line 4: assignments cannot be chained",
		"a, *b = 1, 2":                        "line 4: * and ** unpack only",
		"return {**{1: 2}}":                   "line 4: * and ** unpack only",
		"if v\n  pass":                        "line 4: the line must end with a colon",
		"def f(a = 'is')  # x\n\n  pass":      "line 4: the line must end with a colon",
		"if v = 1:\n  pass":                   "line 4: write == to compare",
		"for x in []:\n  pass\nelse:\n  pass": "line 6: an else must line up with its if",
		"x = 1\n  y = 2":                      "line 5: the line is indented",
		"if v:\npass":                         "line 5: the block must be indented",
		"return 'a' 'b'":                      "line 4: adjacent strings are not joined",
		"x = max(1, 2\nreturn x":              "line 4: a bracket of this statement is never closed",
		"x = 1 +\nreturn x":                   "line 4: got newline, want primary expression",
		"return Fraction(1, 2)":               "line 4: undefined: Fraction; there are no imports, and / is exact",
		"return random.choice([1])":           "line 4: undefined: random; a script is deterministic",
		"return sum([v > 0])":                 "line 4: unknown binary op: int + bool; write int(condition)",
		"return (1 / 2) ^ v":                  "^ is exclusive or; write pow(x, y)",
		"[].sort()":                           "line 4: list has no .sort field or method; write x = sorted(x)",
		"return [c for c in 'ab']":            "write text.elems()",
		"return '%.2f' % v":                   "a format has no width or precision",
	} {
		t.Run(statements, func(t *testing.T) {
			_, err := evaluate(statements)
			assert.ErrorContains(t, err, expected)
		})
	}
}

func TestSilentMistakes(t *testing.T) {
	const caret, spelling = "^ is exclusive or, not a power; write pow(x, y)", "the name is get_initial_label"
	for source, expected := range map[string]string{
		"def f(w):\n    if w:\n        w = 2\n\tw += 1": "line 4: the indentation mixes tabs and spaces",
		"def f(w):\n    w = 2\n\tw += 1":                "line 3: the indentation mixes tabs and spaces",
		"def f(w):\n\tif w:\n\t\tw = 2\n        w += 1": "line 4: the indentation mixes tabs and spaces",
		"def f(w):\n  while w:\n    w = w ^ 2":          "line 3: " + caret,
		"f = lambda w: 2 ^ w":                           caret,
		"f = lambda w: 3 * w ^ 3 + 1":                   caret,
		"f = lambda w: w * 10 ^ (w - 1)":                caret,
		"f = lambda w: w ^ -1":                          caret,
		"K = param('k', 2)\nf = lambda w: w ^ K":        caret,
		"def get_initial_labels(g, v):\n  return 1":     "line 1: nothing calls get_initial_labels; " + spelling,
		"def getInitialLabel(g, v):\n  return 1":        spelling,
		"def get_intial_lable(g, v):\n  return 1":       spelling,
		"def init_weight(g, v):\n  return 1":            spelling,
		"initial_label = lambda g, v: 1":                spelling,
		"def f():\n  def get_initial_label(g, v): pass": "line 2: get_initial_label must be defined at the top level",

		"def f(w):\n\treturn w\ndef h(w):\n  return w":                                         "",
		"def f(w):\n\tif w:\n\t  return [1,\n    2]\n    # x\n\tpass":                          "",
		"def f(w):\n  return '''\n\ta''' + \\\n\t'b'":                                          "",
		"f = lambda x, y: (x ^ 1, 1 ^ x, x ^ y, x % 2 ^ 1, x ^ 0b10, 0x10 ^ x, x % 2 ^ y % 2)": "",
		"def initial_label(v):\n  return 1\nx = initial_label(0)":                              "",
		"def get_label(g, v, *, k = 1):\n  return 1":                                           "",
	} {
		t.Run(source, func(t *testing.T) {
			_, err := script.Parse("test.star", source+inactiveRule)
			if expected == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, expected)
			}
		})
	}
}

// The rewriting of operators must not change what Starlark itself computes.
func TestAgreesWithPlainStarlark(t *testing.T) {
	bodies := []string{
		"x = [[7]]\ncalls = []\ndef f():\n  calls.append(1)\n  return -1\nx[f()][f()] %= 4\nreturn x, calls",
		"x = [1]\ny = x\n(y) += (2, 3)\ny *= 2\nreturn x, y",
		"x = {1: 2}\ny = x\ny |= {3: 4}\ny[1] <<= 2\nreturn x",
		"x = set([1])\ny = x\ny |= set([2])\nreturn x, y",
		"x = ['%s-%d']\nx[0] %= ('a', 2)\nreturn x, '%(a)d%%' % {'a': 1}",
		"return 5 in range(1 << 30), 3 not in {1 << 40: 1}",
	}
	for _, op := range strings.Fields("+ - * // % & | ^ << >>") {
		bodies = append(bodies, "x, y = -29, {'a': [29]}\nx "+op+"= 3\ny['a'][-1] "+op+"= 3\nreturn x, y")
	}
	for _, body := range bodies {
		t.Run(body, func(t *testing.T) {
			source := "def h():\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "\n"
			options := &syntax.FileOptions{Set: true}
			globals := Must(starlark.ExecFileOptions(options, new(starlark.Thread), "", source+"x = str(h())", nil))
			assert.Equal(t, globals["x"].String(), Must(evaluate(source+"return str(h())")))
		})
	}
}

func TestFractionsInFormats(t *testing.T) {
	for statements, expected := range map[string]string{
		"return '%d %s %x%%' % (-7 / 2, 7 / 2, 33 / 2)": `"-3 7/2 10%"`,
		"return '%g' % (1 / 4)":                         `"0.25"`,
		"return '%(a)d %(a)s' % {'a': 3 / 2}":           `"1 3/2"`,
		"return 1 / 2 in range(2)":                      "False",
	} {
		t.Run(statements, func(t *testing.T) { assert.Equal(t, expected, Must(evaluate(statements))) })
	}
	_, err := evaluate("return '%s' % (1 / 2, 1)")
	assert.ErrorContains(t, err, "too many arguments")
}

func TestPythonHabitSamples(t *testing.T) {
	directory := os.Getenv("TGGSOLVE_VECTORS")
	if directory == "" {
		t.Skip("TGGSOLVE_VECTORS is not set")
	}
	directory = filepath.Join(directory, "python_habits")
	var samples map[string]struct {
		Probabilities []string
		Advice        string `json:"error_advising"`
		AllowedAdvice string `json:"or_error_advising"`
	}
	require.NoError(t, json.Unmarshal(Must(os.ReadFile(filepath.Join(directory, "expected.json"))), &samples))
	require.NotEmpty(t, samples)
	for name, expected := range samples {
		if filepath.Ext(name) != ".star" { // the command chooses a reader by the extension
			continue
		}
		t.Run(name, func(t *testing.T) {
			var result *solve.Result
			rules, err := script.Parse(name, string(Must(os.ReadFile(filepath.Join(directory, name)))))
			if err == nil {
				m := ctmc.Model{Graph: Must(state.Path(4)), Rules: rules}
				result, err = solve.Exact(t.Context(), m, solve.Options{})
			}
			if advice := expected.Advice + expected.AllowedAdvice; err != nil && advice != "" {
				assert.ErrorContains(t, err, advice)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, expected.Probabilities, FormatRats(result.Probabilities...))
		})
	}
}
