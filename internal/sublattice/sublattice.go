// Package sublattice treats the triangular grid without some directions, such as the square lattice, as a lattice.
package sublattice

import (
	"tggsolve/state"
	"tggsolve/state/graph"
)

// IsInduced reports whether g has every edge between its vertices that lies in one of the directions.
func IsInduced(g *state.GridGraph, directions state.DirectionSet) bool {
	for v := range g.Len() {
		for d := range (directions &^ g.IncidentEdges(v)).All() {
			if g.Neighbor(v, d) != graph.None {
				return false
			}
		}
	}
	return true
}
