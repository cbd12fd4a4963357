// Package polyominoid defines the election on polyominoids: the connected subgraphs
// of the square lattice whose bounded faces are all unit squares.
//
// The lattice is stored as the grid of package state without its diagonal edges.
// A point (x, y) is Cartesian, and its neighbours differ by 1 in one coordinate.
package polyominoid

import (
	"errors"
	"fmt"

	"tggsolve/internal/sublattice"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// The directions of the square lattice, as those of the grid with the same coordinate steps.
const (
	east  = state.E
	north = state.NE
	west  = state.W
	south = state.SW
)

// Directions holds the four grid directions that the square lattice has.
const Directions state.DirectionSet = 1<<east | 1<<north | 1<<west | 1<<south

// A Graph is an immutable polyominoid. Its vertices are numbered by x and then y.
type Graph struct{ grid *state.GridGraph }

// NewGraph returns the polyominoid that the points induce. A repeated point counts once.
// If it is disconnected or has a hole, the error is a [*state.ShapeError].
func NewGraph(points []state.Point) (*Graph, error) {
	return NewGraphFromGrid(state.InduceGridGraph(points))
}

// NewGraphFromEdges returns the polyominoid that has exactly these edges.
func NewGraphFromEdges(edges []state.Edge) (*Graph, error) {
	for _, edge := range edges {
		if d, ok := edge.A.FindDirection(edge.B); !ok || !Directions.Has(d) {
			return nil, fmt.Errorf("%v and %v are not neighbours on the square lattice", edge.A, edge.B)
		}
	}
	grid, err := state.NewGridGraph(edges)
	if err != nil {
		return nil, err
	}
	return NewGraphFromGrid(grid)
}

// NewGraphFromGrid returns the polyominoid with the points of grid and its edges in [Directions].
func NewGraphFromGrid(grid *state.GridGraph) (*Graph, error) {
	if grid == nil {
		return nil, errors.New("the grid graph is nil")
	}
	g := &Graph{grid: grid.RestrictToDirections(Directions)}
	if err := g.grid.CheckShape(Directions, g.countSquares()); err != nil {
		return nil, err
	}
	return g, nil
}

// NewRectangle returns the polyominoid on 0 ≤ x < width and 0 ≤ y < height.
func NewRectangle(width, height int) (*Graph, error) {
	rhombus, err := state.Rhombus(width, height)
	if err != nil {
		return nil, err
	}
	return &Graph{grid: rhombus.RestrictToDirections(Directions)}, nil
}

// Len returns the number of vertices. It is 0 for a nil or zero Graph.
func (g *Graph) Len() int {
	if g == nil {
		return 0
	}
	return g.grid.Len()
}

// CountEdges returns the number of edges.
func (g *Graph) CountEdges() int { return g.grid.CountEdges() }

// countSquares returns the number of unit squares.
func (g *Graph) countSquares() (squareCount int) {
	for v := range g.Len() {
		if g.hasSquare(v) {
			squareCount++
		}
	}
	return squareCount
}

// AppendNeighbors appends the neighbours of v to dst, anticlockwise from the east.
func (g *Graph) AppendNeighbors(dst []int32, v int) []int32 { return g.grid.AppendNeighbors(dst, v) }

// Point returns the position of vertex v.
func (g *Graph) Point(v int) state.Point { return g.grid.Point(v) }

// Points returns the positions of all vertices, in order.
func (g *Graph) Points() []state.Point { return g.grid.Points() }

// Grid returns the same vertices and edges as a grid graph.
func (g *Graph) Grid() *state.GridGraph { return g.grid }

// IsInduced reports whether all vertices at distance 1 are adjacent.
func (g *Graph) IsInduced() bool { return sublattice.IsInduced(g.grid, Directions) }

// DefaultRules returns [Rules].
func (g *Graph) DefaultRules() graph.RuleSet { return Rules() }

// hasSquare reports whether v is the south-west corner of a unit square.
func (g *Graph) hasSquare(v int) bool {
	edges := g.grid.IncidentEdges(v)
	return edges.Has(east) && edges.Has(north) &&
		g.grid.IncidentEdges(g.grid.Neighbor(v, east)).Has(north) &&
		g.grid.IncidentEdges(g.grid.Neighbor(v, north)).Has(east)
}

// findSquareSides returns the directions of the edges of v that are the west side of a unit square.
func (g *Graph) findSquareSides(v int) (sides state.DirectionSet) {
	if g.hasSquare(v) {
		sides = sides.With(north)
	}
	if g.grid.IncidentEdges(v).Has(south) && g.hasSquare(g.grid.Neighbor(v, south)) {
		sides = sides.With(south)
	}
	return sides
}

// TreeEdges returns the directions of the edges of v in the spanning tree. That tree has
// every horizontal edge, and every vertical edge that is not the west side of a unit square.
func (g *Graph) TreeEdges(v int) state.DirectionSet {
	return g.grid.IncidentEdges(v) &^ g.findSquareSides(v)
}
