package state

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"tggsolve/state/graph"
)

// A GridGraph is a finite set of grid points with some of the edges between them.
// It may have holes or be disconnected. It is immutable.
type GridGraph struct {
	points        []Point
	neighbors     [][DirectionCount]int32 // the vertex at each neighbouring point, with or without an edge
	incidentEdges []DirectionSet
}

// forwardDirections lead to a vertex with a higher index.
var forwardDirections = [...]Direction{NE, SE, E}

// InduceGridGraph returns the points with every grid edge between them, in
// O(n log n) time. A repeated point counts once.
func InduceGridGraph(points []Point) *GridGraph {
	points = slices.Clone(points)
	slices.SortFunc(points, Point.Compare)
	return induceFromSortedPoints(slices.Compact(points))
}

func allocateGridGraph(points []Point) *GridGraph {
	return &GridGraph{
		points:        points,
		neighbors:     make([][DirectionCount]int32, len(points)),
		incidentEdges: make([]DirectionSet, len(points)),
	}
}

// induceFromSortedPoints takes ownership of points, which must be distinct.
func induceFromSortedPoints(points []Point) *GridGraph {
	g := allocateGridGraph(points)
	for v := range g.neighbors {
		g.neighbors[v] = [DirectionCount]int32{graph.None, graph.None, graph.None, graph.None, graph.None, graph.None}
	}
	// Translation preserves the order of points, so one merge finds all edges in a direction.
	for _, d := range forwardDirections {
		u := 0
		for v, point := range points {
			target := point.Step(d)
			for u < len(points) && points[u].Compare(target) < 0 {
				u++
			}
			if u < len(points) && points[u] == target {
				g.neighbors[v][d] = int32(u)
				g.neighbors[u][d.Reverse()] = int32(v)
				g.addEdge(v, d)
			}
		}
	}
	return g
}

// NewGridGraph returns the graph that has exactly these edges, with their endpoints and any further points.
func NewGridGraph(edges []Edge, points ...Point) (*GridGraph, error) {
	points = slices.Grow(slices.Clone(points), 2*len(edges))
	for _, edge := range edges {
		points = append(points, edge.A, edge.B)
	}
	slices.SortFunc(points, Point.Compare)
	g := induceFromSortedPoints(slices.Clone(slices.Compact(points))) // the copy releases the duplicates
	clear(g.incidentEdges)
	for _, edge := range edges {
		d, ok := edge.A.FindDirection(edge.B)
		v := g.FindVertex(edge.A)
		if !ok || g.neighbors[v][d] == graph.None { // a step that overflows has no neighbour
			return nil, fmt.Errorf("%v and %v are not neighbours on the grid", edge.A, edge.B)
		}
		g.addEdge(v, d)
	}
	return g, nil
}

func (g *GridGraph) addEdge(v int, d Direction) {
	u := g.neighbors[v][d]
	g.incidentEdges[v] = g.incidentEdges[v].With(d)
	g.incidentEdges[u] = g.incidentEdges[u].With(d.Reverse())
}

// Len returns the number of vertices. It is 0 for a nil graph.
func (g *GridGraph) Len() int {
	if g == nil {
		return 0
	}
	return len(g.points)
}

// Point returns the position of vertex v.
func (g *GridGraph) Point(v int) Point { return g.points[v] }

// Points returns the positions of all vertices, in order.
func (g *GridGraph) Points() []Point {
	if g == nil {
		return nil
	}
	return slices.Clone(g.points)
}

// FindVertex returns the vertex at point, or [graph.None].
func (g *GridGraph) FindVertex(point Point) int {
	if v, ok := slices.BinarySearchFunc(g.points, point, Point.Compare); ok {
		return v
	}
	return graph.None
}

// IncidentEdges returns the directions in which v has an edge.
func (g *GridGraph) IncidentEdges(v int) DirectionSet { return g.incidentEdges[v] }

// Neighbor returns the vertex one step from v in direction d, with or without an edge, or [graph.None].
func (g *GridGraph) Neighbor(v int, d Direction) int { return int(g.neighbors[v][d]) }

// AppendNeighbors appends the neighbours of v to dst, anticlockwise from E.
func (g *GridGraph) AppendNeighbors(dst []int32, v int) []int32 {
	return g.appendNeighborsIn(dst, v, g.incidentEdges[v])
}

// appendNeighborsIn appends the neighbours of v in the given directions to dst, anticlockwise from E.
func (g *GridGraph) appendNeighborsIn(dst []int32, v int, directions DirectionSet) []int32 {
	for rest := directions & g.incidentEdges[v]; rest != 0; rest &= rest - 1 {
		dst = append(dst, g.neighbors[v][bits.TrailingZeros8(uint8(rest))])
	}
	return dst
}

// HasCell reports whether the cell between the edges of v in the directions d and d.Rotate(1) exists.
func (g *GridGraph) HasCell(v int, d Direction) bool {
	return g.incidentEdges[v].Sides().Has(d) && g.incidentEdges[g.neighbors[v][d]].Has(d.Rotate(2))
}

// CountEdges returns the number of edges.
func (g *GridGraph) CountEdges() int {
	degreeSum := 0
	for v := range g.Len() {
		degreeSum += g.incidentEdges[v].Len()
	}
	return degreeSum / 2
}

// countCells returns the number of cells.
func (g *GridGraph) countCells() (cellCount int) {
	for v := range g.Len() {
		if g.HasCell(v, E) {
			cellCount++
		}
		if g.HasCell(v, SE) {
			cellCount++
		}
	}
	return cellCount
}

// IterateEdges yields each edge once, as its endpoint with the lower index and a direction.
func (g *GridGraph) IterateEdges() iter.Seq2[int, Direction] {
	return func(yield func(int, Direction) bool) {
		for v := range g.Len() {
			for _, d := range forwardDirections {
				if g.incidentEdges[v].Has(d) && !yield(v, d) {
					return
				}
			}
		}
	}
}

// Edge returns the edge from v in direction d.
func (g *GridGraph) Edge(v int, d Direction) Edge {
	return Edge{A: g.points[v], B: g.points[v].Step(d)}
}

// IsInduced reports whether all vertices at neighbouring points are adjacent.
func (g *GridGraph) IsInduced() bool {
	for v := range g.Len() {
		for _, d := range forwardDirections {
			if g.neighbors[v][d] != graph.None && !g.incidentEdges[v].Has(d) {
				return false
			}
		}
	}
	return true
}

// RemoveEdge returns g without the edge from v in direction d.
func (g *GridGraph) RemoveEdge(v int, d Direction) *GridGraph {
	if !g.incidentEdges[v].Has(d) {
		return g
	}
	edges := slices.Clone(g.incidentEdges)
	edges[v] &^= 1 << d
	edges[g.neighbors[v][d]] &^= 1 << d.Reverse()
	return &GridGraph{points: g.points, neighbors: g.neighbors, incidentEdges: edges}
}

// RestrictToDirections returns g with only the edges whose directions are in lattice, from both endpoints.
func (g *GridGraph) RestrictToDirections(lattice DirectionSet) *GridGraph {
	lattice &= lattice.rotate(3)
	edges := make([]DirectionSet, g.Len())
	for v := range edges {
		edges[v] = g.incidentEdges[v] & lattice
	}
	return &GridGraph{points: g.points, neighbors: g.neighbors, incidentEdges: edges}
}

// InduceSubgraph returns the subgraph induced by the vertices that satisfy isIncluded,
// as in Definition 2.3. They are renumbered from 0, in the same order.
func (g *GridGraph) InduceSubgraph(isIncluded func(v int) bool) *GridGraph {
	newIndices := make([]int32, g.Len())
	vertexCount := int32(0)
	for v := range newIndices {
		newIndices[v] = graph.None
		if isIncluded(v) {
			newIndices[v] = vertexCount
			vertexCount++
		}
	}
	subgraph := allocateGridGraph(make([]Point, vertexCount))
	for oldIndex, v := range newIndices {
		if v == graph.None {
			continue
		}
		subgraph.points[v] = g.points[oldIndex]
		for d, u := range g.neighbors[oldIndex] {
			if u != graph.None {
				u = newIndices[u]
			}
			subgraph.neighbors[v][d] = u
			if u != graph.None {
				subgraph.incidentEdges[v] |= g.incidentEdges[oldIndex] & (1 << d)
			}
		}
	}
	return subgraph
}
