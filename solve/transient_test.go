package solve_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/solve/poly"
	"tggsolve/state"
	"tggsolve/state/graph"
)

type transientOptions = solve.TransientOptions

func parseRats(list string) []*big.Rat {
	var xs []*big.Rat
	for s := range strings.FieldsSeq(list) {
		xs = append(xs, ParseRat(s))
	}
	return xs
}

func solveTransient(m ctmc.Model, times string, options transientOptions) *solve.TransientResult {
	options.Times = parseRats(times)
	return Must(solve.Transient(context.Background(), m, options))
}

func listNumbers(l *solve.TransientResult) []solve.Number {
	all := slices.Clone(l.Quantiles)
	for _, point := range l.Points {
		totals := []solve.Number{point.Finished, point.NoLeader, point.MeanSurvivors}
		all = slices.Concat(all, totals, point.Elected, point.Survivors, point.States)
	}
	return all
}

// assertCorrectlyRounded compares a number with one known to many more digits.
func assertCorrectlyRounded(t *testing.T, reference string, actual solve.Number, minDigitCount int) {
	t.Helper()
	if actual.IsUpperBound() {
		require.Negative(t, ParseRat(reference).Cmp(ParseRat(actual.String()[1:])), "%s is not %v", reference, actual)
		require.Negative(t, ParseRat(reference).Cmp(ParseRat("1e-260")))
		return
	}
	mantissa, _, _ := strings.Cut(actual.String(), "e")
	digits := len(strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "0"))
	require.Equal(t, numeral.RoundRat(ParseRat(reference), max(1, digits)).String(), actual.String())
	require.True(t, reference == "0" || digits >= minDigitCount, "%v has too few digits", actual)
}

func TestTransientMatchesReferenceValues(t *testing.T) {
	for _, c := range LoadCases("transient") {
		optionSets := []transientOptions{{Method: solve.ODE}}
		for _, e := range listEngines(c.BuildModel()) {
			optionSets = append(optionSets, transientOptions{Engine: e, Digits: 35})
		}
		for _, options := range optionSets {
			point := solveTransient(c.BuildModel(), c.T, options).Points[0]
			assertCorrectlyRounded(t, c.Finished, point.Finished, max(10, options.Digits))
			for v, expected := range c.Elected {
				assertCorrectlyRounded(t, expected, point.Elected[v], max(10, options.Digits))
			}
		}
	}
}

func TestMethodsAgreeInEveryDigit(t *testing.T) {
	const times = "0 1e-30 1e-400 1/1000 0.7 3 40 500"
	levels := parseRats("1e-20 1/3 0.999999999999999999")
	require.NoError(t, quick.Check(func(seed int64) bool {
		m := NewRandomModelOfAnyClass(seed, 9)
		reference := solveTransient(m, times, transientOptions{Digits: 40, States: true, Quantiles: levels})
		ode := solveTransient(m, times, transientOptions{Method: solve.ODE, States: true, Quantiles: levels})
		require.Equal(t, reference.ListedStates, ode.ListedStates)
		expected, actual := listNumbers(reference), listNumbers(ode)
		require.Len(t, actual, len(expected))
		for i := range expected {
			assertCorrectlyRounded(t, expected[i].String(), actual[i], 7)
		}
		return ode.MassDefect < 1e-11
	}, NewQuickConfig(40)))
}

func TestEnginesFindEqualFormulas(t *testing.T) {
	require.NoError(t, quick.Check(func(seed int64, constant bool) bool {
		m := ctmc.Model{Graph: NewRandomGraph(seed, 14)}
		if seed%2 == 0 {
			m = NewRandomTreeModel(seed, 9)
		}
		if constant {
			m.Rate = graph.ConstantRate
		}
		fromStates := solveTransient(m, "0 1/7 2 1e9", transientOptions{Digits: 30, Engine: solve.States})
		fromTree := solveTransient(m, "0 1/7 2 1e9", transientOptions{Digits: 30, Engine: solve.Tree})
		return fromStates.Finished.Equal(fromTree.Finished) &&
			assert.Equal(t, listNumbers(fromStates), listNumbers(fromTree))
	}, NewQuickConfig(40)))
}

func TestTransientMatchesMatrixExponential(t *testing.T) {
	require.NoError(t, quick.Check(func(seed int64) bool {
		m := NewRandomModel(seed, 7)
		var expected mat.Dense
		expected.Scale(1.5, Must(ctmc.NewGenerator(t.Context(), m, ctmc.Options{}, false)))
		expected.Exp(mat.DenseCopyOf(&expected))
		for _, method := range []solve.Method{solve.ODE, solve.Formulas} {
			result := solveTransient(m, "1.5", transientOptions{Method: method, States: true})
			for i, actual := range result.Points[0].States {
				require.InDelta(t, expected.At(0, i), actual.Float64(), 1e-10)
			}
		}
		return true
	}, NewQuickConfig(30)))
}

func TestTransientMatchesClosedForms(t *testing.T) {
	g := Must(state.Triangle(6))
	tree := Must(ctmc.Model{Graph: g}.Compile()).Tree
	n, x := float64(g.Len()), math.Exp(-0.8)
	for _, method := range []solve.Method{solve.ODE, solve.Formulas} {
		result := solveTransient(ctmc.Model{Graph: g}, "0.8", transientOptions{Method: method, States: true})
		point, finished := result.Points[0], math.Pow(1-x, n)+n*x*math.Pow(1-x, n-1)
		assert.InEpsilon(t, finished, point.Finished.Float64(), 1e-10)
		assert.InEpsilon(t, finished/n, point.Elected[3].Float64(), 1e-10)
		for i, s := range result.ListedStates {
			// A state's leaves are its survivors with one surviving tree neighbour.
			survivors, leafCount := s.ListSurvivors(), 0.0
			for _, v := range survivors {
				isRemoved := func(u int32) bool { return !s.IsAlive(int(u)) }
				neighbors := slices.DeleteFunc(tree.AppendNeighbors(nil, v), isRemoved)
				if len(neighbors) == 1 {
					leafCount++
				}
			}
			if len(survivors) > 1 {
				expected := math.Pow(x, leafCount) * math.Pow(1-x, n-float64(len(survivors)))
				require.InEpsilon(t, expected, point.States[i].Float64(), 1e-9)
			}
		}
	}
}

// The values are mpmath's.
func TestManyDigits(t *testing.T) {
	t.Run("early time", func(t *testing.T) {
		result := solveTransient(ctmc.Model{Graph: Must(state.Hexagon(3))}, "1/1000", transientOptions{Digits: 100})
		const expected = "1.881195149521612160394396303117093111996213104443142914649988" +
			"095402538315391113043353709897674062292e-53"
		assert.Equal(t, expected, result.Points[0].Finished.String())
	})
	t.Run("late time", func(t *testing.T) {
		m := ctmc.Model{Graph: Must(state.Path(3))}
		result := solveTransient(m, "745", transientOptions{Digits: 100, States: true})
		const expected = "7.965663645795476804143119311262407500911816210920512155618879" +
			"825809834233028586690167775731950643682e-648"
		assert.Equal(t, expected, result.Points[0].States[0].String())
	})
	t.Run("quantile", func(t *testing.T) {
		options := transientOptions{Digits: 50, Quantiles: parseRats("0.5")}
		result := solveTransient(ctmc.Model{Graph: NewCounterexampleGraph()}, "", options)
		assert.Equal(t, "1.1589670285784069830958301212905906899454668990651", result.Quantiles[0].String())
	})
}

func TestRoundingTieGetsExtraDigit(t *testing.T) {
	options := transientOptions{Method: solve.Formulas, Digits: 2}
	point := solveTransient(ctmc.Model{Graph: Must(state.Path(8))}, "1e9", options).Points[0]
	assert.Equal(t, "0.125", point.Elected[0].String())
}

func TestLateTimes(t *testing.T) {
	m := ctmc.Model{Graph: NewCounterexampleGraph()}
	ode := solveTransient(m, "1e9", transientOptions{Method: solve.ODE, Digits: 6}).Points[0]
	assert.Equal(t, "1.00000 0.200000 <1e-289", fmt.Sprint(ode.Finished, ode.Elected[0], ode.Survivors[1]))
}

func TestMassDefectReportsTruncation(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Triangle(5))}
	result := solveTransient(m, "2", transientOptions{Method: solve.ODE, Tolerance: 0.5})
	assert.Positive(t, result.MassDefect)
	assert.Less(t, result.MassDefect, result.Tolerance)
}

func TestTransientIsIndependentOfWorkerCount(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Triangle(8))}
	expected := solveTransient(m, "1", transientOptions{Workers: 1})
	assert.Equal(t, expected, solveTransient(m, "1", transientOptions{Workers: 3}))
}

func TestTransientRejectsInvalidOptions(t *testing.T) {
	for expected, options := range map[string]transientOptions{
		"time -1/2 is negative":          {Times: parseRats("-1/2")},
		"the time is 10,000,000,000,000": {Times: parseRats("1e13")},
		"strictly between 0 and 1":       {Quantiles: parseRats("1")},
		"rounding error bound":           {Method: solve.ODE, Tolerance: 1e-16},
		"cannot certify 30 digits":       {Method: solve.ODE, Digits: 30},
		"cannot be listed":               {Engine: solve.Tree, States: true},
		"15, which exceeds the limit":    {Method: solve.ODE, MaxStates: 5},
		"is nil":                         {Times: []*big.Rat{nil}},
		"solve.Method(9)":                {Method: 9},
		"tail probability":               {Method: solve.ODE, Quantiles: parseRats("1e-400")},
	} {
		t.Run(expected, func(t *testing.T) {
			_, err := solve.Transient(t.Context(), ctmc.Model{Graph: NewCounterexampleGraph()}, options)
			assert.ErrorContains(t, err, expected)
		})
	}
}

func TestDivideTimeRange(t *testing.T) {
	assert.Equal(t, []string{"0", "3/2", "3"}, FormatRats(Must(solve.DivideTimeRange(big.NewRat(3, 1), 2))...))
	_, err := solve.DivideTimeRange(big.NewRat(3, 1), 0)
	assert.ErrorContains(t, err, "stepCount is 0")
}

func TestChooseTimeRangeScalesWithRates(t *testing.T) {
	for expected, weights := range map[string][]uint32{
		"1 20": {1}, "3 15": {1, 1}, "3/1000 15": {1000, 1000}, "3/1000000 15": {1_000_000, 1_000_000},
	} {
		t.Run(expected, func(t *testing.T) {
			m := ctmc.Model{Graph: Must(state.Path(len(weights))), Weights: weights}
			end, stepCount, err := solve.ChooseTimeRange(t.Context(), m, ctmc.Options{})
			require.NoError(t, err)
			assert.Equal(t, expected, fmt.Sprint(end.RatString(), " ", stepCount))
		})
	}
}

func TestFormulasWithLargeWeights(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Path(3)), Weights: []uint32{1, 1_000_000, 1}}
	for _, engine := range []solve.Engine{solve.States, solve.Tree} {
		t.Run(engine.String(), func(t *testing.T) {
			options := transientOptions{Engine: engine, Method: solve.Formulas, MemoryLimit: 1 << 20}
			result := solveTransient(m, "0 1", options)
			// The first removal has rate 2, and the second has rate 1000002.
			assert.Equal(t, "1 - 500001/500000*exp(-2*t) + 1/500000*exp(-1000002*t)", result.Finished.String())
			assert.Equal(t, "0 0.864664446093", fmt.Sprint(result.Points[0].Finished, result.Points[1].Finished))
		})
	}
	t.Run("methods agree", func(t *testing.T) {
		m := ctmc.Model{Graph: Must(state.Triangle(3)), Weights: []uint32{900, 17, 300, 1, 555, 1000}}
		expected := listNumbers(solveTransient(m, "0 1e-9 0.001 0.02", transientOptions{Digits: 40}))
		ode := solveTransient(m, "0 1e-9 0.001 0.02", transientOptions{Method: solve.ODE})
		for i, actual := range listNumbers(ode) {
			assertCorrectlyRounded(t, expected[i].String(), actual, 7)
		}
	})
	t.Run("the exponent is limited", func(t *testing.T) {
		m := ctmc.Model{Graph: Must(state.Path(2)), Weights: []uint32{1, 100_000_000}}
		_, err := solve.Transient(t.Context(), m, transientOptions{Method: solve.Formulas, Times: parseRats("1e12")})
		assert.ErrorContains(t, err, "the greatest rate times the time")
	})
}

func TestTransientChoosesTheDefaultRange(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Triangle(3)), Rate: newPowerRate(-1)}
	end, stepCount, err := solve.ChooseTimeRange(t.Context(), m, ctmc.Options{})
	require.NoError(t, err)
	for _, options := range []transientOptions{{Method: solve.ODE}, {Engine: solve.Tree}, {StepCount: 3}} {
		options.ChoosesTimes = true
		points := solveTransient(m, "", options).Points
		assert.Len(t, points, 1+cmp.Or(options.StepCount, stepCount))
		assert.Equal(t, end.RatString(), points[len(points)-1].T.RatString())
	}
}

// newPowerRate returns the law weight^exponent, for an exponent of −1 or more.
func newPowerRate(exponent int) graph.Rate {
	name := fmt.Sprint("power ", exponent)
	return graph.NewRate(name, false, func(weight graph.Fraction, _ int) (graph.Fraction, error) {
		rate := graph.NewInteger(1).Quo(weight)
		for range exponent + 1 {
			rate = rate.Mul(weight)
		}
		return rate, nil
	})
}

// newAffineRate returns the law slope × weight + offset.
func newAffineRate(slope, offset string) graph.Rate {
	return graph.NewRate(slope+" weight + "+offset, false, func(weight graph.Fraction, _ int) (graph.Fraction, error) {
		return weight.Mul(graph.NewFraction(ParseRat(slope))).Add(graph.NewFraction(ParseRat(offset))), nil
	})
}

func TestTransientAtRationalRates(t *testing.T) {
	const times = "0 1/1000 0.7 3 40"
	beyondWords := newAffineRate("1", "1/10000000019")
	for _, rate := range []graph.Rate{newPowerRate(-1), newPowerRate(2), newAffineRate("2/3", "0"), beyondWords} {
		t.Run(rate.String(), func(t *testing.T) {
			for seed := range int64(8) {
				m := NewRandomModel(seed, 7)
				m.Rate = rate
				assertMatchesReference(t, m)
				options := transientOptions{Digits: 40, Engine: solve.States, Quantiles: parseRats("1/3")}
				expected := solveTransient(m, times, options)
				for _, options.Engine = range listEngines(m) {
					require.Equal(t, listNumbers(expected), listNumbers(solveTransient(m, times, options)))
				}
				ode := solveTransient(m, times, transientOptions{Method: solve.ODE, Quantiles: options.Quantiles})
				for i, reference := range listNumbers(expected) {
					assertCorrectlyRounded(t, reference.String(), listNumbers(ode)[i], 7)
				}
				survival := poly.One.Sub(expected.Finished)
				require.Equal(t, SolveReference(m).Mean.RatString(), poly.Solve(0, survival).ComputeLimit().RatString())
			}
		})
	}
}

func TestTransientStartsAfterHistory(t *testing.T) {
	m := ctmc.Model{Graph: Must(state.Path(3)), History: []graph.Step{{Vertex: 0}}}
	for _, method := range []solve.Method{solve.ODE, solve.Formulas} {
		t.Run(method.String(), func(t *testing.T) {
			// The survivors have rates 2 and 1, and e^−3 is 0.04979.
			point := solveTransient(m, "1", transientOptions{Method: method, Digits: 4}).Points[0]
			actual := fmt.Sprint(point.Elected, point.Survivors, point.MeanSurvivors)
			assert.Equal(t, "[0 0.3167 0.6335] [0.9502 0.04979 0] 1.050", actual)
		})
	}
}

func TestSkipSurvivorsKeepsOtherValues(t *testing.T) {
	m := ctmc.Model{Graph: NewCounterexampleGraph()}
	for _, options := range []transientOptions{{}, {Method: solve.Formulas}, {Engine: solve.Tree}} {
		expected := solveTransient(m, "1", options).Points[0]
		require.NotNil(t, expected.Survivors)
		expected.Survivors, options.SkipSurvivors = nil, true
		assert.Equal(t, expected, solveTransient(m, "1", options).Points[0])
	}
}
