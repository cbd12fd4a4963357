package treeengine

import (
	"math"
	"slices"

	"tggsolve/solve/internal/poly"
	"tggsolve/state/graph"
)

// A Cost is an estimate of what a computation needs.
type Cost struct {
	Operations float64 // of about a nanosecond on one core
	Bytes      float64
}

// The constants are calibrated by BenchmarkCostEstimate, which reports actual over estimated time.
const (
	sparseOperationsPerVertex = 600
	sparseBytesPerVertex      = 150
	reductionOperations       = 50_000 // for each integral, apart from its words
	gcdOperationsPerSquare    = 30     // of the words
)

// ExpectsSparseFormulas reports whether each F is likely to have one term. It only selects
// between two general algorithms and their cost estimates, so no result depends on it.
func ExpectsSparseFormulas(election *graph.Election) bool {
	return election.Rate == graph.WeightRate && election.HasUnitWeights() || election.Graph.Len() == 1
}

// estimateUpwardPass returns the shape of F for each vertex, and that of the whole tree at the root.
func estimateUpwardPass(tree *graph.Tree, law graph.Rate, getRate func(u, v int) uint32) (shapes []shape, cost Cost) {
	shapes = slices.Repeat([]shape{{hasWeightRates: law == graph.WeightRate}}, len(tree.Order))
	for _, v := range slices.Backward(tree.Order[1:]) {
		parent := tree.Parent[v]
		s := shapes[v].applyDelay(float64(getRate(int(v), int(parent))))
		size := s.estimateSize()
		cost.Operations += size.EstimatePass() + poly.EstimateProduct(shapes[parent].estimateSize(), size)
		cost.Bytes += 1.5 * size.CountBytes() // F, and G where it is a product
		shapes[parent] = shapes[parent].multiply(s)
		s.rates = nil
		shapes[v] = s
	}
	return shapes, cost
}

func estimateSparseCost(election *graph.Election) Cost {
	vertexCount := float64(election.Graph.Len())
	return Cost{Operations: sparseOperationsPerVertex * vertexCount, Bytes: sparseBytesPerVertex * vertexCount}
}

// EstimateExactCost predicts [SolveExactly], in linear time.
func EstimateExactCost(election *graph.Election) Cost {
	cost, _ := chooseExactMethod(election)
	return cost
}

// chooseExactMethod takes the moments, unless the polynomials are short enough to form them all.
func chooseExactMethod(election *graph.Election) (cost Cost, usesMoments bool) {
	if ExpectsSparseFormulas(election) {
		return estimateSparseCost(election), false
	}
	momentCost := estimateMomentCost(election)
	if formulaCost := EstimateFormulaCost(election, 0); formulaCost.Operations <= momentCost.Operations {
		return formulaCost, false
	}
	return momentCost, true
}

func estimateMomentCost(election *graph.Election) Cost {
	tree, _ := rootAtPeripheralVertex(election) // the edges are those of a tree
	shapes, cost := estimateUpwardPass(tree.Tree, election.Rate, tree.getLeafRate)
	if slices.ContainsFunc(shapes, shape.hasModes) { // moments are integrals against powers of y
		return Cost{Operations: math.Inf(1)}
	}
	momentWords := 2 * shapes[0].countDenseWords()
	estimateTable := func(s shape) poly.Size { return poly.Size{Terms: s.countMonomials(), Words: momentWords} }
	for _, v := range tree.Order {
		var children shape
		for _, child := range tree.Children(v) {
			s := shapes[child]
			integralCost := poly.EstimateProduct(estimateTable(shape{}), s.estimateSize())
			reductionCost := reductionOperations + gcdOperationsPerSquare*momentWords*momentWords
			cost.Operations += 2*estimateTable(s).EstimatePass() + momentCount*(integralCost+reductionCost)
			if children.vertexCount > 0 {
				cost.Operations += poly.EstimateProduct(estimateTable(children), s.estimateSize())
				cost.Operations += poly.EstimateProduct(estimateTable(s), children.estimateSize())
			}
			children = children.multiply(s)
		}
	}
	const liveMomentTables = 4
	cost.Bytes += liveMomentTables * estimateTable(shapes[0]).CountBytes()
	return cost
}

// EstimateFormulaCost predicts [FindFormulas] with evaluation at timeCount times, in linear time.
func EstimateFormulaCost(election *graph.Election, timeCount int) Cost {
	const intervalOperations = 500
	vertexCount := float64(election.Graph.Len())
	cost := estimateSparseCost(election)
	if !ExpectsSparseFormulas(election) {
		shapes, _ := estimateUpwardPass(election.Tree, election.Rate, election.LeafRate)
		whole := shapes[0]
		const polynomialsPerEdge = 5 // G, F, two products over the edge, and a vertex's sum
		for _, s := range shapes[1:] {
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

// EstimateStateFormula predicts the size of one P_S(t) in a chain of stateCount states.
func EstimateStateFormula(election *graph.Election, stateCount float64) poly.Size {
	shapes, _ := estimateUpwardPass(election.Tree, election.Rate, election.LeafRate)
	s := shapes[0]
	if s.hasModes() { // it has a mode for each exit rate on the way to S
		const ancestorFraction = 0.1
		s.modeCount = min(s.yDegree+1, 1+ancestorFraction*stateCount, s.modeCount*s.vertexCount)
	}
	return s.estimateSize()
}
