package state

import (
	"fmt"
	"strings"
)

// A Symmetry is one of the 12 symmetries of the grid that fix the origin. The values 0 to 5
// rotate anticlockwise by that multiple of 60°. The values 6 to 11 first reflect in the x axis.
type Symmetry uint8

// SymmetryCount is the number of symmetries. The zero Symmetry is the identity.
const SymmetryCount Symmetry = 12

// IsReflection reports whether s reverses orientation.
func (s Symmetry) IsReflection() bool { return s%SymmetryCount >= Symmetry(DirectionCount) }

// Degrees returns the angle of the rotation, which follows any reflection.
func (s Symmetry) Degrees() int { return 60 * (int(s) % int(DirectionCount)) }

// String returns a phrase such as "reflected and rotated by 120°", which is empty for the identity.
func (s Symmetry) String() string {
	var steps []string
	if s.IsReflection() {
		steps = append(steps, "reflected")
	}
	if s.Degrees() != 0 {
		steps = append(steps, fmt.Sprintf("rotated by %d°", s.Degrees()))
	}
	return strings.Join(steps, " and ")
}

// TransformDirection returns the image of d.
func (s Symmetry) TransformDirection(d Direction) Direction {
	if s.IsReflection() {
		d = E.Rotate(-int(d % DirectionCount))
	}
	return d.Rotate(int(s))
}

// TransformDirections returns the image of a set of directions.
func (s Symmetry) TransformDirections(directions DirectionSet) (image DirectionSet) {
	for d := range directions.All() {
		image = image.With(s.TransformDirection(d))
	}
	return image
}

// TransformSides returns the image of a set of sides.
func (s Symmetry) TransformSides(sides DirectionSet) DirectionSet {
	if s.IsReflection() {
		sides = sides.rotate(1) // a reflection exchanges the first and second endpoints of a side
	}
	return s.TransformDirections(sides)
}

// TransformPoint returns the image of p.
func (s Symmetry) TransformPoint(p Point) Point {
	xAxis, yAxis := unitVectors[s.TransformDirection(E)], unitVectors[s.TransformDirection(NE)]
	return Point{X: p.X*xAxis.X + p.Y*yAxis.X, Y: p.X*xAxis.Y + p.Y*yAxis.Y}
}
