package treeengine

import (
	"math"
	"slices"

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
	termOperations            = 200 // for each product of two terms, apart from their words
	wordProductOperations     = 0.7 // for each product of two words
	solveOperationsPerWord    = 30
	reductionOperations       = 50_000 // for each integral, apart from its words
	termBytes                 = 64
	// density is the fraction of the monomials within its degrees that a polynomial has.
	density = 0.6
)

// ExpectsSparseFormulas reports whether each F is likely to have one term. It only selects
// between two general algorithms and their cost estimates, so no result depends on it.
func ExpectsSparseFormulas(election *graph.Election) bool {
	return election.Rate == graph.WeightRate && election.HasUnitWeights() || election.Graph.Len() == 1
}

// A shape predicts the size of a dense polynomial from the tree alone.
type shape struct {
	tDegree, yDegree, vertexCount float64
	hasWeightRates                bool // then no rate repeats, and the powers of y start at vertexCount
}

func (s shape) add(other shape) shape {
	return shape{
		tDegree:        s.tDegree + other.tDegree,
		yDegree:        s.yDegree + other.yDegree,
		vertexCount:    s.vertexCount + other.vertexCount,
		hasWeightRates: other.hasWeightRates,
	}
}

// subtract returns about the shape of the rest of the tree.
func (s shape) subtract(part shape) shape {
	return shape{
		tDegree:        s.tDegree - part.tDegree,
		yDegree:        max(1, s.yDegree-part.yDegree),
		vertexCount:    s.vertexCount - part.vertexCount,
		hasWeightRates: s.hasWeightRates,
	}
}

// applyDelay returns the shape of F for a G of shape s. A rate that G already has adds a power of t.
func (s shape) applyDelay(rate uint32) shape {
	if float64(rate) <= s.yDegree {
		s.tDegree++
	}
	s.yDegree = max(s.yDegree, float64(rate))
	s.vertexCount++
	return s
}

// countMonomials estimates the size of a dense table within the degrees of s.
func (s shape) countMonomials() float64 { return 1 + density*(s.tDegree+1)*s.yDegree }

func (s shape) countTerms() float64 {
	if s.hasWeightRates {
		return 1 + max(0, s.yDegree-s.vertexCount)
	}
	return s.countMonomials()
}

// countWords estimates a coefficient. Each power of t brings a factor of about
// lcm(1, …, yDegree) into the denominator, and a factorial. With few terms, each brings
// only one factor for each branching on a path, of which a solid shape has about √n.
func (s shape) countWords() float64 {
	bitsForFewTerms := s.countTerms() * math.Log2(1+s.yDegree) * math.Sqrt(s.vertexCount)
	return min(s.countDenseWords(), 1+bitsForFewTerms/64)
}

func (s shape) countDenseWords() float64 {
	const lcmBitsPerDegree = 0.7
	lcmCount := s.tDegree + math.Log2(1+s.vertexCount)
	return 1 + (lcmCount*lcmBitsPerDegree*s.yDegree+s.tDegree*math.Log2(1+s.tDegree)/2)/64
}

func (s shape) countBytes() float64 { return s.countTerms() * (termBytes + 8*s.countWords()) }

func estimateProduct(a, b shape, aWords float64) float64 {
	return a.countTerms() * b.countTerms() * (termOperations + wordProductOperations*aWords*b.countWords())
}

// estimateMomentProduct is for the moments on the support of a, of a product with b.
func estimateMomentProduct(a, b shape, momentWords float64) float64 {
	return estimateProduct(a, b, momentWords) * a.countMonomials() / a.countTerms()
}

// estimateUpwardPass returns the shape of F for each vertex, and that of the whole tree at the root.
func estimateUpwardPass(tree *graph.Tree, law graph.Rate, getRate func(u, v int) uint32) (shapes []shape, cost Cost) {
	shapes = slices.Repeat([]shape{{hasWeightRates: law == graph.WeightRate}}, len(tree.Order))
	for _, v := range slices.Backward(tree.Order[1:]) {
		parent := tree.Parent[v]
		s := shapes[v].applyDelay(getRate(int(v), int(parent)))
		cost.Operations += s.countTerms() * (termOperations + solveOperationsPerWord*s.countWords())
		cost.Operations += estimateProduct(shapes[parent], s, shapes[parent].countWords())
		cost.Bytes += 1.5 * s.countBytes() // F, and G where it is a product
		shapes[v] = s
		shapes[parent] = shapes[parent].add(s)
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
	if election.Rate != graph.WeightRate {
		return momentCost, true
	}
	if formulaCost := EstimateFormulaCost(election, 0); formulaCost.Operations < momentCost.Operations {
		return formulaCost, false
	}
	return momentCost, true
}

func estimateMomentCost(election *graph.Election) Cost {
	tree, _ := rootAtPeripheralVertex(election) // the edges are those of a tree
	shapes, cost := estimateUpwardPass(tree.Tree, election.Rate, tree.getLeafRate)
	momentWords := 2 * shapes[0].countDenseWords()
	for _, v := range tree.Order {
		var children shape
		for _, child := range tree.Children(v) {
			s := shapes[child]
			cost.Operations += s.countMonomials() * (termOperations + 2*solveOperationsPerWord*momentWords)
			cost.Operations += momentCount * estimateProduct(shape{}, s, momentWords)
			reductionCost := reductionOperations + solveOperationsPerWord*momentWords*momentWords
			cost.Operations += momentCount * reductionCost
			if children.vertexCount > 0 {
				cost.Operations += estimateMomentProduct(children, s, momentWords)
				cost.Operations += estimateMomentProduct(s, children, momentWords)
			}
			children = children.add(s)
		}
	}
	const liveMomentTables = 4
	cost.Bytes += liveMomentTables * shapes[0].countMonomials() * (termBytes + 8*momentWords)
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
			cost.Operations += 3 * estimateProduct(whole.subtract(s), s, whole.subtract(s).countWords())
			cost.Operations += polynomialsPerEdge * whole.countTerms() * solveOperationsPerWord * whole.countWords()
			cost.Operations += 3 * float64(timeCount) * whole.countTerms() * intervalOperations
			cost.Bytes += polynomialsPerEdge * whole.countBytes()
		}
	}
	if vertexCount <= MaxVerticesForSurvivorDistribution {
		cost.Operations += float64(timeCount) * vertexCount * vertexCount * intervalOperations
	}
	return cost
}

// EstimateFormulaSize predicts the terms of one state's P_S(t), and the words of a coefficient.
func EstimateFormulaSize(election *graph.Election) (termCount, wordCount float64) {
	shapes, _ := estimateUpwardPass(election.Tree, election.Rate, election.LeafRate)
	return shapes[0].countTerms(), shapes[0].countWords()
}
