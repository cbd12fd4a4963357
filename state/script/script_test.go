package script_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/scripting"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/script"
	"tggsolve/state/tree"
)

var chordalSize = flag.Int("chordal-size", 6, "the largest chordal graphs on which the script is compared, up to 8")

func readScript(path string) *script.RuleSet {
	return Must(script.Parse(path, string(Must(os.ReadFile(path)))))
}

func readExample(name string) *script.RuleSet { return readScript("../../examples/scripts/" + name) }

func listResult(t *testing.T, m ctmc.Model, options solve.Options) []string {
	result, err := solve.Exact(t.Context(), m, options)
	require.NoError(t, err)
	return FormatRats(append(result.Probabilities, result.NoLeader, result.Mean, result.Variance)...)
}

func listReference(m ctmc.Model) []string {
	s := SolveReference(m)
	return FormatRats(append(s.Probabilities, s.NoLeader, s.Mean, s.Variance)...)
}

func TestReferenceValues(t *testing.T) {
	directory := os.Getenv("TGGSOLVE_VECTORS")
	if directory == "" {
		directory = "../../examples"
	}
	for _, c := range LoadRuleCases("scripts") {
		t.Run(c.String(), func(t *testing.T) {
			m := ctmc.Model{Graph: c.BuildGraph()}
			if c.Rate == "" {
				m.Rules = readScript(filepath.Join(directory, c.Rules))
			} else {
				m.Rules, m.Rate = state.FindBuiltInRules(c.Rules), Must(script.ParseRate(c.Rate))
			}
			assert.Equal(t, c.ListExpected(), listResult(t, m, solve.Options{}))
			assert.Equal(t, c.ListExpected(), listResult(t, m, solve.Options{Literal: true, Engine: solve.States}))
			exact := Must(solve.Exact(t.Context(), m, solve.Options{}))
			sample := Must(simulate.Run(t.Context(), m, 5000, 1, ctmc.Options{}))
			assert.False(t, Must(sample.TestChiSquare(exact.Probabilities, exact.NoLeader)).Rejects())
			mean, _ := exact.Mean.Float64()
			assert.InDelta(t, mean, sample.MeanDuration, 5*sample.MeanError)
		})
	}
}

func TestExamplesEqualBuiltInRules(t *testing.T) {
	listFormulas := func(m ctmc.Model) string {
		result := Must(solve.Transient(t.Context(), m, solve.TransientOptions{Method: solve.Formulas}))
		return fmt.Sprint(result.Finished, result.Elected)
	}
	for rules, maxVertexCount := range map[graph.RuleSet]int{tree.Rules(): 8, chordal.UniformRules(): *chordalSize} {
		t.Run(rules.GetName(), func(t *testing.T) {
			example := readExample(rules.GetName() + ".star")
			for _, graphs := range ListGraphsInClass(rules, maxVertexCount) {
				for _, g := range graphs {
					builtIn, scripted := ctmc.Model{Graph: g, Rules: rules}, ctmc.Model{Graph: g, Rules: example}
					require.Equal(t, listResult(t, builtIn, solve.Options{}), listResult(t, scripted, solve.Options{}))
					require.Equal(t, listFormulas(builtIn), listFormulas(scripted))
				}
				t.Log(len(graphs), "graphs")
			}
		})
	}
}

// The reference solver evaluates every survivor in every state, and a new script has an empty cache.
func TestResultsDependOnNeitherCacheNorWorkers(t *testing.T) {
	for name, graphs := range map[string][]graph.Graph{
		"leaf.star":            {Must(tree.NewRandom(17, 1)), Must(tree.NewRandom(17, 2)), Must(state.Path(70))},
		"chordal.star":         {Must(chordal.NewRandomKTree(2, 14, 1)), Must(state.Rhombus(2, 34))},
		"lightest.star":        {Must(state.Triangle(3)), Must(tree.NewRandom(15, 1))},
		"random-receiver.star": {Must(state.Hexagon(2)), Must(state.Path(13))},
		"split-weight.star":    {Must(state.Rhombus(2, 7)), Must(chordal.NewRandomKTree(3, 7, 1))},
	} {
		shared := readExample(name)
		for i, g := range graphs {
			t.Run(fmt.Sprint(name, "/", i), func(t *testing.T) {
				expected := listReference(ctmc.Model{Graph: g, Rules: readExample(name)})
				for _, workers := range []int{3, 1} {
					m := ctmc.Model{Graph: g, Rules: shared}
					assert.Equal(t, expected, listResult(t, m, solve.Options{Workers: workers}))
				}
				sample := func(rules graph.RuleSet, workers int) *simulate.Sample {
					m := ctmc.Model{Graph: g, Rules: rules}
					return Must(simulate.Run(t.Context(), m, 200, 1, ctmc.Options{Workers: workers}))
				}
				assert.Equal(t, sample(readExample(name), 1), sample(shared, 3))
			})
		}
	}
}

// evaluate returns the label that a script's expression gives to a vertex of a path of three.
func evaluate(statements string) (string, error) {
	const prefix = "def list_moves(g, v):\n  return []\ndef get_initial_label(g, v):\n  "
	source := prefix + strings.ReplaceAll(statements, "\n", "\n  ")
	rules, err := script.Parse("test.star", source)
	if err != nil {
		return "", err
	}
	election := Must(ctmc.Model{Graph: Must(state.Path(3)), Rules: rules, Weights: []uint32{1, 7, 1}}.Compile())
	evaluator := election.NewEvaluator()
	err = evaluator.Reset()
	return election.FormatLabels(evaluator.CopyState())[1], err
}

func TestLanguage(t *testing.T) {
	for statements, expected := range map[string]string{
		"return 1 / 3 + 1 / 6, 6 / 3, type(6 / 3), -(1 / 2)":                            `(1/2,2,"int",-1/2)`,
		"return 7 // 2, -7 // 2, (7 / 2) // 1, (7 / 2) % 1, -7 % 3":                     "(3,-4,3,1/2,2)",
		"return 1 / 2 < 1, 2 <= 3 / 2, (1, 1 / 2) < (1, 1), 1 / 2 == 2 / 4":             "(True,False,True,True)",
		"return min(1, 1 / 2), max([1 / 3, 0]), abs(-1 / 2), int(-7 / 2)":               "(1/2,1/3,1/2,-3)",
		"return tuple(sorted([1, 1 / 2, 0], reverse = True))":                           "(1,1/2,0)",
		"return max([3, 1, 2], key = lambda x: x // 2), min('b', 'a')":                  `(3,"a")`,
		"return sum([1 / 2, 1 / 3]), pow(2 / 3, -2), pow(2, 70) >> 69, pow(0, 0)":       "(5/6,9/4,2,1)",
		"x = [1]\nx[0] /= 4\nx[0] += 1\ny = x\ny += [7]\ny[1] %= 4\nreturn tuple(x)":    "(5/4,3)",
		"d = {1 / 2: 1}\ne = d\ne |= {2: 3}\nreturn d[2 / 4], d[4 / 2], 1 / 3 not in d": "(1,3,True)",
		"x = '%d/'\nx %= 2\nreturn x + ','.join(['a', str(1 / 2)])":                     `"2/a,1/2"`,
		"return set([1]) < set([1, 2]), 1 << 40, 0, None":                               "(True,1099511627776,0,None)",
		"def f(n):\n  return 1 if n == 0 else n * f(n - 1)\nreturn f(5)":                "120",
		"return g.label(v), g.degree(v), tuple(g.neighbors(v)), g.point(2)":             "(7,2,(0,2),(2,0))",
		"return g.is_cut_vertex(v), g.is_cut_vertex(0), g.is_simplicial(v)":             "(True,False,False)",
		"return tuple(g.survivors()), g.has_edge(0, 2), g.is_alive(0)":                  "((0,1,2),False,True)",
	} {
		t.Run(statements, func(t *testing.T) { assert.Equal(t, expected, Must(evaluate(statements))) })
	}
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	const doubledTuple = "t = (1,)\nfor i in range(99):\n  t = (t, t)\n"
	for _, statements := range []string{
		"while True:\n  pass",
		"return len([0] * (1 << 25))",
		"return max(range(1 << 27))",
		"return len('x' * (1 << 29))",
		"x = [0]\nwhile True:\n  x += x",
		"x = [0]\nwhile True:\n  x.extend(x)",
		"x = [0]\nwhile True:\n  getattr(x, 'extend')(x)",
		"x = 'ab'\nwhile True:\n  x = x.replace('a', x)",
		"x = 'a'\nwhile True:\n  x = '%s%s' % (x, x)",
		"x = 3\nwhile True:\n  x *= x",
		"return pow(3, 1 << 30)",
		"return get_initial_label(g, v)",
		"f = lambda: f()\nreturn f()",
		"x = [0] * 100000\ny = []\nwhile True:\n  y.append(x[:])",
		"return len(*range(1 << 30))",
		"x = []\nx.append(x)\nreturn str(x)",
		"d = {i << 32: 1 for i in range(100000)}",
		"d = set([(1, i << 32) for i in range(100000)])",
		"d = dict([(i << 32, 1) for i in range(100000)])",
		"d = set()\nfor i in range(60000):\n  d.add(i << 16)",
		"d = {i << 32: 1 for i in range(1000)}\nfor i in range(100000):\n  d[999 << 32] += 1",
		"d = {i << 32: 1 for i in range(1000)}\nfor i in range(100):\n  d == d",
		"d = {i: 1 for i in range(50000)}\nfor i in range(100000):\n  d.clear()",
		"d = set(range(50000))\nd.clear()\nfor i in range(100000):\n  d >= d",
		doubledTuple + "return t",
		doubledTuple + "return {t: 1}",
		doubledTuple + "return str(t)",
	} {
		t.Run(statements, func(t *testing.T) {
			_, err := evaluate(statements)
			require.Error(t, err)
			assert.Regexp(t, `^test.star: line \d+: .*exceeds the limit of`, err.Error())
			assert.ErrorAs(t, err, new(*graph.LimitError))
		})
	}
	t.Run("colliding keys of a global", func(t *testing.T) {
		rules := Must(script.Parse("test.star", "d = {i << 32: 1 for i in range(1000)}\n"+
			"def list_moves(g, v):\n  return [i for i in range(100000) if 1 << 60 in d]"))
		_, err := solve.Exact(t.Context(), ctmc.Model{Graph: Must(state.Path(2)), Rules: rules}, solve.Options{})
		assert.ErrorAs(t, err, new(*graph.LimitError))
	})
	t.Run("many keys that do not collide", func(t *testing.T) {
		assert.Equal(t, "90000", Must(evaluate("return len({(i, j): 1 for i in range(300) for j in range(300)})")))
	})
	t.Run("freezing a shared tuple", func(t *testing.T) {
		_, err := script.Parse("test.star", doubledTuple+"def list_moves(g, v, x = t):\n  return []\nt = 0")
		assert.ErrorContains(t, err, "exceeds the limit of")
	})
}

func TestErrorsNameLineVertexAndState(t *testing.T) {
	const prefix = "calls = []\nadd = calls.append\n" +
		"def list_moves(g, v):\n  if g.is_alive(0):\n    return [move(1)] if v == 0 else []\n  "
	for body, expected := range map[string]string{
		"return [move(0.5)]":             "line 6: a float is not exact",
		"return [move(float(1))]":        "line 6: a float is not exact",
		"return [move(-1 / 2)]":          "line 6: move: the rate -1/2 is negative",
		"return [move('1')]":             "line 6: move: the rate is a string",
		"return [move(1, {0: 1})]":       "line 6: move: vertex 0 is removed",
		"return [move(1, {v: 1})]":       "line 6: move: vertex 1 is the one that the move removes",
		"return [move(1, {3: 1})]":       "line 6: move: this int is not a vertex",
		"return [move(1, {2: (1, [])})]": "line 6: move: a list cannot be a label",
		"return move(1)":                 "line 6: list_moves returned a move",
		"return [1]":                     "line 6: list_moves returned a list that holds a int",
		"pass":                           "line 3: list_moves returned a NoneType",
		"return [move(g.label(0))]":      "line 6: g.label: vertex 0 is removed",
		"return [move(1 / 0)]":           "line 6: division by zero",
		"calls.append(v)":                "line 6: append: cannot append to frozen list",
		"add(v)":                         "line 6: append: cannot append to frozen list",
		"g.weight(v)":                    "line 6: g has no method weight",
	} {
		t.Run(body, func(t *testing.T) {
			m := ctmc.Model{Graph: Must(state.Path(3)), Rules: Must(script.Parse("test.star", prefix+body))}
			_, exactErr := solve.Exact(t.Context(), m, solve.Options{})
			_, sampleErr := simulate.Run(t.Context(), m, 10, 1, ctmc.Options{})
			for _, err := range []error{exactErr, sampleErr} {
				assert.ErrorContains(t, err, "test.star: "+expected)
				assert.ErrorContains(t, err, "(at vertex 1, in the state [- 1 1])")
			}
		})
	}
}

func TestParseRejects(t *testing.T) {
	for source, expected := range map[string]string{
		"x = 1\ny = (":                 "test.star: line 2: ",
		"load('other.star', 'x')":      "line 1: cannot load other.star: a script cannot read files",
		"def f():\n  return open('x')": "line 2: undefined: open",
		"x = 1":                        "defines no function list_moves(g, v)",
	} {
		t.Run(source, func(t *testing.T) {
			_, err := script.Parse("test.star", source)
			assert.ErrorContains(t, err, expected)
		})
	}
}

func TestScriptsFollowTheOrderOfResults(t *testing.T) {
	const source = "def list_moves(g, v):\n  return [move(1)] if v == g.survivors()[0] else []"
	rules := Must(script.Parse("test.star", source))
	g := Must(tree.NewStar(3))
	for expected, order := range map[string][]int{"0 0 1": nil, "0 1 0": {2, 0, 1}} {
		actual := listResult(t, ctmc.Model{Graph: g, Rules: scripting.BindVertices(rules, order, nil)}, solve.Options{})
		assert.Equal(t, expected, strings.Join(actual[:3], " "))
	}
	_, err := scripting.BindVertices(rules, []int{1, 1, 0}, nil).Compile(g)
	assert.ErrorContains(t, err, "not a permutation")
	_, err = rules.Compile(Must(graph.NewAdjacency(2, nil)))
	assert.ErrorContains(t, err, "not connected")
}

func TestRateExpressions(t *testing.T) {
	assert.Equal(t, graph.ConstantRate, Must(script.ParseRate(" Constant")))
	g := Must(state.Triangle(4))
	for expression, expectedClass := range map[string]graph.Kind{
		"pow(weight, 2)": graph.LeafRemoval, "1 / weight": graph.LeafRemoval, "weight * degree": graph.General,
		"pow(weight, 20)": graph.General, "1 / (1000 + weight)": graph.General,
	} {
		t.Run(expression, func(t *testing.T) {
			m := ctmc.Model{Graph: g, Rate: Must(script.ParseRate(expression))}
			require.Equal(t, expectedClass, Must(m.Compile()).Kind)
			assert.Equal(t, listReference(m), listResult(t, m, solve.Options{Engine: solve.States}))
			if expectedClass == graph.LeafRemoval {
				assert.Equal(t, listReference(m), listResult(t, m, solve.Options{Engine: solve.Tree}))
			}
		})
	}
	for expression, expected := range map[string]string{
		"weight^2": "pow(weight, 2)", "weight**2": "pow(weight, 2)", "0.5": "not exact", "wieght": "undefined: wieght",
		"weight - 1": "is 0 at weight 1; expected a positive", "1 / (weight - 1)": "division by zero",
		"'a'": "expected a number", "1 +": "end of file", "2 - degree": "and degree 2",
	} {
		t.Run(expression, func(t *testing.T) {
			rate, err := script.ParseRate(expression)
			if err == nil {
				_, err = solve.Exact(t.Context(), ctmc.Model{Graph: g, Rate: rate}, solve.Options{})
			}
			assert.ErrorContains(t, err, expected)
		})
	}
}

// checkNoPanic fails for a panic that the evaluator has turned into an error.
func checkNoPanic(t *testing.T, m ctmc.Model) {
	_, err := solve.Exact(t.Context(), m, solve.Options{Workers: 1, MaxWork: 1e8})
	if ruleErr, ok := errors.AsType[*graph.RuleError](err); ok {
		err = ruleErr.Err
	}
	if err != nil {
		assert.NotContains(t, err.Error(), "panic: ")
	}
}

func FuzzScript(f *testing.F) {
	for _, path := range Must(filepath.Glob("../../examples/scripts/*.star")) {
		f.Add(string(Must(os.ReadFile(path))))
	}
	f.Add("x = {1: [2, 3][::-1]}\nx[1] += [4]\ndef list_moves(g, v, *a, **k):\n  return [move(pow(1 / 2, v) % 3)]")
	f.Fuzz(func(t *testing.T, source string) {
		if rules, err := script.Parse("fuzz.star", source); err == nil && !strings.Contains(source, "panic") {
			checkNoPanic(t, ctmc.Model{Graph: Must(state.Rhombus(2, 2)), Rules: rules})
		}
	})
}

func FuzzRate(f *testing.F) {
	for _, expression := range []string{
		"weight / degree", "min(pow(weight, 2), 3) + 1/2", "sum([x for x in range(weight + 1)])",
	} {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if rate, err := script.ParseRate(expression); err == nil && !strings.Contains(expression, "panic") {
			checkNoPanic(t, ctmc.Model{Graph: Must(state.Rhombus(2, 2)), Rate: rate})
		}
	})
}

func ExampleParse() {
	rules, err := script.Parse("degree.star", `
def list_moves(g, v):
    return [] if g.is_cut_vertex(v) else [move(1 / g.degree(v))]
`)
	if err != nil {
		log.Fatal(err)
	}
	paw, _ := graph.NewAdjacency(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {2, 3}})
	result, err := solve.Exact(context.Background(), ctmc.Model{Graph: paw, Rules: rules}, solve.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Probabilities)
	// Output: [11/48 11/48 5/12 1/8]
}

func BenchmarkExact(b *testing.B) {
	for name, g := range map[string]graph.Graph{
		"leaf.star":            Must(tree.NewRandom(42, 1)),
		"chordal.star":         Must(chordal.NewRandomKTree(2, 28, 1)),
		"random-receiver.star": Must(state.Rhombus(3, 4)),
		"split-weight.star":    Must(chordal.NewRandomKTree(2, 24, 1)),
		"lightest.star":        Must(state.Rhombus(3, 5)),
	} {
		b.Run(name, func(b *testing.B) {
			var result *solve.Result
			for b.Loop() {
				result = Must(solve.Exact(b.Context(), ctmc.Model{Graph: g, Rules: readExample(name)}, solve.Options{}))
			}
			ReportTimePerItem(b, int(result.Transitions.Int64()), "transition")
		})
	}
}
