package state

import (
	"cmp"
	"fmt"
	"math"
)

// A Point is a grid point in axial coordinates.
type Point struct{ X, Y int }

var unitVectors = [DirectionCount]Point{
	E: {X: 1}, NE: {Y: 1}, NW: {X: -1, Y: 1}, W: {X: -1}, SW: {Y: -1}, SE: {X: 1, Y: -1},
}

// String returns the point as "(x,y)".
func (p Point) String() string { return fmt.Sprintf("(%d,%d)", p.X, p.Y) }

// Compare orders points by x and then y.
func (p Point) Compare(q Point) int {
	if p.X != q.X {
		return cmp.Compare(p.X, q.X)
	}
	return cmp.Compare(p.Y, q.Y)
}

// Step returns the neighbour of p in direction d.
func (p Point) Step(d Direction) Point {
	return Point{X: p.X + unitVectors[d].X, Y: p.Y + unitVectors[d].Y}
}

// FindDirection returns the direction from p to q, if they are neighbours.
func (p Point) FindDirection(q Point) (Direction, bool) {
	for d := range DirectionCount {
		if p.Step(d) == q {
			return d, true
		}
	}
	return 0, false
}

// ToCartesian returns the position of p in the plane, on a grid whose edges have length 1.
func (p Point) ToCartesian() (x, y float64) {
	return float64(p.X) + float64(p.Y)/2, float64(p.Y) * math.Sqrt(3) / 2
}

// An Edge joins two neighbouring points.
type Edge struct{ A, B Point }

// String returns the edge as "(x,y)-(x,y)".
func (e Edge) String() string { return e.A.String() + "-" + e.B.String() }
