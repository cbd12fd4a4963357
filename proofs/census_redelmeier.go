package proofs

import (
	"tggsolve/internal/limits"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// A pointSetVisitor is called with each point set, which it must not retain. It
// returns whether to continue with the sets that extend this one.
type pointSetVisitor func(points []state.Point) (shouldExtend bool, err error)

// A latticeAnimalEnumerator lists connected point sets by Redelmeier's method (Discrete
// Mathematics 36, 1981). A set's least point is the origin. The set is extended by each
// untried neighbour in turn, and that neighbour is then excluded from the later branches.
type latticeAnimalEnumerator struct {
	maxSize    int
	directions state.DirectionSet
	visit      pointSetVisitor

	isCandidate []bool // by position in a box around the origin
	points      []state.Point
	untried     [][]state.Point // a buffer for each depth
}

// visitPointSets visits each set of 1 to maxSize points that steps in the given directions
// connect, once up to translation, until visit returns an error. Memory is O(maxSize²).
// The shards of a stored census depend on the order, which therefore must not change.
func visitPointSets(maxSize int, directions state.DirectionSet, visit pointSetVisitor) error {
	if maxSize < 1 {
		return nil
	}
	err := limits.Check(graph.Size, "the census size", graph.ExactAmount, float64(maxSize), MaxCensusSize)
	if err != nil {
		return err
	}
	e := latticeAnimalEnumerator{
		maxSize: maxSize, directions: directions, visit: visit,
		isCandidate: make([]bool, (maxSize+1)*(2*maxSize+1)), untried: make([][]state.Point, maxSize),
	}
	return e.extendSet([]state.Point{{}})
}

func (e *latticeAnimalEnumerator) boxIndex(p state.Point) int {
	return p.X*(2*e.maxSize+1) + p.Y + e.maxSize
}

func (e *latticeAnimalEnumerator) extendSet(untried []state.Point) error {
	depth := len(e.points)
	for i, point := range untried {
		e.points = append(e.points[:depth], point)
		shouldExtend, err := e.visit(e.points)
		if err != nil {
			return err
		}
		if !shouldExtend || depth+1 == e.maxSize {
			continue
		}
		e.untried[depth] = append(e.untried[depth][:0], untried[i+1:]...)
		inheritedCount := len(e.untried[depth])
		for d := range state.DirectionCount {
			neighbor := point.Step(d)
			if e.directions.Has(d) && neighbor.Compare(state.Point{}) > 0 && !e.isCandidate[e.boxIndex(neighbor)] {
				e.isCandidate[e.boxIndex(neighbor)] = true
				e.untried[depth] = append(e.untried[depth], neighbor)
			}
		}
		if err := e.extendSet(e.untried[depth]); err != nil {
			return err
		}
		for _, neighbor := range e.untried[depth][inheritedCount:] {
			e.isCandidate[e.boxIndex(neighbor)] = false
		}
	}
	return nil
}
