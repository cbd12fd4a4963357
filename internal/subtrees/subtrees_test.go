package subtrees_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/internal/subtrees"
	. "tggsolve/internal/testkit"
	"tggsolve/state/graph"
)

// A star with k leaves has 2^k + k subtrees, and k·2^(k−1) + k ways to remove a leaf.
func TestCountSubtreesOfStar(t *testing.T) {
	const leafCount = 200
	var edges [][2]int
	for leaf := range leafCount {
		edges = append(edges, [2]int{7, (8 + leaf) % (leafCount + 1)})
	}
	tree := Must(graph.NewTree(leafCount+1, Must(graph.NewAdjacency(leafCount+1, edges)).AppendNeighbors))
	subtreeCount, removalCount := subtrees.Count(tree)
	k := big.NewInt(leafCount)
	assert.Equal(t, new(big.Int).Lsh(big.NewInt(1), leafCount), subtreeCount.Sub(subtreeCount, k))
	assert.Equal(t, new(big.Int).Lsh(k, leafCount-1), removalCount.Sub(removalCount, k))
}
