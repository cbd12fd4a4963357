package treeengine

import (
	"math"
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/internal/poly"
	"tggsolve/state/graph"
)

// A Cost is an estimate of what a computation needs.
type Cost struct {
	Operations float64 // of about a nanosecond on one core
	Bytes      float64
	Margin     float64 // the factor by which Operations can exceed what a run counts
}

// The constants are calibrated by BenchmarkCostEstimate, which reports actual over estimated time.
const (
	sparseOperationsPerVertex = 600
	sparseBytesPerVertex      = 150
	reductionOperations       = 50_000 // for each integral, apart from its words
	gcdOperationsPerSquare    = 30     // of the words
)

// The margins cover the greatest ratios of estimate to count on stars, brooms, spiders, paths and random
// trees, under several rates and weights. The number of distinct exponentials is the hardest to predict.
const momentMargin, powerMargin, modeMargin = 5, 30, 100

// ExpectsSparseFormulas reports whether each F is likely to have one term. It only selects
// between two general algorithms and their cost estimates, so no result depends on it.
func ExpectsSparseFormulas(election *compiled.Election) bool {
	return newTrueRates(election).expectsSparseFormulas()
}

// estimateUpwardPass returns the shape of F for each vertex, and that of the whole tree at the root.
func estimateUpwardPass(tree rootedTree) (shapes []shape, cost Cost) {
	one := shape{hasWeightRates: tree.rates.election.Rate == graph.WeightRate, hasFractions: tree.rates.timeScale != 1}
	shapes = slices.Repeat([]shape{one}, len(tree.Order))
	for _, v := range slices.Backward(tree.Order[1:]) {
		parent := tree.Parent[v]
		s := shapes[v].applyDelay(float64(tree.leafRate(int(v), int(parent))))
		size := s.estimateSize()
		cost.Operations += size.EstimatePass() + poly.EstimateProduct(shapes[parent].estimateSize(), size)
		cost.Bytes += 1.5 * size.CountBytes() // F, and G where it is a product
		shapes[parent] = shapes[parent].multiply(s)
		s.rates = nil
		shapes[v] = s
	}
	return shapes, cost
}

func estimateSparseCost(election *compiled.Election) Cost {
	vertexCount := float64(election.Graph.Len())
	return Cost{
		Operations: sparseOperationsPerVertex * vertexCount, Bytes: sparseBytesPerVertex * vertexCount, Margin: 1,
	}
}

// EstimateExactCost predicts [SolveExactly], in linear time.
func EstimateExactCost(election *compiled.Election) Cost {
	if election.Twins != nil {
		return estimateBlockCost(election)
	}
	rates, _ := newReducedRates(election)
	cost, _ := chooseExactMethod(rates)
	return cost
}

// chooseExactMethod takes the moments, unless the polynomials are short enough to form them all.
func chooseExactMethod(rates edgeRates) (cost Cost, usesMoments bool) {
	if rates.expectsSparseFormulas() {
		return estimateSparseCost(rates.election), false
	}
	momentCost := estimateMomentCost(rates)
	if formulaCost := estimateBranchCost(rates, 0); formulaCost.Operations <= momentCost.Operations {
		return formulaCost, false
	}
	return momentCost, true
}

func estimateMomentCost(rates edgeRates) Cost {
	tree, _ := rates.rootAtPeripheralVertex() // the edges are those of a tree
	shapes, cost := estimateUpwardPass(tree)
	if slices.ContainsFunc(shapes, shape.hasModes) { // moments are integrals against powers of y
		return Cost{Operations: math.Inf(1)}
	}
	momentWords := 2 * shapes[0].countDenseWords()
	estimateTable := func(s shape) poly.Size { return poly.Size{Terms: s.countMonomials(), Words: momentWords} }
	for _, v := range tree.Order {
		var children shape
		for _, child := range tree.Children(v) {
			s := shapes[child]
			cost.Operations += estimateEdgeCost(estimateTable(s), s.estimateSize())
			if children.vertexCount > 0 {
				cost.Operations += poly.EstimateProduct(estimateTable(children), s.estimateSize())
				cost.Operations += poly.EstimateProduct(estimateTable(s), children.estimateSize())
			}
			children = children.multiply(s)
		}
	}
	cost.Margin = momentMargin
	const liveMomentTables = 4
	cost.Bytes += liveMomentTables * estimateTable(shapes[0]).CountBytes()
	return cost
}

// estimateEdgeCost returns the operations to pass a table of moments down an edge, and
// to integrate it against the polynomial of the branch below.
func estimateEdgeCost(table, branch poly.Size) float64 {
	integralCost := poly.EstimateProduct(poly.Size{Terms: 1, Words: table.Words}, branch)
	reductionCost := reductionOperations + gcdOperationsPerSquare*table.Words*table.Words
	return 2*table.EstimatePass() + momentCount*(integralCost+reductionCost)
}

// EstimateFormulaCost predicts [FindFormulas] with evaluation at timeCount times, in linear time.
func EstimateFormulaCost(election *compiled.Election, timeCount int) Cost {
	if election.Twins != nil {
		return estimateBlockCost(election)
	}
	return estimateBranchCost(newTrueRates(election), timeCount)
}

func estimateBranchCost(rates edgeRates, timeCount int) Cost {
	const intervalOperations = 500
	vertexCount := float64(rates.election.Graph.Len())
	cost := estimateSparseCost(rates.election)
	if !rates.expectsSparseFormulas() {
		shapes, _ := estimateUpwardPass(rates.rootAtVertexZero())
		whole := shapes[0]
		cost.Margin = powerMargin
		if slices.ContainsFunc(shapes, shape.hasModes) {
			cost.Margin = modeMargin
		}
		const polynomialsPerEdge = 5 // G, F, two products over the edge, and a vertex's sum
		for _, v := range listEdgeOrbits(rates) {
			s := shapes[v]
			rest := whole.divide(s)
			size := whole.estimateSize()
			if whole.hasModes() {
				size = rest.multiply(s).estimateSize()
			}
			cost.Operations += 3 * poly.EstimateProduct(rest.estimateSize(), s.estimateSize())
			cost.Operations += polynomialsPerEdge * size.EstimatePass()
			cost.Operations += 3 * float64(timeCount) * size.Terms * intervalOperations
			cost.Bytes += polynomialsPerEdge * size.CountBytes()
		}
	}
	if vertexCount <= MaxVerticesForSurvivorDistribution {
		cost.Operations += float64(timeCount) * vertexCount * vertexCount * intervalOperations
	}
	return cost
}

// EstimateExitRates predicts the number of distinct exit rates in a chain of stateCount states, and the greatest.
func EstimateExitRates(election *compiled.Election, stateCount float64) (rateCount, maxRate float64) {
	s := estimateStateShape(election, stateCount)
	if !s.hasModes() {
		return min(stateCount, s.yDegree), s.yDegree
	}
	return s.modeCount, s.yDegree
}

// EstimateStateFormula predicts the size of one P_S(t), which has a term for each exit rate on the way to S.
func EstimateStateFormula(election *compiled.Election, stateCount float64) poly.Size {
	const ancestorFraction = 0.1
	return estimateStateShape(election, 1+ancestorFraction*stateCount).estimateSize()
}

// estimateStateShape returns the shape of a polynomial that has the exit rates of stateCount states.
func estimateStateShape(election *compiled.Election, stateCount float64) shape {
	shapes, _ := estimateUpwardPass(newTrueRates(election).rootAtVertexZero())
	s := shapes[0]
	s.modeCount = min(s.yDegree+1, stateCount, s.modeCount*s.vertexCount)
	return s
}
