package parametric_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/solve/parametric"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

var symbol = script.Parameter{Name: "a", IsSymbolic: true}

// splitSource is a script that splits a weight among the neighbours. The parameter scales the rates of all but leaves.
const splitSource = `
A = param("a", 1)
def list_moves(g, v):
    if g.is_cut_vertex(v):
        return []
    weight, neighbors = g.label(v), g.neighbors(v)
    labels = {u: g.label(u) + weight / len(neighbors) for u in neighbors}
    return [move(weight if len(neighbors) == 1 else A * weight, labels)]
`

func newSymbolicModel(g graph.Graph, source string) ctmc.Model {
	return ctmc.Model{Graph: g, Rules: Must(Must(script.Parse("test.star", source)).WithParameters(symbol))}
}

// solveRace solves the election of two vertices, which are removed at the two rates.
func solveRace(ctx context.Context, rates string) (*parametric.Result, error) {
	source := "a = param('a', 1)\ndef list_moves(g, v):\n  rates = " + rates + "\n  return [move(rates[v])]"
	return parametric.Solve(ctx, newSymbolicModel(Must(state.Path(2)), source), parametric.Options{})
}

func formatSet(s parametric.Set) string {
	if s.IsAll {
		return "all of " + s.Domain.Format("a")
	}
	return fmt.Sprint(s.Values)
}

func TestRaces(t *testing.T) {
	for rates, expected := range map[string]struct{ probability, domain, uniformAt string }{
		"1, a":                     {"a/(a + 1)", "a > 0", "[1]"},
		"1, 2":                     {"2/3", "every a", "[]"},
		"3 * a, a + 2 * a":         {"1/2", "a > 0", "all of a > 0"},
		"a - a + 1, a / a":         {"1/2", "every a", "all of every a"},
		"-a, 1 / 2":                {"-1/(2*a - 1)", "a < 0", "[-1/2]"},
		"a, 1 - a":                 {"-a + 1", "0 < a < 1", "[1/2]"},
		"a * a, 2":                 {"2/(a^2 + 2)", "a < 0 or a > 0", "[about -1.414213562 about 1.414213562]"},
		"a, 2 / a":                 {"2/(a^2 + 2)", "a > 0", "[about 1.414213562]"},
		"a, pow(a, 2)":             {"a/(a + 1)", "a > 0", "[1]"},
		"2 - a * a, 1 / (a - 1)":   {"-1/(a^3 - a^2 - 2*a + 1)", "1 < a < about 1.414213562", "[]"},
		"pow(3 * a - 1, 2) + 1, 1": {"1/(9*a^2 - 6*a + 3)", "every a", "[1/3]"},
		"a * a - 2, 2 * a * a - 4": {"2/3", "a < about -1.414213562 or a > about 1.414213562", "[]"},
		"0 * a, a":                 {"1", "a > 0", "[]"},
	} {
		t.Run(rates, func(t *testing.T) {
			result, err := solveRace(t.Context(), rates)
			require.NoError(t, err)
			assert.Equal(t, expected.probability, result.Probabilities[0].Format("a"))
			assert.Equal(t, expected.domain, result.Domain.Format("a"))
			assert.Equal(t, expected.uniformAt, formatSet(result.UniformAt))
			assert.True(t, result.NoLeader.IsZero())
		})
	}
}

func TestIrrationalValue(t *testing.T) {
	value := Must(solveRace(t.Context(), "a * (a * a - 2) + 7, 7")).UniformAt.Values[2]
	_, isRational := value.Rat()
	assert.False(t, isRational)
	assert.Equal(t, "a^2 - 2", value.Polynomial().Format("a"))
	assert.Equal(t, "1.41421356237309504880168872421", value.FormatDecimal(30))
	expected := new(big.Float).SetPrec(4000).SetInt64(2)
	assert.Equal(t, expected.Sqrt(expected).Text('f', 999), value.FormatDecimal(1000))
}

func TestIntersect(t *testing.T) {
	solveSet := func(rates string) parametric.Set { return Must(solveRace(t.Context(), rates)).UniformAt }
	for _, c := range []struct {
		first, second, expected string
		isSubset                bool
	}{
		{"a, a", "2 - a, 2 - a", "all of 0 < a < 2", false},
		{"a, a", "a + 1, a + 1", "all of a > 0", true},
		{"a, a", "-a, -a", "[]", false},
		{"a * a, 2", "a, a", "[about 1.414213562]", false},
		{"a, 2 / a", "pow(a, 4) + 6, 5 * a * a", "[about 1.414213562]", true},
		{"a, 2 / a", "a, 1414213562373 / 1000000000000", "[]", false},
		{"a, 1", "1 - a, 1 - a", "[]", false},
	} {
		t.Run(c.first+" and "+c.second, func(t *testing.T) {
			first, second := solveSet(c.first), solveSet(c.second)
			assert.Equal(t, c.expected, formatSet(parametric.NewFullSet().Intersect(first).Intersect(second)))
			assert.Equal(t, c.expected, formatSet(second.Intersect(first)))
			assert.Equal(t, c.expected == "[]", first.Intersect(second).IsEmpty())
			assert.Equal(t, c.isSubset, first.IsSubset(second))
		})
	}
}

func TestParameterMayOnlyEnterRates(t *testing.T) {
	for _, statement := range []string{
		"return [move(1, {1 - v: a})]", "return [move(1, {1 - v: (1, 2 * a)})]", "return [move(1, name = str(a))]",
		"if a > 1: pass", "if a: pass", "x = 1 if a - 1 else 2", "x = not a", "x = a or 1", "x = [1 for i in [1] if a]",
		"x = a == 1", "x = [a] == [1]", "x = [a] == [a]", "x = 1 in [a]", "x = {a: 1}",
		"x = {1: 1}.get(a)", "x = [1, 2][a]",
		"x = min(a, 1)", "x = abs(a)", "x = int(a)", "x = bool(a)", "x = any([a])", "x = type(a)", "x = '%d' % a",
		"x = pow(2, a)", "x = a // 1", "x = a % 2", "x = range(a)", "x = [1] * a", "x = g.label(a)",
	} {
		t.Run(statement, func(t *testing.T) {
			m := newSymbolicModel(Must(state.Path(2)), "a = param('a', 1)\ndef list_moves(g, v):\n  "+statement)
			_, err := parametric.Solve(t.Context(), m, parametric.Options{})
			assert.ErrorContains(t, err, "test.star: line 3: a is being solved for")
		})
	}
	_, err := Must(script.Parse("test.star", "\nif param('a', 1): pass"+splitSource)).WithParameters(symbol)
	assert.ErrorContains(t, err, "line 2: a is being solved for")
	_, err = script.ParseRate("a + b", symbol, script.Parameter{Name: "b", IsSymbolic: true})
	assert.ErrorContains(t, err, "another already is")
}

func TestNumericSolversRejectSymbolicRates(t *testing.T) {
	g := Must(state.Path(4))
	for name, m := range map[string]ctmc.Model{
		"script":     newSymbolicModel(g, "a = param('a', 1)\ndef list_moves(g, v):\n  return [move(a)]"),
		"expression": {Graph: g, Rate: Must(script.ParseRate("weight + a", symbol))},
	} {
		t.Run(name, func(t *testing.T) {
			_, exactErr := solve.Exact(t.Context(), m, solve.Options{})
			_, transientErr := solve.Transient(t.Context(), m, solve.TransientOptions{Method: solve.Formulas})
			_, sampleErr := simulate.Run(t.Context(), m, 1, 1, ctmc.Options{})
			for _, err := range []error{exactErr, transientErr, sampleErr} {
				assert.ErrorContains(t, err, "depends on a symbolic parameter")
			}
		})
	}
}

func TestRejections(t *testing.T) {
	t.Run("empty domain", func(t *testing.T) {
		_, err := solveRace(t.Context(), "a, -a")
		assert.ErrorIs(t, err, parametric.ErrEmptyDomain)
	})
	t.Run("degree of a rate", func(t *testing.T) {
		_, err := solveRace(t.Context(), "pow(a + 1, 1000), 1")
		assert.ErrorContains(t, err, "the degree of a rate in a exceeds the limit of 100")
	})
	t.Run("degree of the exit rates", func(t *testing.T) {
		source := "a = param('a', 1)\ndef list_moves(g, v):\n  return [move(pow(a, 50) + pow(2, v))]"
		_, err := parametric.Solve(t.Context(), newSymbolicModel(Must(state.Path(14)), source), parametric.Options{})
		assert.ErrorContains(t, err, "the total degree of the distinct exit rates")
		assert.ErrorAs(t, err, new(*graph.LimitError))
	})
	t.Run("degree of a function", func(t *testing.T) {
		// Every exit rate is 1, but each of the moves has its own pole.
		source := "a = param('a', 1)\ndef list_moves(g, v):\n  survivors = g.survivors()\n" +
			"  p = 1 / (pow(a, 100) + len(survivors))\n" +
			"  return [move(p if v == survivors[0] else 1 - p if v == survivors[-1] else 0)]"
		_, err := parametric.Solve(t.Context(), newSymbolicModel(Must(state.Path(23)), source), parametric.Options{})
		assert.EqualError(t, err, "the degree of a function exceeds the limit of 2,000")
	})
	t.Run("predicted size", func(t *testing.T) {
		m := ctmc.Model{Graph: Must(state.Rhombus(20, 20)), Rate: Must(script.ParseRate("weight + a", symbol))}
		_, err := parametric.Solve(t.Context(), m, parametric.Options{})
		assert.ErrorContains(t, err, "the operation count of the functions is at least")
	})
	m := newSymbolicModel(Must(state.Triangle(3)), splitSource)
	t.Run("work", func(t *testing.T) {
		_, err := parametric.Solve(t.Context(), m, parametric.Options{MaxWork: 1e5})
		assert.ErrorAs(t, err, new(*graph.LimitError))
	})
	t.Run("cancelled context", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := parametric.Solve(ctx, m, parametric.Options{})
		assert.ErrorIs(t, err, context.Canceled)
	})
}

// newRandomModel returns a random script, or a random rate expression under random rules, with this parameter.
func newRandomModel(seed uint64, parameter script.Parameter) ctmc.Model {
	random := rand.New(rand.NewPCG(seed, 0))
	if seed%3 != 0 {
		rules := Must(script.Parse("random.star", NewRandomScript(random, 3, "pass")))
		g := NewRandomConnectedGraph(random, 3+random.IntN(3), false)
		return ctmc.Model{Graph: g, Rules: Must(rules.WithParameters(parameter))}
	}
	expressions := []string{
		"weight + a", "a * weight + (1 - a) * degree", "weight / (weight + a)", "pow(a, weight % 3)", "a * weight",
	}
	m := NewRandomModel(int64(seed), 9)
	m.Rate = Must(script.ParseRate(expressions[random.IntN(len(expressions))], parameter))
	return m
}

// The seeds continue until 100 models have had a probability that is not constant.
func TestRandomModelsMatchNumericSolutions(t *testing.T) {
	const maxSeed = 500
	dependentCount := 0
	for seed := uint64(0); dependentCount < 100 && seed < maxSeed; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			result, err := parametric.Solve(t.Context(), newRandomModel(seed, symbol), parametric.Options{})
			require.NoError(t, err)
			functions := append(slices.Clone(result.Probabilities), result.NoLeader)
			if slices.ContainsFunc(functions, func(f parametric.Function) bool { return f.Degree() > 0 }) {
				dependentCount++
			}
			for _, x := range []*big.Rat{big.NewRat(1, 2), big.NewRat(2, 7), big.NewRat(int64(seed)+1, maxSeed+1)} {
				require.True(t, result.Domain.Contains(x))
				m := newRandomModel(seed, script.Parameter{Name: "a", Value: graph.NewFraction(x)})
				expected := Must(solve.Exact(t.Context(), m, solve.Options{SkipMoments: true}))
				for i, p := range append(expected.Probabilities, expected.NoLeader) {
					assert.Equal(t, p.RatString(), functions[i].Evaluate(x).RatString())
				}
				isListed := slices.ContainsFunc(result.UniformAt.Values, func(n parametric.Number) bool {
					return n.String() == x.RatString()
				})
				assert.Equal(t, expected.Uniform(), result.UniformAt.IsAll || isListed)
			}
		})
	}
	assert.Equal(t, 100, dependentCount)
}

func TestReferenceValues(t *testing.T) {
	directory := os.Getenv("TGGSOLVE_VECTORS")
	if directory == "" {
		t.Skip("TGGSOLVE_VECTORS is not set")
	}
	var file struct {
		Cases []struct {
			Name, Rules   string
			Vertices      int
			Edges         [][2]int
			SolveFor      string `json:"solve_for"`
			UniformAt     any    `json:"uniform_at"`
			Probabilities []struct{ Numerator, Denominator []string }
		}
	}
	require.NoError(t, json.Unmarshal(Must(os.ReadFile(filepath.Join(directory, "audit.json"))), &file))
	caseCount := 0
	for _, c := range file.Cases {
		if c.SolveFor == "" {
			continue
		}
		caseCount++
		t.Run(c.Name, func(t *testing.T) {
			rules := Must(script.Parse(c.Rules, string(Must(os.ReadFile(filepath.Join(directory, c.Rules))))))
			rules = Must(rules.WithParameters(script.Parameter{Name: c.SolveFor, IsSymbolic: true}))
			m := ctmc.Model{Graph: Must(graph.NewAdjacency(c.Vertices, c.Edges)), Rules: rules}
			result := Must(parametric.Solve(t.Context(), m, parametric.Options{}))
			assert.Equal(t, fmt.Sprint(c.Probabilities), fmt.Sprint(result.Probabilities))
			if assert.Equal(t, c.UniformAt == "all", result.UniformAt.IsAll); !result.UniformAt.IsAll {
				assert.Equal(t, fmt.Sprint(c.UniformAt), fmt.Sprint(result.UniformAt.Values))
			}
		})
	}
	assert.Positive(t, caseCount)
}

func ExampleSolve() {
	rules, err := script.Parse("split.star", `
ALPHA = param("alpha", 1)

def list_moves(g, v):
    if g.is_cut_vertex(v):
        return []
    weight, neighbors = g.label(v), g.neighbors(v)
    labels = {u: g.label(u) + weight / len(neighbors) for u in neighbors}
    return [move(weight if len(neighbors) == 1 else ALPHA * weight, labels)]
`)
	if err == nil {
		rules, err = rules.WithParameters(script.Parameter{Name: "alpha", IsSymbolic: true})
	}
	if err != nil {
		log.Fatal(err)
	}
	paw, _ := graph.NewAdjacency(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {0, 3}})
	result, err := parametric.Solve(context.Background(), ctmc.Model{Graph: paw, Rules: rules}, parametric.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Probabilities[3].Format("alpha"), "for", result.Domain.Format("alpha"))
	fmt.Println("uniform at", result.UniformAt.Values)
	// Output:
	// 9*alpha/(20*alpha + 10) for alpha > 0
	// uniform at [5/8]
}

// BenchmarkConnectedGraphs solves the 143 connected graphs of up to 6 vertices.
func BenchmarkConnectedGraphs(b *testing.B) {
	graphs := slices.Concat(ListGraphsInClass(Must(script.Parse("split.star", splitSource)), 6)...)
	require.Len(b, graphs, 143)
	for b.Loop() {
		m := newSymbolicModel(nil, splitSource)
		for _, g := range graphs {
			m.Graph = g
			Must(parametric.Solve(b.Context(), m, parametric.Options{}))
		}
	}
}
