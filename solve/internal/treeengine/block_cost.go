package treeengine

import (
	"math"
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/internal/poly"
	"tggsolve/state/graph"
)

// The constants are calibrated by BenchmarkBlocks, which reports actual over estimated time.
const (
	blockOperations  = 3000
	inflowOperations = 300
	labelOperations  = 10  // for each twin of an inflow
	blockMargin      = 100 // the estimate counts many labellings that a rule never reaches
	blockBytes       = 400
	// blockGrowth is the factor in the blocks, and blockGrowth·labellingGrowth that
	// in their transitions, for each orbit of a clique. Each further vertex of an orbit adds 1 to the first.
	blockGrowth, labellingGrowth = 2.5, 1.3
)

// estimateBlockCost predicts [findBlockFormulas] from the cliques. Under the weight rate it
// assumes short polynomials, and the work limit stops a run in which they are long.
func estimateBlockCost(election *compiled.Election) Cost {
	g, err := newOrbitGraph(election)
	if err != nil { // the run reports it
		return Cost{}
	}
	earlier, parents := listEarlierNeighbors(g, g.order)
	cost := Cost{Margin: blockMargin}
	var blockCount, transitionCount float64
	for orbit, neighbors := range earlier {
		if len(neighbors) >= maxCliqueSize {
			return Cost{Operations: math.MaxFloat64}
		}
		if g.isRemoved(int32(orbit)) {
			continue
		}
		cliqueBlockCount, surplusCount := 1.0, 0.0
		for _, member := range append(neighbors, int32(orbit)) {
			cliqueBlockCount *= blockGrowth + float64(g.sizes[member]-1)
			surplusCount += float64(g.sizes[member] - 1)
		}
		cliqueTransitionCount := cliqueBlockCount * math.Pow(labellingGrowth, float64(len(neighbors)+1))
		// Each vertex of an orbit after the first adds a term to a polynomial, and some bits to its coefficients.
		size := poly.Size{Terms: surplusCount, Words: surplusCount / 64}
		cost.Operations += cliqueTransitionCount * (blockOperations + size.EstimatePass())
		cost.Bytes += cliqueBlockCount * (blockBytes + size.CountBytes())
		blockCount += cliqueBlockCount
		transitionCount += cliqueTransitionCount
	}
	if election.Rate == graph.WeightRate {
		// Each move of a history adds a term to the polynomials of the components that contain it.
		const passesPerTransition, movesPerWord = 3, 16
		moveCount := float64(len(election.History))
		size := poly.Size{Terms: moveCount, Words: moveCount / movesPerWord}
		cost.Operations += transitionCount * passesPerTransition * size.EstimatePass()
		cost.Bytes += blockCount * size.CountBytes()
		return cost
	}
	// The polynomials are about as long as those of leaf removal on the elimination tree.
	shapes := make([]shape, len(parents))
	var productCost float64
	for _, v := range slices.Backward(g.order[1:]) {
		if !g.isRemoved(v) {
			shapes[v] = shapes[v].applyDelay(1)
		}
		shapes[parents[v]] = shapes[parents[v]].multiply(shapes[v])
	}
	whole := shapes[g.order[0]]
	for _, v := range g.order[1:] {
		productCost += poly.EstimateProduct(whole.divide(shapes[v]).estimateSize(), shapes[v].estimateSize())
	}
	cost.Operations += transitionCount * (whole.estimateSize().EstimatePass() + productCost/float64(len(parents)))
	cost.Bytes += blockCount * whole.estimateSize().CountBytes() / 2
	return cost
}
