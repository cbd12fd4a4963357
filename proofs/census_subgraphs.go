package proofs

import (
	"errors"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/polyominoid"
)

// listDirections returns the directions of the edges of a lattice.
func listDirections(lattice graphio.Lattice) state.DirectionSet {
	if lattice == graphio.Square {
		return polyominoid.Directions
	}
	return state.AllDirections
}

// validateLatticeGraph returns grid as a [*state.Graph] or a [*polyominoid.Graph], according to the lattice.
func validateLatticeGraph(grid *state.GridGraph, lattice graphio.Lattice) (graph.Graph, error) {
	if lattice == graphio.Square {
		return polyominoid.NewGraphFromGrid(grid)
	}
	return grid.ValidateTGG()
}

// visitGraphsOn visits the graph that the points induce on the lattice, unless it has a hole. If
// includesNonInduced is set, it also visits each connected spanning subgraph that has no hole.
func visitGraphsOn(
	points []state.Point, lattice graphio.Lattice, includesNonInduced bool, visit func(graph.Graph) error,
) error {
	grid := state.InduceGridGraph(points)
	var removableEdges []gridEdge
	if includesNonInduced {
		grid = grid.RestrictToDirections(listDirections(lattice))
		for v, direction := range grid.IterateEdges() {
			removableEdges = append(removableEdges, gridEdge{vertex: v, direction: direction})
		}
	}
	return visitSubgraphs(grid, lattice, removableEdges, visit)
}

type gridEdge struct {
	vertex    int
	direction state.Direction
}

// visitSubgraphs tries grid without each subset of removableEdges. Removing more
// edges can open a hole to the outer face, but cannot reconnect the graph.
func visitSubgraphs(
	grid *state.GridGraph, lattice graphio.Lattice, removableEdges []gridEdge, visit func(graph.Graph) error,
) error {
	g, err := validateLatticeGraph(grid, lattice)
	shapeErr, isInvalidShape := errors.AsType[*state.ShapeError](err)
	if err == nil {
		err = visit(g)
	}
	switch {
	case err != nil && !isInvalidShape:
		return err
	case len(removableEdges) == 0 || isInvalidShape && shapeErr.Kind == state.Disconnected:
		return nil
	case grid.CountEdges() < grid.Len(): // a tree
		return nil
	}
	for i, edge := range removableEdges {
		err := visitSubgraphs(grid.RemoveEdge(edge.vertex, edge.direction), lattice, removableEdges[i+1:], visit)
		if err != nil {
			return err
		}
	}
	return nil
}
