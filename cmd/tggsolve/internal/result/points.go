package result

import (
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/sublattice"
	"tggsolve/state"
)

// newPointList returns axial points as JSON objects with the fields "x" and "y", in coords.
func newPointList(points []state.Point, coords state.Coords) report.List {
	return report.NewList(points, func(point state.Point) report.Value {
		point = coords.FromAxial(point)
		return report.Object{}.WithField("x", report.NewIntCell(point.X)).WithField("y", report.NewIntCell(point.Y))
	})
}

// newGridObject returns the JSON field "points", and "edges" too unless the points induce g in lattice.
func newGridObject(g *state.GridGraph, lattice state.DirectionSet, coords state.Coords) report.Object {
	object := report.Object{}.WithField("points", newPointList(g.Points(), coords))
	if sublattice.IsInduced(g, lattice) {
		return object
	}
	var edges []state.Edge
	for v, d := range g.IterateEdges() {
		edges = append(edges, g.Edge(v, d))
	}
	return object.WithField("edges", report.NewList(edges, func(edge state.Edge) report.Value {
		return newPointList([]state.Point{edge.A, edge.B}, coords)
	}))
}
