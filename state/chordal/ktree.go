package chordal

import (
	"fmt"
	"math/rand/v2"

	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// NewRandomKTree returns a k-tree that seed determines. It starts from a clique of
// k vertices, and joins each further vertex to a uniformly random clique of k vertices.
func NewRandomKTree(k, vertexCount int, seed uint64) (*graph.Adjacency, error) {
	if k < 1 {
		return nil, fmt.Errorf("k is %d; expected at least 1", k)
	}
	if vertexCount <= k {
		return nil, fmt.Errorf("vertex count is %d; a %d-tree has more than %d vertices", vertexCount, k, k)
	}
	if err := limits.CheckVertexCount(vertexCount); err != nil {
		return nil, err
	}
	initialEdgeCount := k * (k - 1) / 2
	edgeCount := initialEdgeCount + k*(vertexCount-k)
	if err := limits.CheckEdgeCount(edgeCount); err != nil {
		return nil, err
	}
	edges := make([][2]int, 0, edgeCount)
	for v := range k + 1 {
		for u := range v {
			edges = append(edges, [2]int{u, v})
		}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for v := k + 1; v < vertexCount; v++ {
		// Apart from the initial one, each k-clique corresponds to a later edge (u, w):
		// it is the clique to which w was joined, with w substituted for u.
		laterEdges := edges[initialEdgeCount:]
		index := random.IntN(len(laterEdges)+1) - 1
		start := max(index, 0) / k * k
		for i := start; i < start+k; i++ {
			u := laterEdges[i][0]
			if i == index {
				u = laterEdges[i][1]
			}
			edges = append(edges, [2]int{u, v})
		}
	}
	return graph.NewAdjacency(vertexCount, edges)
}
