package layout

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// Vertices are at least 1 apart, so the circles of radius 1/2 around them do not overlap.
// An edge can therefore follow such a circle around one vertex without meeting another.
const (
	detourRadius   = 0.5
	maxDetourAngle = math.Pi / 5 // of one segment of a detour
	// RouteClearance is a lower bound on the distance from a route to a vertex that it passes:
	// detourRadius·cos(maxDetourAngle/2), rounded down.
	RouteClearance = 0.475
)

// IterateRoutes yields each edge with its polyline, which the next iteration overwrites.
// The polyline is straight, except that it bends around each vertex that is in its way.
func (l Layout) IterateRoutes() iter.Seq2[[2]int, []r2.Vec] {
	return func(yield func([2]int, []r2.Vec) bool) {
		var root *boxTree
		if !l.hasClearEdges {
			root = newBoxTree(slices.Clone(l.Positions))
		}
		var route, obstacles []r2.Vec
		for _, edge := range l.Edges {
			start, end := l.Positions[edge[0]], l.Positions[edge[1]]
			obstacles = appendObstacles(obstacles[:0], root, start, end)
			direction := r2.Unit(r2.Sub(end, start))
			slices.SortFunc(obstacles, func(p, q r2.Vec) int {
				return cmp.Compare(r2.Dot(p, direction), r2.Dot(q, direction))
			})
			route = append(route[:0], start)
			for _, center := range obstacles {
				route = appendDetour(route, center, start, direction)
			}
			route = slices.Compact(append(route, end)) // two circles may touch
			if !yield(edge, route) {
				return
			}
		}
	}
}

// A boxTree is a hierarchy of bounding boxes, which finds the positions near a segment. Gonum's
// k-d tree has no such query, and reading its boxes through their interfaces takes twice as long.
type boxTree struct {
	bounds      r2.Box
	positions   []r2.Vec
	left, right *boxTree // nil in a leaf
}

// newBoxTree reorders positions. It halves each box across its longer side.
func newBoxTree(positions []r2.Vec) *boxTree {
	const maxLeafSize = 8
	tree := &boxTree{bounds: computeBounds(positions), positions: positions}
	if len(positions) <= maxLeafSize {
		return tree
	}
	size, center := tree.bounds.Size(), tree.bounds.Center()
	leftCount := 0
	for i, p := range positions {
		if size.X >= size.Y && p.X < center.X || size.X < size.Y && p.Y < center.Y {
			positions[leftCount], positions[i] = p, positions[leftCount]
			leftCount++
		}
	}
	tree.left, tree.right = newBoxTree(positions[:leftCount]), newBoxTree(positions[leftCount:])
	return tree
}

// appendObstacles appends the positions of tree that are within detourRadius of a segment, other than its ends.
func appendObstacles(obstacles []r2.Vec, tree *boxTree, start, end r2.Vec) []r2.Vec {
	if tree == nil || isBoxClear(tree.bounds, start, end) {
		return obstacles
	}
	if tree.left != nil {
		obstacles = appendObstacles(obstacles, tree.left, start, end)
		return appendObstacles(obstacles, tree.right, start, end)
	}
	for _, p := range tree.positions {
		_, offset := projectOnSegment(p, start, end)
		if r2.Norm2(offset) < detourRadius*detourRadius && p != start && p != end {
			obstacles = append(obstacles, p)
		}
	}
	return obstacles
}

// isBoxClear reports whether more than detourRadius separates a box from a
// segment, along the x axis, the y axis or the normal of the segment.
func isBoxClear(box r2.Box, start, end r2.Vec) bool {
	direction := r2.Sub(end, start)
	offset := r2.Sub(box.Center(), r2.Scale(0.5, r2.Add(start, end)))
	reach := r2.Add(r2.Scale(0.5, box.Size()), r2.Vec{X: detourRadius, Y: detourRadius})
	width, height := math.Abs(direction.X), math.Abs(direction.Y)
	return math.Abs(offset.X) > reach.X+width/2 || math.Abs(offset.Y) > reach.Y+height/2 ||
		math.Abs(r2.Cross(direction, offset)) > reach.X*height+reach.Y*width
}

// appendDetour appends the shorter arc around center between the two points at which a line crosses its circle.
func appendDetour(route []r2.Vec, center, start, direction r2.Vec) []r2.Vec {
	normal := r2.Vec{X: -direction.Y, Y: direction.X}
	distance := r2.Dot(r2.Sub(start, center), normal)
	if distance < 0 {
		normal, distance = r2.Scale(-1, normal), -distance
	}
	halfAngle := math.Acos(min(1, distance/detourRadius))
	segmentCount := max(1, math.Ceil(2*halfAngle/maxDetourAngle))
	for i := range int(segmentCount) + 1 {
		sin, cos := math.Sincos(halfAngle * (2*float64(i)/segmentCount - 1))
		offset := r2.Add(r2.Scale(sin, direction), r2.Scale(cos, normal))
		route = append(route, r2.Add(center, r2.Scale(detourRadius, offset)))
	}
	return route
}
