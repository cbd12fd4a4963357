package state

import "tggsolve/state/graph"

// A Graph is a triangular grid graph (TGG): a [GridGraph] that is connected and
// whose bounded faces are all cells.
type Graph struct {
	*GridGraph
}

// NewGraph returns the TGG that the points induce.
func NewGraph(points []Point) (*Graph, error) { return InduceGridGraph(points).ValidateTGG() }

// NewGraphFromEdges returns the TGG that has exactly these edges.
func NewGraphFromEdges(edges []Edge) (*Graph, error) {
	grid, err := NewGridGraph(edges)
	if err != nil {
		return nil, err
	}
	return grid.ValidateTGG()
}

// ValidateTGG returns g as a TGG, in linear time. If g is disconnected or has a
// hole, the error is a [*ShapeError].
func (g *GridGraph) ValidateTGG() (*Graph, error) {
	if err := g.CheckShape(AllDirections, g.countCells()); err != nil {
		return nil, err
	}
	return &Graph{GridGraph: g}, nil
}

// Len returns the number of vertices. It is 0 for a nil or zero Graph.
func (g *Graph) Len() int {
	if g == nil {
		return 0
	}
	return g.GridGraph.Len()
}

// DefaultRules returns [Completed].
func (g *Graph) DefaultRules() graph.RuleSet { return Completed() }
