package solve_test

import (
	"fmt"
	"math/big"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

func newTriangleModel(side int) ctmc.Model { return ctmc.Model{Graph: Must(state.Triangle(side))} }

var hexagon5 = ctmc.Model{Graph: Must(state.Hexagon(5))}

func prepareExact(b *testing.B, m ctmc.Model, options solve.Options) func() {
	return func() { Must(solve.Exact(b.Context(), m, options)) }
}

var byStates, byTree = solve.Options{Engine: solve.States}, solve.Options{Engine: solve.Tree}

func prepareTransient(b *testing.B, m ctmc.Model, method solve.Method, timeCount int) func() {
	times := Must(solve.DivideTimeRange(big.NewRat(1, 1), timeCount))[1:]
	options := solve.TransientOptions{Method: method, Engine: solve.States, Times: times}
	return func() { Must(solve.Transient(b.Context(), m, options)) }
}

func listArithmeticModels() []ctmc.Model {
	g := newTriangleModel(9).Graph
	return []ctmc.Model{
		{Graph: g},
		{Graph: newTriangleModel(12).Graph, Rules: state.Printed()},
		{Graph: g, Rate: graph.ConstantRate},
	}
}

func runForEachModel(b *testing.B, models []ctmc.Model, run func(*testing.B, ctmc.Model)) {
	for _, m := range models {
		name := fmt.Sprintf("%s/%v/%d-vertices", m.ResolveRules().GetName(), m.Rate, m.Graph.Len())
		b.Run(name, func(b *testing.B) { run(b, m) })
	}
}

func BenchmarkReferenceOverStates(b *testing.B) {
	runForEachModel(b, listArithmeticModels(), func(b *testing.B, m ctmc.Model) {
		ReportRatio(b, func() { SolveReference(m) }, prepareExact(b, m, byStates))
	})
}

func BenchmarkExactOverDecimals(b *testing.B) {
	runForEachModel(b, listArithmeticModels(), func(b *testing.B, m ctmc.Model) {
		decimals := solve.Options{Engine: solve.States, DecimalDigits: 8}
		ReportRatio(b, prepareExact(b, m, byStates), prepareExact(b, m, decimals))
	})
}

func BenchmarkOneWorkerOverTwo(b *testing.B) {
	prepareWorkers := func(count int) func() {
		return prepareExact(b, hexagon5, solve.Options{Engine: solve.States, Workers: count})
	}
	ReportRatio(b, prepareWorkers(1), prepareWorkers(2))
}

// reportPerTransition reports the time and the allocation of run, for each transition of m.
func reportPerTransition(b *testing.B, m ctmc.Model, run func()) {
	transitionCount := int(Must(ctmc.CountStates(b.Context(), m, ctmc.Options{})).Transitions.Int64())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		run()
	}
	runtime.ReadMemStats(&after)
	ReportTimePerItem(b, transitionCount, "transition")
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*transitionCount), "B/transition")
}

func BenchmarkStates(b *testing.B) {
	models := []ctmc.Model{
		newTriangleModel(9),
		newTriangleModel(10),
		hexagon5,
		{Graph: NewKite(8, 60)},
		{Graph: NewComb(3, 60)},
		{Graph: Must(state.Path(1000))},
		{Graph: Must(tree.NewRandom(46, 1)), Rules: tree.Rules()},
		{Graph: Must(polyominoid.NewRectangle(7, 7)), Rules: polyominoid.Rules()},
		{Graph: Must(chordal.NewRandomKTree(2, 34, 1)), Rules: chordal.Rules()},
	}
	runForEachModel(b, models, func(b *testing.B, m ctmc.Model) {
		reportPerTransition(b, m, prepareExact(b, m, byStates))
	})
}

func BenchmarkStatesOverTree(b *testing.B) {
	m := newTriangleModel(11)
	m.Rate = graph.ConstantRate
	ReportRatio(b, prepareExact(b, m, byStates), prepareExact(b, m, byTree))
}

func BenchmarkTreeTenTimesTheVertices(b *testing.B) {
	prepareRhombus := func(side int) func() {
		return prepareExact(b, ctmc.Model{Graph: Must(state.Rhombus(side, side))}, byTree)
	}
	ReportRatio(b, prepareRhombus(1000), prepareRhombus(316))
}

func BenchmarkDenseExpOverODE(b *testing.B) {
	m := newTriangleModel(6)
	q := mat.DenseCopyOf(Must(ctmc.NewGenerator(b.Context(), m, ctmc.Options{}, false)))
	ReportRatio(b, func() { new(mat.Dense).Exp(q) }, prepareTransient(b, m, solve.ODE, 1))
}

func BenchmarkODE(b *testing.B) {
	for side := 7; side <= 10; side++ {
		m := newTriangleModel(side)
		b.Run(fmt.Sprint("triangle:", side), func(b *testing.B) {
			reportPerTransition(b, m, prepareTransient(b, m, solve.ODE, 1))
		})
	}
}

func BenchmarkThousandTimesOverOne(b *testing.B) {
	m := newTriangleModel(9)
	ReportRatio(b, prepareTransient(b, m, solve.ODE, 1000), prepareTransient(b, m, solve.ODE, 1))
}

func BenchmarkFormulasOverProbabilities(b *testing.B) {
	ReportRatio(b, prepareTransient(b, hexagon5, solve.Formulas, 1), prepareExact(b, hexagon5, byStates))
}
