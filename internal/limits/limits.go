// Package limits compares the size of a job with a limit.
package limits

import (
	"math"
	"math/big"

	"tggsolve/state/graph"
)

// Check returns a [*graph.LimitError] if required exceeds limit, and otherwise nil.
func Check(resource graph.Resource, quantity string, accuracy graph.Accuracy, required, limit float64) error {
	if !(required > limit) {
		return nil
	}
	return &graph.LimitError{
		Resource: resource, Quantity: quantity, Limit: limit,
		Required: big.NewFloat(min(required, math.MaxFloat64)), Accuracy: accuracy,
	}
}

// CheckVertexCount rejects a graph of more than [graph.MaxVertices] vertices.
func CheckVertexCount(vertexCount int) error {
	return Check(graph.Size, "the vertex count", graph.LowerBound, float64(vertexCount), graph.MaxVertices)
}

// CheckEdgeCount rejects a graph of more than [graph.MaxEdges] edges.
func CheckEdgeCount(edgeCount int) error {
	return Check(graph.Size, "the edge count", graph.LowerBound, float64(edgeCount), graph.MaxEdges)
}
