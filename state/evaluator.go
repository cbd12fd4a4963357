package state

import (
	"math/bits"
	"sync"

	"tggsolve/state/graph"
)

// A NeighborhoodEvaluator computes neighbourhoods in the subgraphs of one graph. It is safe for
// concurrent use. Its table is built on first use, because the tree engine never evaluates a rule.
type NeighborhoodEvaluator struct {
	grid          *GridGraph
	outerCellMask DirectionSet

	once          sync.Once
	neighborhoods []Neighborhood // by vertex, while every vertex survives
}

// NewNeighborhoodEvaluator returns an evaluator that reads only the outer cells in outerCellMask.
func NewNeighborhoodEvaluator(g *GridGraph, outerCellMask DirectionSet) *NeighborhoodEvaluator {
	return &NeighborhoodEvaluator{grid: g, outerCellMask: outerCellMask}
}

func (e *NeighborhoodEvaluator) buildTable() {
	e.neighborhoods = make([]Neighborhood, e.grid.Len())
	for v := range e.neighborhoods {
		e.neighborhoods[v] = e.grid.Neighborhood(v)
		e.neighborhoods[v].OuterCells &= e.outerCellMask
	}
}

// getReadNeighbors returns the neighbours that end an incident edge or a side of an outer cell.
func (n Neighborhood) getReadNeighbors() DirectionSet {
	return n.Spokes | n.OuterCells | n.OuterCells.rotate(1)
}

// getOuterCorner returns the far vertex of the outer cell of v across a side.
func (e *NeighborhoodEvaluator) getOuterCorner(v int, side Direction) int {
	return e.grid.Neighbor(e.grid.Neighbor(v, side), side.Rotate(1))
}

// AppendDependencies appends to dst the vertices whose survival Neighborhood reads for v.
func (e *NeighborhoodEvaluator) AppendDependencies(dst []int32, v int) []int32 {
	e.once.Do(e.buildTable)
	n := e.neighborhoods[v]
	neighbors := n.getReadNeighbors()
	for d := range DirectionCount {
		if neighbors.Has(d) {
			dst = append(dst, int32(e.grid.Neighbor(v, d)))
		}
		if n.OuterCells.Has(d) {
			dst = append(dst, int32(e.getOuterCorner(v, d)))
		}
	}
	return dst
}

// Neighborhood returns the neighbourhood of v in the subgraph that survivors induce.
// It omits the outer cells outside the mask, and may omit a link edge that bounds no inner cell.
func (e *NeighborhoodEvaluator) Neighborhood(v int, survivors graph.Set) Neighborhood {
	e.once.Do(e.buildTable)
	n := e.neighborhoods[v]
	getBit := func(u int32) DirectionSet {
		index := uint32(max(u, 0))
		return DirectionSet(survivors[index/64] >> (index % 64) & 1)
	}
	// Reading all six is faster than skipping the missing neighbours, whose bits are masked below.
	adjacent := &e.grid.neighbors[v]
	neighbors := getBit(adjacent[0]) | getBit(adjacent[1])<<1 | getBit(adjacent[2])<<2 |
		getBit(adjacent[3])<<3 | getBit(adjacent[4])<<4 | getBit(adjacent[5])<<5
	var corners DirectionSet
	neighbors &= n.getReadNeighbors()
	for sides := n.OuterCells & neighbors.Sides(); sides != 0; sides &= sides - 1 {
		side := Direction(bits.TrailingZeros8(uint8(sides)))
		corners |= getBit(int32(e.getOuterCorner(v, side))) << side
	}
	return n.restrictToSurvivors(neighbors, corners)
}
