package state

import (
	"errors"
	"fmt"

	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// MaxCoordinate bounds |x| and |y|, so that every point is exact in JSON.
const MaxCoordinate = 1_000_000_000_000_000

// A ShapeErrorKind is a reason why a grid graph is not a TGG or a polyominoid.
type ShapeErrorKind uint8

// The kinds, with the points that a [ShapeError] gives for each.
const (
	Disconnected ShapeErrorKind = iota // no path joins A to B
	MissingPoint                       // a cycle encloses A, which is not a vertex
	MissingEdge                        // a cycle encloses the absent edge from A to B
)

// A ShapeError is the witness that a grid graph is disconnected or has a hole.
type ShapeError struct {
	Kind  ShapeErrorKind
	A, B  Point
	Count int // of connected components or of holes
}

func (e *ShapeError) Error() string { return e.FormatIn(Axial) }

// FormatIn returns the message with its points written in coords.
func (e *ShapeError) FormatIn(coords Coords) string {
	a, b := coords.FromAxial(e.A), coords.FromAxial(e.B)
	if e.Kind == Disconnected {
		return fmt.Sprintf("the graph has %d connected components: no path joins %v to %v", e.Count, a, b)
	}
	holes := "a hole"
	if e.Count > 1 {
		holes = fmt.Sprintf("%d holes, the first", e.Count)
	}
	if e.Kind == MissingPoint {
		return fmt.Sprintf("the graph has %s at %v: a cycle encloses that point, but it is not a vertex", holes, a)
	}
	return fmt.Sprintf("the graph has %s where the edge from %v to %v is missing inside a cycle", holes, a, b)
}

// CheckShape returns a [*ShapeError] unless g is connected and has no hole, in linear
// time. The edges of g lie in the directions of lattice, and faceCount of its faces are
// faces of that lattice. By Euler's formula, a connected graph has E − V + 1 bounded faces.
func (g *GridGraph) CheckShape(lattice DirectionSet, faceCount int) error {
	if g.Len() == 0 {
		return errors.New("the graph has no vertices")
	}
	if err := limits.CheckVertexCount(g.Len()); err != nil {
		return err
	}
	for _, point := range g.points {
		if min(point.X, point.Y) < -MaxCoordinate || max(point.X, point.Y) > MaxCoordinate {
			return fmt.Errorf("vertex %v: coordinate is outside [-1e15, 1e15]", point)
		}
	}
	if componentCount, secondRoot := g.countComponents(); componentCount > 1 {
		return &ShapeError{Kind: Disconnected, A: g.points[0], B: g.points[secondRoot], Count: componentCount}
	}
	holeCount := g.CountEdges() - g.Len() + 1 - faceCount
	if holeCount == 0 {
		return nil
	}
	hole := g.findHole(lattice)
	if hole == nil {
		return fmt.Errorf("faceCount %d is not the number of lattice faces", faceCount)
	}
	hole.Count = holeCount
	return hole
}

// countComponents also returns the first vertex of the second component, if there is one.
func (g *GridGraph) countComponents() (componentCount, secondRoot int) {
	const initialCapacity = 32 // constant, so that a small graph needs no heap allocation
	isVisited := append(make([]bool, 0, initialCapacity), make([]bool, g.Len())...)
	stack := make([]int32, 0, initialCapacity)
	for root := range isVisited {
		if isVisited[root] {
			continue
		}
		componentCount++
		if componentCount == 2 {
			secondRoot = root
		}
		isVisited[root] = true
		stack = append(stack, int32(root))
		for len(stack) > 0 {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for d, u := range g.neighbors[v] {
				if g.incidentEdges[v].Has(Direction(d)) && !isVisited[u] {
					isVisited[u] = true
					stack = append(stack, u)
				}
			}
		}
	}
	return componentCount, secondRoot
}

// findHole traverses each face of a connected graph with the face on the left, and
// returns a witness in the first bounded face that contains an absent edge of lattice.
func (g *GridGraph) findHole(lattice DirectionSet) *ShapeError {
	traversedEdges := make([]DirectionSet, g.Len())
	for start := range g.points {
		for firstDirection := range g.incidentEdges[start].All() {
			var hole *ShapeError
			rotation := 0 // in units of 60°: +6 around a bounded face, −6 around the outer face
			for v, d := start, firstDirection; !traversedEdges[v].Has(d); {
				traversedEdges[v] = traversedEdges[v].With(d)
				v = g.Neighbor(v, d)
				rotation += 2
				for d = d.Rotate(2); !g.incidentEdges[v].Has(d); d = d.Rotate(-1) {
					rotation--
					if lattice.Has(d) {
						hole = g.selectHoleWitness(hole, v, d)
					}
				}
			}
			if rotation > 0 && hole != nil {
				return hole
			}
		}
	}
	return nil
}

// selectHoleWitness chooses between current and the absent edge from v in direction d.
// It prefers a missing point to a missing edge, and otherwise current.
func (g *GridGraph) selectHoleWitness(current *ShapeError, v int, d Direction) *ShapeError {
	edge := g.Edge(v, d)
	switch {
	case g.Neighbor(v, d) == graph.None && (current == nil || current.Kind != MissingPoint):
		return &ShapeError{Kind: MissingPoint, A: edge.B}
	case current == nil:
		return &ShapeError{Kind: MissingEdge, A: edge.A, B: edge.B}
	}
	return current
}
