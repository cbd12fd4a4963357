package treeengine_test

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/treeengine"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

// newWeightedRhombus gives weight 4 to one vertex in each period.
func newWeightedRhombus(side, period int) ctmc.Model {
	weights := slices.Repeat([]uint32{1}, side*side)
	for v := period / 2; v < len(weights); v += period {
		weights[v] = 4
	}
	return ctmc.Model{Graph: Must(state.Rhombus(side, side)), Weights: weights}
}

// BenchmarkCostEstimate reports the time on one core and the counted operations,
// each over the estimate. Both should be near 1.
func BenchmarkCostEstimate(b *testing.B) {
	models := map[string]ctmc.Model{
		"path":     {Graph: Must(state.Path(300))},
		"comb":     {Graph: NewComb(20, 5)},
		"kite":     {Graph: NewKite(8, 100)},
		"triangle": {Graph: Must(state.Triangle(15))},
		"rhombus":  {Graph: Must(state.Rhombus(11, 11))},
		"random":   {Graph: Must(state.Random(100, 1))},
		"star":     {Graph: Must(tree.NewStar(200)), Rules: tree.Rules()},
		"tree":     {Graph: Must(tree.NewRandom(100, 1)), Rules: tree.Rules()},
	}
	for name, m := range models {
		m.Rate = graph.ConstantRate
		models[name] = m
	}
	models["one weight"] = newWeightedRhombus(60, 3600)
	models["some weights"] = newWeightedRhombus(25, 25)
	models["many weights"] = newWeightedRhombus(16, 2)
	options := ctmc.Options{Workers: 1}
	request := solution.Request{Options: options, Times: []*big.Rat{big.NewRat(1, 1)}}
	for name, m := range models {
		election := Must(m.Compile())
		runBenchmark := func(method string, cost treeengine.Cost, run func(context.Context)) {
			b.Run(fmt.Sprint(name, "/", method), func(b *testing.B) {
				ctx := work.WithLimit(b.Context(), "the work", math.Inf(1))
				for b.Loop() {
					run(ctx)
				}
				b.ReportMetric(work.GetCount(ctx)/float64(b.N)/cost.Operations, "count/estimate")
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/cost.Operations, "actual/estimate")
			})
		}
		runBenchmark("exact", treeengine.EstimateExactCost(election), func(ctx context.Context) {
			Must(treeengine.SolveExactly(ctx, election, options, treeengine.MomentOptions{}))
		})
		runBenchmark("formulas", treeengine.EstimateFormulaCost(election, 0), func(ctx context.Context) {
			Must(treeengine.FindFormulas(ctx, election, request))
		})
	}
}
