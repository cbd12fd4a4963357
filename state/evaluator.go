package state

import (
	"math/bits"
	"sync"

	"tggsolve/state/graph"
)

// A neighborhoodEvaluator computes neighbourhoods in the subgraphs of one graph. It is safe for
// concurrent use. Its table is built on first use, because the tree engine never evaluates a rule.
type neighborhoodEvaluator struct {
	grid          *GridGraph
	outerCellMask DirectionSet

	once          sync.Once
	neighborhoods []Neighborhood // by vertex, while every vertex survives
}

// NewNeighborhoodTransfer returns a rule that calls findReceiver with the surviving neighbourhood of v. That
// neighbourhood has only the outer cells in outerCellMask. The rule search uses it to run incomplete tables.
func NewNeighborhoodTransfer(
	g *Graph, outerCellMask DirectionSet, findReceiver func(v int, n Neighborhood) int,
) *graph.WeightTransfer {
	e := &neighborhoodEvaluator{grid: g.GridGraph, outerCellMask: outerCellMask}
	return &graph.WeightTransfer{
		Graph: g, AppendDependencies: e.appendDependencies,
		FindReceiver: func(v int, survivors graph.Set) int {
			return findReceiver(v, e.evaluate(v, survivors, e.findSurvivingNeighbors(v, survivors)))
		},
	}
}

func (e *neighborhoodEvaluator) buildTable() {
	e.neighborhoods = make([]Neighborhood, e.grid.Len())
	for v := range e.neighborhoods {
		e.neighborhoods[v] = e.grid.Neighborhood(v)
		e.neighborhoods[v].OuterCells &= e.outerCellMask
	}
}

// readNeighbors returns the neighbours that end an incident edge or a side of an outer cell.
func (n Neighborhood) readNeighbors() DirectionSet {
	return n.Spokes | n.OuterCells | n.OuterCells.rotate(1)
}

// outerCorner returns the far vertex of the outer cell of v across a side.
func (e *neighborhoodEvaluator) outerCorner(v int, side Direction) int {
	return e.grid.Neighbor(e.grid.Neighbor(v, side), side.Rotate(1))
}

// appendDependencies appends to dst the vertices whose survival evaluate reads for v.
func (e *neighborhoodEvaluator) appendDependencies(dst []int32, v int) []int32 {
	e.once.Do(e.buildTable)
	n := e.neighborhoods[v]
	neighbors := n.readNeighbors()
	for d := range DirectionCount {
		if neighbors.Has(d) {
			dst = append(dst, int32(e.grid.Neighbor(v, d)))
		}
		if n.OuterCells.Has(d) {
			dst = append(dst, int32(e.outerCorner(v, d)))
		}
	}
	return dst
}

// findSurvivingNeighbors returns the directions of v's surviving neighbours. It may
// also include a direction in which v has no neighbour.
func (e *neighborhoodEvaluator) findSurvivingNeighbors(v int, survivors graph.Set) DirectionSet {
	// Reading all six is faster than skipping the missing ones, which read an arbitrary bit.
	adjacent := &e.grid.neighbors[v]
	if len(survivors) == 1 { // a shift then replaces each load
		word := survivors[0]
		return DirectionSet(word>>(adjacent[0]&63)&1 | word>>(adjacent[1]&63)&1<<1 | word>>(adjacent[2]&63)&1<<2 |
			word>>(adjacent[3]&63)&1<<3 | word>>(adjacent[4]&63)&1<<4 | word>>(adjacent[5]&63)&1<<5)
	}
	return DirectionSet(readBit(survivors, adjacent[0]) | readBit(survivors, adjacent[1])<<1 |
		readBit(survivors, adjacent[2])<<2 | readBit(survivors, adjacent[3])<<3 |
		readBit(survivors, adjacent[4])<<4 | readBit(survivors, adjacent[5])<<5)
}

func readBit(survivors graph.Set, v int32) uint64 {
	index := uint32(max(v, 0))
	return survivors[index/64] >> (index % 64) & 1
}

// evaluate returns the neighbourhood of v in the subgraph that survivors induce, given findSurvivingNeighbors.
// It omits the outer cells outside the mask, and may omit a link edge that bounds no inner cell.
func (e *neighborhoodEvaluator) evaluate(v int, survivors graph.Set, neighbors DirectionSet) Neighborhood {
	e.once.Do(e.buildTable)
	n := e.neighborhoods[v]
	neighbors &= n.readNeighbors()
	var corners DirectionSet
	for sides := n.OuterCells & neighbors.Sides(); sides != 0; sides &= sides - 1 {
		side := Direction(bits.TrailingZeros8(uint8(sides)))
		corners |= DirectionSet(readBit(survivors, int32(e.outerCorner(v, side)))) << side
	}
	return n.restrictToSurvivors(neighbors, corners)
}
