package graphio

import (
	"errors"
	"sort"

	"tggsolve/internal/enum"
	"tggsolve/internal/sublattice"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
)

// A Lattice says which points are neighbours.
type Lattice uint8

const (
	// Triangular gives each point six neighbours. Its graphs are of type [state.Graph].
	Triangular Lattice = iota
	// Square gives each point four neighbours. Its graphs are polyominoids.
	Square
	// NoLattice makes every identifier a name, even one such as "(0, 1)".
	NoLattice
)

// String returns "triangular", "square" or "none".
func (l Lattice) String() string { return enum.Format(l, "triangular", "square", "none") }

// FindLattice returns the lattice of the vertices of g, or [NoLattice] if they have no coordinates.
func FindLattice(g graph.Graph) Lattice {
	switch g := g.(type) {
	case *polyominoid.Graph:
		return Square
	case *DefectiveGraph:
		return g.Lattice
	case latticeGraph:
		return Triangular
	}
	return NoLattice
}

// AreNeighbors reports whether the lattice has an edge between the axial points p and q.
func (l Lattice) AreNeighbors(p, q state.Point) bool {
	_, isGridEdge := p.FindDirection(q)
	return isGridEdge && (l == Triangular || p.X == q.X || p.Y == q.Y)
}

func (l Lattice) directions() state.DirectionSet {
	if l == Square {
		return polyominoid.Directions
	}
	return state.AllDirections
}

// A latticeGraph has its vertices at points, in the order of [state.Point.Compare].
type latticeGraph interface {
	graph.Graph
	Point(v int) state.Point
	IsInduced() bool
}

// findVertex returns the vertex at an axial point, or [graph.None].
func findVertex(g latticeGraph, point state.Point) int {
	v, ok := sort.Find(g.Len(), func(v int) int { return point.Compare(g.Point(v)) })
	if !ok {
		return graph.None
	}
	return v
}

// A DefectiveGraph is a graph on a lattice that is neither a TGG nor a polyominoid, because it
// has a hole or, in a [ShapeError], is disconnected. See [Options.AllowsHoles].
type DefectiveGraph struct {
	*state.GridGraph
	Lattice Lattice
	Defect  *state.ShapeError // in the coordinates of Point, which are axial on the triangular lattice
}

// Len returns the number of vertices. It is 0 for a nil or zero DefectiveGraph.
func (g *DefectiveGraph) Len() int {
	if g == nil {
		return 0
	}
	return g.GridGraph.Len()
}

// IsInduced reports whether all vertices that are neighbours on the lattice are adjacent.
func (g *DefectiveGraph) IsInduced() bool {
	return sublattice.IsInduced(g.GridGraph, g.Lattice.directions())
}

// A ShapeError rejects a lattice graph that has a hole or is disconnected. It keeps
// the graph, so that a caller can draw the defect.
type ShapeError struct {
	Graph  *DefectiveGraph
	Coords state.Coords // of the file and the message
}

func (e *ShapeError) Error() string { return e.Graph.Defect.FormatIn(e.Coords) }
func (e *ShapeError) Unwrap() error { return e.Graph.Defect }

// buildLatticeGraph reads the points in coords. Its errors give them as they were written.
func (b *builder) buildLatticeGraph(coords state.Coords, lattice Lattice) (latticeGraph, error) {
	grid, err := b.buildGrid(coords, lattice)
	if err != nil {
		return nil, err
	}
	g, err := lattice.classifyGrid(grid)
	if defective, ok := g.(*DefectiveGraph); ok && (!b.AllowsHoles || defective.Defect.Kind == state.Disconnected) {
		return nil, &ShapeError{Graph: defective, Coords: coords}
	}
	return g, err
}

// ClassifyGrid returns grid as the Graph of an [Input]: a TGG, a polyominoid or a [*DefectiveGraph].
func (l Lattice) ClassifyGrid(grid *state.GridGraph) (graph.Graph, error) {
	return l.classifyGrid(grid)
}

func (l Lattice) classifyGrid(grid *state.GridGraph) (g latticeGraph, err error) {
	if l == Square {
		g, err = polyominoid.NewGraphFromGrid(grid)
	} else {
		g, err = grid.ValidateTGG()
	}
	if defect, ok := errors.AsType[*state.ShapeError](err); ok {
		return &DefectiveGraph{GridGraph: grid.RestrictToDirections(l.directions()), Lattice: l, Defect: defect}, nil
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

func (b *builder) buildGrid(coords state.Coords, lattice Lattice) (*state.GridGraph, error) {
	points := make([]state.Point, len(b.points))
	for i, point := range b.points {
		points[i] = coords.ToAxial(point)
	}
	if b.isInduced {
		return state.InduceGridGraph(points), nil
	}
	edges := make([]state.Edge, len(b.pointEdges))
	for i, edge := range b.pointEdges {
		edges[i] = state.Edge{A: coords.ToAxial(edge.A), B: coords.ToAxial(edge.B)}
		if !lattice.AreNeighbors(edges[i].A, edges[i].B) {
			geometry := "in " + coords.String() + " coordinates"
			if lattice == Square {
				geometry = "on the square lattice"
			}
			return nil, newLineError(int(b.edgeLines[i]), "the edge from %v to %v %w: they are not neighbours %s",
				edge.A, edge.B, errNotOnGrid, geometry)
		}
	}
	return state.NewGridGraph(edges, points...)
}

var errNotOnGrid = errors.New("is not on the grid")

// fitsGeometry reports whether the points form a valid graph.
func (b *builder) fitsGeometry(coords state.Coords, lattice Lattice) bool {
	_, err := b.buildLatticeGraph(coords, lattice)
	return err == nil
}

// suggestOtherReading adds to err the flag under which the file could be a valid graph, if there is one.
func (b *builder) suggestOtherReading(err error) error {
	if _, isLimit := errors.AsType[*graph.LimitError](err); isLimit || b.isDeclared {
		return err
	}
	otherCoords := state.Axial + state.Offset - b.Coords
	switch {
	case b.Lattice == Square:
	// Unit squares are holes on the triangular grid, where each lacks its diagonal.
	case !b.isInduced && b.fitsGeometry(state.Axial, Square):
		err = addHint(err, "the file fits --lattice square")
	case b.Format != Picture && b.fitsGeometry(otherCoords, Triangular):
		err = addHint(err, "the file fits --coords "+otherCoords.String())
	case b.Format != Picture && errors.Is(err, errNotOnGrid):
		err = addHint(err, "--lattice none reads the vertices as names")
	}
	if b.hasBarePairs {
		err = addHint(err, "if the rows are numbered edges, use --input-format edges")
	}
	return err
}
