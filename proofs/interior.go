package proofs

import (
	"slices"

	"tggsolve/state"
)

// A cycle lists its points in order, without repeating the first.
type cycle []state.Point

// An interiorDefinition is an interpretation of Definitions 2.1 and 2.2 and Proposition 2.1.
type interiorDefinition struct {
	// containsPoint reports whether a point that is not on the cycle is inside it.
	containsPoint func(cycle, state.Point) bool
	// requiresEdge reports whether the cycle requires an edge that is not part of it.
	requiresEdge func(cycle, state.Edge) bool
	// countIntersections counts the intersections of the cycle with the horizontal line at y.
	countIntersections func(c cycle, y int) int
}

// correctedInterior is the ray casting test. It requires an edge only if its midpoint is inside the cycle.
var correctedInterior = interiorDefinition{
	containsPoint: func(c cycle, p state.Point) bool { return c.countRayCrossings(2*p.X, 2*p.Y)%2 == 1 },
	requiresEdge: func(c cycle, e state.Edge) bool {
		return c.countRayCrossings(e.A.X+e.B.X, e.A.Y+e.B.Y)%2 == 1
	},
	countIntersections: func(c cycle, y int) int { return c.countRayCrossings(-4*state.MaxCoordinate, 2*y) },
}

// literalInterior is the paper's wording, by which the vertices of a cycle are inside it.
var literalInterior = interiorDefinition{
	containsPoint: isLiterallyInside,
	requiresEdge: func(c cycle, e state.Edge) bool {
		isInside := func(p state.Point) bool { return slices.Contains(c, p) || isLiterallyInside(c, p) }
		return isInside(e.A) && isInside(e.B)
	},
	countIntersections: func(c cycle, y int) int {
		return c.countEdges(func(p, _ state.Point) bool { return p.Y == y })
	},
}

func isLiterallyInside(c cycle, point state.Point) bool {
	isCounted := func(p, next state.Point) bool { return point.Y == p.Y && point.Y != next.Y && point.X <= p.X }
	return c.countEdges(isCounted)%2 == 1
}

func (c cycle) countEdges(isCounted func(p, next state.Point) bool) (edgeCount int) {
	p := c[len(c)-1]
	for _, next := range c {
		if isCounted(p, next) {
			edgeCount++
		}
		p = next
	}
	return edgeCount
}

// countRayCrossings counts the edges that cross the ray east from (x/2, y/2). The
// half-open test low.Y ≤ y/2 < high.Y counts a crossing at a vertex once.
func (c cycle) countRayCrossings(x, y int) int {
	return c.countEdges(func(low, high state.Point) bool {
		if low.Y > high.Y {
			low, high = high, low
		}
		return 2*low.Y <= y && y < 2*high.Y && 2*low.X+(y-2*low.Y)*(high.X-low.X) > x
	})
}

func (c cycle) listEdges() (edges []state.Edge) {
	for i, p := range c {
		edges = append(edges, state.Edge{A: p, B: c[(i+1)%len(c)]})
	}
	return edges
}
