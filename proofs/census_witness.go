package proofs

import (
	"cmp"
	"slices"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
)

// A CensusGraph is a graph on which an election is not uniform. Graph is
// a [*state.Graph], a [*polyominoid.Graph] or a [*graph.Adjacency]. In a census of a lattice,
// the last is a graph on which a script is not uniform after its vertices have been renumbered.
type CensusGraph struct{ graph.Graph }

// Points returns the vertices in axial or Cartesian coordinates, or nil if they have none.
func (w CensusGraph) Points() []state.Point {
	if grid := w.grid(); grid != nil {
		return grid.Points()
	}
	return nil
}

// grid returns the points and edges of a lattice graph, and nil for any other.
func (w CensusGraph) grid() *state.GridGraph {
	switch g := w.Graph.(type) {
	case *state.Graph:
		return g.GridGraph
	case *polyominoid.Graph:
		return g.Grid()
	}
	return nil
}

// compareWitnesses orders graphs of one size: those with fewer edges first, and then those with points.
func compareWitnesses(a, b CensusGraph) int {
	order := a.CountEdges() - b.CountEdges()
	gridA, gridB := a.grid(), b.grid()
	switch {
	case gridA != nil && gridB == nil:
		return cmp.Or(order, -1)
	case gridA == nil && gridB != nil:
		return cmp.Or(order, 1)
	}
	for v := 0; order == 0 && v < a.Len(); v++ {
		if gridA == nil {
			order = slices.Compare(a.AppendNeighbors(nil, v), b.AppendNeighbors(nil, v))
			continue
		}
		order = cmp.Or(gridA.Point(v).Compare(gridB.Point(v)),
			cmp.Compare(gridA.IncidentEdges(v), gridB.IncidentEdges(v)))
	}
	return order
}
