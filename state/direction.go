package state

import (
	"iter"
	"math/bits"
	"strings"

	"tggsolve/internal/enum"
)

// A Direction is one of the six directions of the grid.
type Direction uint8

// The directions, anticlockwise.
const (
	E Direction = iota
	NE
	NW
	W
	SW
	SE
	DirectionCount
)

// String returns the compass name of d.
func (d Direction) String() string { return enum.Format(d, "E", "NE", "NW", "W", "SW", "SE") }

// Rotate returns d rotated anticlockwise by k times 60°, for k ≥ −6.
func (d Direction) Rotate(k int) Direction { return Direction(uint(int(d)+k+6) % 6) }

// Reverse returns the opposite direction.
func (d Direction) Reverse() Direction { return d.Rotate(3) }

// formatSide names the side of a vertex's hexagon from d to d.Rotate(1), as in "SW-SE".
func (d Direction) formatSide() string { return d.String() + "-" + d.Rotate(1).String() }

// A DirectionSet is a bit set of directions. In a set of sides, d stands for the side from d to d.Rotate(1).
type DirectionSet uint8

// AllDirections contains every direction.
const AllDirections DirectionSet = 1<<DirectionCount - 1

// Has reports whether d is in s.
func (s DirectionSet) Has(d Direction) bool { return s>>d&1 != 0 }

// With returns s with d added.
func (s DirectionSet) With(d Direction) DirectionSet { return s | 1<<d }

// Len returns the number of directions in s.
func (s DirectionSet) Len() int { return bits.OnesCount8(uint8(s)) }

// rotate returns s rotated anticlockwise by k times 60°, for k in [0, 6].
func (s DirectionSet) rotate(k int) DirectionSet { return (s<<k | s>>(6-k)) & AllDirections }

// Sides returns the sides that have both endpoints in s.
func (s DirectionSet) Sides() DirectionSet { return s & s.rotate(5) }

// CountArcs returns the number of maximal runs of consecutive directions in s. It is 0 for [AllDirections].
func (s DirectionSet) CountArcs() int { return s.Len() - s.Sides().Len() }

// All yields the directions of s anticlockwise. A single arc is yielded from its
// first direction, and any other set from W.
func (s DirectionSet) All() iter.Seq[Direction] {
	return func(yield func(Direction) bool) {
		first := W
		if s.CountArcs() == 1 {
			first = Direction(bits.TrailingZeros8(uint8(s &^ s.rotate(1))))
		}
		for k := range int(DirectionCount) {
			if d := first.Rotate(k); s.Has(d) && !yield(d) {
				return
			}
		}
	}
}

// IterateSubsets yields every subset of s, starting with the empty one.
func (s DirectionSet) IterateSubsets() iter.Seq[DirectionSet] {
	return func(yield func(DirectionSet) bool) {
		subset := DirectionSet(0)
		for yield(subset) && subset != s {
			subset = (subset - s) & s
		}
	}
}

// String lists the directions, as in "SW SE E".
func (s DirectionSet) String() string { return s.joinNames(Direction.String) }

// FormatSides lists s as sides, as in "SW-SE SE-E".
func (s DirectionSet) FormatSides() string { return s.joinNames(Direction.formatSide) }

func (s DirectionSet) joinNames(getName func(Direction) string) string {
	var names []string
	for d := range s.All() {
		names = append(names, getName(d))
	}
	return strings.Join(names, " ")
}
