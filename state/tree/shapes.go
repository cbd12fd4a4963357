package tree

import (
	"fmt"
	"math/rand/v2"

	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// NewStar returns the tree of vertexCount vertices in which vertex 0 is adjacent to every other.
func NewStar(vertexCount int) (*graph.Adjacency, error) {
	if err := checkVertexCount(vertexCount); err != nil {
		return nil, err
	}
	edges := make([][2]int, vertexCount-1)
	for i := range edges {
		edges[i] = [2]int{0, i + 1}
	}
	return graph.NewAdjacency(vertexCount, edges)
}

// NewRandom returns a uniformly random labelled tree that seed determines. The
// vertices are renumbered in depth-first preorder, which keeps traversals in cache.
func NewRandom(vertexCount int, seed uint64) (*graph.Adjacency, error) {
	if err := checkVertexCount(vertexCount); err != nil {
		return nil, err
	}
	// The child counts of such a tree are multinomial, as the Prüfer code shows.
	random := rand.New(rand.NewPCG(seed, 0))
	childCounts := make([]int32, vertexCount)
	for range vertexCount - 1 {
		childCounts[random.IntN(vertexCount)]++
	}
	rotation := findPreorderRotation(childCounts)
	edges := make([][2]int, 0, vertexCount-1)
	var parents []int // a stack with one element for each child that has no number yet
	for v := range vertexCount {
		if v > 0 {
			edges = append(edges, [2]int{parents[len(parents)-1], v})
			parents = parents[:len(parents)-1]
		}
		for range childCounts[(rotation+v)%vertexCount] {
			parents = append(parents, v)
		}
	}
	return graph.NewAdjacency(vertexCount, edges)
}

// findPreorderRotation returns the one rotation of childCounts that lists a tree in
// preorder. By the cycle lemma, it follows the first minimum of Σ (childCount − 1).
func findPreorderRotation(childCounts []int32) (rotation int) {
	var sum, minSum int32
	for i, childCount := range childCounts {
		sum += childCount - 1
		if sum < minSum {
			minSum = sum
			rotation = i + 1
		}
	}
	return rotation
}

func checkVertexCount(vertexCount int) error {
	if vertexCount < 1 {
		return fmt.Errorf("vertex count is %d; expected at least 1", vertexCount)
	}
	return limits.CheckVertexCount(vertexCount)
}
