package state

import "tggsolve/internal/enum"

// Coords is a coordinate system for input and display. Graphs are always stored in axial coordinates.
type Coords uint8

const (
	// Axial draws (x, y) at (x + y/2, y·√3/2).
	Axial Coords = iota
	// Offset shifts odd rows right by half an edge, as networkx does.
	Offset
)

// String returns "axial" or "offset".
func (c Coords) String() string { return enum.Format(c, "axial", "offset") }

// ToAxial converts p from c to axial coordinates.
func (c Coords) ToAxial(p Point) Point {
	if c == Offset {
		p.X -= p.Y >> 1
	}
	return p
}

// FromAxial converts p from axial coordinates to c.
func (c Coords) FromAxial(p Point) Point {
	if c == Offset {
		p.X += p.Y >> 1
	}
	return p
}
