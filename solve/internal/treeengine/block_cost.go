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
	blockBytes       = 400
	// blockGrowth is the factor in the blocks, and blockGrowth·labellingGrowth that
	// in their transitions, for each vertex of a clique.
	blockGrowth, labellingGrowth = 2.5, 1.3
)

// estimateBlockCost predicts [findBlockFormulas] from the cliques. Under the weight rate it
// assumes short polynomials, and the work limit stops a run in which they are long.
func estimateBlockCost(election *compiled.Election) Cost {
	earlier, parents := listEarlierNeighbors(election.Graph, election.Twins.Order())
	var blockCount, transitionCount float64
	for _, neighbors := range earlier {
		cliqueSize := float64(len(neighbors) + 1)
		if cliqueSize > maxCliqueSize {
			return Cost{Operations: math.MaxFloat64}
		}
		blockCount += math.Pow(blockGrowth, cliqueSize)
		transitionCount += math.Pow(blockGrowth*labellingGrowth, cliqueSize)
	}
	cost := Cost{Operations: blockOperations * transitionCount, Bytes: blockBytes * blockCount, Margin: powerMargin}
	if election.Rate == graph.WeightRate {
		return cost
	}
	// The polynomials are about as long as those of leaf removal on the elimination tree.
	shapes := make([]shape, len(parents))
	var productCost float64
	for _, v := range slices.Backward(election.Twins.Order()[1:]) {
		shapes[v] = shapes[v].applyDelay(1)
		shapes[parents[v]] = shapes[parents[v]].multiply(shapes[v])
	}
	whole := shapes[election.Twins.Order()[0]]
	for _, v := range election.Twins.Order()[1:] {
		productCost += poly.EstimateProduct(whole.divide(shapes[v]).estimateSize(), shapes[v].estimateSize())
	}
	cost.Operations += transitionCount * (whole.estimateSize().EstimatePass() + productCost/float64(len(parents)))
	cost.Bytes += blockCount * whole.estimateSize().CountBytes() / 2
	return cost
}
