package state

import "tggsolve/state/graph"

// A Neighborhood is the part of a graph that a rule can read at one vertex. It has radius 2.
type Neighborhood struct {
	Spokes     DirectionSet // the edges incident to the vertex
	LinkEdges  DirectionSet // the sides of its hexagon that are edges
	OuterCells DirectionSet // the sides that have a cell outside the hexagon
}

// Neighborhood returns the neighbourhood of vertex v.
func (g *GridGraph) Neighborhood(v int) Neighborhood {
	// Side d joins the neighbours d and d+1. Its link edge leaves the first in direction d+2,
	// and the corner of its outer cell lies in direction d+1 from the first and d from the second.
	var linkEdges, firstCornerEdges, secondCornerEdges DirectionSet
	for d, u := range &g.neighbors[v] {
		if u == graph.None {
			continue
		}
		edges, side := g.incidentEdges[u], DirectionSet(1)<<d
		linkEdges |= edges.rotate(4) & side
		firstCornerEdges |= edges.rotate(5) & side
		secondCornerEdges |= edges & side.rotate(5)
	}
	return Neighborhood{
		Spokes:     g.incidentEdges[v],
		LinkEdges:  linkEdges,
		OuterCells: linkEdges & firstCornerEdges & secondCornerEdges,
	}
}

// innerCells returns the sides that have a cell at the vertex.
func (n Neighborhood) innerCells() DirectionSet { return n.Spokes.Sides() & n.LinkEdges }

// isSubsetOf reports whether other has every edge and cell that n has.
func (n Neighborhood) isSubsetOf(other Neighborhood) bool {
	return n.Spokes&^other.Spokes|n.LinkEdges&^other.LinkEdges|n.OuterCells&^other.OuterCells == 0
}

// restrictToSurvivors returns the neighbourhood in which only the given neighbours
// and the given corners of outer cells survive.
func (n Neighborhood) restrictToSurvivors(neighbors, corners DirectionSet) Neighborhood {
	sides := neighbors.Sides()
	return Neighborhood{
		Spokes:     n.Spokes & neighbors,
		LinkEdges:  n.LinkEdges & sides,
		OuterCells: n.OuterCells & sides & corners,
	}
}

// BuildGraph returns the smallest grid graph in which the origin has this neighbourhood.
func (n Neighborhood) BuildGraph() *GridGraph {
	var origin Point
	var edges []Edge
	for d := range DirectionCount {
		first, second := origin.Step(d), origin.Step(d.Rotate(1))
		if n.Spokes.Has(d) {
			edges = append(edges, Edge{A: origin, B: first})
		}
		if n.LinkEdges.Has(d) {
			edges = append(edges, Edge{A: first, B: second})
		}
		if n.OuterCells.Has(d) {
			corner := first.Step(d.Rotate(1))
			edges = append(edges, Edge{A: first, B: corner}, Edge{A: second, B: corner})
		}
	}
	g, _ := NewGridGraph(edges, origin) // every edge above joins neighbours
	return g
}
